import { clamp } from '../clamp.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR } from '../time.js';
import { type BodyClock, followOffsets } from './body-clock.js';
import { DEFAULT_SCHEDULE_MODEL, SCHEDULE_MODELS } from './catalogue.js';
import type { ScheduleModel } from './model.js';
import { LazyPoint, type MixedReading, PointSource, pointH, type SchedulePoint } from './point.js';
import { CHRONOTYPE_DELAY_HOURS, DEFAULT_SLEEP_PROFILE } from './profile.js';
import { checkRequest, completeProfile, type ScheduleRequest } from './request.js';
import { planSleep, type SleepBasis, type SleepPlan } from './sleep-plan.js';
import { type Span, SpanSet } from './spans.js';
import { ROOM_LUX, type Timeline } from './timeline.js';
import { zoneOffsets } from './zone-offsets.js';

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
  /** The same for long sweeps. Each figure is worked out when it is read, so the point cannot be copied or stored. */
  peek(timeMs: number): SchedulePoint;
  /** Gives the `kss` of `at`. With the default model, to keep it is to keep none of the run-in. */
  kssAlone(): (timeMs: number) => number;
}

function bodyClockFor({ timezone, zoneChanges = [] }: ScheduleRequest, span: Span, delayH: number): BodyClock {
  const stays = [{ timeMs: -Infinity, timezone }, ...zoneChanges.toSorted((a, b) => a.timeMs - b.timeMs)];
  const offsets = stays.flatMap((stay, index) => {
    const startH = Math.max(span.startH, stay.timeMs / MS_PER_HOUR);
    const endH = Math.min(span.endH, (stays[index + 1]?.timeMs ?? Infinity) / MS_PER_HOUR);
    return startH < endH ? zoneOffsets(stay.timezone, { startH, endH }) : [];
  });
  return followOffsets(offsets, delayH);
}

/** The sleep behind a prediction, and the same as a model sees it. */
export function planTimeline(request: ScheduleRequest): { plan: SleepPlan; timeline: Timeline } {
  const { fromMs, toMs } = request;
  const profile = completeProfile(request.profile);
  const span = { startH: fromMs / MS_PER_HOUR - RUN_IN_DAYS * 24, endH: (toMs + MARGIN_MS) / MS_PER_HOUR + 1 };
  // The sleep at the end of the span is shaped by the days after it.
  const known = { startH: span.startH, endH: span.endH + 4 * 24 };
  const spansOf = (intervals: readonly Interval[] = []): Span[] =>
    intervals
      .map(({ startMs, endMs }) => ({ startH: startMs / MS_PER_HOUR, endH: endMs / MS_PER_HOUR }))
      .filter(({ startH, endH }) => endH > known.startH && startH < known.endH);

  const clock = bodyClockFor(request, known, CHRONOTYPE_DELAY_HOURS[profile.chronotype]);
  const duties = new SpanSet(spansOf(request.duties));
  const reported = spansOf(request.reportedSleep);
  const [extra, awake] = [spansOf(request.extraSleep), new SpanSet(spansOf(request.awake))];
  const foreseen = request.foreseenDuties ? new SpanSet(spansOf(request.foreseenDuties)) : duties;
  const plan = planSleep({ span, clock, profile, duties, foreseen, reported, extra, awake });
  const timeline: Timeline = {
    startH: plan.startH,
    endH: span.endH,
    sleep: new SpanSet(plan.sleeps),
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

/** The mean reading of people whose habits differ, and the variance of `kss` between them. */
function runForMix(model: ScheduleModel, timeline: Timeline, { others }: SleepPlan): (timeH: number) => MixedReading {
  const usualAt = model.run(timeline);
  if (!others) return usualAt;
  const otherAt = model.run({ ...timeline, sleep: new SpanSet(others.sleeps) });
  return (timeH) => {
    const usual = usualAt(timeH);
    const other = otherAt(timeH);
    const share = others.shareAt(timeH);
    return {
      score: mixed(usual.score, other.score, share),
      kss: mixed(usual.kss, other.kss, share),
      lapses: usual.lapses === null ? null : mixed(usual.lapses, other.lapses!, share),
      lapsesKss: usual.lapsesKss && mixed(usual.lapsesKss, other.lapsesKss!, share),
      habitVariance: share * (1 - share) * (other.kss - usual.kss) ** 2,
    };
  };
}

function rateForMix(
  model: ScheduleModel,
  timeline: Timeline,
  plan: SleepPlan,
  fromH: number,
): (timeH: number) => number {
  if (!model.rate) return kssOf(runForMix(model, timeline, plan));
  const usualAt = model.rate(timeline, fromH);
  if (!plan.others) return usualAt;
  const { sleeps, shareAt } = plan.others;
  const otherAt = model.rate({ ...timeline, sleep: new SpanSet(sleeps) }, fromH);
  return (timeH) => mixed(usualAt(timeH), otherAt(timeH), shareAt(timeH));
}

const kssOf =
  (readingAt: (timeH: number) => MixedReading) =>
  (timeH: number): number =>
    readingAt(timeH).kss;

const mixed = (usual: number, other: number, share: number): number => usual + share * (other - usual);

/** Apart from `predictSchedule`, whose variables a function made there would keep alive. */
const onKssScale =
  (rateAt: (timeH: number) => number) =>
  (timeMs: number): number =>
    clamp(rateAt(pointH(timeMs)), 1, 9);

/** Predicts sleep and sleepiness for one person. The answer for a moment does not depend on the range asked for. */
export function predictSchedule(request: ScheduleRequest): SchedulePrediction {
  checkRequest(request);
  const { fromMs, toMs, reportedSleep = [] } = request;
  const profile = completeProfile(request.profile);
  const { plan, timeline } = planTimeline(request);
  const model = SCHEDULE_MODELS[request.model ?? DEFAULT_SCHEDULE_MODEL];
  const hasLog = reportedSleep.length > 0;
  let source: PointSource | undefined;
  const peek = (timeMs: number): LazyPoint => {
    source ??= new PointSource(timeline, plan, runForMix(model, timeline, plan), profile.sleepNeedHours, hasLog);
    if (timeMs >= fromMs - MARGIN_MS && timeMs <= toMs + MARGIN_MS) return new LazyPoint(source, timeMs);
    throw new RangeError(`${timeMs} is outside the predicted range, ${fromMs} to ${toMs}.`);
  };

  return {
    sleeps: plan.sleeps
      .map(({ startH, endH, basis }) => ({
        startMs: Math.round(startH * MS_PER_HOUR),
        endMs: Math.round(endH * MS_PER_HOUR),
        basis,
      }))
      .filter(({ startMs, endMs }) => endMs > Math.max(fromMs, startMs) && startMs <= toMs),
    at: (timeMs) => peek(timeMs).whole(),
    peek,
    kssAlone: () => onKssScale(rateForMix(model, timeline, plan, (fromMs - MARGIN_MS) / MS_PER_HOUR)),
  };
}
