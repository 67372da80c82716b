import { z } from 'zod';
import { type CheckIn, MOST_SLEEPS_A_DAY } from '../models/check-in/check-in.js';
import { byText } from '../models/names.js';
import { interval, timeMs } from './record-times.js';

const name = z.string().regex(/^[\w .:/-]{1,64}$/);
const count = z.int().min(0).max(10_000);

export const checkInSchema = z.object({
  id: name.describe('Tells repeats apart'),
  timeMs: timeMs.describe('When it was made'),
  kss: z.number().min(1).max(9).nullable().meta({ unit: 'KSS', description: 'Their own rating' }),
  sleep: interval.nullable().describe('Their last sleep. One with no length says that they had none'),
  earlierSleeps: z
    .array(interval)
    .max(MOST_SLEEPS_A_DAY - 1)
    .optional()
    .describe('All their other sleep in the 24 h before, oldest first. Absent if they were asked only for the last'),
  caffeine: z
    .object({
      timeMs: timeMs.describe('When it was taken'),
      doseMg: z.number().min(0).max(2000).meta({ unit: 'mg', description: 'How much' }),
    })
    .nullable()
    .describe('Their last caffeine'),
  reaction: z
    .object({
      device: name.describe('The browser and input used'),
      meanSpeed: z.number().min(0).max(10).meta({ unit: '1/s', description: 'The mean of 1 / reaction time' }),
      lapses: count.describe('Slow responses'),
      falseStarts: count.describe('Responses that came too soon'),
      validStimuli: count.describe('Stimuli that were scored'),
      score: z.number().min(0).max(1).describe('From 0 to 1'),
    })
    .nullable()
    .describe('Their reaction test'),
  mistakenAtMs: timeMs.optional().describe('When they marked it as a mistake'),
});

const byIdentity = (a: CheckIn, b: CheckIn): number => a.timeMs - b.timeMs || byText(a.id, b.id);

/** One of each, oldest first. */
export function mergeCheckIns(checkIns: readonly CheckIn[]): CheckIn[] {
  const merged: CheckIn[] = [];
  for (const checkIn of checkIns.toSorted(byIdentity)) {
    const last = merged.at(-1);
    if (last === checkIn) continue;
    if (last && byIdentity(last, checkIn) === 0) merged[merged.length - 1] = mergeCopies(last, checkIn);
    else merged.push(checkIn);
  }
  return merged;
}

/** An agent of an earlier version sends a check-in back without the parts that it does not know. */
function mergeCopies({ mistakenAtMs: aMs, ...a }: CheckIn, { mistakenAtMs: bMs, ...b }: CheckIn): CheckIn {
  const preference =
    Number(!a.earlierSleeps) - Number(!b.earlierSleeps) || byText(JSON.stringify(a), JSON.stringify(b));
  const answers = preference <= 0 ? a : b;
  const mistakenAtMs = Math.min(aMs ?? Infinity, bMs ?? Infinity);
  return mistakenAtMs === Infinity ? answers : { ...answers, mistakenAtMs };
}
