import { difference, dot } from '../vectors.js';

/** An embedding at unit length, or null if it is absent, zero or not finite. */
export function directionOf(embedding: ArrayLike<number> | null | undefined): Float64Array | null {
  if (!embedding) return null;
  const direction = new Float64Array(embedding);
  const length = Math.sqrt(dot(direction, direction));
  if (!(length > 0 && length < Infinity)) return null;
  for (let i = 0; i < direction.length; i++) direction[i]! /= length;
  return direction;
}

/** Recording normalisation: one direction less the prototype's. Null if they cannot be compared. */
export const normalised = (own: Float64Array | null, prototype: Float64Array | null): Float64Array | null =>
  own && own.length === prototype?.length ? difference(own, prototype) : null;

/** The running mean of embeddings. One that is absent, not finite or of another size is passed over. */
export class EmbeddingMean {
  count = 0;
  private total: Float64Array | undefined;

  constructor(embeddings: readonly (ArrayLike<number> | null)[] = []) {
    for (const embedding of embeddings) this.add(embedding);
  }

  add(embedding: ArrayLike<number> | null): void {
    if (!embedding?.length) return;
    const squares = dot(embedding, embedding);
    if (!(squares > 0 && squares < Infinity)) return;
    this.total ??= new Float64Array(embedding.length);
    const { total } = this;
    if (embedding.length !== total.length) return;
    for (let i = 0; i < total.length; i++) total[i]! += embedding[i]!;
    this.count++;
  }

  copy(): EmbeddingMean {
    const copy = new EmbeddingMean();
    copy.count = this.count;
    copy.total = this.total?.slice();
    return copy;
  }

  /** The mean at unit length, or null with fewer embeddings than `minCount`. */
  direction(minCount = 1): Float64Array | null {
    return this.count >= minCount ? directionOf(this.total) : null;
  }
}
