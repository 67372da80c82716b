import type { RosterSettings } from '../config/roster-schema.js';
import { InputError } from '../errors.js';
import { holdsCounts } from '../files/tables/clock-text.js';
import { ROSTER_TITLES } from '../files/tables/columns.js';
import { titleKey } from '../files/tables/match-columns.js';
import { quoted } from '../files/tables/problem-list.js';
import type { Row, Sheet } from '../files/tables/sheet.js';
import {
  type AbsenceKind,
  absenceNamed,
  absenceOf,
  type Duties,
  type ShiftCodes,
} from '../files/tables/shift-codes.js';
import { daysToEnd, hoursOn } from '../files/tables/shift-hours.js';
import { zoneInNotices } from '../files/tables/stated-zone.js';
import { findTable, isBlank, NO_ROWS, type Table, type TableShape } from '../files/tables/table.js';
import { TimeCells, type WrittenTime } from '../files/tables/time-cells.js';
import { OffsetClock, wallDayOf, type ZoneClock } from '../files/tables/zone-clock.js';
import { type Interval, MS_PER_DAY, MS_PER_MINUTE } from '../models/time.js';
import { mappedPersonTitles, PersonColumns } from './person-columns.js';
import type { RosterDraft } from './roster-draft.js';
import { idIn, operatorOf, rowInterval, TIME_COLUMNS } from './row-interval.js';
import { type Status, statusReader } from './statuses.js';
import { saysYes, unreadColumnCheck } from './unread-columns.js';
import { WORKED_TIME_COLUMNS, WorkedTimes } from './worked-times.js';

type Column = keyof typeof ROSTER_TITLES;

const ABSENCE_SHEET = /\b(time.?off|leave|absences?|vacations?|pto|sick(ness)?|urlaub)\b/i;
const OPEN_SHEET = /^(open|unassigned|vacant)( shifts)?$/i;
const NO_DATE = 'The row has no date. Write it like 2027-01-05.';
const OPEN = 'OPEN';
/** Unlike leave, these have no paid hours, so times beside them may be a call-in. */
const REST_DAY = /^(off( duty| day)?|day off|rest( day)?)$/i;

const timesFirst = (cells: readonly string[]): number => Number(!holdsCounts(cells));

export const listShape = ({ columns, ignoreColumns }: RosterSettings): TableShape<Column> => ({
  columns: ROSTER_TITLES,
  mapped: columns,
  ignored: [...(ignoreColumns ?? []), ...mappedPersonTitles(columns)],
  fits: {
    start: timesFirst,
    end: timesFirst,
    // A state may be Texas.
    status: (cells, title) =>
      titleKey(title) === 'state' && cells.every((cell) => /^[A-Z]{2,3}$/.test(cell)) ? -1 : 0,
  },
  needs: [
    ['operator', 'start', 'end'],
    ['operator', 'date', 'code'],
    ['operator', 'date', 'endDate'],
    ['operator', 'date', 'absence'],
  ],
});

function findList(sheet: Sheet, settings: RosterSettings, { problems }: RosterDraft): Table<Column> | undefined {
  const shape = listShape(settings);
  const name = sheet.name ?? '';
  const needs: TableShape<Column>['needs'] = [
    ...shape.needs,
    ...(OPEN_SHEET.test(name) ? [['start', 'end'] as const] : []),
    ...(ABSENCE_SHEET.test(name) ? [['operator', 'date'] as const] : []),
  ];
  const table = findTable(sheet, { ...shape, needs }, problems);
  // Actual times stand for the shift's own, unless rows give only the one that differed from the code's.
  const isActual = (title: string): boolean => /^actual/i.test(title);
  const amendsCodes =
    table?.title('code') &&
    [table.title('start'), table.title('end')].some(isActual) &&
    table.rows.some((row) => !table.cell(row, 'start') !== !table.cell(row, 'end'));
  if (!amendsCodes) return table;
  const [start = [], end = []] = [ROSTER_TITLES.start, ROSTER_TITLES.end].map((all) =>
    all.filter((each) => !isActual(each)),
  );
  return findTable(sheet, { ...shape, columns: { ...ROSTER_TITLES, start, end } }, problems) ?? table;
}

