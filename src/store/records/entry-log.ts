import { type Entry, mergeEntries, type PersonEntry, stands } from '../../messages/entries.js';
import { PersonMap } from '../../models/names.js';
import { ALL_TIME, type Interval } from '../../models/time.js';
import type { Database } from '../database.js';
import { OWN_ROWS } from './personal-tables.js';
import type { RecordStore } from './record-store.js';

const TOUCHING = 'start_ms < ? AND time_ms >= ?';

interface Row {
  readonly entry: string;
}

/**
 * What supervisors have recorded, at any agent: changes to the roster, deviations and mitigations. Lists are in the
 * order of recording, and include what was undone: filter them with `stands`.
 */
export class EntryLog {
  constructor(
    private readonly database: Database,
    private readonly records: RecordStore,
  ) {}

  /** One person's that touch `span`. */
  of(operator: string, span: Interval = ALL_TIME): PersonEntry[] {
    const sql = `SELECT entry FROM entries ${OWN_ROWS} AND ${TOUCHING}`;
    const rows = this.database.all<Row>(sql, this.records.names.spell(operator), span.endMs, span.startMs);
    return this.joined(operator, rows, span);
  }

  /** Everyone's that touch `span`. */
  during(span: Interval = ALL_TIME): PersonEntry[] {
    return this.everyones(span, TOUCHING);
  }

  /** Everyone's standing changes of roster, and deviations. */
  inForce(): PersonEntry[] {
    const entries = this.everyones(ALL_TIME, `${TOUCHING} AND entry ->> 'kind' != 'mitigation'`);
    return entries.filter((entry) => stands(entry) && entry.kind !== 'mitigation');
  }

  private everyones(span: Interval, condition: string): PersonEntry[] {
    const people = new PersonMap(this.records.all().map(({ operator }) => [operator, { operator, rows: [] as Row[] }]));
    const sql = `SELECT operator, entry FROM entries WHERE ${condition}`;
    for (const row of this.database.all<Row & { operator: string }>(sql, span.endMs, span.startMs)) {
      if (!people.has(row.operator)) people.set(row.operator, { operator: row.operator, rows: [] });
      people.get(row.operator)?.rows.push(row);
    }
    return [...people.values()].flatMap(({ operator, rows }) => this.joined(operator, rows, span)).sort(byRecording);
  }

  /** The record may be ahead of a disk that is full or locked, and may hold an erasure that is still to be carried out. */
  private joined(operator: string, rows: readonly Row[], span: Interval): PersonEntry[] {
    const { entries, erasedAtMs } = this.records.of(operator);
    const filed = rows.map(({ entry }): Entry => JSON.parse(entry)).filter(({ atMs }) => atMs > (erasedAtMs ?? -1));
    return mergeEntries([...filed, ...entries])
      .filter(({ startMs, endMs }) => startMs < span.endMs && (endMs > span.startMs || startMs >= span.startMs))
      .map((entry) => ({ ...entry, operator }))
      .sort(byRecording);
  }
}

const byRecording = (a: Entry, b: Entry): number => a.atMs - b.atMs;
