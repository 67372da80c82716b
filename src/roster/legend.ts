import { remembering } from '../files/remembering.js';
import { OPERATOR_TITLES } from '../files/tables/columns.js';
import { hasYear, parseWrittenDate, weekdayNamed } from '../files/tables/date-text.js';
import { titleKey } from '../files/tables/match-columns.js';
import { type ProblemList, quoted } from '../files/tables/problem-list.js';
import { filledCells, type Row, type Sheet } from '../files/tables/sheet.js';
import { absenceOf, type Duties, parseDuties } from '../files/tables/shift-codes.js';
import type { NightsFiledUnder } from '../files/tables/shift-hours.js';
import { MAX_TITLE_ROWS } from '../files/tables/table.js';
import { dayHeadingsIn, monthHeadingIn } from './grid/day-headings.js';

export interface Legend {
  /** By code in lower case. */
  readonly codes: ReadonlyMap<string, Duties>;
  readonly nightsFiledUnder?: NightsFiledUnder;
  /** The sheets without their legend. */
  readonly sheets: readonly Sheet[];
}

type Entry = readonly [code: string, duties: Duties];

const HEADING = /^(legend|key|(shift )?codes?):?$/i;
export const NIGHTS_RULE = /^nights are filed under the day they (start|end)\.?$/i;
const ASSIGNMENT = /(?:^|[\s,;|])([^\s,;|=]{1,12}) ?= ?/;
const MAX_ENTRY_CELLS = 5;
const MAX_ENTRY_CHARACTERS = 1000;
const OPERATOR_KEYS = new Set(OPERATOR_TITLES.map(titleKey));

