import { randomUUID } from 'node:crypto';
import { InputError } from '../../errors.js';
import { suggest } from '../../files/describe-issue.js';
import { formatLocal } from '../../files/time-text.js';
import type { EntryCommand } from '../../messages/command.js';
import { MOST_SHARED_ENTRIES, type PersonEntry, stands } from '../../messages/entries.js';
import { laterThan } from '../../messages/record.js';
import { CLOCK_SKEW_MS } from '../../messages/shared-duty.js';
import { cutTo, without } from '../../models/bands.js';
import { isSamePerson } from '../../models/names.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, overlaps } from '../../models/time.js';
import type { Stores } from '../../store/stores.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { consolesOf } from '../duty/placement.js';
import { absencesElsewhere } from '../duty/shared-listing.js';
import { shiftsOf } from '../duty/site-roster.js';

/** Further from now, the year is more likely mistyped. */
const FURTHEST_DAYS = 300;
const LONGEST_DUTY_HOURS = 24;
/** The rest of the shared list stays free for what happens today. */
const MOST_STILL_TO_COME = MOST_SHARED_ENTRIES / 2;

export interface EntryParts extends DutyParts, Pick<Stores, 'entries'> {
  readonly console: string;
}

type Unstamped<Whole> = Whole extends unknown ? Omit<Whole, 'id' | 'by' | 'atMs' | 'undone'> : never;
type Draft = Unstamped<PersonEntry>;

/** Puts what a supervisor records, or undoes, in the records of those whom it concerns. Throws an InputError if it cannot. */
export function recordEntry(command: EntryCommand, parts: EntryParts, nowMs: number): void {
  const operator = knownPerson(parts, command.operator);
  const entries =
    command.action === 'undo'
      ? undone(command, operator, parts, nowMs)
      : stamped(draftsOf(command, operator, parts, nowMs), command, parts, nowMs);
  for (const { operator, ...entry } of entries) parts.records.add(operator, { entries: [entry] });
}

/** Also those whom only another agent has in its roster or has seen. */
function knownPerson({ plan, records }: EntryParts, typed: string): string {
  const operator = plan.spelling(typed);
  const { rosters, signIns, listings } = records.of(operator);
  if (plan.knows(operator) || rosters.length + signIns.length + listings.length > 0) return operator;
  throw new InputError(plan.whyUnknown(operator));
}

function draftsOf(
  command: Exclude<EntryCommand, { action: 'undo' }>,
  operator: string,
  parts: EntryParts,
  nowMs: number,
): Draft[] {
  const period = periodOf(command, nowMs);
  const about = { operator, ...period };
  switch (command.action) {
    case 'absence':
      return [{ kind: 'absence', ...about, type: command.type }];
    case 'mitigation':
      return [{ kind: 'mitigation', ...about, type: command.type }];
    case 'deviation': {
      const { reason, approver, countermeasures, rules } = command;
      checkRules(parts, rules);
      return [{ kind: 'deviation', ...about, reason, approver, countermeasures, ...(rules && { rules }) }];
    }
    case 'swap': {
      const other = knownPerson(parts, command.with);
      if (isSamePerson(operator, other)) throw new InputError('a swap needs two people');
      const { returnFrom: from, returnTo: to } = command;
      if (!from !== !to) throw new InputError('give both returnFrom and returnTo, or neither');
      const back = from ? [periodOf({ action: 'swap', from, to }, nowMs)] : [];
      return [
        ...handOver(parts, operator, other, period, back),
        ...back.flatMap((span) => handOver(parts, other, operator, span, [period])),
      ];
    }
    default:
      checkFree(parts, operator, period, []);
      return [{ kind: command.action, ...about, console: command.at ?? parts.console }];
  }
}

function periodOf(
  { action, from, to }: { action: EntryCommand['action']; from?: string; to?: string },
  nowMs: number,
): Interval {
  const startMs = from === undefined ? nowMs : Date.parse(from);
  const endMs = to === undefined ? startMs : Date.parse(to);
  if (endMs < startMs || (endMs === startMs && action !== 'mitigation'))
    throw new InputError('the end must be after the start');
  if (Math.max(nowMs - startMs, endMs - nowMs) > FURTHEST_DAYS * MS_PER_DAY)
    throw new InputError(`the period must lie within ${FURTHEST_DAYS} days of now; check the year`);
  if (action !== 'absence' && action !== 'deviation' && endMs - startMs > LONGEST_DUTY_HOURS * MS_PER_HOUR)
    throw new InputError(`it can last ${LONGEST_DUTY_HOURS} h at most; check the dates`);
  return { startMs, endMs };
}

