import { z } from 'zod';
import { byText } from '../models/names.js';
import { ABSENCE_TYPES, LONGEST_ENTRY_TEXT, MITIGATION_TYPES } from './entry-kinds.js';
import type { PayloadOf } from './fields.js';
import { timeMs } from './record-times.js';

/** A person's record carries the latest. Every machine that saw the older ones keeps them in its state. */
export const MOST_SHARED_ENTRIES = 100;
export const MOST_RULES = 20;

const id = z.string().min(1).max(128);
const text = z.string().min(1).max(LONGEST_ENTRY_TEXT);
const stamp = z.object({
  by: id.describe('Who did it'),
  atMs: timeMs.describe('When'),
  note: text.optional().describe('Their own words'),
});
const common = {
  id: id.describe('The entries of one swap have the same id, and are undone together'),
  startMs: timeMs.describe('The start of its period'),
  endMs: timeMs.describe('The end. A mitigation may have no length'),
  ...stamp.shape,
  undone: stamp.nullable().describe('Null while it stands'),
};
const kind = <const Kinds extends readonly string[]>(...kinds: Kinds) => z.literal(kinds).describe('What it records');

export const entrySchema = z.discriminatedUnion('kind', [
  z.object({ kind: kind('absence'), ...common, type: z.enum(ABSENCE_TYPES).describe('Why they are away') }),
  z.object({ kind: kind('swap-out'), ...common }),
  z.object({
    kind: kind('cover', 'holdover', 'swap-in'),
    ...common,
    console: id.nullable().describe('Where they work. Null is duty that the roster does not place'),
  }),
  z.object({
    kind: kind('deviation'),
    ...common,
    reason: text.describe('Why it was needed'),
    approver: id.describe('Who approved it'),
    countermeasures: text.describe('What is done to offset it'),
    rules: z.array(id).min(1).max(MOST_RULES).optional().describe('The rules set aside. Left out, all of them'),
  }),
  z.object({ kind: kind('mitigation'), ...common, type: z.enum(MITIGATION_TYPES).describe('What was done') }),
]);

/** Something that a supervisor has recorded about one person and one period. It is never changed, only undone. */
export type Entry = PayloadOf<typeof entrySchema>;
export type PersonEntry = Entry & { readonly operator: string };

/** Among one person's entries. */
export const entryKey = ({ id, kind, startMs }: Entry): string => `${id} ${kind} ${startMs}`;

export const stands = ({ undone }: Entry): boolean => undone === null;

/** Whether it says when someone works, as the roster does. */
export const changesRoster = ({ kind }: Entry): boolean => kind !== 'deviation' && kind !== 'mitigation';

/** When it was last news, or last bore on anything. Retention counts from here. */
export const lastOfUseMs = ({ endMs, atMs, undone }: Entry): number => Math.max(endMs, atMs, undone?.atMs ?? 0);

/** One copy of each of a person's entries, in the one order that every machine has. An undone copy wins. */
export function mergeEntries<Item extends Entry>(entries: readonly Item[]): Item[] {
  const byKey = new Map<string, Item>();
  for (const entry of entries) {
    const known = byKey.get(entryKey(entry));
    if (!known || byUndoing(entry, known) > 0) byKey.set(entryKey(entry), entry);
  }
  return [...byKey.values()].sort((a, b) => lastOfUseMs(a) - lastOfUseMs(b) || byText(entryKey(a), entryKey(b)));
}

const byUndoing = ({ undone: a }: Entry, { undone: b }: Entry): number =>
  (a?.atMs ?? -1) - (b?.atMs ?? -1) || byText(a?.by ?? '', b?.by ?? '') || byText(a?.note ?? '', b?.note ?? '');
