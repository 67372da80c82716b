import { z } from 'zod';
import { durationMs, timeOfDayMs } from '../../files/fields.js';
import { type HoursRules, MARKS } from '../../models/hours/rules.js';
import { modulo } from '../../models/schedule/spans.js';
import { MS_PER_DAY } from '../../models/time.js';

const text = z.string().trim().min(1).max(500);
const mark = z.enum(MARKS).describe('Use confirmed, second-hand or recalled.');
const hours = durationMs('1m', '180d').describe('A duration such as 65h.');
const window = durationMs('1h', '180d').describe('The length of the sliding window, such as 7d.');
const setRest = durationMs('1h', '30d').describe('The time off that ends a work set, such as 36h.');
const optionalHours = durationMs('0m', '30d').prefault('0h');
const shiftLimit = z.int().min(1).max(1000).describe('A number of shifts.');
const nights = z.int().min(0).max(1000).default(0);
const flag = z.boolean().default(false);

const ruleOfKind = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.strictObject({
    id: z
      .string()
      .regex(/^[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, ".", "_" or "-".')
      .describe('A short name for findings and deviations, such as hours-in-7-days.'),
    kind: z.literal(kind),
    description: text.describe('The rule in plain words.'),
    citation: text.describe('Where the figure comes from.'),
    mark,
    applies: z.enum(['always', 'normal', 'outage']).default('always'),
    ...shape,
  });

const restart = z
  .strictObject({ rest: setRest, afterDayShifts: z.int().min(0).max(30).default(0), mark: mark.optional() })
  .transform(({ rest, ...others }) => ({ ...others, restMs: rest }));

const longShifts = z
  .strictObject({ count: shiftLimit, longerThan: hours })
  .transform(({ count, longerThan }) => ({ count, longerThanMs: longerThan }));

const shiftFilter = z
  .strictObject({ nightsOnly: flag, longerThan: optionalHours })
  .transform(({ nightsOnly, longerThan }) => ({ nightsOnly, longerThanMs: longerThan }));

const neverReached = (key: string, than: string): { path: string[]; message: string } => ({
  path: [key],
  message: `must be shorter than ${than}, or the rule means nothing.`,
});

const ruleSchema = z.discriminatedUnion('kind', [
  ruleOfKind('hours-in-window', { limit: hours, window, restart: restart.optional() })
    .refine(({ limit, window }) => limit < window, neverReached('limit', 'the window'))
    .transform(({ limit, window, ...rule }) => ({ ...rule, limitMs: limit, windowMs: window })),
  ruleOfKind('weekly-average', {
    limit: durationMs('1h', '167h').describe('Hours a week, such as 48h.'),
    window,
  }).transform(({ limit, window, ...rule }) => ({ ...rule, limitMs: limit, windowMs: window })),
  ruleOfKind('hours-in-set', { limit: hours, rest: setRest, ifNights: nights }).transform(
    ({ limit, rest, ...rule }) => ({ ...rule, limitMs: limit, restMs: rest }),
  ),
  ruleOfKind('shift-length', { limit: hours, nightsOnly: flag }).transform(({ limit, ...rule }) => ({
    ...rule,
    limitMs: limit,
  })),
  ruleOfKind('shifts-in-set', {
    limit: shiftLimit,
    rest: setRest,
    nightsOnly: flag,
    longerThan: optionalHours,
    ifShifts: longShifts.optional(),
  }).transform(({ rest, longerThan, ...rule }) => ({ ...rule, restMs: rest, longerThanMs: longerThan })),
  ruleOfKind('shifts-in-days', {
    limit: shiftLimit,
    days: z.int().min(1).max(180),
    nightsOnly: flag,
    longerThan: optionalHours,
  }).transform(({ longerThan, ...rule }) => ({ ...rule, longerThanMs: longerThan })),
  ruleOfKind('rest-between-shifts', {
    minimum: hours,
    aroundNights: flag,
    afterLongerThan: optionalHours,
    afterDayShift: flag,
    before: shiftFilter.prefault({}),
    splitWithin: optionalHours,
  }).transform(({ minimum, afterLongerThan, splitWithin, ...rule }) => ({
    ...rule,
    minimumMs: minimum,
    afterLongerThanMs: afterLongerThan,
    splitWithinMs: splitWithin,
  })),
  ruleOfKind('rest-after-hours', { minimum: hours, worked: hours, window, restart: restart.optional() })
    .refine(({ worked, window }) => worked < window, neverReached('worked', 'the window'))
    .transform(({ minimum, worked, window, ...rule }) => ({
      ...rule,
      minimumMs: minimum,
      workedMs: worked,
      windowMs: window,
    })),
  ruleOfKind('rest-after-set', { minimum: hours, rest: setRest, ifNights: nights, ifWorked: optionalHours })
    .refine(({ rest, minimum }) => rest < minimum, neverReached('rest', 'the minimum'))
    .transform(({ minimum, rest, ifWorked, ...rule }) => ({
      ...rule,
      minimumMs: minimum,
      restMs: rest,
      ifWorkedMs: ifWorked,
    })),
  ruleOfKind('long-rest', { rest: setRest, window })
    .refine(({ rest, window }) => rest < window, neverReached('rest', 'the window'))
    .transform(({ rest, window, ...rule }) => ({ ...rule, restMs: rest, windowMs: window })),
]);

const timeOfDay = z
  .strictObject({
    from: timeOfDayMs,
    to: timeOfDayMs,
    atLeast: durationMs('1m', '12h').optional(),
    mostly: z.boolean().optional(),
  })
  .refine(({ atLeast, mostly }) => atLeast !== undefined || mostly, 'needs atLeast, such as 3h, or mostly: true.')
  .refine(
    ({ from, to, atLeast = 1 }) => atLeast <= modulo(to - from, MS_PER_DAY),
    neverReached('atLeast', 'the time between from and to'),
  )
  .transform(({ from, to, atLeast = 0, mostly }) => ({ fromMs: from, toMs: to, atLeastMs: atLeast, mostly }));

/** A rule set as its YAML file writes it. */
export const hoursRulesSchema = z
  .strictObject({
    name: text.describe('The name of the rule set.'),
    countsHandover: z.boolean().default(true),
    longestBreak: durationMs('0m', '4h').prefault('2h'),
    night: timeOfDay.prefault({ from: '22:00', to: '06:00', atLeast: '3h' }),
    day: timeOfDay.optional(),
    rules: z
      .array(ruleSchema)
      .min(1)
      .max(200)
      .superRefine((rules, context) => {
        for (const [index, { id }] of rules.entries()) {
          if (rules.findIndex((rule) => rule.id === id) === index) continue;
          context.addIssue({ code: 'custom', path: [index, 'id'], message: `"${id}" is used twice. Rename one.` });
        }
      })
      .describe('One item for each limit.'),
  })
  .transform(({ longestBreak, ...rules }): HoursRules => ({ ...rules, longestBreakMs: longestBreak }));
