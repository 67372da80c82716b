import { isDeepStrictEqual } from 'node:util';
import { sharedDetails } from '../../messages/shared-duty.js';
import { Directory, type Listing } from '../../models/directory.js';
import { MS_PER_SECOND } from '../../models/time.js';
import type { RecordStore } from '../../store/records/record-store.js';
import type { Room } from './room.js';

/** Every open board asks three times a second. */
const FRESH_FOR_MS = MS_PER_SECOND;

/**
 * The names of the whole site: this machine's `own`, and then what the broker has retained from every agent, running or
 * not. It gives the same object until something in it changes.
 */
export function siteDirectory(own: () => Listing, records: RecordStore, room: Room): () => Directory {
  let latest = new Directory();
  let builtAtMs = -Infinity;
  return () => {
    if (performance.now() - builtAtMs < FRESH_FOR_MS) return latest;
    builtAtMs = performance.now();
    const operators = records
      .all()
      .filter(({ listings }) => listings.length > 0)
      .map((record) => ({ id: record.operator, ...sharedDetails(record) }));
    const consoles = [...room.consoles.values()].flatMap(({ details }) => details ?? []);
    const fresh = new Directory([own(), { operators, consoles }]);
    if (!isDeepStrictEqual(fresh.listing, latest.listing)) latest = fresh;
    return latest;
  };
}
