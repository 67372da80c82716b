import { z } from 'zod';
import { firstDetails, LONGEST_NAME, MOST_QUALIFICATIONS, type PersonDetails } from '../models/directory.js';
import { LEVELS } from '../models/levels.js';
import { byText } from '../models/names.js';
import { MS_PER_MINUTE } from '../models/time.js';
import type { PayloadOf } from './fields.js';
import { interval, timeMs } from './record-times.js';

/** Time at work from older ones is in the record's `observedDuty`. */
const MOST_SIGN_INS = 20;
const MOST_CONSOLES = 100;
const MOST_SHIFTS = 500;
const MOST_LISTINGS = 20;
export const MOST_ABSENCES = 50;
/** Two agents' clocks may differ by this much. */
export const CLOCK_SKEW_MS = 10 * MS_PER_MINUTE;

const id = z.string().min(1).max(256);
const stampMs = timeMs.describe(
  "Of two entries for one console, the later stamp counts. Only that console's agent writes one",
);

const signInSchema = z.object({
  console: id.describe('Where'),
  startMs: timeMs.describe('When it began'),
  endMs: timeMs.nullable().describe('Null until they sign out, move or are relieved'),
  signedOut: z.boolean().describe('They left for the rest of the shift, whatever the roster says'),
  joined: z.boolean().describe('They relieved nobody, and left no other console'),
});

const shiftSchema = z.object({
  startMs: timeMs.describe('Its start'),
  endMs: timeMs.describe('Its end'),
  place: id
    .nullable()
    .optional()
    .describe('Left out for a shift at this console. Else another console, or null for none'),
  timezone: id.optional().describe("Where it is not the site's"),
});

const rosterSchema = z.object({
  console: id.describe('A console at which they work'),
  stampMs,
  agent: id.describe("That console's agent"),
  knownUntilMs: timeMs.describe('How far ahead the list is complete'),
  shifts: z
    .array(shiftSchema)
    .max(MOST_SHIFTS)
    .describe("Their shifts in that agent's roster, less those that another console lists"),
});

const heldSchema = z.object({
  console: id.describe('Where it was found'),
  stampMs,
  timeMs: timeMs.describe('When'),
  level: z.enum(LEVELS).describe('Their level, for hysteresis'),
  voiceAdjustment: z.number().min(0).max(1).meta({ unit: 'KSS', description: 'What their speech there adds' }),
  shortSleep: z.boolean().default(false).describe("That agent's sleep log keeps their level off normal"),
});

const detail = z.string().min(1).max(LONGEST_NAME);

const listingSchema = z.object({
  agent: id.describe('The agent whose config and roster say so. Only it writes this entry'),
  stampMs: timeMs.describe('Of two entries for one agent, the later stamp counts. So it does where agents disagree'),
  name: detail.optional().describe('Their display name'),
  crew: detail.optional().describe('Their crew'),
  consoles: z.array(detail).max(MOST_QUALIFICATIONS).optional().describe('Those that they are qualified for'),
  until: detail.optional().describe('Their last day at the site, such as 2027-06-30'),
  absences: z
    .array(interval.extend({ kind: z.enum(['sick', 'leave']).describe('Why they are away') }))
    .max(MOST_ABSENCES)
    .describe('Present and coming absences in that roster'),
});

/** The part of an operator's record that lets every agent see the same duty. */
export const sharedDutySchema = z.object({
  signIns: z.array(signInSchema).max(MOST_SIGN_INS).default([]).describe(`The last ${MOST_SIGN_INS}, at any console`),
  rosters: z.array(rosterSchema).max(MOST_CONSOLES).default([]).describe('Their rostered duty, by console'),
  held: z.array(heldSchema).max(MOST_CONSOLES).default([]).describe('What stays with them through a shift, by console'),
  listings: z.array(listingSchema).max(MOST_LISTINGS).default([]).describe('Their details and absences, by agent'),
});

export type SharedDuty = PayloadOf<typeof sharedDutySchema>;
export type SignIn = SharedDuty['signIns'][number];
export type ConsoleRoster = SharedDuty['rosters'][number];
export type SharedShift = ConsoleRoster['shifts'][number];
export type AgentListing = SharedDuty['listings'][number];
export type Held = SharedDuty['held'][number];

