import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { withErasure } from '../../src/messages/record.js';
import { incidentPage, incidentPeriod, timelinePeriod } from '../../src/reports/history/incident-page.js';
import { reportCsv } from '../../src/reports/history/report-csv.js';
import { reportJson } from '../../src/reports/history/report-json.js';
import { reportPage } from '../../src/reports/history/report-page.js';
import { startDataCare } from '../../src/store/records/data-care.js';
import { jsonLines } from '../support/cli.js';
import { at, rosterCsv } from '../support/desk.js';
import { checkIn, DAY } from '../support/records.js';
import { openAgents, period } from '../support/two-agents.js';

const ANN = '=Ann <b>Lee</b>';
const SHIFTS = [
  ['ann', '04 18:00', '05 06:00', 'desk-1'],
  ['bob', '05 06:00', '05 18:00', 'desk-1'],
  ['cy', '04 18:00', '05 06:00', 'desk-2'],
];
const AROUND = ['ann', 'bob', 'cy', 'di'].flatMap((who) =>
  ['01', '28'].map((day) => [who, `${day} 09:00`, `${day} 10:00`]),
);
const roster = (shifts = SHIFTS) => rosterCsv(...AROUND, ...shifts);
const SETTINGS = {
  hours: { rules: 'us-pipeline', handover: '0m' },
  operators: [
    { id: 'ann', name: ANN, crew: 'A' },
    { id: 'bob', crew: 'B' },
    { id: 'cy', crew: 'A' },
  ],
};
const NIGHT = period('04 18:00', '05 06:00');
const DAYS = period('04 12:00', '07 12:00');

async function openPair(settings = {}, files = {}) {
  const consoles = [{ id: 'desk-1' }, { id: 'desk-2', name: 'Coker' }];
  const site = await openAgents(consoles, { ...SETTINGS, ...settings }, { 'roster.csv': roster(), ...files });
  const [one, two] = site.agents;
  return {
    ...site,
    one,
    two,
    shifts: async (range = DAYS) => jsonLines(reportJson(await site.history(range))),
    text: async (...asked) => textOf(reportPage(await site.history(...asked))),
    async incident(operator: string, time: string) {
      const atMs = at(time);
      const timeline = await one.ask({ query: 'timeline', operator, ...timelinePeriod(atMs) });
      const history = await site.history(incidentPeriod(atMs));
      return textOf(incidentPage({ operator, atMs, history, timeline, retention: one.site.config.retention }));
    },
  };
}

/** What a reader sees, with a bar between cells. */
const textOf = (page: string) =>
  page
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<\/t[dh]>/g, '|')
    .replace(/<\/(div|p|h3)>/g, ' ')
    .replace(/<[^>]+>/g, '')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, ' ')
    .replace(/ ?\| ?/g, '|');
const iso = (time: string) => new Date(at(time)).toISOString().replace('.000', '');
const hoursOf = (shifts) =>
  shifts.map(({ operator, plannedHours, workedHours }) => [operator, plannedHours, workedHours]);

/** Ann signs in for her night and stays until 10:30, which nobody has put in the roster. Her limit is 14 h. */
function holdOver(site) {
  const { one } = site;
  site.run('04 18:00', '04 18:00');
  site.run('04 20:00', '04 20:00');
  site.command(one, { action: 'sign-in', operator: 'ann' });
  site.run('05 05:50', '05 08:20', [one]);
  site.command(one, { action: 'acknowledge', alarm: 'hours/ann', by: 'sup-1', note: '-ok, "fine";=2+2' });
  site.run('05 08:21', '05 10:30', [one]);
  site.command(one, { action: 'sign-out', operator: 'ann' });
  site.run('05 10:31', '05 10:35', [one]);
}
const deviation = (to: string) => ({
  action: 'deviation',
  operator: 'ann',
  by: 'sup-1',
  from: iso('05 06:00'),
  to: iso(to),
  reason: 'No relief',
  approver: 'Max',
  countermeasures: 'Breaks',
});

