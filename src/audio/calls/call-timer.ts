import { basename } from 'node:path';
import { InputError } from '../../errors.js';
import { compileTimePattern, epochsIn, timesIn, usualTimesIn } from '../../files/name-times.js';
import { ZoneClock } from '../../files/tables/zone-clock.js';
import { formatLocal } from '../../files/time-text.js';
import { MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';

/** A recorder closes a file within this long of the call's end. */
const CLOSED_WITHIN_MS = 10 * MS_PER_MINUTE;
const SAME_LENGTH_MS = 5 * MS_PER_SECOND;
const EPOCH_WITHIN_MS = 7 * MS_PER_DAY;

export interface CallFacts {
  /** The path below the drop folder. */
  readonly name: string;
  readonly recordedAt?: string | undefined;
  readonly modifiedMs: number;
  readonly lengthMs: number;
}

export interface CallTime {
  readonly startMs: number;
  readonly basis: 'name' | 'header' | 'modification time' | 'side file';
}

/** Works out when a recorded call began. */
export class CallTimer {
  private readonly clock: ZoneClock;
  private readonly pattern: RegExp | undefined;

  constructor(timezone: string, timePattern?: string) {
    this.clock = new ZoneClock(timezone);
    this.pattern = timePattern === undefined ? undefined : compileTimePattern(timePattern);
  }

  /** The moments that a name may mean, earliest first. The date may be in its folders' names. */
  namedTimes(name: string): number[] {
    if (this.pattern) return timesIn(name, [this.pattern], this.clock);
    const own = usualTimesIn(basename(name), this.clock);
    return own.length > 0 || !name.includes('/') ? own : usualTimesIn(name, this.clock);
  }

  /** A file that starts on the stroke of a day or an hour may be that period's. Any other gives 0. */
  periodMs(startMs: number): number {
    const wallMs = this.clock.wallOf(startMs);
    return [MS_PER_DAY, MS_PER_HOUR].find((periodMs) => wallMs % periodMs === 0) ?? 0;
  }

  /** By the name, else the header, else the modification time. Throws an `InputError` rather than guess. */
  timeOf(call: CallFacts): CallTime {
    const { name, recordedAt = '', modifiedMs, lengthMs } = call;
    const named = this.namedTimes(name);
    if (named.length > 0) return { startMs: this.choose(named, call), basis: 'name' };
    if (this.pattern)
      throw new InputError(`${name} does not fit timePattern. Correct that, or leave the file out with match.`);
    const digits = recordedAt.replace(/\D/g, '');
    const header = digits.length === 14 ? usualTimesIn(digits, this.clock) : [];
    if (header.length > 0) return { startMs: this.choose(header, call), basis: 'header' };
    const epochs = epochsIn(basename(name), this.clock).filter(
      (timeMs) => timeMs < modifiedMs + CLOSED_WITHIN_MS && timeMs > modifiedMs - EPOCH_WITHIN_MS,
    );
    if (epochs.length > 0) return { startMs: this.choose(epochs, call), basis: 'name' };
    const startMs = modifiedMs - lengthMs;
    this.checkDay(name, startMs);
    return { startMs, basis: 'modification time' };
  }

  private choose(readings: readonly number[], { name, modifiedMs, lengthMs }: CallFacts): number {
    const [first = 0, second] = readings;
    if (second === undefined) return first;
    const fits = readings.filter((timeMs) => Math.abs(timeMs + lengthMs - modifiedMs) <= CLOSED_WITHIN_MS);
    if (fits[0] !== undefined && fits.length === 1) return fits[0];
    const isStartAndEnd = readings.length === 2 && Math.abs(second - first - lengthMs) <= SAME_LENGTH_MS;
    if (isStartAndEnd || fits[0] === first) return first;
    const choices = readings.map((timeMs) => formatLocal(timeMs, this.clock.timezone, 'yyyy-MM-dd HH:mm:ssZZ'));
    throw new InputError(
      `The time of ${name} is ambiguous: ${choices.join(' or ')}. Set timePattern, or have the recorder write UTC and set timezone.`,
    );
  }

  /** Copying a file renews its modification time, and then only a date in its name gives it away. */
  private checkDay(name: string, startMs: number): void {
    const [, year, , month, day] = /(?<!\d)(20\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)/.exec(name) ?? [];
    const noonMs = Date.parse(`${year}-${month}-${day}T12:00Z`);
    if (Math.abs(noonMs - this.clock.wallOf(startMs)) > MS_PER_DAY / 2 + CLOSED_WITHIN_MS) {
      throw new InputError(
        `The time of ${name} is ambiguous: its name has a date with no readable time, and it was written on another day. Set timePattern.`,
      );
    }
  }
}