function checkRules({ plan }: EntryParts, named: readonly string[] = []): void {
  // The person's own agent may have rules where this one has none.
  const known = plan.hours?.rules.rules.map(({ id }) => id) ?? named;
  const unknown = named.find((id) => !known.includes(id));
  if (unknown !== undefined) throw new InputError(`"${unknown}" is not an hours rule here. ${suggest(unknown, known)}`);
}

/** `freed` is what the taker gives up in the same swap. */
function handOver(parts: EntryParts, giver: string, taker: string, period: Interval, freed: Interval[]): Draft[] {
  const shifts = cutTo(shiftsOf(parts, giver, period), period);
  if (shifts.length === 0) throw new InputError(`there is no shift to swap at ${timeText(parts, period.startMs)}`);
  return shifts.flatMap((shift): Draft[] => {
    checkFree(parts, taker, shift, freed);
    const [only, another] = consolesOf(parts, shift);
    const console = shift.console ?? (another ? undefined : only?.id) ?? null;
    const times = { startMs: shift.startMs, endMs: shift.endMs };
    return [
      { kind: 'swap-out', operator: giver, ...times },
      { kind: 'swap-in', operator: taker, ...times, console },
    ];
  });
}

/** The refusals name nobody, because they are logged under one of the two people. */
function checkFree(parts: EntryParts, operator: string, period: Interval, freed: readonly Interval[]): void {
  const [busy] = without(cutTo(shiftsOf(parts, operator, period), period), freed);
  if (busy) {
    const times = `from ${timeText(parts, busy.startMs)} to ${timeText(parts, busy.endMs)}`;
    throw new InputError(`the person to take this duty is already on duty ${times}`);
  }
  const absences = [...parts.plan.roster.absencesOf(operator), ...absencesElsewhere(parts, operator)];
  if (absences.some((absence) => overlaps(absence, period)))
    throw new InputError('the person to take this duty is sick or on leave then');
}

const timeText = ({ config }: EntryParts, timeMs: number): string =>
  formatLocal(timeMs, config.site.timezone, 'ccc d LLL HH:mm');

/** After the people's other entries and any erasure, although another agent's clock may be a little ahead. */
function stampMs({ records }: EntryParts, about: readonly { operator: string }[], nowMs: number): number {
  const times = about
    .map(({ operator }) => records.of(operator))
    .flatMap(({ entries, erasedAtMs }) => [erasedAtMs ?? 0, ...entries.map(({ atMs }) => atMs)]);
  return laterThan(
    times.filter((timeMs) => timeMs < nowMs + CLOCK_SKEW_MS),
    nowMs,
  );
}

function stamped(drafts: readonly Draft[], command: EntryCommand, parts: EntryParts, nowMs: number): PersonEntry[] {
  const { id = randomUUID(), by, note } = command;
  const records = drafts.map(({ operator }) => parts.records.of(operator));
  for (const { operator, entries } of records) {
    if (parts.entries.of(operator).some((entry) => entry.id === id))
      throw new InputError('an entry with this id has been recorded already');
    const isToCome = ({ endMs }: Interval): boolean => endMs > nowMs + MS_PER_DAY;
    if (drafts.some(isToCome) && entries.filter(isToCome).length >= MOST_STILL_TO_COME)
      throw new InputError(`a person can have ${MOST_STILL_TO_COME} entries ahead at most; change the roster file`);
  }
  const stamp = { id, by, atMs: stampMs(parts, drafts, nowMs), ...(note && { note }), undone: null };
  return drafts.map((draft) => ({ ...draft, ...stamp }));
}

function undone(
  { entry: id, by, note }: Extract<EntryCommand, { action: 'undo' }>,
  operator: string,
  parts: EntryParts,
  nowMs: number,
): PersonEntry[] {
  const { entries } = parts;
  const named = entries.of(operator).find((entry) => entry.id === id);
  if (!named) throw new InputError('that person has no such entry');
  const together = entries.during().filter((entry) => entry.id === id && entry.atMs === named.atMs && stands(entry));
  if (together.length === 0) throw new InputError('that entry has been undone already');
  const stamp = { by, atMs: stampMs(parts, together, nowMs), ...(note && { note }) };
  return together.map((entry) => ({ ...entry, undone: stamp }));
}