describe('a signed-in holdover', () => {
  it('is worked, over the limit by its last figure, and never asleep, in every form', async () => {
    const site = await openPair();
    holdOver(site);
    const [ann] = await site.shifts();
    expect(ann).toMatchObject({
      operator: 'ann',
      name: ANN,
      crew: 'A',
      start: iso('04 18:00'),
      end: iso('05 10:30'),
      plannedHours: 12,
      workedHours: 16.5,
      observedHours: 14.5,
      findings: [{ rule: 'hours-in-24', start: iso('05 08:00'), limit: 14, value: 16.5, covered: false }],
      complete: true,
    });
    expect(ann.alarms.find(({ type }) => type === 'hours')).toMatchObject({
      message: expect.stringContaining('16 h 30 min'),
      raised: iso('05 08:01'),
      responseMinutes: 19,
      by: 'sup-1',
    });
    const text = await site.text(DAYS);
    expect(text).toContain('Limits exceeded: 1; 1 not covered');
    expect(text).toContain(`${ANN}|Mon 2027-01-04 18:00 to 10:30|08:00|Working 16 h 30 min in 24 h`);
    expect(text).toContain('recalled, not checked');
    expect(text).not.toContain('14 h 1 min');
    expect(reportPage(await site.history(DAYS))).not.toContain('<b>Lee');

    const published = site.one.desk
      .on('crew')
      .find(({ time }) => time === iso('05 09:00'))
      .people.find(({ operator }) => operator === 'ann');
    const incident = await site.incident('ann', '05 09:00');
    expect(incident.toLowerCase()).toContain(`reasons: ${published.reasons}`.toLowerCase());
    expect(incident).toContain('on duty for 15 h.');
    expect(incident).toMatch(/awake for (1[5-9]|2\d) h/);
    expect(incident).toContain('Assumed by the model');

    const rows = parse(reportCsv(await site.history(DAYS)), { columns: true, bom: true });
    expect(rows.find(({ alarm }) => alarm === 'hours/ann')).toMatchObject({
      name: `'${ANN}`,
      note: `'-ok, "fine";'=2+2`,
    });
    expect(rows.find(({ record }) => record === 'limit')).toMatchObject({ value: '16.5', state: 'no deviation' });
    // Ann 16.5, Cy 12, and Bob 4 h 35 so far.
    expect(rows.filter(({ record }) => record === 'month')).toMatchObject([
      { month: '2027-01', planned_hours: '28.58', worked_hours: '33.08' },
    ]);
    expect(
      rows.filter(({ record }) => record === 'crew').map((row) => [row.crew, row.worked_hours, row.limits_exceeded]),
    ).toEqual([
      ['A', '28.5', '1'],
      ['B', '4.58', '0'],
    ]);
  });

  it('outlasts the estimates, the log and the roster, with a deviation recorded late and nothing of a check-in', async () => {
    const site = await openPair();
    site.one.site.records.add('ann', { checkIns: [checkIn(at('05 05:49'), 9)] });
    holdOver(site);
    site.command(site.two, { action: 'mitigation', operator: 'ann', type: 'ride-home', by: 'sup-1' });
    site.command(site.one, deviation('05 09:00'));
    expect(await site.text(DAYS)).toContain(
      'No relief. Approved by Max. Countermeasures: Breaks. Recorded 10:35 by sup-1. Not covered 09:00 to 10:30',
    );
    site.skipTo('20 12:00');
    await site.keepHouse();
    site.command(site.two, deviation('05 11:00'));
    const [before] = await site.shifts();
    expect(before).toMatchObject({ findings: [{ covered: true }], mitigations: [{ type: 'ride-home' }] });
    expect(before.alarms.map(({ type }) => type)).toContain('check-in');

    site.skipTo(at('05 00:00') + 390 * DAY);
    await site.keepHouse();
    const { database } = site.one.site;
    expect(['history', 'action_log', 'sign_ins'].flatMap((table) => database.all(`SELECT * FROM ${table}`))).toEqual(
      [],
    );
    expect((await site.shifts())[0]).toEqual({
      ...before,
      alarms: before.alarms.filter(({ type }) => type !== 'check-in'),
    });
    expect(
      JSON.stringify(['shift_summaries', 'shift_alarms'].map((table) => database.all(`SELECT * FROM ${table}`))),
    ).not.toMatch(/check-?in|voice/i);
    const incident = await site.incident('ann', '05 09:00');
    for (const gone of ['its reasons are no longer kept', 'Sleep cannot be worked out', 'Check-in alarms, notices'])
      expect(incident).toContain(gone);

    site.skipTo(at('06 00:00') + 400 * DAY);
    await site.keepHouse();
    expect(await site.shifts()).toEqual([]);
    expect(await site.text(DAYS)).toContain('has no records from before 2027-01-06 00:00');
  });
});