/** A console's entry is replaced whole, so that a shift which leaves its roster leaves every copy. */
export const mergeSharedDuty = (copies: readonly SharedDuty[]): SharedDuty => ({
  signIns: mergeSignIns(copies.flatMap(({ signIns }) => signIns)).slice(-MOST_SIGN_INS),
  rosters: latestByConsole(
    copies.flatMap(({ rosters }) => rosters),
    // Retention trims copies of one entry at different times.
    (a, b) => ({
      ...a,
      agent: byText(a.agent, b.agent) > 0 ? a.agent : b.agent,
      knownUntilMs: Math.max(a.knownUntilMs, b.knownUntilMs),
      shifts: distinctShifts([...a.shifts, ...b.shifts]),
    }),
  ),
  held: latestByConsole(
    copies.flatMap(({ held }) => held),
    (a, b) => ({
      ...a,
      timeMs: Math.max(a.timeMs, b.timeMs),
      level: LEVELS.indexOf(a.level) > LEVELS.indexOf(b.level) ? a.level : b.level,
      voiceAdjustment: Math.max(a.voiceAdjustment, b.voiceAdjustment),
      shortSleep: a.shortSleep || b.shortSleep,
    }),
  ),
  listings: combined(
    copies.flatMap(({ listings }) => listings),
    ({ agent }) => agent,
    (a, b) => ((a.stampMs - b.stampMs || byText(listingText(a), listingText(b))) > 0 ? a : b),
  )
    .sort((a, b) => a.stampMs - b.stampMs || byText(a.agent, b.agent))
    .slice(-MOST_LISTINGS),
});

/** The same for two entries that say the same, whoever wrote them. */
export const listingText = ({
  name,
  crew,
  consoles,
  until,
  absences,
}: Omit<AgentListing, 'agent' | 'stampMs'>): string =>
  JSON.stringify([name, crew, consoles, until, absences.map(({ startMs, endMs, kind }) => [startMs, endMs, kind])]);

/** What the agents say of a person. The latest word counts. */
export const sharedDetails = ({ listings }: Pick<SharedDuty, 'listings'>): PersonDetails =>
  firstDetails(listings.toReversed());

/** Oldest first. Of two copies of one sign-in, the earlier end counts. */
export const mergeSignIns = (signIns: readonly SignIn[]): SignIn[] =>
  combined(
    signIns,
    ({ console, startMs }) => `${startMs} ${console}`,
    (a, b) => ({
      ...a,
      endMs: a.endMs === null ? b.endMs : Math.min(a.endMs, b.endMs ?? Infinity),
      signedOut: a.signedOut || b.signedOut,
      joined: a.joined && b.joined,
    }),
  ).sort((a, b) => a.startMs - b.startMs || byText(a.console, b.console));

const shiftKey = ({ startMs, endMs, place = '', timezone = '' }: SharedShift): string =>
  JSON.stringify([startMs, endMs, place, timezone]);

const shiftOrder = (a: SharedShift, b: SharedShift): number =>
  a.startMs - b.startMs || byText(shiftKey(a), shiftKey(b));

/** In the one order that every copy has. */
export const distinctShifts = (shifts: readonly SharedShift[]): SharedShift[] =>
  shifts
    .toSorted(shiftOrder)
    .filter((shift, index, sorted) => index === 0 || shiftOrder(sorted[index - 1] ?? shift, shift) !== 0)
    .slice(-MOST_SHIFTS);

/** Without what was written, or had ended, by `timeMs`. */
export const sharedDutyAfter = ({ signIns, rosters, held, listings }: SharedDuty, timeMs: number): SharedDuty => ({
  signIns: signIns.filter(({ startMs }) => startMs > timeMs),
  rosters: rosters
    .filter(({ stampMs }) => stampMs > timeMs)
    .map((roster) => ({ ...roster, shifts: roster.shifts.filter(({ endMs }) => endMs > timeMs) })),
  held: held.filter(({ stampMs }) => stampMs > timeMs),
  listings: listings.filter(({ stampMs }) => stampMs > timeMs),
});

/** The times that an erasure must come after. */
export const sharedDutyTimes = ({ signIns, rosters, held, listings }: SharedDuty): number[] => [
  ...signIns.map(({ startMs }) => startMs),
  ...[...rosters, ...held, ...listings].map(({ stampMs }) => stampMs),
];

function latestByConsole<Entry extends { readonly console: string; readonly stampMs: number }>(
  entries: readonly Entry[],
  settleTie: (a: Entry, b: Entry) => Entry,
): Entry[] {
  const later = (a: Entry, b: Entry): Entry => (a.stampMs > b.stampMs ? a : b);
  return combined(
    entries,
    ({ console }) => console,
    (a, b) => (a.stampMs === b.stampMs ? settleTie(a, b) : later(a, b)),
  )
    .sort((a, b) => a.stampMs - b.stampMs || byText(a.console, b.console))
    .slice(-MOST_CONSOLES);
}

function combined<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  join: (a: Item, b: Item) => Item,
): Item[] {
  const byKey = new Map<string, Item>();
  for (const item of items) {
    const key = keyOf(item);
    const known = byKey.get(key);
    byKey.set(key, known === undefined || known === item ? item : join(known, item));
  }
  return [...byKey.values()];
}
