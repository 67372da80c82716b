import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { CLI, jsonLines, midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';

const ROSTER = `operator,start,end
op-17,2027-01-01T06:00,2027-01-01T18:00
op-17,2027-01-05T18:00,2027-01-06T06:00
op-2,2027-01-06T06:00,2027-01-06T18:00
`;
const NIGHT = ['--from', '2027-01-05T18:00', '--to', '2027-01-06T06:00'];
const ZONE = ['--timezone', 'America/Chicago'];

const rosterArgs = (text = ROSTER) => ['forecast', '--roster', join(scratchFolder({ 'r.csv': text }), 'r.csv')];

describe('midwatch forecast', () => {
  it("gives a tracker's export to the one --operator, once --sleep-filed-under says which day is meant", async () => {
    const folder = scratchFolder({ 's.csv': 'Date,Score,Bedtime,Wake Time\n2027-01-05,40,23:00,02:00\n' });
    const args = [...rosterArgs(), ...ZONE, ...NIGHT, '--sleep', join(folder, 's.csv'), '--format', 'json'];
    const [nobodys, undated, read] = await Promise.all(
      [[], ['--operator', 'op-17'], ['--operator', 'op-１７', '--sleep-filed-under', 'end']].map((more) =>
        midwatch([...args, ...more]),
      ),
    );
    expect(nobodys).toMatchObject({ code: 2, stderr: expect.stringContaining('give one --operator') });
    expect(undated).toMatchObject({ code: 2, stderr: expect.stringContaining('give --sleep-filed-under') });
    expect(jsonLines(read.stdout)[0]).toMatchObject({ operator: 'op-17', hoursAwake: 16 });
  });

  it("finds a person's reported sleep whatever the letter case of their id", async () => {
    const sleep = join(
      scratchFolder({ 's.csv': 'operator,start,end\nOP-17,2027-01-05T03:00,2027-01-05T06:00' }),
      's.csv',
    );
    const args = [...rosterArgs(), ...ZONE, ...NIGHT, '--sleep', sleep, '--operator', 'Op-17', '--format', 'json'];
    const { stdout, stderr } = await midwatch(args);
    expect(stderr).toBe('');
    expect(jsonLines(stdout)[0]).toMatchObject({ operator: 'op-17', hoursAwake: 12 });
  });

  it('prints the same rows as JSON and CSV, from the first time to the last, in any host zone', async () => {
    const args = [...rosterArgs(), ...ZONE, ...NIGHT, '--format'];
    const [json, csv] = await Promise.all([
      midwatch([...args, 'json'], { TZ: 'Asia/Tokyo' }),
      midwatch([...args, 'csv']),
    ]);
    const rows = jsonLines(json.stdout);
    expect(json).toMatchObject({ code: 0, stderr: '' });
    expect(rows.map(({ operator }) => operator)).toEqual([...Array(25).fill('op-2'), ...Array(25).fill('op-17')]);
    expect(rows[25]).toMatchObject({ time: '2027-01-06T00:00:00Z', awake: true, onDuty: true, level: 'normal' });
    expect(rows[49]).toMatchObject({ time: '2027-01-06T12:00:00Z', onDuty: false, level: 'elevated', hoursAwake: 22 });
    expect(rows[14]).toMatchObject({ awake: false, kss: null, lapses: null, level: 'unknown' });

    const cells = parse<Record<string, string>>(csv.stdout, { columns: true });
    const asText = (row: object) =>
      Object.fromEntries(Object.entries(row).map(([key, value]) => [key, `${value ?? ''}`]));
    expect(cells).toMatchObject(rows.map(asText));
    expect(cells[0]?.localTime).toBe('2027-01-05 18:00');
  });

  it('takes its settings from a config, and lets a flag override each', async () => {
    const folder = scratchFolder({
      'r.csv': 'Who,Day,Duty\nop-17,2027-01-01,E\nop-17,2027-01-06,E\n',
      'c.yaml': `site: { id: plant, timezone: UTC }
roster: { file: r.csv, columns: { operator: Who, code: Duty }, codes: { E: 06:00-14:00 } }
levels: { elevated: 2, high: 8.5, severe: 9 }
operators: [{ id: op-17, commute: 2h }]
consoles: [{ id: desk-1 }]
hours: { rules: us-pipeline }
`,
    });
    const args = ['forecast', '-c', join(folder, 'c.yaml'), '--format', 'json'];
    const at = ['--from', '2027-01-06T06:00', '--to', '2027-01-06T06:00'];
    const [own, overridden] = await Promise.all([
      midwatch([...args, ...at]),
      midwatch([...args, ...at, '--commute', '0m', '--timezone', 'Asia/Tokyo', '--model', 'three-process']),
    ]);
    const [[first], [second]] = [jsonLines(own.stdout), jsonLines(overridden.stdout)];
    expect(first).toMatchObject({ time: '2027-01-06T06:00:00Z', onDuty: true, level: 'elevated', limitsExceeded: [] });
    expect(second).toMatchObject({ time: '2027-01-05T21:00:00Z', onDuty: true, lapses: null });
    expect(first.hoursAwake).toBeGreaterThan(2);
    expect(second.hoursAwake).toBeLessThan(2);
  });

  it('warns of a roster that has run out, and of caffeine that the model ignores', async () => {
    const folder = scratchFolder({
      's.csv': 'operator,start,end\nop-17,2027-01-05T01:00,2027-01-05T04:00\n',
      'c.csv': 'operator,time,mg\nop-17,2027-01-05T23:00,100\n',
    });
    const logs = ['--sleep', join(folder, 's.csv'), '--caffeine', join(folder, 'c.csv')];
    const { code, stdout, stderr } = await midwatch([
      ...rosterArgs(),
      ...logs,
      ...ZONE,
      '--from',
      '2027-01-06',
      '--to',
      '2027-01-09',
    ]);
    expect(code).toBe(0);
    expect(stderr).toMatch(/--model unified.*\n.*runs from 2027-01-01 00:00 to 2027-01-07 00:00/);
    expect(stdout).toMatch(/^Fri 2027-01-08 12:00 +off +\d\.\d +\d\.\d-\d\.\d +unknown .* uncertain$/m);
  });

  it('stops quietly when its reader does', async () => {
    const week = ['--from', '2027-01-01', '--to', '2027-01-07', '--step', '1m', '--format', 'json'];
    const child = spawn(process.execPath, [CLI, ...rosterArgs(), ...ZONE, ...week]);
    let stderr = '';
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    child.stdout.once('data', () => child.stdout.destroy());
    expect([...(await once(child, 'close')), stderr]).toEqual([0, null, '']);
  });

  it.each([
    [[...NIGHT], /--timezone America\/Chicago/],
    [[...ZONE, '--from', '2027-01-05', '--to', '9999-01-01'], /more than five years/],
    [[...ZONE, ...NIGHT, '--sleep-need', '8'], /^--sleep-need: "8" is not a duration/],
    [[...ZONE, ...NIGHT, '--operator', 'op-3'], /no file names "op-3". The files name "op-2", "op-17"/],
  ])('refuses %j with the cause', async (args, message) => {
    const result = await midwatch([...rosterArgs(), ...args]);
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  it('lists the models', async () => {
    expect((await midwatch(['forecast', '--list-models'])).stdout).toMatch(/^combined \(default\)$.*^unified$/ms);
  });
});
