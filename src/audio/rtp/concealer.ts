import { joinSamples, sampleCount } from '../samples.js';

const CONTEXT_MS = 40;
const MATCH_MS = 12;
const PERIOD_MS = { shortest: 2.5, longest: 15 };
/** Above this rate, correlations skip samples. */
const SEARCH_RATE_HZ = 8000;
/** Twice the period matches about as well as the period itself. */
const LONG_PERIOD_PENALTY = 0.1;
const MAX_GLIDE = 1.25;
const ALIGNMENT_STEPS = 64;

/** The lag at which the end of `samples` best repeats itself, or all of it when it is too short to tell. */
function finalPeriod(samples: Float32Array, rateHz: number): number {
  const stride = Math.ceil(rateHz / SEARCH_RATE_HZ);
  const span = Math.min(sampleCount(MATCH_MS, rateHz), Math.floor(samples.length / 3));
  const longest = Math.min(sampleCount(PERIOD_MS.longest, rateHz), samples.length - span);
  let [best, bestScore] = [samples.length, -Infinity];
  for (let lag = sampleCount(PERIOD_MS.shortest, rateHz); lag <= longest; lag++) {
    let product = 0;
    let energy = 1e-12;
    for (let i = samples.length - span; i < samples.length; i += stride) {
      product += samples[i]! * samples[i - lag]!;
      energy += samples[i]! ** 2 + samples[i - lag]! ** 2;
    }
    const score = (2 * product) / energy - (LONG_PERIOD_PENALTY * lag) / longest;
    if (score > bestScore) [best, bestScore] = [lag, score];
  }
  return best;
}

/** One period as an endless wave, read at a phase in cycles. */
function waveAt(cycle: Float32Array, phase: number): number {
  const position = (phase - Math.floor(phase)) * cycle.length;
  const index = Math.floor(position);
  const share = position - index;
  return (1 - share) * cycle[index % cycle.length]! + share * cycle[(index + 1) % cycle.length]!;
}

/** The phase of `from` at which `to` begins. */
function alignment(from: Float32Array, to: Float32Array): number {
  let [best, bestProduct] = [0, -Infinity];
  for (let step = 0; step < ALIGNMENT_STEPS; step++) {
    let product = 0;
    for (let i = 0; i < ALIGNMENT_STEPS; i++) {
      product += waveAt(from, (i + step) / ALIGNMENT_STEPS) * waveAt(to, i / ALIGNMENT_STEPS);
    }
    if (product > bestProduct) [best, bestProduct] = [step / ALIGNMENT_STEPS, product];
  }
  return best;
}

/**
 * Morphs the last period before a hole into the first one after it. They are kept in phase, since a plain cross-fade
 * would cancel in places, and the dip would count as a syllable.
 */
function bridge(before: Float32Array, length: number, after: Float32Array, rateHz: number): Float32Array {
  const from = before.subarray(-finalPeriod(before, rateHz));
  const to = after.subarray(0, finalPeriod(after.toReversed(), rateHz));
  const isOneVoice = Math.max(from.length / to.length, to.length / from.length) <= MAX_GLIDE;
  const glided = (at: number): number =>
    at / from.length + ((1 / to.length - 1 / from.length) * at * at) / (2 * length);
  const mismatch = isOneVoice ? alignment(from, to) - glided(length) : 0;
  const nudge = mismatch - Math.round(mismatch);
  const filled = new Float32Array(length);
  for (let at = 0; at < length; at++) {
    const share = at / length;
    const phase = isOneVoice ? glided(at) + nudge * share : at / from.length;
    const laterPhase = isOneVoice ? phase - glided(length) - nudge : (at - length) / to.length;
    filled[at] = (1 - share) * waveAt(from, phase) + share * waveAt(to, laterPhase);
  }
  return filled;
}

/** Fills short holes in one channel from the sound on both sides. Each hole must have samples before and after it. */
export class Concealer {
  private readonly contextSamples: number;
  private history: Float32Array = new Float32Array(0);
  private ready: Float32Array[] = [];
  private hole = 0;
  private following: Float32Array[] = [];

  constructor(private readonly rateHz: number) {
    this.contextSamples = sampleCount(CONTEXT_MS, rateHz);
  }

  add(samples: Float32Array): void {
    if (this.hole === 0) this.ready.push(samples);
    else {
      this.following.push(samples);
      if (this.following.reduce((count, { length }) => count + length, 0) >= this.contextSamples) this.fill();
    }
  }

  lose(samples: number): void {
    this.fill();
    this.hole = samples;
  }

  /** The samples that are final. `isEnd` says that no more will come. */
  take(isEnd: boolean): Float32Array {
    if (isEnd) this.fill();
    const heard = this.heard();
    const samples = heard.subarray(this.history.length);
    this.history = heard.subarray(-this.contextSamples);
    this.ready = [];
    return samples;
  }

  private heard(): Float32Array {
    return joinSamples([this.history, ...this.ready]);
  }

  private fill(): void {
    if (this.hole === 0) return;
    const after = joinSamples(this.following);
    const before = this.heard().subarray(-this.contextSamples);
    this.ready.push(bridge(before, this.hole, after.subarray(0, this.contextSamples), this.rateHz), after);
    this.hole = 0;
    this.following = [];
  }
}
