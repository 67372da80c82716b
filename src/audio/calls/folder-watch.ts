import type { Stats } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../errors.js';
import { wildcardSource } from '../../files/name-times.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { isRecording, sideFileOf } from './call-name.js';

/** Unfinished copies, and the folders that file servers keep for themselves. */
const HIDDEN = /^[.~$#@]|^(lost\+found|System Volume Information)$/;
const MAX_DEPTH = 6;
const MAX_FILES = 1_000_000;
const LIST_BATCH = 1024;
/** A folder's time may be this coarse, so a listing soon after a change can miss a second change. */
const FOLDER_TIME_STEP_MS = 2 * MS_PER_SECOND;
/** Network shares cache a folder's time. */
const RELIST_EVERY_MS = 5 * MS_PER_MINUTE;
/** A folder that has not changed for this long is looked at less often. */
const ACTIVE_MS = 10 * MS_PER_MINUTE;
const RESTING_FOLDER_EVERY_MS = 30 * MS_PER_SECOND;
/** Of the files that are done, the latest are the likeliest to grow, and are looked at in every scan. The rest take turns. */
const LATEST_FILES = 20;
const RESTING_FILES_PER_SCAN = 40;

export interface DroppedFile {
  /** The path below the folder. */
  readonly name: string;
  stats?: Stats;
  /** Changes whenever the file or its side file does. */
  version?: string;
  /** When it was last seen to change, on the monotonic clock. */
  changedAtMs: number;
  /** Set by the reader, and cleared by any change. */
  state: 'waiting' | 'unreadable' | 'done';
}

interface Folder {
  modifiedMs: number;
  changedAtMs: number;
  checkedAtMs: number;
  listedAtMs: number;
  files: Set<string>;
  folders: Map<string, Folder>;
}

export interface FolderWatchOptions {
  readonly path: string;
  readonly match?: string | undefined;
  readonly hasSideFiles: boolean;
  /** True for what is too old to matter. Without `stats`, only the name may be used. */
  readonly isOld: (name: string, stats?: Stats) => boolean;
}

const newFolder = (): Folder => ({
  modifiedMs: Number.NaN,
  changedAtMs: -Infinity,
  checkedAtMs: -Infinity,
  listedAtMs: -Infinity,
  files: new Set(),
  folders: new Map(),
});

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/**
 * Finds the recordings in a folder tree by polling, since network shares send no events. It only reads. A folder is
 * listed when it changes, and a scan looks at only a few of the files that are done, however many there are.
 */
export class FolderWatch {
  /** Recordings whose names pass `match`, and those that do not. */
  readonly counts = { matching: 0, others: 0 };
  private readonly root = newFolder();
  private readonly pattern: RegExp;
  private readonly active = new Map<string, DroppedFile>();
  /** In the order of their next look, which catches a name that is written again. */
  private readonly resting = new Map<string, DroppedFile>();

  constructor(private readonly options: FolderWatchOptions) {
    this.pattern = new RegExp(`^${wildcardSource(options.match ?? '*')}$`, 'i');
  }

  /** The files that are not done yet. Throws if the folder cannot be read. */
  async scan(nowMs: number, signal: AbortSignal): Promise<DroppedFile[]> {
    await this.scanFolder('', this.root, nowMs, signal);
    this.restOlderFiles();
    const due = [...this.active.values()];
    let spare = RESTING_FILES_PER_SCAN;
    for (const file of this.resting.values()) {
      if (spare-- === 0) break;
      due.push(file);
    }
    for (const file of due) {
      signal.throwIfAborted();
      await this.look(file, nowMs);
    }
    return [...this.active.values()].filter(({ state }) => state !== 'done');
  }

  private restOlderFiles(): void {
    const done = [...this.active.values()].filter(({ state }) => state === 'done');
    done.sort((a, b) => b.changedAtMs - a.changedAtMs || b.stats!.mtimeMs - a.stats!.mtimeMs);
    for (const file of done.slice(LATEST_FILES)) {
      this.active.delete(file.name);
      this.resting.set(file.name, file);
    }
  }

  private async look(file: DroppedFile, nowMs: number): Promise<void> {
    const path = join(this.options.path, file.name);
    const stats = await stat(path).catch(unlessGone);
    // Why a side file cannot be read is for its reader to say.
    const side = this.options.hasSideFiles ? await stat(sideFileOf(path)).catch(() => undefined) : undefined;
    const wasResting = this.resting.has(file.name);
    this.forget(file.name);
    if (!stats?.isFile()) return;
    const version = [stats, side].map((each) => [each?.size, each?.mtimeMs, each?.ctimeMs]).join();
    const rests = wasResting && version === file.version;
    if (version !== file.version) {
      if (!file.stats && this.options.isOld(file.name, stats)) return;
      file.stats = stats;
      file.version = version;
      file.changedAtMs = nowMs;
      // Some recorders create the file when a call begins, and write it when it ends.
      file.state = stats.size === 0 ? 'done' : 'waiting';
    }
    (rests ? this.resting : this.active).set(file.name, file);
  }

  private forget(name: string): void {
    this.active.delete(name);
    this.resting.delete(name);
  }

  private async scanFolder(name: string, folder: Folder, nowMs: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const isResting = folder !== this.root && Date.now() - folder.modifiedMs > ACTIVE_MS;
    if (!isResting || nowMs - folder.checkedAtMs >= RESTING_FOLDER_EVERY_MS) {
      const { mtimeMs } = await stat(join(this.options.path, name));
      folder.checkedAtMs = nowMs;
      if (mtimeMs !== folder.modifiedMs) folder.changedAtMs = nowMs;
      folder.modifiedMs = mtimeMs;
      const sinceListedMs = nowMs - folder.listedAtMs;
      const mayBeStale = folder.listedAtMs < folder.changedAtMs + FOLDER_TIME_STEP_MS;
      if (mayBeStale || sinceListedMs > RELIST_EVERY_MS) await this.list(name, folder, nowMs);
    }
    for (const [child, state] of folder.folders) {
      await this.scanFolder(join(name, child), state, nowMs, signal).catch(unlessGone);
    }
  }

  private async list(name: string, folder: Folder, nowMs: number): Promise<void> {
    const files = new Set<string>();
    const folders = new Map<string, Folder>();
    for await (const entry of await opendir(join(this.options.path, name), { bufferSize: LIST_BATCH })) {
      if (folder.files.has(entry.name)) files.add(entry.name);
      else if (HIDDEN.test(entry.name)) continue;
      else if (entry.isDirectory()) {
        if (name.split('/').length < MAX_DEPTH) folders.set(entry.name, folder.folders.get(entry.name) ?? newFolder());
      } else if (isRecording(entry.name)) {
        files.add(entry.name);
        this.notice(join(name, entry.name), nowMs);
      }
    }
    for (const file of folder.files) if (!files.has(file)) this.lose(join(name, file));
    for (const [child, state] of folder.folders) if (!folders.has(child)) this.loseFolder(join(name, child), state);
    Object.assign(folder, { files, folders, listedAtMs: nowMs });
  }

  private matches(name: string): boolean {
    return this.pattern.test(this.options.match?.includes('/') ? name : basename(name));
  }

  private notice(name: string, nowMs: number): void {
    const matches = this.matches(name);
    this.counts[matches ? 'matching' : 'others']++;
    if (this.counts.matching + this.counts.others > MAX_FILES) {
      throw new InputError('it holds over a million recordings, so archive the old ones');
    }
    if (!matches || this.options.isOld(name)) return;
    this.active.set(name, { name, changedAtMs: nowMs, state: 'waiting' });
  }

  private lose(name: string): void {
    this.counts[this.matches(name) ? 'matching' : 'others']--;
    this.forget(name);
  }

  private loseFolder(name: string, { files, folders }: Folder): void {
    for (const file of files) this.lose(join(name, file));
    for (const [child, state] of folders) this.loseFolder(join(name, child), state);
  }
}
