import { byStart, without } from '../../models/bands.js';
import { bestCoverFirst, byFirstDifference } from '../../models/cover-order.js';
import { byName } from '../../models/names.js';
import { type Interval, mergeIntervals } from '../../models/time.js';
import type { Cover, CoverCandidate, DutyBand, Timeline } from './answers.js';
import type { AlarmEpisode } from './report.js';

/** The first of each key. */
export const distinct = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] => {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
};

const byRaising = (a: AlarmEpisode, b: AlarmEpisode): number => a.raisedMs - b.raisedMs;

/** Each person counts as the agent that thinks worst of them says, with the limits and short rest that any has found. */
export function mergeCovers(covers: readonly Cover[]): Cover {
  const obstacles = covers.flatMap(({ unranked }) => unranked).sort((a, b) => Number(b.binding) - Number(a.binding));
  const barred = new Set(obstacles.filter(({ binding }) => binding).map(({ operator }) => operator));
  const worst = new Map<string, CoverCandidate>();
  for (const candidate of covers.flatMap(({ ranked }) => ranked)) {
    if (barred.has(candidate.operator)) continue;
    const other = worst.get(candidate.operator) ?? candidate;
    worst.set(candidate.operator, {
      ...(bestCoverFirst(candidate, other) > 0 ? candidate : other),
      shortRest: candidate.shortRest || other.shortRest,
      limits: distinct([...other.limits, ...candidate.limits], ({ ruleId, atMs }) => `${atMs} ${ruleId}`),
    });
  }
  const ranking = covers.filter(({ ranked }) => ranked.length > 0);
  return {
    limitsChecked: ranking.length > 0 && ranking.every(({ limitsChecked }) => limitsChecked),
    ranked: [...worst.values()].sort(bestCoverFirst).map((candidate, index) => ({ ...candidate, rank: index + 1 })),
    unranked: distinct(obstacles, ({ operator }) => operator)
      .filter(({ operator }) => !worst.has(operator))
      .sort((a, b) => byName(a.operator, b.operator)),
  };
}

/** Duty that any agent knows of counts, as the firmest kind that any gives it. */
export function mergeDuties(bands: readonly DutyBand[]): DutyBand[] {
  const merged = distinct(
    bands.filter(({ kind }) => kind === 'rostered'),
    ({ startMs, endMs }) => `${startMs} ${endMs}`,
  );
  for (const kind of ['observed', 'assumed'] as const) {
    const spans: Interval[] = without(mergeIntervals(bands.filter((band) => band.kind === kind)), merged);
    merged.push(...spans.map((span) => ({ ...span, kind })));
  }
  return merged.sort(byStart);
}

const lastPointMs = ({ points }: Timeline): number => points.at(-1)?.endMs ?? 0;

/** An agent knows a person best when they work there now, or did most recently. */
const closenessOf = ({ known, console, forecastQuality, points }: Timeline): number[] => [
  Number(known),
  Number(console !== null),
  Number(forecastQuality === 'good'),
  points.at(-1)?.endMs ?? 0,
];

/** History, duty and limits come from every agent. Sleep and the forecast come from the one that knows the person best. */
export function mergeTimelines(operator: string, timelines: readonly Timeline[]): Timeline {
  const [closest] = timelines.toSorted((a, b) => byFirstDifference(closenessOf(b), closenessOf(a)));
  const duties = mergeDuties(timelines.flatMap((timeline) => timeline.duties));
  const limits = timelines.flatMap(({ hoursLimits }) => hoursLimits ?? []).sort((a, b) => a.timeMs - b.timeMs);
  return {
    ...(closest ?? unknownTimeline(operator, Date.now())),
    points: timelines.flatMap(({ points }) => points).sort(byStart),
    reasons: timelines.toSorted((a, b) => lastPointMs(b) - lastPointMs(a))[0]?.reasons ?? null,
    duties,
    sleeps: without(closest?.sleeps ?? [], duties),
    hoursLimits: timelines.some(({ hoursLimits }) => hoursLimits)
      ? distinct(limits, ({ status, rule }) => `${status} ${rule}`)
      : null,
    shifts: timelines.flatMap(({ shifts }) => shifts).sort(byStart),
    alarms: timelines.flatMap(({ alarms }) => alarms).sort(byRaising),
  };
}

export const unknownTimeline = (operator: string, nowMs: number): Timeline => ({
  operator,
  known: false,
  nowMs,
  console: null,
  points: [],
  reasons: null,
  duties: [],
  sleeps: [],
  forecast: [],
  forecastQuality: 'bad',
  hoursLimits: null,
  hoursRulesShortOfHistory: [],
  shifts: [],
  alarms: [],
});
