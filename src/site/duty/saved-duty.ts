import type { Config } from '../../config/schema.js';
import { createLogger } from '../../log.js';
import { FaultList } from '../../messages/faults.js';
import type { Interval } from '../../models/time.js';
import type { Database } from '../../store/database.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { openStores, type Stores } from '../../store/stores.js';
import type { DutyParts } from './duty-parts.js';
import { Plan } from './plan.js';

/** They can be most of the state. */
const NOT_DUTY = /^(voice_|learn|face_|outbox$)/;

/** Duty as the agent knows it, from a copy of its state, so that it can keep running. */
export async function withSavedDuty<Result>(
  config: Config,
  span: Interval,
  use: (parts: DutyParts & Stores & { database: Database; faults: FaultList }) => Result | Promise<Result>,
): Promise<Result> {
  const database = copyOfState(config, NOT_DUTY);
  try {
    const stores = openStores(database, '', config, namesFor(database, config));
    const log = createLogger('silent');
    const faults = new FaultList(log);
    const plan = new Plan({ ...stores, config, faults, log });
    await plan.loadOrKeep(span);
    return await use({ ...stores, config, plan, database, faults });
  } finally {
    database.close();
  }
}
