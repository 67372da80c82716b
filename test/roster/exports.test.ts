import { describe, expect, it } from 'vitest';
import { rankCover } from '../../src/roster/planning/cover.js';
import { peopleOf } from '../../src/roster/planning/person.js';
import { fixture, lines, local, read, readFile, refusal, shiftsOf } from './support.js';

const exported = (name: string, options = {}) => readFile(fixture(`exports/${name}`), options);
const absencesOf = ({ absences = [] }: Awaited<ReturnType<typeof read>>) =>
  absences.map(
    ({ operator, kind, startMs, endMs }) => `${operator} ${kind} ${local(startMs)} ${(endMs - startMs) / 3.6e6}h`,
  );
const short = (shifts: string[]) => shifts.map((shift) => shift.replace('2027-', ''));
const codes = { Day: '06:00-18:00', Night: '18:00-06:00' };
const DAY = '2027-01-05 06:00,2027-01-05 18:00';
const list = (titles: string, cells: string, options = {}) =>
  read(lines(`operator,start,end,${titles}`, `op-17,${DAY},${cells}`), options);

describe('a roster as a scheduling tool exports it', () => {
  it.each([
    ['list-shift-start-date.csv', ['102 01-13 06:00 12h', '101 01-13 18:00 12h', '101 01-14 18:00 12h']],
    ['list-open-shift.csv', ['Ann Reed 01-13 18:00 12h', 'Ann Reed 01-15 18:00 12h']],
    ['list-actual-end.csv', ['104243 2026-12-20 18:00 16h']],
    ['list-zone-in-title.csv', ['op-17 01-05 05:00 12h']],
    ['list-zone-above.csv', ['op-17 01-05 05:00 12h']],
    ['list-swapped-with.csv', ['op-18 01-05 06:00 12h']],
    [
      'grid-two-rows.csv',
      [
        'Ann Reed 01-01 18:00 12h',
        'Bo Lund 01-02 06:00 12h',
        'Ann Reed 01-02 18:00 12h',
        'Bo Lund 01-03 06:00 12h',
        'Ann Reed 01-04 06:00 12h',
        'Ann Reed 01-05 06:00 12h',
      ],
    ],
    [
      'grid-names-in-cells.csv',
      [
        'Ann 01-13 06:00 12h',
        'Bo 01-13 18:00 12h',
        'Ann 01-14 06:00 12h',
        'Bo 01-14 18:00 12h',
        'Cy 01-15 06:00 12h',
        'Ann 01-15 18:00 12h',
      ],
    ],
    ['calendar-canceled.ics', ['op-1 01-13 18:00 12h', 'op-1 01-15 18:00 12h']],
    ['calendar-delegated.ics', ['op-2 01-05 00:00 12h']],
    ['calendar-folded.ics', ['José 01-05 00:00 12h', 'José 01-06 00:00 12h']],
    ['calendar-mixed-zones.ics', ['01', '08', '15', '22'].map((day) => `op-17 03-${day} 06:00 12h`)],
    ['calendar-on-call.ics', ['Ann Reed 01-13 18:00 12h', 'Bo Lund 01-14 06:00 12h']],
  ])('%s', async (name, expected) => {
    expect(short(shiftsOf(await exported(name, { codes })))).toEqual(expected);
  });

  it.each([
    ['list-overtime-hours.csv', /^2: It is not clear when the overtime of "4"/],
    ['list-status.csv', /^3: The shift is swapped, but with whom[^\n]*$/],
    ['list-id-spellings.csv', /"op 17" and "op-17" may be one person/],
    ['grid-names-in-cells.csv', /^2: "Day" is not a known shift code/],
  ])('%s is refused', async (name, message) => {
    expect(await refusal(exported(name))).toMatch(message);
  });

  it("takes a calendar titled with shifts for its owner's", async () => {
    const { operators, shifts } = await exported('calendar-shift-titles.ics', { timezone: 'Europe/Berlin' });
    expect([operators, shifts.length]).toEqual([['Anna Roth'], 7]);
  });
});

