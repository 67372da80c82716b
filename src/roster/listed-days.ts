import type { Place } from '../files/tables/problem-list.js';
import type { ZoneClock } from '../files/tables/zone-clock.js';
import { type Interval, MS_PER_DAY, mergeIntervals } from '../models/time.js';

const LONGEST_UNLISTED_DAYS = 7;

/** A first and a last day, as wall times. */
interface Days {
  firstMs: number;
  lastMs: number;
}

function widen(days: Days, firstMs: number, lastMs: number): void {
  days.firstMs = Math.min(days.firstMs, firstMs);
  days.lastMs = Math.max(days.lastMs, lastMs);
}

/** The days that a roster file lists for each person, and so the span that it speaks for. */
export class ListedDays {
  readonly people = new Map<string, { readonly firstPlace: Place; readonly sheets: Map<string | undefined, Days> }>();
  /** Every run of days that is listed for anybody: its last day by its first. */
  readonly #runs = new Map<number, number>();
  /** From the first day to the last for which duty is planned, whatever leave is booked outside them. */
  readonly #planned: Days = { firstMs: Infinity, lastMs: -Infinity };

  constructor(private readonly clock: ZoneClock) {}

  add(place: Place, operator: string, firstMs: number, lastMs: number): void {
    const sheets = this.people.get(operator)?.sheets ?? new Map<string | undefined, Days>();
    if (sheets.size === 0) this.people.set(operator, { firstPlace: place, sheets });
    const days = sheets.get(place.sheet);
    if (days) widen(days, firstMs, lastMs);
    else sheets.set(place.sheet, { firstMs, lastMs });
    if (lastMs > (this.#runs.get(firstMs) ?? -Infinity)) this.#runs.set(firstMs, Math.max(firstMs, lastMs));
  }

  markPlanned(firstMs: number, lastMs: number): void {
    widen(this.#planned, firstMs, lastMs);
  }

  /** A list names people only on the days that they work, and a pattern may open with a week off. */
  peopleSoonAfter(startMs: number): string[] {
    const lastDayMs = this.clock.wallOf(startMs) + LONGEST_UNLISTED_DAYS * MS_PER_DAY;
    return [...this.people]
      .filter(([, { sheets }]) => [...sheets.values()].some(({ firstMs }) => firstMs <= lastDayMs))
      .map(([id]) => id);
  }

  /** Leave booked for July does not stretch a roster for January, or the months between would read as days off. */
  coverage(shifts: readonly Interval[]): Interval {
    const runs = [...this.#runs].map(([startMs, lastMs]) => ({ startMs, endMs: lastMs + MS_PER_DAY }));
    const stretches = mergeIntervals(runs, LONGEST_UNLISTED_DAYS * MS_PER_DAY);
    const [firstWallMs = 0, lastWallMs = 0] = [shifts[0], shifts.at(-1)].map(
      (shift) => shift && this.clock.wallOf(shift.startMs),
    );
    const worked = stretches.filter(
      ({ startMs, endMs }) => endMs > firstWallMs && (startMs <= lastWallMs || endMs === Infinity),
    );
    const kept = worked.length > 0 ? worked : stretches;
    const most = this.#daysListedForMost();
    const startWallMs = Math.max(kept[0]?.startMs ?? 0, Math.min(this.#planned.firstMs, most.firstMs));
    const endWallMs = Math.min(
      kept.at(-1)?.endMs ?? Infinity,
      Math.max(this.#planned.lastMs, most.lastMs) + MS_PER_DAY,
    );
    const lastDayEndMs = endWallMs === Infinity ? Infinity : this.clock.lenientMomentOf(endWallMs);
    return {
      startMs: this.clock.lenientMomentOf(startWallMs),
      endMs: shifts.reduce((latest, { endMs }) => Math.max(latest, endMs), lastDayEndMs),
    };
  }

  /** The first and last days that the lists of more than half of the people reach. */
  #daysListedForMost(): Days {
    const people = [...this.people.values()].map(({ sheets }) => [...sheets.values()]);
    const firsts = people.map((own) => Math.min(...own.map(({ firstMs }) => firstMs))).sort((a, b) => a - b);
    const lasts = people.map((own) => Math.max(...own.map(({ lastMs }) => lastMs))).sort((a, b) => b - a);
    const middle = Math.floor(people.length / 2);
    return { firstMs: firsts[middle] ?? Infinity, lastMs: lasts[middle] ?? -Infinity };
  }
}
