import { z } from 'zod';
import { InputError } from '../errors.js';
import { parsedText, timeOfDayMs } from '../files/fields.js';
import { weekdayNamed } from '../files/tables/date-text.js';

const weekday = parsedText((typed) => {
  const day = weekdayNamed(typed.trim());
  if (day === undefined) throw new InputError(`"${typed}" is not a day of the week. List them like [Mon, Tue].`);
  return day;
});

export const staffedSchema = z
  .array(
    z.strictObject({
      from: timeOfDayMs.describe('A local time of day, such as "06:00".'),
      to: timeOfDayMs.describe('One that is not after from is on the next day.'),
      days: z
        .array(weekday)
        .min(1)
        .optional()
        .describe('Those on which it starts, as in [Mon, Tue]. The default is all.'),
    }),
  )
  .max(21)
  .describe(
    'When it should have someone. At other times it is not called unstaffed. The default is always, and [] is never.',
  );

/** Times are since midnight, and Sunday is day 0. */
export type StaffedHours = z.output<typeof staffedSchema>;
