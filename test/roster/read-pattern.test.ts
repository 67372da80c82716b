import { describe, expect, it } from 'vitest';
import { NAMED_PATTERNS } from '../../src/roster/pattern/named-patterns.js';
import { example, JANUARY, lines, local, readFile, refusal, saved, shiftsOf } from './support.js';

const CODES = 'codes: { D: 06:00-18:00, N: 18:00-06:00 }';
const FOUR_CREWS =
  'crews: { A: { operators: [a] }, B: { operators: [b] }, C: { operators: [c] }, D: { operators: [d] } }';
const ONE_CREW = 'crews: { A: { operators: [a] } }';
const pattern = (rows: string[], span = JANUARY) => readFile(saved(lines(...rows), 'roster.yaml'), { span });

describe('a pattern', () => {
  it.each(Object.keys(NAMED_PATTERNS))('%s staffs every hour once, at 42 h a week', async (name) => {
    const [hours, codes] =
      name === 'continental' ? [8, 'codes: { E: 06:00-14:00, L: 14:00-22:00, N: 22:00-06:00 }'] : [12, CODES];
    const { shifts } = await pattern([`pattern: ${name}`, 'start: 2027-04-05', 'until: 2027-07-25', codes, FOUR_CREWS]);
    expect(shifts).toHaveLength((24 / hours) * 112);
    expect(shifts.slice(1).map(({ startMs }) => startMs)).toEqual(shifts.slice(0, -1).map(({ endMs }) => endMs));
    expect((shifts.filter(({ operator }) => operator === 'b').length * hours) / 16).toBe(42);
  });

  it('gives the DuPont cycle with its overrides, and no end', async () => {
    const roster = await readFile(example('dupont.yaml'));
    const own = shiftsOf(roster)
      .filter((shift) => shift.startsWith('op-17'))
      .map((shift) => shift.slice(14, 19));
    expect(own.slice(0, 12).join()).toBe('04 18,05 18,06 18,07 18,13 06,15 18,16 18,17 18,21 06,22 06,23 06,24 06');
    expect(shiftsOf(roster)).toContain('op-18 2027-01-09 08:00 4h');
    expect([local(roster.coverage.startMs), roster.coverage.endMs]).toEqual(['2025-01-06 00:00', Infinity]);
  });

  it('keeps its phase in a span years later, and takes in the night that runs into the span', async () => {
    const span = { startMs: Date.parse('2035-01-01T06:00Z'), endMs: Date.parse('2035-01-02T06:00Z') };
    const roster = await pattern(['cycle: ------N', 'start: 2027-01-04', CODES, ONE_CREW], span);
    expect(shiftsOf(roster)).toEqual(['a 2034-12-31 18:00 12h']);
  });

  it('reads long codes, offsets, a relief crew and ids that look like numbers', async () => {
    const roster = await pattern([
      'cycle: E1 L2 - -',
      'start: 2027-01-04',
      'until: 2027-01-05',
      'codes: { E1: 0600-1400, L2: 14:00-22:00 }',
      'crews:',
      '  A: { operators: [007], offsetDays: -1 }',
      '  relief: { operators: [r], cycle: "-" }',
      'overrides: [{ operator: R, date: 2027-01-05, shift: e1 }]',
    ]);
    expect(shiftsOf(roster)).toEqual(['007 2027-01-04 14:00 8h', 'r 2027-01-05 06:00 8h']);
  });

  it('reads a time that the clocks repeat as the first, and says so', async () => {
    const roster = await pattern([
      'cycle: N',
      'start: 2026-10-31',
      'until: 2026-10-31',
      'codes: { N: 17:30-01:30 }',
      ONE_CREW,
    ]);
    expect([shiftsOf(roster), roster.warnings.length]).toEqual([['a 2026-10-31 17:30 8h'], 1]);
  });

  it.each([
    [['pattern: DuPont', 'start: 2027-01-04', ONE_CREW], /^1: "N" is not a known shift code.*"N: 06:00-18:00"/],
    [
      ['pattern: dupond', 'start: 04/01/2027', CODES, ONE_CREW],
      /^1: pattern: is not a known pattern.*\n2: start: is not a date/,
    ],
    [['cycle: DN--', 'start: 2027-01-04', CODES, FOUR_CREWS], /^4: The crew "B" needs offsetDays/],
    [['start: 2027-01-04', ONE_CREW], /^2: There is no cycle/],
    [['cycle: D', 'start: 2027-01-04', 'codes: { D: early }', ONE_CREW], /^3: codes.D: must be hours/],
    [
      [
        'cycle: D',
        'start: 2027-01-04',
        CODES,
        ONE_CREW,
        'overrides:',
        '- { operator: z, date: 2027-01-05, shift: off }',
      ],
      /^6: "z" is in no crew/,
    ],
    [
      ['cycle: D', 'start: 2027-01-04', CODES, ONE_CREW, 'overrides:', '- { operator: a, date: 2027-01-05 }'],
      /^6: Give either shift/,
    ],
    [['cycle: D', 'start: 2027-01-04', 'until: 2127-01-04', CODES, ONE_CREW], /limit of 20 years/],
  ])('refuses %j', async (rows, message) => {
    expect(await refusal(pattern(rows))).toMatch(message);
  });
});
