import { SAMPLE_RATE_HZ } from './window.js';

export const BAND_RATE_HZ = SAMPLE_RATE_HZ / 2;

const BUTTERWORTH_QS = [0.5412, 1.3066];
// A filter left to ring down in digital silence reaches denormal numbers, which are very slow.
const NEGLIGIBLE = 1e-20;

/** A second-order section, after Bristow-Johnson's cookbook. Its b2 equals b0. */
function section(pass: 'low' | 'high', cyclesPerSample: number, q: number): Record<'b0' | 'b1' | 'a1' | 'a2', number> {
  const cosine = Math.cos(2 * Math.PI * cyclesPerSample);
  const alpha = Math.sin(2 * Math.PI * cyclesPerSample) / (2 * q);
  const b1 = (pass === 'low' ? 1 - cosine : -1 - cosine) / (1 + alpha);
  return { b0: Math.abs(b1) / 2, b1, a1: (-2 * cosine) / (1 + alpha), a2: (1 - alpha) / (1 + alpha) };
}

type Sections = readonly ReturnType<typeof section>[];

const LOW_PASS: Sections = BUTTERWORTH_QS.map((q) => section('low', 2800 / SAMPLE_RATE_HZ, q));
const HIGH_PASS: Sections = BUTTERWORTH_QS.map((q) => section('high', 300 / BAND_RATE_HZ, q));

const unlessNegligible = (value: number): number => (Math.abs(value) < NEGLIGIBLE ? 0 : value);

/** Fourth order. Both sections run in one loop, so that the processor works on one while it waits for the other. */
class Butterworth {
  private readonly state = new Float64Array(4);

  constructor(private readonly sections: Sections) {}

  /** `filtered` is `samples` itself, or half as long for every other output. */
  filter(samples: Float32Array | Float64Array, filtered: Float64Array): void {
    const { state } = this;
    const { b0, b1, a1, a2 } = this.sections[0]!;
    const { b0: d0, b1: d1, a1: c1, a2: c2 } = this.sections[1]!;
    let first = state[0]!;
    let second = state[1]!;
    let third = state[2]!;
    let fourth = state[3]!;
    const halves = filtered.length < samples.length ? 1 : 0;
    for (let i = 0; i < samples.length; i++) {
      const input = samples[i]!;
      const middle = b0 * input + first;
      first = b1 * input + second - a1 * middle;
      second = b0 * input - a2 * middle;
      const output = d0 * middle + third;
      third = d1 * middle + fourth - c1 * output;
      fourth = d0 * middle - c2 * output;
      if ((i & halves) === 0) filtered[i >> halves] = output;
    }
    state[0] = unlessNegligible(first);
    state[1] = unlessNegligible(second);
    state[2] = unlessNegligible(third);
    state[3] = unlessNegligible(fourth);
  }
}

/** Keeps what every radio passes, at half the sample rate, so that a headset and a radio are judged alike. */
export class RadioBand {
  private readonly lowPass = new Butterworth(LOW_PASS);
  private readonly highPass = new Butterworth(HIGH_PASS);

  /** Filters the next block into `band`, which is half as long. */
  filter(block: Float32Array, band: Float64Array): void {
    this.lowPass.filter(block, band);
    this.highPass.filter(band, band);
  }
}
