import { rhythm } from '../body-clock.js';
import { integrate } from '../integrate.js';
import { RESTED_DAY_KSS } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { dailyRhythm, KSS_PER_ALERTNESS } from './three-process.js';

const MEMORY_H = 168;
/** An hour of duty counts 1.5 at 03:00 and 0.5 at 15:00. */
const NIGHT_WEIGHT = 0.5;
const HEAVIEST_BODY_H = 3;
/** A week of 09-17 duty then reads as a rested day, and the end of five 23-07 nights as high. */
const KSS_PER_WEIGHTED_HOUR = 0.06;

export const dutyIndex: ScheduleModel = {
  description: 'Duty hours of the last seven days, weighted by time of day and fading with age. Ignores sleep.',
  unit: 'weighted duty hours',
  higherIsWorse: true,
  source: 'Midwatch',
  ours: true,
  run(timeline) {
    // A sum that fades in a straight line is the running total less that total's mean over the window.
    const totalAt = integrate(timeline.duties.split(timeline), [0, 0], (state, timeH, { inside }, slope) => {
      slope[0] = inside ? 1 + NIGHT_WEIGHT * rhythm(timeline.clock.at(timeH), HEAVIEST_BODY_H) : 0;
      slope[1] = state[0]!;
    });
    const score = (timeH: number): number => {
      const meanTotal = (totalAt(timeH, 1) - totalAt(Math.max(timeline.startH, timeH - MEMORY_H), 1)) / MEMORY_H;
      return Math.max(0, totalAt(timeH, 0) - meanTotal);
    };
    const timeOfDayKss = (timeH: number): number => -KSS_PER_ALERTNESS * dailyRhythm(timeline.clock.at(timeH));
    return {
      score: atEach(score),
      kss: atEach((timeH) => RESTED_DAY_KSS + timeOfDayKss(timeH) + KSS_PER_WEIGHTED_HOUR * score(timeH)),
    };
  },
};
