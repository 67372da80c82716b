import { inPlainWidth } from '../../models/names.js';
import { counted } from '../text.js';
import type { Place } from './problem-list.js';

export const MAX_ROWS = 1_000_000;
export const MAX_CELLS = 10_000_000;
export const TOO_LARGE = `The table is over the limit of ${counted(MAX_ROWS, 'row')} or ${counted(MAX_CELLS, 'cell')}. Export fewer people or a shorter period.`;

export interface Row extends Place {
  readonly line: number;
  /** Trimmed text. A workbook's dates and times arrive as ISO text. */
  readonly cells: readonly string[];
}

/** A CSV file or one sheet of a workbook, without its blank rows. */
export interface Sheet {
  readonly name?: string;
  readonly rows: readonly Row[];
  /** The last line of a text file, if no line break ends it: the only row that can have been cut short. */
  readonly openLine?: number;
}

/** Drops the invisible characters that come with pasted text, and makes every kind of space, and wide character, a plain one. */
export const tidyCell = (text: string): string =>
  /^[!-~]*$/.test(text)
    ? text
    : inPlainWidth(text)
        .normalize()
        .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/g, '')
        .replace(/[^\S\n]+/g, ' ')
        .trim();

/** The cells that hold something. A merged cell, repeated in each of its columns, counts once. */
export const filledCells = ({ cells }: Row): string[] =>
  cells.filter((cell, column) => cell !== '' && cell !== cells[column - 1]);

export const CUT_OFF =
  'The file ends in the middle of this row, so it looks cut off. Save it again; if the row is whole, end it with a line break.';

/** Whether the file stops in a row that has fewer cells than every row before it. */
export function endsInShortRow({ openLine }: Sheet, header: Row, rows: readonly Row[]): boolean {
  const last = rows.at(-1);
  if (last === undefined || last.line !== openLine) return false;
  return [header, ...rows.slice(0, -1)].every(({ cells }) => cells.length > last.cells.length);
}
