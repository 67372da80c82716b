import type { Config } from '../../config/schema.js';
import { NOT_DUTY, savedDuty } from '../../site/duty/saved-duty.js';
import { People } from '../../site/people/people.js';
import { Answerer } from '../../site/queries/answerer.js';
import { History } from '../../store/history.js';
import { copyOfState } from '../../store/records/state-copy.js';

/** The past is read as it was stored, so no voice model is asked. */
const learning = { read: () => undefined, statuses: () => [] };

/** Answers about the past as the agent would, from a copy of its state. */
export async function withStateAnswerer<Result>(
  config: Config,
  clockMs: number,
  use: (answerer: Answerer) => Promise<Result>,
): Promise<Result> {
  const database = copyOfState(config, NOT_DUTY);
  try {
    const parts = await savedDuty(config, database, { startMs: clockMs, endMs: clockMs });
    // A state from a machine whose clock is ahead of this one's is still read to its end.
    const nowMs = Math.max(clockMs, new History(database).lastMs() ?? 0);
    return await use(new Answerer({ ...parts, learning, people: new People({ ...parts, learning }) }, () => nowMs));
  } finally {
    database.close();
  }
}
