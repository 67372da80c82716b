import type { ColumnTitles } from './columns.js';
import { joinCells, matchColumns, namePartColumns, titleKey, withMappedTitles } from './match-columns.js';
import { chooseSheets, parseSheets } from './parse-sheets.js';
import { fileProblem, type ProblemList, quoted } from './problem-list.js';
import { readBytes } from './read-file.js';
import { CUT_OFF, endsInShortRow, filledCells, type Row, type Sheet } from './sheet.js';

export const MAX_TITLE_ROWS = 100;
const SAMPLE_ROWS = 1000;
const COMMENT_OR_TOTAL = /^(#(\s|$)|(sub|grand )?totals?\b)/i;

/** What people and exports write for nothing. */
export const isBlank = (cell: string): boolean => cell === '' || /^([-–—]+|n\/?a|none|null|no data)$/i.test(cell);

export interface TableShape<Name extends string> {
  readonly columns: ColumnTitles<Name>;
  /** A row is the header when it has every column of one of these sets. The first set is the one to recommend. */
  readonly needs: readonly (readonly NoInfer<Name>[])[];
  /** How well a column's filled cells suit a name: the higher the better, and below 0 not at all. */
  readonly fits?: Partial<Record<NoInfer<Name>, (cells: readonly string[], title: string) => number>>;
  /** The titles that a user has given. They hold whatever the contents. */
  readonly mapped?: Partial<Record<NoInfer<Name>, string>>;
  /** The titles that a user wants left out. */
  readonly ignored?: readonly string[];
}

/** The columns that are read under each name. */
export type ColumnUses = Readonly<Record<string, readonly number[]>>;

export const describeUses = ({ cells }: Pick<Row, 'cells'>, uses: ColumnUses): string[] =>
  Object.entries(uses).map(([name, columns]) => `${quoted(joinCells(cells, columns))} as ${name}`);

/** The rows below a header, read by column name. */
export interface Table<Name extends string> {
  readonly rows: readonly Row[];
  /** The header and the titles above it. */
  readonly headings: readonly Row[];
  /** Lines of plain text among the rows, such as a footer, that were passed over. */
  readonly notes: readonly Row[];
  /** Every line outside the table, above it or among its rows. */
  readonly notices: readonly Row[];
  /** Which column is read as what, and which are not read, in words. `more` are those that the caller reads itself. */
  reading(more?: ColumnUses): string;
  /** The columns that no name reads, and that the user has not left out. */
  readonly otherColumns: readonly number[];
  /** Empty where the row or the table lacks that column. */
  cell(row: Row, name: Name): string;
  /** As the header spells it; empty where the table lacks that column. */
  title(name: Name): string;
}

/** Finds the header below any title rows. Rows that are damaged whatever they mean go to `problems`. */
export function findTable<Name extends string>(
  sheet: Sheet,
  { needs, fits, mapped, ignored = [], ...shape }: TableShape<Name>,
  problems: ProblemList,
): Table<Name> | undefined {
  const columns = withMappedTitles(shape.columns, mapped);
  const isIgnored = (title = ''): boolean => ignored.some((each) => titleKey(each) === titleKey(title));
  const titlesIn = ({ cells }: Row): string[] => cells.map((title) => (isIgnored(title) ? '' : title));
  const isEnough = (found: object): boolean => needs.some((names) => names.every((name) => name in found));
  const headerAt = sheet.rows
    .slice(0, MAX_TITLE_ROWS)
    .findIndex((row) => isEnough(matchColumns(titlesIn(row), columns)));
  const header = sheet.rows[headerAt];
  if (header === undefined) return undefined;
  const sample = sheet.rows.slice(headerAt + 1, headerAt + 1 + SAMPLE_ROWS);
  const found = matchColumns(titlesIn(header), columns, (name, column) => {
    const title = header.cells[column] ?? '';
    const filled = sample.map(({ cells }) => cells[column] ?? '').filter((cell) => !isBlank(cell) && cell !== title);
    return mapped?.[name] ? 0 : (fits?.[name]?.(filled, title) ?? 0);
  });
  if (!isEnough(found)) {
    const missing = needs[0]?.filter((name) => !(name in found)).join(' or ');
    const message = `No column holds the ${missing}: a number of minutes is not a time. Write times like 06:30.`;
    throw fileProblem(problems.file, message, header.line);
  }
  const used = Object.values<number | undefined>(found).filter((column) => column !== undefined);
  const nameParts = namePartColumns(header.cells, found['operator' as Name] ?? -1);
  const columnOf = new Map(Object.entries<number | undefined>(found));
  const cell = ({ cells }: Row, name: Name): string => {
    if (nameParts && name === 'operator') return joinCells(cells, nameParts);
    const column = columnOf.get(name);
    return column === undefined ? '' : (cells[column] ?? '');
  };

  const repeatsHeader = ({ cells }: Row): boolean => used.every((column) => cells[column] === header.cells[column]);
  const isNote = noteFinder(() => sheet.rows.slice(headerAt + 1).filter((row) => !repeatsHeader(row)));
  const rows: Row[] = [];
  const notes: Row[] = [];
  for (const row of sheet.rows.slice(headerAt + 1)) {
    if (repeatsHeader(row)) continue;
    if (isNote(row)) notes.push(row);
    else if (used.some((column) => row.cells[column])) rows.push(row);
  }

  for (const title of twiceUsedTitles(header, used, rows)) {
    problems.add(header, `Two columns are called ${quoted(title)}. Rename the one that should not be read.`);
  }
  // Some exports repeat the header above each row, with as many columns as that row needs.
  const width = sheet.rows.filter(repeatsHeader).reduce((most, { cells }) => Math.max(most, cells.length), 0);
  for (const row of sheet.name === undefined ? rows : []) {
    if (row.cells.findLastIndex(Boolean) < width) continue;
    problems.add(
      row,
      'This row has more cells than the header. Put quotation marks round a cell that holds the separator, or give the column a title.',
    );
  }
  const last = rows.at(-1);
  if (last && last.line === sheet.openLine && (endsInShortRow(sheet, header, rows) || endsInPartCell(rows, used))) {
    problems.add(last, CUT_OFF);
    rows.pop();
  }
  const unread = [...header.cells.keys()].filter((column) => !used.includes(column) && !nameParts?.includes(column));
  const uses = (Object.keys(found) as Name[]).map((name) => `${quoted(cell(header, name))} as ${name}`);
  return {
    reading(more = {}) {
      const taken = Object.values(more).flat();
      const left = unread.flatMap((column) => (taken.includes(column) ? [] : header.cells[column] || [])).map(quoted);
      return `${sheet.name ? `sheet ${quoted(sheet.name)}: ` : ''}used ${[...uses, ...describeUses(header, more)].join(', ')}; ignored ${left.join(', ') || 'nothing'}`;
    },
    notices: [...sheet.rows.slice(0, headerAt), ...notes],
    rows,
    headings: sheet.rows.slice(0, headerAt + 1),
    notes,
    otherColumns: unread.filter((column) => !isIgnored(header.cells[column])),
    cell,
    title: (name) => cell(header, name),
  };
}

function twiceUsedTitles(header: Row, used: readonly number[], rows: readonly Row[]): string[] {
  const keys = header.cells.map(titleKey);
  const differ = (a: number, b: number): boolean => rows.some(({ cells }) => cells[a] !== cells[b]);
  return used
    .filter((column) => keys.some((key, other) => other !== column && key === keys[column] && differ(column, other)))
    .map((column) => header.cells[column] ?? '');
}

/** A note is a comment, a total, or a lone phrase that cannot be the beginning of a row like the others. */
function noteFinder(rows: () => readonly Row[]): (row: Row) => boolean {
  const valuesByColumn = new Map<number, string[]>();
  const valuesIn = (column: number): string[] => {
    const values = valuesByColumn.get(column) ?? [
      ...new Set(
        rows()
          .filter((row) => filledCells(row).length > 1)
          .map(({ cells }) => cells[column] ?? ''),
      ),
    ];
    valuesByColumn.set(column, values);
    return values;
  };
  return (row) => {
    const first = row.cells.find(Boolean) ?? '';
    if (COMMENT_OR_TOTAL.test(first)) return true;
    if (!first.includes(' ') || filledCells(row).length > 1 || !/\p{L}{2}.* /u.test(first.slice(0, 200))) return false;
    // A row typed with another separator arrives as one cell too.
    if (first.split(/\d:\d\d\b(?!:)/).length > 2) return false;
    return !valuesIn(row.cells.indexOf(first)).some(
      (value) => value.startsWith(first) || (value !== '' && first.startsWith(value)),
    );
  };
}

const shapeOf = (cell: string): string => cell.replace(/\d/g, '9').replace(/[ap](?=m?$)/i, 'a');

/** Whether the last cell looks like the beginning of those above it and like none of them in full, as "6:00" of "6:00 PM". */
function endsInPartCell(rows: readonly Row[], used: readonly number[]): boolean {
  const cells = rows.at(-1)?.cells ?? [];
  const column = cells.length - 1;
  const shape = shapeOf(cells[column] ?? '');
  if (!used.includes(column)) return false;
  const earlier = [...new Set(rows.slice(0, -1).map((row) => row.cells[column] ?? ''))].map(shapeOf);
  // A small number may simply have fewer digits, but 220 below 1430 is 2200 cut short.
  const mayBeCutFrom = (other: string): boolean =>
    other.startsWith(shape) && (shape === '' || !/^9{1,3}(\.9+)?$/.test(other));
  return !earlier.includes(shape) && earlier.some(mayBeCutFrom);
}

/** Says which columns the likeliest header row lacks. */
export function missingHeader<Name extends string>(
  sheets: readonly Sheet[],
  { columns, mapped, needs: [needed = []] }: TableShape<Name>,
): { row?: Row; message: string } {
  const [nearest] = sheets
    .flatMap(({ rows }) => rows.slice(0, MAX_TITLE_ROWS))
    .map((row) => ({ row, found: matchColumns(row.cells, withMappedTitles(columns, mapped)) }))
    .map(({ row, found }) => ({ row, missing: needed.filter((name) => !(name in found)) }))
    .sort((a, b) => a.missing.length - b.missing.length);
  const remedy = `Title the columns ${needed.join(', ')}.`;
  if (!nearest || nearest.missing.length === needed.length) return { message: `No header row was found. ${remedy}` };
  const titles = filledCells(nearest.row).slice(0, 12).map(quoted).join(', ');
  return {
    row: nearest.row,
    message: `The header has no column for ${nearest.missing.join(' or ')}; it has ${titles}. ${remedy}`,
  };
}

export const NO_ROWS = 'There are no rows below the header. Add some, or save the file again if it was cut off.';

/**
 * Reads the one table of a CSV or XLSX file. Throws if there is none. Damaged rows go to `problems`, to which the
 * caller adds its own before it calls `throwIfAny`.
 */
export async function readTable<Name extends string>(
  { file, sheet }: { readonly file: string; readonly sheet?: string },
  shape: TableShape<Name>,
  problems: ProblemList,
): Promise<Table<Name>> {
  const sheets = chooseSheets(file, await parseSheets(file, await readBytes(file), sheet), sheet);
  const [table, another] = sheets.flatMap((each) => findTable(each, shape, problems) ?? []);
  if (table === undefined) {
    const { row, message } = missingHeader(sheets, shape);
    throw fileProblem(file, message, row?.line);
  }
  if (another)
    throw fileProblem(file, 'Several sheets hold such a table. Put the rows on one sheet, or hide the others.');
  if (table.rows.length === 0) problems.add(table.headings.at(-1) ?? {}, NO_ROWS);
  return table;
}
