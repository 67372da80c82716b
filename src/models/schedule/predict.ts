import { byStart } from '../bands.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR } from '../time.js';
import { partsByOffset } from '../zone-rules.js';
import { zoneRules } from '../zones.js';
import { BodyClock } from './body-clock.js';
import { DEFAULT_SCHEDULE_MODEL, SCHEDULE_MODELS } from './catalogue.js';
import { LazyPoint, PointSource, pointH, type SchedulePoint } from './point.js';
import { CHRONOTYPE_DELAY_HOURS, DEFAULT_SLEEP_PROFILE } from './profile.js';
import { Readings } from './readings.js';
import { checkRequest, completeProfile, type ScheduleRequest } from './request.js';
import { planSleep, type SleepBasis, type SleepPlan } from './sleep-plan.js';
import { type Span, SpanSet } from './spans.js';
import { ROOM_LUX, type Timeline } from './timeline.js';

export type { ScheduleModelName } from './catalogue.js';
export type { SchedulePoint } from './point.js';
export type { SleepProfile } from './profile.js';
export type { ScheduleRequest } from './request.js';

/** The slowest debt in any model fades by 1/e in a week, so ten weeks forget everything before them. */
export const RUN_IN_DAYS = 70;
/** Lets a caller look just outside the range, such as to the end of a shift that crosses it. */
const MARGIN_MS = MS_PER_DAY;

export interface SchedulePrediction {
  /** Every sleep that touches the range, whole and in order. */
  readonly sleeps: readonly (Interval & { readonly basis: SleepBasis })[];
  /** Throws a RangeError for a time more than a day outside the range. */
  at(timeMs: number): SchedulePoint;
  /** The same, but each figure is worked out when it is read, so the point cannot be copied or stored. */
  peek(timeMs: number): SchedulePoint;
  /** The model's figures for many times at once. */
  sweep(timesMs: readonly number[]): Readings;
}

function bodyClockFor({ timezone, zoneChanges = [] }: ScheduleRequest, span: Span, delayH: number): BodyClock {
  const stays = [{ timeMs: -Infinity, timezone }, ...zoneChanges.toSorted((a, b) => a.timeMs - b.timeMs)];
  const offsets = stays.flatMap((stay, index) => {
    const startMs = Math.max(span.startH * MS_PER_HOUR, stay.timeMs);
    const endMs = Math.min(span.endH * MS_PER_HOUR, stays[index + 1]?.timeMs ?? Infinity);
    return startMs < endMs ? partsByOffset(zoneRules(stay.timezone), { startMs, endMs }) : [];
  });
  return new BodyClock(offsets, delayH);
}

function spansIn(known: Span, intervals: readonly Interval[] = []): Span[] {
  const spans: Span[] = [];
  for (const { startMs, endMs } of intervals) {
    const startH = startMs / MS_PER_HOUR;
    const endH = endMs / MS_PER_HOUR;
    if (endH > known.startH && startH < known.endH) spans.push({ startH, endH });
  }
  return spans;
}

/** The sleep behind a prediction, and the same as a model sees it. */
export function planTimeline(
  request: ScheduleRequest,
  profile = completeProfile(request.profile),
): { plan: SleepPlan; timeline: Timeline } {
  const { fromMs, toMs } = request;
  const span = { startH: fromMs / MS_PER_HOUR - RUN_IN_DAYS * 24, endH: (toMs + MARGIN_MS) / MS_PER_HOUR + 1 };
  // The sleep at the end of the span is shaped by the days after it.
  const known = { startH: span.startH, endH: span.endH + 4 * 24 };
  const clock = bodyClockFor(request, known, CHRONOTYPE_DELAY_HOURS[profile.chronotype]);
  const duties = new SpanSet(spansIn(known, request.duties));
  const reported = spansIn(known, request.reportedSleep);
  const [extra, awake] = [spansIn(known, request.extraSleep), new SpanSet(spansIn(known, request.awake))];
  const foreseen = request.foreseenDuties ? new SpanSet(spansIn(known, request.foreseenDuties)) : duties;
  const plan = planSleep({ span, clock, profile, duties, foreseen, reported, extra, awake });
  const timeline: Timeline = {
    startH: plan.startH,
    endH: span.endH,
    sleep: plan.sleep,
    duties,
    clock,
    caffeine: (request.caffeine ?? [])
      .map(({ timeMs, doseMg }) => ({ timeH: timeMs / MS_PER_HOUR, doseMg }))
      .sort((a, b) => a.timeH - b.timeH),
    sleepPace: DEFAULT_SLEEP_PROFILE.sleepNeedHours / profile.sleepNeedHours,
    luxFrom: () => ROOM_LUX,
  };
  return { plan, timeline };
}

function sleepsIn({ sleep, logged }: SleepPlan, { fromMs, toMs }: ScheduleRequest): SchedulePrediction['sleeps'] {
  const near = (set: SpanSet): Span[] => set.spans({ startH: fromMs / MS_PER_HOUR - 1, endH: toMs / MS_PER_HOUR + 1 });
  const inMs = (spans: readonly Span[], basis: SleepBasis): SchedulePrediction['sleeps'] =>
    spans.map(({ startH, endH }) => ({
      startMs: Math.round(startH * MS_PER_HOUR),
      endMs: Math.round(endH * MS_PER_HOUR),
      basis,
    }));
  return [...inMs(near(logged), 'reported'), ...inMs(logged.outside(near(sleep)), 'assumed')]
    .filter(({ startMs, endMs }) => endMs > Math.max(fromMs, startMs) && startMs <= toMs)
    .sort(byStart);
}

/** Predicts sleep and sleepiness for one person. The answer for a moment does not depend on the range asked for. */
export function predictSchedule(request: ScheduleRequest): SchedulePrediction {
  checkRequest(request);
  const { fromMs, toMs } = request;
  const profile = completeProfile(request.profile);
  const { plan, timeline } = planTimeline(request, profile);
  const model = SCHEDULE_MODELS[request.model ?? DEFAULT_SCHEDULE_MODEL];
  const source = new PointSource(timeline, plan, model, profile.sleepNeedHours);
  const inRange = (timeMs: number): number => {
    if (timeMs >= fromMs - MARGIN_MS && timeMs <= toMs + MARGIN_MS) return timeMs;
    throw new RangeError(`${timeMs} is outside the predicted range, ${fromMs} to ${toMs}.`);
  };
  const peek = (timeMs: number): LazyPoint => new LazyPoint(source, inRange(timeMs));
  return {
    sleeps: sleepsIn(plan, request),
    at: (timeMs) => peek(timeMs).whole(),
    peek,
    sweep(timesMs) {
      const timesH = timesMs.slice();
      for (let at = 0; at < timesH.length; at++) timesH[at] = pointH(inRange(timesMs[at]!));
      return new Readings(source.runs, timesH);
    },
  };
}
