import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { example, fixture, lines, local, read, readFile, refusal, shiftsOf } from './support.js';

const codes = { D: '06:00-18:00', N: '18:00-06:00', O: 'off' };
const ROW = 'op-17,D,,O,O,N,O';
const EXPECTED = ['op-17 2026-12-29 06:00 12h', 'op-17 2027-01-02 18:00 12h'];
const DATES = 'Name,2026-12-29,2026-12-30,2026-12-31,2027-01-01,2027-01-02,2027-01-03';
const NUMBERS = 'Name,29,30,31,1,2,3';

describe('a grid', () => {
  it('gives the same roster as the example list', async () => {
    expect(await readFile(example('grid.csv'))).toStrictEqual(await readFile(example('list.csv')));
  });

  it.each([
    ['whole dates', [DATES]],
    ['dates with the month first', [',12/29/26,12/30/26,12/31/26,1/1/27,1/2/27,1/3/27']],
    ['months above the days', [',December 2026,,,January 2027,,', NUMBERS]],
    ['months as a spreadsheet saves them', [',Dec-26,,,Jan-27,,', NUMBERS, ',T,W,T,F,S,S']],
    ['a title and weekdays', ['Roster for January 2027', 'Exported: 2022-03-06', ',Tue,Wed,Thu,Fri,Sat,Sun', NUMBERS]],
    ['weekdays in the headings', ['Dienstplan Januar 2027', 'Name,Di 29,Mi 30,Do 31,Fr 1,Sa 2,So 3']],
    ['no year but in the title', ['Week of 29 December 2026', 'Name,29-Dec,30-Dec,31-Dec,1-Jan,2-Jan,3-Jan']],
    ['dates above day numbers', [DATES, NUMBERS]],
  ])('reads days given by %s', async (_, headings) => {
    expect(shiftsOf(await read(lines(...headings, ROW), { codes }))).toEqual(EXPECTED);
  });

  it('settles day and month by the run of days', async () => {
    const roster = await read(lines('Name,01/02/2027,02/02/2027,03/02/2027', 'a,D,O,O'), { codes });
    expect(shiftsOf(roster)).toEqual(['a 2027-02-01 06:00 12h']);
  });

  it.each([
    ['in one cell', ['"Key: D = 0600-1800, N = Night (6 pm to 6 am); O = day off"', DATES, ROW]],
    ['as a table below', [DATES, ROW, '', 'Legend', 'TRG,Training', 'D,Day,06:00,18:00', 'N,18:00-06:00', 'O,Off']],
    ['as a table without a heading', ['D,06:00-18:00', 'N,18:00-06:00', 'O,off', DATES, ROW]],
    ['beside the days', [`${DATES},,D = 06:00-18:00`, `${ROW},,N = 18:00-06:00`, ',,,,,,,,O = off']],
  ])('takes its legend %s', async (_, rows) => {
    const roster = await read(lines(...rows));
    expect([shiftsOf(roster), roster.operators, roster.warnings]).toEqual([EXPECTED, ['op-17'], []]);
  });

  it('lets the config overrule the legend, and the file say under which day nights stand', async () => {
    const roster = await read(lines('D = 07:00-19:00', 'Nights are filed under the day they end', DATES, ROW), {
      codes,
    });
    expect(shiftsOf(roster)).toEqual([EXPECTED[0], 'op-17 2027-01-01 18:00 12h']);
  });

  it('reads hours, split shifts and notes in cells, and passes over counts and section titles', async () => {
    const rows = [
      'Crew A,,,,,,,',
      'a,06-14,06:00-10:00 / 14:00-18:00,N (for op-18),D*,-,off,40',
      'On duty,1,1,1,1,0,0,',
    ];
    const roster = await read(lines(`${DATES},Hours`, ...rows), { codes });
    expect(shiftsOf(roster).map((shift) => shift.slice(7))).toEqual([
      '12-29 06:00 8h',
      '12-30 06:00 4h',
      '12-30 14:00 4h',
      '12-31 18:00 12h',
      '01-01 06:00 12h',
    ]);
    expect(roster.operators).toEqual(['a']);
  });

  it('reads stacked months, numbers as codes, and weeks without weekends', async () => {
    const content = lines(
      'December 2026',
      'Name,24,25,28,29,30,31',
      'a,1,2,2,2,2,2',
      '',
      'January',
      'Name,1,4,5,6,7,8',
      'a,2,1,2,2,2,2',
    );
    const roster = await read(content, { codes: { 1: '08:00-16:00', 2: 'off' } });
    expect(shiftsOf(roster)).toEqual(['a 2026-12-24 08:00 8h', 'a 2027-01-04 08:00 8h']);
  });

  it('does not take days that nobody has planned yet for days off', async () => {
    const roster = await read(lines(DATES, 'a,D,O,,,,', 'b,,,,,,'), { codes });
    expect([local(roster.coverage.endMs), roster.operators]).toEqual(['2026-12-31 00:00', ['a']]);
    expect(roster.warnings).toHaveLength(2);
  });

  it.each([
    [[DATES, 'a,D,TRG,O,O,O,O'], /^2: Column C: "TRG" is not a known shift code/],
    [
      [DATES, 'a,D,O (called in),D (until 22:00),D (N),O,O'],
      /"O \(called in\)".*\n.*"D \(until 22:00\)".*\n.*"D \(N\)"/,
    ],
    [[DATES, ROW, ',D,D,O,O,O,O'], /^3: The row has no operator/],
    [[DATES, ROW, ',,,N,,,'], /^3: The row has no operator/],
    [[DATES, ROW, ',D,off,,,,'], /^3: The row has no operator/],
    [[DATES.replace('Name', 'Console'), ROW], /^1: It is not clear which column/],
    [['January 2027', 'Name,1,2,3,4,5', 'a,D,,,,', 'Name,6,7,8,9,10', 'a,D,X,,,'], /^5: Column C/],
    [[NUMBERS, ROW], /^1: Nothing says which month and year/],
    [['January 2027', NUMBERS, ROW], /^2: These days could begin on 2026-12-29 or 2027-01-29/],
    [['March 2027', ',Tue,Wed,Thu,Fri,Sat,Sun', NUMBERS, ROW], /^3: These days do not fit/],
    [[DATES.replace('12-31', '12-13'), ROW], /^1: The heading in column D is not the next day/],
    [[DATES.replace('2027-01-03', ''), 'a,O,O,O,O,O,D'], /^2: Column G: A shift stands in a column that has no date/],
    [['X = 06:00-18:00', 'x = off', DATES, ROW], /^2: The legend gives "x" two meanings/],
    [[DATES], /^1: There are no rows/],
  ])('refuses %j', async (rows, message) => {
    expect(await refusal(read(lines(...rows), { codes }))).toMatch(message);
  });

  it('is refused wherever its last row is cut short of its last cell', async () => {
    const last = 'Operator 18,D,D,N,N,O,O';
    for (let length = 1; length < last.length - 1; length++) {
      expect(await refusal(read(lines(DATES, ROW) + last.slice(0, length), { codes }))).toMatch(/^3: .*cut off/);
    }
  });
});

