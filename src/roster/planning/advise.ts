import { InputError } from '../../errors.js';
import { round } from '../../models/rounding.js';
import type { SchedulePrediction } from '../../models/schedule/predict.js';
import { completeProfile } from '../../models/schedule/request.js';
import { mean, sum } from '../../models/statistics.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, overlaps } from '../../models/time.js';
import { assessShift, highestOf, type ShiftOutlook, sampleTimes } from './assess.js';
import { checkDuty, type Method, type Person, predictFor, withDuty } from './person.js';

const GRID_MS = 30 * MS_PER_MINUTE;
const SHORT_NAP_MS = 20 * MS_PER_MINUTE;
const NAP_LENGTHS_MS = [SHORT_NAP_MS, MS_PER_HOUR, 1.5 * MS_PER_HOUR, 2 * MS_PER_HOUR];
/** The models would credit a nap at any time. These margins are our assumptions of when one is possible and wise. */
const AWAKE_BEFORE_NAP_MS = 3 * MS_PER_HOUR;
const NAP_BEFORE_NEXT_SLEEP_MS = 6 * MS_PER_HOUR;
/** By then inertia has fallen to a fifth, so nobody drives or takes the desk groggy. */
const NAP_BEFORE_TRAVEL_MS = MS_PER_HOUR;
const EARLIEST_NAP_MS = 12 * MS_PER_HOUR;
const EARLIEST_DOSE_MS = 2 * MS_PER_HOUR;
const LEAST_GAIN = 0.1;

/**
 * Sleep is not shortened by 107 mg taken 8.8 h before it, or by 217.5 mg at 13.2 h (Gardiner et al. 2023). With a 5 h
 * half-life those leave 32 and 35 mg; the smaller is our limit for any dose.
 */
const HALF_LIFE_MS = 5 * MS_PER_HOUR;
const MOST_LEFT_AT_BEDTIME_MG = 32;
const DEFAULT_DOSE_MG = 100;
const DOSE_RANGE_MG = { least: 20, most: 200 };

export interface NapAdvice extends Interval {
  readonly peakKss: number;
  readonly hoursHigh: number;
  /** How far the nap lowers the peak. */
  readonly gainKss: number;
  /** Grogginess left when the duty starts, in KSS points. */
  readonly inertiaAtStart: number;
}

export interface CaffeineAdvice {
  readonly timeMs: number;
  readonly mg: number;
  /** Lapses in a 10-minute reaction test by the unified model: the mean over the duty, with `nap` taken. */
  readonly lapsesWithout: number;
  readonly lapsesWith: number;
  /** At the next sleep, with what the log adds. */
  readonly leftAtBedtimeMg: number;
}

export interface Advice {
  readonly operator: string;
  /** With no nap, and no caffeine but what is logged. */
  readonly duty: ShiftOutlook;
  readonly nextSleepMs: number;
  readonly nap: NapAdvice | null;
  /** The best 20 minutes, for someone who cannot fit in `nap`. */
  readonly shortNap: NapAdvice | null;
  readonly noNapReason: string | null;
  readonly caffeine: CaffeineAdvice | null;
  readonly noCaffeineReason: string | null;
}

interface Setting {
  readonly person: Person;
  readonly method: Method;
  readonly duty: Interval;
  readonly horizon: Interval;
  readonly wakeMs: number;
  readonly nextSleepMs: number;
}

/** Half-hourly times from `anchorMs` back to `earliestMs`. */
const gridBack = (anchorMs: number, earliestMs: number): number[] =>
  Array.from({ length: Math.floor((anchorMs - earliestMs) / GRID_MS) + 1 }, (_, step) => anchorMs - step * GRID_MS);

function possibleNaps({ person, duty, wakeMs, nextSleepMs }: Setting): Interval[] {
  const marginMs = completeProfile(person.profile).commuteMinutes * MS_PER_MINUTE + NAP_BEFORE_TRAVEL_MS;
  const earliestMs = Math.max(wakeMs + AWAKE_BEFORE_NAP_MS, duty.startMs - EARLIEST_NAP_MS);
  const isFree = ({ startMs, endMs }: Interval): boolean =>
    !person.duties.some((other) => overlaps(other, { startMs: startMs - marginMs, endMs: endMs + marginMs }));
  return gridBack(duty.startMs - marginMs, earliestMs)
    .filter((endMs) => endMs <= nextSleepMs - NAP_BEFORE_NEXT_SLEEP_MS)
    .flatMap((endMs) => NAP_LENGTHS_MS.map((lengthMs) => ({ startMs: endMs - lengthMs, endMs })))
    .filter((nap) => nap.startMs >= earliestMs && isFree(nap));
}

