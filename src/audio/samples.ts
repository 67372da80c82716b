import { MS_PER_SECOND } from '../models/time.js';
import { SAMPLE_RATE_HZ } from '../models/voice/window.js';

export const durationMs = (samples: number, rateHz = SAMPLE_RATE_HZ): number => (samples * MS_PER_SECOND) / rateHz;

export const sampleCount = (lengthMs: number, rateHz = SAMPLE_RATE_HZ): number =>
  Math.round((lengthMs * rateHz) / MS_PER_SECOND);

/** G.711 tops out at 0.98 of full scale. */
export const CLIPPED_FROM = 0.97;
export const CLIPPING_SHARE = 0.01;

/** Held within -1 to 1. NaN and infinities count as 0. */
export const usableSample = (sample: number): number =>
  Math.abs(sample) <= 1 ? sample : Number.isFinite(sample) ? Math.sign(sample) : 0;

const SLAB_SAMPLES = 16_384;
let slab = new ArrayBuffer(0);
let slabUsed = SLAB_SAMPLES;

/**
 * Zeros, for audio on its way through. Short runs share their memory, as Node's buffers do, since a block of its own
 * costs more than decoding a packet. So copy what is to be kept, or sent to another process.
 */
export function passingSamples(length: number): Float32Array {
  if (length === 0 || length > SLAB_SAMPLES / 8) return new Float32Array(length);
  if (slabUsed + length > SLAB_SAMPLES) {
    slab = new ArrayBuffer(SLAB_SAMPLES * Float32Array.BYTES_PER_ELEMENT);
    slabUsed = 0;
  }
  const samples = new Float32Array(slab, slabUsed * Float32Array.BYTES_PER_ELEMENT, length);
  slabUsed += length;
  return samples;
}

export function joinSamples(parts: readonly Float32Array[]): Float32Array {
  const joined = passingSamples(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** How far the time of live audio may stray from the wall clock before it is anchored afresh. */
export const MAX_SKEW_MS = 3000;

export interface Moment {
  readonly wallMs: number;
  readonly monotonicMs: number;
}
