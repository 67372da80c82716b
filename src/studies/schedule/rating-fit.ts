import { Matrix, solve } from 'ml-matrix';
import { clamp } from '../../models/clamp.js';
import { RATING_SHAPE, RATING_WEIGHTS, Rating, type RatingShape } from '../../models/schedule/models/combined.js';
import { planTimeline } from '../../models/schedule/predict.js';
import { modulo } from '../../models/schedule/spans.js';
import type { Timeline } from '../../models/schedule/timeline.js';
import { groupBy, mean, sum } from '../../models/statistics.js';
import { MS_PER_HOUR } from '../../models/time.js';
import { rootMeanSquare } from '../statistics.js';
import type { Rater } from './ratings.js';

export interface Moment {
  readonly timeline: Timeline;
  readonly timeH: number;
}

/** The mean of some ratings, and the moments at which they were given. */
export interface GroupMean {
  readonly measured: number;
  readonly moments: readonly Moment[];
}

export interface RatingStudy {
  readonly name: string;
  readonly means: readonly GroupMean[];
  /** From an everyday sample. */
  readonly singles?: readonly (Moment & { readonly measured: number })[];
}

export type Terms = (timeline: Timeline, shape: RatingShape) => (timeH: number) => number[];

export interface RatingFit {
  readonly shape: RatingShape;
  readonly weights: readonly number[];
  /** Each study's own use of the scale. No prediction includes it. */
  readonly offsets: readonly number[];
  readonly kssOn: (timeline: Timeline) => (timeH: number) => number;
}

/** Anything briefer is the grogginess that `inertia` reports, and that few ratings catch. */
const MORNING_HOURS = [1, 1.25, 1.5, 2, 3];
/** Studies weigh the same, except that one with fewer means than this weighs less. */
const FULL_STUDY_MEANS = 8;
/** Shrinks a study's offset by about a tenth. */
const OFFSET_PENALTY = 0.1;
const BIN_H = 2;
const SHORTER_NIGHT_H = 6.5;
const FEWEST_IN_GROUP = 20;

export const timelineFor = (schedule: Rater['schedule'], timesMs: readonly number[]): Timeline =>
  planTimeline({ ...schedule, fromMs: Math.min(...timesMs), toMs: Math.max(...timesMs) }).timeline;

/** Groups single ratings by time of day, and by whether the last 24 h held a short night. */
export function everydayStudy(name: string, raters: readonly Rater[]): RatingStudy {
  const singles = raters.flatMap(({ schedule, ratings }) => {
    const timeline = timelineFor(
      schedule,
      ratings.map(({ timeMs }) => timeMs),
    );
    return ratings.map(({ timeMs, kss }) => ({ timeline, timeH: timeMs / MS_PER_HOUR, measured: kss }));
  });
  const groups = groupBy(singles, ({ timeline: { clock, sleep }, timeH }) =>
    [Math.floor(modulo(clock.at(timeH), 24) / BIN_H), sleep.hoursBetween(timeH - 24, timeH) < SHORTER_NIGHT_H].join(),
  );
  const means = [...groups.values()]
    .filter((moments) => moments.length >= FEWEST_IN_GROUP)
    .map((moments) => ({ moments, measured: mean(moments.map(({ measured }) => measured)) }));
  return { name, means, singles };
}

/** Reads a model at any moment, running it once for each timeline. */
export function readerOf<Value>(run: (timeline: Timeline) => (timeH: number) => Value): (moment: Moment) => Value {
  const runs = new Map<Timeline, (timeH: number) => Value>();
  return ({ timeline, timeH }) => {
    const valueAt = runs.get(timeline) ?? run(timeline);
    runs.set(timeline, valueAt);
    return valueAt(timeH);
  };
}

/** Each term of the default model's rating, by giving it all the weight. */
export const ratingTerms: Terms = (timeline, shape) => {
  const rating = new Rating(timeline, shape);
  const alone = Matrix.eye(RATING_WEIGHTS.length).to2DArray();
  return (timeH) => alone.flatMap((weights) => rating.atEach([timeH], weights));
};

const weigh = (terms: readonly number[], weights: readonly number[]): number =>
  sum(terms.map((term, index) => term * (weights[index] ?? 0)));

/** Least squares over all the group means, with a shrunken offset for each study. */
function fitWeights(
  studies: readonly RatingStudy[],
  termsOf: (group: GroupMean) => number[],
): { solution: number[]; loss: number } {
  const flags = (index: number): number[] => studies.map((_, other) => Number(other === index));
  const noTerms = studies
    .flatMap(({ means }) => means)
    .slice(0, 1)
    .flatMap(termsOf)
    .fill(0);
  const rows = studies.flatMap(({ means }, index) => [
    ...means.map((group) => ({
      x: [...termsOf(group), ...flags(index)],
      y: group.measured,
      scale: Math.max(FULL_STUDY_MEANS, means.length) ** -0.5,
    })),
    { x: [...noTerms, ...flags(index)], y: 0, scale: Math.sqrt(OFFSET_PENALTY) },
  ]);
  const solution = solve(
    new Matrix(rows.map(({ x, scale }) => x.map((term) => scale * term))),
    Matrix.columnVector(rows.map(({ y, scale }) => scale * y)),
  ).to1DArray();
  return { solution, loss: sum(rows.map(({ x, y, scale }) => (scale * (weigh(x, solution) - y)) ** 2)) };
}

/** Returns the fit of the default model's ratings to any set of studies. `terms` may try another form. */
export function ratingFitter(terms: Terms = ratingTerms): (studies: readonly RatingStudy[]) => RatingFit {
  const candidates = MORNING_HOURS.map((morningH) => {
    const shape = { ...RATING_SHAPE, morningH };
    const termsAt = readerOf((timeline) => terms(timeline, shape));
    return { shape, termsOf: (group: GroupMean) => new Matrix(group.moments.map(termsAt)).mean('column') };
  });
  return (studies) => {
    const fits = candidates.map(({ shape, termsOf }) => ({ shape, ...fitWeights(studies, termsOf) }));
    const { shape, solution } = fits.reduce((best, fit) => (fit.loss < best.loss ? fit : best));
    const weights = solution.slice(0, -studies.length);
    const kssOn: RatingFit['kssOn'] = (timeline) => {
      const termsAt = terms(timeline, shape);
      return (timeH) => weigh(termsAt(timeH), weights);
    };
    return { shape, weights, offsets: solution.slice(-studies.length), kssOn };
  };
}

/** Of a study's group means: as predicted, and once the study has its own offset. */
export function errorsOf({ means }: RatingStudy, kssOn: RatingFit['kssOn']): { rmse: number; withOffset: number } {
  const kssAt = readerOf(kssOn);
  const errors = means.map(({ moments, measured }) => mean(moments.map((one) => clamp(kssAt(one), 1, 9))) - measured);
  const offset = mean(errors);
  return { rmse: rootMeanSquare(errors), withOffset: rootMeanSquare(errors.map((error) => error - offset)) };
}
