import { InputError } from '../errors.js';
import type { Row } from '../files/tables/sheet.js';
import { checkNotation, hoursOn, type NightsFiledUnder } from '../files/tables/shift-hours.js';
import type { Table } from '../files/tables/table.js';
import { momentAt, type TimeCells } from '../files/tables/time-cells.js';
import type { ZoneClock } from '../files/tables/zone-clock.js';
import type { Interval } from '../models/time.js';

export const TIME_COLUMNS = ['start', 'end', 'date', 'endDate'] as const;
type TimeColumn = (typeof TIME_COLUMNS)[number];

/** Data tools write a column of whole numbers as 101.0 once it has a gap. */
export const idIn = (cell: string): string => (cell.endsWith('.0') ? cell.replace(/^(\d+)\.0$/, '$1') : cell);

export function operatorOf(table: Pick<Table<'operator'>, 'cell'>, row: Row): string {
  const operator = idIn(table.cell(row, 'operator'));
  if (operator === '')
    throw new InputError('The row has no operator. Name one, remove the row, or for an open shift write OPEN.');
  if (/^(#[A-Z/0]+[!?]?$|=)|\p{Cc}/u.test(operator)) {
    throw new InputError(
      "The operator's cell holds a formula, an error, a line break or a control character. Write the id alone.",
    );
  }
  return operator;
}

/** From a row's start to its end. An end without a date is the next time that the clock shows it. */
export function rowInterval(
  times: Pick<TimeCells<TimeColumn>, 'written'>,
  row: Row,
  clock: ZoneClock,
  filedUnder?: NightsFiledUnder,
): Interval {
  const start = times.written(row, 'start', 'date');
  const end = times.written(row, 'end', 'endDate');
  if (start.dayMs === undefined)
    throw new InputError('The start has no date. Write it like 2027-01-05 06:00, or fill a column titled date.');
  if (!start.time || !end.time) {
    throw new InputError(`The ${start.time ? 'end' : 'start'} has no time of day. Write it like 2027-01-05 06:00.`);
  }
  const hours = { start: start.time, end: end.time };
  if (end.dayMs === undefined) {
    const startIsDated = times.written(row, 'start').dayMs !== undefined;
    return hoursOn(start.dayMs, hours, clock, startIsDated ? 'start' : filedUnder);
  }
  checkNotation(hours);
  return { startMs: momentAt(start.dayMs, start.time, clock), endMs: momentAt(end.dayMs, end.time, clock) };
}
