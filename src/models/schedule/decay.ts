const STEPS_PER_FOLD = 64;
const TABLED_FOLDS = 40;
const LEFT = Float64Array.from({ length: TABLED_FOLDS * STEPS_PER_FOLD }, (_, step) =>
  Math.exp(-step / STEPS_PER_FOLD),
);

/** `Math.exp(-folds)`, to 11 digits and several times faster. Each point of a prediction needs half a dozen. */
export function decay(folds: number): number {
  if (!(folds >= 0 && folds < TABLED_FOLDS)) return Math.exp(-folds);
  const step = (folds * STEPS_PER_FOLD) | 0;
  const x = step / STEPS_PER_FOLD - folds;
  return LEFT[step]! * (1 + x + x * x * (1 / 2 + x * (1 / 6) + x * x * (1 / 24)));
}
