import { indexByStart, lengthOf, type Span } from './spans.js';

/** Short enough to stay within 0.001 of runs with far finer steps. */
const LONGEST_STEP_H = 1 / 5;

/** Writes the rate of change of `state`, per hour, into `slope`. */
type Equations<Part extends Span> = (state: Float64Array, timeH: number, episode: Part, slope: Float64Array) => void;

/** How far into the step each stage looks, and its weight in the result. */
const STAGE_POSITIONS = Float64Array.of(0, 0.5, 0.5, 1, 0);
const STAGE_WEIGHTS = Float64Array.of(1 / 6, 1 / 3, 1 / 3, 1 / 6);

/** The value `x` of the way through a step, from those at its two ends and their slopes per step. */
export function cubicAt(x: number, from: number, to: number, fromSlope: number, toSlope: number): number {
  const rise = to - from;
  return from + x * (rise + (1 - x) * ((1 - x) * (fromSlope - rise) + x * (rise - toSlope)));
}

/** Moves `state` to the end of the episode. Fills `values`, and `slopes` per step, for each node on the way. */
function crossEpisode<Part extends Span>(
  episode: Part,
  equations: Equations<Part>,
  state: Float64Array,
  values: Float64Array,
  slopes: Float64Array,
): void {
  const size = state.length;
  const steps = values.length / size - 1;
  const stepH = lengthOf(episode) / steps;
  const trial = new Float64Array(size);
  const slope = new Float64Array(size);
  for (let step = 0; step <= steps; step++) {
    const node = step * size;
    for (let i = 0; i < size; i++) values[node + i] = trial[i] = state[i]!;
    // One call for all four stages lets the compiler inline the equations.
    for (let stage = 0; stage < 4; stage++) {
      equations(trial, episode.startH + (step + STAGE_POSITIONS[stage]!) * stepH, episode, slope);
      if (stage === 0) for (let i = 0; i < size; i++) slopes[node + i] = slope[i]! * stepH;
      if (step === steps) return;
      const weightH = STAGE_WEIGHTS[stage]! * stepH;
      const aheadH = STAGE_POSITIONS[stage + 1]! * stepH;
      for (let i = 0; i < size; i++) {
        state[i]! += slope[i]! * weightH;
        trial[i] = values[node + i]! + slope[i]! * aheadH;
      }
    }
  }
}

/**
 * Solves differential equations by fourth-order Runge-Kutta, with no step across the edge of an episode.
 * The result gives one variable at any time, by cubic interpolation between steps.
 */
export function integrate<Part extends Span>(
  episodes: readonly Part[],
  initial: readonly number[],
  equations: Equations<Part>,
): (timeH: number, variable: number) => number {
  const size = initial.length;
  const starts = indexByStart(episodes);
  const stepCounts = episodes.map((episode) => Math.ceil(lengthOf(episode) / LONGEST_STEP_H));
  const firstNodes = [0];
  for (const steps of stepCounts) firstNodes.push(firstNodes.at(-1)! + steps + 1);
  const values = new Float64Array(firstNodes.at(-1)! * size);
  const slopes = new Float64Array(values.length);

  const state = Float64Array.from(initial);
  episodes.forEach((episode, index) => {
    const [first, end] = [firstNodes[index]! * size, firstNodes[index + 1]! * size];
    crossEpisode(episode, equations, state, values.subarray(first, end), slopes.subarray(first, end));
  });

  return (timeH, variable) => {
    const index = Math.max(0, starts.at(timeH));
    const steps = stepCounts[index]!;
    const episode = episodes[index]!;
    const position = ((timeH - episode.startH) / lengthOf(episode)) * steps;
    const step = Math.min(steps - 1, Math.floor(position));
    const left = (firstNodes[index]! + step) * size + variable;
    return cubicAt(position - step, values[left]!, values[left + size]!, slopes[left]!, slopes[left + size]!);
  };
}
