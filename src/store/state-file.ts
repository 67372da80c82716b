import { chmodSync, chownSync, closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { InputError } from '../errors.js';
import { personKey } from '../models/names.js';
import { formatVersion, migrate, refuseNewer } from './migrate.js';
import { damageError, isLocked, stateProblem } from './state-errors.js';
import { MIGRATIONS } from './tables.js';

const DATABASE_FILE = 'midwatch.db';
const LOCK_FILE = 'agent.lock';
const OWNER_ONLY_FOLDER = 0o700;
const OWNER_ONLY_FILE = 0o600;
/** SQLite's name for a private database that is gone when it closes, even after a kill. */
const TEMPORARY = '';
/** The journal grows while something reads for long, and is cut back to this afterwards. */
const JOURNAL_BYTES = 8 * 2 ** 20;

export const unusable = (folder: string, error: unknown): InputError =>
  new InputError(`${folder}: cannot keep the state in this stateDir: ${stateProblem(error)}`);

export const hasState = (folder: string): boolean => existsSync(join(folder, DATABASE_FILE));

export function createFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  } catch (error) {
    throw unusable(folder, error);
  }
}

/** An open exclusive transaction is a lock that the system releases however the process ends. */
export function lockFolder(folder: string): DatabaseSyncInstance {
  createFolder(folder);
  let lock: DatabaseSyncInstance | undefined;
  try {
    lock = new DatabaseSync(privateFile(join(folder, LOCK_FILE)));
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock?.close();
    if (!isLocked(error)) throw unusable(folder, error);
    throw new InputError(`${folder}: another agent is using this state. Stop it, or give each its own stateDir.`);
  }
}

/** Opens the database in `folder`, checked and in today's format. */
export function openStateFile(folder: string, lockWaitMs: number): DatabaseSyncInstance {
  const file = join(folder, DATABASE_FILE);
  return openSqlite(file, file, (sqlite) => {
    sqlite.exec(`PRAGMA busy_timeout = ${lockWaitMs}`);
    refuseNewer(formatVersion(sqlite), MIGRATIONS.length, file);
    // Otherwise a damaged page is found only by the query that needs it, perhaps in the middle of a night.
    const check = sqlite.prepare('PRAGMA quick_check(1)').get() as { quick_check: string };
    if (check.quick_check !== 'ok') throw damageError();
    sqlite.exec('PRAGMA secure_delete = ON');
    migrate(sqlite, MIGRATIONS, file);
    sqlite.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${JOURNAL_BYTES}`);
  });
}

/** Opens a temporary copy of the database in `folder`, which an agent may be using. Empty when there is none. */
export function openStateCopy(folder?: string, leftEmpty?: RegExp): DatabaseSyncInstance {
  const file = folder === undefined ? TEMPORARY : join(folder, DATABASE_FILE);
  return openSqlite(TEMPORARY, file, (sqlite) => {
    if (folder !== undefined && statSync(file, { throwIfNoEntry: false })) copyInto(sqlite, file, leftEmpty);
    migrate(sqlite, MIGRATIONS, file);
  });
}

/** The connection lingers until its statements are collected, so the journal is folded into the file first. */
export function closeSqlite(sqlite: DatabaseSyncInstance): void {
  try {
    sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // The journal stays, and the next start reads it.
  }
  sqlite.close();
}

/** A restored copy may be readable by all. New journal files get the database's own permissions. */
export function privateFile(file: string): string {
  // Closing any descriptor of a file drops this process's locks on it, so one that exists is not opened.
  if (!existsSync(file)) closeSync(openSync(file, 'a', OWNER_ONLY_FILE));
  for (const part of [file, `${file}-wal`, `${file}-shm`].filter(existsSync)) chmodSync(part, OWNER_ONLY_FILE);
  return file;
}

/** What a command makes under sudo would otherwise be closed to the service. */
export function giveToOwnerOf(folder: string, path: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(folder);
  if (uid !== 0) chownSync(path, uid, gid);
}

function copyInto(sqlite: DatabaseSyncInstance, file: string, leftEmpty?: RegExp): void {
  sqlite.prepare('ATTACH ? AS saved').run(file);
  sqlite.exec('BEGIN');
  const version = formatVersion(sqlite, 'saved');
  refuseNewer(version, MIGRATIONS.length, file);
  const objects = sqlite
    .prepare("SELECT type, name, sql FROM saved.sqlite_schema WHERE name NOT LIKE 'sqlite%'")
    .all() as Record<'type' | 'name' | 'sql', string>[];
  // With its indexes in place, SQLite copies a table's as they are, and need not sort again.
  for (const { type, sql } of objects) if (type !== 'trigger') sqlite.exec(sql);
  for (const { type, name } of objects)
    if (type === 'table' && !leftEmpty?.test(name))
      sqlite.exec(`INSERT INTO main."${name}" SELECT * FROM saved."${name}"`);
  for (const { type, sql } of objects) if (type === 'trigger') sqlite.exec(sql);
  sqlite.exec(`PRAGMA main.user_version = ${version}; COMMIT; DETACH saved`);
}

/** Opens and prepares the database at `location`, or closes it again and blames `file`. */
function openSqlite(
  location: string,
  file: string,
  prepare: (sqlite: DatabaseSyncInstance) => void,
): DatabaseSyncInstance {
  let sqlite: DatabaseSyncInstance | undefined;
  try {
    sqlite = new DatabaseSync(location === TEMPORARY ? location : privateFile(location));
    // SQLite's own NOCASE knows only the letters A to Z.
    sqlite.function('person_key', { deterministic: true }, (id: string | null) => id && personKey(id));
    prepare(sqlite);
    return sqlite;
  } catch (error) {
    sqlite?.close();
    if (error instanceof InputError) throw error;
    throw new InputError(`${file}: the state cannot be opened: ${stateProblem(error)}`);
  }
}
