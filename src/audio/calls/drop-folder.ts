import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { fileErrorCause, InputError } from '../../errors.js';
import { MS_PER_DAY, MS_PER_MINUTE } from '../../models/time.js';
import type { Legs } from '../leg-gate.js';
import { MAX_SKEW_MS } from '../samples.js';
import { spanText } from '../span-text.js';
import { type CallTime, CallTimer } from './call-timer.js';
import { type DroppedFile, FolderWatch } from './folder-watch.js';
import type { CallAudio } from './inspect-call.js';
import { type Radios, readTransmissions, type Transmission } from './side-file.js';

/** Allows for a recorder's clock, and for one that names a call by its end. */
const MAX_AHEAD_MS = 10 * MS_PER_MINUTE;

export interface DropFolderSettings extends Legs {
  readonly path: string;
  readonly match?: string | undefined;
  readonly timePattern?: string | undefined;
  readonly timezone: string;
  readonly maxAge: number;
  /** With these, side files say who spoke when. */
  readonly radios?: Radios | undefined;
}

export type PresentFile = DroppedFile & { readonly stats: Stats };

/** A recorder's folder: which calls are in it, and when each was made. */
export class DropFolder {
  readonly timer: CallTimer;
  watch: FolderWatch;

  constructor(private readonly settings: DropFolderSettings) {
    this.timer = new CallTimer(settings.timezone, settings.timePattern);
    this.watch = this.newWatch();
  }

  pathOf({ name }: DroppedFile): string {
    return join(this.settings.path, name);
  }

  /** After a failure it starts over, since anything may have changed meanwhile. */
  async scan(nowMs: number, signal: AbortSignal): Promise<PresentFile[]> {
    try {
      return (await this.watch.scan(nowMs, signal)) as PresentFile[];
    } catch (error) {
      this.watch = this.newWatch();
      const { path = this.settings.path } = error as NodeJS.ErrnoException;
      throw new InputError(
        `The recorder's folder ${path} cannot be read: ${fileErrorCause(error)}. Check the path, its permissions, and that the share is mounted.`,
      );
    }
  }

  /** By its name, or else its modification time. Needs no reading of the file. */
  isOld(name: string, stats?: Stats): boolean {
    const namedMs = this.timer.namedTimes(name).at(-1);
    return namedMs === undefined ? (stats?.mtimeMs ?? Infinity) < this.oldestMs() : this.beganTooLongAgo(namedMs);
  }

  /** Undefined where side files are not used. Throws an `InputError` for one that is missing or damaged. */
  async transmissionsIn(file: DroppedFile): Promise<Transmission[] | undefined> {
    return this.settings.radios && readTransmissions(this.pathOf(file));
  }

  /** Undefined for a call that is too old. Throws an `InputError` for a time that is in doubt. */
  timeOf(
    { name, stats }: PresentFile,
    audio: CallAudio,
    transmissions: readonly Transmission[] = [],
  ): CallTime | undefined {
    const { file, lengthMs } = audio;
    const [first, last] = [transmissions[0], transmissions.at(-1)];
    if (last && last.fromMs > lengthMs + MAX_SKEW_MS && !audio.failure) {
      throw new InputError(
        `${name} is shorter than its side file says, so who spoke when is unknown. Leave the audio uncut.`,
      );
    }
    const time: CallTime = first
      ? { startMs: first.originMs, basis: 'side file' }
      : this.timer.timeOf({ name, recordedAt: file.recordedAt, modifiedMs: stats.mtimeMs, lengthMs });
    const aheadMs = (last?.originMs ?? time.startMs) + lengthMs - Date.now();
    const remedy = "Check the recorder's clock, and set timezone to the one that it writes.";
    if (aheadMs > MAX_AHEAD_MS) {
      throw new InputError(`${name} ends ${spanText(aheadMs)} in the future, by its ${time.basis}. ${remedy}`);
    }
    return this.beganTooLongAgo(time.startMs) ? undefined : { ...time, startMs: Math.round(time.startMs) };
  }

  private oldestMs(): number {
    return Date.now() - this.settings.maxAge;
  }

  private beganTooLongAgo(startMs: number): boolean {
    const pastMs = this.oldestMs() - startMs;
    // Most of an archive is settled without the cost of a zone.
    return pastMs > MS_PER_DAY || (pastMs > 0 && pastMs > this.timer.periodMs(startMs));
  }

  private newWatch(): FolderWatch {
    const hasSideFiles = this.settings.radios !== undefined;
    return new FolderWatch({ ...this.settings, hasSideFiles, isOld: (name, stats) => this.isOld(name, stats) });
  }
}
