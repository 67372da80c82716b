import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseCsv } from '../../../src/files/tables/csv.js';
import { tidyCell } from '../../../src/files/tables/sheet.js';

function referenceRows(text, delimiter) {
  const options = { delimiter, ltrim: delimiter !== '\t', relax_column_count: true, relax_quotes: true, info: true };
  return parse(text, { ...options, record_delimiter: '\n' })
    .map(({ record }, at, all) => ({ line: (all[at - 1]?.info.lines ?? 0) + 1, cells: record.map(tidyCell) }))
    .filter(({ cells }) => cells.some(Boolean));
}

it.each([',', ';', '\t', '|'])(
  'divides rows and cells at %j as csv-parse does, however they are quoted',
  (delimiter) => {
    const pieces = fc.constantFrom('"', '"', '""', ' ', '\u00a0', '\n', 'a', 'é', delimiter, delimiter);
    const header = `a${delimiter}b${delimiter}c\n`;
    const agrees = (body) => {
      const text = header + body.join('');
      let expected: unknown;
      try {
        expected = referenceRows(text, delimiter);
      } catch {
        return void expect(() => parseCsv('a.csv', text)).toThrow('is not closed');
      }
      expect(parseCsv('a.csv', text).rows).toEqual(expected);
    };
    fc.assert(fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), agrees), { seed: 1, numRuns: 300 });
  },
);

it.each(['a', '""'])('refuses a row of millions of %s', (piece) => {
  expect(() => parseCsv('a.csv', `a,b\nc,"${piece.repeat(3e6)}"\n`)).toThrow(/^a.csv:2 .*(million|not closed)/);
});
