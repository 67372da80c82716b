import { InputError } from '../../errors.js';
import { parseClockTime } from '../../files/tables/clock-text.js';
import {
  DATE_ORDERS,
  type DateOrder,
  fitsDay,
  fullYear,
  monthNamed,
  parseWrittenDate,
  type WrittenDate,
  weekdayNamed,
} from '../../files/tables/date-text.js';
import type { Row } from '../../files/tables/sheet.js';
import { formatDay } from '../../files/tables/zone-clock.js';
import { MS_PER_DAY } from '../../models/time.js';

export interface DayHeading {
  readonly column: number;
  readonly date: WrittenDate;
}

interface Month {
  readonly month: number;
  readonly year?: number;
}

/** What surrounds a header, and may say which days it means. */
export interface Surroundings {
  /** The heading rows around the header, the farthest above it first. */
  readonly rows: readonly Row[];
  /** The sheet's name and its topmost titles. */
  readonly titles: readonly string[];
  /** The last day of the block above, as a wall time. */
  readonly followsMs?: number;
  readonly dateOrder?: DateOrder;
}

const MIN_DATES = 3;
/** Shift codes can be numbers too, so bare day numbers need a longer run. */
const MIN_DAY_NUMBERS = 5;
const MAX_HEADING_CHARACTERS = 300;
const [SUNDAY, SATURDAY] = [0, 6];

function dayIn(cell: string): WrittenDate | undefined {
  const date = /\d/.test(cell) ? parseWrittenDate(cell) : undefined;
  return date && (date.rest === '' || parseClockTime(date.rest)?.sinceMidnightMs === 0) ? date : undefined;
}

/** The day headings of a row, if it is the header of a grid. `isCode` tells hours such as 06-18 from dates. */
export function dayHeadingsIn({ cells }: Row, isCode: (cell: string) => boolean): DayHeading[] | undefined {
  const headings: DayHeading[] = [];
  for (const [column, cell] of cells.entries()) {
    const date = column > 0 && cell !== cells[column - 1] && !(cell.includes('-') && isCode(cell)) && dayIn(cell);
    if (date) headings.push({ column, date });
  }
  const [first, second] = headings;
  if (headings.length < MIN_DATES || first === undefined || second?.column !== first.column + 1) return undefined;
  if (headings.some(({ date }) => date.readings.dmy?.month !== undefined || date.weekday !== undefined))
    return headings;
  const days = headings.map(({ date }) => date.readings.dmy?.day ?? 0);
  const followsOn = (day: number, before = 0): boolean => (day > before ? day - before <= 3 : day <= 3 && before >= 26);
  const inStep = days.slice(1).filter((day, at) => followsOn(day, days[at]));
  return days.length >= MIN_DAY_NUMBERS && inStep.length >= 0.85 * (days.length - 1) ? headings : undefined;
}

