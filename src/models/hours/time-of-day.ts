import { modulo } from '../schedule/spans.js';
import { type Interval, MS_PER_DAY, mergeIntervals } from '../time.js';
import type { OffsetPart } from '../zone-rules.js';
import type { TimeOfDay } from './rules.js';

/**
 * The times at which a duty could end and belong to `timeOfDay`. It belongs once enough of it lies there, and with
 * `mostly` stops belonging when as much lies outside.
 */
export function endsThatBelong(parts: readonly OffsetPart[], timeOfDay: TimeOfDay): Interval[] {
  const { atLeastMs, mostly } = timeOfDay;
  const dutyStartMs = parts[0]!.startMs;
  const ends: Interval[] = [];
  let withinMs = 0;
  for (const { startMs, endMs } of stretchesWithin(parts, timeOfDay)) {
    const outsideMs = startMs - dutyStartMs - withinMs;
    const fromMs = startMs + Math.max(0, Math.max(atLeastMs, mostly ? outsideMs : 0) - withinMs);
    withinMs += endMs - startMs;
    if (withinMs >= atLeastMs && (!mostly || withinMs > outsideMs)) {
      ends.push({ startMs: fromMs, endMs: mostly ? dutyStartMs + 2 * withinMs : Infinity });
    }
  }
  return ends;
}

function stretchesWithin(parts: readonly OffsetPart[], { fromMs, toMs }: TimeOfDay): Interval[] {
  const dailyMs = modulo(toMs - fromMs, MS_PER_DAY);
  const stretches: Interval[] = [];
  for (const { startMs, endMs, offsetMs } of parts) {
    const latestOpeningMs = startMs - modulo(startMs + offsetMs - fromMs, MS_PER_DAY);
    for (let opensMs = latestOpeningMs; opensMs < endMs; opensMs += MS_PER_DAY) {
      const stretch = { startMs: Math.max(opensMs, startMs), endMs: Math.min(opensMs + dailyMs, endMs) };
      if (stretch.endMs > stretch.startMs) stretches.push(stretch);
    }
  }
  return parts.length > 1 ? mergeIntervals(stretches, 0) : stretches;
}
