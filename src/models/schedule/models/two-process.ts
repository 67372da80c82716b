import { skewedRhythm } from '../body-clock.js';
import { kssLine } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { solveByEpisode } from '../timeline.js';
import { UNIFIED_2016 } from './unified.js';

const RISE_TAU_H = 18.2;
const FALL_TAU_H = 4.2;
const AMPLITUDE = 0.12;
const BEDTIME_PRESSURE = 0.62;

const toKss = kssLine(0.391, 0.864);

export const twoProcess: ScheduleModel = {
  description: 'The classical two-process model, with chronotype and sleep need.',
  unit: 'sleep pressure, about 0 to 1',
  higherIsWorse: true,
  source: 'Midwatch, after Daan, Beersma & Borbély 1984',
  ours: true,
  run(timeline) {
    const pressureAt = solveByEpisode(timeline, BEDTIME_PRESSURE, (pressure, hours, asleep) =>
      asleep
        ? pressure * Math.exp((-hours * timeline.sleepPace) / FALL_TAU_H)
        : 1 - (1 - pressure) * Math.exp(-hours / RISE_TAU_H),
    );
    const score = (timeH: number): number =>
      pressureAt(timeH) + AMPLITUDE * skewedRhythm(timeline.clock.at(timeH), UNIFIED_2016.riseBodyH);
    return { score: atEach(score), kss: atEach((timeH) => toKss(score(timeH))) };
  },
};
