import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as library from '../../src/index.js';
import { NAMED_PATTERNS } from '../../src/roster/pattern/named-patterns.js';
import { jsonLines } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { blockWith, codeSpans, proseOf, readersFolder, shell, tableOf } from './manual.js';

const PAGE = 'docs/rosters.md';
const SPAN = { startMs: Date.UTC(2027, 0), endMs: Date.UTC(2027, 3) };

const read = (text: string, name = 'roster.csv', settings = {}) =>
  library.readRoster(
    { file: join(scratchFolder({ [name]: text }), name), ...settings },
    { timezone: 'UTC', span: SPAN },
  );

/** Each shift as `op-17 01-05T18:00 12h`. */
async function shiftsIn(...file: Parameters<typeof read>) {
  return (await read(...file)).shifts.map(
    ({ operator, startMs, endMs }) =>
      `${operator} ${new Date(startMs).toISOString().slice(5, 16)} ${(endMs - startMs) / 3_600_000}h`,
  );
}

async function runAsJson(command: string) {
  const folder = readersFolder(PAGE);
  const { code, stdout } = await shell(`${blockWith(PAGE, `midwatch ${command}`).trim()} --format json`, folder);
  expect(code).toBe(0);
  return { folder, rows: jsonLines(stdout) };
}

describe('the rosters shown', () => {
  it('read as a list', async () => {
    expect(await shiftsIn(blockWith(PAGE, 'operator,start,end'))).toEqual(['op-17 01-05T18:00 12h']);
  });

  it('read as a grid', async () => {
    expect(await shiftsIn(blockWith(PAGE, 'January 2027'))).toEqual(
      ['01T06', '02T06', '03T18', '04T18'].map((start) => `op-17 01-${start}:00 12h`),
    );
  });

  it('read as a pattern, with its overrides', async () => {
    const shifts = await shiftsIn(blockWith(PAGE, 'crews:'), 'roster.yaml');
    expect(shifts).toEqual(expect.arrayContaining(['op-21 01-11T06:00 12h', 'op-18 01-09T08:00 4h']));
    expect(shifts.filter((shift) => /^op-17 01-1[12]|^op-30/.test(shift))).toEqual([]);
  });
});

describe('the forms listed as accepted', () => {
  const [codes, dates, times] = tableOf(PAGE, 'What', 'Accepted').map(([, cell]) => codeSpans(cell));
  const dayWith = (code: string) => `operator,date,code\nop-17,2027-01-04,06-14\nop-17,2027-01-05,${code}\n`;

  it.each(codes)('read the code %s as 8 h of duty, or as none if it has no hours', async (code) => {
    const hours = (await shiftsIn(dayWith(code))).slice(1).map((shift) => Number.parseInt(shift.split(' ')[2], 10));
    expect(hours.reduce((sum, part) => sum + part, 0)).toBe(/\d/.test(code) ? 8 : 0);
  });

  it.each(dates)('read the date %s as 5 January', async (date) => {
    const settings = date.includes('/') ? { dateOrder: 'dmy' } : {};
    const list = `operator,date,code\nop-17,${date},06-14\n`;
    expect(await shiftsIn(list, 'roster.csv', settings)).toEqual(['op-17 01-05T06:00 8h']);
  });

  it.each(times)('read the time %s', async (time) => {
    const hours = { '6 pm': 17, '24:00': 23 }[time] ?? 5;
    const list = `operator,date,start,end\nop-17,2027-01-05,01:00,${time}\n`;
    expect(await shiftsIn(list)).toEqual([`op-17 01-05T01:00 ${hours}h`]);
  });

  it.each([
    ['5/1/27', 'operator,date,code\nop-17,5/1/27,06-14\n', /dateOrder/],
    ['7-7', dayWith('7-7'), /24-hour clock/],
    ['007', 'operator,date,code\n007,2027-01-04,06-14\n7,2027-01-05,06-14\n', /007/],
  ])('leave out %s, which is refused', async (_, list, cause) => {
    await expect(read(list)).rejects.toThrow(cause);
  });
});

