import { type KnownIds, operatorsIn } from '../config/known-ids.js';
import { consoleSpeller, speller } from '../models/names.js';
import type { Roster } from './roster.js';

/** Files are kept by different people, and `OP-17` in one is `op-17` in another. The config's spelling wins. */
export function respellRoster(roster: Roster, config: KnownIds, earlier: readonly string[] = []): Roster {
  const operatorId = speller([...operatorsIn(config), ...earlier]);
  const consoleId = consoleSpeller(config.consoles);
  const shifts = roster.shifts.map((shift) => {
    const [operator, console] = [operatorId(shift.operator), shift.console && consoleId(shift.console)];
    return operator === shift.operator && console === shift.console ? shift : { ...shift, operator, console };
  });
  return {
    ...roster,
    shifts,
    absences: roster.absences?.map((absence) => ({ ...absence, operator: operatorId(absence.operator) })),
    openShifts: roster.openShifts?.map((open) => ({ ...open, console: open.console && consoleId(open.console) })),
    people: roster.people?.map((person) => ({
      ...person,
      id: operatorId(person.id),
    })),
    operators: roster.operators.map(operatorId),
    newcomers: roster.newcomers?.map(operatorId),
  };
}

export function respellLog<Entries>(log: ReadonlyMap<string, Entries>, known: Iterable<string>): Map<string, Entries> {
  const operatorId = speller(known);
  return new Map([...log].map(([operator, entries]) => [operatorId(operator), entries]));
}
