import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CallStore } from '../../src/store/call-store.js';
import { Database } from '../../src/store/database.js';
import { folderSource } from '../../src/streams/sources/folder.js';
import { eventually, listen } from '../streams/sources/support.js';
import { ffmpeg, monoSpeech } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/folders.js';

test('a call kept as WAV and M4A is heard once, and an MP3 with 24 stray bytes in full', async () => {
  const [path, speech, startS] = [scratchFolder(), monoSpeech(), Math.floor(Date.now() / 1000) - 100];
  for (const format of ['wav', 'm4a'])
    ffmpeg(speech, '-ar 8000', join(path, `9131-${startS}_851350000-call_1.${format}`));
  const mp3 = join(path, `9131-${startS + 30}_851350000-call_2.mp3`);
  ffmpeg(speech, '-q:a 4', mp3);
  const bytes = readFileSync(mp3);
  writeFileSync(mp3, Buffer.concat([bytes.subarray(0, 5000), Buffer.alloc(24, 'x'), bytes.subarray(5000)]));

  const database = Database.open(scratchFolder());
  const settings = { path, channel: 0, timezone: 'UTC', maxAge: 3_600_000, settleFor: 40, noDataAfter: 3_600_000 };
  const feed = listen(folderSource({ ...settings, store: new CallStore(database, 'desk-1'), settled: async () => {} }));
  feed.subscription.add(() => database.close());
  onTestFinished(() => feed.subscription.unsubscribe());
  // The calls play in order, so both formats of the first have had their turn by the end of the second.
  await eventually(() => expect(feed.chunks().at(-1)?.startMs).toBeGreaterThan(1000 * (startS + 30)));
  await eventually(() => expect(feed.events.at(-1).kind).toBe('idle'));
  expect([feed.samples().length, feed.faults()]).toEqual([2 * 5 * 16_000, []]);
});
