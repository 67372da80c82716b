import type { Config } from '../../config/schema.js';
import { createLogger } from '../../log.js';
import { FaultList } from '../../messages/faults.js';
import type { Interval } from '../../models/time.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { openStores } from '../../store/stores.js';
import type { DutyParts } from './duty-parts.js';
import { Plan } from './plan.js';

/** Duty as the agent knows it, from a copy of its state, so that it can keep running. */
export async function withSavedDuty<Result>(
  config: Config,
  span: Interval,
  use: (parts: DutyParts) => Result,
): Promise<Result> {
  const database = copyOfState(config);
  try {
    const stores = openStores(database, '', config, namesFor(database, config));
    const log = createLogger('silent');
    const plan = new Plan({ ...stores, config, faults: new FaultList(log), log });
    await plan.load(span);
    return use({ ...stores, config, plan });
  } finally {
    database.close();
  }
}
