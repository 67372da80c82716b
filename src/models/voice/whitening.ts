import { addScaled, dot, type Vector } from '../vectors.js';
import { directionOf } from './embedding-mean.js';

/** As bench/fit-whitening.mjs writes it. */
export interface FittedWhitening {
  readonly graphId: string;
  /** The average voice, and how much each value varies within one voice. */
  readonly centre: readonly number[];
  readonly sds: readonly number[];
  /** Of one voice on a clean radio channel, before whitening. */
  readonly usualSquaredOffset: number;
  /** The directions in which one voice varies most: a signed byte for each value, in base64. */
  readonly directions: string;
  /** The share of each direction that is taken out. */
  readonly removed: readonly number[];
}

/** Shrinks what varies within one voice (the words, the day, the headset, noise, the codec), so that the speaker is left. */
export class Whitening {
  private readonly directions: Int8Array[];
  private readonly weights: number[];

  constructor(readonly fitted: FittedWhitening) {
    const text = atob(fitted.directions);
    const bytes = new Int8Array(text.length).map((_, i) => text.charCodeAt(i));
    const size = fitted.centre.length;
    this.directions = fitted.removed.map((_, i) => bytes.subarray(i * size, (i + 1) * size));
    this.weights = this.directions.map((direction, i) => fitted.removed[i]! / dot(direction, direction));
  }

  /** How an embedding differs from the average voice. Null if it cannot be used. */
  offset(embedding: Float32Array | null): Float64Array | null {
    const { centre, sds } = this.fitted;
    const direction = directionOf(embedding);
    if (direction?.length !== centre.length) return null;
    for (let i = 0; i < direction.length; i++) direction[i] = (direction[i]! - centre[i]!) / sds[i]!;
    return direction;
  }

  whiten(offset: Vector): Float64Array {
    const whitened = new Float64Array(offset);
    for (const [i, direction] of this.directions.entries())
      addScaled(whitened, direction, -this.weights[i]! * dot(direction, offset));
    return whitened;
  }
}
