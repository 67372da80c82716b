import { formatUtc } from '../../files/time-text.js';
import type { OperatorRecord } from '../../messages/record.js';
import type { Database } from '../database.js';
import { personalTables, rowsOf } from './personal-tables.js';

/** The columns that hold JSON. */
const JSON_COLUMNS = new Set(['payload', 'entry', 'record', 'markers', 'measures', 'check_in']);

/** Keeps every value, and puts a readable time beside each count of milliseconds. */
function readable(_key: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return { base64: Buffer.from(value).toString('base64') };
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const stem = /^(time|at|start|end|\w+At|\w+_start)(Ms|_ms)$/.exec(key)?.[1];
    const parsed = JSON_COLUMNS.has(key) && typeof item === 'string' ? JSON.parse(item) : item;
    return [[key, parsed], ...(stem && typeof item === 'number' ? [[`${stem}Utc`, formatUtc(item)]] : [])];
  });
  return Object.fromEntries(entries);
}

export interface ExportHead {
  readonly site: string;
  readonly exportedAtMs: number;
  readonly hasPin: boolean;
  readonly record: OperatorRecord;
}

/** One JSON document with all that a machine holds about a person, a row to a line, in little memory. */
export function* exportJson(databases: readonly [Database, ...Database[]], head: ExportHead): Generator<string> {
  const { operator } = head.record;
  const opening = JSON.stringify({ schema: 1, operator, ...head }, readable, 2);
  yield `${opening.slice(0, -2)},\n  "tables": {`;
  for (const [index, table] of personalTables(databases[0]).entries()) {
    yield `${index > 0 ? ',' : ''}\n    "${table.name}": { "holds": ${JSON.stringify(table.kind.holds)}, "rows": [`;
    let separator = '';
    for (const database of databases) {
      for (const row of rowsOf(database, table, operator)) {
        yield `${separator}\n      ${JSON.stringify(row, readable)}`;
        separator = ',';
      }
    }
    yield '] }';
  }
  yield '\n  }\n}\n';
}
