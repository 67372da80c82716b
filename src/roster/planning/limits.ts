import { checkHours, type HoursFinding } from '../../models/hours/check-hours.js';
import { bearingOn } from '../../models/hours/reach.js';
import { type Interval, overlaps } from '../../models/time.js';
import type { Method, Person } from './person.js';

/** The hours limits that stand exceeded at some time in `period`, its end included. */
export function limitsExceeded({ operator, duties }: Person, { hours }: Method, period: Interval): HoursFinding[] {
  return hours ? checkHours(hours.rules, duties, hours.optionsFor(operator), period) : [];
}

/** The findings in `after` that are new, or differ in size from those in `before`. */
export const limitsAdded = (before: readonly HoursFinding[], after: readonly HoursFinding[]): HoursFinding[] =>
  after.filter(
    ({ ruleId, duty, value }) =>
      !before.some((earlier) => earlier.ruleId === ruleId && earlier.value === value && overlaps(earlier.duty, duty)),
  );

/** The same for taking on one more duty. */
export function limitsAddedBy({ operator, duties }: Person, duty: Interval, { hours }: Method): HoursFinding[] {
  if (!hours) return [];
  const options = hours.optionsFor(operator);
  const near = bearingOn(hours.rules, duties, options, duty);
  const fromThenOn = { startMs: duty.startMs, endMs: Infinity };
  const after = checkHours(hours.rules, [...near, duty], options, fromThenOn);
  return after.length === 0 ? [] : limitsAdded(checkHours(hours.rules, near, options, fromThenOn), after);
}

export const ruleIdsOf = (findings: readonly HoursFinding[]): string[] => [
  ...new Set(findings.map(({ ruleId }) => ruleId)),
];

/**
 * For each of `timesMs`, the rules exceeded then or before the next time, so that a long step hides none.
 * `findings` must be in order of `atMs`.
 */
export function ruleIdsByStep(findings: readonly HoursFinding[], timesMs: readonly number[]): (string[] | undefined)[] {
  const ids = new Array<string[] | undefined>(timesMs.length);
  let first = 0;
  for (const { ruleId, atMs, untilMs } of findings) {
    while ((timesMs[first + 1] ?? Infinity) <= atMs) first++;
    for (let step = first; (timesMs[step] ?? Infinity) < untilMs; step++) {
      if (!ids[step]?.includes(ruleId)) ids[step] = [...(ids[step] ?? []), ruleId];
    }
  }
  return ids;
}