describe('absences and open shifts', () => {
  it('are kept from a grid, a sheet of time off and an unnamed row', async () => {
    expect(absencesOf(await exported('grid-leave.csv'))).toEqual([
      'ann sick 2027-01-05 00:00 144h',
      'cy leave 2027-01-06 00:00 120h',
    ]);
    const workbook = await exported('workbook-time-off.xlsx');
    expect([workbook.shifts.length, absencesOf(workbook)]).toEqual([5, ['Ann Reed leave 2027-01-16 00:00 24h']]);
    expect((await exported('list-open-shift.csv')).openShifts?.map(({ startMs }) => local(startMs))).toEqual([
      '2027-01-14 18:00',
    ]);
  });

  it('keep the absent from being ranked for cover', async () => {
    const roster = await exported('grid-leave.csv', { timezone: 'UTC' });
    const shift = { startMs: Date.parse('2027-01-08T06:00Z'), endMs: Date.parse('2027-01-08T18:00Z') };
    const levels = { elevated: 6, high: 7, severe: 8, hysteresis: 0 };
    const { ranked, unranked } = rankCover(peopleOf({ roster }), shift, { timezone: 'UTC', model: 'combined', levels });
    expect(ranked.map(({ operator }) => operator)).toEqual(['bo']);
    expect(unranked).toEqual([
      { operator: 'ann', reason: 'off sick' },
      { operator: 'cy', reason: 'on leave' },
    ]);
  });
});

describe('a column that could change a shift', () => {
  it.each([
    ['Status', 'Sick', [], ['op-17 sick 2027-01-05 06:00 12h']],
    ['Status', 'Declined', [], []],
    ['Status', 'Canceled', [], []],
    ['Leave Type', 'Study', [], ['op-17 leave 2027-01-05 06:00 12h']],
    ['Status,Covered By', 'Sick,op-18', ['op-18'], ['op-17 sick 2027-01-05 06:00 12h']],
    ['Status,Traded With', 'Traded,op-18', ['op-18'], []],
    ['OT Hours,Cancelled,OT Rate', '0,No,1.5', ['op-17'], []],
  ])('is used: %s holding %s', async (titles, cells, workers, absences) => {
    const roster = await list(titles, cells);
    expect([roster.shifts.map(({ operator }) => operator), absencesOf(roster)]).toEqual([workers, absences]);
  });

  it.each([
    ['Status', 'Bid won', { statuses: { 'bid won': 'works' } }, /roster.statuses/],
    ['OT Hours', '4', { ignoreColumns: ['ot hours'] }, /roster.ignoreColumns/],
    ['Is Deleted', 'TRUE', { ignoreColumns: ['Is Deleted'] }, /roster.ignoreColumns/],
    ['Notes', 'Called in sick', { ignoreColumns: ['Notes'] }, /roster.ignoreColumns/],
    ['Covered By', 'Yes', { ignoreColumns: ['Covered By'] }, /is not an id like "op-17"/],
  ])('or refused until the config settles it: %s holding %s', async (title, cell, remedy, message) => {
    expect(await refusal(list(title, cell))).toMatch(message);
    expect(shiftsOf(await list(title, cell, remedy))).toEqual(['op-17 2027-01-05 06:00 12h']);
  });
});

