import type { StaffedHours } from '../config/staffed-schema.js';
import { cutTo, without } from '../models/bands.js';
import type { Directory } from '../models/directory.js';
import { type Interval, MS_PER_DAY, mergeIntervals } from '../models/time.js';
import { zonedTime } from '../models/zones.js';
import { hasLeftBy } from './eligibility.js';
import type { RosterIndex } from './roster-index.js';

export interface Staffing {
  /** The part of the period that the roster speaks for. Of the rest nothing is known. */
  readonly known: Interval | null;
  readonly unstaffed: readonly Interval[];
}

export interface StaffedConsole {
  readonly id: string;
  readonly operator?: string;
  readonly staffed?: StaffedHours;
}

export interface StaffingParts {
  readonly roster: RosterIndex;
  readonly directory: Directory;
  readonly timezone: string;
}

/**
 * When the roster puts nobody at a console, within its `staffed` hours. The shifts of someone who has left staff nothing.
 * With no such hours, a console that is some `operator`'s own is expected to be empty while they are off, unless the
 * roster also puts people there.
 */
export function staffingOf(
  { roster, directory, timezone }: StaffingParts,
  { id, operator, staffed }: StaffedConsole,
  period: Interval,
): Staffing {
  if (!roster.roster) return { known: null, unstaffed: [] };
  const { coverage, shifts, openShifts = [] } = roster.roster;
  // The night that runs into a roster's first day is in the roster before it.
  const firstMs = Math.min(shifts[0]?.startMs ?? Infinity, openShifts[0]?.startMs ?? Infinity);
  const startMs = firstMs - coverage.startMs < MS_PER_DAY ? firstMs : coverage.startMs;
  const [known] = cutTo([{ startMs, endMs: coverage.endMs }], period);
  if (!known) return { known: null, unstaffed: [] };
  const placed = roster.shiftsAt(id, known);
  if (!staffed && operator !== undefined && !(roster.placesPeople && placed.length > 0))
    return { known, unstaffed: [] };
  const due = [...placed, ...(operator === undefined ? [] : roster.shiftsOf(operator, known))];
  const worked = due.filter((shift) => !hasLeftBy(directory.person(shift.operator), shift.startMs, timezone));
  return { known, unstaffed: without(staffed ? hoursWithin(staffed, known, timezone) : [known], worked) };
}

function hoursWithin(staffed: StaffedHours, period: Interval, timezone: string): Interval[] {
  const spans: Interval[] = [];
  const dayBefore = zonedTime(period.startMs, timezone).minus({ days: 1 }).startOf('day');
  for (let day = dayBefore; day.toMillis() < period.endMs; day = day.plus({ days: 1 }).startOf('day')) {
    // Set, not added, so that it is the time on the wall on a day when the clocks change.
    const at = (sinceMidnightMs: number): number => day.set({ hour: 0, millisecond: sinceMidnightMs }).toMillis();
    for (const { from, to, days } of staffed) {
      if (days?.includes(day.weekday % 7) ?? true)
        spans.push({ startMs: at(from), endMs: at(to > from ? to : to + MS_PER_DAY) });
    }
  }
  return cutTo(mergeIntervals(spans), period);
}
