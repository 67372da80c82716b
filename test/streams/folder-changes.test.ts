import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fileChanges, fingerprint } from '../../src/streams/file-changes.js';
import { scratchFolder } from '../support/folders.js';

test("a folder of sleep logs changes when one person's file is rewritten, added or removed", async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratchFolder({ 'op-17.csv': 'start,end\n' });
  let changes = 0;
  const watching = fileChanges(folder).subscribe(() => changes++);
  let sinceRead = 0;
  watching.add(fileChanges(folder, await fingerprint(folder)).subscribe(() => sinceRead++));
  onTestFinished(() => watching.unsubscribe());
  const nextSecond = async () => {
    vi.advanceTimersByTime(1000);
    // The disk is real.
    await sleep(5);
    return changes;
  };
  const edits = [
    () => {},
    () => writeFileSync(join(folder, 'op-17.csv'), 'start,end\n2027-01-13 23:00,2027-01-14 07:00\n'),
    () => writeFileSync(join(folder, 'op-18.csv'), 'start,end\n'),
    () => rmSync(join(folder, 'op-17.csv')),
  ];
  for (const [before, edit] of edits.entries()) {
    edit();
    while ((await nextSecond()) === before);
    for (let second = 0; second < 5; second++) expect(await nextSecond()).toBe(before + 1);
    expect(sinceRead).toBe(before);
  }
});
