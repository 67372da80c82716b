import { decay } from '../decay.js';
import { cubicAt } from '../integrate.js';
import type { ScheduleModel } from '../model.js';
import { Episodes, type Timeline } from '../timeline.js';

/** Symbols are those of McCauley et al. 2024 (Front Environ Health 3:1362755), with rates per hour. */
interface Constants {
  readonly floor: number;
  readonly alphaWake: number;
  readonly alphaSleep: number;
  readonly criticalWakeH: number;
  readonly xi: number;
  readonly muWake: number;
  /** At bedtime, for someone who sleeps 8 h a night. */
  readonly rested: State;
}

/** Fast pressure, slow debt, inertia, and the strength of the daily rhythm. */
type State = readonly [q: number, u: number, h: number, kappa: number];

export const LAPSE_CONSTANTS: Constants = {
  floor: 0,
  alphaWake: 0.028,
  alphaSleep: 0.26,
  criticalWakeH: 20.2,
  xi: 1.09,
  muWake: 0.466,
  rested: [6.4508, 33.4907, 0, 0.9805],
};

export const KSS_CONSTANTS: Constants = {
  floor: 1,
  alphaWake: 0.22,
  alphaSleep: 0.037,
  criticalWakeH: 22.02,
  xi: 0.51,
  muWake: 0.82,
  rested: [4.2977, 12.0405, 0, 0.9805],
};

const BETA = 0.26;
const MU_SLEEP = -1.5;
const LAMBDA = 0.49;
const NU = 1.37;
const ETA_WAKE = 0.0126;
const GAMMA = 0.71;
const ZETA = 1.31;
/** The paper's sine starts at 21.2 h. */
const PEAK_BODY_H = 21.2 + 6;

/** Short enough to stay within 0.001 of runs with far finer steps. */
const stepsIn = (hours: number, asleep: boolean): number => Math.max(1, Math.ceil(hours / (asleep ? 1 / 2 : 2 / 3)));

const STATE = 4;
/** Each node between steps holds q, its slope per step and, in sleep, h. */
const NODE = 3;
/** Room for the daily rhythm at each half step of the episode being crossed. */
const rhythms: number[] = [];

/** h in sleep follows a fading mean of q, here by Simpson's rule. `fade` is over half the way. */
function inertiaAfter(h: number, fade: number, firstQ: number, middleQ: number, lastQ: number): number {
  const target = ((firstQ * fade + 4 * middleQ) * fade + lastQ) * (GAMMA / ((fade + 4) * fade + 1));
  return target + (h - target) * fade * fade;
}

/** q, `x` of the way through the step that starts at `node`. */
const pressureAt = (nodes: readonly number[], node: number, x: number): number =>
  cubicAt(x, nodes[node]!, nodes[node + NODE]!, nodes[node + 1]!, nodes[node + NODE + 1]!);

function inertiaAsleep(nodes: readonly number[], node: number, x: number, stepH: number): number {
  const fade = decay((NU * x * stepH) / 2);
  return inertiaAfter(nodes[node + 2]!, fade, nodes[node]!, pressureAt(nodes, node, x / 2), pressureAt(nodes, node, x));
}

/**
 * The model, solved as far as it is asked, keeping the steps of one episode only. Every default prediction runs it
 * over ten weeks, so it does not go through `integrate`, which is many times slower.
 */
export class McCauley {
  /** The `State` at the start of each episode that has been reached, one after another. */
  private readonly states: number[];
  private readonly nodes: number[] = [];
  /** The episode that `nodes` are of. */
  private episode = -1;
  private steps = 0;

  constructor(
    private readonly timeline: Timeline,
    private readonly constants: Constants,
    private readonly episodes = new Episodes(timeline),
  ) {
    this.states = [...constants.rested];
  }

  /** Impairment before sleep inertia, and with it. */
  atEach(timesH: readonly number[]): { steady: number[]; withInertia: number[] } {
    const { episodes, nodes } = this;
    const { floor, xi } = this.constants;
    const steady = timesH.slice();
    const withInertia = timesH.slice();
    for (let at = 0; at < timesH.length; ) {
      const episode = episodes.at(timesH[at]!);
      while (this.episode !== episode) this.cross(Math.min(episode, this.states.length / STATE - 1));
      const { steps } = this;
      const startH = episodes.startH(episode);
      const stepH = episodes.lengthH(episode) / steps;
      const asleep = episodes.isAsleep(episode);
      for (const end = episodes.leftAt(episode, timesH, at); at < end; at++) {
        const hours = timesH[at]! - startH;
        const step = Math.min(steps - 1, (hours / stepH) | 0);
        const x = hours / stepH - step;
        const q = pressureAt(nodes, NODE * step, x);
        const h = asleep ? inertiaAsleep(nodes, NODE * step, x, stepH) : nodes[2]! * decay(NU * hours);
        steady[at] = floor + q;
        withInertia[at] = floor + q + xi * h;
      }
    }
    return { steady, withInertia };
  }

