import { detached } from '../remembering.js';
import { fileProblem } from './problem-list.js';
import { MAX_CELLS, MAX_ROWS, type Row, type Sheet, TOO_LARGE, tidyCell } from './sheet.js';

// Of the ready-made readers, the quick ones drop text or shift columns at a quotation mark typed by hand, and csv-parse,
// which does not, takes most of a second over a year's roster. A test holds this one to csv-parse's results.

/** A comma is also ordinary punctuation, so it comes last and loses a tie. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_CHARACTERS = 200_000;
const MAX_ROW_CHARACTERS = 1_000_000;
const MOST_SHARED_CELLS = 100_000;
const QUOTED = `"([^"]*(?:""[^"]*){0,${MAX_ROW_CHARACTERS}})"(?!")`;
const QUOTED_START = new RegExp(`^${QUOTED}`);
const LONG_ROW = 'This row is over the limit of a million characters. Check that the file is a table.';
const UNCLOSED_QUOTE =
  'A quotation mark opens a cell and is not closed. Close it, or save the file again if it was cut off.';

/** The one that divides the most lines. Counting characters would let the commas in names and dates win. */
function delimiterOf(text: string): string {
  const lines = text
    .slice(0, SAMPLE_CHARACTERS)
    .replace(/"[^"\n]*"/g, '')
    .split('\n');
  const scores = DELIMITERS.map((delimiter) => lines.reduce((sum, line) => sum + line.split(delimiter, 3).length, 0));
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}

function occursMoreThan(text: string, character: string, limit: number): boolean {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && count <= limit; at = text.indexOf(character, at + 1)) count++;
  return count > limit;
}

/** A stray quotation mark and a later one turn the rows between them into one cell. */
const holdsRows = (cell: string, delimiter: string): boolean =>
  cell.includes('\n') &&
  cell.split('\n').some((line, at) => at > 0 && /\d/.test(line) && occursMoreThan(line, delimiter, 2));

/** Spreadsheets keep leading zeros by writing ="007". */
const unwrapped = (cell: string): string => (cell.startsWith('="') && cell.endsWith('"') ? cell.slice(2, -1) : cell);

/** Quotation marks round only the start of a cell, as in "Bo" Li, are part of its text. */
const unquoted = (written: string): string =>
  written.replace(QUOTED_START, (whole, escaped: string) => {
    const inner = escaped.replaceAll('""', '"');
    return whole === written ? inner : `"${inner}"`;
  });

export function parseCsv(file: string, fileText: string): Sheet {
  const text = fileText.replace(/\r+\n?/g, '\n');
  const delimiter = delimiterOf(text);
  if (occursMoreThan(text, '\n', MAX_ROWS) || occursMoreThan(text, delimiter, MAX_CELLS))
    throw fileProblem(file, TOO_LARGE);
  const padding = delimiter === '\t' ? '' : String.raw`[^\S\n]*`;
  const nextCell = new RegExp(`(?:${padding}${QUOTED}|(?!${padding}"))[^${delimiter}\n]*`, 'y');
  const rows: Row[] = [];
  const cells: string[] = [];
  // A roster repeats a few ids and times, and a copy of each in every row would be most of its memory.
  const known = new Map<string, string>();
  let breaksInCells = 0;
  const readCell = (slice: string, line: number): string => {
    const written = detached(slice);
    const inner = unquoted(padding ? written.trimStart() : written);
    if (holdsRows(inner, delimiter)) throw fileProblem(file, UNCLOSED_QUOTE, line);
    const cell = tidyCell(unwrapped(inner));
    if (inner.includes('\n')) breaksInCells += inner.split('\n').length - 1;
    else if (known.size < MOST_SHARED_CELLS) known.set(written, cell);
    return cell;
  };
  for (let at = 0, record = 1; at < text.length; record++) {
    const line = record + breaksInCells;
    const rowStart = at;
    let count = 0;
    do {
      nextCell.lastIndex = at;
      if (!nextCell.test(text)) throw fileProblem(file, UNCLOSED_QUOTE, line);
      if (nextCell.lastIndex - rowStart - count > MAX_ROW_CHARACTERS) throw fileProblem(file, LONG_ROW, line);
      const written = text.slice(at, nextCell.lastIndex);
      cells[count++] = known.get(written) ?? readCell(written, line);
      at = nextCell.lastIndex + 1;
    } while (text[at - 1] === delimiter);
    const row = { line, cells: cells.slice(0, count) };
    if (row.cells.some(Boolean)) rows.push(row);
  }
  return { rows, openLine: /\n[^\S\n]*$/.test(text.slice(-100)) ? undefined : rows.at(-1)?.line };
}
