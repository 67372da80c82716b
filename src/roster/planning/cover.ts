import { bestCoverFirst } from '../../models/cover-order.js';
import type { HoursFinding } from '../../models/hours/check-hours.js';
import { byName, isSamePerson } from '../../models/names.js';
import { round } from '../../models/rounding.js';
import type { SchedulePrediction } from '../../models/schedule/predict.js';
import { sum } from '../../models/statistics.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, overlaps } from '../../models/time.js';
import { hasLeftBy, isQualifiedFor } from '../eligibility.js';
import { NEW_ID } from '../roster-index.js';
import { assessShift, hoursOf, type ShiftOutlook, sampleTimes, within } from './assess.js';
import { limitsAdded, limitsExceeded } from './limits.js';
import { checkDuty, type Method, type Person, predictFor, withDuty } from './person.js';

export const NEXT_DAYS = 7;
/** The models count hours awake, not hours worked, so alone they would think little of two shifts back to back. */
export const SHORT_REST_HOURS = 8;

/** A day marked sick includes the night that starts on it. */
const SICK_NIGHT_MS = 6 * MS_PER_HOUR;

export interface Candidate {
  /** From 1. */
  readonly rank: number;
  readonly operator: string;
  readonly shift: ShiftOutlook;
  /** Time off on either side. Null where no duty is known. */
  readonly restBeforeHours: number | null;
  readonly restAfterHours: number | null;
  readonly shortRest: boolean;
  /** Up to the end of the next days. */
  readonly sleepLostHours: number;
  /** Their own shifts in the next days, as they would then go. */
  readonly nextShifts: readonly (ShiftOutlook & { readonly riseKss: number })[];
  /** The largest rise at any moment of one of those. */
  readonly nextRiseKss: number;
  /** False if the roster stops within the next days, so that later duties are not known. */
  readonly nextDaysKnown: boolean;
  /** Limits that only taking the shift would exceed, or that it would exceed by more. */
  readonly limits: readonly HoursFinding[];
}

export interface CoverRanking {
  readonly ranked: readonly Candidate[];
  readonly unranked: readonly { readonly operator: string; readonly reason: string }[];
}

export interface CoverRequest extends Interval {
  /** Only those who are qualified for it are ranked. */
  readonly console?: string;
  /** Whose shift it was. */
  readonly for?: string;
}

/** Why someone cannot take the shift, however rested they are. */
export function barTo(
  { operator, details = {}, duties, absences = [] }: Person,
  shift: CoverRequest,
  { timezone }: Pick<Method, 'timezone'>,
): string | undefined {
  if (hasLeftBy(details, shift.startMs, timezone)) return `their last day is ${details.until}`;
  const absence = absences.find(({ kind, startMs, endMs }) =>
    overlaps({ startMs, endMs: endMs + (kind === 'sick' ? SICK_NIGHT_MS : 0) }, shift),
  );
  if (absence) return absence.kind === 'sick' ? 'off sick' : 'on leave';
  if (isSamePerson(operator, shift.for)) return 'it is their own shift';
  if (duties.some((duty) => overlaps(duty, shift))) return 'already on duty';
  return shift.console === undefined || isQualifiedFor(details, shift.console)
    ? undefined
    : 'not qualified for this console';
}

/** Why too little is known to rank them. */
function unknownAbout({ operator, duties, roster }: Person, shift: Interval): string | undefined {
  if (!roster) return 'no roster';
  const unknownMs = [shift.startMs, shift.endMs - 1].find((timeMs) => !roster.covers(operator, timeMs));
  if (unknownMs !== undefined) return roster.doubtAbout(operator, unknownMs);
  // A new id about to start may be a new name for someone at work now, and would look the most rested of all.
  const startsSoon = duties.some(({ startMs }) => startMs < shift.endMs + NEXT_DAYS * MS_PER_DAY);
  return startsSoon && roster.doubtAbout(operator, shift.startMs) === NEW_ID ? NEW_ID : undefined;
}

function tryOut(person: Person, shift: Interval, method: Method): Omit<Candidate, 'rank'> {
  const covering = withDuty(person, shift);
  const nextDays = { startMs: shift.endMs, endMs: shift.endMs + NEXT_DAYS * MS_PER_DAY };
  const horizon = { startMs: shift.startMs - MS_PER_DAY, endMs: nextDays.endMs };
  const [without, taken] = [predictFor(person, method, horizon), predictFor(covering, method, horizon)];
  const nextShifts = within(person.duties, nextDays).map((duty) => {
    // A peak that is already near the top of the scale cannot rise much, so it would favour the most tired.
    const rises = sampleTimes(duty).map((timeMs) => taken.peek(timeMs).kss - without.peek(timeMs).kss);
    return { ...assessShift(covering, method, taken, duty), riseKss: round(Math.max(...rises), 1) };
  });
  const shortest = (gaps: readonly Interval[]): number | null => {
    const hours = gaps.map(hoursOf).filter((length) => length >= 0);
    return hours.length > 0 ? round(Math.min(...hours), 2) : null;
  };
  const restBeforeHours = shortest(person.duties.map(({ endMs }) => ({ startMs: endMs, endMs: shift.startMs })));
  const restAfterHours = shortest(person.duties.map(({ startMs }) => ({ startMs: shift.endMs, endMs: startMs })));
  const sleptHours = ({ sleeps }: SchedulePrediction): number => sum(within(sleeps, horizon).map(hoursOf));
  const fromThenOn = { startMs: shift.startMs, endMs: Infinity };
  return {
    operator: person.operator,
    shift: assessShift(covering, method, taken, shift),
    restBeforeHours,
    restAfterHours,
    shortRest: Math.min(restBeforeHours ?? Infinity, restAfterHours ?? Infinity) < SHORT_REST_HOURS,
    sleepLostHours: round(sleptHours(without) - sleptHours(taken), 1),
    nextShifts,
    nextRiseKss: Math.max(0, ...nextShifts.map(({ riseKss }) => riseKss)),
    nextDaysKnown: person.roster?.covers(person.operator, nextDays.endMs - 1) ?? false,
    limits: limitsAdded(limitsExceeded(person, method, fromThenOn), limitsExceeded(covering, method, fromThenOn)),
  };
}

/** Ranks who could take `shift` on top of their own duties. It knows nothing of who is willing. */
export function rankCover(people: readonly Person[], shift: CoverRequest, method: Method): CoverRanking {
  checkDuty(shift);
  const unranked = [];
  const tried = [];
  for (const person of people.toSorted((a, b) => byName(a.operator, b.operator))) {
    const reason = barTo(person, shift, method) ?? unknownAbout(person, shift);
    if (reason) unranked.push({ operator: person.operator, reason });
    else tried.push(tryOut(person, { startMs: shift.startMs, endMs: shift.endMs }, method));
  }
  const ranked = tried.sort(bestCoverFirst).map((candidate, index) => ({ rank: index + 1, ...candidate }));
  return { ranked, unranked };
}
