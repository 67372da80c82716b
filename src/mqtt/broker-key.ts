import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Credentials } from './credentials.js';

/** Midwatch's own login at the embedded broker. Its password is the key. */
export const OWN_USER = 'midwatch-local';
const KEY_FILE = 'broker.key';
const KEY_BYTES = 32;
const THIS_MACHINE = ['127.0.0.1', 'localhost'];

/** Where the same user's other Midwatch processes find the key, whatever their stateDir. */
const noticeFile = (port: string): string => join(homedir(), '.cache', 'midwatch', `broker-${port}.key`);

/** A file that cannot be had costs other processes their login, which they report. It never stops the agent. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function writePrivate(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  rmSync(file, { force: true });
  writeFileSync(file, text, { mode: 0o600, flag: 'wx' });
}

export const savedKey = (stateDir: string): string | undefined =>
  attempt(() => readFileSync(join(stateDir, KEY_FILE), 'utf8').trim()) || undefined;

/** The same from run to run, so that a script may keep it. */
export function ownKey(stateDir: string): string {
  const saved = savedKey(stateDir);
  if (saved) return saved;
  const key = randomBytes(KEY_BYTES).toString('hex');
  attempt(() => writeFileSync(join(stateDir, KEY_FILE), `${key}\n`, { mode: 0o600 }));
  return key;
}

/** Returns what takes it back. */
export function offerKey(url: string, key: string): () => void {
  const file = noticeFile(new URL(url).port);
  attempt(() => writePrivate(file, `${process.pid} ${key}`));
  return () => attempt(() => rmSync(file));
}

/** The login for an embedded broker at `url`, if this user runs one there or `stateDir` holds its key. */
export function localLogin(url: string, stateDir?: string): Credentials | undefined {
  const { hostname, port } = new URL(url);
  if (!THIS_MACHINE.includes(hostname)) return undefined;
  const offered = attempt(() => {
    const [pid, key] = readFileSync(noticeFile(port || '1883'), 'utf8').split(' ');
    // Throws if the agent has been killed, and another broker may have its port.
    process.kill(Number(pid), 0);
    return key;
  });
  const password = offered ?? (stateDir === undefined ? undefined : savedKey(stateDir));
  return password === undefined ? undefined : { username: OWN_USER, password };
}
