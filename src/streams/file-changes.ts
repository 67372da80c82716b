import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { debounceTime, distinctUntilChanged, exhaustMap, type Observable, skipWhile, timer } from 'rxjs';

const POLL_MS = 1000;
/** Longer than two polls, so a file that is still growing is left alone. */
const SETTLE_MS = 2500;

const stampOf = (file: string): Promise<string> =>
  stat(file).then(
    ({ ino, size, mtimeMs, ctimeMs }) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    () => 'missing',
  );

/** A folder's own times do not change when a file in it is rewritten. */
export async function fingerprint(path: string): Promise<string> {
  const names = await readdir(path).catch(() => []);
  return (await Promise.all([path, ...names.map((name) => join(path, name))].map(stampOf))).join();
}

/**
 * Emits once the file has stood still for a moment: after subscribing, and after each change or removal. It polls,
 * because change notices do not cross network shares or survive an editor's rename. Never ends. Given the fingerprint
 * that the file had when it was last `read`, it waits for a change.
 */
export const fileChanges = (file: string, read?: string): Observable<unknown> =>
  timer(0, POLL_MS).pipe(
    exhaustMap(() => fingerprint(file)),
    skipWhile((now) => now === read),
    distinctUntilChanged(),
    debounceTime(SETTLE_MS),
  );
