import { clamp } from '../../clamp.js';
import { skewedRhythm } from '../body-clock.js';
import { kssLine } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { TimeIndex } from '../spans.js';
import { type CaffeineDose, solveByEpisode, type Timeline } from '../timeline.js';

export interface UnifiedConstants {
  readonly ceiling: number;
  readonly wakeTauH: number;
  readonly sleepTauH: number;
  readonly debtTauH: number;
  /** How far below zero extra sleep can be banked, as a share of the ceiling. */
  readonly bankShare: number;
  readonly amplitude: number;
  readonly riseBodyH: number;
  readonly initialPressure: number;
}

/** The papers leave the sign of the phase open. This one puts the worst hour near 06:00, as their text does. */
export const UNIFIED_2016: UnifiedConstants = {
  ceiling: 18.4,
  wakeTauH: 40,
  sleepTauH: 2.1,
  debtTauH: 168,
  bankShare: 0.11,
  amplitude: 3.3,
  riseBodyH: 2.3,
  initialPressure: 0.5,
};

const CAFFEINE_GAIN_PER_G = 9.86;
/** The rate for a capsule. None was found for coffee. */
const ABSORPTION_PER_HOUR = 2.06;
const CAFFEINE_GONE_H = 120;

interface State {
  readonly pressure: number;
  readonly debt: number;
}

const relax = (value: number, target: number, hours: number, tauH: number): number =>
  target + (value - target) * Math.exp(-hours / tauH);

function sleepFor({ pressure, debt }: State, hours: number, constants: UnifiedConstants): State {
  const { ceiling, sleepTauH, debtTauH, bankShare } = constants;
  const target = -2 * ceiling;
  const untilFloorH = debtTauH * Math.log((debt - target) / (-bankShare * ceiling - target));
  const fallingH = clamp(untilFloorH, 0, hours);
  const lag = (debtTauH / (debtTauH - sleepTauH)) * (Math.exp(-fallingH / debtTauH) - Math.exp(-fallingH / sleepTauH));
  const newDebt = relax(debt, target, fallingH, debtTauH);
  const newPressure = relax(pressure, target, fallingH, sleepTauH) + (debt - target) * lag;
  return { pressure: relax(newPressure, newDebt, hours - fallingH, sleepTauH), debt: newDebt };
}

/** Lapses without caffeine. Below zero in the well rested. */
export function unifiedLapses(timeline: Timeline, constants: UnifiedConstants): (timeH: number) => number {
  const { ceiling, wakeTauH, debtTauH, amplitude, riseBodyH, initialPressure } = constants;
  const stateAt = solveByEpisode<State>(timeline, { pressure: initialPressure, debt: 0 }, (state, hours, asleep) =>
    asleep
      ? sleepFor(state, hours * timeline.sleepPace, constants)
      : {
          pressure: relax(state.pressure, ceiling, hours, wakeTauH),
          debt: relax(state.debt, ceiling, hours, debtTauH),
        },
  );
  return (timeH) => stateAt(timeH).pressure + amplitude * skewedRhythm(timeline.clock.at(timeH), riseBodyH);
}

/** The share of lapses that caffeine leaves. The equation is for one dose; adding doses up is our own rule. */
function caffeineFactor(doses: readonly CaffeineDose[]): (timeH: number) => number {
  const times = new TimeIndex(doses.map((dose) => dose.timeH));
  return (timeH) => {
    let effect = 0;
    for (let index = times.at(timeH); index >= 0 && timeH - doses[index]!.timeH < CAFFEINE_GONE_H; index--) {
      const grams = doses[index]!.doseMg / 1000;
      const hours = timeH - doses[index]!.timeH;
      const elimination = 0.49 * Math.exp(-1.63 * grams);
      const inBlood = Math.exp(-elimination * hours) - Math.exp(-ABSORPTION_PER_HOUR * hours);
      effect += (CAFFEINE_GAIN_PER_G * grams * ABSORPTION_PER_HOUR * inBlood) / (ABSORPTION_PER_HOUR - elimination);
    }
    return 1 / (1 + effect);
  };
}

const toKss = kssLine(2.67, 11.16);

export const unified: ScheduleModel = {
  description: 'Sleep pressure above a floor that rises with debt. The only model here that responds to caffeine.',
  unit: 'lapses',
  higherIsWorse: true,
  source: 'Rajdev et al. 2013; Ramakrishnan et al. 2016',
  ours: false,
  run(timeline) {
    const lapsesAt = unifiedLapses(timeline, UNIFIED_2016);
    const factorAt = caffeineFactor(timeline.caffeine);
    const score = atEach((timeH) => {
      const plain = lapsesAt(timeH);
      // Shrinking a negative count would make caffeine harmful.
      return plain > 0 ? plain * factorAt(timeH) : plain;
    });
    return { score, kss: (timesH) => score(timesH).map(toKss), lapses: (timesH) => ({ lapses: score(timesH) }) };
  },
};
