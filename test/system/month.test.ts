// A month at two agents, through the pages. What the report should say is worked out here from the script, with none of
// the product's code. Consoles look at the clock every 2 h and at each event; MIDWATCH_REAL_TICKS=1 makes that every 90 s.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, it, vi } from 'vitest';
import { ACTIONS } from '../../src/models/actions.js';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { useBrowser } from '../support/browser.js';
import { jsonLines, midwatch } from '../support/cli.js';
import { drivenSite } from '../support/driven-site.js';
import { scratchFolder } from '../support/folders.js';
import { waitUntil } from '../support/live-site.js';
import { mosquitto } from '../support/mosquitto.js';
import { webhookServer } from '../support/notify-servers.js';
import { freePort } from '../support/service.js';

const TICK_MS = vi.hoisted(() => (process.env.MIDWATCH_REAL_TICKS ? 90_000 : 7_200_000));
// An estimate must last until the next.
vi.mock('../../src/messages/console.js', async (real) => ({ ...(await real()), VALID_FOR_MS: TICK_MS }));

const openPage = useBrowser();

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const AWKWARD = '<img src=x onerror=alert(1)> "snow" & =1+1';
const PASSWORD = 'correct horse battery';

/** In Chicago. Day 0 is Monday 15 February, and the clocks go forward early on day 27. */
const wall = (day: number, hour: number) =>
  new Date(Date.UTC(2027, 1, 15) + day * DAY + Math.round(hour * HOUR)).toISOString().slice(0, 16);
const at = (day: number, hour: number) =>
  Date.parse(`${wall(day, hour)}${day * 24 + hour < 27 * 24 + 2 ? '-06:00' : '-05:00'}`);
const utc = (timeMs: number) => new Date(timeMs).toISOString().replace('.000', '');
const DAYS = 28;
const START_MS = at(0, 6);

const PEOPLE = [
  { id: 'op-1', name: 'Ann', crew: 'A' },
  { id: 'op-2', name: 'Ben', crew: 'B' },
  { id: 'op-3', name: 'Cy', crew: 'C' },
  { id: 'op-4', name: 'Di', crew: 'D' },
  { id: 'op-5', name: 'Eve', crew: 'Days', consoles: ['desk-1'] },
  { id: 'op-6', name: 'Relief <b>one</b>', crew: 'Days' },
];
const [ANN, BEN, CY, DI, EVE, RELIEF] = PEOPLE.map(({ id }) => id);

/** Four crews work two days, two nights and four off at desk-2. Desk-1 is open by day, from Monday to Saturday. */
const ROSTER = Array.from({ length: 80 }, (_, index) => index - 16).flatMap((day) => {
  const turn = Math.floor((day + 16) / 2) % 4;
  const dayDesk = [EVE, EVE, EVE, EVE, EVE, RELIEF][(day + 21) % 7];
  return [
    { operator: [ANN, BEN, CY, DI][turn], desk: 'desk-2', day, from: 6, to: 18 },
    { operator: [DI, ANN, BEN, CY][turn], desk: 'desk-2', day, from: 18, to: 30 },
    ...(dayDesk ? [{ operator: dayDesk, desk: 'desk-1', day, from: 8, to: 16 }] : []),
  ];
});

/** The month as it was really worked: the roster, but for these. */
const CHANGED = [
  { operator: ANN, day: 3, worked: null },
  { operator: RELIEF, day: 3, worked: [18, 30] },
  { operator: ANN, day: 9, worked: [6, 22] },
  { operator: DI, day: 9, worked: [22, 30] },
  { operator: EVE, day: 18, worked: null },
  { operator: RELIEF, day: 18, worked: [8, 16] },
  { operator: RELIEF, day: 19, worked: null },
  { operator: EVE, day: 19, worked: [8, 16] },
  { operator: CY, day: 21, worked: [6, 21] },
  { operator: BEN, day: 21, worked: [21, 30] },
];
const OUTAGE = { day: 24, operator: DI };

const shows = (place: Locator, text: string | RegExp) =>
  place.filter({ hasText: text }).first().waitFor({ timeout: 55_000 });
