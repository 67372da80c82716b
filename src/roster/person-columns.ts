import type { RosterSettings } from '../config/roster-schema.js';
import { InputError } from '../errors.js';
import { PERSON_TITLES } from '../files/tables/columns.js';
import { dayResolver } from '../files/tables/date-order.js';
import { declaredOrder, hasYear, parseWrittenDate } from '../files/tables/date-text.js';
import { joinCells, matchColumns, namePartColumns, withMappedTitles } from '../files/tables/match-columns.js';
import { quoted } from '../files/tables/problem-list.js';
import type { Row } from '../files/tables/sheet.js';
import { type ColumnUses, isBlank } from '../files/tables/table.js';
import { formatDay } from '../files/tables/zone-clock.js';
import { LONGEST_NAME, MOST_QUALIFICATIONS, type PersonDetails } from '../models/directory.js';
import { PersonMap } from '../models/names.js';
import type { RosterDraft } from './roster-draft.js';

const EVERY_CONSOLE = /^(all|any)( consoles?| desks?)?$|^\*$/i;

const oneLine = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, LONGEST_NAME);

export const mappedPersonTitles = ({ name, crew, consoles, until }: RosterSettings['columns'] = {}): string[] =>
  [name, crew, consoles, until].filter((title) => title !== undefined);

/** Reads what a list or a grid says of its people, from the columns that hold no duty. */
export class PersonColumns {
  readonly uses: ColumnUses;
  readonly #columns: readonly number[];
  readonly #lastRows = new PersonMap<readonly string[]>();
  #resolveDay?: ReturnType<typeof dayResolver>;

  /** `titles` is the header, with every column that is taken or left out made empty. */
  constructor(
    titles: readonly string[],
    private readonly rows: readonly Row[],
    private readonly settings: Pick<RosterSettings, 'columns' | 'dateOrder'>,
  ) {
    const found = matchColumns(titles, withMappedTitles(PERSON_TITLES, settings.columns));
    this.uses = Object.fromEntries(
      Object.entries(found).map(([key, column]) => [key, namePartColumns(titles, column) ?? [column]]),
    );
    this.#columns = Object.values(this.uses).flat();
  }

  describe(operator: string, { cells }: Row, draft: RosterDraft): void {
    if (this.#columns.length === 0) return;
    // A list says the same of a person in row after row.
    const id = draft.names.spell(operator);
    const before = this.#lastRows.get(id);
    if (before && this.#columns.every((column) => cells[column] === before[column])) return;
    draft.describe(id, this.#detailsIn(cells));
    this.#lastRows.set(id, cells);
  }

  #detailsIn(cells: readonly string[]): PersonDetails {
    const [name, crew, consoles, until] = Object.keys(PERSON_TITLES)
      .map((key) => joinCells(cells, this.uses[key] ?? []))
      .map((text) => (isBlank(text) && !/^none$/i.test(text) ? undefined : text));
    return {
      name: name && oneLine(name),
      crew: crew && !isBlank(crew) ? oneLine(crew) : undefined,
      consoles: consoles && !EVERY_CONSOLE.test(consoles) ? consolesIn(consoles) : undefined,
      until: until && !isBlank(until) ? this.#dayIn(until) : undefined,
    };
  }

  #dayIn(text: string): string {
    const date = parseWrittenDate(text);
    if (!hasYear(date)) {
      throw new InputError(
        `The leaving date ${quoted(text)} is not a date. Write it like 2027-06-30, or list its column under roster.ignoreColumns in the config.`,
      );
    }
    const cells = (): string[] => [...new Set(this.rows.flatMap((row) => row.cells))];
    this.#resolveDay ??= dayResolver(cells, this.settings.dateOrder ?? declaredOrder(cells()));
    return formatDay(this.#resolveDay(date, text));
  }
}

const consolesIn = (text: string): string[] =>
  text
    .split(/[,;|/&+\n]| and /)
    .map(oneLine)
    .filter((id) => !isBlank(id))
    .slice(0, MOST_QUALIFICATIONS);
