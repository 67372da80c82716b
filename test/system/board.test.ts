import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Locator, Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { readCredentials } from '../../src/mqtt/credentials.js';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { hostFor } from '../../src/web/security.js';
import { useBrowser } from '../support/browser.js';
import { CLI, midwatch } from '../support/cli.js';
import { REPOSITORY, scratchFolder } from '../support/folders.js';
import { certificateAuthority, mosquitto } from '../support/mosquitto.js';
import { freePort, startAgent, startProcess, subscribe, until, writeConfig } from '../support/service.js';

const openPage = useBrowser();

/** A zone where it is now early afternoon, so that a rested person is `normal` whenever this runs. */
const hoursAhead = ((13 - new Date().getUTCHours() + 35) % 24) - 11;
const site = { id: 'plant', timezone: `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}` };
const commands = { allow: ['acknowledge', 'shelve', 'unshelve', 'note'] };
const AWKWARD_NAME = '@<img src=x>&#1';

const time = (hours: number) => `${new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16)}Z`;
const shifts = (operator: string, desk: string, starts = [-171, -3, 165]) =>
  starts.map((hours) => `${operator},${time(hours)},${time(hours + 8)},${desk}`);
const rosterOf = (...rows: string[][]) => ['operator,start,end,console', ...rows.flat()].join('\n');

const shows = (place: Locator, text: string | RegExp) =>
  place.filter({ hasText: text }).first().waitFor({ timeout: 55_000 });
const tileIs = (page: Page, desk: string, state: string) =>
  page.locator(`.tile[data-console="${desk}"][data-state="${state}"]`).waitFor({ timeout: 55_000 });
const press = (place: Page | Locator, name: string) => place.getByRole('button', { name, exact: true }).click();

async function startBoard(settings: object, folder = scratchFolder()) {
  const config = writeConfig(folder, { site, web: { port: 0 }, ...settings });
  const board = startProcess(process.execPath, [CLI, 'board', '-c', config]);
  await until(() => board.stdout.endsWith('\n'));
  return { ...board, url: board.stdout.trim() };
}

