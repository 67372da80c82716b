import { InputError } from '../../errors.js';
import { type DateOrder, dayOf, dependsOnOrder, hasYear, parseWrittenDate, type WrittenDate } from './date-text.js';
import { quoted } from './problem-list.js';
import { formatDay } from './zone-clock.js';

const REMEDY =
  'Write dates like 2027-01-05, put dd/mm/yyyy or mm/dd/yyyy in brackets after the column title, or set dateOrder to dmy or mdy in the config.';

interface Example {
  readonly text: string;
  readonly date: WrittenDate;
}

interface Orders {
  readonly orders: readonly DateOrder[];
  /** What to say if a date differs between them. */
  readonly doubt: string;
}

const ANY_ORDER: Orders = { orders: ['ymd'], doubt: '' };

/** 27/01/05, 27/01/06, 27/01/07 would otherwise pass for one day in each of three years. */
function mayLeadWithYear(examples: readonly Example[]): boolean {
  const yearsIf = (order: DateOrder): number => new Set(examples.map(({ date }) => date.readings[order]?.year)).size;
  return examples.every(({ date }) => dayOf(date, 'ymd') !== undefined) && yearsIf('ymd') < yearsIf('dmy');
}

/** The orders that the file's dates allow. */
function possibleOrders(cells: Iterable<string>): Orders {
  const examples = [...cells].flatMap((text) => {
    const date = parseWrittenDate(text);
    return hasYear(date) && dependsOnOrder(date) ? [{ text, date }] : [];
  });
  const onlyIn = (order: DateOrder, other: DateOrder): Example | undefined =>
    examples.find(({ date }) => dayOf(date, order) !== undefined && dayOf(date, other) === undefined);
  const [dayFirst, monthFirst] = [onlyIn('dmy', 'mdy'), onlyIn('mdy', 'dmy')];
  if (dayFirst && monthFirst) {
    const doubt = `${quoted(dayFirst.text)} has the day first and ${quoted(monthFirst.text)} the month. ${REMEDY}`;
    return { orders: ['dmy', 'mdy'], doubt };
  }
  // No country writes the month first with points.
  const dotted = examples.every(({ text }) => /\d\. ?\d\d?\. ?\d/.test(text));
  const orders: DateOrder[] = monthFirst ? ['mdy'] : dayFirst || dotted ? ['dmy'] : ['dmy', 'mdy'];
  if (mayLeadWithYear(examples)) orders.push('ymd');
  const unclear = examples.find(({ date }) => daysOf(date, orders).length > 1);
  const days = unclear ? daysOf(unclear.date, orders).map(formatDay) : [];
  return { orders, doubt: `The date in ${quoted(unclear?.text ?? '')} could be ${days.join(' or ')}. ${REMEDY}` };
}

const daysOf = (date: WrittenDate, orders: readonly DateOrder[]): number[] =>
  orders
    .map((order) => dayOf(date, order))
    .filter((day, at, days): day is number => day !== undefined && days.indexOf(day) === at);

/** Gives each date's day, in the one order that is stated or that all the file's dates allow. Never guesses. */
export function dayResolver(
  cells: () => Iterable<string>,
  stated?: DateOrder,
): (date: WrittenDate, text: string) => number {
  let settled: Orders | undefined = stated && { orders: [stated], doubt: '' };
  return (date, text) => {
    if (dependsOnOrder(date)) settled ??= possibleOrders(cells());
    const { orders, doubt } = settled ?? ANY_ORDER;
    const [day, another] = daysOf(date, orders);
    if (another !== undefined) throw new InputError(doubt);
    if (day !== undefined) return day;
    if (daysOf({ ...date, weekday: undefined }, orders).length > 0) {
      throw new InputError(`${quoted(text)} names the wrong day of the week. Correct the day or the date.`);
    }
    throw new InputError(
      `${quoted(text)} is not a date that exists${stated ? ` in the order ${stated}` : ''}. Correct it.`,
    );
  };
}
