import { cutTo, without } from '../../models/bands.js';
import type { ConsoleDetails, Listing } from '../../models/directory.js';
import { byName, consoleKey, consoleSpeller } from '../../models/names.js';
import { round } from '../../models/rounding.js';
import { sum } from '../../models/statistics.js';
import type { Interval } from '../../models/time.js';
import { directoryOf } from '../directory-of.js';
import type { Roster } from '../roster.js';
import { RosterIndex } from '../roster-index.js';
import { type StaffedConsole, staffingOf } from '../unstaffed.js';
import { hoursOf } from './assess.js';

export interface StaffingDifference {
  /** Null for the site as a whole, where a roster names no consoles. */
  readonly console: string | null;
  readonly name: string;
  /** With nobody rostered, in the time that both rosters speak for. */
  readonly unstaffedHours: { readonly before: number; readonly after: number };
  /** Empty only after the change. */
  readonly gapsAdded: readonly Interval[];
}

export interface StaffedSite extends Listing {
  readonly consoles?: readonly (ConsoleDetails & StaffedConsole)[];
}

const consolesIn = ({ shifts, openShifts = [] }: Roster): string[] =>
  [...new Set([...shifts, ...openShifts].map(({ console }) => console))].filter((id) => id !== undefined);

/** The consoles that either roster leaves empty at some time in `period`. */
export function compareStaffing(
  rosters: readonly [before: Roster, after: Roster],
  site: StaffedSite,
  timezone: string,
  period: Interval,
): StaffingDifference[] {
  const named = rosters.map(consolesIn);
  const isPlaced = rosters.every(({ shifts }) => shifts.some(({ console }) => console !== undefined));
  const spell = consoleSpeller(named[0]?.map((id) => ({ id })));
  const sides = rosters.map((roster) => {
    const shifts = roster.shifts.map((shift) => {
      const console = isPlaced ? shift.console && spell(shift.console) : undefined;
      return console === shift.console ? shift : { ...shift, console };
    });
    return { roster: new RosterIndex({ ...roster, shifts }), directory: directoryOf(site, roster), timezone };
  });
  const consoles = isPlaced ? [...new Set(named.flat().map(spell))].sort(byName) : [null];
  const { console: detailsOf } = directoryOf(site, undefined);
  return consoles.flatMap((console) => {
    const own = (site.consoles ?? []).filter(({ id }) => console === null || consoleKey(id) === consoleKey(console));
    const staffed =
      own.length > 0 && own.every((each) => each.staffed) ? own.flatMap((each) => each.staffed ?? []) : undefined;
    const found = sides.map((side) => staffingOf(side, { id: console ?? '', staffed }, period));
    const [before = [], after = []] = found.map(({ unstaffed }) =>
      found.reduce((gaps, { known }) => (known ? cutTo(gaps, known) : []), unstaffed),
    );
    if (before.length + after.length === 0) return [];
    const total = (gaps: readonly Interval[]): number => round(sum(gaps.map(hoursOf)), 1);
    return {
      console,
      name: console === null ? 'The site' : detailsOf(console).name,
      unstaffedHours: { before: total(before), after: total(after) },
      gapsAdded: without(after, before),
    };
  });
}