/** The text of every element that is drawn in anything but grey. */
const colouredIn = (place: Locator) =>
  place.evaluate((root) =>
    [...root.querySelectorAll('*')]
      .filter((element) => {
        const { color, backgroundColor, borderTopColor } = getComputedStyle(element);
        return [color, backgroundColor, borderTopColor].some((text) => {
          const channels = (text.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
          return Math.max(...channels) - Math.min(...channels) > 24;
        });
      })
      .map(({ textContent }) => textContent),
  );

it('takes a supervisor from an empty room through an alarm to the shift report, across two agents', async () => {
  const mqtt = { url: (await mosquitto()).url };
  const page = await openPage((await startBoard({ mqtt })).url);
  await shows(page.locator('main'), 'No consoles yet');

  const files = {
    'roster.csv': rosterOf(
      shifts('op-17', 'desk-1'),
      shifts(AWKWARD_NAME, 'desk-2'),
      shifts('op-19', 'desk-1', [-75, 141]),
    ),
    'sleep.csv': `operator,start,end\n${AWKWARD_NAME},${time(-9)},${time(-7)}`,
  };
  const operators = [{ id: AWKWARD_NAME }];
  const shared = { site, mqtt, commands, operators, roster: { file: 'roster.csv' }, hours: { rules: 'us-pipeline' } };
  startAgent(scratchFolder(files), { ...shared, consoles: [{ id: 'desk-1' }, { id: 'desk-3' }] });
  await tileIs(page, 'desk-1', 'normal');
  await tileIs(page, 'desk-3', 'unstaffed');
  await shows(page.locator('.tile'), /desk-1op-17\d\.\d.*\(\d\.\d–\d\.\d\).Normal.*chedule only.*\d+ s old/);
  expect(await colouredIn(page.locator('.grid'))).toEqual([]);

  const second = startAgent(scratchFolder(files), {
    ...shared,
    sleepLog: { file: 'sleep.csv' },
    consoles: [{ id: 'desk-2' }],
  });
  const alarm = page.locator('.alarm', { hasText: 'Short sleep' });
  await shows(alarm, AWKWARD_NAME);
  expect(await page.locator('.tile.alarmed .blinking').count()).toBe(1);
  await until(async () => (await page.title()).startsWith('(1)'));

  await press(alarm, 'Acknowledge');
  await shows(alarm, 'Acknowledged');
  expect(await page.locator('.blinking').count()).toBe(0);
  await press(alarm, 'Note or shelve');
  await page.keyboard.type('+<b>Nap</b>, then\n"light" work');
  await press(page, 'Save note');
  await shows(alarm, 'board: “+<b>Nap</b>, then "light" work”');
  await press(alarm, 'Note or shelve');
  await page.keyboard.type('Relief is coming');
  await press(page, 'Shelve for');
  await alarm.waitFor({ state: 'detached' });
  await shows(page.locator('.tile'), '1 shelved');
  await page.keyboard.press('2');
  await press(page.getByRole('region', { name: 'Shelved' }), 'Unshelve');
  await shows(alarm, 'Not acknowledged');

  await alarm.getByRole('link').click();
  await shows(
    page.getByRole('region', { name: 'Contributions' }),
    /roster \d\.\d.*sleep reported\+[0-2]\.\dCheck-ins.*\+0\.0Voice/,
  );
  await shows(page.locator('.chart .sleep'), 'Sleep, reported');
  await page.locator('.chart .ahead .estimate').first().waitFor();
  await shows(page.getByRole('region', { name: 'Hours limits' }), 'If staying on');
  await shows(page.getByRole('region', { name: 'Shifts' }), 'desk-2');

  await page.keyboard.press('3');
  const ranking = page.getByRole('region', { name: 'Ranking' });
  await shows(ranking.locator('tbody tr'), /^1op-19/);
  await shows(ranking, `On duty for some of that time: ${AWKWARD_NAME}, op-17`);
  await page.keyboard.press('5');
  await shows(page.getByRole('region', { name: 'Not learning' }), /desk-1None of its consoles.*desk-2None of its/);

  await page.keyboard.press('4');
  await shows(page.locator('.report'), /As of .*op-17.*Short sleep.*Relief is coming/s);
  expect(await page.locator('img, main b:text-is("Nap"), .problem').count()).toBe(0);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save as CSV').click()]);
  expect(download.suggestedFilename()).toMatch(/^midwatch-report-.*\.csv$/);
  const rows = parse(readFileSync(await download.path()), { columns: true, bom: true });
  expect(rows.filter(({ record }) => record === 'shift').map(({ operator }) => operator)).toEqual([
    'op-17',
    `'${AWKWARD_NAME}`,
  ]);
  expect(rows.find(({ record }) => record === 'alarm').note).toBe(`'+<b>Nap</b>, then "light" work | Relief is coming`);
  // The period is the shift's, which began 3 h ago, and a file is for the period that is typed.
  const [from, to] = [page.getByLabel('From', { exact: true }), page.getByLabel('To', { exact: true })];
  const rostered = files['roster.csv'].split('\n')[2].split(',').slice(1, 3);
  const local = rostered.map((utc) => new Date(Date.parse(utc) + hoursAhead * 3_600_000).toISOString().slice(0, 16));
  expect([await from.inputValue(), await to.inputValue()]).toEqual(local);
  const typed = `${new Date(Date.now() - 300 * 86_400_000).toISOString().slice(0, 10)}T00:00`;
  await from.fill(typed);
  const [longer] = await Promise.all([page.waitForEvent('download'), page.getByText('Save as CSV').click()]);
  expect(parse(readFileSync(await longer.path()), { columns: true, bom: true })[0].start).toBe(
    `${typed.replace('T', ' ')}:00`,
  );
  await press(page, 'Show');
  await shows(page.locator('.report'), /has no records from before.*By month/s);
  await page.getByRole('link', { name: 'Overview' }).click();
  await tileIs(page, 'desk-1', 'normal');
  await page.goBack();
  expect(await from.inputValue()).toBe(typed);
  await from.fill('2020-01-01T00:00');
  await press(page, 'Save as CSV');
  await shows(page.getByRole('alert'), 'Not saved. A report covers up to a year.');
  await press(page, 'This shift');
  await shows(page.locator('.report'), 'Who was on duty');
  await page.emulateMedia({ media: 'print' });
  expect([await page.locator('.top').isVisible(), await page.getByText('Handed over by').isVisible()]).toEqual([
    false,
    true,
  ]);
  await page.emulateMedia({ media: 'screen' });

  await second.stop('SIGKILL');
  await page.getByRole('link', { name: 'Overview' }).click();
  await tileIs(page, 'desk-2', 'stale');
  await press(alarm, 'Acknowledge');
  await shows(alarm, 'agent is offline');
  await page.keyboard.press('4');
  await shows(page.locator('.problem'), 'Agent desk-2 (desk-2) gave no answer. It is offline.');
});

it('shows nothing as current while the broker, the server or its own script is gone, and recovers', async () => {
  const broker = await mosquitto();
  const settings = { site, mqtt: { url: broker.url }, web: { port: await freePort() } };
  const folder = scratchFolder({ 'roster.csv': rosterOf(shifts('op-17', 'desk-1')) });
  startAgent(folder, { ...settings, web: undefined, roster: { file: 'roster.csv' }, consoles: [{ id: 'desk-1' }] });
  const board = await startBoard(settings);
  const page = await openPage(board.url);
  const staleBecause = async (text: string) => {
    await shows(page.locator('.trouble'), text);
    await tileIs(page, 'desk-1', 'stale');
    expect(await page.locator('.kss').count()).toBe(0);
    await shows(page.locator('.tile'), /Was normal, \d\.\d, .* ago/);
  };
  await tileIs(page, 'desk-1', 'normal');

  await broker.stop();
  await staleBecause('No connection to the broker');
  await broker.restart();
  await tileIs(page, 'desk-1', 'normal');

  // A stopped process still accepts connections, as a hung server or a dead network would seem to.
  process.kill(board.pid, 'SIGSTOP');
  await staleBecause("No connection to the board's server").finally(() => board.stop('SIGKILL'));
  await startBoard(settings);
  await tileIs(page, 'desk-1', 'normal');

  const veil = () => page.locator('.watchdog').evaluate((element) => Number(getComputedStyle(element).opacity));
  expect(await veil()).toBe(0);
  await page.evaluate(() => Object.assign(window, { fetch: () => new Promise(() => {}) }) && null);
  await until(async () => (await veil()) > 0.9);
});

it('fits 200 consoles from one agent on a wall, and works by keyboard, in the dark and on a tablet', async () => {
  const consoles = Array.from({ length: 200 }, (_, index) => ({ id: `desk-${index + 1}` }));
  const roster = rosterOf(...consoles.map(({ id }, index) => shifts(`op-${index + 1}`, id)));
  const port = await freePort();
  const mqtt = { url: (await mosquitto()).url };
  const agent = startAgent(scratchFolder({ 'roster.csv': roster }), {
    site,
    mqtt,
    consoles,
    roster: { file: 'roster.csv' },
    web: { port },
  });
  await until(() => agent.stderr.includes('Serving the board'));
  const page = await openPage(`http://127.0.0.1:${port}`, { viewport: { width: 1920, height: 1080 } });
  await until(async () => (await page.locator('.tile[data-state=normal]').count()) === 200);
  const overflowing = (selector: string) =>
    page
      .locator(selector)
      .evaluateAll(
        (all) => all.filter((box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight).length,
      );
  expect(await overflowing('html, .grid-area, .tile')).toBe(0);

  const columns = await page
    .locator('.grid')
    .evaluate((grid) => getComputedStyle(grid).gridTemplateColumns.split(' ').length);
  for (const key of ['t', 'ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await shows(page.locator('.heading'), `op-${columns + 2}at desk-${columns + 2} `);
  await page.keyboard.press('Escape');
  await tileIs(page, 'desk-1', 'normal');
  await page.keyboard.press('/');
  await page.keyboard.type('OP-17');
  await shows(page.locator('.toolbar'), '11 of 200 consoles');

  await page.getByLabel('Theme').selectOption('dark');
  await page.reload();
  await until(() => page.evaluate(() => getComputedStyle(document.body).backgroundColor === 'rgb(21, 23, 26)'));
  await page.setViewportSize({ width: 820, height: 1180 });
  await until(async () => (await overflowing('html, .top, .tile')) === 0);
});

it('asks for a supervisor over TLS, and will not start beyond loopback without one', async () => {
  const folder = scratchFolder();
  const tls = certificateAuthority(folder).issue('board');
  const mqtt = { url: (await mosquitto()).url };
  const exposed = writeConfig(folder, { mqtt, web: { address: '0.0.0.0', ...tls } });
  expect(await midwatch(['board', '-c', exposed])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs a supervisor's account"),
  });

  const accounts = openAccounts({ stateDir: `${folder}/state` });
  await accounts.add('supervisor', 'sup-1', 'a long password');
  const { url } = await startBoard({ mqtt, web: { port: 0, ...tls } }, folder);
  const page = await openPage(url, { ignoreHTTPSErrors: true });
  const signIn = async (password: string) => {
    await page.getByLabel('Name').fill('sup-1');
    await page.getByLabel('Password').fill(password);
    await press(page, 'Sign in');
  };
  await signIn('another password');
  await shows(page.getByRole('alert'), 'do not match');
  await signIn('a long password');
  await shows(page.locator('main'), 'No consoles yet');
  expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true, sameSite: 'Strict' }]);
  accounts.remove('supervisor', 'sup-1');
  await page.getByLabel('Password').waitFor();
});

