import { randomUUID } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileErrorCause, InputError } from '../../errors.js';
import { formatUtc } from '../../files/time-text.js';
import { ActionLog } from '../action-log.js';
import type { Database } from '../database.js';

// How `midwatch erase` reaches the process that has the state open, even while the broker is down: it leaves a file in
// the state folder, which that process removes once the erasure is on its disk.

const SUFFIX = '.erase';

export interface Erasure {
  readonly operator: string;
  readonly timeMs: number;
}

export type ErasureRequest = Erasure & { readonly file: string };

export function requestErasure(stateDir: string, erasure: Erasure): ErasureRequest {
  const draft = join(stateDir, randomUUID());
  try {
    writeFileSync(draft, JSON.stringify(erasure), { flush: true });
    // The folder is private. The file is not, so that the service can read one that root wrote.
    chmodSync(draft, 0o644);
    renameSync(draft, `${draft}${SUFFIX}`);
  } catch (error) {
    throw new InputError(
      `Cannot write to ${stateDir}: ${fileErrorCause(error)}. Run this as the user that runs Midwatch.`,
    );
  }
  return { file: `${draft}${SUFFIX}`, ...erasure };
}

export const erasureRequests = (stateDir: string): ErasureRequest[] =>
  readdirSync(stateDir)
    .filter((name) => name.endsWith(SUFFIX))
    .map((name) => join(stateDir, name))
    .map((file) => ({ ...JSON.parse(readFileSync(file, 'utf8')), file }));

/** It names nobody, since the log outlasts the erasure. */
export function logErasure(
  database: Database,
  timeMs: number,
  { by = null, accepted = true, reason }: { by?: string | null; accepted?: boolean; reason: string },
): void {
  const entry = { time: formatUtc(timeMs), action: 'erase', by, accepted, reason };
  new ActionLog(database).add({ timeMs, console: '', operator: null, kind: 'command', entry });
}

export const closeRequest = ({ file }: ErasureRequest): void => rmSync(file, { force: true });
