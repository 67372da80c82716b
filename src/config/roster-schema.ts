import { z } from 'zod';
import { DATE_ORDERS } from '../files/tables/date-text.js';
import { shiftCodesSchema } from '../files/tables/shift-codes.js';
import { isTimezone } from '../models/zones.js';

const file = z.string().min(1);
const title = (what: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().describe(`The column with ${what}.`);

const dateOrder = z
  .enum(DATE_ORDERS)
  .optional()
  .describe('How to read a date such as 05/01/2027. Needed only when no date in the file settles it.');
const sheet = z.string().min(1).optional().describe('The one sheet to read from a workbook, by name.');
const ignoreColumns = z.array(z.string().min(1)).optional().describe('Titles of columns that must not be read.');

export const STATUS_MEANINGS = ['works', 'dropped', 'swapped', 'open', 'leave', 'sick'] as const;

export const rosterSettingsSchema = z
  .strictObject({
    file: file.describe('The roster: a list or grid (CSV, XLSX), a calendar (ICS) or a pattern (YAML).'),
    sheet,
    columns: z
      .strictObject({
        operator: title("the operator's id"),
        start: title('the start, with or without its date'),
        end: title('the end, with or without its date'),
        date: title('the date of the shift'),
        endDate: title('the date on which the shift or leave ends'),
        code: title('the shift code'),
        console: title('the console'),
        timezone: title('the time zone of a duty away from the site'),
        status: title('whether the shift is worked'),
        coveredBy: title('who works the shift instead'),
        name: title("the person's display name"),
        crew: title('their crew'),
        consoles: title('the consoles that they are qualified for'),
        until: title('their last day at the site'),
      })
      .optional()
      .describe('Column titles that are not recognised by themselves.'),
    ignoreColumns,
    statuses: z
      .record(z.string().min(1), z.enum(STATUS_MEANINGS))
      .optional()
      .describe('What the words in a status column mean, such as { Bid won: works, Stood down: dropped }.'),
    codes: shiftCodesSchema.optional(),
    dateOrder,
    nightsFiledUnder: z
      .enum(['start', 'end'])
      .optional()
      .describe('Whether a shift across midnight stands under the day it starts (the default) or the day it ends.'),
    calendarOperator: z
      .string()
      .min(1)
      .optional()
      .describe("For one person's calendar: the operator whom all its events belong to."),
    calendarTitle: z
      .string()
      .includes('{operator}', 'must contain {operator}.')
      .optional()
      .describe('Where the titles of events name the person, such as "{operator} covers *". A * stands for any text.'),
  })
  .describe('Who works when. Without a roster no estimate is ever normal.');

export type RosterSettings = z.infer<typeof rosterSettingsSchema>;

export const logSettingsSchema = z.strictObject({
  file: file.describe('The log, as CSV or XLSX, or a folder of them, each named after its person.'),
  sheet,
  operator: z.string().min(1).optional().describe('Whose log it is, if no column says.'),
  columns: z
    .strictObject({
      operator: title("the operator's id"),
      start: title('the start, with or without its date'),
      end: title('the end, with or without its date'),
      date: title('the date of the night'),
      endDate: title('the date of waking'),
      timezone: title("the row's time zone"),
      stage: title('the sleep stage'),
      asleep: title('the time spent asleep'),
      awake: title('the time spent awake'),
    })
    .optional()
    .describe('Column titles that are not recognised by themselves.'),
  ignoreColumns,
  timezone: z
    .string()
    .refine(isTimezone, 'must be an IANA name such as America/Chicago.')
    .optional()
    .describe("The zone of times that name none, if it is not the site's."),
  dateOrder,
  nightsFiledUnder: z
    .enum(['start', 'end'])
    .optional()
    .describe('Whether a sleep across midnight stands under the day it starts, as in a diary, or the day it ends.'),
});

export type LogSettings = z.infer<typeof logSettingsSchema>;
