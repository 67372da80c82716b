import type { Config } from '../../config/schema.js';
import type { PersonEntry } from '../../messages/entries.js';
import { PersonMap } from '../../models/names.js';
import { type Interval, mergeIntervals } from '../../models/time.js';
import { observedDuty } from '../../site/duty/person-schedule.js';
import { NOT_DUTY } from '../../site/duty/saved-duty.js';
import type { Database } from '../../store/database.js';
import { PresenceLog } from '../../store/presence-log.js';
import { EntryLog } from '../../store/records/entry-log.js';
import { storedIds } from '../../store/records/personal-tables.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { SignInLog } from '../../store/sign-in-log.js';
import { SummaryStore } from '../../store/summary-store.js';
import { gatheredRecords, statesOf } from '../people/saved-state.js';

/** What has happened that the roster file does not say. */
export interface Recorded {
  readonly entries: readonly PersonEntry[];
  /** When each person was signed in or heard. */
  readonly observed: PersonMap<Interval[]>;
  /** The throwaway copy that it was read from, still open. */
  readonly state?: Database;
}

export function readRecorded(config: Config): Recorded {
  const copies = statesOf(config).map((state) => copyOfState({ ...config, ...state }, NOT_DUTY));
  const [database, ...others] = copies as [Database, ...Database[]];
  const records = gatheredRecords([database, ...others], config);
  for (const other of others) other.close();
  const parts = { config, records, presence: new PresenceLog(database), signIns: new SignInLog(database, records) };
  const observed = new PersonMap<Interval[]>();
  for (const operator of new Set(storedIds(database))) {
    const summaries = new SummaryStore(database).settled({ startMs: 0, endMs: Infinity }, operator);
    const spans = [...observedDuty(parts, operator, Date.now()), ...summaries.flatMap((shift) => shift.observed)];
    observed.set(operator, mergeIntervals(spans));
  }
  return { entries: new EntryLog(database, records).inForce(), observed, state: database };
}
