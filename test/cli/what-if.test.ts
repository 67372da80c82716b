import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkSetup } from '../../src/cli/check/check-setup.js';
import { jsonLines, midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';

const NOW = `operator,start,end
op-1,2027-01-01T06:00,2027-01-01T18:00
op-1,2027-01-12T06:00,2027-01-12T18:00
op-2,2027-01-12T18:00,2027-01-13T06:00
op-3,2027-01-25T06:00,2027-01-25T18:00
`;
const ZONE = ['--timezone', 'UTC'];
const RULES = ['--rules', 'us-pipeline'];
const NIGHT = ['--from', '2027-01-12T18:00', '--to', '2027-01-13T06:00'];

function rosters() {
  const folder = scratchFolder({ 'now.csv': NOW, 'new.csv': NOW.replace('op-2', 'op-1') });
  return { folder, now: join(folder, 'now.csv'), proposed: join(folder, 'new.csv') };
}

async function inBothFormats(args: string[]) {
  const [table, json] = await Promise.all([midwatch(args), midwatch([...args, '--format', 'json'])]);
  expect([table.code, table.stderr]).toEqual([0, '']);
  return { table: table.stdout, rows: jsonLines(json.stdout) };
}

describe('the what-if commands', () => {
  it('compares two rosters', async () => {
    const { now, proposed } = rosters();
    const { table, rows } = await inBothFormats([
      'compare',
      now,
      proposed,
      ...ZONE,
      ...RULES,
      '--from',
      '2027-01-11',
      '--to',
      '2027-01-18',
    ]);
    expect(table).toMatch(/^op-1 +12 → 24 +\(\+12\)/m);
    expect(table).toMatch(/op-1 {2}Tue 2027-01-12 20:00 .* exceeds the configured limit of 14 h/);
    expect(rows.map(({ operator, change }) => [operator, change.dutyHours])).toEqual([
      ['op-1', 12],
      ['op-2', -12],
      ['op-3', 0],
      [null, 0],
    ]);
  });

  it('ranks cover', async () => {
    const { table, rows } = await inBothFormats(['cover', '--roster', rosters().now, ...ZONE, ...RULES, ...NIGHT]);
    expect(table).toMatch(/1 {2}op-3.*\n +2 {2}op-1 .*exceeds the configured limit: hours-in-24/);
    expect(rows).toMatchObject([
      { rank: 1, operator: 'op-3', shift: { start: '2027-01-12T18:00:00Z' } },
      { rank: 2, limits: [{ at: '2027-01-12T20:00:00Z' }] },
      { rank: null, operator: 'op-2', reason: 'already on duty' },
    ]);
  });

  it("advises on a person's next duty", async () => {
    const { table, rows } = await inBothFormats([
      'advise',
      '--roster',
      rosters().now,
      ...ZONE,
      '--operator',
      'op-2',
      '--from',
      '2027-01-10',
    ]);
    expect(table).toMatch(/^Nap +Tue 2027-01-12 14:30 to 16:30.*not medical advice/ms);
    expect(rows).toMatchObject([{ operator: 'op-2', nap: { end: '2027-01-12T16:30:00Z' }, caffeine: { mg: 100 } }]);
  });
});

describe('midwatch forecast with rules', () => {
  it('writes a report, and marks the rows that exceed a limit', async () => {
    const { folder, proposed } = rosters();
    const report = join(folder, 'report.html');
    const { stdout } = await midwatch([
      'forecast',
      '--roster',
      proposed,
      ...ZONE,
      ...RULES,
      ...NIGHT,
      '--handover',
      '1h',
      '--step',
      '1h',
      '--report',
      report,
      '--format',
      'json',
    ]);
    expect(
      jsonLines(stdout)
        .slice(0, 2)
        .map((row) => row.limitsExceeded),
    ).toEqual([[], ['hours-in-24']]);
    expect(readFileSync(report, 'utf8')).toContain('exceeds the configured limit of 14 h');
  });

  it('will not write a report over the roster', async () => {
    const { now } = rosters();
    const result = await midwatch(['forecast', '--roster', now, ...ZONE, ...NIGHT, '--report', now]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('.html') });
    expect(readFileSync(now, 'utf8')).toBe(NOW);
  });
});