/** Reads "06:00-18:00", "Day shift (06:00-18:00)" or "Annual leave". */
function parseMeaning(text: string): Duties | undefined {
  const trimmed = text.replace(/[\s,;|.]+$/, '');
  const bracketed = /\(([^()]*)\)$/.exec(trimmed)?.[1] ?? '';
  const withoutWords = /^[^\d]*(\d.*?)(?: \(?\p{L}{3}[^\d]*)?$/su.exec(trimmed)?.[1] ?? '';
  return parseDuties(trimmed) ?? parseDuties(bracketed) ?? parseDuties(withoutWords);
}

/** Reads "D = 06:00-18:00; N = 18:00-06:00". */
function assignmentsIn(cell: string): Entry[] {
  if (!cell.includes('=') || cell.length > MAX_ENTRY_CHARACTERS) return [];
  const [, ...parts] = cell.split(ASSIGNMENT);
  return parts.flatMap((code, at) => {
    const duties = at % 2 === 0 ? parseMeaning(parts[at + 1] ?? '') : undefined;
    return duties ? [[code, duties] as const] : [];
  });
}

/** Reads a row such as "D | Day shift | 06:00 | 18:00" or "AL | off". */
function entryIn([code = '', ...others]: readonly string[]): Entry | undefined {
  const pairs = others.slice(1).map((end, at) => `${others[at]}-${end}`);
  const meanings = [...others.map(parseMeaning), ...pairs.map(parseDuties)].filter((duties) => duties !== undefined);
  const duties = meanings.find(({ length }) => length > 0) ?? meanings.find(absenceOf) ?? meanings[0];
  return duties && [code, duties];
}

const isRule = (cell: string): boolean => NIGHTS_RULE.test(cell);
const isStatement = (cell: string): boolean => cell.includes('=') || isRule(cell);

const mayBeLegend = (cells: readonly string[]): boolean =>
  cells.length <= MAX_ENTRY_CELLS &&
  cells.every((cell) => cell.length <= MAX_ENTRY_CHARACTERS && !hasYear(parseWrittenDate(cell)));

/** In a grid, only what stands under a day. A name under Relief is no code, and its row no legend. */
function usedCodes(sheets: readonly Sheet[]): Set<string> {
  const used = new Set<string>();
  // A code begins its row in the legend. This spares gathering a long list's every date and time.
  const longest = Math.max(
    ...sheets.map(({ rows }) => rows.reduce((most, { cells }) => Math.max(most, cells[0]?.length ?? 0), 0)),
  );
  const weekdayIn = remembering(weekdayNamed);
  for (const { rows } of sheets) {
    let dayColumns: number[] | undefined;
    for (const [at, row] of rows.entries()) {
      const cells = dayColumns?.map((column) => row.cells[column] ?? '') ?? filledCells(row).slice(1);
      for (const cell of cells) if (cell && cell.length <= longest) used.add(cell);
      if (!dayColumns && at >= MAX_TITLE_ROWS) continue;
      const weekdays = [...row.cells.keys()].filter((column) => weekdayIn(row.cells[column] ?? '') !== undefined);
      const days =
        dayHeadingsIn(row, () => false)?.map(({ column }) => column) ?? (weekdays.length > 4 ? weekdays : []);
      if (days.length > 0) dayColumns = [...new Set([...(dayColumns ?? []), ...days])];
    }
  }
  return new Set([...used].map((cell) => cell.toLowerCase()));
}

/**
 * Takes the definitions of shift codes out of the sheets, wherever they stand. A table of codes looks much like a
 * grid's rows, so it must begin with a heading, a sheet named so, or a code that the roster uses.
 */
export function takeLegend(sheets: readonly Sheet[], problems: ProblemList): Legend {
  const codes = new Map<string, Duties>();
  let nightsFiledUnder: NightsFiledUnder | undefined;
  const used = usedCodes(sheets);

  const define = (row: Row, [code, duties]: Entry): void => {
    const earlier = codes.get(code.toLowerCase());
    if (earlier && hoursKey(earlier) !== hoursKey(duties)) {
      problems.add(
        row,
        `The legend gives ${quoted(code)} two meanings. Keep one; letter case does not tell codes apart.`,
      );
    }
    codes.set(code.toLowerCase(), duties);
  };

  const withoutStatements = (row: Row): Row => {
    if (!row.cells.some(isStatement)) return row;
    const entries = row.cells.flatMap(assignmentsIn);
    const rule = row.cells.find(isRule);
    if (entries.length === 0 && rule === undefined) return row;
    for (const entry of entries) define(row, entry);
    if (rule) nightsFiledUnder = /end\.?$/i.test(rule) ? 'end' : 'start';
    const belongs = (cell: string): boolean => isStatement(cell) || /^(legend|key):?$/i.test(cell);
    return { ...row, cells: row.cells.map((cell) => (belongs(cell) ? '' : cell)) };
  };

  const withoutLegend = (sheet: Sheet): Sheet => {
    const isLegendSheet = HEADING.test(sheet.name ?? '');
    let legendLine = Number.NaN;
    const rows = sheet.rows.map(withoutStatements).filter((row) => {
      const first = row.cells.find(Boolean);
      if (first === undefined) return false;
      const continues = isLegendSheet || row.line === legendLine + 1;
      const beginsWithUsedCode =
        used.has(row.cells[0]?.toLowerCase() ?? '') && row.cells.filter(Boolean).length <= MAX_ENTRY_CELLS;
      if (!(continues || HEADING.test(first) || beginsWithUsedCode)) return true;
      const cells = filledCells(row);
      if (!mayBeLegend(cells)) return true;
      const entry = entryIn(cells);
      const isHeader = cells.some((cell) => OPERATOR_KEYS.has(titleKey(cell))) && !(continues && HEADING.test(first));
      const isTitle = cells.some((cell) => /\b20\d\d\b/.test(cell) || monthHeadingIn(cell));
      if (!entry && !isLegendSheet && (isHeader || isTitle || !(continues || HEADING.test(first)))) return true;
      if (entry) define(row, entry);
      legendLine = row.line;
      return false;
    });
    return { ...sheet, rows };
  };

  const remaining = sheets.map(withoutLegend);
  return { codes, nightsFiledUnder, sheets: remaining };
}

const hoursKey = (duties: Duties): string =>
  duties.map(({ start, end }) => [start.sinceMidnightMs, end.sinceMidnightMs]).join();
