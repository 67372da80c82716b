import { existsSync } from 'node:fs';
import type { Config } from '../../config/schema.js';
import { InputError } from '../../errors.js';
import { without } from '../../models/bands.js';
import { evidencedDuties } from '../../models/duty.js';
import { isSamePerson, PersonMap } from '../../models/names.js';
import type { Shift } from '../../roster/roster.js';
import { warn } from './output.js';
import type { Recorded } from './read-recorded.js';

export const NOTHING_RECORDED: Recorded = { entries: [], observed: new PersonMap() };

/** As this machine's state has it. A planner may have the config and no right to the state. */
export async function recordedIn(config: Config): Promise<Recorded> {
  if (!existsSync(config.stateDir)) return NOTHING_RECORDED;
  const { readRecorded } = await import('./read-recorded.js');
  try {
    return readRecorded(config);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`Sign-ins, overtime, and what was recorded on the board are left out. ${error.message}`);
    return NOTHING_RECORDED;
  }
}

/** The duty that was seen outside `shifts`. */
export const overtimeOf = (operators: readonly string[], shifts: readonly Shift[], { observed }: Recorded): Shift[] =>
  operators.flatMap((operator) => {
    const seen = observed.get(operator) ?? [];
    const own = seen.length > 0 ? shifts.filter((shift) => isSamePerson(operator, shift.operator)) : [];
    return without(evidencedDuties(own, seen), own).map((span) => ({ ...span, operator }));
  });
