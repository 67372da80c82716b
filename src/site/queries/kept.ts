import { isListedForVoice } from '../../config/known-ids.js';
import { holdOn } from '../../config/legal-hold-schema.js';
import { type Kept, mergeKept } from '../../messages/queries/kept.js';
import { MS_PER_DAY } from '../../models/time.js';
import type { Database } from '../../store/database.js';
import { countRows, HELD_DATA, personalTables } from '../../store/records/personal-tables.js';
import type { DutyParts } from '../duty/duty-parts.js';

/** How much one agent holds about a person. It travels on a supervisor's topics, so no check-in is counted. */
export function keptAbout(
  { config, plan, records, database }: Pick<DutyParts, 'config' | 'plan' | 'records'> & { database: Database },
  asked: string,
): Kept {
  const operator = plan.spelling(asked);
  const kinds = personalTables(database)
    .filter(({ kind }) => kind.consent !== 'camera' && kind !== HELD_DATA)
    .map((table) => ({
      holds: table.kind.holds,
      rows: countRows(database, table, operator),
      keptDays: config.retention[table.kind.retention] / MS_PER_DAY,
    }));
  const heldBy = holdOn(config.legalHolds, records.names, operator) ? [config.agentId] : [];
  return mergeKept([
    { heldBy, known: plan.knows(operator), listedForVoice: isListedForVoice(config, operator), kinds },
  ]);
}
