import { rhythm } from '../body-clock.js';
import { decay } from '../decay.js';
import { atEach, type ScheduleModel } from '../model.js';
import { solveByEpisode, type Timeline } from '../timeline.js';

const LOW_ASYMPTOTE = 2.4;
const HIGH_ASYMPTOTE = 14.3;
const DECAY_PER_HOUR = 0.0353;
const RECOVERY_PER_HOUR = Math.log((HIGH_ASYMPTOTE - 7.96) / (HIGH_ASYMPTOTE - 14)) / 8;
/** Below this level recovery is a straight line: the "brake". */
const BRAKE_LEVEL = 12.2;
const BRAKED_RISE_PER_HOUR = RECOVERY_PER_HOUR * (HIGH_ASYMPTOTE - BRAKE_LEVEL);
const PEAK_BODY_H = 16.8;
const ALERTNESS_AT_SLEEP_ONSET = 8.38;
export const KSS_PER_ALERTNESS = 0.46;

/** Processes C and U. */
export const dailyRhythm = (bodyH: number): number =>
  2.5 * rhythm(bodyH, PEAK_BODY_H) - 0.5 + 0.5 * rhythm(bodyH, PEAK_BODY_H + 3, 12);

/** Process W. */
export const inertia = (hoursAwake: number): number => -5.72 * decay(1.51 * hoursAwake);

/** Process W in KSS points. It made the fit to ratings worse (Ingre 2014), so it is shown beside `kss`. */
export const inertiaKss = (hoursAwake: number): number => -KSS_PER_ALERTNESS * inertia(hoursAwake);

function recover(level: number, hours: number): number {
  const brakedH = Math.max(0, (BRAKE_LEVEL - level) / BRAKED_RISE_PER_HOUR);
  if (hours <= brakedH) return level + BRAKED_RISE_PER_HOUR * hours;
  const shortfall = HIGH_ASYMPTOTE - Math.max(level, BRAKE_LEVEL);
  return HIGH_ASYMPTOTE - shortfall * decay(RECOVERY_PER_HOUR * (hours - brakedH));
}

/** Process S within an episode. */
export const homeostatAfter = (level: number, hours: number, asleep: boolean, sleepPace: number): number =>
  asleep ? recover(level, hours * sleepPace) : LOW_ASYMPTOTE + (level - LOW_ASYMPTOTE) * decay(DECAY_PER_HOUR * hours);

export const homeostat = (timeline: Timeline, initial: number): ((timeH: number) => number) =>
  solveByEpisode(timeline, initial, (level, hours, asleep) => homeostatAfter(level, hours, asleep, timeline.sleepPace));

/** The level of process S at which people fall asleep. */
export const restedLevel = ({ clock, startH }: Timeline): number =>
  ALERTNESS_AT_SLEEP_ONSET - dailyRhythm(clock.at(startH));

export const threeProcess: ScheduleModel = {
  description: 'Sleep pressure with daily and half-daily rhythms. Levels off after a few short nights.',
  unit: 'KSS',
  higherIsWorse: true,
  source: 'Åkerstedt, Folkard & Portin 2004; Ingre et al. 2014',
  ours: false,
  run(timeline) {
    const levelAt = homeostat(timeline, restedLevel(timeline));
    return {
      kss: atEach((timeH) => 9.68 - KSS_PER_ALERTNESS * (levelAt(timeH) + dailyRhythm(timeline.clock.at(timeH)))),
    };
  },
};