describe('the shift report', () => {
  it('has the time at normal, and the times of a gap at the end of a shift', async () => {
    const site = await openPair();
    site.run('04 18:00', '04 19:00');
    site.run('05 03:50', '05 04:00');
    site.run('05 06:30', '05 06:31');
    const text = await site.text(NIGHT);
    expect(text).toContain('|Normal|Elevated|High|Severe|Unknown|No data|');
    expect(text).toMatch(/No estimates 19:00 to 03:50 No estimates 04:00 to 06:00\|12 h\|12 h\|[^|]+\|1 h\|/);
    expect(text).toContain('Coker|10 h 50|');
    expect(text).toContain('level not known for 21 h 40');
  });

  it('gives an alarm as it is now, cleared when its cause went and not when it was acknowledged', async () => {
    const site = await openPair();
    const { one } = site;
    site.run('05 05:40', '05 05:40');
    one.site.faults.set('roster', 'It is broken.');
    site.run('05 05:41', '05 05:54');
    one.site.faults.set('roster', undefined);
    site.run('05 05:55', '05 06:10');
    expect(await site.text(NIGHT)).toContain('It is broken.|No|–|05:56|');
    site.command(one, { action: 'acknowledge', alarm: 'roster/desk-1', by: 'sup-1' });
    expect(await site.text(NIGHT)).toMatch(
      /As of Tue 2027-01-05 06:10.*It is broken\.\|Acknowledged 06:10 by sup-1\|\d+ min\|05:56\|/,
    );
  });

  it('names an agent that is down with its consoles, even if the broker has forgotten it', async () => {
    const site = await openPair();
    site.run('04 18:00', '04 18:05');
    const offline = [{ agent: 'desk-2', reason: 'It is offline.', consoles: ['desk-2', 'desk-3'] }];
    expect(await site.text(NIGHT, [site.one], offline)).toContain(
      'Incomplete. Agent desk-2 (desk-2, desk-3) gave no answer. It is offline.',
    );
    const history = await site.history(NIGHT, [site.one]);
    expect(parse(reportCsv(history), { columns: true, bom: true }).slice(0, 2)).toMatchObject([
      { state: 'incomplete' },
      { record: 'missing', console: 'desk-2' },
    ]);
    expect(jsonLines(reportJson(history))).toMatchObject([
      { complete: false, missing: [{ agent: 'desk-2', consoles: ['desk-2'] }] },
    ]);
  });

  it('does not say that no limit was exceeded where none was checked', async () => {
    const site = await openPair({ hours: undefined });
    site.run('04 18:00', '04 18:05');
    const text = await site.text(NIGHT);
    expect(text).toContain('no limit was checked');
    expect(text).not.toMatch(/exceeded: 0|None was found/);
  });
});

