import type { RosterSettings } from '../../config/roster-schema.js';
import { InputError } from '../../errors.js';
import { ROSTER_TITLES } from '../../files/tables/columns.js';
import { declaredOrder, weekdayNamed } from '../../files/tables/date-text.js';
import {
  joinCells,
  matchColumns,
  namePartColumns,
  titleKey,
  withMappedTitles,
} from '../../files/tables/match-columns.js';
import { quoted } from '../../files/tables/problem-list.js';
import { CUT_OFF, endsInShortRow, filledCells, type Row, type Sheet } from '../../files/tables/sheet.js';
import { absenceOf, type ShiftCodes } from '../../files/tables/shift-codes.js';
import { hoursOn } from '../../files/tables/shift-hours.js';
import { givesZone, zoneInNotices } from '../../files/tables/stated-zone.js';
import { describeUses, NO_ROWS } from '../../files/tables/table.js';
import { formatDay, type ZoneClock } from '../../files/tables/zone-clock.js';
import { PersonColumns } from '../person-columns.js';
import type { RosterDraft } from '../roster-draft.js';
import { operatorOf } from '../row-interval.js';
import { saysYes, tellsOfChange } from '../unread-columns.js';
import { columnName, type DayHeading, dayHeadingsIn, monthHeadingIn, resolveDays } from './day-headings.js';
import type { PlannedBlock } from './gaps.js';
import { withPairedRows } from './paired-rows.js';

/** A header of days and the people below it. A sheet may stack one block for each month. */
interface Block {
  readonly header: Row;
  readonly headings: readonly DayHeading[];
  /** Titles, months and weekdays around the header. */
  readonly headingRows: Row[];
  readonly rows: Row[];
}

const COUNT_ROW = /\b(totals?|count|cover(age)?|staff(ing|ed)?|on duty|required)\b/i;
const WEEKDAY_INITIALS = ['mtwtfss', 'mdmdfss'].map((week) => week.repeat(200));

const dayCells = ({ cells }: Row, { headings }: Block): string[] => headings.map(({ column }) => cells[column] ?? '');

/** A row of months or weekdays, or a title. */
function isHeadingRow(row: Row, block: Block, codes: ShiftCodes): boolean {
  const cells = dayCells(row, block).filter(Boolean);
  const hasName = row.cells.slice(0, block.headings[0]?.column).some(Boolean);
  if (cells.length === 0 || (filledCells(row).length === 1 && (hasName || !codes.find(cells[0] ?? '')))) return true;
  if (cells.length >= 5 && WEEKDAY_INITIALS.some((weeks) => weeks.includes(cells.join('').toLowerCase()))) return true;
  return cells.every(
    (cell) => (monthHeadingIn(cell) ?? weekdayNamed(cell)) !== undefined && !(hasName && codes.find(cell)),
  );
}

function blocksOf({ rows }: Sheet, codes: ShiftCodes): { blocks: Block[]; passedOver: Row[] } {
  const blocks: Block[] = [];
  const passedOver: Row[] = [];
  let pending: Row[] = [];
  for (const row of rows) {
    const block = blocks.at(-1);
    const headings = dayHeadingsIn(row, (cell) => codes.find(cell) !== undefined);
    if (headings && block?.rows.length === 0 && row.line === block.header.line + 1) block.headingRows.push(row);
    else if (headings) {
      blocks.push({ header: row, headings, headingRows: pending, rows: [] });
      pending = [];
    } else if (block === undefined) pending.push(row);
    else if (!isHeadingRow(row, block, codes)) {
      block.rows.push(row);
      passedOver.push(...pending);
      pending = [];
    } else if (block.rows.length === 0 && dayCells(row, block).some(Boolean)) block.headingRows.push(row);
    else pending.push(row);
  }
  return { blocks, passedOver: [...passedOver, ...pending] };
}

