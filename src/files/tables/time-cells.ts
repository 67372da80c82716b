import { InputError } from '../../errors.js';
import { remembering } from '../remembering.js';
import { type ClockTime, parseClockTime } from './clock-text.js';
import { dayResolver } from './date-order.js';
import { type DateOrder, declaredOrder, hasYear, parseWrittenDate } from './date-text.js';
import { quoted } from './problem-list.js';
import type { Row } from './sheet.js';
import { zoneInNotices, zoneInTitle } from './stated-zone.js';
import type { Table } from './table.js';
import type { WallClock, ZoneClock } from './zone-clock.js';
import { ZoneNames } from './zone-names.js';

/** What a cell says: a date, a time of day, both or, when it is empty, neither. */
export interface WrittenTime {
  /** The wall time at which the date begins. */
  readonly dayMs?: number;
  readonly time?: ClockTime;
}

const NOTHING: WrittenTime = { dayMs: undefined, time: undefined };

export const momentAt = (dayMs: number, time: ClockTime, clock: WallClock): number =>
  time.offsetMs === undefined
    ? (time.clock ?? clock).momentOf(dayMs + time.sinceMidnightMs)
    : dayMs + time.sinceMidnightMs - time.offsetMs;

/** Reads the date and time columns of one table. Its methods throw an InputError that names the cell and the remedy. */
export class TimeCells<Name extends string> {
  readonly #resolveDay: ReturnType<typeof dayResolver>;
  readonly #parsed = remembering((text) => {
    try {
      return this.#parse(text);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  });
  readonly #clockTime = remembering(parseClockTime);
  readonly #statedZones: ReadonlyMap<Name, string | undefined>;
  readonly #cells: () => Set<string>;
  #leadingYears?: ReadonlySet<string>;

  /** `columns` are all those that may hold a date or time. Together they settle the order of day and month. */
  constructor(
    private readonly table: Table<Name>,
    columns: readonly NoInfer<Name>[],
    dateOrder?: DateOrder,
    private readonly zones = new ZoneNames('UTC'),
  ) {
    this.#cells = () => {
      const cells = new Set<string>();
      for (const row of table.rows) for (const name of columns) cells.add(table.cell(row, name));
      return cells;
    };
    this.#resolveDay = dayResolver(this.#cells, dateOrder ?? declaredOrder(table.headings.flatMap((row) => row.cells)));
    // A zone in one title only, as in "Start (ET), End", is meant for both. Exports do give one column in UTC.
    const titled = columns.map((name) => zoneInTitle(table.title(name)));
    const forAll = zoneInNotices(table.notices) ?? titled.find((zone) => zone && !/^(utc|gmt|z|zulu)$/i.test(zone));
    const zoneOf = (name: Name, at: number): string | undefined =>
      titled[at] ?? (/local/i.test(table.title(name)) ? undefined : forAll);
    this.#statedZones = new Map(columns.map((name, at) => [name, zoneOf(name, at)]));
  }

  /** What column `name` says. Where it lacks a date or a time, `dateName` supplies it. */
  written(row: Row, name: Name, dateName?: Name): WrittenTime {
    const own = this.#cell(row, name);
    if (dateName === undefined || (own.dayMs !== undefined && own.time)) return own;
    const beside = this.#cell(row, dateName);
    // Databases export a date as its midnight, which is no time of day.
    const besideTime = this.table.title(name) === '' || beside.time?.sinceMidnightMs ? beside.time : undefined;
    return { dayMs: own.dayMs ?? beside.dayMs, time: own.time ?? besideTime };
  }

  /** The moment that the row gives in column `name`, with its date in the same cell or in `dateName`. */
  moment(row: Row, clock: ZoneClock, name: Name, dateName?: Name): number {
    const { dayMs, time } = this.written(row, name, dateName);
    if (dayMs !== undefined && time) return momentAt(dayMs, time, clock);
    throw new InputError(`The row gives no ${time ? 'date' : 'time of day'}. Write it like 2027-01-05 06:00.`);
  }

  #cell(row: Row, name: Name): WrittenTime {
    const text = this.table.cell(row, name);
    if (text === '') return NOTHING;
    const written = this.#parsed(text);
    if (written instanceof InputError) throw written;
    const zone = this.#statedZones.get(name);
    return written.time && zone ? { ...written, time: { ...written.time, clock: this.zones.get(zone) } } : written;
  }

  #isLeadingYear(text: string): boolean {
    if (!/^\d{4}$/.test(text)) return false;
    this.#leadingYears ??= new Set([...this.#cells()].flatMap((cell) => /^\d{4}(?=\S{4,6}[ T]\d)/.exec(cell) ?? []));
    return this.#leadingYears.has(text);
  }

  #parse(text: string): WrittenTime {
    const date = parseWrittenDate(text);
    // A spreadsheet turns 0000 into 0.
    const time = this.#clockTime(hasYear(date) ? date.rest : text.replace(/^0$/, '0000'));
    if (hasYear(date) && (time || date.rest === '')) return { dayMs: this.#resolveDay(date, text), time };
    // Alone, 06:00-12:00 is a range of hours and not a time with an offset, and 2027 is a date cut short.
    if (time && !/^0?\d[:.]?\d\d ?-1[0-4]/.test(text) && !this.#isLeadingYear(text)) return { dayMs: undefined, time };
    const cause = /^\d{5}([.,]\d+)?$/.test(text)
      ? "is a spreadsheet's day number. Format the column as a date and save it again"
      : 'is not a whole date or time. Write it like 2027-01-05 06:00';
    throw new InputError(`${quoted(text)} ${cause}.`);
  }
}
