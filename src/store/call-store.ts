import type { Stats } from 'node:fs';
import { MS_PER_DAY } from '../models/time.js';
import type { Database } from './database.js';

/** No shorter than the highest maxAge and a daily file, so a call that has been forgotten is too old to be scored. */
const KEPT_MS = 8 * MS_PER_DAY;
/** A lossy format pads a call by up to this. */
const SAME_LENGTH_MS = 500;

export interface Call {
  readonly opening: string;
  readonly startMs: number;
  /** False when `startMs` rests on the modification time, which a copy changes. */
  readonly timeIsStated: boolean;
  readonly lengthMs: number;
  /** A hash of its name without `format`, the ending. */
  readonly stem: string;
  readonly format: string;
  readonly stats: Stats;
}

export interface CallProgress {
  readonly startMs: number;
  /** The position in the file. */
  readonly heardMs: number;
  readonly lengthMs: number;
  /** Add a position in its latest part for the time at which that was spoken. */
  readonly originMs: number;
  readonly writtenMs: number | null;
}

/** The same through a rename. An inode number alone is soon given to another file. */
const fileId = ({ ino, birthtimeMs }: Stats): string => `${ino} ${birthtimeMs}`;
const version = (stats: Stats): string => `${fileId(stats)} ${stats.size} ${stats.mtimeMs}`;

/** Format 1 kept none of the later columns. */
const PROGRESS = `SELECT start_ms AS startMs, played_to_ms - start_ms AS heardMs, written_ms AS writtenMs,
  coalesce(length_ms, played_to_ms - start_ms) AS lengthMs, coalesce(origin_ms, start_ms) AS originMs FROM calls`;

/** How much of each recorded call a console has heard. It holds no audio and no file name. */
export class CallStore {
  constructor(
    private readonly database: Database,
    private readonly console: string,
  ) {}

  /** Needs no reading of the file. */
  isFinished(stats: Stats): boolean {
    const sql = 'SELECT 1 FROM calls WHERE console = ? AND finished_version = ?';
    return this.database.all(sql, this.console, version(stats)).length > 0;
  }

  /** The furthest that it has been heard, in any file. Undefined for a new call. */
  progress(call: Call): CallProgress | undefined {
    return [...this.sameSound(call), ...this.otherFormats(call)].sort((a, b) => b.heardMs - a.heardMs)[0];
  }

  save(call: Call, { startMs, heardMs, lengthMs, originMs, writtenMs }: CallProgress, isFinished: boolean): void {
    const { opening, timeIsStated, stats, stem, format } = call;
    const file = [this.console, opening, startMs, Number(timeIsStated), fileId(stats), stats.size];
    const progress = [startMs + heardMs, isFinished ? version(stats) : null, lengthMs, originMs, writtenMs];
    const sql = 'REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
    this.database.write(sql, ...file, ...progress, stem, format);
  }

  forgetOld(nowMs: number): void {
    this.database.write('DELETE FROM calls WHERE start_ms < ?', nowMs - KEPT_MS);
  }

  /** Calls may open with the same announcement, so the file, the time or the size must agree as well. */
  private sameSound({ opening, startMs, timeIsStated, stats }: Call): CallProgress[] {
    const sql = `${PROGRESS} WHERE console = ? AND opening = ?
      AND (file_id = ? OR start_ms = ? OR (bytes = ? AND NOT (time_is_stated AND ?)))`;
    return this.database.all(sql, this.console, opening, fileId(stats), startMs, stats.size, Number(timeIsStated));
  }

  /** Their samples differ, so two of the name, the stated time and the length must agree, and no stated time differ. */
  private otherFormats({ stem, format, startMs, timeIsStated, lengthMs }: Call): CallProgress[] {
    const sql = `${PROGRESS} WHERE console = ?1 AND format <> ?2 AND (stem = ?3 OR start_ms = ?4) AND CASE
      WHEN time_is_stated AND ?5 THEN start_ms = ?4 AND (stem = ?3 OR abs(length_ms - ?6) <= ${SAME_LENGTH_MS})
      ELSE stem = ?3 AND abs(length_ms - ?6) <= ${SAME_LENGTH_MS} END`;
    return this.database
      .all<CallProgress>(sql, this.console, format, stem, startMs, Number(timeIsStated), lengthMs)
      .map((other) => (lengthMs - other.heardMs > SAME_LENGTH_MS ? other : padded(other, lengthMs)));
  }
}

const padded = (progress: CallProgress, toMs: number): CallProgress => ({
  ...progress,
  heardMs: Math.max(progress.heardMs, toMs),
  lengthMs: Math.max(progress.lengthMs, toMs),
});
