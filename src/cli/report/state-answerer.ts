import { buildParts } from '../../agent.js';
import type { Config } from '../../config/schema.js';
import { Answerer } from '../../site/queries/answerer.js';
import { History } from '../../store/history.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { silentLog } from '../people/saved-state.js';

/** They can be most of the state. */
const NOT_NEEDED = /^(voice_|learn|face_|outbox$)/;

/** Answers as the agent would, from a copy of its state. */
export async function withStateAnswerer<Result>(
  config: Config,
  clockMs: number,
  use: (answerer: Answerer) => Promise<Result>,
): Promise<Result> {
  const database = copyOfState(config, NOT_NEEDED);
  try {
    // A state from a machine whose clock is ahead of this one's is still read to its end.
    const nowMs = Math.max(clockMs, new History(database).lastMs() ?? 0);
    // No voice is read, so no encoder and no model file are needed.
    const voiceless = {
      ...config,
      learning: { ...config.learning, modelFile: undefined },
      consoles: config.consoles.map((console) => ({ ...console, modelFile: undefined })),
    };
    const parts = buildParts({
      config: voiceless,
      database,
      names: namesFor(database, config),
      graphId: '',
      log: silentLog,
    });
    await parts.duty.plan.loadOrKeep({ startMs: nowMs, endMs: nowMs });
    return await use(new Answerer({ ...parts, ...parts.duty, entries: parts.stores.entries, database }, () => nowMs));
  } finally {
    database.close();
  }
}