/** A cell that is a month and nothing else: "January", "Jan-27", or the first of the month as a spreadsheet stores it. */
export function monthHeadingIn(cell: string): Month | undefined {
  const [, name = '', year] = /^(\p{L}{3,})\.?(?:[-/ ']{1,2}(\d{4}|\d\d))?$/u.exec(cell) ?? [];
  const month = monthNamed(name);
  if (month !== undefined) return { month, year: year ? fullYear(year) : undefined };
  const iso = /^(\d{4})-(\d\d)(?:-01)?$/.exec(cell);
  return iso ? { month: Number(iso[2]), year: Number(iso[1]) } : undefined;
}

/** The months in a title such as "Duty roster, January 2027". */
function monthsInTitle(title: string): Month[] {
  const whole = monthHeadingIn(title);
  if (whole) return [whole];
  return [...title.matchAll(/(\p{L}{3,})\.?(?: \d\d?)?,? (\d{4})\b/gu)].flatMap(([, name = '', year]) => {
    const month = monthNamed(name);
    return month === undefined ? [] : [{ month, year: Number(year) }];
  });
}

function isIn({ month, year }: Month, wallMs: number | undefined): boolean {
  const date = new Date(wallMs ?? Number.NaN);
  return date.getUTCMonth() + 1 === month && (year === undefined || date.getUTCFullYear() === year);
}

/** The days of the headings if the first is `firstMs`, as far as they run on. Only weekends may be left out. */
function daysFrom(firstMs: number, headings: readonly DayHeading[], order: DateOrder): number[] {
  const days: number[] = [];
  let dayMs = firstMs;
  for (const { date } of headings) {
    const mayBeSkipped = (): boolean => days.length > 0 && [SATURDAY, SUNDAY].includes(new Date(dayMs).getUTCDay());
    while (!fitsDay(date, order, dayMs) && mayBeSkipped()) dayMs += MS_PER_DAY;
    if (!fitsDay(date, order, dayMs)) break;
    days.push(dayMs);
    dayMs += MS_PER_DAY;
  }
  return days;
}

/** Whether the month and weekday rows around the header agree with these days. */
function agreesWithRows(days: readonly number[], headings: readonly DayHeading[], rows: readonly Row[]): boolean {
  return rows.every(({ cells }) =>
    headings.every(({ column }, at) => {
      const cell = cells[column] ?? '';
      const month = monthHeadingIn(cell);
      // A title merged across the whole sheet says nothing of any one column.
      if (month) return cell === cells[column - 1] || isIn(month, days[at]);
      return [undefined, new Date(days[at] ?? 0).getUTCDay()].includes(weekdayNamed(cell));
    }),
  );
}

const yearsIn = (texts: readonly string[]): number[] =>
  texts.flatMap((text) => [monthHeadingIn(text)?.year ?? [], (text.match(/\b20\d\d\b/g) ?? []).map(Number)].flat());

function runsIn(years: ReadonlySet<number>, headings: readonly DayHeading[], dateOrder?: DateOrder): number[][] {
  const runs = new Map<string, number[]>();
  // A grid for January may begin in December.
  for (const year of new Set([...years].flatMap((named) => [named - 1, named]))) {
    for (const order of dateOrder ? [dateOrder] : DATE_ORDERS) {
      for (let month = 0; month < 12; month++) {
        const days = daysFrom(Date.UTC(year, month, headings[0]?.date.readings[order]?.day ?? 1), headings, order);
        if (days.length > 0) runs.set(days.join(), days);
      }
    }
  }
  return [...runs.values()];
}

/**
 * The day under each heading, as a wall time. Rather than read each kind of heading its own way, this tries every
 * first day, and keeps the run of days that agrees with all that is written. Throws unless exactly one does.
 */
export function resolveDays(
  headings: readonly DayHeading[],
  { rows, titles, followsMs, dateOrder }: Surroundings,
): number[] {
  const isShort = (text: string): boolean => text !== '' && text.length <= MAX_HEADING_CHARACTERS;
  const nearestFirst = [...rows.map(({ cells }) => [...new Set(cells)]).reverse(), titles].map((texts) =>
    texts.filter(isShort),
  );
  const ownYears = headings.flatMap(({ date }) => DATE_ORDERS.flatMap((order) => date.readings[order]?.year ?? []));
  const monthLists = nearestFirst.map((texts) => texts.flatMap(monthsInTitle));
  const months = monthLists.find(({ length }) => length > 0) ?? [];
  const titleYears =
    [months.flatMap(({ year }) => year ?? []), ...nearestFirst.map(yearsIn)].find(({ length }) => length > 0) ?? [];
  const followingYear = followsMs === undefined ? [] : [new Date(followsMs + MS_PER_DAY).getUTCFullYear()];
  const years = new Set(
    ownYears.length > 0 ? ownYears.slice(0, DATE_ORDERS.length) : [...titleYears, ...followingYear],
  );
  const runs = runsIn(years, headings, dateOrder);

  const whole = runs.filter(({ length }) => length === headings.length);
  const saysMonth = headings.some(({ date }) => date.readings.dmy?.month !== undefined);
  const hasOwnMonths = monthLists.slice(0, -1).some(({ length }) => length > 0);
  const follows = ([firstMs]: readonly number[]): boolean =>
    followsMs !== undefined && firstMs === followsMs + MS_PER_DAY;
  const fitsTitles = (days: readonly number[]): boolean =>
    (saysMonth || months.length > 0) &&
    months.every((month) => days.some((dayMs) => isIn(month, dayMs))) &&
    days.some((dayMs) => years.has(new Date(dayMs).getUTCFullYear()));
  const fits = (days: readonly number[]): boolean =>
    agreesWithRows(days, headings, rows) && (fitsTitles(days) || (follows(days) && !hasOwnMonths));
  const agreeing = ownYears.length > 0 ? whole : whole.filter(fits);
  // With the month known, the block above settles the year. Bare day numbers could as well repeat its month.
  const [days, another] = (saysMonth || hasOwnMonths) && agreeing.some(follows) ? agreeing.filter(follows) : agreeing;
  if (days && !another) return days;

  const remedy = 'Write the headings like 2027-01-05, or put the month and year above the first day of each month.';
  const firstDay = ([firstMs = 0]: readonly number[]): string => formatDay(firstMs);
  if (days && another)
    throw new InputError(`These days could begin on ${firstDay(days)} or ${firstDay(another)}. ${remedy}`);
  if (years.size === 0 || (!saysMonth && months.length === 0)) {
    throw new InputError(`Nothing says which ${saysMonth ? 'year' : 'month and year'} these days are in. ${remedy}`);
  }
  if (whole.length > 0) throw new InputError(`These days do not fit the months or weekdays around them. ${remedy}`);
  const broken = headings[Math.max(0, ...runs.map(({ length }) => length))];
  throw new InputError(
    `The heading in column ${columnName(broken?.column ?? 0)} is not the next day. Give every day one column, in order.`,
  );
}

/** As a spreadsheet letters it. */
export const columnName = (column: number): string =>
  (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
