import { type Interval, MS_PER_DAY, mergeIntervals } from '../time.js';
import type { HoursOptions, HoursRule, HoursRules } from './rules.js';

const windowMsOf = (rule: HoursRule): number =>
  rule.kind === 'shifts-in-days' ? (rule.days + 1) * MS_PER_DAY : 'windowMs' in rule ? rule.windowMs : 0;

/** After this much rest, a rule remembers nothing but what lies in its window. */
const fullRestMsOf = (rule: HoursRule): number =>
  Math.max(
    'restMs' in rule ? rule.restMs : 0,
    'minimumMs' in rule ? rule.minimumMs : 0,
    'restart' in rule ? (rule.restart?.restMs ?? 0) : 0,
  );

/**
 * All of `duties` that can bear on a limit in `period`, or whose limits a duty in `period` can change. That is the work
 * set around `period`, the longest window on either side, and the rest of the work sets that those touch.
 */
export function bearingOn(
  { rules, longestBreakMs }: HoursRules,
  duties: readonly Interval[],
  { handoverMs = 0 }: HoursOptions,
  period: Interval,
): Interval[] {
  const restMs = handoverMs + Math.max(longestBreakMs, ...rules.map(fullRestMsOf));
  const windowMs = handoverMs + Math.max(0, ...rules.map(windowMsOf));
  const sets = mergeIntervals([...duties, period], restMs);
  const own = sets.find(({ endMs }) => endMs >= period.endMs) ?? period;
  const first = sets.find(({ endMs }) => endMs >= own.startMs - windowMs) ?? own;
  const last = sets.findLast(({ startMs }) => startMs <= own.endMs + windowMs) ?? own;
  // Put this way round, times that are no numbers stay in, to be refused.
  return duties.filter(({ startMs, endMs }) => !(endMs < first.startMs || startMs > last.endMs));
}
