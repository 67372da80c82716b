import { expect, it } from 'vitest';
import { decay } from '../../../src/models/schedule/decay.js';

it('is the exponential to 11 digits, in its table and beyond both ends', () => {
  const folds = Array.from({ length: 20_000 }, (_, step) => 0.00251 * step - 2);
  expect(Math.max(...folds.map((x) => Math.abs(decay(x) / Math.exp(-x) - 1)))).toBeLessThan(1e-11);
});
