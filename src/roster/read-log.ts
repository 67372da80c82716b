import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { LogSettings } from '../config/roster-schema.js';
import { fileProblem, ProblemList, quoted } from '../files/tables/problem-list.js';
import type { Row } from '../files/tables/sheet.js';
import { isBlank, readTable, type Table, type TableShape } from '../files/tables/table.js';
import type { ZoneClock } from '../files/tables/zone-clock.js';
import { ZoneNames } from '../files/tables/zone-names.js';
import { Names, speller, usualSpellings } from '../models/names.js';
import { operatorOf } from './row-interval.js';

export interface LogContext {
  /** The site's IANA zone, for times without an offset. */
  readonly timezone: string;
  /** Joins aliases. */
  readonly names?: Names;
  /** Is told how each table was read. */
  readonly onRead?: (reading: string) => void;
}

/** Gives nothing for a row that reports nothing. */
export type RowReader<Entry> = (row: Row, clock: ZoneClock, operator: string) => Entry | undefined;

/** Spreadsheets leave lock files beside those that are open. */
const LOG_FILE = /^(?![.~]).+\.(csv|tsv|txt|xlsx)$/i;
const STRAY_FILE = /^([.~]|thumbs\.db$|desktop\.ini$)/i;
const WHOSE =
  'No column says whose log this is. Title one operator, set sleepLog.operator in the config, or give one --operator.';

/** The log itself or, for a folder, each of its files as the log of the person whom it is named after. */
async function filesOf(settings: LogSettings): Promise<LogSettings[]> {
  // Whatever keeps a path from being listed is said when it is read as a file.
  const listed = await readdir(settings.file).catch(() => undefined);
  if (!listed) return [settings];
  const names = listed.filter((name) => !STRAY_FILE.test(name)).sort();
  const other = names.find((name) => !LOG_FILE.test(name));
  if (other)
    throw fileProblem(settings.file, `${quoted(other)} is not a CSV or XLSX file. Move it out of this folder.`);
  if (names.length === 0) throw fileProblem(settings.file, 'The folder is empty. Add a file such as op-17.csv.');
  return names.map((name) => ({
    ...settings,
    file: join(settings.file, name),
    operator: parse(name).name.normalize(),
  }));
}

/** Reads tables with one entry a row, and sorts the entries by operator. `rowReader` is set up once for each table. */
export async function readLog<Name extends string, Entry>(
  logSettings: LogSettings,
  { timezone, names = new Names(), onRead }: LogContext,
  shape: TableShape<Name | 'operator' | 'timezone'>,
  rowReader: (
    table: Table<Name | 'operator' | 'timezone'>,
    settings: LogSettings,
    zones: ZoneNames,
  ) => RowReader<Entry>,
): Promise<Map<string, Entry[]>> {
  const zones = new ZoneNames(logSettings.timezone ?? timezone);
  const mapped = logSettings.columns as typeof shape.mapped;
  const log = new Map<string, Entry[]>();
  for (const settings of await filesOf(logSettings)) {
    const problems = new ProblemList(settings.file);
    const table = await readTable(settings, { ...shape, mapped, ignored: settings.ignoreColumns }, problems);
    const header = table.headings.at(-1);
    for (const [name, title] of Object.entries(settings.columns ?? {})) {
      if (!title || table.title(name as Name)) continue;
      problems.add(
        header ?? {},
        `No column is called ${quoted(title)}. Correct sleepLog.columns.${name} in the config.`,
      );
    }
    const owner = table.title('operator') ? undefined : settings.operator;
    if (!table.title('operator') && !owner) throw fileProblem(settings.file, WHOSE, header?.line);
    onRead?.(settings === logSettings ? table.reading() : `${parse(settings.file).base}: ${table.reading()}`);
    const readRow = rowReader(table, settings, zones);
    const usual = usualSpellings(table.rows.map((row) => table.cell(row, 'operator')));
    const asBefore = speller(log.keys());
    for (const row of table.rows) {
      problems.attempt(row, () => {
        const operator = asBefore(names.spell(owner ?? usual(operatorOf(table, row))));
        const entries = log.get(operator) ?? [];
        const zone = table.cell(row, 'timezone');
        const entry = readRow(row, zones.get(isBlank(zone) ? '' : zone), operator);
        if (entry) entries.push(entry);
        log.set(operator, entries);
      });
    }
    problems.throwIfAny();
  }
  return log;
}
