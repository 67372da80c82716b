import { z } from 'zod';
import { InputError } from '../errors.js';
import { LONGEST_NAME } from '../models/directory.js';
import { parseClockTime } from './tables/clock-text.js';
import { dayOf, dependsOnOrder, parseWrittenDate } from './tables/date-text.js';
import { parseDurationMs } from './time-text.js';

/** Text that `parse` turns into a value. Its InputError becomes the problem on that line. */
export const parsedText = <Value>(parse: (text: string) => Value): z.ZodType<Value, string> =>
  z.string().transform((text, context) => {
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: 'custom', message: error.message, input: text });
      return z.NEVER;
    }
  });

/** A duration such as `30m`, read as milliseconds. */
export const durationMs = (shortest: string, longest: string): z.ZodType<number, string> =>
  parsedText((text) => {
    const ms = parseDurationMs(text);
    if (ms >= parseDurationMs(shortest) && ms <= parseDurationMs(longest)) return ms;
    throw new InputError(`${text} is out of range. Give a duration from ${shortest} to ${longest}.`);
  });

export const timeOfDayMs = parsedText((typed) => {
  const time = parseClockTime(typed.trim());
  if (time && time.offsetMs === undefined) return time.sinceMidnightMs;
  throw new InputError(`"${typed}" is not a local time of day. Write it like 22:30.`);
});

/** An id that becomes one level of an MQTT topic. */
export const topicId = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u,
    'must be 1 to 64 letters, digits, spaces, ".", "_" or "-", because it becomes part of a topic.',
  );

/** Text that people read in place of an id. */
export const displayName = z
  .string()
  .trim()
  .min(1)
  .max(LONGEST_NAME)
  .regex(/^\P{Cc}*$/u, 'must be one line of text.');

/** Gives the wall time at which the date begins. */
export const calendarDay = parsedText((text) => {
  const date = parseWrittenDate(text.trim());
  const dayMs = date?.rest === '' && !dependsOnOrder(date) ? dayOf(date, 'dmy') : undefined;
  if (dayMs === undefined) throw new InputError('is not a date. Write it like 2027-01-05.');
  return dayMs;
});

export const port = z.int().min(1).max(65_535);

export const optionalFile = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().describe(description);
