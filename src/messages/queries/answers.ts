import { z } from 'zod';
import { alarmEventSchema } from '../alarm.js';
import { commandReplySchema } from '../command.js';
import { estimateSchema } from '../estimate.js';
import { amount, amountOrNull, level, quality } from '../fields.js';
import { forecastLimitSchema, forecastPointSchema, forecastSchema } from '../forecast.js';
import { keptSchema } from './kept.js';
import { staffingSchema } from './staffing.js';

// A key that ends in Ms is in milliseconds, and a time counts from 1970 UTC.

const span = { startMs: z.number().describe('Its start'), endMs: z.number().describe('Its end') };
const maybeNumber = z.number().nullable();
const maybeText = z.string().nullable();
const console = z.string().describe('The console');
const operator = z.string().describe('The person');
const agent = z.string().describe('The agent that answers');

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

const alarmEpisode = z.object({
  ...alarmEventSchema.pick({ type: true, severity: true, priority: true }).shape,
  alarm: z.string().describe('Names the alarm in commands'),
  operator: maybeText.describe('Whom it concerns'),
  console,
  message: z.string().describe('What was wrong'),
  state: z.string().describe('Its last state in the range'),
  raisedMs: z.number().describe('When it left normal'),
  acknowledgedMs: maybeNumber.describe('When it was acknowledged'),
  acknowledgedBy: maybeText.describe('Who acknowledged it'),
  endedMs: maybeNumber.describe('When it was normal again'),
  notes: z.array(z.string()).describe('What people noted on it'),
});
const alarms = z.array(alarmEpisode).describe('Each alarm and notice, from being raised until it or the range ended');

const summary = z.object({
  peakKss: amountOrNull('KSS').describe('The highest sleepiness'),
  peakMs: maybeNumber.describe('When that was'),
  level: level.describe('The highest level that was published'),
  minutesAt: z.record(level, amount('min')).describe('Time at each level'),
  minutesWithoutData: amount('min').describe('Time with no estimate, as when the agent was down'),
});

const shiftSummary = z.object({ ...span, operator, console, ...summary.shape });
const shifts = z.array(shiftSummary).describe('Stays at a console, with breaks of up to 4 h joined, cut to the range');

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

const action = z.object({
  timeMs: z.number().describe('When it came'),
  console,
  operator: maybeText.describe('Whom it concerns'),
  action: maybeText.describe('What was asked for'),
  alarm: maybeText.describe('The alarm that it names'),
  minutes: amountOrNull('min').describe('The length of a shelving or an upset'),
  by: maybeText.describe('Who acted'),
  note: maybeText.describe('Their note'),
  ...commandReplySchema.pick({ accepted: true, reason: true }).shape,
});

const report = z.object({
  consoles: z
    .array(z.object({ console, agent, ...summary.shape, shifts }))
    .describe("Shifts and time at each level. A console has its most tired person's level, or unknown when empty"),
  alarms,
  actions: z.array(action).describe('Commands, obeyed or not'),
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
      }),
    )
    .describe('The status of each voice model that the agent learns'),
});

export const ANSWER_SCHEMAS = {
  timeline,
  cover,
  report,
  current,
  learning,
  kept: keptSchema,
  staffing: staffingSchema,
};

export type Answers = { [Name in keyof typeof ANSWER_SCHEMAS]: z.output<(typeof ANSWER_SCHEMAS)[Name]> };
export type Timeline = Answers['timeline'];
export type Cover = Answers['cover'];
export type ShiftReport = Answers['report'];
export type Current = Answers['current'];
export type Learning = Answers['learning'];
export type Summary = z.output<typeof summary>;
export type HistoryPoint = z.output<typeof historyPoint>;
export type AlarmEpisode = z.output<typeof alarmEpisode>;
export type ShiftSummary = z.output<typeof shiftSummary>;
export type DutyBand = z.output<typeof dutyBand>;
export type CoverCandidate = z.output<typeof coverCandidate>;
export type ActionTaken = z.output<typeof action>;
