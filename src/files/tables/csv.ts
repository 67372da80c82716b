import { CsvError, parse } from 'csv-parse/sync';
import { fileProblem } from './problem-list.js';
import { MAX_CELLS, MAX_ROWS, type Row, type Sheet, TOO_LARGE, tidyCell } from './sheet.js';

/** A comma is also ordinary punctuation, so it comes last and loses a tie. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_CHARACTERS = 200_000;
const MAX_ROW_CHARACTERS = 1_000_000;
const MOST_SHARED_CELLS = 100_000;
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

export function parseCsv(file: string, fileText: string): Sheet {
  const text = fileText.replace(/\r+\n?/g, '\n');
  const delimiter = delimiterOf(text);
  if (occursMoreThan(text, '\n', MAX_ROWS) || occursMoreThan(text, delimiter, MAX_CELLS))
    throw fileProblem(file, TOO_LARGE);
  const rows: Row[] = [];
  let line = 1;
  // A roster repeats a few ids and times, and a copy of each in every row would be most of its memory.
  const known = new Map<string, string>();
  const readCell = (written: string): string => {
    let cell = known.get(written);
    if (cell !== undefined) return cell;
    if (holdsRows(written, delimiter)) throw fileProblem(file, UNCLOSED_QUOTE, line);
    cell = tidyCell(unwrapped(written));
    if (known.size < MOST_SHARED_CELLS) known.set(written, cell);
    return cell;
  };
  const keepRow = (record: string[], { lines }: { lines: number }): null => {
    const cells = record.map(readCell);
    if (cells.some(Boolean)) rows.push({ line, cells });
    line = lines + 1;
    return null;
  };
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      ltrim: delimiter !== '\t',
      relax_column_count: true,
      relax_quotes: true,
      max_record_size: MAX_ROW_CHARACTERS,
      on_record: keepRow,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const tooLong = 'This row is over the limit of a million characters. Check that the file is a table.';
    throw fileProblem(file, error.code === 'CSV_MAX_RECORD_SIZE' ? tooLong : UNCLOSED_QUOTE, line);
  }
  return { rows, openLine: /\n[^\S\n]*$/.test(text.slice(-100)) ? undefined : rows.at(-1)?.line };
}
