import { InputError } from '../../errors.js';
import { dayResolver } from '../../files/tables/date-order.js';
import { type DateOrder, hasYear, parseWrittenDate, weekdayNamed } from '../../files/tables/date-text.js';
import type { ProblemList } from '../../files/tables/problem-list.js';
import type { Row, Sheet } from '../../files/tables/sheet.js';
import { formatWall } from '../../files/tables/zone-clock.js';
import { MS_PER_DAY } from '../../models/time.js';

const WEEK_TITLE = /\b(?:week (?:commencing|beginning|starting|of)|w\/c|(?<ending>week ending|w\/e))\b:? ?(?<date>.*)/i;
const MIN_WEEKDAYS = 5;

interface WeekTitle {
  readonly date: string;
  readonly isLastDay: boolean;
}

/** The date may stand in the next cell. */
function weekTitleIn({ cells }: Row): WeekTitle | undefined {
  const column = cells.findIndex((cell) => WEEK_TITLE.test(cell));
  const { date, ending } = WEEK_TITLE.exec(cells[column] ?? '')?.groups ?? {};
  if (date === undefined) return undefined;
  return { date: date || (cells.find((cell, at) => at > column && /\d/.test(cell)) ?? ''), isLastDay: !!ending };
}

/** Turns headings of bare weekdays into dates, from a title such as "Week commencing 4 January 2027". */
export function withDatedWeeks(sheet: Sheet, dateOrder: DateOrder | undefined, problems: ProblemList): Sheet {
  const titles = sheet.rows.map(weekTitleIn);
  if (!titles.some(Boolean)) return sheet;
  const dayOf = dayResolver(() => titles.flatMap((title) => title?.date ?? []), dateOrder);
  const dated = (row: Row, columns: readonly number[], title?: WeekTitle): Row => {
    const date = parseWrittenDate(title?.date ?? '');
    if (!title || !hasYear(date)) {
      throw new InputError('Nothing says which week this is. Put "Week commencing 2027-01-04" above it.');
    }
    const weekdays = columns.map((column) => weekdayNamed(row.cells[column] ?? '') ?? 0);
    let days = 0;
    const offsets = weekdays.map((weekday, at) => {
      days += (weekday - (weekdays[at - 1] ?? weekday) + 7) % 7;
      return days;
    });
    const titledMs = dayOf({ ...date, weekday: weekdays.at(title.isLastDay ? -1 : 0) }, title.date);
    const firstMs = title.isLastDay ? titledMs - days * MS_PER_DAY : titledMs;
    const cells = [...row.cells];
    for (const [at, column] of columns.entries()) {
      cells[column] = formatWall(firstMs + (offsets[at] ?? 0) * MS_PER_DAY).slice(0, 10);
    }
    return { ...row, cells };
  };
  let unused: WeekTitle | undefined;
  const rows = sheet.rows.map((row, at) => {
    const title = titles[at] ?? unused;
    const columns = row.cells.flatMap((cell, column) => (column > 0 && weekdayNamed(cell) !== undefined ? column : []));
    const isHeader = columns.length >= MIN_WEEKDAYS;
    unused = isHeader ? undefined : title;
    return (isHeader && problems.attempt(row, () => dated(row, columns, title))) || row;
  });
  return { ...sheet, rows };
}