/** Reads a sheet with a row for each shift. Returns false if the sheet has no such header. */
export function readList(sheet: Sheet, settings: RosterSettings, codes: ShiftCodes, draft: RosterDraft): boolean {
  const table = findList(sheet, settings, draft);
  if (table === undefined) return false;
  const header = table.headings.at(-1) ?? { line: 1, cells: [] };
  const mapped = mappedPersonTitles(settings.columns).map(titleKey);
  const spare = header.cells.map((title, column) =>
    table.otherColumns.includes(column) || mapped.includes(titleKey(title)) ? title : '',
  );
  const people = new PersonColumns(spare, [...table.headings, ...table.rows], settings);
  draft.onRead(table.reading(people.uses));
  for (const [name, title] of Object.entries(settings.columns ?? {})) {
    if (!title || table.title(name as Column) || people.uses[name] || ABSENCE_SHEET.test(sheet.name ?? '')) continue;
    draft.problems.add(header, `No column is called ${quoted(title)}. Correct roster.columns.${name} in the config.`);
  }
  if (table.rows.length === 0 && sheet.name === undefined) draft.problems.add(header, NO_ROWS);
  for (const note of table.notes) draft.warnings.add(note, 'This line was read as a note, not as a shift.');
  if (!settings.columns?.operator && mayNumberRows(table)) {
    draft.problems.add(
      header,
      'No two rows have the same ID, so it may number the shifts. Title the column of people operator, or set roster.columns.operator in the config.',
    );
  }
  const list = new ShiftList(table, sheet.name ?? '', settings, codes, draft);
  for (const row of table.rows) draft.problems.attempt(row, () => people.describe(list.readRow(row), row, draft));
  return true;
}

/** Exports call a shift's own number ID. Read as a person, each would work once and be fully rested. */
const mayNumberRows = ({ rows, otherColumns, title, cell }: Table<Column>): boolean =>
  titleKey(title('operator')) === 'id' &&
  otherColumns.length > 0 &&
  rows.length > 1 &&
  new Set(rows.map((row) => cell(row, 'operator'))).size === rows.length;

/** Exports give a day off as 00:00 to 00:00, 23:59 or 24:00. */
const isPartOfDay = ({ time: start }: WrittenTime, { time: end }: WrittenTime): boolean =>
  start !== undefined &&
  end !== undefined &&
  (Math.abs(end.sinceMidnightMs - start.sinceMidnightMs) + MS_PER_MINUTE) % MS_PER_DAY > MS_PER_MINUTE;

class ShiftList {
  readonly #times: TimeCells<Column>;
  /** Only where the table has such columns. */
  readonly #worked?: WorkedTimes;
  readonly #statedZone?: string;
  readonly #statusOf: (text: string) => Status;
  readonly #checkUnread: ReturnType<typeof unreadColumnCheck>;
  readonly #isAbsenceSheet: boolean;
  readonly #isOpenSheet: boolean;

  constructor(
    private readonly table: Table<Column>,
    private readonly sheetName: string,
    private readonly settings: RosterSettings,
    private readonly codes: ShiftCodes,
    private readonly draft: RosterDraft,
  ) {
    const workedColumns = WORKED_TIME_COLUMNS.filter((name) => table.title(name));
    this.#times = new TimeCells(table, [...TIME_COLUMNS, ...workedColumns], settings.dateOrder, draft.zones);
    if (workedColumns.length > 0 || table.title('overtime')) this.#worked = new WorkedTimes(table, this.#times);
    this.#statedZone = zoneInNotices(table.notices);
    this.#statusOf = statusReader(settings);
    this.#checkUnread = unreadColumnCheck(table);
    this.#isOpenSheet = OPEN_SHEET.test(sheetName);
    this.#isAbsenceSheet = ABSENCE_SHEET.test(sheetName) && !/shift|roster|rota|duty/i.test(sheetName);
  }