describe('a zone in a title', () => {
  it.each([
    ['Roster,Time zone:,Europe/Berlin', 'start,end', '04 23:00'],
    ['Times are in UTC+05:30', 'start,end', '04 18:30'],
    ['Pacific Time', 'start,end', '05 08:00'],
    ['All times CST', 'start,end', '05 06:00'],
    ['Central control room shift times', 'start,end', '05 06:00'],
    ['Exported 2027-01-01 09:00 (UTC)', 'start,end', '05 06:00'],
    ['Roster', 'Start ET,End', '05 05:00'],
    ['Roster', 'Start (America/Denver),End (America/Denver)', '05 07:00'],
  ])('is used: %s above %s', async (above, titles, start) => {
    expect(shiftsOf(await read(lines(above, `operator,${titles}`, `a,${DAY}`)))).toEqual([`a 2027-01-${start} 12h`]);
  });

  it.each(['IST', 'CET', 'London'])('or refused by its name: %s', async (zone) => {
    const grid = ['Name,2027-01-04,2027-01-05,2027-01-06', 'a,06-18,off,off'];
    const titled = read(lines(`operator,Start (${zone}),End`, `a,${DAY}`));
    expect(await refusal(titled)).toContain(`"${zone}" is not a time zone`);
    for (const rows of [['operator,start,end', `a,${DAY}`], grid])
      expect(await refusal(read(lines(`All times ${zone}`, ...rows)))).toContain(`"${zone}" is not a time zone`);
  });
});

it('refuses a grid with a column of zones, unless it is to be ignored', async () => {
  const grid = lines('Name,Time zone,2027-01-04,2027-01-05,2027-01-06', 'a,Asia/Tokyo,Day,off,off');
  expect(await refusal(read(grid, { codes }))).toMatch(/^1: A grid cannot use the column "Time zone"/);
  expect((await read(grid, { codes, ignoreColumns: ['Time zone'] })).shifts).toHaveLength(1);
});

it('reads a grid with dates down and people across', async () => {
  const roster = await read(lines('Date,Weekday,Ann,Bo', '2027-01-04,Mon,Day,sick', '2027-01-05,Tue,off,Night'), {
    codes,
  });
  expect(short([...shiftsOf(roster), ...absencesOf(roster)])).toEqual([
    'Ann 01-04 06:00 12h',
    'Bo 01-05 18:00 12h',
    'Bo sick 01-04 00:00 24h',
  ]);
});

describe('a calendar', () => {
  const calendar = (name: string, ...properties: string[]) =>
    lines(
      'BEGIN:VCALENDAR',
      `X-WR-CALNAME:${name}`,
      'BEGIN:VEVENT',
      'DTSTART:20270104T060000',
      'DURATION:PT12H',
      ...properties,
      'END:VEVENT',
      'END:VCALENDAR',
    );

  it.each([
    ['FREQ=WEEKLY;COUNT=5;BYDAY=MO,TU,WE;BYSETPOS=1', /BYSETPOS is not supported/],
    ['FREQ=YEARLY;COUNT=4;BYWEEKNO=1,5,9,13;BYDAY=MO', /BYWEEKNO is not supported/],
  ])('refuses %s', async (rule, message) => {
    expect(await refusal(read(calendar('Roster', 'SUMMARY:op-1', `RRULE:${rule}`)))).toMatch(message);
  });

  it("follows a weekday's place in its month", async () => {
    const roster = await read(calendar('Roster', 'SUMMARY:a', 'RRULE:FREQ=MONTHLY;COUNT=3;BYDAY=MO,TU;BYSETPOS=2'));
    expect(shiftsOf(roster).map((shift) => shift.slice(7, 12))).toEqual(['01-04', '01-05', '02-02']);
  });

  it.each([
    ['Roster', 'Primary [Ann Reed] for: Control', { calendarTitle: '* [{operator}] for: *' }, /roster.calendarTitle/],
    ['Ann Reed', 'Aamuvuoro', { calendarOperator: 'Ann Reed' }, /roster.calendarOperator/],
  ])('called %s is refused for the title %s, with a remedy that works', async (name, title, remedy, message) => {
    const content = calendar(name, `SUMMARY:${title}`);
    expect(await refusal(read(content))).toMatch(message);
    expect((await read(content, remedy)).operators).toEqual(['Ann Reed']);
  });
});

it('takes an id that was written as 101.0 for 101', async () => {
  const roster = await read(lines('operator,start,end,Covered By', `101.0,${DAY},102.0`));
  expect([roster.operators, shiftsOf(roster)]).toEqual([['101', '102'], ['102 2027-01-05 06:00 12h']]);
});
