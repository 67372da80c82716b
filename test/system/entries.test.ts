import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { useBrowser } from '../support/browser.js';
import { jsonLines, midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { mosquitto } from '../support/mosquitto.js';
import { freePort, startAgent, subscribe, until } from '../support/service.js';

const openPage = useBrowser();

const AWKWARD = '<img src=x onerror=alert(1)> "snow" & =1+1';
const PASSWORD = 'correct horse battery';
const beganMs = Date.now();
const time = (hours: number) => `${new Date(beganMs + hours * 3_600_000).toISOString().slice(0, 16)}Z`;
const timezone = 'America/Chicago';
const clockTime = (hours: number) =>
  new Date(time(hours)).toLocaleTimeString('en-GB', { timeZone: timezone, timeStyle: 'short' });
const shifts = (operator: string, desk: string, ...spans: number[][]) =>
  [[-240, -232], ...spans, [400, 408]].map(([from, to]) => `${operator},${time(from)},${time(to)},${desk}`);
const roster = [
  'operator,start,end,console',
  ...shifts('op-17', 'desk-1', [-15, 1]),
  ...shifts('op-4', 'desk-2', [-1, 7]),
  ...shifts('op-9', 'desk-2', [72, 80]),
  ...shifts('op-5', 'desk-1', [20, 28]),
].join('\n');

const shows = (place: Locator, text: string | RegExp) =>
  place.filter({ hasText: text }).first().waitFor({ timeout: 55_000 });
const press = (place: Page | Locator, name: string) =>
  place.getByRole('button', { name, exact: true }).first().click({ timeout: 55_000 });

it('takes a supervisor through a deviation, a sick call, a swap and a holdover, with one agent down', async () => {
  const mqtt = { url: (await mosquitto()).url };
  const [first, second] = [0, 1].map(() => scratchFolder({ 'roster.csv': roster }));
  const port = await freePort();
  await openAccounts({ stateDir: join(first, 'state') }).add('supervisor', 'kim', PASSWORD);
  const shared = {
    site: { id: 'plant', timezone },
    mqtt,
    stateDir: 'state',
    roster: { file: 'roster.csv' },
    hours: { rules: 'us-pipeline' },
    operators: [{ id: 'op-9', name: 'Relief <b>one</b>' }],
  };
  const scada = await subscribe(mqtt.url);
  const startSecond = () =>
    startAgent(second, { ...shared, consoles: [{ id: 'desk-2' }], commands: { allow: ['mitigation'] } });
  startAgent(first, { ...shared, consoles: [{ id: 'desk-1' }], web: { port } });
  const secondAgent = startSecond();
  const estimateAt = (desk: string, passes) => until(() => scada.on(`${desk}/estimate`).slice(-1).find(passes));
  await estimateAt('desk-1', ({ hoursCondition }) => hoursCondition);
  await estimateAt('desk-2', ({ operator }) => operator === 'op-4');

  const page = await openPage(`http://127.0.0.1:${port}`);
  const dialog = page.locator('dialog');
  const field = (name: string) => dialog.locator(`[name=${name}]`);
  const filled = (name: string) => until(() => field(name).inputValue());
  const record = async (button = 'Record') => {
    await press(dialog, button);
    await dialog.waitFor({ state: 'detached' });
  };
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await page.getByLabel('Name').fill('kim');
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page, 'Sign in');

  // Typed words outlast Esc and a refusal, and the refusal moves no button.
  await press(page.locator('.alarm', { hasText: 'Hours limit' }), 'Record a deviation');
  await page.keyboard.type('Sam');
  await field('reason').fill(AWKWARD);
  await field('countermeasures').fill('A second person,\nand a ride home');
  await page.keyboard.press('Escape');
  await until(async () => (await focused()) === 'Record a deviation');
  await page.keyboard.press('Enter');
  const to = await filled('to');
  await field('to').fill(await filled('from'));
  const buttonWas = await dialog.getByRole('button', { name: 'Record' }).boundingBox();
  await press(dialog, 'Record');
  await shows(dialog.getByRole('alert'), 'the end must be after the start');
  expect(await dialog.getByRole('button', { name: 'Record' }).boundingBox()).toEqual(buttonWas);
  await field('to').fill(to);
  await record();
  await estimateAt('desk-1', ({ hoursCondition }) => hoursCondition === false);

  await secondAgent.stop();
  await page.goto(`http://127.0.0.1:${port}/#operator=op-4`);
  await press(page, 'Absence');
  await field('type').selectOption('sick');
  await filled('to');
  await record();
  await until(async () => (await focused()).startsWith('Open shifts'));
  await page
    .getByRole('row', { name: /desk-2.*Open shift/ })
    .getByRole('link')
    .click();
  const ranking = page.getByRole('region', { name: 'Ranking' });
  await shows(ranking.locator('h2'), 'desk-2');
  await shows(ranking, /sick: op-4/i);
  const [ranked] = (await ranking.locator('h2').textContent()).split('as ranked');
  await ranking.getByRole('link', { name: 'op-5' }).click();
  // This shift runs over the chart's edge.
  const tooltip = await page.locator('.chart .duty title').last().textContent();
  expect(tooltip).toMatch(new RegExp(`${clockTime(20)} to ${clockTime(28)}$`));
  await page.goBack();
  await shows(ranking.locator('h2'), ranked);
  await press(ranking, 'Assign Relief <b>one</b>');
  await record();
  await page.getByRole('row', { name: /Open shift/ }).waitFor({ state: 'detached' });

  startSecond();
  await estimateAt('desk-2', ({ operator }) => operator === 'op-9');
  const send = async (command: object) => {
    const reply = scada.next('desk-2/reply');
    const sent = { time: new Date().toISOString(), by: 'scada', operator: 'op-17', ...command };
    scada.client.publish('midwatch/plant/desk-2/command', JSON.stringify(sent), { qos: 1 });
    return (await reply).reason;
  };
  expect(await send({ action: 'absence', type: 'leave', from: time(0), to: time(1) })).toContain('commands.allow');
  expect(await send({ action: 'mitigation', type: 'nap', from: time(-3), to: time(-2.5) })).toBeNull();

  await press(page, 'Swap');
  await field('operator').selectOption('op-5');
  await field('with').selectOption('op-9');
  await filled('to');
  await field('return').selectOption({ index: 2 });
  await record();
  const recorded = page.getByRole('region', { name: 'Recorded' });
  await until(async () => (await recorded.getByText(/^Swapped/).count()) === 4);
  const { stdout } = await midwatch([
    'cover',
    '-c',
    join(second, 'agent.yaml'),
    '--from',
    time(73),
    '--to',
    time(75),
    '--format',
    'json',
  ]);
  const people = jsonLines(stdout);
  expect(people.filter(({ rank }) => rank === null).map(({ operator }) => operator)).toEqual(['op-5']);

  await recorded.getByRole('button', { name: /^Undo Relief.*Cover/ }).click();
  await record('Undo it');
  await shows(recorded.getByRole('row', { name: /Cover/ }), /kim, .*kim, /);
  await estimateAt('desk-2', ({ operator }) => operator === null);
  await shows(page.getByRole('row'), 'Open shift, unstaffed');

  await recorded.getByRole('link', { name: 'op-17' }).first().click();
  await press(page, 'Holdover');
  expect(await filled('from')).toBe(to);
  await record();
  await estimateAt('desk-1', ({ hoursCondition }) => hoursCondition);
  await press(page, 'Mitigation');
  await field('type').selectOption('ride-home');
  await record();
  await shows(page.locator('.chart .entry'), 'A ride home');
  await shows(page.locator('.chart .entry'), 'Nap');
  await shows(recorded, `${AWKWARD}Countermeasures: A second person, and a ride home`);
  await shows(recorded, 'Approved by Sam, for hours-in-24');
});
