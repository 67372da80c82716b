import type { KnownIds } from '../../config/known-ids.js';
import type { LegalHolds } from '../../config/legal-hold-schema.js';
import { Database } from '../database.js';
import { gatherRows } from './gather-rows.js';
import { RecordStore } from './record-store.js';
import { deleteRemoved, owedRemovals } from './removals.js';
import { keptWithdrawals, type StatePlaces } from './withdrawal-files.js';

/** A throwaway copy of the state that obeys every withdrawal and erasure, even if no agent has run since a restore. */
export function copyOfState(
  places: StatePlaces & KnownIds & { readonly legalHolds?: LegalHolds },
  leftEmpty?: RegExp,
): Database {
  const kept = keptWithdrawals(places);
  const database = Database.throwaway(places.stateDir, leftEmpty);
  const records = new RecordStore(database, { keepCheckInsMs: Infinity }, gatherRows(database, places));
  for (const record of kept) records.merge(record);
  deleteRemoved(database, owedRemovals(database, records, places.legalHolds));
  return database;
}
