export type Vector = ArrayLike<number>;

/** Two running sums, so that the processor need not wait for each addition. */
export function dot(a: Vector, b: Vector): number {
  const { length } = a;
  let even = 0;
  let odd = 0;
  for (let i = 1; i < length; i += 2) {
    even += a[i - 1]! * b[i - 1]!;
    odd += a[i]! * b[i]!;
  }
  return even + odd + (length % 2 === 1 ? a[length - 1]! * b[length - 1]! : 0);
}

/** Adds `weight` times `vector` to `total`. */
export function addScaled(total: Float64Array, vector: Vector, weight: number): void {
  for (let i = 0; i < total.length; i++) total[i]! += weight * vector[i]!;
}

/** `vectors` must not be empty. */
export function weightedSum(vectors: readonly Vector[], weights: Vector): Float64Array {
  const total = new Float64Array(vectors[0]!.length);
  for (const [index, vector] of vectors.entries()) addScaled(total, vector, weights[index]!);
  return total;
}

export const meanVector = (vectors: readonly Vector[]): Float64Array =>
  weightedSum(vectors, new Float64Array(vectors.length).fill(1 / vectors.length));

export function difference(a: Vector, b: Vector): Float64Array {
  const result = new Float64Array(a);
  addScaled(result, b, -1);
  return result;
}

/** The symmetric matrix of `measure` between every two items. */
export function pairwise<Item>(items: readonly Item[], measure: (a: Item, b: Item) => number): Float64Array[] {
  const matrix = items.map(() => new Float64Array(items.length));
  for (let i = 0; i < items.length; i++) {
    for (let j = 0; j <= i; j++) matrix[i]![j] = matrix[j]![i] = measure(items[i]!, items[j]!);
  }
  return matrix;
}

export function squaredDistance(a: Vector, b: Vector): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i]! - b[i]!) ** 2;
  return squares;
}

export const pick = <Item>(items: ArrayLike<Item>, indices: readonly number[]): Item[] =>
  indices.map((index) => items[index]!);

/** At most `most` of the items, evenly spread. */
export const thinned = <Item>(items: readonly Item[], most: number): Item[] =>
  Array.from({ length: Math.min(most, items.length) }, (_, i) =>
    items.length <= most ? items[i]! : items[Math.floor(((i + 0.5) * items.length) / most)]!,
  );
