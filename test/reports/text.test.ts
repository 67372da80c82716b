import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { csvText } from '../../src/files/text.js';
import { forecastText } from '../../src/reports/forecast-text.js';
import { at, crewOf, METHOD } from '../roster/planning/support.js';

const textOf = (operator: string, format: 'table' | 'csv' | 'json') =>
  Array.from(forecastText(crewOf({ [operator]: '---D' }), METHOD, [at(3, 12)], format), String).join('');

describe('names in text output', () => {
  it.each(['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '"=1'])('keeps %s as text in a spreadsheet', (name) => {
    expect(parse(textOf(name, 'csv'))[1]?.[1]).toBe(`'${name}`);
  });

  it('keeps a formula after a semicolon as text, and leaves ordinary names alone', () => {
    expect(['a;=1', 'op-17', 'Crew "A", Zoë'].map(csvText)).toEqual([`"a;'=1"`, 'op-17', '"Crew ""A"", Zoë"']);
  });

  it.each(['table', 'csv', 'json'] as const)('lets no control character through in %s', (format) => {
    const text = textOf('a\u001b[2J\u009b\u007f\u202e\r\nb', format);
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(text).toContain('a\\u001b[2J\\u009b');
  });

  it('gives any name back unchanged from JSON', () => {
    const name = 'Zoë "\u009b\\ 山田\n';
    expect(JSON.parse(textOf(name, 'json')).operator).toBe(name);
  });
});
