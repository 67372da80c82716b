import { rhythm } from '../body-clock.js';
import { cubicAt } from '../integrate.js';
import type { ScheduleModel } from '../model.js';
import { lengthOf } from '../spans.js';
import { type Episode, episodesOf, type Timeline } from '../timeline.js';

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
const stepsIn = (episode: Episode): number => Math.ceil(lengthOf(episode) / (episode.asleep ? 1 / 2 : 2 / 3));

/** Each node between steps holds q, its slope per step and, in sleep, h. */
const NODE = 3;

/** q, `x` of the way through the step that starts at `node`. */
const pressureAt = (nodes: Float64Array, node: number, x: number): number =>
  cubicAt(x, nodes[node]!, nodes[node + NODE]!, nodes[node + 1]!, nodes[node + NODE + 1]!);

/** The same for h in sleep, which follows a fading mean of q, here by Simpson's rule. `fade` is over half the way. */
function inertiaAt(nodes: Float64Array, node: number, x: number, fade: number): number {
  const sum = (nodes[node]! * fade + 4 * pressureAt(nodes, node, x / 2)) * fade + pressureAt(nodes, node, x);
  const target = (GAMMA * sum) / ((fade + 4) * fade + 1);
  return target + (nodes[node + 2]! - target) * fade * fade;
}

/** Each equation draws its variable towards a target. */
const pull = (rate: number, value: number, target: number): number => rate * (target - value);

const inertiaLeft = (hours: number): number => Math.exp(-NU * hours);

/**
 * The model, solved as far as it is asked, keeping the steps of one episode only. Every default prediction runs it
 * over ten weeks, so it does not go through `integrate`, which is several times slower.
 */
export class McCauley {
  /** At the start of each episode that has been reached. */
  private readonly states: State[];
  private readonly nodes: Float64Array;
  private readonly drives: Float64Array;
  /** The episode that `nodes` are of. */
  private index = -1;
  private steps = 0;

  constructor(
    private readonly timeline: Timeline,
    private readonly constants: Constants,
    private readonly episodes = episodesOf(timeline),
  ) {
    this.states = [constants.rested];
    const mostNodes = 1 + this.episodes.all.reduce((most, episode) => Math.max(most, stepsIn(episode)), 0);
    this.nodes = new Float64Array(NODE * mostNodes);
    this.drives = new Float64Array(2 * mostNodes);
  }

  /** Impairment before sleep inertia, and the inertia to add to it. */
  at(timeH: number): { steady: number; inertia: number } {
    const index = this.episodes.indexAt(timeH);
    while (this.index !== index) this.cross(Math.min(index, this.states.length - 1));
    const { nodes, steps } = this;
    const episode = this.episodes.all[index]!;
    const hours = timeH - episode.startH;
    const position = (hours / lengthOf(episode)) * steps;
    const step = Math.min(steps - 1, Math.floor(position));
    const q = pressureAt(nodes, step * NODE, position - step);
    const h = episode.asleep
      ? inertiaAt(nodes, step * NODE, position - step, inertiaLeft((hours - (step * lengthOf(episode)) / steps) / 2))
      : nodes[2]! * inertiaLeft(hours);
    return { steady: this.constants.floor + q, inertia: this.constants.xi * h };
  }

  /** Fourth-order Runge-Kutta for q and u. The equations are linear, so each stage adds to the first. */
  private cross(index: number): void {
    const { nodes, drives, constants } = this;
    const episode = this.episodes.all[index]!;
    const { asleep } = episode;
    const steps = stepsIn(episode);
    const stepH = lengthOf(episode) / steps;
    const pacedH = asleep ? this.timeline.sleepPace * stepH : stepH;
    const state = this.states[index]!;
    const kappa = this.fillDrives(episode, steps, pacedH, state[3]);

    // With u counted from `uOrigin`, waking and sleep have equations of one form. Their rates are per step here.
    const etaSleep = (ETA_WAKE * constants.criticalWakeH) / (24 - constants.criticalWakeH);
    const uOrigin = asleep ? 1 / etaSleep : 0;
    const alpha = pacedH * (asleep ? constants.alphaSleep : constants.alphaWake);
    const eta = pacedH * (asleep ? -etaSleep : ETA_WAKE);
    const zetaXi = ZETA * constants.xi;
    let q = state[0];
    let u = state[1] - uOrigin;
    for (let step = 0; ; step++) {
      const q1 = pull(alpha, q, BETA * u) + drives[2 * step]!;
      const u1 = pull(-eta, u, zetaXi * q);
      nodes[step * NODE] = q;
      nodes[step * NODE + 1] = q1;
      if (step === steps) break;
      const q2 = q1 + pull(alpha, q1, BETA * u1) / 2 + drives[2 * step + 1]! - drives[2 * step]!;
      const u2 = u1 + pull(-eta, u1, zetaXi * q1) / 2;
      const q3 = q1 + pull(alpha, q2, BETA * u2) / 2 + drives[2 * step + 1]! - drives[2 * step]!;
      const u3 = u1 + pull(-eta, u2, zetaXi * q2) / 2;
      const q4 = q1 + pull(alpha, q3, BETA * u3) + drives[2 * step + 2]! - drives[2 * step]!;
      const u4 = u1 + pull(-eta, u3, zetaXi * q3);
      q += (q1 + 2 * (q2 + q3) + q4) * (1 / 6);
      u += (u1 + 2 * (u2 + u3) + u4) * (1 / 6);
    }

    nodes[2] = state[2];
    const fade = inertiaLeft(asleep ? stepH / 2 : lengthOf(episode));
    if (asleep)
      for (let node = 0; node < steps * NODE; node += NODE) nodes[node + NODE + 2] = inertiaAt(nodes, node, 1, fade);
    this.states[index + 1] ??= [q, u + uOrigin, asleep ? nodes[steps * NODE + 2]! : state[2] * fade, kappa];
    this.index = index;
    this.steps = steps;
  }

  /** What the daily rhythm adds to q in a step, at each half step. Gives κ at the end, which has a closed form. */
  private fillDrives(episode: Episode, steps: number, pacedH: number, firstKappa: number): number {
    const { drives, constants } = this;
    const { clock } = this.timeline;
    const { startH, asleep } = episode;
    const halfStepH = lengthOf(episode) / steps / 2;
    const gain = pacedH * constants.xi;
    const mu = asleep ? MU_SLEEP : constants.muWake;
    const fade = Math.exp((-LAMBDA * pacedH) / 2);
    // What fades at the rate λ is κ in sleep, and 1/κ - 1 in waking.
    let fading = asleep ? firstKappa : 1 / firstKappa - 1;
    let kappa = firstKappa;
    for (let half = 0; half <= 2 * steps; half++, fading *= fade) {
      kappa = asleep ? fading : 1 / (1 + fading);
      drives[half] = gain * kappa * (rhythm(clock(startH + half * halfStepH), PEAK_BODY_H) + mu);
    }
    return kappa;
  }
}

export const mccauley: ScheduleModel = {
  description: 'Fast and slow sleep pressure, so debt builds over weeks of short sleep. Has its own KSS constants.',
  unit: 'lapses',
  higherIsWorse: true,
  source: 'McCauley et al. 2024',
  ours: false,
  run(timeline) {
    const lapses = new McCauley(timeline, LAPSE_CONSTANTS);
    const sleepiness = new McCauley(timeline, KSS_CONSTANTS);
    return (timeH) => {
      const { steady, inertia } = lapses.at(timeH);
      return { score: steady + inertia, kss: sleepiness.at(timeH).steady, lapses: steady + inertia };
    };
  },
};
