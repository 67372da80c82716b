import type { Config } from '../../config/schema.js';
import { createLogger } from '../../log.js';
import { FaultList } from '../../messages/faults.js';
import type { Interval } from '../../models/time.js';
import type { Database } from '../../store/database.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { openStores, type Stores } from '../../store/stores.js';
import type { DutyParts } from './duty-parts.js';
import { Plan } from './plan.js';

/** They can be most of the state. */
export const NOT_DUTY = /^(voice_|learn|face_|outbox$)/;

export type SavedDuty = DutyParts & Stores & { database: Database; faults: FaultList };

/** Duty as the agent knows it. `database` is a copy of its state, so that it can keep running. */
export async function savedDuty(config: Config, database: Database, span: Interval): Promise<SavedDuty> {
  const stores = openStores(database, '', config, namesFor(database, config));
  const log = createLogger('silent');
  const faults = new FaultList(log);
  const plan = new Plan({ ...stores, config, faults, log });
  await plan.loadOrKeep(span);
  return { ...stores, config, plan, database, faults };
}
