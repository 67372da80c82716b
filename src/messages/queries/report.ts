import { z } from 'zod';
import { alarmEventSchema } from '../alarm.js';
import { commandReplySchema } from '../command.js';
import { type Entry, entrySchema } from '../entries.js';
import { amount, amountOrNull, level } from '../fields.js';
import { agent, console, maybeNumber, maybeText, operator, span } from './fields.js';

const alarmEpisode = z.object({
  ...alarmEventSchema.pick({ type: true, severity: true, priority: true }).shape,
  alarm: z.string().describe('Names the alarm in commands'),
  operator: maybeText.describe('Whom it concerns'),
  console,
  message: z.string().describe('What was wrong'),
  state: z.string().describe('Its latest state'),
  raisedMs: z.number().describe('When it left normal'),
  acknowledgedMs: maybeNumber.describe('When it was acknowledged'),
  acknowledgedBy: maybeText.describe('Who acknowledged it'),
  shelvedMs: maybeNumber.describe('When it was first shelved'),
  clearedMs: maybeNumber.describe('When its cause went. Null while that stands'),
  endedMs: maybeNumber.describe('When it was normal again, which also needs an acknowledgement'),
  notes: z.array(z.string()).describe('What people noted on it'),
});
export const alarms = z
  .array(alarmEpisode)
  .describe('Each alarm and notice that stood in the range, with all that has become of it since');

const summary = z.object({
  peakKss: amountOrNull('KSS').describe('The highest sleepiness'),
  peakMs: maybeNumber.describe('When that was'),
  level: level.describe('The highest level that was published'),
  minutesAt: z.record(level, amount('min')).describe('Time at each level'),
  minutesWithoutData: amount('min').describe('Time with no estimate, as when the agent was down'),
});

const shiftSummary = z.object({ ...span, operator, console, ...summary.shape });
export const shifts = z
  .array(shiftSummary)
  .describe('Stays at a console, with breaks of up to 4 h joined, cut to the range');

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

const spans = (what: string) => z.array(z.object(span)).describe(what);
const person = {
  operator,
  name: z.string().describe('Their name, or else their id'),
  crew: maybeText.describe('Their crew'),
};

const finding = z.object({
  startMs: z.number().describe('From when the limit was exceeded'),
  endMs: z.number().describe('The end of that shift'),
  rule: z.string().describe("The rule's id"),
  limit: z.number().describe('A maximum, or for a rule on rest a minimum'),
  value: z.number().describe('Reached by the end of the shift'),
  unit: z.enum(['hours', 'shifts']).describe('Of both'),
  message: z.string().describe('The excess, in words'),
  deviations: z
    .array(z.object({ ...span, reason: z.string().describe('Why it was needed') }))
    .describe('Those in the config that touch it. Any that a supervisor recorded are among the entries'),
});

/** It is stored in this form, so it holds nothing of a voice or a check-in. */
const duty = z.object({
  ...span,
  ...person,
  consoles: z.array(z.string()).describe('Where it was planned or worked'),
  isOwn: z.boolean().describe("Some of it was at this agent's consoles, so this agent knows it best"),
  planned: spans("By the roster, before any supervisor's change"),
  worked: spans('By the roster and its changes, corrected by sign-ins, sign-outs and overtime that was heard'),
  observed: spans('The part of that for which there is a sign-in or speech'),
  levels: z
    .array(
      z.object({
        ...span,
        console,
        level: level.describe('As it was published'),
        kss: amountOrNull('KSS').describe('The highest sleepiness'),
        peakMs: z.number().describe('When that was'),
      }),
    )
    .describe('Each stretch at one level'),
  limitsChecked: z.boolean().describe('False with no hours rules or no roster, when having no findings means nothing'),
  findings: z.array(finding).describe('Each limit on hours that it exceeded'),
});

export const reportSchema = z.object({
  agent,
  nowMs: z.number().describe("The agent's time"),
  keptFromMs: z.number().describe('It has no record of shifts before this'),
  logFromMs: z.number().describe('Before this it has no notices, faults, commands or check-in alarms'),
  consoles: z
    .array(
      z.object({
        console,
        name: z.string().describe('Its name, or else its id'),
        agent,
        ...summary.shape,
        gaps: spans('When it gave no estimates'),
        shifts,
      }),
    )
    .describe("Shifts and time at each level. A console has its most tired person's level, or unknown when empty"),
  otherConsoles: z
    .array(z.object({ agent: z.string().describe('Its agent'), console }))
    .describe('Those of other agents at which someone was rostered in the range'),
  people: z.array(z.object(person)).describe('Everyone whom an alarm, action or entry concerns'),
  duties: z.array(duty).describe('Each whole shift that touches the range, of anyone who works at these consoles'),
  entries: z
    .array(z.object({ operator, entry: (entrySchema as z.ZodType<Entry>).describe('What was recorded') }))
    .describe('Changes to the roster, deviations and mitigations'),
  alarms,
  actions: z.array(action).describe('Commands, obeyed or not'),
  rules: z
    .object({
      name: z.string().describe("The rule set's name"),
      caveat: maybeText.describe('Which of its figures nobody has checked'),
      shortOfHistory: z.array(z.string()).describe('Rules that count more earlier duty than is known'),
    })
    .nullable()
    .describe('The hours rules now in force'),
  erasuresMs: z.array(z.number()).describe("When a person's records were erased, which takes their shifts out"),
  holds: z.array(maybeText).describe('Who is under a legal hold. Null is everyone'),
});

export type AgentReport = z.output<typeof reportSchema>;
export type DutySummary = z.output<typeof duty>;
export type KeptFinding = z.output<typeof finding>;
export type Summary = z.output<typeof summary>;
export type AlarmEpisode = z.output<typeof alarmEpisode>;
export type ShiftSummary = z.output<typeof shiftSummary>;
export type ActionTaken = z.output<typeof action>;
