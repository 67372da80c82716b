import { describe, expect, it } from 'vitest';
import { staffedSchema } from '../../src/config/staffed-schema.js';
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

  it('finds gaps only within the staffed hours', () => {
    const gaps = (...staffed) => staffing([], { id: 'desk-1', staffed: staffedSchema.parse(staffed) }).unstaffed;
    expect(gaps()).toEqual([]);
    expect(gaps({ from: '06:00', to: '18:00' })).toEqual([]);
    expect(gaps({ from: '05:00', to: '20:00' })).toEqual([hours(1, 18, 20), hours(2, 5, 6)]);
    expect(gaps({ from: '22:00', to: '02:00', days: ['Tuesday'] })).toEqual([hours(1, 22, 26)]);
    expect(gaps({ from: '22:00', to: '02:00', days: ['Mon', 'Wed'] })).toEqual([]);
    expect(gaps({ from: '00:00', to: '24:00', days: ['Tue'] })).toEqual([hours(1, 18, 24)]);
  });

  it('keeps staffed hours to the clock on the wall when it changes', () => {
    const at = (time) => Date.parse(`2027-03-${time}`);
    const shifts = [{ operator: 'a', console: 'desk-2', startMs: at('01T00:00Z'), endMs: at('01T08:00Z') }];
    const empty = { ...roster.roster, shifts, coverage: { startMs: at('01T00:00Z'), endMs: at('30T00:00Z') } };
    const parts = { roster: new RosterIndex(empty), directory: new Directory(), timezone: 'America/Chicago' };
    const staffed = staffedSchema.parse([{ from: '18:00', to: '06:00', days: ['Sat'] }]);
    expect(
      staffingOf(parts, { id: 'desk-1', staffed }, { startMs: at('14T07:00Z'), endMs: at('21T12:00Z') }).unstaffed,
    ).toEqual([
      { startMs: at('14T07:00Z'), endMs: at('14T06:00-05:00') },
      { startMs: at('20T18:00-05:00'), endMs: at('21T06:00-05:00') },
    ]);
  });

  it("expects one person's own console to be empty while they are off", () => {
    expect(staffing([], { id: 'desk-1', operator: 'a' }).unstaffed).toEqual([]);
  });
});
