export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** Interpolates between neighbours. `values` must not be empty. */
export function quantile(values: readonly number[], fraction: number): number {
  const sorted = new Float64Array(values).sort();
  const position = fraction * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (position % 1) * (sorted[Math.ceil(position)]! - below);
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i]! - b[i]!) ** 2;
  return Math.sqrt(squares);
}

/** What is left of `ys` after a straight-line fit to `xs`, which must not all be equal. */
export function residuals(xs: readonly number[], ys: readonly number[]): number[] {
  const meanX = mean(xs);
  const meanY = mean(ys);
  let squares = 0;
  let products = 0;
  for (let i = 0; i < xs.length; i++) {
    squares += (xs[i]! - meanX) ** 2;
    products += (xs[i]! - meanX) * ys[i]!;
  }
  return ys.map((y, i) => y - meanY - (products / squares) * (xs[i]! - meanX));
}

export function groupBy<T, Key = string>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
