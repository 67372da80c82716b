import { existsSync } from 'node:fs';
import type { Config } from '../../config/schema.js';
import { InputError } from '../../errors.js';
import type { Interval } from '../../models/time.js';
import type { Person } from '../../roster/planning/person.js';
import { candidateFor } from '../../site/duty/cover-candidates.js';
import { withSavedDuty } from '../../site/duty/saved-duty.js';
import { warn } from './output.js';

/** Adds what the agent on this machine knows beyond the files: sign-ins, speech and other agents' rosters. */
export async function withLiveDuty(
  people: readonly Person[],
  config: Config,
  shift: Interval,
): Promise<readonly Person[]> {
  if (!existsSync(config.stateDir)) return people;
  const nowMs = Date.now();
  const span = { startMs: Math.min(nowMs, shift.startMs), endMs: shift.endMs };
  try {
    return await withSavedDuty(config, span, (parts) =>
      people.map((person) => {
        const { plan } = parts;
        const live = candidateFor(parts, plan.roster, plan.spelling(person.operator), shift, {
          nowMs,
          isAtConsole: false,
        });
        const { operator, details, duties, absences, roster } = live;
        return { ...person, operator, details, duties, absences, roster };
      }),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`Sign-ins and other agents' rosters are left out. ${error.message}`);
    return people;
  }
}
