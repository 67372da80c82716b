import { rhythm } from '../body-clock.js';
import { kssLine } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { hoursAwakeAt } from '../timeline.js';

/** Least squares on the constant-routine means of Jewett & Kronauer 1999; bench/schedule-fit.mjs repeats it. */
const INTERCEPT_MM = 16.16;
const MM_PER_HOUR_AWAKE = -1.099;
const AMPLITUDE_MM = 9.81;
const PEAK_BODY_H = 18.3;

const toKss = kssLine(11.09, -18.9);

export const timeAwake: ScheduleModel = {
  description: 'A regression on time of day and time since sleep. Any sleep, however short, resets it.',
  unit: 'mm of alertness',
  higherIsWorse: false,
  source: 'Midwatch, fitted to the constant routine of Jewett & Kronauer 1999',
  ours: true,
  run(timeline) {
    const circadian = (timeH: number): number => AMPLITUDE_MM * rhythm(timeline.clock.at(timeH), PEAK_BODY_H);
    const score = (timeH: number): number =>
      INTERCEPT_MM + MM_PER_HOUR_AWAKE * hoursAwakeAt(timeline, timeH) + circadian(timeH);
    return { score: atEach(score), kss: atEach((timeH) => toKss(score(timeH))) };
  },
};
