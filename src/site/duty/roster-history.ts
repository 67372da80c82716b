import { RUN_IN_DAYS } from '../../models/schedule/predict.js';
import { type Interval, MS_PER_DAY } from '../../models/time.js';
import { joinAbsences } from '../../roster/absences.js';
import type { Roster, Shift } from '../../roster/roster.js';
import type { RosterIndex } from '../../roster/roster-index.js';

// How a roster that has just been read joins the one before it.

/** Long enough for the models' run-in, for hours rules that average over four months, and for six months of logs. */
export const HISTORY_MS = Math.max(RUN_IN_DAYS, 190) * MS_PER_DAY;
const LOOK_AHEAD_MS = 35 * MS_PER_DAY;
/** Monthly rosters may leave a day with nobody listed between them. */
const LONGEST_JOIN_MS = MS_PER_DAY;

/** To all that a run over the span needs of the roster. */
export const widen = ({ startMs, endMs }: Interval): Interval => ({
  startMs: startMs - HISTORY_MS,
  endMs: endMs + LOOK_AHEAD_MS,
});

/** Next month's file does not undo last month's shifts, so those before its first day are carried over. */
export function withHistory(read: Roster, filed: RosterIndex, span: Interval): Roster {
  const earlier = filed.roster;
  // A clock far past the roster's end may be wrong, and shifts from earlier files cannot be read again.
  const kept = widen({ ...span, startMs: Math.min(span.startMs, read.coverage.endMs) });
  const firstDayMs = read.coverage.startMs;
  const carried = earlier?.shifts.filter(({ startMs }) => startMs < firstDayMs) ?? [];
  const joins = earlier !== undefined && earlier.coverage.endMs + LONGEST_JOIN_MS >= firstDayMs;
  const stillToWork = carried.filter(({ endMs }) => endMs > span.startMs).map(({ operator }) => operator);
  // With nothing earlier to go by, everyone starts together and the roster's own start is the doubt.
  const established = new Set(filed.ids().filter((id) => !earlier?.newcomers?.includes(id)));
  const operators = [...new Set([...read.operators, ...stillToWork])];
  // Reports on earlier months still name those who are no longer listed.
  const worked = new Set(carried.filter(({ endMs }) => endMs > kept.startMs).map(({ operator }) => operator));
  const departed = earlier?.people?.filter(({ id }) => worked.has(id) && !read.operators.includes(id)) ?? [];
  return {
    ...read,
    newcomers: joins ? operators.filter((id) => !established.has(id)) : read.newcomers,
    shifts: [...carried, ...read.shifts].filter(({ endMs }) => endMs > kept.startMs),
    operators,
    people: [...(read.people ?? []), ...departed],
    coverage: {
      startMs: joins ? Math.min(firstDayMs, earlier.coverage.startMs) : firstDayMs,
      endMs: read.coverage.endMs === Infinity ? kept.endMs : read.coverage.endMs,
    },
  };
}

/** `roster` as far as it goes, and then `later`. */
export function extended(roster: Roster, later: Roster, endMs: number): Roster {
  const joined = <Span extends Interval>(first: readonly Span[] = [], second: readonly Span[] = []): Span[] => [
    ...first.filter(({ startMs }) => startMs < roster.coverage.endMs),
    ...second.filter(({ startMs }) => startMs >= roster.coverage.endMs),
  ];
  return {
    ...roster,
    shifts: joined(roster.shifts, later.shifts),
    openShifts: joined(roster.openShifts, later.openShifts),
    absences: joinAbsences([...(roster.absences ?? []), ...(later.absences ?? [])]),
    coverage: { ...roster.coverage, endMs },
  };
}

/** A file cut at the end of a row still parses. */
export function looksCutShort(read: Roster, earlier: Roster | undefined): boolean {
  const before = earlier?.shifts.filter(({ startMs }) => startMs >= read.coverage.startMs) ?? [];
  if (read.shifts.length >= 0.75 * before.length) return false;
  const key = ({ operator, startMs, endMs }: Shift): string => `${startMs} ${endMs} ${operator}`;
  const known = new Set(before.map(key));
  return read.shifts.every((shift) => known.has(key(shift)));
}