it('lets another page in the same browser neither read, act nor frame it', async () => {
  const { url } = await startBoard({ mqtt: { url: (await mosquitto()).url } });
  const other = createServer((_request, response) => response.end('<!doctype html><body>')).listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const page = await (await openPage(url)).context().newPage();
  await page.goto(`http://127.0.0.1:${(other.address() as AddressInfo).port}`);
  const statuses = [];
  const devtools = await page.context().newCDPSession(page);
  // The header tells the board's answers from the other server's, such as its icon.
  devtools.on(
    'Network.responseReceivedExtraInfo',
    ({ statusCode, headers }) => headers['x-frame-options'] && statuses.push(statusCode),
  );
  await devtools.send('Network.enable');
  await page.evaluate(async (board) => {
    const body = JSON.stringify({ console: 'desk-1', action: 'acknowledge', alarm: 'fatigue/op-17' });
    await fetch(`${board}/api/room`).catch(() => {});
    await fetch(`${board}/api/room`, { mode: 'no-cors' }).catch(() => {});
    await fetch(`${board}/api/alarm`, { method: 'POST', mode: 'no-cors', body }).catch(() => {});
    document.body.append(Object.assign(document.createElement('iframe'), { src: board }));
  }, url);
  await until(() => statuses.length === 4);
  expect(statuses).toEqual([403, 403, 403, 403]);
});

