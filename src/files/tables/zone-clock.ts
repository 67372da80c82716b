import { InputError } from '../../errors.js';
import { MS_PER_DAY } from '../../models/time.js';
import { offsetMsAt, wallMsAt, type ZoneRules } from '../../models/zone-rules.js';
import { zoneRules } from '../../models/zones.js';
import { formatLocal } from '../time-text.js';

/** The midnight that begins a wall time's day. */
export const wallDayOf = (wallMs: number): number => Math.floor(wallMs / MS_PER_DAY) * MS_PER_DAY;

export const formatWall = (wallMs: number): string => new Date(wallMs).toISOString().slice(0, 16).replace('T', ' ');

export interface WallClock {
  momentOf(wallMs: number): number;
}

/**
 * Converts between moments and wall times in one zone. A wall time is what the local clock and calendar show, counted
 * as if it were UTC.
 */
export class ZoneClock implements WallClock {
  readonly #rules: ZoneRules;

  constructor(readonly timezone: string) {
    this.#rules = zoneRules(timezone);
  }

  wallOf(timeMs: number): number {
    return wallMsAt(this.#rules, timeMs);
  }

  /** The one moment at which the clocks show `wallMs`. Throws if they skip it or show it twice. */
  momentOf(wallMs: number): number {
    const moments = this.#momentsOf(wallMs);
    const first = moments[0];
    if (first === undefined) {
      // The first skipped time is the very moment of the change, so a shift that ends at 02:00 is in no doubt.
      const [justBefore] = this.#momentsOf(wallMs - 1);
      if (justBefore !== undefined) return justBefore + 1;
      throw new InputError(
        `${formatWall(wallMs)} does not exist in ${this.timezone}, because the clocks skip it. Give the time that the clocks will show.`,
      );
    }
    if (moments.length === 1) return first;
    const choices = moments.map((timeMs) => formatLocal(timeMs, this.timezone, 'HH:mmZZ'));
    throw new InputError(
      `${formatWall(wallMs)} happens twice in ${this.timezone}, because the clocks go back. Add the offset: ${choices.join(' or ')}.`,
    );
  }

  isSkippedOrRepeated(wallMs: number): boolean {
    return this.#momentsOf(wallMs).length !== 1;
  }

  /** Never throws: a skipped or repeated time takes the offset from before the change, as in RFC 5545. */
  lenientMomentOf(wallMs: number): number {
    return this.#momentsOf(wallMs)[0] ?? wallMs - offsetMsAt(this.#rules, wallDayOf(wallMs) - MS_PER_DAY);
  }

  #momentsOf(wallMs: number): number[] {
    const dayMs = wallDayOf(wallMs);
    const beforeMs = offsetMsAt(this.#rules, dayMs - MS_PER_DAY);
    const afterMs = offsetMsAt(this.#rules, dayMs + 2 * MS_PER_DAY);
    if (beforeMs === afterMs) return [wallMs - beforeMs];
    return [wallMs - beforeMs, wallMs - afterMs].filter((timeMs) => this.wallOf(timeMs) === wallMs);
  }
}

/** A fixed offset from UTC, which says when something happened but not where. */
export class OffsetClock extends ZoneClock {
  constructor(private readonly offsetMs: number) {
    super('UTC');
  }

  override wallOf(timeMs: number): number {
    return timeMs + this.offsetMs;
  }

  override momentOf(wallMs: number): number {
    return wallMs - this.offsetMs;
  }

  override lenientMomentOf(wallMs: number): number {
    return this.momentOf(wallMs);
  }
}

export const formatDay = (wallMs: number): string => formatWall(wallMs).slice(0, 10);
