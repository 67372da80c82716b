import { cutTo } from '../../models/bands.js';
import type { HoursFinding } from '../../models/hours/check-hours.js';
import {
  type Level,
  levelCode,
  levelFrom,
  publishedLevel,
  type Quality,
  type Signs,
  worstKss,
} from '../../models/levels.js';
import { levelReasons, scheduleReasons } from '../../models/reasons.js';
import { round } from '../../models/rounding.js';
import type { SchedulePrediction } from '../../models/schedule/predict.js';
import { floorOf } from '../../models/schedule/short-sleep.js';
import { sum } from '../../models/statistics.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, mergeIntervals } from '../../models/time.js';
import { limitsExceeded } from './limits.js';
import { doubtAt, type Method, type Person, predictFor, rosterDoubts } from './person.js';

const LONGEST_SLICE_MS = 10 * MS_PER_MINUTE;

/** How one stretch of duty is expected to go. */
export interface ShiftOutlook extends Interval {
  readonly peakKss: number;
  readonly peakTimeMs: number;
  /** The worst in it, which lapses or time awake may put above that of `peakKss`. */
  readonly level: Level;
  readonly quality: Quality;
  /** Hours at `high` or `severe`. */
  readonly hoursHigh: number;
  /** Sleep in the 24 h before the start. */
  readonly sleepBeforeHours: number;
  /** What raises the peak, after any reason to doubt it. */
  readonly reasons: readonly string[];
}

export interface Totals {
  readonly shifts: number;
  readonly dutyHours: number;
  readonly shiftsHigh: number;
  readonly hoursHigh: number;
  /** Null without a shift. */
  readonly peakKss: number | null;
  /** Each shift counts once for each limit. Null when no rules were given. */
  readonly limitsExceeded: number | null;
}

export interface Assessment {
  readonly totals: Totals;
  readonly shifts: readonly ShiftOutlook[];
  readonly limits: readonly HoursFinding[];
}

export const hoursOf = ({ startMs, endMs }: Interval): number => (endMs - startMs) / MS_PER_HOUR;

/** Evenly spaced times from the first moment of `span` to its last. */
export function sampleTimes({ startMs, endMs }: Interval): number[] {
  const slices = Math.max(1, Math.ceil((endMs - startMs) / LONGEST_SLICE_MS));
  const times = [];
  for (let slice = 0; slice < slices; slice++) times.push(Math.round(startMs + (slice * (endMs - startMs)) / slices));
  times.push(endMs - 1);
  return times;
}

export const highestOf = (values: readonly number[]): number =>
  values.reduce((highest, value) => Math.max(highest, value), -Infinity);

export function assessShift(
  person: Person,
  { levels }: Method,
  prediction: SchedulePrediction,
  span: Interval,
): ShiftOutlook {
  const times = sampleTimes(span);
  const { kss: kssAt, lapsesKss: lapsesKssAt } = prediction.sweep(times);
  const last = times.length - 1;
  let doubt = person.roster && rosterDoubts(person, span)[0];
  let peak = 0;
  let highSlices = 0;
  let hoursUnrested = 0;
  let floor: Signs['floor'];
  for (let at = 0; at <= last; at++) {
    const point = prediction.peek(times[at]!);
    const signs = { kss: kssAt[at]!, lapsesKss: lapsesKssAt[at]!, hoursUnrested: point.hoursUnrested };
    if (signs.kss >= kssAt[peak]!) peak = at;
    hoursUnrested = Math.max(hoursUnrested, signs.hoursUnrested);
    if (worstKss(signs) >= levels.high) highSlices += at === 0 || at === last ? 0.5 : 1;
    if (!person.roster) doubt ??= doubtAt(person, times[at]!, point);
    floor ??= floorOf(point);
  }
  const quality = doubt ? 'uncertain' : 'good';
  const peakKss = round(kssAt[peak]!, 1);
  const signs = { kss: peakKss, lapsesKss: highestOf(lapsesKssAt), hoursUnrested, floor };
  const level = levelFrom(signs, levels);
  return {
    startMs: span.startMs,
    endMs: span.endMs,
    peakKss,
    peakTimeMs: times[peak] === span.endMs - 1 ? span.endMs : times[peak]!,
    level: publishedLevel(level, quality),
    quality,
    hoursHigh: round((hoursOf(span) * highSlices) / last, 2),
    sleepBeforeHours: round(prediction.peek(span.startMs).sleepLast24Hours, 1),
    reasons: [
      ...(doubt ? [doubt] : []),
      ...scheduleReasons(prediction.peek(times[peak]!)),
      ...levelReasons(signs, levels),
    ],
  };
}

/** The parts of `spans` that lie in `period`, with those that touch joined up. */
export const within = (spans: readonly Interval[], period: Interval): Interval[] =>
  mergeIntervals(cutTo(spans, period));

function wakingPeriods({ sleeps }: SchedulePrediction, period: Interval): Interval[] {
  const wakings = [period.startMs, ...sleeps.map(({ endMs }) => endMs)];
  const spans = wakings.map((startMs, index) => ({ startMs, endMs: sleeps[index]?.startMs ?? period.endMs }));
  return within(spans, period);
}

/** Cut off at midnight, a last night shift would lose its worst hours and look mild. */
function toEndOfShift({ duties }: Person, { startMs, endMs }: Interval): Interval {
  const last = within(duties, { startMs, endMs: endMs + MS_PER_DAY }).findLast((duty) => duty.startMs < endMs);
  return { startMs, endMs: Math.max(endMs, last?.endMs ?? endMs) };
}

/**
 * One person's shifts in the period, with the last followed to its end. Only hours within the period are totalled.
 * With a sleep log and no roster, each waking period stands for a shift.
 */
export function assessPeriod(person: Person, method: Method, asked: Interval): Assessment {
  const period = toEndOfShift(person, asked);
  const prediction = predictFor(person, method, asked);
  const knowsDuty = person.roster !== undefined || person.duties.length > 0;
  const spans = knowsDuty ? within(person.duties, period) : wakingPeriods(prediction, period);
  const shifts = spans.map((span) => assessShift(person, method, prediction, span));
  const limits = limitsExceeded(person, method, { startMs: period.startMs, endMs: period.endMs - 1 });
  const parts = shifts.map((shift) => {
    const cut = { startMs: shift.startMs, endMs: asked.endMs };
    const inPeriod = shift.endMs > asked.endMs ? assessShift(person, method, prediction, cut) : shift;
    return {
      shifts: 1,
      dutyHours: hoursOf(inPeriod),
      shiftsHigh: levelCode(shift.level) >= levelCode('high') ? 1 : 0,
      hoursHigh: inPeriod.hoursHigh,
      peakKss: shift.peakKss,
      limitsExceeded: null,
    };
  });
  return { totals: { ...addTotals(parts), limitsExceeded: method.hours ? limits.length : null }, shifts, limits };
}

export function addTotals(parts: readonly Totals[]): Totals {
  const total = (key: keyof Totals): number => round(sum(parts.map((part) => part[key] ?? 0)), 1);
  const peakKss = parts.reduce((peak, part) => Math.max(peak, part.peakKss ?? 0), 0);
  return {
    shifts: total('shifts'),
    dutyHours: total('dutyHours'),
    shiftsHigh: total('shiftsHigh'),
    hoursHigh: total('hoursHigh'),
    peakKss: peakKss || null,
    limitsExceeded: parts.some((part) => part.limitsExceeded !== null) ? total('limitsExceeded') : null,
  };
}
