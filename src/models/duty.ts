import { asMerged, type Interval, MS_PER_HOUR, MS_PER_MINUTE, mergeIntervals } from './time.js';
import { zonedTime } from './zones.js';

/** A shorter break is too short to go home and sleep, so it belongs to the same shift. */
export const LONGEST_BREAK_MS = 4 * MS_PER_HOUR;
/** Observed duty grows in steps, so that overtime does not need a new prediction with every call. */
const OBSERVED_STEP_MS = 5 * MS_PER_MINUTE;
const USUAL_SHIFT_MS = 8 * MS_PER_HOUR;
const HANDOVER_MS = 15 * MS_PER_MINUTE;
const SMALL_HOURS_END = 5;
const EVENING_HOUR = 22;

/** Rostered duty plus observed duty, rounded up. Someone observed soon after an earlier duty is taken never to have left. */
export function workedDuties(rostered: readonly Interval[], observed: readonly Interval[]): readonly Interval[] {
  return withObserved(rostered, observed, ({ endMs }) => (Math.floor(endMs / OBSERVED_STEP_MS) + 1) * OBSERVED_STEP_MS);
}

/** The same in whole minutes and never rounded up, so that no hours limit is passed by rounding. */
export function evidencedDuties(rostered: readonly Interval[], observed: readonly Interval[]): readonly Interval[] {
  return withObserved(rostered, observed, ({ startMs, endMs }) => {
    const minuteMs = endMs - (endMs % MS_PER_MINUTE);
    return minuteMs > startMs ? minuteMs : endMs;
  });
}

function withObserved(
  rostered: readonly Interval[],
  observed: readonly Interval[],
  endOf: (span: Interval) => number,
): readonly Interval[] {
  const planned = asMerged(rostered);
  const unplanned = observed
    .filter((span) => !planned.some((duty) => duty.startMs <= span.startMs && span.endMs < duty.endMs))
    .map((span) => ({ startMs: span.startMs, endMs: endOf(span) }));
  if (unplanned.length === 0) return planned;
  const known = mergeIntervals([...planned, ...unplanned]);
  const bridges = unplanned.flatMap(({ startMs }) => {
    const before = known.findLast((duty) => duty.endMs < startMs);
    return before && startMs - before.endMs <= LONGEST_BREAK_MS ? [{ startMs: before.endMs, endMs: startMs }] : [];
  });
  return mergeIntervals([...known, ...bridges]);
}

/** When the shift under way at `timeMs` began, counting relief breaks as part of it. */
export function shiftStartMs(duties: readonly Interval[], timeMs: number): number {
  const begun = asMerged(duties).filter(({ startMs }) => startMs <= timeMs);
  const first = begun.findLast(
    ({ startMs }, index) => startMs - (begun[index - 1]?.endMs ?? -Infinity) > LONGEST_BREAK_MS,
  );
  return first?.startMs ?? timeMs;
}

/**
 * Nobody knows when unrostered duty will end. It is taken to last a usual shift and at least two more hours, because a
 * forecast that sends the person to bed at once would promise that they never get sleepy.
 */
export function stayingOn(rostered: readonly Interval[], startMs: number, nowMs: number): Interval[] {
  if (rostered.some(({ endMs }) => endMs <= nowMs && nowMs - endMs <= HANDOVER_MS)) return [];
  const nextHourMs = (Math.floor(nowMs / MS_PER_HOUR) + 1) * MS_PER_HOUR;
  return [{ startMs: nowMs, endMs: Math.max(startMs + USUAL_SHIFT_MS, nextHourMs + 2 * MS_PER_HOUR) }];
}

/** With no roster to say otherwise, someone first observed in the small hours has been up since the evening. */
export function sinceEveningIfAtNight(span: Interval, timezone: string): Interval {
  const start = zonedTime(span.startMs, timezone);
  if (start.hour >= SMALL_HOURS_END) return span;
  return { startMs: start.minus({ days: 1 }).startOf('day').set({ hour: EVENING_HOUR }).toMillis(), endMs: span.endMs };
}
