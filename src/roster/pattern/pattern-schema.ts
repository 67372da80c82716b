import { z } from 'zod';
import { calendarDay } from '../../files/fields.js';
import { titleKey } from '../../files/tables/match-columns.js';
import { shiftCodesSchema } from '../../files/tables/shift-codes.js';
import { NAMED_PATTERNS, type Rotation } from './named-patterns.js';

const PATTERN_NAMES = Object.keys(NAMED_PATTERNS).join(', ');
const MAX_CYCLE_CHARACTERS = 4000;

const id = z.string().trim().min(1);

const rotation = z.string().transform((name, context): Rotation => {
  const named = Object.entries(NAMED_PATTERNS).find(([known]) => titleKey(known) === titleKey(name));
  if (!named)
    context.addIssue({ code: 'custom', message: `is not a known pattern. Use ${PATTERN_NAMES}, or give a cycle.` });
  return named?.[1] ?? z.NEVER;
});

const cycle = z.string().trim().min(1).max(MAX_CYCLE_CHARACTERS);

const crew = z.strictObject({
  operators: z.array(id).min(1).describe("The crew's operators, such as [op-17, op-18]."),
  offsetDays: z.int().optional().describe('How many days after start this crew begins the cycle.'),
  cycle: cycle.optional().describe("This crew's own cycle, as for a crew that works only nights."),
  console: id.optional().describe('The console that the crew works.'),
});

const override = z.strictObject({
  operator: id.describe('Whose days change.'),
  date: calendarDay.describe('The day that changes, such as 2027-01-05.'),
  until: calendarDay.optional().describe('The last day that changes, if there are several.'),
  shift: id.optional().describe('What is worked instead: a code, hours such as 06:00-14:00, or off.'),
  add: id.optional().describe('What is worked as well, as for a call-out: a code or hours.'),
  console: id.optional().describe('The console for this duty.'),
});

export const patternSchema = z.strictObject({
  pattern: rotation.optional().describe(`One of ${PATTERN_NAMES}.`),
  cycle: cycle.optional().describe('A code for each day, with - for a day off, such as DDNN---- or "E1 E1 L2 L2 - -".'),
  start: calendarDay.describe(
    'The first day of the roster, on which the first crew begins the cycle, such as 2027-01-04.',
  ),
  until: calendarDay.optional().describe('The last day of the roster. Leave it out for one without end.'),
  codes: shiftCodesSchema.optional(),
  crews: z.record(z.string(), crew).describe('Each crew by name, such as A: { operators: [op-17] }.'),
  overrides: z.array(override).default([]).describe('Swaps, leave, overtime and call-outs.'),
});

export type Pattern = z.output<typeof patternSchema>;
