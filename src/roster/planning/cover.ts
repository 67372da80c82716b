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
import { limitsAddedBy } from './limits.js';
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
export function unknownAbout({ operator, duties, roster }: Person, shift: Interval): string | undefined {
  if (!roster) return 'no roster';
  const unknownMs = [shift.startMs, shift.endMs - 1].find((timeMs) => !roster.covers(operator, timeMs));
  if (unknownMs !== undefined) return roster.doubtAbout(operator, unknownMs);
  // A new id about to start may be a new name for someone at work now, and would look the most rested of all.
  const startsSoon = duties.some(({ startMs }) => startMs < shift.endMs + NEXT_DAYS * MS_PER_DAY);
  return startsSoon && roster.doubtAbout(operator, shift.startMs) === NEW_ID ? NEW_ID : undefined;
}

/** Hours off before and after. Null where no duty is known. */
function restAround({ startMs, endMs }: Interval, duties: readonly Interval[]): [number | null, number | null] {
  let beforeMs = Infinity;
  let afterMs = Infinity;
  for (const duty of duties) {
    if (duty.endMs <= startMs) beforeMs = Math.min(beforeMs, startMs - duty.endMs);
    if (duty.startMs >= endMs) afterMs = Math.min(afterMs, duty.startMs - endMs);
  }
  const inHours = (ms: number): number | null => (ms < Infinity ? round(ms / MS_PER_HOUR, 2) : null);
  return [inHours(beforeMs), inHours(afterMs)];
}

/** The largest during `duty`. A peak near the top of the scale cannot rise much, so its rise would favour the most tired. */
function riseIn(duty: Interval, without: SchedulePrediction, taken: SchedulePrediction): number {
  const timesMs = sampleTimes(duty);
  const before = without.sweep(timesMs).kss;
  return round(
    taken.sweep(timesMs).kss.reduce((most, kss, at) => Math.max(most, kss - before[at]!), -Infinity),
    1,
  );
}

/** How someone's next shifts would go takes as long as all the rest, and is not needed to rank them. */
type Trial = Omit<Candidate, 'rank' | 'nextShifts'> & { nextShifts(): Candidate['nextShifts'] };

export function tryOut(person: Person, { startMs, endMs }: Interval, method: Method): Trial {
  const shift = { startMs, endMs };
  const covering = withDuty(person, shift);
  const nextDays = { startMs: shift.endMs, endMs: shift.endMs + NEXT_DAYS * MS_PER_DAY };
  const horizon = { startMs: shift.startMs - MS_PER_DAY, endMs: nextDays.endMs };
  const [without, taken] = [predictFor(person, method, horizon), predictFor(covering, method, horizon)];
  const next = within(person.duties, nextDays).map((duty) => ({ duty, riseKss: riseIn(duty, without, taken) }));
  const [restBeforeHours, restAfterHours] = restAround(shift, person.duties);
  const sleptHours = ({ sleeps }: SchedulePrediction): number => sum(within(sleeps, horizon).map(hoursOf));
  return {
    operator: person.operator,
    shift: assessShift(covering, method, taken, shift),
    restBeforeHours,
    restAfterHours,
    shortRest: Math.min(restBeforeHours ?? Infinity, restAfterHours ?? Infinity) < SHORT_REST_HOURS,
    sleepLostHours: round(sleptHours(without) - sleptHours(taken), 1),
    nextShifts: () => next.map(({ duty, riseKss }) => ({ ...assessShift(covering, method, taken, duty), riseKss })),
    nextRiseKss: Math.max(0, ...next.map(({ riseKss }) => riseKss)),
    nextDaysKnown: person.roster?.covers(person.operator, nextDays.endMs - 1) ?? false,
    limits: limitsAddedBy(person, shift, method),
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
    else {
      const trial = tryOut(person, shift, method);
      tried.push({ ...trial, nextShifts: trial.nextShifts() });
    }
  }
  const ranked = tried.sort(bestCoverFirst).map((candidate, index) => ({ rank: index + 1, ...candidate }));
  return { ranked, unranked };
}
