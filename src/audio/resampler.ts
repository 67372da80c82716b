import { SAMPLE_RATE_HZ } from '../models/voice/window.js';
import { RateDoubler } from './rate-doubler.js';
import { joinSamples, passingSamples, usableSample } from './samples.js';

export const MIN_INPUT_RATE_HZ = 4000;
export const MAX_INPUT_RATE_HZ = 384_000;

// A Kaiser-windowed sinc, sized in periods of the lower rate: flat to 0.43 of that rate, 70 dB down from 0.51.
const HALF_WIDTH_PERIODS = 32;
const CUTOFF_OF_RATE = 0.47;
const KAISER_BETA = 7;
/** Every usual rate needs fewer. An odd one has its sampling instants rounded to this fraction of a sample. */
const MAX_PHASES = 1024;

export interface Resampler {
  /** The output that these samples complete. NaN and infinities count as 0, and the rest is held within -1 to 1. */
  push(samples: Float32Array): Float32Array;
  /** The few milliseconds still held, at the end of the input. */
  flush(): Float32Array;
}

interface Filter {
  readonly taps: number;
  readonly phases: number;
  /** One row of `taps` for each phase. */
  readonly weights: Float32Array;
}

const greatestCommonDivisor = (a: number, b: number): number => (b === 0 ? a : greatestCommonDivisor(b, a % b));

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-12; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

function designFilter(inputRateHz: number): Filter {
  const samplesPerPeriod = Math.max(1, inputRateHz / SAMPLE_RATE_HZ);
  const taps = 4 * Math.ceil((HALF_WIDTH_PERIODS * samplesPerPeriod) / 2);
  const phases = Math.min(MAX_PHASES, SAMPLE_RATE_HZ / greatestCommonDivisor(inputRateHz, SAMPLE_RATE_HZ));
  const weights = new Float32Array(phases * taps);
  for (let phase = 0; phase < phases; phase++) {
    const row = Array.from({ length: taps }, (_, tap) => {
      const distance = tap + 1 - taps / 2 - phase / phases;
      const angle = (2 * Math.PI * CUTOFF_OF_RATE * distance) / samplesPerPeriod;
      const taper = besselI0(KAISER_BETA * Math.sqrt(1 - ((2 * distance) / taps) ** 2));
      return taper * (angle === 0 ? 1 : Math.sin(angle) / angle);
    });
    const gain = row.reduce((sum, weight) => sum + weight);
    weights.set(
      row.map((weight) => weight / gain),
      phase * taps,
    );
  }
  return { taps, phases, weights };
}

const filtersByRate = new Map<number, Filter>();

/** `head`, then `samples` made finite and held within -1 to 1. */
function appendCleaned(head: Float32Array, samples: Float32Array): Float32Array {
  const joined = joinSamples([head, samples]);
  for (let i = head.length; i < joined.length; i++) joined[i] = usableSample(joined[i]!);
  return joined;
}

/** Four running sums, so that the processor need not wait for each addition. */
function convolve(input: Float32Array, from: number, weights: Float32Array, row: number, taps: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let i = from, w = row, end = row + taps; w < end; i += 4, w += 4) {
    a += input[i]! * weights[w]!;
    b += input[i + 1]! * weights[w + 1]!;
    c += input[i + 2]! * weights[w + 2]!;
    d += input[i + 3]! * weights[w + 3]!;
  }
  return a + b + c + d;
}

/**
 * Converts to 16 kHz with no delay: output sample n is the signal at n / 16000 s. Positions are whole numbers, so the
 * output is the same to the bit however the input is cut.
 */
export function createResampler(inputRateHz: number): Resampler {
  const nothing = new Float32Array(0);
  if (inputRateHz === SAMPLE_RATE_HZ)
    return { push: (samples) => appendCleaned(nothing, samples), flush: () => nothing };

  const filter = filtersByRate.get(inputRateHz) ?? designFilter(inputRateHz);
  filtersByRate.set(inputRateHz, filter);
  const { taps, phases, weights } = filter;
  if (2 * inputRateHz === SAMPLE_RATE_HZ) {
    const doubler = new RateDoubler(weights);
    return { push: (samples) => doubler.push(samples), flush: () => doubler.flush() };
  }

  let held: Float32Array = new Float32Array(taps / 2 - 1);
  /** How far the next output lies past an input sample, in 16,000ths of one. */
  let offset = 0;

  function push(samples: Float32Array): Float32Array {
    const input = appendCleaned(held, samples);
    const span = (input.length - taps + 1) * SAMPLE_RATE_HZ - offset;
    const output = passingSamples(Math.max(0, Math.ceil(span / inputRateHz)));
    let from = 0;
    for (let i = 0; i < output.length; i++) {
      const phase = ((offset * phases) / SAMPLE_RATE_HZ) | 0;
      output[i] = usableSample(convolve(input, from, weights, phase * taps, taps));
      from += ((offset + inputRateHz) / SAMPLE_RATE_HZ) | 0;
      offset = (offset + inputRateHz) % SAMPLE_RATE_HZ;
    }
    held = input.subarray(from);
    return output;
  }

  return { push, flush: () => push(new Float32Array(taps / 2)) };
}