  /** Gives whom the row is about. */
  readRow(row: Row): string {
    const { table, draft, settings } = this;
    const status = this.#statusOf(table.cell(row, 'status'));
    const isOpen = status === 'open' || saysYes(table.cell(row, 'open')) || this.#isOpenSheet;
    const operator = isOpen && isBlank(table.cell(row, 'operator')) ? OPEN : operatorOf(table, row);
    const zone = draft.zones.get(table.cell(row, 'timezone'));
    const clock = this.#statedZone ? draft.zones.get(this.#statedZone) : zone;
    const cover = this.#coverFor(row, operator);
    const absence = this.#absenceIn(row, status);
    if (absence) {
      const period = this.#absentPeriod(row, clock);
      if (status !== 'dropped') draft.addAbsence(operator, absence, period);
      const [firstMs = 0, lastMs] = [period.startMs, period.endMs - 1].map((ms) => wallDayOf(draft.clock.wallOf(ms)));
      // A sheet of absences adds to the shifts, and is no other version of them.
      draft.listDaysOff(this.#isAbsenceSheet ? { line: row.line } : row, operator, firstMs, lastMs);
      if (!cover || this.#isAbsenceSheet) return operator;
    }
    if (status === 'swapped' && !cover) {
      throw new InputError(
        'The shift is swapped, but with whom? Name whoever works it in a column titled Swapped With.',
      );
    }
    const console = table.cell(row, 'console');
    const timezone = zone === draft.clock || zone instanceof OffsetClock ? undefined : zone.timezone;
    const coded = this.#codedDays(row);
    const planned = coded
      ? coded.duties.map((hours) =>
          hoursOn(coded.firstMs, hours, clock, coded.spansDays ? 'start' : settings.nightsFiledUnder),
        )
      : [rowInterval(this.#times, row, clock, settings.nightsFiledUnder)];
    const dayMs = coded?.firstMs ?? wallDayOf(clock.wallOf(planned[0]?.startMs ?? 0));
    if (status === 'dropped' && cover) {
      throw new InputError('The shift is both called off and covered. Clear its status, or whoever covers it.');
    }
    const kept = status === 'dropped' ? [] : planned;
    const intervals = this.#worked?.of(row, clock, kept, dayMs) ?? kept;
    const dutyMs = intervals.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0);
    if (intervals.length > 0) this.#checkUnread(row, dutyMs, clock.timezone);
    for (const { startMs, endMs } of intervals)
      draft.addShift(row, { operator: cover ?? operator, startMs, endMs, console, timezone });
    if (kept.length === 0 || cover) draft.listDaysOff(row, operator, dayMs, coded?.lastMs);
    const codedAbsence = status === 'dropped' ? undefined : absenceOf(coded?.duties);
    if (codedAbsence) draft.addAbsence(operator, codedAbsence, draft.wholeDays(dayMs, coded?.lastMs));
    return operator;
  }

  /** Whoever works the shift in the operator's place. */
  #coverFor(row: Row, operator: string): string | undefined {
    const { table, draft } = this;
    const cover = idIn(table.cell(row, 'coveredBy'));
    if (!saysYes(cover) || draft.names.isSame(cover, operator)) return undefined;
    // A name where the operators are numbers would become one more person, fully rested.
    const isOtherKind = operator !== OPEN && /\d/.test(operator) !== /\d/.test(cover) && !draft.names.isListed(cover);
    if (!isOtherKind && !/^(y(es)?|true|x)$/i.test(cover)) return cover;
    throw new InputError(
      `${quoted(cover)} under ${quoted(table.title('coveredBy'))} is not an id like ${quoted(operator)}. Write their id, or list it as an alias under operators in the config.`,
    );
  }

  #absenceIn(row: Row, status: Status): AbsenceKind | undefined {
    if (status === 'leave' || status === 'sick') return status;
    const reason = this.table.cell(row, 'absence');
    if (!this.#isAbsenceSheet && !saysYes(reason)) return undefined;
    return absenceNamed(reason) ?? absenceNamed(this.sheetName) ?? 'leave';
  }

  /** The row's times or, without any, its whole days. */
  #absentPeriod(row: Row, clock: ZoneClock): Interval {
    const [first, last] = [this.#times.written(row, 'start', 'date'), this.#times.written(row, 'end', 'endDate')];
    if (first.dayMs === undefined) throw new InputError(NO_DATE);
    const isOneDay = (last.dayMs ?? first.dayMs) === first.dayMs && !isPartOfDay(first, last);
    if (!first.time || !last.time || isOneDay) return this.draft.wholeDays(first.dayMs, last.dayMs);
    return rowInterval(this.#times, row, clock, this.settings.nightsFiledUnder);
  }

  /** Undefined where the row's own times apply. They beat a working code, but paid hours on a day of leave are no duty. */
  #codedDays(row: Row): { duties: Duties; firstMs: number; lastMs: number; spansDays: boolean } | undefined {
    const { table, codes } = this;
    const start = table.cell(row, 'start');
    const end = table.cell(row, 'end');
    const startIsCode = start !== '' && (end === '' || end === start) && codes.find(start) !== undefined;
    const code = startIsCode ? start : table.cell(row, 'code');
    if (code === '') return undefined;
    const first = this.#times.written(row, startIsCode ? 'date' : 'start', 'date');
    const last = this.#times.written(row, startIsCode ? 'endDate' : 'end', 'endDate');
    const hasTimes = !startIsCode && (last.time !== undefined || (start !== '' && first.time !== undefined));
    if (hasTimes && codes.find(code)?.length !== 0) return undefined;
    if (hasTimes && isPartOfDay(first, last)) {
      // A dash only fills an empty cell.
      if (!/[\p{L}\d]/u.test(code)) return undefined;
      if (REST_DAY.test(code)) {
        throw new InputError(
          `The row says ${quoted(code)} but has hours. Remove the hours, or if they are worked the code.`,
        );
      }
    }

    const duties = codes.get(code);
    const firstMs = first.dayMs;
    if (firstMs === undefined) throw new InputError(NO_DATE);
    const lastMs = last.dayMs ?? firstMs;
    if (lastMs < firstMs) throw new InputError('The last day is before the first. Correct the dates.');
    if (lastMs > firstMs && duties.some((hours) => lastMs !== firstMs + daysToEnd(hours) * MS_PER_DAY)) {
      throw new InputError(`The shift ${quoted(code)} stands against several days. Give each day its own row.`);
    }
    return { duties, firstMs, lastMs, spansDays: lastMs > firstMs };
  }
}
