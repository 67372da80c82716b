import { BodyClock } from '../../models/schedule/body-clock.js';
import { RUN_IN_DAYS } from '../../models/schedule/predict.js';
import { type Span, SpanSet } from '../../models/schedule/spans.js';
import { ROOM_LUX, type Timeline } from '../../models/schedule/timeline.js';
import { series } from '../statistics.js';

/** A laboratory schedule, in hours since midnight of day 0. It opens with a night of the subjects' usual sleep. */
export interface Protocol extends Span {
  readonly name: string;
  readonly sleeps: readonly Span[];
  /** Where the light was lowered for waking that starts at `fromH` or later. */
  readonly dimmed?: { readonly fromH: number; readonly lux: number };
}

export const CONSTANT_ROUTINE_WAKE_H = 80;

/** Jewett & Kronauer 1999: three nights of 00:00-08:00, then two days awake in dim light. */
export const CONSTANT_ROUTINE: Protocol = {
  name: 'constant_routine',
  startH: 24,
  endH: CONSTANT_ROUTINE_WAKE_H + 46,
  sleeps: [24, 48, 72].map((startH) => ({ startH, endH: startH + 8 })),
  dimmed: { fromH: CONSTANT_ROUTINE_WAKE_H, lux: 10 },
};

/** The protocol as a model sees it, after `runInDays` of its first night. Body time is clock time. */
export function timelineOf({ startH, endH, sleeps, dimmed }: Protocol, runInDays = RUN_IN_DAYS): Timeline {
  const earlier = sleeps.slice(0, 1).flatMap((night) => {
    return series(24, runInDays, 24).map((backH) => ({ startH: night.startH - backH, endH: night.endH - backH }));
  });
  return {
    startH: startH - 24 * runInDays,
    endH,
    sleep: new SpanSet([...earlier, ...sleeps]),
    duties: new SpanSet([]),
    clock: new BodyClock([{ startMs: 0, endMs: Infinity, offsetMs: 0 }], 0),
    caffeine: [],
    sleepPace: 1,
    luxFrom: (wakeH) => (dimmed && wakeH >= dimmed.fromH ? dimmed.lux : ROOM_LUX),
  };
}