  /** Fourth-order Runge-Kutta for q and u, with κ and waking h in closed form. */
  private cross(episode: number): void {
    const { nodes, states, constants, episodes } = this;
    const { clock, sleepPace } = this.timeline;
    const asleep = episodes.isAsleep(episode);
    const lengthH = episodes.lengthH(episode);
    const steps = stepsIn(lengthH, asleep);
    const halfStepH = lengthH / steps / 2;
    const pacedH = 2 * halfStepH * (asleep ? sleepPace : 1);

    // With u counted from `uOrigin`, waking and sleep are both (q, u)' = A (q, u) + (drive, 0). A is per step here.
    const etaSleep = (ETA_WAKE * constants.criticalWakeH) / (24 - constants.criticalWakeH);
    const uOrigin = asleep ? 1 / etaSleep : 0;
    const qq = -pacedH * (asleep ? constants.alphaSleep : constants.alphaWake);
    const qu = -BETA * qq;
    const uu = pacedH * (asleep ? -etaSleep : ETA_WAKE);
    const uq = -ZETA * constants.xi * uu;
    // So the four stages add up to polynomials in A, each of which is `same` I + `turn` A, as A² = trace A - det I.
    const trace = qq + uu;
    const det = qq * uu - qu * uq;
    const stateSame = 1 - det * (1 / 2 + trace / 6 + (trace * trace - det) / 24);
    const stateTurn = 1 + trace / 2 + (trace * trace - det) / 6 + (trace * (trace * trace - 2 * det)) / 24;
    const firstSame = 1 / 6 - det * (1 / 12 + trace / 24);
    const firstTurn = 1 / 6 + trace / 12 + (trace * trace - det) / 24;
    const middleSame = 2 / 3 - det / 12;
    const middleTurn = 1 / 3 + trace / 12;

    const gain = pacedH * constants.xi;
    const mu = asleep ? MU_SLEEP : constants.muWake;
    const kappaFade = decay((LAMBDA * pacedH) / 2);
    const inertiaFade = decay(NU * (asleep ? halfStepH : lengthH));
    let q = states[STATE * episode]!;
    let u = states[STATE * episode + 1]! - uOrigin;
    let h = states[STATE * episode + 2]!;
    let kappa = states[STATE * episode + 3]!;
    // What fades at the rate λ is κ in sleep, and 1/κ - 1 in waking.
    let fading = asleep ? kappa : 1 / kappa - 1;
    clock.sampleRhythm(PEAK_BODY_H, episodes.startH(episode), halfStepH, 2 * steps + 1, rhythms);
    let drive = gain * kappa * (rhythms[0]! + mu);
    let slope = qq * q + qu * u + drive;
    for (let step = 0; ; step++) {
      nodes[NODE * step] = q;
      nodes[NODE * step + 1] = slope;
      nodes[NODE * step + 2] = h;
      if (step === steps) break;
      const firstQ = q;
      const firstSlope = slope;
      const firstDrive = drive;
      fading *= kappaFade;
      const middleDrive = gain * (asleep ? fading : 1 / (1 + fading)) * (rhythms[2 * step + 1]! + mu);
      fading *= kappaFade;
      kappa = asleep ? fading : 1 / (1 + fading);
      drive = gain * kappa * (rhythms[2 * step + 2]! + mu);
      const turnedQ = stateTurn * q + (firstTurn * firstDrive + middleTurn * middleDrive);
      const turnedU = stateTurn * u;
      const driven = firstSame * firstDrive + middleSame * middleDrive + drive * (1 / 6);
      q = stateSame * q + driven + (qq * turnedQ + qu * turnedU);
      u = stateSame * u + (uq * turnedQ + uu * turnedU);
      slope = qq * q + qu * u + drive;
      if (asleep) h = inertiaAfter(h, inertiaFade, firstQ, cubicAt(1 / 2, firstQ, q, firstSlope, slope), q);
    }
    if (states.length === STATE * (episode + 1)) states.push(q, u + uOrigin, asleep ? h : h * inertiaFade, kappa);
    this.episode = episode;
    this.steps = steps;
  }
}

export const mccauley: ScheduleModel = {
  description: 'Fast and slow sleep pressure, so debt builds over weeks of short sleep. Has its own KSS constants.',
  unit: 'lapses',
  higherIsWorse: true,
  source: 'McCauley et al. 2024',
  ours: false,
  run(timeline) {
    const impairment = new McCauley(timeline, LAPSE_CONSTANTS);
    const sleepiness = new McCauley(timeline, KSS_CONSTANTS);
    const score = (timesH: readonly number[]): number[] => impairment.atEach(timesH).withInertia;
    return {
      score,
      kss: (timesH) => sleepiness.atEach(timesH).steady,
      lapses: (timesH) => ({ lapses: score(timesH) }),
    };
  },
};