const press = (place: Page | Locator, name: string | RegExp) =>
  place.getByRole('button', { name, exact: true }).first().click({ timeout: 55_000 });
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

it('runs a month through the pages, and reports what happened in it', {
  timeout: process.env.MIDWATCH_REAL_TICKS ? 1_800_000 : 300_000,
}, async () => {
  const mqtt = { url: (await mosquitto()).url };
  const [chat, manager] = [await webhookServer(), await webhookServer()];
  const rows = ROSTER.map(({ operator, desk, day, from, to }) => [operator, wall(day, from), wall(day, to), desk]);
  const files = {
    'roster.csv': ['operator,start,end,console', ...rows].join('\n'),
    'chat.url': chat.url,
    'manager.url': manager.url,
  };
  const [firstFolder, secondFolder, port] = [scratchFolder(files), scratchFolder(files), await freePort()];
  await openAccounts({ stateDir: join(firstFolder, 'state') }).add('supervisor', 'kim', PASSWORD);
  const shared = {
    site: { id: 'plant', timezone: 'America/Chicago' },
    mqtt,
    stateDir: 'state',
    roster: { file: 'roster.csv' },
    hours: { rules: 'us-pipeline' },
    operators: PEOPLE,
    notify: [
      { id: 'chat', type: 'webhook', urlFile: 'chat.url' },
      { id: 'manager', type: 'webhook', urlFile: 'manager.url', after: '15m' },
    ],
  };
  const estimates = { 'desk-1': [], 'desk-2': [] };
  const alarms = [];
  const note = ({ kind, payload }) => {
    if (kind === 'estimate') estimates[payload.console].push(payload);
    if (kind === 'alarm' && payload.severity === 'alarm') alarms.push(payload);
  };
  const site = drivenSite(START_MS, TICK_MS, (timeMs) => (timeMs < at(27, 2) ? -6 : -5) * HOUR);
  const staffed = [{ from: '08:00', to: '16:00', days: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'] }];
  const first = await site.addAgent(
    firstFolder,
    { ...shared, consoles: [{ id: 'desk-1', name: 'Storage', staffed }], web: { port } },
    note,
  );
  const second = await site.addAgent(
    secondFolder,
    { ...shared, consoles: [{ id: 'desk-2', name: 'Mainline' }], commands: { allow: [...ACTIONS] } },
    note,
  );
  const run = (...args: string[]) =>
    midwatch(args, { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${site.now()}` });

  const page = await openPage(`http://127.0.0.1:${port}`);
  const open = (hash: string) => page.goto(`http://127.0.0.1:${port}/#${hash}`);
  const dialog = page.locator('dialog');
  const field = (name: string) => dialog.locator(`[name=${name}]`);
  const holds = (name: string, value: string) =>
    expect.poll(() => field(name).inputValue(), { timeout: 55_000 }).toBe(value);
  const record = async (button = 'Record') => {
    await press(dialog, button);
    await dialog.waitFor({ state: 'detached' });
  };
  const focusIsOn = (text: string) =>
    expect
      .poll(() => page.evaluate(() => document.activeElement.textContent), { timeout: 55_000 })
      .toMatch(new RegExp(`^${text}`));
  const recorded = page.getByRole('region', { name: 'Recorded' });
  const openShifts = page.getByRole('region', { name: 'Open shifts' });
  const hoursAlarm = page
    .getByRole('region', { name: 'Alarms' })
    .getByRole('listitem')
    .filter({ hasText: 'Hours limit' });
  /** And until the page has caught up. */
  async function runTo(day: number, hour: number) {
    await site.runTo(at(day, hour));
    await page.waitForResponse(
      async (response) => response.url().includes('/api/room') && (await response.json()).nowMs === site.now(),
    );
    await page.waitForResponse(/api\/room/);
  }
  async function recordAbsence(operator: string, type: string, day: number, from: number, to = 30) {
    await open(`operator=${operator}`);
    await press(page, 'Absence');
    await field('type').selectOption(type);
    await holds('from', wall(day, from));
    await field('to').fill(wall(day, to));
    await record();
    await focusIsOn('Open shifts');
  }
  /** The night's controller is late, and the day's stays on. */
  async function holdOver(staying: string, late: string, day: number, until: number, agreedUntil = until) {
    await runTo(day, 17);
    await recordAbsence(late, 'leave', day, 18, until);
    await open(`operator=${staying}`);
    await press(page, 'Holdover');
    await holds('from', wall(day, 18));
    await holds('at', 'desk-2');
    await field('to').fill(wall(day, agreedUntil));
    await record();
    await open('view=alarms');
  }
  await page.getByLabel('Name').fill('kim');
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page, 'Sign in');

  // Ann calls in sick for tonight. Until then nothing is unstaffed, though desk-1 is empty every night.
  await open('view=cover');
  await shows(openShifts, 'None.');
  await runTo(3, 9);
  await recordAbsence(ANN, 'sick', 3, 18);
  await openShifts
    .getByRole('row', { name: /Mainline.*Open shift, unstaffed/ })
    .getByRole('link')
    .click();
  const ranking = page.getByRole('region', { name: 'Ranking' });
  await shows(ranking.getByRole('heading'), 'Mainline');
  await shows(ranking, /sick: Ann/i);
  await shows(ranking, /not qualified[^:]*: Eve/i);
  const [ranked] = (await ranking.getByRole('heading').textContent()).split('as ranked');
  await ranking.getByRole('link', { name: 'Cy', exact: true }).click();
  // This shift runs over the chart's edge.
  expect(await page.locator('.chart .duty title').last().textContent()).toMatch(/06:00 to 18:00$/);
  await page.goBack();
  await shows(ranking.getByRole('heading'), ranked);
  await press(ranking, 'Assign Relief <b>one</b>');
  await record();
  await shows(openShifts, 'None.');

  // Ann stays for 16 h. The alarm is answered in 6 min, with a deviation.
  await holdOver(ANN, DI, 9, 22, 21);
  await runTo(9, 20.1);
  await press(hoursAlarm, 'Acknowledge');
  await shows(hoursAlarm, 'Acknowledged by kim');
  // The last hour is agreed only now, and the alarm's figure follows.
  await shows(hoursAlarm, 'Working 15 h in 24 h');
  await open(`operator=${ANN}`);
  await press(page, 'Holdover');
  await holds('from', wall(9, 21));
  await field('to').fill(wall(9, 22));
  await record();
  await site.runTo(at(9, 20.15));
  await open('view=alarms');
  await shows(hoursAlarm, 'Working 16 h in 24 h');
  // Typed words outlast Esc and a refusal, and the refusal moves no button.
  await press(hoursAlarm, 'Record a deviation');
  await page.keyboard.type('Sam');
  await field('reason').fill(AWKWARD);
  await field('countermeasures').fill('A second person,\nand a ride home');
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });
  await focusIsOn('Record a deviation');
  await page.keyboard.press('Enter');
  await holds('to', wall(9, 22));
  await field('to').fill(wall(9, 6));
  const buttonWas = await dialog.getByRole('button', { name: 'Record' }).boundingBox();
  await press(dialog, 'Record');
  await shows(dialog.getByRole('alert'), 'the end must be after the start');
  expect(await dialog.getByRole('button', { name: 'Record' }).boundingBox()).toEqual(buttonWas);
  await field('to').fill(wall(9, 22));
  await record();
  await site.runTo(at(9, 20.2));
  await runTo(9, 20.3);
  await hoursAlarm.waitFor({ state: 'detached' });
  const rideHome = ['--operator', ANN, '--type', 'ride-home', '--from', wall(9, 22), '--by', 'kim'];
  expect(await run('command', 'mitigation', '-c', first.file, '--console', 'desk-2', ...rideHome)).toMatchObject({
    code: 0,
  });

  // Ben naps on his second night.
  await runTo(14, 3);
  await open(`operator=${BEN}`);
  await press(page, 'Mitigation');
  await field('type').selectOption('nap');
  await field('from').fill(wall(14, 2.5));
  await field('to').fill(wall(14, 3));
  // It is recorded once, through a double click, Esc twice, a lost answer and a second try.
  const held = [];
  await page.route('**/api/entry', (route) => route.fetch().then(() => void held.push(route)));
  await dialog.getByRole('button', { name: 'Record' }).dblclick();
  for (const key of ['Escape', 'Escape']) await page.keyboard.press(key);
  await waitUntil('the entry to be sent', () => held.length > 0);
  expect(held).toHaveLength(1);
  await held[0].abort();
  await page.unroute('**/api/entry');
  await shows(dialog.getByRole('alert'), 'The server did not answer');
  await record();
  await shows(page.locator('.chart .entry'), 'Nap');
  // Cy’s next night is recorded as leave by mistake, which is undone.
  await open('view=cover');
  // A form that is opened with the network down mends itself, and one person's shift is not left standing for the next.
  await page.context().setOffline(true);
  await press(page, 'Absence');
  await shows(dialog.getByRole('alert'), 'The server did not answer');
  await page.context().setOffline(false);
  await field('operator').selectOption(EVE);
  await field('shift').selectOption({ index: 2 });
  await field('operator').selectOption(CY);
  await field('type').selectOption('leave');
  await holds('from', wall(14, 18));
  await record();
  await shows(openShifts, 'Open shift, unstaffed');
  const desktop = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 844 });
  const { x, width } = await openShifts.getByRole('link').boundingBox();
  expect(x + width).toBeLessThan(390);
  await page.setViewportSize(desktop);
  await press(recorded, /^Undo Cy/);
  await record('Undo it');
  await shows(recorded.getByRole('row', { name: /Cy/ }), /kim, .*kim, /);
  await shows(openShifts, 'None.');
  // Eve swaps her Friday for the relief's Saturday.
  await press(page, 'Swap');
  await field('operator').selectOption(EVE);
  await field('with').selectOption(RELIEF);
  await field('shift').selectOption({ index: 5 });
  await field('return').selectOption({ index: 1 });
  // Esc loses no choice.
  await page.keyboard.press('Escape');
  await press(page, 'Swap');
  await record();
  // Last autumn's 01:30 came twice.
  await press(page, 'Mitigation');
  await field('operator').selectOption(EVE);
  await field('type').selectOption('break');
  await field('from').fill('2026-11-01T01:30');
  expect(await dialog.locator('form').evaluate((form: HTMLFormElement) => form.checkValidity())).toBe(false);
  await dialog.getByLabel('This time comes twice', { exact: true }).selectOption({ index: 2 });
  await record();
  expect(JSON.parse((await run('export', '-c', first.file, '--operator', EVE)).stdout).record.entries).toContainEqual(
    expect.objectContaining({ type: 'break', startUtc: '2026-11-01T07:30:00Z' }),
  );

  // Cy stays for 15 h, and nobody sees the alarm until the morning.
  await holdOver(CY, BEN, 21, 21);
  await site.runTo(at(21, 20.2));
  await waitUntil('the chat to be told', () => chat.accepted.length === 2);
  expect(manager.requests).toEqual([]);
  await site.runTo(at(21, 20.25));
  await waitUntil('the manager to be told', () => manager.accepted.length === 1);
  await site.runTo(at(21, 21));
  await runTo(22, 6.5);
  await press(hoursAlarm, 'Acknowledge');
  await waitUntil('the acknowledgement', () => alarms.at(-1).acknowledgedBy === 'kim');

  // Desk-2's agent is down for Di's night. The report says so, and what is logged meanwhile reaches it later.
  await runTo(OUTAGE.day, 18);
  await second.stop();
  await runTo(OUTAGE.day, 26);
  await open(`operator=${DI}`);
  await press(page, 'Mitigation');
  await field('type').selectOption('break');
  await record();
  await press(page, 'Absence');
  await field('type').selectOption('leave');
  await holds('from', wall(OUTAGE.day, 26));
  await field('from').fill(wall(29, 0));
  await field('to').fill(wall(30, 0));
  await record();
  await focusIsOn('Open shifts');
  await shows(recorded, 'Approved by Sam, for hours-in-24');
  await open('view=report');
  await shows(page.getByRole('alert'), /Incomplete.*desk-2 \(Mainline\)/);
  const partial = await run('report', '-c', first.file, '--from', wall(24, 6), '--to', wall(25, 6));
  expect(partial.stderr).toContain('Agent desk-2 (Mainline) gave no answer');
  await open('view=alarms');
  await site.runTo(at(OUTAGE.day, 30));
  await second.start();
  await runTo(DAYS, 6);
  const cover = await run('cover', '-c', second.file, '--from', wall(29, 6), '--to', wall(29, 14), '--format', 'json');
  expect(jsonLines(cover.stdout)).toContainEqual(
    expect.objectContaining({ operator: DI, rank: null, reason: 'on leave' }),
  );

  // What the report should say of each shift.
  const inMonth = ({ day }) => day >= 0 && day < DAYS;
  const isSame = (a, b) => a.operator === b.operator && a.day === b.day;
  const duties = [...ROSTER.filter(inMonth), ...CHANGED.filter((each) => !ROSTER.some((own) => isSame(own, each)))];
  const shifts = duties.map((duty) => {
    const { operator, day, from, to } = duty;
    const { worked } = CHANGED.find((each) => isSame(each, duty)) ?? { worked: [from, to] };
    const [startMs, endMs] = (worked ?? [from, to]).map((hour) => at(day, hour));
    const isLost = isSame(duty, OUTAGE);
    const minutesAt = { unknown: 0, normal: 0, elevated: 0, high: 0, severe: 0 };
    for (const published of Object.values(estimates)) {
      for (const [index, { time, level, ...estimate }] of published.entries()) {
        const timeMs = Date.parse(time);
        if (isLost || estimate.operator !== operator || timeMs < startMs || timeMs >= endMs) continue;
        minutesAt[level] += (Date.parse(published[index + 1].time) - timeMs) / MINUTE;
      }
    }
    const workedHours = worked ? (endMs - startMs) / HOUR : 0;
    return {
      ...PEOPLE.find(({ id }) => id === operator),
      operator,
      startMs,
      endMs,
      plannedHours: from === undefined ? 0 : (at(day, to) - at(day, from)) / HOUR,
      workedHours,
      minutesAt,
      minutesWithoutData: isLost ? 12 * 60 : 0,
      findings: workedHours > 14 ? [{ rule: 'hours-in-24', start: utc(startMs + 14 * HOUR), value: workedHours }] : [],
    };
  });
  const total = (of: (shift) => number, among = shifts) => sum(among.map(of));
  // A desk for 28 days less the hour that the clocks skip, and 24 days of 8 h.
  expect(total(({ workedHours }) => workedHours)).toBe(DAYS * 24 - 1 + 24 * 8);
  expect(total(({ minutesAt }) => sum(Object.values(minutesAt)))).toBe((DAYS * 24 - 1 + 24 * 8 - 12) * 60);
  expect(total(({ minutesAt }) => minutesAt.elevated)).toBeGreaterThan(0);

  const period = ['--from', wall(0, 6), '--to', wall(DAYS, 6)];
  const printed = await run('report', '-c', first.file, ...period, '--format', 'json');
  expect(printed).toMatchObject({ code: 0, stderr: '' });
  const lines = jsonLines(printed.stdout);
  const lineOf = (operator: string, startMs: number) =>
    lines.find((line) => line.operator === operator && line.start === utc(startMs));
  expect(lines).toHaveLength(shifts.length);
  for (const { id, consoles, startMs, endMs, minutesAt, ...shift } of shifts) {
    const line = lineOf(id, startMs);
    expect(line, `${shift.name} at ${utc(startMs)}`).toMatchObject({ ...shift, end: utc(endMs), complete: true });
    for (const level in minutesAt) expect(Math.abs(line.minutesAt[level] - minutesAt[level])).toBeLessThanOrEqual(1);
  }
  const deviation = {
    reason: AWKWARD,
    approver: 'Sam',
    countermeasures: 'A second person, and a ride home',
    by: 'kim',
  };
  expect(lineOf(ANN, at(9, 6))).toMatchObject({
    findings: [{ covered: true, deviations: [deviation] }],
    alarms: [{ type: 'hours', raised: utc(at(9, 20)), responseMinutes: 6, by: 'kim' }],
    mitigations: [{ type: 'ride-home' }],
  });
  expect(lineOf(CY, at(21, 6))).toMatchObject({
    findings: [{ covered: false, deviations: [] }],
    alarms: [{ type: 'hours', raised: utc(at(21, 20)), responseMinutes: 10.5 * 60 }],
  });
  expect(lineOf(BEN, at(13, 18)).mitigations).toMatchObject([{ type: 'nap', start: utc(at(14, 2.5)) }]);
  expect(lineOf(DI, at(OUTAGE.day, 18))).toMatchObject({
    mitigations: [{ type: 'break' }],
    gaps: [{ end: utc(at(25, 6)) }],
  });
  expect([
    lines.flatMap(({ alarms }) => alarms).length,
    lines.flatMap(({ mitigations }) => mitigations).length,
  ]).toEqual([2, 3]);
  expect([chat, manager].map(({ requests }) => requests.map(({ body }) => body.text))).toMatchObject([
    [expect.stringContaining('hours alarm for Ann at Mainline'), expect.stringContaining('for Cy')],
    [expect.stringMatching(/for Cy.*Nobody has acknowledged it for 15 min/s)],
  ]);

  // The board says the same, and adds it up.
  await open('view=report');
  await page.getByRole('heading', { name: /^Shift report/ }).waitFor();
  await page.getByLabel('From').fill(wall(0, 6));
  await page.getByLabel('To', { exact: true }).fill(wall(DAYS, 6));
  await press(page, 'Show');
  const report = page.getByRole('article');
  await shows(report, 'Fatigue and hours report');
  await shows(report, `Worked within the period: ${DAYS * 24 - 1 + 24 * 8} h; planned ${DAYS * 24 - 1 + 24 * 8} h.`);
  await shows(report, 'level not known for 12 h. Limits exceeded: 2; 1 not covered by a deviation.');
  await shows(report, 'Alarms raised about people: 2; median response 5 h 18, longest 10 h 30. Mitigations: 3.');
  await shows(report, `${AWKWARD}. Approved by Sam.`);
  /** The figures in a table of totals, by the row's first cell and the column's title. */
  async function totalsIn(title: string) {
    const table = report.getByRole('heading', { name: title, exact: true }).locator('..').getByRole('row');
    const [titles, ...rows] = await table.evaluateAll((all) =>
      all.map(({ cells }) => [...cells].map((cell) => cell.textContent)),
    );
    const figures = (row) =>
      Object.fromEntries(titles.map((title, index) => [title, Number.parseFloat(row[index]) || 0]));
    return Object.fromEntries(rows.map((row) => [row[0], figures(row)]));
  }
  const near = (hours: number) => expect.toSatisfy((shown) => Math.abs(shown - hours) < 0.1, `${hours}`);
  const totalsBy = (key: string) =>
    Object.fromEntries(
      shifts.map((shift) => {
        const own = shifts.filter((other) => other[key] === shift[key]);
        const hoursAt = (level: string) => near(total(({ minutesAt }) => minutesAt[level], own) / 60);
        const figures = {
          Shifts: own.filter(({ workedHours }) => workedHours > 0).length,
          Planned: total(({ plannedHours }) => plannedHours, own),
          Worked: total(({ workedHours }) => workedHours, own),
          'Beyond plan': total(({ workedHours, plannedHours }) => Math.max(0, workedHours - plannedHours), own),
          Normal: hoursAt('normal'),
          Elevated: hoursAt('elevated'),
          High: hoursAt('high'),
          'No data': total(({ minutesWithoutData }) => minutesWithoutData, own) / 60,
          'Limits exceeded': total(({ findings }) => findings.length, own),
        };
        return [shift[key], figures];
      }),
    );
  expect(await totalsIn('By person')).toMatchObject(totalsBy('name'));
  expect(await totalsIn('By crew')).toMatchObject(totalsBy('crew'));
  // February's part ends at midnight, in the middle of a night.
  expect(await totalsIn('By month')).toMatchObject({
    '2027-02': { Worked: 14 * 24 - 6 + 12 * 8, 'No data': 0, 'No deviation': 0, Alarms: 1, Mitigations: 1 },
    '2027-03': { Worked: 14 * 24 + 6 - 1 + 12 * 8, 'No data': 12, 'No deviation': 1, Alarms: 1, Mitigations: 2 },
  });
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save as JSON' }).click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toBe(printed.stdout);
});