describe('the tables', () => {
  it('give each named pattern', () => {
    const listed = tableOf(PAGE, '`pattern`').map(([name, cycle, offsets]) => [
      codeSpans(name)[0],
      { cycle: codeSpans(cycle)[0], crewOffsetsDays: offsets.split(',').map(Number) },
    ]);
    expect(Object.fromEntries(listed)).toEqual(NAMED_PATTERNS);
  });

  it('say of each rule set how its figures are known', async () => {
    const rows = tableOf(PAGE, 'Rule set').map(([name, source]) => [codeSpans(name)[0], source.toLowerCase()]);
    expect(rows.map(([name]) => name).sort()).toEqual([...library.SHIPPED_RULE_SETS].sort());
    for (const [name, source] of rows) {
      const { rules } = await library.loadHoursRules(name);
      expect(new Set(source.match(/confirmed|second-hand|recalled/g)), name).toEqual(
        new Set(rules.map(({ mark }) => mark)),
      );
    }
  });

  it.each(tableOf(PAGE, '`kind`'))('give the keys that a rule of kind%sneeds and takes', async (kind, keys) => {
    const values = {
      limit: kind.includes('shifts-in') ? 4 : '12h',
      window: '7d',
      rest: '24h',
      minimum: '36h',
      restart: { rest: '35h' },
      days: 7,
      ifNights: 1,
      nightsOnly: true,
      aroundNights: true,
      afterDayShift: true,
      before: { nightsOnly: true, longerThan: '9h' },
      ifShifts: { count: 3, longerThan: '11h' },
    };
    const load = (cell: string) => {
      const entries = codeSpans(cell).map((span) => [span.split(':')[0], values[span.split(':')[0]] ?? '8h']);
      const rule = { id: 'a', description: 'b', citation: 'c', mark: 'confirmed', kind: codeSpans(kind)[0] };
      const text = JSON.stringify({ name: 'd', rules: [{ ...rule, ...Object.fromEntries(entries) }] });
      return library.loadHoursRules(join(scratchFolder({ 'rules.yaml': text }), 'rules.yaml'));
    };
    const needed = keys.split('[')[0];
    for (const cell of [keys, needed]) expect((await load(cell)).rules).toHaveLength(1);
    for (const key of codeSpans(needed)) await expect(load(needed.replace(`\`${key}\``, ''))).rejects.toThrow(key);
  });
});

describe('planning', () => {
  it('forecasts with the fields listed, passes dupont under us-pipeline, and writes a page that stands alone', async () => {
    const { rows, folder } = await runAsJson('forecast');
    const fields = tableOf(PAGE, 'Field').flatMap(([names]) => codeSpans(names));
    expect(Object.keys(rows[0]).sort()).toEqual(fields.sort());
    expect(new Set(rows.filter(({ awake }) => !awake).map(({ kss }) => kss))).toEqual(new Set([null]));
    expect(rows.flatMap(({ limitsExceeded }) => limitsExceeded)).toEqual([]);
    const report = readFileSync(join(folder, 'week.html'), 'utf8');
    expect(report).toContain('op-17');
    expect(report).not.toMatch(/<script|(src|href)="http/);
  });

  it('finds that 7-on-7-off exceeds the 7-day limit of us-pipeline', async () => {
    const pattern = blockWith(PAGE, 'crews:').replace('dupont', '7-on-7-off');
    const duties = (await read(pattern, 'roster.yaml')).shifts.filter(({ operator }) => operator === 'op-21');
    const findings = library.checkHours(await library.loadHoursRules('us-pipeline'), duties, { timezone: 'UTC' });
    expect(findings.map(({ ruleId }) => ruleId)).toContain('hours-in-7-days');
  });

  it('compares each person, and then everyone', async () => {
    const { rows } = await runAsJson('compare');
    expect(Object.keys(rows[0]).sort()).toEqual([
      'after',
      'before',
      'change',
      'doubts',
      'limitsAdded',
      'name',
      'operator',
    ]);
    expect(rows.map(({ operator }) => operator)).toEqual(['op-17', 'op-18', 'op-19', 'op-20', null]);
  });

  it('ranks first whoever exceeds no limit, and does not rank someone on duty', async () => {
    const { rows } = await runAsJson('cover');
    expect(rows[0]).toMatchObject({ rank: 1, operator: 'op-19', limits: [] });
    expect(rows.at(-1)).toMatchObject({ rank: null, operator: 'op-18', reason: 'already on duty' });
  });

  it('advises a nap that lowers the peak, and caffeine that leaves at most 32 mg', async () => {
    const { stdout } = await shell(blockWith(PAGE, 'midwatch advise'), readersFolder(PAGE));
    expect(stdout).toMatch(/^Nap .*peak KSS [\d.]+ \(-/m);
    expect(Number(stdout.match(/(\d+) mg of caffeine left/)[1])).toBeLessThanOrEqual(32);
  });

  it('exports the functions named', () => {
    const named = codeSpans(proseOf(PAGE).split('Also exported')[1]);
    expect(Object.keys(library)).toEqual(expect.arrayContaining(named));
  });
});