/** Reads a sheet with people down and days across. Returns undefined if the sheet has no header of days. */
export function readGrid(
  sheet: Sheet,
  settings: RosterSettings,
  codes: ShiftCodes,
  draft: RosterDraft,
): PlannedBlock[] | undefined {
  const { blocks, passedOver } = blocksOf(withPairedRows(sheet, codes), codes);
  const [first] = blocks;
  if (first === undefined) return undefined;
  const last = blocks.at(-1) ?? first;
  const isCutOff = (row: Row): boolean =>
    endsInShortRow(sheet, last.header, [...last.rows.filter((each) => each !== row), row]);
  const finalRow = sheet.rows.at(-1) ?? last.header;
  const isNote = passedOver.includes(finalRow) && finalRow.cells.length === 1 && /\s.*\s/.test(finalRow.cells[0] ?? '');
  if (!isNote && isCutOff(finalRow)) draft.problems.add(finalRow, CUT_OFF);
  else if (last.rows.length === 0 && sheet.name === undefined) draft.problems.add(last.header, NO_ROWS);
  for (const row of passedOver) {
    draft.warnings.add(
      row,
      `${quoted(filledCells(row)[0] ?? '')} has no shift codes, so it was read as a note. Write off for a day off.`,
    );
  }

  const titles = [sheet.name ?? '', ...first.headingRows.flatMap(filledCells)];
  const dateOrder = settings.dateOrder ?? declaredOrder([...titles, ...first.header.cells]);
  const zone =
    zoneInNotices([...first.headingRows, { ...first.header, cells: first.header.cells.slice(0, 1) }, ...passedOver]) ??
    '';
  const clock = draft.problems.attempt(first.header, () => draft.zones.get(zone)) ?? draft.clock;
  const planned: PlannedBlock[] = [];
  let followsMs: number | undefined;
  for (const block of blocks) {
    const surroundings = { rows: block.headingRows, titles, followsMs, dateOrder };
    const days = draft.problems.attempt(block.header, () => resolveDays(block.headings, surroundings));
    const read = days && block.rows.length > 0 && readBlock(block, { days, clock }, settings, codes, draft);
    if (read) planned.push(read);
    followsMs = days?.at(-1);
  }
  return planned;
}

/** The columns to the left of the days: by their titles or, without any, the only one that holds anything. */
function nameColumns(
  { header, headings, headingRows, rows }: Block,
  settings: RosterSettings,
): { operator: readonly number[]; console?: number; titles: readonly string[] } {
  const firstDay = headings[0]?.column ?? 1;
  const { operator: operatorTitles, console: consoleTitles } = withMappedTitles(ROSTER_TITLES, settings.columns);
  const titled = [header, ...headingRows.toReversed()]
    .map(({ cells }) => cells.slice(0, firstDay))
    .map((cells) => ({ cells, ...matchColumns(cells, { operator: operatorTitles, console: consoleTitles }) }));
  const console = titled.find((found) => found.console !== undefined)?.console;
  const { cells: titles = [], operator } = titled.find((found) => found.operator !== undefined) ?? {};
  if (operator !== undefined) return { operator: namePartColumns(titles, operator) ?? [operator], console, titles };
  const [filled, another] = Array.from({ length: firstDay }, (_, column) => column).filter(
    (column) => column !== console && rows.some(({ cells }) => cells[column]),
  );
  if (filled !== undefined && another === undefined && !settings.columns?.operator)
    return { operator: [filled], console, titles };
  throw new InputError(
    'It is not clear which column names the operator. Title it operator, or set roster.columns.operator in the config.',
  );
}

