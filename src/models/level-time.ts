import { byStart, inRuns, without } from './bands.js';
import { clamp } from './clamp.js';
import { LONGEST_BREAK_MS } from './duty.js';
import { LEVELS, type Level, levelCode } from './levels.js';
import { sum } from './statistics.js';
import { type Interval, MS_PER_MINUTE, mergeIntervals } from './time.js';

/** A shorter silence is the wait for the next estimate. */
const SHORTEST_GAP_MS = 1.5 * MS_PER_MINUTE;

/** A stretch of time at one published level. */
export interface LevelSpan extends Interval {
  readonly level: Level;
  /** The highest in it. */
  readonly kss: number | null;
  readonly peakMs: number;
}

export interface PlacedSpan extends LevelSpan {
  readonly console: string;
}

export interface LevelTotals {
  readonly peakKss: number | null;
  readonly peakMs: number | null;
  readonly level: Level;
  readonly minutesAt: Record<Level, number>;
  readonly minutesWithoutData: number;
}

/** Time that several spans share counts once. */
export const totalMs = (spans: readonly Interval[]): number =>
  sum(mergeIntervals(spans).map(({ startMs, endMs }) => endMs - startMs));

const minutesOf = (spans: readonly Interval[]): number => Math.round(totalMs(spans) / MS_PER_MINUTE);

/** The stretches of `due` in which estimates had stopped. */
export const gapsIn = (due: readonly Interval[], heard: readonly Interval[]): Interval[] =>
  without(mergeIntervals(due), heard).filter(({ startMs, endMs }) => endMs - startMs > SHORTEST_GAP_MS);

/** Joins those that follow one another at one console and level. Nothing else of a span is copied. */
export function joinSpans(spans: readonly PlacedSpan[]): PlacedSpan[] {
  const joined: PlacedSpan[] = [];
  const lastAt = new Map<string, PlacedSpan>();
  for (const { console, startMs, endMs, level, kss, peakMs } of spans.toSorted(byStart)) {
    const last = lastAt.get(console);
    if (last?.level === level && startMs <= last.endMs) {
      Object.assign(last, { endMs: Math.max(last.endMs, endMs) }, (kss ?? 0) > (last.kss ?? 0) && { kss, peakMs });
    } else {
      const span = { console, startMs, endMs, level, kss, peakMs };
      joined.push(span);
      lastAt.set(console, span);
    }
  }
  return joined;
}

/** Where spans overlap, the higher level counts. */
export function summarise(spans: readonly LevelSpan[], gaps: readonly Interval[]): LevelTotals {
  const minutesFrom = LEVELS.map((_, code) => minutesOf(spans.filter(({ level }) => levelCode(level) >= code)));
  const peak = spans.reduce<LevelSpan | undefined>(
    (worst, span) => ((span.kss ?? 0) > (worst?.kss ?? 0) ? span : worst),
    undefined,
  );
  return {
    peakKss: peak?.kss ?? null,
    peakMs: peak ? clamp(peak.peakMs, peak.startMs, peak.endMs) : null,
    level: LEVELS.findLast((level) => spans.some((span) => span.level === level)) ?? 'unknown',
    minutesAt: Object.fromEntries(
      LEVELS.map((level, code) => [level, (minutesFrom[code] ?? 0) - (minutesFrom[code + 1] ?? 0)]),
    ) as LevelTotals['minutesAt'],
    minutesWithoutData: minutesOf(gaps),
  };
}

/** A console has its most tired person's level, and is unknown while it gives estimates for nobody. */
export function consoleTotals(spans: readonly LevelSpan[], due: Interval, gaps: readonly Interval[]): LevelTotals {
  const heard = without([{ ...due, level: 'unknown' as const, kss: null, peakMs: due.startMs }], gaps);
  return summarise([...spans, ...heard], gaps);
}

/** One person's stays at one console. `heard` is when the console gave any estimate at all. */
export const staysIn = (spans: readonly LevelSpan[], heard: readonly Interval[]): (Interval & LevelTotals)[] =>
  inRuns(spans, LONGEST_BREAK_MS).map(({ startMs, endMs, members }) => ({
    startMs,
    endMs,
    ...summarise(members, gapsIn([{ startMs, endMs }], heard)),
  }));
