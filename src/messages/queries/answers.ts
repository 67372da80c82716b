import { z } from 'zod';
import { estimateSchema } from '../estimate.js';
import { amount, amountOrNull, level, quality } from '../fields.js';
import { forecastLimitSchema, forecastPointSchema, forecastSchema } from '../forecast.js';
import { agent, console, maybeNumber, maybeText, operator, span } from './fields.js';
import { keptSchema } from './kept.js';
import { alarms, reportSchema, shifts } from './report.js';
import { staffingSchema } from './staffing.js';

const historyPoint = z.object({
  ...span,
  console,
  operator: maybeText.describe('Null while nobody was on duty'),
  peakMs: z.number().describe('When kss was highest. The values are from then'),
  ...estimateSchema.pick({
    level: true,
    quality: true,
    kss: true,
    kssLow: true,
    kssHigh: true,
    rosterKss: true,
    scheduleKss: true,
    checkInAdjustment: true,
  }).shape,
});

const dutyBand = z.object({
  ...span,
  kind: z
    .enum(['rostered', 'observed', 'assumed'])
    .describe('Observed is a sign-in or speech outside the roster. The estimate adds assumed duty, on the safe side'),
});
const sleepBand = z.object({ ...span, basis: z.enum(['assumed', 'reported']).describe('How it is known') });

const timeline = z.object({
  operator,
  known: z.boolean().describe('False when the agent has not heard of them'),
  nowMs: z.number().describe("The agent's time"),
  console: maybeText.describe('Where they are working now'),
  points: z
    .array(historyPoint)
    .describe('Past estimates, each for up to 5 min at one level and quality. Time between them has no data'),
  reasons: maybeText.describe('Those of the last of the points. Null where they were not kept'),
  duties: z.array(dutyBand).describe('Rostered, observed and assumed duty'),
  sleeps: z.array(sleepBand).describe('Assumed and reported sleep, without what check-ins said'),
  forecast: z
    .array(forecastPointSchema.omit({ time: true }).extend({ timeMs: z.number().describe('The moment forecast') }))
    .describe('From now, whatever the range'),
  forecastQuality: quality.describe('As in the estimate'),
  hoursLimits: z
    .array(forecastLimitSchema.omit({ time: true }).extend({ timeMs: z.number().describe('When the limit is passed') }))
    .nullable()
    .describe('As in the forecast'),
  hoursRulesShortOfHistory: forecastSchema.shape.hoursRulesShortOfHistory.describe('As in the forecast'),
  shifts,
  alarms,
});

/** As `Candidate` in the planning library, without the person's later shifts. */
const coverCandidate = z.object({
  rank: z.number().describe('From 1'),
  operator,
  shift: z
    .object({
      ...span,
      peakKss: amount('KSS').describe('The highest sleepiness'),
      peakTimeMs: z.number().describe('When that is'),
      level: level.describe('The highest level'),
      quality: quality.describe('As in the estimate'),
      hoursHigh: amount('h').describe('Time at high or above'),
      sleepBeforeHours: amount('h').describe('Sleep before the shift'),
      reasons: z.array(z.string()).describe('Why, in words'),
    })
    .describe('How the shift would go for them'),
  restBeforeHours: amountOrNull('h').describe('Time off before it. Null where no duty is known'),
  restAfterHours: amountOrNull('h').describe('Time off after it. Null where no duty is known'),
  shortRest: z.boolean().describe('Either rest is too short'),
  sleepLostHours: amount('h').describe('Sleep that it would cost, over the next days'),
  nextRiseKss: amount('KSS').describe('The largest rise that it would cause in their own next shifts'),
  nextDaysKnown: z.boolean().describe('False if the roster stops within the next days'),
  limits: z
    .array(
      z.object({
        ruleId: z.string().describe("The rule's id"),
        atMs: z.number().describe('When the limit is passed'),
        message: z.string().describe('The limit, in words'),
      }),
    )
    .describe('Limits on hours that taking the shift would exceed, or exceed by more'),
});

const cover = z.object({
  limitsChecked: z.boolean().describe('False with no hours rules, when an empty list of limits means nothing'),
  ranked: z.array(coverCandidate).describe("Best first, with each person's peak, rest and limits"),
  unranked: z
    .array(
      z.object({
        operator,
        reason: z.string().describe('Why they are not ranked'),
        binding: z.boolean().describe('False when this agent merely knows nothing of them, so another may rank them'),
      }),
    )
    .describe('The others, with the reason'),
});

export const CURRENT_KINDS = ['estimate', 'crew', 'alarms', 'health', 'forecast'] as const;

const heldMessage = z.object({
  kind: z.enum(CURRENT_KINDS).describe('The last level of its topic'),
  ageMs: z.number().min(0).describe('How long ago it was made'),
  payload: z.unknown().describe('As it was published'),
});
const trendPoint = z.object({ timeMs: z.number().describe('When it was'), kss: amount('KSS').describe('Sleepiness') });

const current = z.object({
  consoles: z
    .array(
      z.object({
        console,
        messages: z.array(heldMessage).describe('The last of each kind'),
        trend: z.array(trendPoint).describe("Its operator's last 3 h"),
      }),
    )
    .describe("Each console's last messages and trend, for a board that has just connected"),
});

const learning = z.object({
  standings: z
    .array(
      z.object({
        agent,
        output: z.enum(['sleepiness', 'reactionSpeed', 'vocalFatigue']).describe('What the model predicts'),
        state: z.enum(['collecting', 'failed', 'promoted', 'demoted']).describe('Only a promoted model is used'),
        examples: z.number().describe('Examples so far'),
        examplesNeeded: z.number().describe('How many more the next test needs'),
        shifts: z.number().describe('The shifts that they come from'),
        tests: z.number().describe('Tests so far'),
        errorWithoutVoice: maybeNumber.describe(
          'Root mean square on held-out shifts, in KSS points or percent of speed',
        ),
        errorWithVoice: maybeNumber.describe(
          'The same with the voice. Both are null before a test, and for vocalFatigue',
        ),
        synthetic: z.boolean().describe('The examples are made up, as in the demo'),
        summary: z.string().describe('The status, in words'),
        hindrance: z.string().optional().describe('Why the agent can gather no examples, such as having no audio'),
      }),
    )
    .describe('The status of each voice model that the agent learns'),
});

export const ANSWER_SCHEMAS = {
  timeline,
  cover,
  report: reportSchema,
  current,
  learning,
  kept: keptSchema,
  staffing: staffingSchema,
};

export type Answers = { [Name in keyof typeof ANSWER_SCHEMAS]: z.output<(typeof ANSWER_SCHEMAS)[Name]> };
export type Timeline = Answers['timeline'];
export type Cover = Answers['cover'];
export type Current = Answers['current'];
export type Learning = Answers['learning'];
export type HistoryPoint = z.output<typeof historyPoint>;
export type DutyBand = z.output<typeof dutyBand>;
export type CoverCandidate = z.output<typeof coverCandidate>;