describe('a workbook', () => {
  it.each(['list-1900.xlsx', 'list-1904.xlsx'])('gives the dates, times and padded ids that %s shows', async (name) => {
    expect(shiftsOf(await readFile(fixture(name)))).toEqual([
      '0017 2027-01-05 18:00 12h',
      '0018 2027-01-07 06:00 12h',
      '0017 2027-01-07 16:10 7.83h',
      '0018 2027-01-09 00:00 8h',
    ]);
  });

  it('joins its visible sheets, with merged months and shifts, formulas and a sheet of codes', async () => {
    const roster = await readFile(fixture('grid.xlsx'));
    expect(shiftsOf(roster)).toEqual([
      'op-17 2026-12-29 06:00 12h',
      'op-17 2026-12-30 06:00 12h',
      'op-17 2026-12-31 18:00 12h',
      'op-17 2027-01-01 18:00 12h',
      'op-18 2027-01-03 06:00 12h',
      'op-17 2027-01-06 18:00 12h',
    ]);
    expect(roster.warnings).toMatchObject([{ message: expect.stringContaining('"op-18" has no row for the days') }]);
  });

  it('refuses error values and formulas without a result, rather than read them as days off', async () => {
    expect(await refusal(readFile(fixture('broken-cells.xlsx')))).toMatch(
      /^2: Column C: "#REF!".*\n2: Column D: "=B2"/,
    );
  });

  it('refuses two versions of the same days until one is chosen', async () => {
    const file = fixture('versions.xlsx');
    expect(await refusal(readFile(file))).toMatch(/^2: Sheet "Draft": The sheet "Final" also lists "op-17"/);
    expect(shiftsOf(await readFile(file, { sheet: 'final' }))).toEqual(['op-17 2027-01-05 06:00 12h']);
    expect(await refusal(readFile(file, { sheet: 'Finale' }))).toMatch(/Choose one of "Draft", "Final"/);
  });

  it('is refused wherever it is cut', async () => {
    const bytes = readFileSync(fixture('grid.xlsx'));
    for (let length = 4; length < bytes.length - 22; length += 211) {
      expect(await refusal(read(bytes.subarray(0, length)))).toMatch(/not a whole XLSX workbook/);
    }
  });
});
