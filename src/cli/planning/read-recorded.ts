import type { Config } from '../../config/schema.js';
import type { PersonEntry } from '../../messages/entries.js';
import { PersonMap } from '../../models/names.js';
import { type Interval, mergeIntervals } from '../../models/time.js';
import { observedDuty } from '../../site/duty/person-schedule.js';
import { PresenceLog } from '../../store/presence-log.js';
import { EntryLog } from '../../store/records/entry-log.js';
import { storedIds } from '../../store/records/personal-tables.js';
import { SignInLog } from '../../store/sign-in-log.js';
import { SummaryStore } from '../../store/summary-store.js';
import { gatheredRecords, withCopies } from '../people/saved-state.js';

/** What has happened that the roster file does not say. */
export interface Recorded {
  readonly entries: readonly PersonEntry[];
  /** When each person was signed in or heard. */
  readonly observed: PersonMap<Interval[]>;
}

export const readRecorded = (config: Config): Promise<Recorded> =>
  withCopies(config, (copies) => {
    const [database] = copies;
    const records = gatheredRecords(copies, config);
    const parts = { config, records, presence: new PresenceLog(database), signIns: new SignInLog(database, records) };
    const observed = new PersonMap<Interval[]>();
    for (const operator of new Set(storedIds(database))) {
      const summaries = new SummaryStore(database).settled({ startMs: 0, endMs: Infinity }, operator);
      const spans = [...observedDuty(parts, operator, Date.now()), ...summaries.flatMap((shift) => shift.observed)];
      observed.set(operator, mergeIntervals(spans));
    }
    return { entries: new EntryLog(database, records).inForce(), observed };
  });
