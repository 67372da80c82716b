// Derives the fitted constants of the schedule models, and scores each fit on data that it did not see.
// Run after a build: node bench/schedule-fit.mjs DATA_DIR, which holds schedules/ and nights/.

import { join } from 'node:path';
import { rhythm } from '../dist/models/schedule/body-clock.js';
import { solveByEpisode } from '../dist/models/schedule/timeline.js';
import { readRatingStudies } from '../dist/studies/schedule/night-data.js';
import { ratingFitter, ratingTerms } from '../dist/studies/schedule/rating-fit.js';
import { meanScore, scoreLeftOut, spreadOf } from '../dist/studies/schedule/rating-studies.js';
import { readFieldStudy, readLaboratoryData, readProtocols } from '../dist/studies/schedule/study-data.js';
import { fitLine, series } from '../dist/studies/statistics.js';

if (!process.argv[2]) throw new Error('Give the folder that holds schedules/ and nights/.');
const [folder, nights] = ['schedules', 'nights'].map((name) => join(process.argv[2], name));
const laboratory = await readLaboratoryData(folder, await readProtocols(folder));
const studies = await readRatingStudies(nights, await readFieldStudy(folder));
const bestOf = (options, merit) => options.reduce((best, option) => (merit(option) > merit(best) ? option : best));

const fit = ratingFitter()(studies);
console.log(`RATING_SHAPE = ${JSON.stringify(fit.shape)}`);
console.log(`RATING_WEIGHTS = [${fit.weights.map((weight) => weight.toFixed(3)).join(', ')}]`);
console.log(`KSS_SD = ${spreadOf(studies, fit).toFixed(2)}`);
console.log(`Offsets: ${studies.map(({ name }, index) => `${name} ${fit.offsets[index].toFixed(2)}`).join(', ')}`);

const adding = (extraOn) => (timeline, shape) => {
  const [termsAt, extraAt] = [ratingTerms(timeline, shape), extraOn(timeline)];
  return (timeH) => [...termsAt(timeH), ...extraAt(timeH)];
};
/** Hours of sleep short of 8 a day, fading over three days, with an effect that levels off. */
function saturatingDebt(timeline) {
  const debtAt = solveByEpisode(timeline, 0, (debtH, hours, asleep) => {
    const limitH = 72 * (asleep ? -2 / 3 : 1 / 3);
    return limitH + (debtH - limitH) * Math.exp(-hours / 72);
  });
  return (timeH) => [Math.tanh(debtAt(timeH) / 20)];
}
const FORMS = {
  'as shipped': ratingTerms,
  'no morning sleepiness': (timeline, shape) => {
    const termsAt = ratingTerms(timeline, shape);
    return (timeH) => termsAt(timeH).slice(0, -1);
  },
  'no adaptation to nights': (timeline, shape) => ratingTerms(timeline, { ...shape, mostShiftH: 0 }),
  'with a saturating debt': adding(saturatingDebt),
  'with a 12 h rhythm': adding(
    ({ clock }) =>
      (timeH) =>
        [0, 3].map((peakH) => rhythm(clock.at(timeH), peakH, 12)),
  ),
};
console.log('Mean RMSE of a study left out, without and with its own offset:');
for (const [name, terms] of Object.entries(FORMS)) {
  const { rmse, withOffset } = meanScore(scoreLeftOut(studies, terms));
  console.log(`  ${name}: ${rmse.toFixed(2)}, ${withOffset.toFixed(2)}`);
}

// Relative to usual waking, which is 07:00 in body time.
const timeAwakeFit = (peakH, ratio) =>
  fitLine(
    laboratory.constantRoutine.map(({ x, measured }) => ({
      measured,
      predicted: x + ratio * Math.cos((Math.PI * (7 + x - peakH)) / 12),
    })),
  );
const shapes = series(12, 120, 0.1).flatMap((peakH) =>
  series(-15, 1500, 0.01).map((ratio) => ({ peakH, ratio, ...timeAwakeFit(peakH, ratio) })),
);
const { intercept, slope, ratio, peakH } = bestOf(shapes, (shape) => shape.rSquared);
console.log(
  `time-awake: ${intercept.toFixed(2)} mm, ${slope.toFixed(3)} mm an hour, amplitude ${(slope * ratio).toFixed(2)} mm, peak ${peakH.toFixed(1)} h`,
);
