import { MS_PER_DAY } from '../../models/time.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** One way to read a date. A grid's headings may leave out the year, or the month too. */
export interface DateFields {
  readonly year?: number;
  /** January is 1. */
  readonly month?: number;
  readonly day: number;
}

/** A date as it was written, before anything is decided about the order of its numbers. */
export interface WrittenDate {
  /** Sunday is 0. */
  readonly weekday?: number;
  readonly readings: Readonly<Partial<Record<DateOrder, DateFields>>>;
  /** What follows the date, such as a time. */
  readonly rest: string;
}

/** Later languages win where two share a word. */
const LANGUAGES = ['nl', 'es', 'fr', 'de', 'en-GB', 'en-US'];
const A_SUNDAY_MS = Date.UTC(2023, 0, 1);
const MAX_DATE_CHARACTERS = 80;

function namesOf(field: 'month' | 'weekday', wallMs: readonly number[]): Map<string, number> {
  const formats = LANGUAGES.flatMap((language) =>
    ['long', 'short'].map((length) => new Intl.DateTimeFormat(language, { [field]: length, timeZone: 'UTC' })),
  );
  return new Map(
    formats.flatMap((format) => wallMs.map((ms, at) => [format.format(ms).toLowerCase().replace('.', ''), at])),
  );
}

// Made on first use, as loading the languages slows a short command.
let months: ReadonlyMap<string, number> | undefined;
let weekdays: ReadonlyMap<string, number> | undefined;

export function monthNamed(word: string): number | undefined {
  months ??= namesOf(
    'month',
    Array.from({ length: 12 }, (_, month) => Date.UTC(2023, month)),
  );
  const index = months.get(word.toLowerCase());
  return index === undefined ? undefined : index + 1;
}

export function weekdayNamed(word: string): number | undefined {
  weekdays ??= new Map([
    ...namesOf(
      'weekday',
      Array.from({ length: 7 }, (_, day) => A_SUNDAY_MS + day * MS_PER_DAY),
    ),
    ...Object.entries({ su: 0, tu: 2, tues: 2, we: 3, th: 4, thur: 4, thurs: 4 }),
  ]);
  return weekdays.get(word.toLowerCase().replace(/\.$/, ''));
}

export const fullYear = (text: string): number => Number(text) + (text.length === 2 ? 2000 : 0);

const END = '(?=$|[ t,_])';
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const MONTH_NAME = String.raw`(?<name>\p{L}{3,})\.?`;
const PLAIN_FORMS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)`,
  String.raw`(?<year>\d{4})[-/ ]${MONTH_NAME}[-/ ]${DAY}`,
  String.raw`${DAY}\.?[-/ ]?${MONTH_NAME}(?:,?[-/ ]?${YEAR})?`,
  `${MONTH_NAME}[-/ ]${DAY}(?:,?[-/ ]${YEAR})?`,
  String.raw`${DAY}\.?`,
].map((form) => new RegExp(`^${form}${END}`, 'u'));
const NUMERIC_FORM = new RegExp(String.raw`^(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d)|\.)?${END}`);

const inAnyOrder = (fields: DateFields): WrittenDate['readings'] => ({ dmy: fields, mdy: fields, ymd: fields });

function numericReadings([, first = '', , second = '', third]: RegExpExecArray): WrittenDate['readings'] {
  const year = third === undefined ? undefined : fullYear(third);
  const mayLeadWithYear = first.length === 2 && third?.length === 2;
  return {
    dmy: { year, month: Number(second), day: Number(first) },
    mdy: { year, month: Number(first), day: Number(second) },
    ymd: mayLeadWithYear ? { year: fullYear(first), month: Number(second), day: Number(third) } : undefined,
  };
}

/** Reads the date that begins a cell: 2027-01-05, 5/1/27, Tue 5 Jan 2027, January 5th, 5 and the like. */
export function parseWrittenDate(cell: string): WrittenDate | undefined {
  if (cell.length > MAX_DATE_CHARACTERS) return undefined;
  const lower = cell
    .toLowerCase()
    .replaceAll('\n', ' ')
    .replace(/^(\d+)\. (\d\d?)\. (?=\d)/, '$1.$2.');
  const [lead = '', word = ''] = /^(\p{L}+)\.?,? ?/u.exec(lower) ?? [];
  const weekday = word && monthNamed(word) === undefined ? weekdayNamed(word) : undefined;
  const text = weekday === undefined ? lower : lower.slice(lead.length);
  const written = (match: RegExpExecArray, readings: WrittenDate['readings']): WrittenDate => {
    const rest = text.slice(match[0].length).replace(/^(t(?=\d)|_|,? (at )?)/, '');
    const trailingWeekday = /^[()]*\p{L}/u.test(rest) ? weekdayNamed(rest.replace(/[()]/g, '')) : undefined;
    return { weekday: weekday ?? trailingWeekday, readings, rest: trailingWeekday === undefined ? rest : '' };
  };
  const numeric = NUMERIC_FORM.exec(text);
  if (numeric) return written(numeric, numericReadings(numeric));
  for (const form of PLAIN_FORMS) {
    const match = form.exec(text);
    const { year, month, name, day } = match?.groups ?? {};
    const monthNumber = name === undefined ? (month === undefined ? undefined : Number(month)) : monthNamed(name);
    if (match === null || (name !== undefined && monthNumber === undefined)) continue;
    return written(
      match,
      inAnyOrder({ year: year ? fullYear(year) : undefined, month: monthNumber, day: Number(day) }),
    );
  }
  return undefined;
}

export const dependsOnOrder = ({ readings }: WrittenDate): boolean => readings.dmy !== readings.mdy;

export const hasYear = (date: WrittenDate | undefined): date is WrittenDate => date?.readings.dmy?.year !== undefined;

/** Whether the day that begins at `wallMs` agrees with everything that was written. */
export function fitsDay({ weekday, readings }: WrittenDate, order: DateOrder, wallMs: number): boolean {
  const [fields, date] = [readings[order], new Date(wallMs)];
  return (
    fields?.day === date.getUTCDate() &&
    (fields.month === undefined || fields.month === date.getUTCMonth() + 1) &&
    (fields.year === undefined || fields.year === date.getUTCFullYear()) &&
    (weekday === undefined || weekday === date.getUTCDay())
  );
}

const [FIRST_YEAR, LAST_YEAR] = [1970, 2199];

/** The wall time at which a whole date begins, if it exists when read in that order. */
export function dayOf(date: WrittenDate, order: DateOrder): number | undefined {
  const { year = 0, month = 0, day = 0 } = date.readings[order] ?? {};
  const wallMs = Date.UTC(year, month - 1, day);
  return year >= FIRST_YEAR && year <= LAST_YEAR && fitsDay(date, order, wallMs) ? wallMs : undefined;
}

/** The order that a title such as "Date (dd/mm/yyyy)" declares. */
export function declaredOrder(titles: readonly string[]): DateOrder | undefined {
  const forms = { ymd: /\b(yy)?yy[-/.]mm[-/.]dd\b/i, dmy: /\b(dd?|tt|jj)[-/.]mm?\b/i, mdy: /\bmm?[-/.]dd?[-/.]yy/i };
  return DATE_ORDERS.find((order) => titles.some((title) => forms[order].test(title) && !/yyyy[-/.]mm/i.test(title)));
}
