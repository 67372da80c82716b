import { isDeepStrictEqual } from 'node:util';
import type { HoursFinding } from '../../models/hours/check-hours.js';
import { byName } from '../../models/names.js';
import { round } from '../../models/rounding.js';
import type { Interval } from '../../models/time.js';
import { addTotals, assessPeriod, type Totals } from './assess.js';
import { compareStaffing, type StaffedSite, type StaffingDifference } from './compare-staffing.js';
import { limitsAdded } from './limits.js';
import { type Method, nameOf, type Person, rosterDoubts } from './person.js';

export interface Difference {
  readonly before: Totals;
  readonly after: Totals;
  /** After less before. Null where either is, and for a group's gain in fatigue that leaving a console empty may explain. */
  readonly change: { readonly [Key in keyof Totals]: number | null };
  /** Why a side may look better than it is. */
  readonly doubts: readonly string[];
}

export interface PersonDifference extends Difference {
  readonly operator: string;
  readonly name: string;
  /** Exceeded only after the change, or by another amount. */
  readonly limitsAdded: readonly HoursFinding[];
}

export interface Comparison {
  readonly people: readonly PersonDifference[];
  /** Each side by its own crews, or by the other's for those to whom it gives none. Empty where nobody has one. */
  readonly crews: readonly (Difference & { readonly crew: string | null })[];
  readonly staffing: readonly StaffingDifference[];
  /** False when the second roster leaves a console empty for longer, so that it is no measure of the same work. */
  readonly isLikeForLike: boolean;
  readonly overall: Difference;
}

function differenceOf(before: Totals, after: Totals, doubts: readonly string[]): Difference {
  const change = Object.entries(after).map(([key, value]) => {
    const earlier = before[key as keyof Totals];
    return [key, value === null || earlier === null ? null : round(value - earlier, 1)];
  });
  return { before, after, change: Object.fromEntries(change), doubts };
}

const FATIGUE_FIGURES = ['shiftsHigh', 'hoursHigh', 'peakKss', 'limitsExceeded'] as const;

/** Nobody gets tired on a shift that nobody works. */
function withoutGains(difference: Difference): Difference {
  const gains = FATIGUE_FIGURES.filter((key) => (difference.change[key] ?? 0) < 0);
  return {
    ...difference,
    change: { ...difference.change, ...Object.fromEntries(gains.map((key) => [key, null])) },
    doubts: [...difference.doubts, MORE_UNSTAFFED],
  };
}

export const MORE_UNSTAFFED = 'more time unstaffed (after)';

const NOT_LISTED: Person['roster'] = { covers: () => false, doubtAbout: () => 'not in the roster' };

/** Most changes of a roster touch few people, and the rest need be assessed only once. Doubts change no total or limit. */
function isUnchanged(was: Person, is: Person): boolean {
  const grounds = ({ details: _, roster, ...facts }: Person): unknown => [facts, roster === undefined];
  return isDeepStrictEqual(grounds(was), grounds(is));
}

/**
 * What changes in `period` between two rosters. Someone whom only one of them names has no duty in the other.
 * `site` may give consoles' names and leaving dates, as a config does.
 */
export function compareRosters(
  before: readonly Person[],
  after: readonly Person[],
  method: Method,
  period: Interval,
  site: StaffedSite = {},
): Comparison {
  const names = [...new Set([...before, ...after].map(({ operator }) => operator))].sort(byName);
  const lookUp = (crew: readonly Person[]): ((operator: string) => Person) => {
    const people = new Map(crew.map((person) => [person.operator, person]));
    return (operator) => people.get(operator) ?? { operator, duties: [], roster: NOT_LISTED };
  };
  const [personBefore, personAfter] = [lookUp(before), lookUp(after)];
  const people = names.map((operator): PersonDifference => {
    const [was, is] = [personBefore(operator), personAfter(operator)];
    const earlier = assessPeriod(was, method, period);
    const later = isUnchanged(was, is) ? earlier : assessPeriod(is, method, period);
    const doubts = sidedDoubts(rosterDoubts(was, period), rosterDoubts(is, period));
    return {
      operator,
      name: [is, was].map(nameOf).find((name) => name !== operator) ?? operator,
      ...differenceOf(earlier.totals, later.totals, doubts),
      limitsAdded: limitsAdded(earlier.limits, later.limits),
    };
  });
  const [first, second] = [before, after].map((crew) => crew[0]?.roster?.roster);
  const staffing = first && second ? compareStaffing([first, second], site, method.timezone, period) : [];
  const isLikeForLike = staffing.every(({ unstaffedHours }) => unstaffedHours.after <= unstaffedHours.before);

  const group = (isIn: (person: Person) => boolean): Difference => {
    const was = people.filter(({ operator }) => isIn(personBefore(operator)));
    const is = people.filter(({ operator }) => isIn(personAfter(operator)));
    const difference = differenceOf(
      addTotals(was.map((person) => person.before)),
      addTotals(is.map((person) => person.after)),
      [...new Set([...was, ...is].flatMap((person) => person.doubts))],
    );
    return isLikeForLike ? difference : withoutGains(difference);
  };
  const crewNames = [...new Set([...before, ...after].flatMap(({ details }) => details?.crew ?? []))].sort(byName);
  const crewOf = ({ operator, details }: Person): string | null =>
    details?.crew ?? personBefore(operator).details?.crew ?? personAfter(operator).details?.crew ?? null;
  const crews = (crewNames.length > 0 ? [...crewNames, null] : [])
    .map((crew) => ({ crew, ...group((person) => crewOf(person) === crew) }))
    .filter(({ crew, before, after }) => crew !== null || before.shifts + after.shifts > 0);
  return { people, crews, staffing, isLikeForLike, overall: group(() => true) };
}

const sidedDoubts = (before: readonly string[], after: readonly string[]): string[] =>
  [...new Set([...before, ...after])].map((doubt) => {
    if (before.includes(doubt) && after.includes(doubt)) return doubt;
    return `${doubt} (${before.includes(doubt) ? 'before' : 'after'})`;
  });
