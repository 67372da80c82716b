import { existsSync } from 'node:fs';
import type { Config } from '../../config/schema.js';
import { InputError } from '../../errors.js';
import type { PersonEntry } from '../../messages/entries.js';
import { warn } from './output.js';

/** What supervisors have recorded, as this machine's state has it. A planner may have the config and no right to the state. */
export async function recordedEntries(config: Config): Promise<PersonEntry[]> {
  if (!existsSync(config.stateDir)) return [];
  const { gatheredRecords, withCopies } = await import('../people/saved-state.js');
  const { EntryLog } = await import('../../store/records/entry-log.js');
  try {
    return await withCopies(config, (copies) => new EntryLog(copies[0], gatheredRecords(copies, config)).inForce());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`Absences, cover, swaps and deviations that were recorded on the board are left out. ${error.message}`);
    return [];
  }
}
