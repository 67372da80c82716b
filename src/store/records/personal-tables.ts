import type { Retention } from '../../config/retention-schema.js';
import type { ConsentKind } from '../../messages/record.js';
import { isSamePerson } from '../../models/names.js';
import type { Database } from '../database.js';

/** One kind of personal data, which may fill several tables. */
export interface DataKind {
  readonly tables: RegExp;
  /** In the words of the operator's page. */
  readonly holds: string;
  readonly retention: keyof Retention;
  /** Withdrawing this consent deletes it. */
  readonly consent?: ConsentKind;
}

export const OTHER_DATA: DataKind = { tables: /./, holds: 'Other data', retention: 'history' };

/** What a person's record shed during a legal hold. */
export const HELD_DATA: DataKind = {
  tables: /^held_records$/,
  holds: 'Check-ins and overtime under a legal hold',
  retention: 'checkIns',
};

/** The first that matches a table's name counts. */
export const DATA_KINDS: readonly DataKind[] = [
  { tables: /^face_/, holds: 'Camera check-ins, as numbers', retention: 'checkIns', consent: 'camera' },
  { tables: /^(history|levels|outbox|board_readings)$/, holds: 'Past estimates', retention: 'history' },
  { tables: /^rostered_people$/, holds: 'Your name, crew, consoles and leaving date', retention: 'duty' },
  { tables: /^(presence|sign_ins|rostered_\w+)$/, holds: 'Shifts, sign-ins and time on duty', retention: 'duty' },
  { tables: /^logged_sleep$/, holds: "Recent rows of the site's sleep log", retention: 'checkIns' },
  {
    tables: /^(alarms|board_alarms|notifications|action_log)$/,
    holds: 'Alarms, and what was done',
    retention: 'actionLog',
  },
  HELD_DATA,
  { tables: /^shift_/, holds: 'A summary of each shift: hours, levels, limits and alarms', retention: 'shifts' },
  { tables: /^entries$/, holds: 'Absences, cover, swaps, deviations and mitigations', retention: 'shifts' },
  { tables: /^voice_windows$/, holds: 'Measures of recent speech', retention: 'voice', consent: 'voice' },
  { tables: /^voice_/, holds: 'Your rested voice', retention: 'voiceBaseline', consent: 'voice' },
  { tables: /^learn/, holds: "Speech measures for the site's models", retention: 'checkIns', consent: 'voice' },
];

/** They hold the erasure itself, which must outlast it. */
const RECORD_TABLES = ['operator_records', 'removals'];

/** For the tables that have no `time_ms` or `end_ms` to say when a row was last of use. */
const OLDER_THAN: Readonly<Record<string, string>> = {
  sign_ins: 'start_ms < ?',
  rostered_operators: 'operator NOT IN (SELECT operator FROM rostered_shifts WHERE end_ms >= ?)',
  rostered_people: 'operator NOT IN (SELECT operator FROM rostered_shifts WHERE end_ms >= ?)',
  alarms: "record ->> 'unseenSinceMs' < ?",
  // It is in order, so this need not read every message of a long outage.
  outbox: `sequence < coalesce(
    (SELECT sequence FROM outbox WHERE unixepoch(payload ->> 'time') * 1000 >= ? ORDER BY sequence LIMIT 1), 1 << 62)`,
};

export interface PersonalTable {
  readonly name: string;
  readonly kind: DataKind;
  /** An SQL condition on a time in milliseconds. Undefined where nothing says how old a row is. */
  readonly olderThan: string | undefined;
}

/** Every table with an `operator` column. They are read from the schema, so that a new one cannot be missed. */
export function personalTables(database: Database): PersonalTable[] {
  const sql = `SELECT tables.name, (SELECT max(name) FROM pragma_table_info(tables.name) WHERE name IN ('time_ms', 'end_ms')) AS time
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'operator' ORDER BY tables.name`;
  return database
    .all<{ name: string; time: string | null }>(sql)
    .filter(({ name }) => !RECORD_TABLES.includes(name))
    .map(({ name, time }) => ({
      name,
      kind: DATA_KINDS.find(({ tables }) => tables.test(name)) ?? OTHER_DATA,
      olderThan: OLDER_THAN[name] ?? (time ? `${time} < ?` : undefined),
    }));
}

export const idsIn = (database: Database, table: string): string[] =>
  database
    .all<{ operator: string }>(`SELECT DISTINCT operator FROM "${table}" WHERE operator NOT NULL`)
    .map(({ operator }) => operator);

/** Every id in the state, as it is spelled there. The roster's come first. */
export const storedIds = (database: Database): string[] =>
  [
    'rostered_operators',
    'rostered_shifts',
    'operator_records',
    ...personalTables(database).map(({ name }) => name),
  ].flatMap((table) => idsIn(database, table));

/** In any letter case: a refused command is logged as it was typed. `gatherRows` has brought in those under aliases. */
export const OWN_ROWS = 'WHERE person_key(operator) = person_key(?)';

export const rowsOf = (database: Database, { name }: PersonalTable, operator: string): Iterable<object> =>
  database.iterate(`SELECT * FROM "${name}" ${OWN_ROWS}`, operator);

/** Counted for each spelling, which an index can answer without a call of `person_key` for every row. */
export const countRows = (database: Database, { name }: PersonalTable, operator: string): number =>
  database
    .all<{ id: string | null; rows: number }>(
      `SELECT operator AS id, count(*) AS rows FROM "${name}" GROUP BY operator`,
    )
    .reduce((total, { id, rows }) => total + (isSamePerson(operator, id) ? rows : 0), 0);

export const deleteRows = (database: Database, { name }: PersonalTable, operator: string): void =>
  database.write(`DELETE FROM "${name}" ${OWN_ROWS}`, operator);

/** `held` are the ids under a legal hold. What rests on a person's consent is never held. */
export function forgetOldRows(
  database: Database,
  retention: Retention,
  nowMs: number,
  held: readonly string[] | 'everyone' = [],
): void {
  const unheld = `coalesce(person_key(operator), '') NOT IN (SELECT person_key(value) FROM json_each(?))`;
  for (const { name, kind, olderThan } of personalTables(database)) {
    const spared = kind.consent ? [] : held;
    if (!olderThan || spared === 'everyone') continue;
    const sql = `DELETE FROM "${name}" WHERE (${olderThan}) AND ${unheld}`;
    database.write(sql, nowMs - retention[kind.retention], JSON.stringify(spared));
  }
  // Days whose shifts have gone must not read as days off.
  database.write(
    'UPDATE roster_coverage SET start_ms = min(end_ms, max(start_ms, ?))',
    Math.floor(nowMs - retention.duty),
  );
}
