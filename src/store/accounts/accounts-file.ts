import { randomUUID } from 'node:crypto';
import { chownSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { fileErrorCause, InputError } from '../../errors.js';

export const ROLES = ['operator', 'supervisor', 'display'] as const;
export type Role = (typeof ROLES)[number];

const accountSchema = z.object({
  role: z.enum(ROLES),
  id: z.string(),
  addedAtMs: z.number().default(0),
  salt: z.base64(),
  scrypt: z.base64().length(44),
  scryptMib: z.literal([16, 32]).default(16),
});
const fileSchema = z.object({ schema: z.literal(1), accounts: z.array(accountSchema) });

export type Account = z.output<typeof accountSchema>;

/** A missing file holds no accounts. */
export function readAccounts(file: string): Account[] {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw new InputError(`Cannot read ${file}: ${fileErrorCause(error)}. Run this as the user that runs Midwatch.`);
  }
  try {
    return fileSchema.parse(JSON.parse(text)).accounts;
  } catch {
    throw new InputError(
      `${file} is not an accounts file. Restore it, or move it aside and use "midwatch account add".`,
    );
  }
}

/** For its owner alone, and replaced in one step so that a running board never reads half of it. */
export function writeAccounts(file: string, accounts: readonly Account[]): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(draft, `${JSON.stringify({ schema: 1, accounts }, null, 2)}\n`, { mode: 0o600, flush: true });
      // Written under sudo, it would otherwise be closed to the service.
      const { uid, gid } = statSync(file, { throwIfNoEntry: false }) ?? statSync(dirname(file));
      if (process.getuid?.() === 0) chownSync(draft, uid, gid);
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${fileErrorCause(error)}. Run this as the user that runs Midwatch.`);
  }
}
