import { InputError } from '../../errors.js';
import { type Level, levelFrom, publishedLevel, type Quality } from '../../models/levels.js';
import type { SchedulePoint, SchedulePrediction } from '../../models/schedule/predict.js';
import { floorOf } from '../../models/schedule/short-sleep.js';
import { chanceOfKss7, Z_80 } from '../../models/schedule/uncertainty.js';
import { type Interval, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { doubtAt, type Method, type Person, predictFor, rosterDoubts } from './person.js';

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

export type ForecastField = Exclude<keyof ForecastRow, 'timeMs'>;

/** The figures of many rows, with NaN for null. */
export type ForecastColumns = { readonly [Field in ForecastField]: readonly NonNullable<ForecastRow[Field]>[] };

/** Enough rows for the loops to pay, and few enough for the processor's cache. */
const ROWS_AT_ONCE = 256;

const tenths = (value: number): number => Math.round(value * 10) / 10;

/** Rounds the values of the waking times, and spreads them over all. */
function whileAwake(awake: readonly boolean[], values: readonly number[] | undefined, scale = 10): number[] {
  const column = new Array<number>(awake.length);
  for (let at = 0, next = 0; at < awake.length; at++) {
    // Adding zero turns -0 into 0.
    column[at] = awake[at] && values ? Math.round(values[next++]! * scale) / scale + 0 : Number.NaN;
  }
  return column;
}

/** A column at a time, since a year for a thousand people is 17 million rows. */
function columnsAt(
  person: Person,
  { levels }: Method,
  { peek, sweep }: SchedulePrediction,
  timesMs: readonly number[],
): ForecastColumns {
  const points = timesMs.map((timeMs) => peek(timeMs));
  const awake = points.map((point) => point.awake);
  const waking = points.filter((point) => point.awake);
  const { kss, kssSd, lapses, lapsesKss, score } = sweep(timesMs.filter((_, at) => awake[at]));
  const isSure =
    person.roster && rosterDoubts(person, { startMs: timesMs[0]!, endMs: timesMs.at(-1)! + 1 }).length === 0;
  const quality = points.map((point, at) => (!isSure && doubtAt(person, timesMs[at]!, point) ? 'uncertain' : 'good'));
  let next = 0;
  const level = points.map((point, at) => {
    if (!point.awake) return 'unknown';
    const { hoursUnrested } = point;
    const signs = { kss: kss[next]!, lapsesKss: lapsesKss[next++]!, hoursUnrested, floor: floorOf(point) };
    return publishedLevel(levelFrom(signs, levels), quality[at]!);
  });
  const low = kss.map((value, at) => Math.max(1, tenths(value) - Z_80 * kssSd[at]!));
  const high = kss.map((value, at) => Math.min(9, tenths(value) + Z_80 * kssSd[at]!));
  const chances = kss.map((value, at) => chanceOfKss7(value, kssSd[at]!));
  const inertia = waking.map((point) => point.inertia);
  const hoursAwake = waking.map((point) => point.hoursAwake);
  return {
    awake,
    onDuty: points.map((point) => point.onDuty),
    kss: whileAwake(awake, kss),
    lapses: whileAwake(awake, lapses),
    kssLow: whileAwake(awake, low),
    kssHigh: whileAwake(awake, high),
    level,
    quality,
    chanceKss7: whileAwake(awake, chances, 100),
    inertia: whileAwake(awake, inertia),
    hoursAwake: whileAwake(awake, hoursAwake),
    sleepDebtHours: points.map((point) => tenths(point.sleepDebtHours)),
    sleepBasis: points.map((point) => point.sleepBasis),
    score: whileAwake(awake, score, 1000),
  };
}

export const periodOf = (timesMs: readonly number[]): Interval => ({
  startMs: timesMs[0] ?? 0,
  endMs: timesMs.at(-1) ?? 0,
});

/** The forecast for `timesMs`, which must be in order, in blocks. Each is for the times from `first` up to `end`. */
export function* forecastBlocks(
  person: Person,
  method: Method,
  timesMs: readonly number[],
): Generator<{ first: number; end: number; columns: ForecastColumns }> {
  const prediction = predictFor(person, method, periodOf(timesMs));
  for (let first = 0; first < timesMs.length; first += ROWS_AT_ONCE) {
    const end = Math.min(timesMs.length, first + ROWS_AT_ONCE);
    yield { first, end, columns: columnsAt(person, method, prediction, timesMs.slice(first, end)) };
  }
}

/** One row for each of `timesMs`, which must be in order. */
export function* forecastRows(person: Person, method: Method, timesMs: readonly number[]): Generator<ForecastRow> {
  for (const { first, end, columns } of forecastBlocks(person, method, timesMs)) {
    const fields = Object.entries(columns);
    for (let at = 0; at < end - first; at++) {
      const row: Record<string, unknown> = { timeMs: timesMs[first + at] };
      for (const [field, values] of fields) row[field] = Number.isNaN(values[at]) ? null : values[at];
      yield row as unknown as ForecastRow;
    }
  }
}
