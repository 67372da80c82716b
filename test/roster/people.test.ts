import { describe, expect, it } from 'vitest';
import { Directory } from '../../src/models/directory.js';
import { directoryOf } from '../../src/roster/directory-of.js';
import { RosterIndex } from '../../src/roster/roster-index.js';
import { staffingOf } from '../../src/roster/unstaffed.js';
import { days, hours, rosterOf } from './planning/support.js';
import { example, lines, readFile, saved } from './support.js';

const read = (rows: string[], settings = {}) => readFile(saved(lines(...rows)), settings);
const ANN = { id: '101', name: 'Ann Smith', crew: 'A', consoles: ['desk-1', 'desk-2'], until: '2027-06-30' };

describe("a roster's details of people", () => {
  it.each([
    [
      'a list',
      'operator,name,crew,consoles,until,start,end',
      '101,Ann Smith,A,desk-1; desk-2,2027-06-30,2027-01-05 06:00,2027-01-05 18:00',
    ],
    [
      'an export',
      'First Name;Last Name;Employee ID;Team;Qualified For;Termination Date;Date;Start;End',
      'Ann;Smith;101;A;desk-1, desk-2;30/06/2027;25/01/2027;06:00;18:00',
    ],
    [
      'a grid',
      'Badge,Name,Watch,Qualified consoles,Leaving date,2027-01-04,2027-01-05,2027-01-06',
      '101,Ann  Smith,A,desk-1 / desk-2,30 Jun 2027,off,06:00-18:00,off',
    ],
  ])('are read from %s', async (_, ...rows) => {
    const { people, shifts } = await read(rows);
    expect(people).toEqual([ANN]);
    expect(shifts).toMatchObject([{ operator: '101' }]);
  });

  it('take the last that is said, and never go to whoever covers the shift', async () => {
    const { people } = await read([
      'operator,name,crew,consoles,covered by,start,end',
      '101,Ann,A,all,,2027-01-05 06:00,2027-01-05 18:00',
      '101,,B,,102,2027-01-06 06:00,2027-01-06 18:00',
      '103,-,n/a,none,,2027-01-06 06:00,2027-01-06 18:00',
    ]);
    expect(people).toEqual([
      { id: '101', name: 'Ann', crew: 'B' },
      { id: '103', consoles: [] },
    ]);
  });

  it('refuse a leaving date that is none, unless its column is left out', async () => {
    const rows = ['operator,leaving date,position,start,end', '101,soon,Red,2027-01-05 06:00,2027-01-05 18:00'];
    await expect(read(rows)).rejects.toThrow(/The leaving date "soon" is not a date/);
    const { people, shifts } = await read(rows, { ignoreColumns: ['Leaving date'], columns: { crew: 'Position' } });
    expect([people, shifts[0].console]).toEqual([[{ id: '101', crew: 'Red' }], undefined]);
  });

  it("include a pattern's crews", async () => {
    expect((await readFile(example('continental.yaml'))).people?.[1]).toEqual({ id: 'op-18', crew: 'B' });
  });
});

it('looks details up in the config, then the roster, then elsewhere, and falls back on the id', () => {
  const config = {
    operators: [{ id: 'OP-1', name: 'Ann', consoles: ['Coker', 'Desk 2'], voice: true }],
    consoles: [{ id: 'desk-1', name: 'Coker', area: 'North', audio: 'secret' }],
  };
  const directory = directoryOf(config, { people: [{ id: 'op-1', name: 'A. Smith', crew: 'A' }] }, (id) =>
    id === 'op-1' ? { crew: 'B', until: '2027-06-30' } : undefined,
  );
  const own = { name: 'Ann', crew: 'A', consoles: ['desk-1', 'Desk 2'] };
  expect(directory.person('op-1')).toEqual({ id: 'op-1', ...own, until: '2027-06-30' });
  expect([directory.person('x'), directory.console('y').name]).toEqual([{ id: 'x', name: 'x' }, 'y']);
  expect(directory.listing).toEqual({
    operators: [{ id: 'OP-1', ...own }],
    consoles: [{ id: 'desk-1', name: 'Coker', area: 'North' }],
  });
});

describe('staffingOf', () => {
  const roster = new RosterIndex(rosterOf({ a: 'DDDD', b: 'N-NN' }));
  const staffing = (operators = [], console = { id: 'desk-1' }) =>
    staffingOf({ roster, directory: new Directory([{ operators }]), timezone: 'UTC' }, console, days(-5, 30));

  it('finds the empty night, and says nothing of time outside the roster', () => {
    expect(staffing()).toEqual({ known: hours(0, 6, 96), unstaffed: [hours(1, 18, 30)] });
  });

  it("counts a leaver's last night, and none after it", () => {
    expect(staffing([{ id: 'b', until: '2027-01-06' }]).unstaffed).toEqual([hours(1, 18, 30), hours(3, 18, 24)]);
  });

  it("expects one person's own console to be empty while they are off", () => {
    expect(staffing([], { id: 'desk-1', operator: 'a' }).unstaffed).toEqual([]);
  });
});
