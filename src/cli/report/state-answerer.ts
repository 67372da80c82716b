import type { Config } from '../../config/schema.js';
import { withSavedDuty } from '../../site/duty/saved-duty.js';
import { People } from '../../site/people/people.js';
import { Answerer } from '../../site/queries/answerer.js';
import { History } from '../../store/history.js';

/** The past is read as it was stored, so no voice model is asked. */
const learning = { read: () => undefined, statuses: () => [] };

/** Answers about the past as the agent would, from a copy of its state. */
export const withStateAnswerer = <Result>(
  config: Config,
  clockMs: number,
  use: (answerer: Answerer) => Promise<Result>,
): Promise<Result> =>
  withSavedDuty(config, { startMs: clockMs, endMs: clockMs }, (parts) => {
    // A state from a machine whose clock is ahead of this one's is still read to its end.
    const nowMs = Math.max(clockMs, new History(parts.database).lastMs() ?? 0);
    return use(new Answerer({ ...parts, learning, people: new People({ ...parts, learning }) }, () => nowMs));
  });
