import { z } from 'zod';
import { ACTIONS, type Action, type EntryAction } from '../models/actions.js';
import { MOST_RULES } from './entries.js';
import { ABSENCE_TYPES, LONGEST_ENTRY_TEXT, MITIGATION_TYPES } from './entry-kinds.js';
import { amount, name, type PayloadOf, prose } from './fields.js';
import { stampSchema } from './header.js';

/** Transports refuse anything longer before they parse it. */
export const MAX_COMMAND_BYTES = 4096;

/** The keys in which people type a time in the site's zone. */
export const TIME_KEYS = ['from', 'to', 'returnFrom', 'returnTo'];

export const CONSOLE_TAKEN = 'somebody else is at this console';

const text = (longest: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(longest)
    .regex(/^\P{Cc}*$/u, 'must be one line of text');

const common = {
  id: text(128).optional().describe('Comes back in the reply. A repeat of an id is not carried out again'),
  time: z.iso
    .datetime({ offset: true, error: 'give the time of sending with its zone, like 2027-01-05T05:40:00Z' })
    .describe('When it was sent, with its zone, so that a stale one can be told'),
  by: text(128).optional().describe('Who acts'),
  note: text(1000).optional().describe('Why'),
};
const alarm = text(256).describe('The alarm, such as fatigue/op-17');
const action = <Word extends Action>(word: Word): z.ZodLiteral<Word> => z.literal(word).describe('What to do');

const moment = z.union(
  [z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: z.TimePrecision.Minute })],
  'give a time with its zone, like 2027-01-05T18:00-06:00',
);
const entry = {
  operator: text(128).describe('Whom it is about'),
  ...common,
  id: common.id.describe("Comes back in the reply, and is the entry's id, by which it can be undone"),
  by: text(128).describe('Who records it'),
  note: text(LONGEST_ENTRY_TEXT).optional().describe('Kept with the entry. Leave out health details'),
};
const period = { from: moment.describe('Its start'), to: moment.describe('Its end') };
const duty = { ...entry, ...period, at: text(128).optional().describe('The console. The default is this one') };

const entryCommands = [
  z.strictObject({ action: action('absence'), ...entry, ...period, type: z.enum(ABSENCE_TYPES).describe('Why') }),
  z.strictObject({ action: action('cover'), ...duty }),
  z.strictObject({ action: action('holdover'), ...duty }),
  z.strictObject({
    action: action('swap'),
    ...entry,
    ...period,
    with: text(128).describe("Who takes the operator's duty in that period"),
    returnFrom: moment.optional().describe('The start of the duty that the operator takes from them in return'),
    returnTo: moment.optional().describe('Its end'),
  }),
  z.strictObject({
    action: action('deviation'),
    ...entry,
    ...period,
    reason: text(LONGEST_ENTRY_TEXT).describe('Why it is needed'),
    approver: text(128).describe('Who approved it'),
    countermeasures: text(LONGEST_ENTRY_TEXT).describe('What is done to offset it'),
    rules: z.array(text(128)).min(1).max(MOST_RULES).optional().describe('The rules set aside. The default is all'),
  }),
  z.strictObject({
    action: action('mitigation'),
    ...entry,
    type: z.enum(MITIGATION_TYPES).describe('What was done'),
    from: moment.optional().describe('The default is now'),
    to: moment.optional().describe('Its end, if it has one'),
  }),
  z.strictObject({ action: action('undo'), ...entry, id: common.id, entry: text(128).describe("The entry's id") }),
] as const;

export const commandSchema = z
  .discriminatedUnion(
    'action',
    [
      z.strictObject({
        action: action('sign-in'),
        operator: text(128).describe('Someone in the config or the roster'),
        join: z.boolean().default(false).describe('Relieve nobody, and leave no other console'),
        ifFree: z.boolean().optional().describe('Refuse it if somebody else is at the console'),
        ...common,
      }),
      z.strictObject({
        action: action('sign-out'),
        operator: text(128).optional().describe('The default is everyone here'),
        ...common,
      }),
      z.strictObject({
        action: action('acknowledge'),
        alarm: alarm.optional().describe('The default is every alarm here'),
        ...common,
      }),
      z.strictObject({
        action: action('shelve'),
        alarm,
        minutes: z
          .number()
          .positive()
          .default(60)
          .meta({ unit: 'min', description: 'How long, up to alarms.longestShelve' }),
        ...common,
      }),
      z.strictObject({ action: action('unshelve'), alarm, ...common }),
      z.strictObject({ action: action('note'), alarm, ...common, note: text(1000).describe('What was done about it') }),
      z.strictObject({
        action: action('upset'),
        minutes: amount('min').min(0).describe('How long, up to 240; 0 ends it'),
        ...common,
      }),
      ...entryCommands,
    ],
    `send an object whose action is one of ${ACTIONS.join(', ')}`,
  )
  .describe(`What you send to a console, in at most ${MAX_COMMAND_BYTES} bytes`);

export const commandReplySchema = stampSchema
  .extend({
    id: name.nullable().describe("The command's id, if it had one"),
    action: z.enum(ACTIONS).nullable().describe('What was asked for'),
    accepted: z.boolean().describe('Whether it was carried out'),
    reason: prose.nullable().describe('Why it was not'),
  })
  .describe('The answer to a command');

/** Even an invalid command gets its id back, or its sender could not tell whose refusal it is. */
export const commandIdOf = (command: unknown): string | undefined =>
  z.object({ id: common.id }).safeParse(command).data?.id;

export type Command = z.output<typeof commandSchema>;
export type EntryCommand = Extract<Command, { action: EntryAction }>;

/**
 * What a transport hands over: the command as it came, unchecked, or its own reason for refusing it. `page` is someone
 * signed in on this agent's own pages.
 */
export type CommandDelivery = { readonly console: string; readonly via: 'mqtt' | 'sparkplug' | 'page' } & (
  | { readonly command: unknown }
  | { readonly refusal: string }
);

export type CommandReply = PayloadOf<typeof commandReplySchema>;
