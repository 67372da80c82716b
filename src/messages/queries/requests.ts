import { z } from 'zod';
import { type Interval, MS_PER_DAY } from '../../models/time.js';

const LAST_TIME_MS = Date.UTC(2200, 0);

/** A leap year, and the hour that a change of the clocks may add. */
export const LONGEST_REPORT_DAYS = 367;

const timeMs = z.int().min(0).max(LAST_TIME_MS);
const range = { startMs: timeMs.describe('The start of the range'), endMs: timeMs.describe('Its end') };
const operator = z.string().min(1).max(128).describe('The person');
const query = <Word extends string>(word: Word): z.ZodLiteral<Word> => z.literal(word).describe('What to ask');

const upToDays = (days: number): z.core.$ZodCheck<Interval> =>
  z.refine<Interval>(
    ({ startMs, endMs }) => endMs > startMs && endMs - startMs <= days * MS_PER_DAY,
    `endMs must be after startMs, by at most ${days * 24} h`,
  );

export const querySchema = z.discriminatedUnion('query', [
  z.strictObject({ query: query('timeline'), operator, ...range }).check(upToDays(35)),
  z
    .strictObject({
      query: query('cover'),
      ...range,
      console: z.string().min(1).max(128).optional().describe('Only those who are qualified for it are ranked'),
      for: operator.optional().describe('Whose shift it was. They are not ranked'),
    })
    .check(upToDays(2)),
  z.strictObject({ query: query('staffing'), ...range }).check(upToDays(35)),
  z.strictObject({ query: query('report'), ...range }).check(upToDays(LONGEST_REPORT_DAYS)),
  z.strictObject({ query: query('current') }),
  z.strictObject({ query: query('learning') }),
  z.strictObject({ query: query('kept'), operator }),
]);

export type Query = z.output<typeof querySchema>;

export const problemsOf = ({ issues }: z.ZodError): string =>
  issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ');