function readBlock(
  block: Block,
  { days, clock }: { readonly days: readonly number[]; readonly clock: ZoneClock },
  settings: RosterSettings,
  codes: ShiftCodes,
  draft: RosterDraft,
): PlannedBlock | undefined {
  const { header, headings } = block;
  const columns = draft.problems.attempt(header, () => nameColumns(block, settings));
  if (columns === undefined) return undefined;
  const ignored = settings.ignoreColumns?.map(titleKey);
  const isSpare = (column: number): boolean =>
    ![...columns.operator, columns.console].includes(column) && !headings.some((day) => day.column === column);
  const spare = header.cells.map((own, column) => {
    const title = own || (columns.titles[column] ?? '');
    return isSpare(column) && !ignored?.includes(titleKey(title)) ? title : '';
  });
  const people = new PersonColumns(spare, [...block.headingRows, header, ...block.rows], settings);
  const described = Object.values(people.uses).flat();
  const others = header.cells.filter((title, column) => title && isSpare(column) && !described.includes(column));
  const uses = [
    `people in column ${columns.operator.map(columnName).join(' and ')}`,
    ...describeUses({ cells: spare }, people.uses),
  ];
  draft.onRead(
    `${header.sheet ? `sheet ${quoted(header.sheet)}: ` : ''}a grid of ${days.length} days from ${formatDay(days[0] ?? 0)}, with ${uses.join(', ')}; ignored ${others.map(quoted).join(', ') || 'nothing'}`,
  );
  const { timezone, status, coveredBy, overtime } = ROSTER_TITLES;
  const unusable = Object.values(matchColumns(others, { timezone, status, coveredBy, overtime }));
  for (const [at, title] of others.entries()) {
    const changesDuty = (cell = ''): boolean =>
      unusable.includes(at) ? saysYes(cell) : givesZone(cell, title) || tellsOfChange(cell, title);
    const column = header.cells.indexOf(title);
    if (ignored?.includes(titleKey(title)) || !block.rows.some(({ cells }) => changesDuty(cells[column]))) continue;
    draft.problems.add(
      header,
      `A grid cannot use the column ${quoted(title)}. Put what it says in the days' cells, or list it under roster.ignoreColumns in the config.`,
    );
  }
  const isCount = (row: Row): boolean =>
    COUNT_ROW.test(filledCells(row)[0] ?? '') &&
    dayCells(row, block).every((cell) => /^(\d*|=.*)$/.test(cell)) &&
    !/\d$/.test(filledCells(row)[0] ?? '');
  const rows = block.rows.filter((row) => !isCount(row));
  checkUnheadedColumns({ ...block, rows }, codes, draft);

  // Days before or after the rest that hold at most some booked leave have not been planned: nobody is known to be off.
  const planned = headings.map(({ column }) => {
    const filled = rows.map(({ cells }) => cells[column] ?? '').filter(Boolean);
    return filled.length > rows.length / 2 || filled.some((code) => codes.find(code)?.length !== 0);
  });
  const [firstMs, lastMs] = [days[planned.indexOf(true)], days[planned.lastIndexOf(true)]];
  if (firstMs === undefined || lastMs === undefined) return undefined;
  if (lastMs !== days.at(-1)) {
    draft.warnings.add(
      header,
      `Nobody works after ${formatDay(lastMs)} and the cells are blank, so the roster ends there. Write off for a day off.`,
    );
  }

  const operators: string[] = [];
  for (const row of rows) {
    const operator = draft.problems.attempt(row, () =>
      operatorOf({ cell: ({ cells }) => joinCells(cells, columns.operator) }, row),
    );
    if (operator === undefined) continue;
    operators.push(operator);
    draft.problems.attempt(row, () => people.describe(operator, row, draft));
    const console = row.cells[columns.console ?? -1];
    draft.listDays(row, operator, firstMs, lastMs);
    for (const [at, { column }] of headings.entries()) {
      const code = row.cells[column];
      if (!code) continue;
      draft.problems.attempt({ line: row.line, sheet: row.sheet, column: columnName(column) }, () => {
        const absence = absenceOf(codes.get(code));
        if (absence) draft.addAbsence(operator, absence, draft.wholeDays(days[at] ?? firstMs));
        for (const hours of codes.get(code)) {
          const { startMs, endMs } = hoursOn(days[at] ?? firstMs, hours, clock, settings.nightsFiledUnder);
          draft.addShift(row, { operator, startMs, endMs, console });
        }
      });
    }
  }
  return { header, firstMs: days[0] ?? firstMs, lastMs: days.at(-1) ?? lastMs, operators };
}

/** A shift under a missing or mistyped heading would otherwise be lost. */
function checkUnheadedColumns({ header, headings, rows }: Block, codes: ShiftCodes, draft: RosterDraft): void {
  const headed = new Set(headings.map(({ column }) => column));
  const firstDay = headings[0]?.column ?? 1;
  const mayBeDay = (column: number): boolean => !headed.has(column) && /^(\d.*)?$/.test(header.cells[column] ?? '');
  for (const row of rows) {
    const column = row.cells.findIndex(
      (cell, at) => at >= firstDay && cell !== '' && mayBeDay(at) && codes.find(cell)?.length,
    );
    if (column < 0) continue;
    draft.problems.add(
      { ...row, column: columnName(column) },
      'A shift stands in a column that has no date. Give the column its date, or a title.',
    );
  }
}
