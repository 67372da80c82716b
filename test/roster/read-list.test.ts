import { describe, expect, it } from 'vitest';
import { lines, local, read, readFile, refusal, shiftsOf } from './support.js';

const HEADER = 'operator,start,end';
const CLEAN = lines(
  `${HEADER},console`,
  'Zoë O’Neill,2027-01-13T18:00,2027-01-14T06:00,desk-1',
  '007,2027-01-14T16:00,2027-01-15T00:00,desk-2',
);
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('a list', () => {
  it('gives shifts in the site zone, the operators and the coverage', async () => {
    const roster = await read(CLEAN);
    expect(roster).toStrictEqual({
      newcomers: [],
      people: [],
      absences: [],
      openShifts: [],
      shifts: [
        {
          operator: 'Zoë O’Neill',
          startMs: Date.parse('2027-01-14T00:00Z'),
          endMs: Date.parse('2027-01-14T12:00Z'),
          console: 'desk-1',
        },
        {
          operator: '007',
          startMs: Date.parse('2027-01-14T22:00Z'),
          endMs: Date.parse('2027-01-15T06:00Z'),
          console: 'desk-2',
        },
      ],
      operators: ['007', 'Zoë O’Neill'],
      coverage: { startMs: Date.parse('2027-01-13T06:00Z'), endMs: Date.parse('2027-01-15T06:00Z') },
      warnings: [],
      isWhole: true,
    });
  });

  it.each<[string, string | Uint8Array]>([
    ['semicolons', CLEAN.replaceAll(',', ';')],
    ['tabs in UTF-16', utf16(CLEAN.replaceAll(',', '\t'))],
    ['big-endian UTF-16', utf16(CLEAN).swap16()],
    ['a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['Windows-1252', Buffer.from(CLEAN.replace('’', '\x92'), 'latin1')],
    ['no last line break', CLEAN.trimEnd()],
    ['titles and blank rows', `sep=,\nPlant roster; week 2\n\n,,,\n${CLEAN.replaceAll('\n', '\n\n')}`],
    ['padding and quotes', CLEAN.replaceAll(',', ' , ').replace('007 ', '="007"').replace('desk-1', '"desk-1"')],
    ['a repeated header and a repeated row', CLEAN + CLEAN],
    [
      'separate dates, 0600 and 24:00',
      lines(
        'Desk,Name,Shift Date,START TIME,End_Time',
        'desk-1,Zoë O’Neill,13/01/2027,1800,0600',
        'desk-2,007,14/01/2027,16.00,24:00',
      ),
    ],
    [
      'AM and PM, with an id preferred to a name',
      lines(
        'Name,Employee ID,Start Date,Start Time,End Date,End Time,Position',
        'a,Zoë O’Neill,1/13/27,6:00 PM,1/14/27,6 a.m.,desk-1',
        'b,007,"Thu, Jan 14, 2027",4:00:00 pm,15-Jan-27,12:00 AM,desk-2',
      ),
    ],
    [
      'offsets and a column in UTC',
      lines(
        'operator,start,End (UTC),console',
        'Zoë O’Neill,2027-01-14T00:00:00.000Z,2027-01-14 12:00,desk-1',
        '007,2027-01-14T23:00+01:00,2027-01-15 06:00,desk-2',
      ),
    ],
    [
      'codes with a legend, and hours in place of a code',
      lines(
        'N = 18:00-06:00',
        'Staff,Date,Shift,Console',
        'Zoë O’Neill,2027-01-13,n,desk-1',
        '007,2027-01-14,4pm - midnight,desk-2',
      ),
    ],
  ])('reads the same with %s', async (_, content) => {
    expect({ ...(await read(content)), people: [] }).toStrictEqual(await read(CLEAN));
  });

  it('reads columns that are mapped, and says when a mapped one is missing', async () => {
    const content = lines('Name,Kürzel,Ab,Frei ab', 'x,op-17,2027-01-05 06:00,18:00');
    const columns = { operator: 'kürzel', start: 'Ab', end: 'Frei ab' };
    expect(shiftsOf(await read(content, { columns }))).toEqual(['op-17 2027-01-05 06:00 12h']);
    expect(await refusal(read(content, { columns: { ...columns, console: 'Pult' } }))).toMatch(
      /^1: No column is called "Pult"/,
    );
    expect(await refusal(read(content))).toMatch(
      /^1: The header has no column for start or end; it has "Name", "Kürzel"/,
    );
  });

  it('takes ids that differ only in letter case for one person', async () => {
    const roster = await read(
      lines('operator,date,shift', 'OP-17,2027-01-04,06-18', 'op-17,2027-01-05,06-18', 'op-17,2027-01-06,06-18'),
    );
    expect(roster.operators).toEqual(['op-17']);
    expect(new Set(roster.shifts.map(({ operator }) => operator))).toEqual(new Set(['op-17']));
  });

  it('counts days off and leave in the coverage where most people have them, and paid hours of leave as no duty', async () => {
    const roster = await read(
      lines(
        'operator,date,end date,start,end,code',
        'op-17,2027-01-04,,OFF,,',
        'op-17,2027-01-05,,07:00,15:00,N',
        'op-17,2027-01-09,,OFF,,',
        'op-18,2027-01-04,2027-01-09,08:00,16:00,AL',
      ),
      { codes: { AL: 'off', N: '18:00-06:00' } },
    );
    expect(shiftsOf(roster)).toEqual(['op-17 2027-01-05 07:00 8h']);
    expect(roster.operators).toEqual(['op-17', 'op-18']);
    expect([local(roster.coverage.startMs), local(roster.coverage.endMs)]).toEqual([
      '2027-01-04 00:00',
      '2027-01-10 00:00',
    ]);
  });

  it('does not let leave booked far ahead stretch the coverage', async () => {
    const { coverage } = await read(
      lines('operator,date,shift', 'a,2026-07-01,leave', 'a,2027-01-05,06-18', 'a,2027-07-01,leave'),
    );
    expect([local(coverage.startMs), local(coverage.endMs)]).toEqual(['2027-01-05 00:00', '2027-01-06 00:00']);
  });

  it('files a night under the day it ends when told to, but not a shift that ends at midnight', async () => {
    const content = lines('operator,date,start,end', 'op-17,2027-01-05,22:00,06:00', 'op-18,2027-01-05,16:00,00:00');
    expect(shiftsOf(await read(content, { nightsFiledUnder: 'end' }))).toEqual([
      'op-17 2027-01-04 22:00 8h',
      'op-18 2027-01-05 16:00 8h',
    ]);
  });

  it('reads a duty in another time zone there, and names only zones other than the site', async () => {
    const rows = ['US/Central', 'Asia/Tokyo', 'GMT Standard Time'].map(
      (zone, at) => `op-17,2027-01-1${at} 08:00,16:00,${zone}`,
    );
    const { shifts } = await read(lines(`${HEADER},Time zone`, ...rows));
    expect(shifts.map(({ startMs, timezone }) => [new Date(startMs).toISOString().slice(8, 13), timezone])).toEqual([
      ['10T14', undefined],
      ['10T23', 'Asia/Tokyo'],
      ['12T08', 'Europe/London'],
    ]);
    expect(await refusal(read(lines(`${HEADER},tz`, 'a,2027-01-05 08:00,16:00,BST')))).toMatch(
      /"BST" is not a time zone/,
    );
  });

  it('warns of overlaps, footers and a shift far from all the others', async () => {
    const { warnings } = await read(
      lines(
        HEADER,
        'a,2027-01-05 06:00,18:00',
        'a,2027-01-05 12:00,20:00',
        'a,2028-01-05 06:00,18:00',
        'Printed on Monday',
      ),
    );
    expect(warnings.map(({ line, message }) => `${line} ${message}`)).toEqual([
      expect.stringMatching(/^3 .*overlap/),
      expect.stringMatching(/^4 Nobody works in the 364 days/),
      expect.stringMatching(/^5 .*note/),
    ]);
  });
});

describe('the order of day and month', () => {
  const rows = (...dates: string[]) => dates.map((date) => `a,${date},06:00,18:00`);
  const firstDay = async (header: string, dates: string[], dateOrder?: 'dmy' | 'mdy' | 'ymd') =>
    local((await read(lines(header, ...rows(...dates)), { dateOrder })).coverage.startMs).slice(0, 10);
  const PLAIN = 'operator,date,start,end';

  it('comes from another date, a weekday, points, the title or the settings', async () => {
    expect(await firstDay(PLAIN, ['01/02/2027', '13/02/2027'])).toBe('2027-02-01');
    expect(await firstDay(PLAIN, ['01/02/2027', '01/13/2027'])).toBe('2027-01-02');
    expect(await firstDay(PLAIN, ['Mon 01/02/2027'])).toBe('2027-02-01');
    expect(await firstDay(PLAIN, ['01.02.2027'])).toBe('2027-02-01');
    expect(await firstDay('operator,Date (MM/DD/YYYY),start,end', ['01/02/2027'])).toBe('2027-01-02');
    expect(await firstDay(PLAIN, ['27/01/05'], 'ymd')).toBe('2027-01-05');
  });

  it.each([
    [['01/02/2027', '02/02/2027'], /^2: The date in "01\/02\/2027" could be 2027-02-01 or 2027-01-02.*dateOrder/],
    [['13/01/2027', '01/14/2027', '01/02/2027'], /^4: "13\/01\/2027" has the day first and "01\/14\/2027" the month/],
    [['27/01/05', '27/01/06'], /^2: .*could be 2005-01-27 or 2027-01-05/],
    [['Wed 2027-01-05'], /^2: .*wrong day of the week/],
    [['2027-02-29'], /^2: .*not a date that exists/],
  ])('is not guessed for %j', async (dates, message) => {
    expect(await refusal(read(lines(PLAIN, ...rows(...dates))))).toMatch(message);
  });
});

describe('when the clocks change', () => {
  it.each(['UTC', 'Pacific/Auckland', 'America/Chicago'])(
    'a night lasts 11 h or 13 h on a host in %s',
    async (host) => {
      const before = process.env.TZ;
      process.env.TZ = host;
      try {
        const roster = await read(
          lines(HEADER, 'a,2026-03-07 18:00,06:00', 'b,2026-03-07 18:00,02:00', 'a,2026-10-31 18:00,2026-11-01 06:00'),
        );
        expect(shiftsOf(roster)).toEqual(['a 2026-03-07 18:00 11h', 'b 2026-03-07 18:00 8h', 'a 2026-10-31 18:00 13h']);
      } finally {
        if (before === undefined) delete process.env.TZ;
        else process.env.TZ = before;
      }
    },
  );

  it('a skipped or repeated time is refused, and the offset that the message offers settles it', async () => {
    expect(await refusal(read(lines(HEADER, 'a,2026-03-08 02:30,10:00', 'a,2026-10-31 18:00,01:30')))).toMatch(
      /^2: 2026-03-08 02:30 does not exist.*\n3: 2026-11-01 01:30 happens twice.*01:30-05:00 or 01:30-06:00/,
    );
    expect(shiftsOf(await read(lines(HEADER, 'a,2026-10-31 18:00,01:30-06:00')))).toEqual(['a 2026-10-31 18:00 8.5h']);
  });
});

describe('a bad list', () => {
  it.each([
    ['a,2027-01-05 18:00,2027-01-05 06:00', /ends before it starts/],
    ['a,2027-01-05 06:00,2027-01-06 18:00', /lasts 36 h/],
    ['a,2027-01-05 06:00,2027-01-05 06:00', /ends as it starts/],
    ['a,2027-01-05 7:00,3:00', /20 h later/],
    ['a,2027-01-05 00:00,00:00', /day off or a whole day/],
    ['a,2027-01-05 7:00 AM,11:00', /AM or PM/],
    ['a,2027-01-05 06:00,2027-01-06', /end has no time of day/],
    ['a,2027-01-05 06:00,2027-01-05T0', /not a whole date or time/],
    ['a,2027-01-05 06:00,25:00', /not a whole date or time/],
    ['a,46392.25,46392.75', /day number/],
    ['a,2027-01-05 06:00,2027', /not a whole date or time/],
    ['a,06:00,18:00', /no date/],
    ['op-17;2027-01-05 06:00;2027-01-05 18:00', /no date/],
    ['a,,', /no date/],
    [',2027-01-05 06:00,18:00', /no operator/],
    ['a,2027-01-05 06:00,18:00,desk-1', /more cells than the header/],
    ['"a,2027-01-05 06:00,18:00', /quotation mark/],
  ])('is refused at the row %s', async (row, message) => {
    const problems = await refusal(read(lines(HEADER, 'b,2027-01-04 06:00,18:00', row)));
    expect(problems).toMatch(/^3: /);
    expect(problems).toMatch(message);
  });

  it('names an unknown code once, and says how to define it', async () => {
    const content = lines('operator,date,code', 'a,2027-01-05,O', 'a,2027-01-06,O');
    expect(await refusal(read(content))).toMatch(
      /^2: "O" is not a known shift code.*"O = off".*roster.codes.*1 more place/,
    );
    expect((await read(`O = off\n${content}`)).operators).toEqual(['a']);
  });

  it('lists the first 25 problems and counts the rest', async () => {
    const problems = await refusal(read(lines(HEADER, ...Array.from({ length: 100 }, (_, at) => `a,bad ${at},18:00`))));
    expect(problems.split('\n')).toHaveLength(26);
    expect(problems).toMatch(/And 75 more.$/);
  });

  it('is refused when it is missing, empty, a header alone or has two start columns', async () => {
    expect(await refusal(readFile('/nonexistent/roster.csv'))).toMatch(/no such file/);
    expect(await refusal(read(' \n'))).toMatch(/empty/);
    expect(await refusal(read(lines(HEADER)))).toMatch(/no rows below the header/);
    expect(await refusal(read(lines(`${HEADER},Start`, 'a,2027-01-05 06:00,18:00,07:00')))).toMatch(
      /Two columns are called/,
    );
  });

  it.each([
    [`${HEADER},console`, 'op-17,2027-01-1#T18:00,2027-01-1#T23:00,desk-1'],
    [HEADER, 'op-17,2027-01-1#T08:00:00-05:00,2027-01-1#T16:30:00-05:00'],
    ['date,operator,start,end', '1/2#/2027,Operator 17,0630,0930'],
    ['date,operator,start,end', '1/2#/2027,Operator 17,1400,2200'],
    [HEADER, 'Operator 17,1/2#/2027 06:00 AM,1/2#/2027 06:00 PM'],
    ['code,operator,date', '06:00-18:00,op-17,2027-10-1#'],
  ])('is refused wherever its last row is cut: %s', async (header, template) => {
    const [first, last] = ['1', '2'].map((digit) => template.replaceAll('#', digit)) as [string, string];
    expect((await read(`${lines(header, first)}${last}`)).shifts).toHaveLength(2);
    for (let length = 1; length < last.length; length++) {
      expect(await refusal(read(`${lines(header, first)}${last.slice(0, length)}`))).toMatch(/^3: /);
    }
  });
});
