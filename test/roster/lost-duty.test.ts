import { describe, expect, it } from 'vitest';
import { lines, local, read, refusal, shiftsOf } from './support.js';

const codes = { D: '06:00-18:00', N: '18:00-06:00', O: 'off', AL: 'off' };
const DAYS = '2027-01-04,2027-01-05,2027-01-06';
const roster = (...rows: string[]) => read(lines(...rows), { codes });
const shifts = async (...rows: string[]) => shiftsOf(await roster(...rows));
const warnings = async (...rows: string[]) => (await roster(...rows)).warnings.map(({ message }) => message).join('\n');
const listOf = (...ids: string[]) => ['operator,date,code', ...ids.map((id, at) => `${id},2027-01-0${at + 1},D`)];

describe('who works a shift', () => {
  it.each([
    ['First Name,Last Name', 'Ann,Lee', 'Ann,Kim'],
    ['Surname,Name', 'Lee,Ann', 'Kim,Ann'],
    ['Name,Vorname', 'Lee,Ann', 'Kim,Ann'],
    ['ID,Assigned To', '1,Ann Lee', '2,Ann Kim'],
  ])('is read from %s, in a list and a grid', async (titles, lee, kim) => {
    const list = await roster(`${titles},Date,Shift`, `${lee},2027-01-04,D`, `${kim},2027-01-04,N`);
    const grid = await roster(`${titles},${DAYS}`, `${lee},D,O,O`, `${kim},N,O,O`);
    expect(shiftsOf(list)).toEqual(['Ann Lee 2027-01-04 06:00 12h', 'Ann Kim 2027-01-04 18:00 12h']);
    expect(shiftsOf(grid)).toEqual(shiftsOf(list));
  });

  it('is not read from an ID that numbers the rows', async () => {
    const table = (id: number) => roster('ID,Colleague,Date,Shift', '1,Ann,2027-01-04,D', `${id},Ann,2027-01-05,N`);
    expect(await refusal(table(2))).toMatch(/^1: No two rows have the same ID/);
    expect((await table(1)).operators).toEqual(['1']);
  });

  it.each([
    [['Ann', 'Ann (OT)'], /^3: "Ann \(OT\)" and "Ann" may be one person/],
    [['Ann*', 'ann'], /may be one person/],
    [['Ann Day', 'Ann Night'], /may be one person/],
    [['007', '7'], /may be one person/],
    [['Ann', 'Ann / Bo'], /^3: "Ann \/ Bo" names several people/],
    [['op-17', 'op-١٧'], /may be one person/],
    [['۹۰', '९०'], /may be one person/],
    [['AB12', '\u0410\u041212'], /may be one person/],
    [['op-10', 'op-1O'], /may be one person/],
    [['Ann Smith', 'A. Smith'], /may be one person/],
    [['"Smith, A"', 'Ann Smith'], /may be one person/],
    [['Ann Smith', 'Ann M. Smith'], /may be one person/],
    [['Ann & Bo'], /seems to name several people/],
    [['Cy Li', 'Di Ng', '"Ann Smith, Bo Jones"'], /seems to name several people/],
    [['op-1', 'op-2', 'op-3 op-4'], /seems to name several people/],
    [['Ann', 'OT'], /^3: "OT" is a kind of shift/],
    [['Night shift'], /is a kind of shift/],
  ])('is refused as %j', async (ids, message) => {
    expect(await refusal(roster(...listOf(...ids)))).toMatch(message);
  });

  it.each([
    ['Ann Day', 'Day'],
    ['JB', 'OT'],
    ['Lee (A)', 'Lee (B)'],
    ['Lee', '"Lee, Ann"'],
    ['Ann Smith', 'Al Smith'],
    ['A. Smith', 'B. Smith'],
    ['Ann M. Smith', 'Ann K. Smith'],
    ['op-a', 'op-ab'],
    ['ops/ann', 'ops/bo'],
    ['Cy Li', 'Raj s/o Kumar'],
  ])('may be %s or %s', async (...ids) => {
    expect((await roster(...listOf(...ids))).operators).toHaveLength(2);
  });

  it('is whoever covers it', async () => {
    const rows = ['Name,Date,Shift,Covered By', 'a,2027-01-04,D,-', 'a,2027-01-05,AL,b', 'a,2027-01-06,N,b'];
    expect(await shifts(...rows)).toEqual(['a 2027-01-04 06:00 12h', 'b 2027-01-06 18:00 12h']);
  });

  it('is nobody where the shift is open', async () => {
    const { operators, shifts, warnings } = await roster(...listOf('Ann', 'OPEN', 'tbd'));
    expect([operators, shifts.length, warnings.length]).toEqual([['Ann'], 1, 2]);
  });
});

