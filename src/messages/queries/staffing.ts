import { z } from 'zod';
import { byStart } from '../../models/bands.js';
import { byName, looseConsoleKey } from '../../models/names.js';
import { span } from './fields.js';

const interval = z.object(span);

export const staffingSchema = z.object({
  consoles: z
    .array(
      z.object({
        console: z.string().describe('The console'),
        known: interval.nullable().describe('The part of the range that its roster speaks for. Null for none'),
        unstaffed: z.array(interval).describe('When nobody is rostered there, within that part'),
      }),
    )
    .describe("When each of the agent's consoles has nobody rostered"),
  openShifts: z
    .array(interval.extend({ console: z.string().nullable().describe('Null where the roster does not say') }))
    .describe('Shifts that touch the range and have not been given to anybody'),
});

export type SiteStaffing = z.output<typeof staffingSchema>;

/** Agents may read one roster, so an open shift counts as often as the agent that has it most. */
export function mergeStaffing(answers: readonly SiteStaffing[]): SiteStaffing {
  const open = new Map<string, SiteStaffing['openShifts'][number]>();
  for (const { consoles, openShifts } of answers) {
    const counts = new Map<string, number>();
    for (const shift of openShifts) {
      const key = `${shift.startMs} ${shift.endMs} ${looseConsoleKey(shift.console ?? '')}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      const place = `${counts.get(key)} ${key}`;
      // Only a console's own agent is sure to spell it as the topics do.
      if (!open.has(place) || consoles.some(({ console }) => console === shift.console)) open.set(place, shift);
    }
  }
  return {
    consoles: answers.flatMap(({ consoles }) => consoles).sort((a, b) => byName(a.console, b.console)),
    openShifts: [...open.values()].sort((a, b) => byStart(a, b) || byName(a.console ?? '', b.console ?? '')),
  };
}