describe('hours worked', () => {
  it('are told apart in an incident by how they are known', async () => {
    const { one, skipTo, command, incident } = await openPair();
    skipTo('05 05:00');
    const period = { from: '2027-01-05T06:00Z', to: '2027-01-05T09:00Z' };
    command(one, { action: 'holdover', operator: 'ann', by: 'kim', ...period });
    skipTo('05 12:00');
    expect(await incident('ann', '05 08:30')).toContain(
      '12 h planned; 12 h assumed from the roster; 3 h as a supervisor recorded it',
    );
  });

  it('count a shift across two agents once, and end when the person signs out', async () => {
    const site = await openPair();
    site.run('04 18:00', '04 18:30');
    site.command(site.two, { action: 'sign-in', operator: 'ann' });
    site.run('04 18:31', '04 19:00');
    site.command(site.two, { action: 'sign-out', operator: 'ann' });
    site.run('04 19:01', '04 19:30');
    const shifts = await site.shifts();
    expect(hoursOf(shifts)).toEqual([
      ['ann', 12, 1],
      ['cy', 12, 0.5],
    ]);
    expect(shifts[0].consoles.sort()).toEqual(['desk-1', 'desk-2']);
    expect(Math.abs(Object.values(shifts[0].minutesAt).reduce((a, b) => a + b) - 60)).toBeLessThanOrEqual(1);
  });

  it.each([
    [
      'recorded on the board',
      (site) => {
        const times = { from: iso('05 06:00'), to: iso('05 18:00'), by: 'sup-1' };
        site.command(site.two, { action: 'absence', operator: 'bob', type: 'sick', ...times });
        site.command(site.one, { action: 'cover', operator: 'di', ...times });
      },
    ],
    ['seen only in a sign-in', (site) => site.command(site.one, { action: 'sign-in', operator: 'di' })],
  ])('go to the cover and not the absent, for a sick call %s', async (_how, call) => {
    const site = await openPair();
    site.run('05 06:00', '05 06:00');
    call(site);
    site.run('05 18:00', '05 18:00');
    expect(hoursOf(await site.shifts(period('05 07:00', '05 18:00')))).toEqual([
      ['bob', 12, 0],
      ['di', 0, 12],
    ]);
  });

  it("stay as they were when an old roster is edited, and follow a supervisor's late entry and its undoing", async () => {
    const site = await openPair();
    site.run('04 18:00', '04 18:01');
    site.skipTo('20 12:00');
    await site.keepHouse();
    writeFileSync(join(site.two.folder, 'roster.csv'), roster(SHIFTS.slice(0, 2)));
    await site.two.site.plan.reloadRoster(site.two.span, { acceptShrunk: true });
    site.command(site.one, {
      action: 'holdover',
      id: 'late',
      operator: 'ann',
      from: iso('05 06:00'),
      to: iso('05 09:00'),
      by: 'sup-1',
    });
    const expected = [
      ['ann', 12, 15],
      ['cy', 12, 12],
    ];
    expect(hoursOf(await site.shifts(NIGHT))).toEqual(expected);
    await site.keepHouse();
    site.skipTo('29 12:00');
    await site.keepHouse();
    expect(hoursOf(await site.shifts(NIGHT))).toEqual(expected);
    site.command(site.one, { action: 'undo', operator: 'ann', entry: 'late', by: 'sup-1' });
    expect((await site.shifts(NIGHT))[0]).toMatchObject({ workedHours: 12, findings: [] });
  });

  it('carry no level for someone whose absence was recorded afterwards', async () => {
    const { one, run, command, shifts } = await openPair();
    run('05 04:00', '05 06:00', [one]);
    const period = { from: '2027-01-05T05:00Z', to: '2027-01-05T06:00Z' };
    command(one, { action: 'absence', type: 'sick', operator: 'ann', by: 'kim', ...period });
    const { workedHours, minutesAt } = (await shifts()).find(({ operator }) => operator === 'ann');
    expect([workedHours, Object.values(minutesAt).reduce((a, b) => a + b)]).toEqual([11, 60]);
  });

  it('add up from one period to the next', async () => {
    const site = await openPair();
    site.run('04 18:00', '04 18:01');
    site.skipTo('06 00:00');
    const worked = async (range) => (await site.shifts(range)).map(({ workedHoursInPeriod }) => workedHoursInPeriod);
    expect([await worked(period('04 00:00', '05 00:00')), await worked(period('05 00:00', '06 00:00'))]).toEqual([
      [6, 6],
      [6, 6, 12],
    ]);
  });

  it('are not written again from the roster after an erasure, and the report says that someone is left out', async () => {
    const site = await openPair();
    site.run('04 18:00', '04 18:01');
    site.skipTo('06 00:00');
    await site.keepHouse();
    const { records } = site.one.site;
    records.merge(withErasure(records.of('ann'), at('06 00:00')));
    site.skipTo('06 01:00');
    for (const { site: parts, folder } of site.agents)
      await startDataCare({ ...parts, stateDir: join(folder, 'state') }).stop();
    await site.keepHouse();
    expect((await site.shifts()).map(({ operator }) => operator)).toEqual(['cy', 'bob']);
    expect(await site.text(DAYS)).toContain("Someone's records were erased (2027-01-06 00:00)");
  });
});