it('gives a name from the certificate as the address of a server that listens everywhere', () => {
  const { certFile } = certificateAuthority(scratchFolder()).issue('board', { address: '192.0.2.7' });
  const certificate = new X509Certificate(readFileSync(certFile));
  expect(['0.0.0.0', '::1'].map((address) => hostFor(address, certificate))).toEqual(['192.0.2.7', '[::1]']);
});

it("gets its answers under the shipped ACL, which keeps a SCADA's login from asking or overhearing", async () => {
  const shipped = (name: string) => readFileSync(join(REPOSITORY, 'deploy/mosquitto', name), 'utf8');
  const folder = scratchFolder({
    'midwatch.acl': shipped('midwatch.acl'),
    'roster.csv': rosterOf(shifts('op-17', 'desk-1')),
  });
  const ca = certificateAuthority(folder);
  ca.issue('broker');
  const settings = shipped('midwatch.conf').replaceAll('/etc/mosquitto', folder).replace('listener 8883', '');
  const url = `mqtts://127.0.0.1:${(await mosquitto(settings, folder)).port}`;
  const loginOf = (user: string) => ({ caFile: join(folder, 'ca.crt'), ...ca.issue(user) });
  const listen = async (user: string) => {
    const listener = await subscribe(url, await readCredentials(loginOf(user)));
    await listener.client.subscribeAsync('midwatch-query/#');
    return {
      ...listener,
      queryTopics: () => listener.received.map(({ topic }) => topic).filter((topic) => topic.includes('-query/')),
    };
  };
  const [scada, asBoard] = [await listen('scada'), await listen('board')];
  startAgent(folder, {
    site,
    mqtt: { url, ...loginOf('agent-desk-1') },
    roster: { file: 'roster.csv' },
    consoles: [{ id: 'desk-1' }],
  });
  await until(() => scada.on('/estimate').length > 0);
  const board = await startBoard({ mqtt: { url, ...loginOf('board') } });
  const timeline = () => fetch(`${board.url}/api/timeline?operator=op-17`).then((response) => response.json());
  await until(async () => (await timeline()).complete);

  const ask = JSON.stringify({ id: '1', client: 'scada', query: 'learning' });
  await scada.client.publishAsync('midwatch-query/plant/ask', ask, { qos: 1 });
  expect((await timeline()).data).toMatchObject({ console: 'desk-1', shifts: [{ operator: 'op-17' }] });
  expect(asBoard.queryTopics().length).toBeGreaterThan(0);
  expect([...scada.queryTopics(), ...asBoard.queryTopics().filter((topic) => topic.includes('/scada/'))]).toEqual([]);
});
