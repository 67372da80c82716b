// Apart from zones.ts, so that the pages can apply one zone's rules without bundling those of every zone.
import type { Interval } from './time.js';

/** A zone's clocks, as plain data. */
export interface ZoneRules {
  /** When they change, in order. */
  readonly changesMs: readonly number[];
  /** How far they are ahead of UTC before each change, and after the last. */
  readonly offsetsMs: readonly number[];
}

function changesUpTo({ changesMs }: ZoneRules, timeMs: number): number {
  let low = 0;
  let high = changesMs.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (changesMs[middle]! <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const offsetMsAt = (rules: ZoneRules, timeMs: number): number => rules.offsetsMs[changesUpTo(rules, timeMs)]!;

/** What the zone's clock and calendar show, counted as if it were UTC. */
export const wallMsAt = (rules: ZoneRules, timeMs: number): number => timeMs + offsetMsAt(rules, timeMs);

export type OffsetPart = Interval & { readonly offsetMs: number };

/** The interval, cut wherever the clocks change. */
export function partsByOffset(rules: ZoneRules, { startMs, endMs }: Interval): OffsetPart[] {
  const { changesMs, offsetsMs } = rules;
  let change = changesUpTo(rules, startMs);
  let last = { startMs, endMs, offsetMs: offsetsMs[change]! };
  const parts = [last];
  for (; change < changesMs.length && changesMs[change]! < endMs; change++) {
    // A change may be of the zone's name alone.
    if (offsetsMs[change + 1] === last.offsetMs) continue;
    last.endMs = changesMs[change]!;
    last = { startMs: last.endMs, endMs, offsetMs: offsetsMs[change + 1]! };
    parts.push(last);
  }
  return parts;
}

/** With only the changes that come after the start, and no later than the end. */
export function rulesWithin(rules: ZoneRules, { startMs, endMs }: Interval): ZoneRules {
  const [first, last] = [changesUpTo(rules, startMs), changesUpTo(rules, endMs)];
  return { changesMs: rules.changesMs.slice(first, last), offsetsMs: rules.offsetsMs.slice(first, last + 1) };
}