describe("a list's other columns", () => {
  it.each([
    ['Actual Start,Actual End', 'D,05:30,01:00', ['04 05:30 19.5h']],
    ['Clock In,Clock Out', 'N,,09:00', ['04 18:00 15h']],
    ['Actual Start,Actual End', 'O,22:00,02:00', ['04 22:00 4h']],
    ['Start 2,End 2', '06:00-10:00,21:00,23:00', ['04 06:00 4h', '04 21:00 2h']],
    ['OT Start,OT End', 'N,06:00,09:00', ['04 18:00 12h', '05 06:00 3h']],
    ['OT Start,OT End', 'N,14:00,18:00', ['04 14:00 4h', '04 18:00 12h']],
    ['Overtime', 'D,18:00-22:00', ['04 06:00 12h', '04 18:00 4h']],
    ['Overtime', 'D,12', ['04 06:00 12h']],
    ['Status', 'D,Cancelled', []],
    ['Status', 'D,Published', ['04 06:00 12h']],
  ])('%s holding %s', async (titles, cells, expected) => {
    const worked = await shifts(`Name,Date,Start,End,Shift,${titles}`, `a,2027-01-04,,,${cells}`);
    expect(worked).toEqual(expected.map((shift) => `a 2027-01-${shift}`));
  });

  it('are refused where they hold overtime with no times', async () => {
    expect(await refusal(roster('Name,Date,Shift,OT', 'a,2027-01-04,D,4'))).toMatch(/^2: It is not clear when/);
  });

  it('are refused if they hold times that are not read, other than breaks', async () => {
    const text = await refusal(roster('Name,Date,Shift,Break Start,Start 3', 'a,2027-01-04,D,12:00,22:00'));
    expect(text).toMatch(/^2: The column "Start 3" could change[^\n]*$/);
  });

  it('do not make a day off of a row with hours', async () => {
    const row = (cells: string) => roster('Name,Date,Start,End,Shift', `a,2027-01-04,${cells}`);
    expect(shiftsOf(await row('06:00,18:00,-'))).toEqual(['a 2027-01-04 06:00 12h']);
    expect(await refusal(row('06:00,18:00,Rest day'))).toMatch(/^2: The row says "Rest day" but has hours/);
    for (const end of ['00:00', '23:59', '24:00']) expect(shiftsOf(await row(`00:00,${end},OFF`))).toEqual([]);
  });
});

describe('hours', () => {
  it.each(['7-7', '7:00-7:00', '3-11', '10-2', 'D (+N)', 'D (then N)', 'D (double)', 'D (stay late)'])(
    'are refused as %s',
    async (cell) => {
      expect(await refusal(roster(`Name,${DAYS}`, `a,D,D,${cell}`))).toMatch(/^2: Column D/);
    },
  );

  it('are clear on a 24-hour clock or with AM and PM', async () => {
    expect(await shifts(`Name,${DAYS}`, 'a,03-11,3p-11p,07:00-07:00')).toEqual([
      'a 2027-01-04 03:00 8h',
      'a 2027-01-05 15:00 8h',
      'a 2027-01-06 07:00 24h',
    ]);
  });

  it.each([
    ['Name,Date,Start (Z),End (Z)', 'a,2027-01-04,1800,0600'],
    ['Name,Date,Start GMT,End GMT', 'a,2027-01-04,1800,0600'],
    ['All times are UTC', 'Name,Date,Start,End', 'a,2027-01-04,1800,0600'],
    ['Times in Zulu', 'Name,Date,Shift', 'a,2027-01-04,N'],
    ['All times UTC', `Name,${DAYS}`, 'a,N,O,O'],
  ])('are in UTC under %s', async (...rows) => {
    const { shifts } = await roster(...rows);
    expect(shifts).toEqual([
      { operator: 'a', startMs: Date.parse('2027-01-04T18:00Z'), endMs: Date.parse('2027-01-05T06:00Z') },
    ]);
  });
});

describe('days that nobody has planned', () => {
  it("are not covered because of one person's leave", async () => {
    const grid = await roster(`Name,2027-01-03,${DAYS}`, 'a,AL,D,AL,AL', 'b,,D,,');
    const list = await roster('Name,Date,End Date,Shift', 'a,2027-01-02,2027-01-30,AL', 'b,2027-01-04,,D');
    for (const { coverage } of [grid, list]) {
      expect([coverage.startMs, coverage.endMs].map(local)).toEqual(['2027-01-04 00:00', '2027-01-05 00:00']);
    }
  });

  it('are refused between two blocks of a grid', async () => {
    const grid = roster(`Name,${DAYS}`, 'a,D,D,O', 'Name,2027-01-18,2027-01-19,2027-01-20', 'a,D,D,O');
    expect(await refusal(grid)).toMatch(/^3: Nothing is planned between 2027-01-06 and 2027-01-18/);
  });

  it('are named for someone whom a later block leaves out', async () => {
    const text = await warnings(
      `Name,${DAYS}`,
      'a,D,D,O',
      'b,N,N,O',
      'Name,2027-01-07,2027-01-08,2027-01-09',
      'a,D,D,O',
    );
    expect(text).toMatch(/^"b" has no row for the days after 2027-01-06/);
  });
});

describe('a grid headed by weekdays', () => {
  const WEEK = 'Name,Mon,Tue,Wed,Thu,Fri,Sat,Sun';

  it.each(['Week commencing 4 January 2027', 'W/C:,04/01/2027', 'Week of 1/4/2027', 'Week ending 10.1.27'])(
    'takes its dates from %s',
    async (title) => {
      const grid = await roster(title, WEEK, 'a,D,O,O,O,O,O,O', '', 'w/c 2027-01-11', WEEK, 'a,O,O,O,O,O,O,N');
      expect([shiftsOf(grid), grid.warnings]).toEqual([['a 2027-01-04 06:00 12h', 'a 2027-01-17 18:00 12h'], []]);
    },
  );

  it('is refused where a week has no date, or the wrong one', async () => {
    const week = [WEEK, 'a,D,O,O,O,O,O,O'];
    expect(await refusal(roster('w/c 2027-01-04', ...week, ...week))).toMatch(/^4: Nothing says which week/);
    expect(await refusal(roster('w/c 2027-01-05', ...week))).toMatch(/^2: .*2027-01-05/m);
  });
});
