import { SCHEDULE_MODELS, type ScheduleModelName } from '../../models/schedule/catalogue.js';
import { atOne } from '../../models/schedule/model.js';
import { Z_80 } from '../../models/schedule/uncertainty.js';
import { mean, quantile } from '../../models/statistics.js';
import { MODEL_COLUMN, type Section } from '../section.js';
import { shareOf } from '../statistics.js';
import { errorsOf, type RatingFit, type RatingStudy, ratingFitter, readerOf, type Terms } from './rating-fit.js';
import { insideInterval } from './ratings.js';

/** The standard deviation whose 80% interval holds 80% of the single ratings. */
export function spreadOf(studies: readonly RatingStudy[], { kssOn }: RatingFit): number {
  const kssAt = readerOf(kssOn);
  const errors = studies.flatMap(({ singles = [] }) => singles.map((one) => Math.abs(kssAt(one) - one.measured)));
  return quantile(errors, 0.8) / Z_80;
}

interface Score {
  readonly rmse: number;
  readonly withOffset: number;
  readonly coverage?: number;
}

/** Scores each study by a fit, and an interval, made from the others. */
export function scoreLeftOut(studies: readonly RatingStudy[], terms?: Terms): Score[] {
  const fitTo = ratingFitter(terms);
  return studies.map((study) => {
    const others = studies.filter((other) => other !== study);
    const fit = fitTo(others);
    const errors = errorsOf(study, fit.kssOn);
    if (!study.singles) return errors;
    const [kssAt, sd] = [readerOf(fit.kssOn), spreadOf(others, fit)];
    return { ...errors, coverage: 100 * shareOf(study.singles, (one) => insideInterval(one.measured, kssAt(one), sd)) };
  });
}

export const meanScore = (scores: readonly Score[]): Score => ({
  rmse: mean(scores.map(({ rmse }) => rmse)),
  withOffset: mean(scores.map(({ withOffset }) => withOffset)),
});

const ERROR_COLUMNS = [
  { key: 'rmse', label: 'RMSE', digits: 2 },
  { key: 'withOffset', label: 'With own offset', digits: 2 },
];

export function ratingStudySections(studies: readonly RatingStudy[], models: readonly ScheduleModelName[]): Section[] {
  const leftOut = scoreLeftOut(studies);
  const asShipped = models.map((model) => {
    const kssOn: RatingFit['kssOn'] = (timeline) => atOne(SCHEDULE_MODELS[model].run(timeline).kss);
    const name = model === 'combined' ? 'combined, in-sample' : model;
    return { model: name, ...meanScore(studies.map((study) => errorsOf(study, kssOn))) };
  });
  return [
    {
      id: 'ratingMeans',
      title: 'Mean ratings, by day and night',
      note:
        `Error in KSS points, averaged over ${studies.length} studies. Studies use the scale differently, so each is ` +
        'also scored with its own mean error taken off. Everyday ratings are grouped by time of day and recent sleep.',
      columns: [MODEL_COLUMN, ...ERROR_COLUMNS],
      rows: [{ model: 'combined, left out', ...meanScore(leftOut) }, ...asShipped],
    },
    {
      id: 'leftOut',
      title: 'The default model, refitted without each study',
      note: 'Its form was chosen with all the studies in view. None has ratings from a real night shift.',
      columns: [
        { key: 'study', label: 'Study' },
        { key: 'means', label: 'Means', digits: 0 },
        ...ERROR_COLUMNS,
        { key: 'coverage', label: 'In 80% interval', digits: 1 },
      ],
      rows: studies.map(({ name, means }, index) => ({ study: name, means: means.length, ...leftOut[index] })),
    },
  ];
}
