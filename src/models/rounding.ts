/** Raising to a power is slow, and a long forecast rounds a hundred million times. */
const SCALES = [1, 10, 100, 1000];

export function round(value: number, decimals: number): number;
export function round(value: number | null | undefined, decimals: number): number | null;
export function round(value: number | null | undefined, decimals: number): number | null {
  if (value === null || value === undefined) return null;
  const scale = SCALES[decimals] ?? 10 ** decimals;
  // Adding zero turns -0 into 0.
  return Math.round(value * scale) / scale + 0;
}
