import type { Config } from '../../config/schema.js';
import type { Interval } from '../../models/time.js';
import type { Person } from '../../roster/planning/person.js';
import { candidateFor } from '../../site/duty/cover-candidates.js';
import { savedDuty } from '../../site/duty/saved-duty.js';
import type { Database } from '../../store/database.js';

/** Adds what the agent on this machine knows beyond the files: sign-ins, speech and other agents' rosters. */
export async function withLiveDuty(
  people: readonly Person[],
  config: Config,
  state: Database,
  shift: Interval,
): Promise<readonly Person[]> {
  const nowMs = Date.now();
  const parts = await savedDuty(config, state, { startMs: Math.min(nowMs, shift.startMs), endMs: shift.endMs });
  const { plan } = parts;
  return people.map((person) => {
    const live = candidateFor(parts, plan.roster, plan.spelling(person.operator), shift, { nowMs, isAtConsole: false });
    const { operator, details, duties, absences, roster } = live;
    return { ...person, operator, details, duties, absences, roster };
  });
}
