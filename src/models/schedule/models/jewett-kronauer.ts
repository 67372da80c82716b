import { integrate } from '../integrate.js';
import { kssLine } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { hoursAwakeAt, type Timeline } from '../timeline.js';

/** Symbols are those of the paper, with its final constants for subjective alertness. */
export const VARIABLES = { x: 0, xc: 1, n: 2, homeostat: 3 } as const;
const AT_BEDTIME = [-0.17, -1.22, 0.5, 0.8];
const RADIANS_PER_HOUR = Math.PI / 12;
const STIFFNESS = (24 / (0.99729 * 24.2)) ** 2;
const LOW_ASYMPTOTE = 0.21;
const HIGH_ASYMPTOTE = 0.955;
const GREATEST_INERTIA = 0.5346;
const INERTIA_TAU_H = 0.79;

/** The light-driven pacemaker, and the homeostat that it speeds and slows. */
export function solvePacemaker(timeline: Timeline): (timeH: number, variable: number) => number {
  const episodes = timeline.sleep.split(timeline).map(({ startH, endH, inside: asleep }) => ({
    startH,
    endH,
    asleep,
    alpha: asleep ? 0 : 0.16 * (timeline.luxFrom(startH) / 9500) ** 0.6,
  }));
  return integrate(episodes, AT_BEDTIME, (state, timeH, { startH, asleep, alpha }, slope) => {
    const x = state[0]!;
    const xc = state[1]!;
    const n = state[2]!;
    const homeostat = state[3]!;
    const drive = 19.875 * alpha * (1 - n) * (1 - 0.4 * x) * (1 - 0.4 * xc);
    const cube = x * x * x;
    const awakeH = timeH - startH;
    slope[0] = RADIANS_PER_HOUR * (xc + 0.13 * (x / 3 + (4 * cube) / 3 - (256 * cube * cube * x) / 105) + drive);
    slope[1] = RADIANS_PER_HOUR * ((drive * xc) / 3 - x * (STIFFNESS + 0.55 * drive));
    slope[2] = 60 * (alpha * (1 - n) - 0.013 * n);
    // The waking rate grows without limit. Capped, it stays stable, and by then the homeostat is long at its floor.
    slope[3] = asleep
      ? (timeline.sleepPace / 2.3) * (1 - 0.1 * x) * (HIGH_ASYMPTOTE - homeostat)
      : -Math.min(5, (6.64e-3 * awakeH * awakeH) / (awakeH + 18.24)) * (homeostat - LOW_ASYMPTOTE);
  });
}

const toKss = kssLine(0.965, 0.369);

export const jewettKronauer: ScheduleModel = {
  description: 'A body clock that light moves, assuming 150 lux while awake. Recovers fully in a night or two.',
  unit: 'alertness, 0 to 1',
  higherIsWorse: false,
  source: 'Jewett & Kronauer 1999',
  ours: false,
  run(timeline) {
    const valueAt = solvePacemaker(timeline);
    const steadyAt = (timeH: number): number => {
      const homeostat = valueAt(timeH, VARIABLES.homeostat);
      const amplitude = LOW_ASYMPTOTE - 3.59e-6 * Math.exp(homeostat / 0.087);
      return homeostat + amplitude * (0.91 * valueAt(timeH, VARIABLES.x) - 0.29 * valueAt(timeH, VARIABLES.xc));
    };
    const inertiaAt = (timeH: number): number => {
      const awakeH = hoursAwakeAt(timeline, timeH);
      return Math.min(GREATEST_INERTIA, steadyAt(timeH - awakeH)) * Math.exp(-awakeH / INERTIA_TAU_H);
    };
    return {
      kss: atEach((timeH) => toKss(steadyAt(timeH))),
      score: atEach((timeH) => steadyAt(timeH) - inertiaAt(timeH)),
    };
  },
};
