import { ABSENCE_TYPES, LONGEST_ENTRY_TEXT, MITIGATION_TYPES, titleFor } from '../../../messages/entry-kinds.js';
import type { Timeline } from '../../../messages/queries/answers.js';
import type { EntryAction } from '../../../models/actions.js';
import { type Interval, MS_PER_HOUR, MS_PER_MINUTE, mergeIntervals } from '../../../models/time.js';

// What each of the supervisor's forms asks for. One dialog draws them all.

/** By the command's keys. A time is as it was typed, in the site's zone, or else exact and in UTC. */
export type Values = Readonly<Record<string, string | undefined>>;
export type Duties = Pick<Timeline, 'duties' | 'hoursLimits'>;
export type Choice = readonly [value: string, text: string];

export type Field = { readonly key: string; readonly label: string; readonly isOptional?: boolean } & (
  | { readonly input: 'person' | 'console' | 'time' | 'rules' }
  | { readonly input: 'text'; readonly longest: number; readonly isWide?: boolean }
  | { readonly input: 'choice'; readonly choices: readonly Choice[] }
  /** Fills in two times from one of the shifts of the person in the field `of`. It is not sent. */
  | { readonly input: 'shift'; readonly of: string; readonly fills: readonly [string, string] }
);

export interface EntryForm {
  readonly title: string;
  readonly effect: string;
  readonly fields: readonly Field[];
  /** For what has not been filled in, once the person's duty is known. */
  defaults?(duties: Duties, nowMs: number): Values;
}

export const exact = (timeMs: number): string => new Date(timeMs - (timeMs % MS_PER_MINUTE)).toISOString();
export const periodValues = ({ startMs, endMs }: Interval): Values => ({ from: exact(startMs), to: exact(endMs) });
export const shiftsIn = ({ duties }: Duties): Interval[] => duties.filter(({ kind }) => kind === 'rostered');

/** Duty that ended so lately may be going on. */
const SAME_SHIFT_MS = 4 * MS_PER_HOUR;
/** Duty that is only observed ends about now, however long it will go on. */
const ABOUT_NOW_MS = 5 * MS_PER_MINUTE;
const USUAL_HOLDOVER_MS = 2 * MS_PER_HOUR;

const person: Field = { key: 'operator', label: 'Person', input: 'person' };
const place: Field = { key: 'at', label: 'Console', input: 'console' };
const from: Field = { key: 'from', label: 'From', input: 'time' };
const to: Field = { key: 'to', label: 'To', input: 'time' };
const shift: Field = { key: 'shift', label: 'Their shift', input: 'shift', of: 'operator', fills: ['from', 'to'] };
const words = (key: string, label: string): Field => ({
  key,
  label,
  input: 'text',
  longest: LONGEST_ENTRY_TEXT,
  isWide: true,
});
const note: Field = { ...words('note', 'Note (leave out health details)'), isOptional: true };
const types = (label: string, all: readonly Parameters<typeof titleFor>[0][]): Field => ({
  key: 'type',
  label,
  input: 'choice',
  choices: all.map((type) => [type, titleFor(type)]),
});
/** Asked only by a board that has no accounts. */
export const RECORDED_BY: Field = { key: 'by', label: 'Your name', input: 'text', longest: 100 };

/** What is left of the shift under way, or else the next. */
function comingShift(duties: Duties, nowMs: number): Values {
  const next = mergeIntervals(shiftsIn(duties)).find(({ endMs }) => endMs > nowMs);
  return next ? periodValues({ ...next, startMs: Math.max(next.startMs, nowMs) }) : {};
}

const isNear = (nowMs: number) => (duty: Interval) => duty.endMs > nowMs - SAME_SHIFT_MS;

export const ENTRY_FORMS: Readonly<Record<EntryAction, EntryForm>> = {
  absence: {
    title: 'Record an absence',
    effect:
      'Their duty in this period becomes an open shift, and they are not ranked for cover. If they are signed in, have them sign out.',
    fields: [person, types('Why', ABSENCE_TYPES), shift, from, to, note],
    defaults: comingShift,
  },
  cover: {
    title: 'Assign cover',
    effect: 'It counts as their duty, in predictions and against the hours limits.',
    fields: [person, place, from, to, note],
  },
  holdover: {
    title: 'Record a holdover',
    effect: 'They stay on after their shift. It counts as duty, in predictions and against the hours limits.',
    fields: [person, place, from, to, note],
    defaults(duties, nowMs) {
      const endMs = mergeIntervals(shiftsIn(duties)).find(isNear(nowMs))?.endMs;
      return endMs ? periodValues({ startMs: endMs, endMs: Math.max(endMs, nowMs) + USUAL_HOLDOVER_MS }) : {};
    },
  },
  swap: {
    title: 'Record a swap',
    effect: 'The second person takes over the first one’s duty in this period, and may give a shift in return.',
    fields: [
      person,
      { key: 'with', label: 'Taken by', input: 'person' },
      shift,
      from,
      to,
      { key: 'return', label: 'Shift given in return', input: 'shift', of: 'with', fills: ['returnFrom', 'returnTo'] },
      { key: 'returnFrom', label: 'In return, from', input: 'time', isOptional: true },
      { key: 'returnTo', label: 'In return, to', input: 'time', isOptional: true },
      note,
    ],
    defaults: comingShift,
  },
  deviation: {
    title: 'Record a deviation',
    effect:
      'The hours alarm ends within 5 min if the period covers the rest of the shift, and returns if they work past it. The excess is still reported.',
    fields: [
      person,
      { key: 'approver', label: 'Approved by', input: 'text', longest: 128 },
      { key: 'rules', label: 'Limits set aside', input: 'rules', isOptional: true },
      from,
      to,
      words('reason', 'Reason'),
      words('countermeasures', 'Countermeasures'),
    ],
    defaults(duties, nowMs) {
      const worked = mergeIntervals(duties.duties, SAME_SHIFT_MS).find(isNear(nowMs));
      const endMs = worked && worked.endMs > nowMs + ABOUT_NOW_MS ? worked.endMs : nowMs + USUAL_HOLDOVER_MS;
      return { ...periodValues({ startMs: worked?.startMs ?? nowMs, endMs }), rules: limitsAtStake(duties) };
    },
  },
  mitigation: {
    title: 'Log a mitigation',
    effect: 'It shows on their chart and in reports. It clears no alarm and lowers no level.',
    fields: [
      person,
      types('What was done', MITIGATION_TYPES),
      from,
      { ...to, label: 'To (if it lasts)', isOptional: true },
      note,
    ],
  },
  undo: {
    title: 'Undo an entry',
    effect: 'It stops counting at every agent. It stays in the log, with who undid it.',
    fields: [{ ...note, label: 'Why (leave out health details)' }],
  },
};

/** The ids of the rules that are exceeded or about to be, a line each. */
export const limitsAtStake = ({ hoursLimits }: Duties): string =>
  [...new Set(hoursLimits?.flatMap(({ status, rule }) => (status === 'if-staying' ? [] : rule)))].join('\n');
