import { type KnownIds, operatorsIn } from '../config/known-ids.js';
import { consoleKey, type Speller, speller } from '../models/names.js';
import type { Roster } from './roster.js';

const withoutSpacing = (id: string): string => consoleKey(id).replace(/[\s_\p{Pd}]/gu, '');

/** Also reads `Desk 1` as `desk-1`, unless two known consoles differ only so. */
function consoleSpeller(known: readonly string[]): Speller {
  const byCase = speller(known, consoleKey);
  const byKey = new Map<string, string | undefined>();
  for (const id of new Set(known)) byKey.set(withoutSpacing(id), byKey.has(withoutSpacing(id)) ? undefined : id);
  return (id) => byKey.get(withoutSpacing(id)) ?? byCase(id);
}

/** Files are kept by different people, and `OP-17` in one is `op-17` in another. The config's spelling wins. */
export function respellRoster(roster: Roster, config: KnownIds, earlier: readonly string[] = []): Roster {
  const operatorId = speller([...operatorsIn(config), ...earlier]);
  const consoleId = consoleSpeller(config.consoles?.flatMap(({ id }) => id ?? []) ?? []);
  const shifts = roster.shifts.map((shift) => {
    const [operator, console] = [operatorId(shift.operator), shift.console && consoleId(shift.console)];
    return operator === shift.operator && console === shift.console ? shift : { ...shift, operator, console };
  });
  return {
    ...roster,
    shifts,
    absences: roster.absences?.map((absence) => ({ ...absence, operator: operatorId(absence.operator) })),
    openShifts: roster.openShifts?.map((open) => ({ ...open, console: open.console && consoleId(open.console) })),
    people: roster.people?.map((person) => ({ ...person, id: operatorId(person.id) })),
    operators: roster.operators.map(operatorId),
    newcomers: roster.newcomers?.map(operatorId),
  };
}

export function respellLog<Entries>(log: ReadonlyMap<string, Entries>, known: Iterable<string>): Map<string, Entries> {
  const operatorId = speller(known);
  return new Map([...log].map(([operator, entries]) => [operatorId(operator), entries]));
}
