import { cutTo, without } from '../models/bands.js';
import type { Directory } from '../models/directory.js';
import { type Interval, MS_PER_DAY } from '../models/time.js';
import { hasLeftBy } from './eligibility.js';
import type { RosterIndex } from './roster-index.js';

export interface Staffing {
  /** The part of the period that the roster speaks for. Of the rest nothing is known. */
  readonly known: Interval | null;
  readonly unstaffed: readonly Interval[];
}

export interface StaffingParts {
  readonly roster: RosterIndex;
  readonly directory: Directory;
  readonly timezone: string;
}

/**
 * When the roster puts nobody at a console. The shifts of someone who has left staff nothing. A console that is some
 * `operator`'s own is expected to be empty while they are off, unless the roster also puts people there.
 */
export function staffingOf(
  { roster, directory, timezone }: StaffingParts,
  { id, operator }: { readonly id: string; readonly operator?: string },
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
  if (operator !== undefined && !(roster.placesPeople && placed.length > 0)) return { known, unstaffed: [] };
  const due = [...placed, ...(operator === undefined ? [] : roster.shiftsOf(operator, known))];
  const worked = due.filter((shift) => !hasLeftBy(directory.person(shift.operator), shift.startMs, timezone));
  return { known, unstaffed: without([known], worked) };
}
