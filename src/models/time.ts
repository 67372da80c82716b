export const MS_PER_SECOND = 1000;
export const MS_PER_MINUTE = 60 * MS_PER_SECOND;
export const MS_PER_HOUR = 60 * MS_PER_MINUTE;
export const MS_PER_DAY = 24 * MS_PER_HOUR;

/** From `startMs` up to but not including `endMs`, in milliseconds since 1970 UTC. */
export interface Interval {
  readonly startMs: number;
  readonly endMs: number;
}

export const ALL_TIME: Interval = { startMs: -Infinity, endMs: Infinity };

export const contains = (interval: Interval, timeMs: number): boolean =>
  interval.startMs <= timeMs && timeMs < interval.endMs;

export const overlaps = (a: Interval, b: Interval): boolean => a.startMs < b.endMs && b.startMs < a.endMs;

export const sameTimes = (a: readonly Interval[], b: readonly Interval[]): boolean =>
  a === b ||
  (a.length === b.length &&
    a.every(({ startMs, endMs }, index) => startMs === b[index]?.startMs && endMs === b[index].endMs));

/** Sorts intervals, and joins those that overlap or lie within `bridgeMs` of each other. */
export function mergeIntervals(intervals: readonly Interval[], bridgeMs = 0): Interval[] {
  const merged: { startMs: number; endMs: number }[] = [];
  for (const { startMs, endMs } of intervals.toSorted((a, b) => a.startMs - b.startMs)) {
    const last = merged.at(-1);
    if (last && startMs - last.endMs <= bridgeMs) last.endMs = Math.max(last.endMs, endMs);
    else merged.push({ startMs, endMs });
  }
  return merged;
}

/** The same times as `mergeIntervals` gives, but the list itself where it is merged already. */
export const asMerged = (intervals: readonly Interval[]): readonly Interval[] =>
  intervals.every(({ startMs }, index) => index === 0 || startMs > (intervals[index - 1]?.endMs ?? Infinity))
    ? intervals
    : mergeIntervals(intervals);