function adviseNap(setting: Setting, usual: ShiftOutlook): Pick<Advice, 'nap' | 'shortNap' | 'noNapReason'> {
  const { person, method, duty, horizon } = setting;
  const timesMs = sampleTimes(duty);
  const worstOf = ({ sweep, peek }: SchedulePrediction): number =>
    highestOf(sweep(timesMs).kss.map((kss, at) => kss + peek(timesMs[at]!).inertia));
  const tried = possibleNaps(setting).map((nap) => {
    const prediction = predictFor(person, method, horizon, [nap]);
    const { peakKss, hoursHigh } = assessShift(person, method, prediction, duty);
    const inertiaAtStart = round(prediction.peek(duty.startMs).inertia, 1);
    const advice = { ...nap, peakKss, hoursHigh, gainKss: round(usual.peakKss - peakKss, 1), inertiaAtStart };
    return { advice, worst: worstOf(prediction) };
  });
  const usualWorst = worstOf(predictFor(person, method, horizon));
  const useful = tried
    .filter(({ advice, worst }) => advice.gainKss >= LEAST_GAIN && worst < usualWorst)
    .sort((a, b) => a.worst - b.worst)
    .map(({ advice }) => advice);
  const [nap = null] = useful;
  const shortNap = useful.find(({ startMs, endMs }) => endMs - startMs === SHORT_NAP_MS);
  const reason = tried.length > 0 ? 'no nap lowers the peak' : 'there is no room for one between sleep and duty';
  return { nap, shortNap: shortNap === nap ? null : (shortNap ?? null), noNapReason: nap ? null : reason };
}

function adviseCaffeine(
  setting: Setting,
  mg: number,
  nap: Interval | null,
): Pick<Advice, 'caffeine' | 'noCaffeineReason'> {
  const { person, method, duty, horizon, wakeMs, nextSleepMs } = setting;
  const logged = person.caffeine ?? [];
  const meanLapses = (caffeine: typeof logged): number => {
    const prediction = predictFor({ ...person, caffeine }, { ...method, model: 'unified' }, horizon, nap ? [nap] : []);
    return mean(prediction.sweep(sampleTimes(duty)).lapses ?? [0]);
  };
  const leftMg = (doses: typeof logged): number =>
    sum(
      doses.map((dose) =>
        dose.timeMs > nextSleepMs ? 0 : dose.doseMg * 2 ** ((dose.timeMs - nextSleepMs) / HALF_LIFE_MS),
      ),
    );
  const lastStepMs = duty.startMs + Math.floor((Math.min(duty.endMs, nextSleepMs) - duty.startMs) / GRID_MS) * GRID_MS;
  const [best] = gridBack(lastStepMs, Math.max(wakeMs, nap?.endMs ?? wakeMs, duty.startMs - EARLIEST_DOSE_MS))
    .map((timeMs) => ({ timeMs, doses: [...logged, { timeMs, doseMg: mg }] }))
    .filter(({ doses }) => leftMg(doses) <= MOST_LEFT_AT_BEDTIME_MG)
    .map(({ timeMs, doses }) => ({ timeMs, doses, lapses: meanLapses(doses) }))
    .sort((a, b) => a.lapses - b.lapses);
  const without = meanLapses(logged);
  if (!best) return { caffeine: null, noCaffeineReason: `${mg} mg would not wear off before the next sleep` };
  if (without - best.lapses < LEAST_GAIN)
    return { caffeine: null, noCaffeineReason: 'the model expects no gain from it' };
  const caffeine = {
    timeMs: best.timeMs,
    mg,
    lapsesWithout: round(without, 1),
    lapsesWith: round(best.lapses, 1),
    leftAtBedtimeMg: Math.round(leftMg(best.doses)),
  };
  return { caffeine, noCaffeineReason: null };
}

/** The nap before `duty`, and the time for one dose of caffeine, that the models favour. It is not medical advice. */
export function adviseForDuty(given: Person, duty: Interval, method: Method, doseMg = DEFAULT_DOSE_MG): Advice {
  checkDuty(duty);
  if (!(doseMg >= DOSE_RANGE_MG.least && doseMg <= DOSE_RANGE_MG.most)) {
    throw new InputError(
      `The dose must be a number of milligrams from ${DOSE_RANGE_MG.least} to ${DOSE_RANGE_MG.most}.`,
    );
  }
  // The gain is measured against no nap, so a habitual one is left out.
  const person = withDuty({ ...given, profile: { ...given.profile, napsBeforeFirstNight: false } }, duty);
  const horizon = { startMs: duty.startMs - 2 * MS_PER_DAY, endMs: duty.endMs + 2 * MS_PER_DAY };
  const prediction = predictFor(person, method, horizon);
  const { sleeps } = prediction;
  const wakeMs = sleeps.findLast(({ startMs }) => startMs <= duty.startMs)?.endMs ?? horizon.startMs;
  const nextSleepMs = sleeps.find(({ startMs }) => startMs > duty.startMs)?.startMs ?? horizon.endMs;
  const setting = { person, method, duty, horizon, wakeMs, nextSleepMs };
  const usual = assessShift(person, method, prediction, duty);
  const naps = adviseNap(setting, usual);
  return { operator: person.operator, duty: usual, nextSleepMs, ...naps, ...adviseCaffeine(setting, doseMg, naps.nap) };
}
