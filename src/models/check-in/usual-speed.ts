import { mean } from '../statistics.js';
import type { CheckIn } from './check-in.js';

export const LEAST_EARLIER_TESTS = 5;
const MOST_EARLIER_TESTS = 30;
/** In responses a second, so that a few lucky, even tests do not make every later one look extreme. */
const LEAST_SPEED_SD = 0.15;

/** The response speeds of one person's latest tests on one device. */
export const speedsOn = (device: string, checkIns: readonly CheckIn[]): number[] =>
  checkIns
    .filter(({ reaction }) => reaction?.device === device)
    .slice(-MOST_EARLIER_TESTS)
    .map(({ reaction }) => reaction!.meanSpeed);

/** Null until there are enough tests. */
export function usualSpeed(speeds: readonly number[]): { mean: number; sd: number } | null {
  if (speeds.length < LEAST_EARLIER_TESTS) return null;
  const usual = mean(speeds);
  return { mean: usual, sd: Math.max(LEAST_SPEED_SD, Math.sqrt(mean(speeds.map((speed) => (speed - usual) ** 2)))) };
}