describe('a site with names, crews and consoles', () => {
  const grid = (
    nights: string,
  ) => `operator,name,crew,consoles,leaving date,console,${[4, 5, 6, 7, 8, 9].map((day) => `2099-01-0${day}`)}
1,Ann,A,,,Desk 1,D,D,D,D,D,D
2,Bo <b>,B,,,Desk 1,${nights}
3,Cy,B,desk-2,,,off,off,off,off,off,off
4,Di,C,,2099-01-06,,off,off,off,off,off,off
5,Ed,C,Coker,,,off,off,off,off,off,off
6,Flo,C,,,,off,off,off,sick,off,off
7,Gil,C,,,,off,off,off,off,leave,off
`;
  const site = () => {
    const folder = scratchFolder({
      'now.csv': grid('N,N,N,N,N,N'),
      'no-crews.csv': grid('N,N,N,N,N,N').replace(/,(crew|[ABC]),/g, ','),
      'gaps.csv': grid('N,off,N,off,N,N'),
      'site.yaml': `site: { id: plant, timezone: UTC }
roster: { file: now.csv, codes: { D: 06:00-18:00, N: 18:00-06:00 } }
consoles: [{ id: desk-1, name: Coker }]`,
    });
    return (name: string) => join(folder, name);
  };

  it('ranks only those who can come, and says why of the others', async () => {
    const shift = ['--from', '2099-01-08T00:00', '--to', '2099-01-08T06:00'];
    const { table, rows } = await inBothFormats(['cover', '-c', site()('site.yaml'), '--for', '2', ...shift]);
    expect(table).toMatch(/^Cover for .* at Coker$.* 1 {2}Ed \(5\)/ms);
    expect(rows.map(({ name, rank, reason }) => [name, rank ?? reason])).toEqual([
      ['Ed', 1],
      ['Ann', 2],
      ['Bo <b>', 'it is their own shift'],
      ['Cy', 'not qualified for this console'],
      ['Di', 'their last day is 2099-01-06'],
      ['Flo', 'off sick'],
      ['Gil', 'on leave'],
    ]);
  });

  it('keeps people in their crews when only one roster names them', async () => {
    const path = site();
    const args = ['compare', path('now.csv'), path('no-crews.csv'), '-c', path('site.yaml'), '--format', 'json'];
    const { stdout } = await midwatch([...args, '--from', '2099-01-04', '--to', '2099-01-10']);
    expect(jsonLines(stdout).at(-1).crews).toMatchObject([...'ABC'].map((crew) => ({ crew, change: { shifts: 0 } })));
  });

  it('gives no credit for nights that are left empty', async () => {
    const path = site();
    const args = ['compare', path('now.csv'), path('gaps.csv'), '-c', path('site.yaml')];
    args.push('--from', '2099-01-04', '--to', '2099-01-10');
    const [text, json] = await Promise.all([
      midwatch([...args, '--report', path('report.html')]),
      midwatch([...args, '--format', 'json']),
    ]);
    const { before, after, ...everyone } = jsonLines(json.stdout).at(-1);
    expect(after.hoursHigh).toBeLessThan(before.hoursHigh);
    expect(everyone).toMatchObject({
      isLikeForLike: false,
      change: { dutyHours: -24, hoursHigh: null },
      crews: [{ crew: 'A' }, { crew: 'B', change: { shifts: -2, hoursHigh: null } }, { crew: 'C' }],
      staffing: [
        {
          console: 'desk-1',
          unstaffedHours: { before: 0, after: 24 },
          gapsAdded: [{ start: '2099-01-05T18:00:00Z' }, {}],
        },
      ],
    });
    expect(text.stdout).toMatch(/^Not like for like.*^Coker +0.0 → 24.0/ms);
    expect(readFileSync(path('report.html'), 'utf8')).toMatch(
      /Not like for like.*2099-01-07 18:00 to 06:00.*Bo &#60;b&#62; \(2\)/s,
    );
  });

  it('is told by check when a console is empty, or given to someone who should not have it', async () => {
    const path = site();
    writeFileSync(path('now.csv'), grid('N,off,N,off,N,N').replace('Ann,A,,', 'Ann,A,desk-2,'));
    const { warnings } = await checkSetup(path('site.yaml'), Date.parse('2099-01-06T00:00Z'));
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(
        /"desk-1" is unstaffed 2 times .* 18 h in all: .*01-06 00:00 to 06:00; .*01-07 18:00 to 06:00/,
      ),
      expect.stringMatching(/"1" is rostered on .*01-06 06:00 at "desk-1", which is not among their consoles/),
    ]);
  });
});
