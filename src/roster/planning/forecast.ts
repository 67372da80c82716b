import { InputError } from '../../errors.js';
import { type Level, levelFrom, publishedLevel, type Quality } from '../../models/levels.js';
import { round } from '../../models/rounding.js';
import type { SchedulePoint } from '../../models/schedule/predict.js';
import { signsOf } from '../../models/schedule/short-sleep.js';
import { Z_80 } from '../../models/schedule/uncertainty.js';
import { type Interval, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { doubtAt, type Method, type Person, predictFor } from './person.js';

/** A year at one-minute steps fits. */
const MOST_STEPS = 600_000;

/** Rounded as the agent publishes them. What has no meaning in sleep is null then. */
export interface ForecastRow {
  readonly timeMs: number;
  readonly awake: boolean;
  readonly onDuty: boolean;
  readonly kss: number | null;
  readonly lapses: number | null;
  readonly kssLow: number | null;
  readonly kssHigh: number | null;
  readonly level: Level;
  readonly quality: Quality;
  readonly chanceKss7: number | null;
  readonly inertia: number | null;
  readonly hoursAwake: number | null;
  readonly sleepDebtHours: number;
  readonly sleepBasis: SchedulePoint['sleepBasis'];
  readonly score: number | null;
}

/** Every `stepMs` from the start of the period, up to and including its end. */
export function forecastTimes({ startMs, endMs }: Interval, stepMs: number): number[] {
  if (!(stepMs >= MS_PER_MINUTE && stepMs % MS_PER_SECOND === 0)) {
    throw new InputError('The step must be a minute or more, in whole seconds. Write it like 5m or 1h.');
  }
  const count = Math.floor((endMs - startMs) / stepMs) + 1;
  if (count > MOST_STEPS) {
    throw new InputError(
      `That is ${count} steps for each person, and the limit is ${MOST_STEPS}. Use a longer step or a shorter period.`,
    );
  }
  return Array.from({ length: count }, (_, step) => startMs + step * stepMs);
}

/** Small enough for the compiler to inline at every use, which `round` is not. */
const tenths = (value: number): number => Math.round(value * 10) / 10;

export function rowOf(person: Person, { levels }: Method, timeMs: number, point: SchedulePoint): ForecastRow {
  const { awake, onDuty, sleepBasis } = point;
  const quality = doubtAt(person, timeMs, point) ? 'uncertain' : 'good';
  const kss = awake ? tenths(point.kss) : 0;
  const halfWidth = awake ? Z_80 * point.kssSd : 0;
  return {
    timeMs,
    awake,
    onDuty,
    kss: awake ? kss : null,
    lapses: awake && point.lapses !== null ? tenths(point.lapses) : null,
    kssLow: awake ? Math.max(1, tenths(kss - halfWidth)) : null,
    kssHigh: awake ? Math.min(9, tenths(kss + halfWidth)) : null,
    level: awake ? publishedLevel(levelFrom(signsOf(point), levels), quality) : 'unknown',
    quality,
    chanceKss7: awake ? round(point.chanceKss7, 2) : null,
    inertia: awake ? tenths(point.inertia) : null,
    hoursAwake: awake ? tenths(point.hoursAwake) : null,
    sleepDebtHours: tenths(point.sleepDebtHours),
    sleepBasis,
    score: awake ? round(point.score, 3) : null,
  };
}

/** One row for each of `timesMs`, which must be in order. */
export function* forecastRows(person: Person, method: Method, timesMs: readonly number[]): Generator<ForecastRow> {
  const prediction = predictFor(person, method, { startMs: timesMs[0] ?? 0, endMs: timesMs.at(-1) ?? 0 });
  for (const timeMs of timesMs) yield rowOf(person, method, timeMs, prediction.peek(timeMs));
}
