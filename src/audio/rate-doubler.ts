import FFT from 'fft.js';
import { passingSamples, usableSample } from './samples.js';

const SIZE = 256;
const fft = new FFT(SIZE);
const spectrum = new Float64Array(2 * SIZE);
const product = new Float64Array(2 * SIZE);
const pairs = new Float64Array(2 * SIZE);

const responses = new WeakMap<Float32Array, Float64Array>();

function responseOf(weights: Float32Array): Float64Array {
  const taps = weights.length / 2;
  const response = new Float64Array(2 * SIZE);
  pairs.fill(0);
  for (let tap = 0; tap < taps; tap++)
    pairs.set([weights[tap]! / SIZE, weights[taps + tap]! / SIZE], 2 * ((SIZE - tap) % SIZE));
  fft.transform(response, pairs);
  return response;
}

/**
 * Resampling from the telephone rate, which a room full of radio lines pays for all day. It filters by Fourier
 * transform, with the filter's two phases as one complex response, so the result's real and imaginary parts are the
 * output in order. Blocks lie on a fixed grid, so chunking makes no difference.
 */
export class RateDoubler {
  private readonly taps: number;
  private readonly response: Float64Array;
  private readonly block = new Float64Array(SIZE);
  private filled: number;

  /** One row of weights for the outputs that fall on an input sample, then one for those between. */
  constructor(weights: Float32Array) {
    this.taps = weights.length / 2;
    this.filled = this.taps / 2 - 1;
    this.response = responses.get(weights) ?? responseOf(weights);
    responses.set(weights, this.response);
  }

  push(samples: Float32Array): Float32Array {
    const { block, taps } = this;
    const step = SIZE - taps + 1;
    const output = passingSamples(2 * step * Math.max(0, Math.floor((this.filled + samples.length - taps + 1) / step)));
    for (let read = 0, written = 0; read < samples.length; ) {
      const { filled } = this;
      const count = Math.min(SIZE - filled, samples.length - read);
      for (let i = 0; i < count; i++) block[filled + i] = usableSample(samples[read + i]!);
      read += count;
      this.filled += count;
      if (this.filled < SIZE) break;
      filter(block, this.response);
      for (let i = 0; i < 2 * step; i++) output[written + i] = usableSample(pairs[i]!);
      written += 2 * step;
      block.copyWithin(0, step);
      this.filled -= step;
    }
    return output;
  }

  flush(): Float32Array {
    const owed = 2 * (this.filled - (this.taps / 2 - 1));
    return this.push(new Float32Array(2 * SIZE)).subarray(0, owed);
  }
}

/** Into `pairs`. The product is written backwards, which makes the second transform an inverse one. */
function filter(block: Float64Array, response: Float64Array): void {
  fft.realTransform(spectrum, block);
  for (let at = 0; at <= SIZE; at += 2) {
    const mirror = (2 * SIZE - at) & (2 * SIZE - 1);
    const real = spectrum[at]!;
    const imaginary = spectrum[at + 1]!;
    product[mirror] = real * response[at]! - imaginary * response[at + 1]!;
    product[mirror + 1] = real * response[at + 1]! + imaginary * response[at]!;
    product[at] = real * response[mirror]! + imaginary * response[mirror + 1]!;
    product[at + 1] = real * response[mirror + 1]! - imaginary * response[mirror]!;
  }
  fft.transform(pairs, product);
}
