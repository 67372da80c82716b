import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { webSchema } from '../../src/config/web-schema.js';
import { ENTRY_ACTIONS } from '../../src/models/actions.js';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { Database } from '../../src/store/database.js';
import { startWeb } from '../../src/web/server.js';
import { useBrowser } from '../support/browser.js';
import { CLI, midwatch } from '../support/cli.js';
import { silentLog } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { mosquitto } from '../support/mosquitto.js';
import { PIN, signIn as signInOperator } from '../support/operator-page.js';
import { newStore } from '../support/records.js';
import { freePort, startAgent, startProcess, subscribe, until, writeConfig } from '../support/service.js';

const openPage = useBrowser(['--autoplay-policy=document-user-activation-required']);

const PASSWORD = 'a long password';
/** Each has slept two hours, and so has an alarm. They sit at desk-1 to desk-4. */
const TIRED = ['op-1', 'op-2', 'op-3', 'op-erased'];

const time = (hours: number) => `${new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16)}Z`;
const shows = (place: Locator, text: string | RegExp) => place.filter({ hasText: text }).first().waitFor();
const button = (place: Page | Locator, name: string | RegExp) => place.getByRole('button', { name, exact: true });
const card = (page: Page, operator: string) => page.locator(`.alarm[data-alarm="short-sleep/${operator}"]`);
const goTo = (page: Page, hash: string) => page.evaluate((to) => void location.assign(`#${to}`), hash);
const post = (page: Page, path: string, body: object) =>
  page.evaluate(async ([to, json]) => (await fetch(to, { method: 'POST', body: json })).status, [
    path,
    JSON.stringify(body),
  ] as const);
const statusOf = (page: Page, path: string) => page.evaluate(async (to) => (await fetch(to)).status, path);

/** Where a finger would land on it, once it takes a press. */
async function spotOf(control: Locator) {
  await control.click({ trial: true });
  const { x, y, height } = await control.boundingBox();
  return [x + 20, y + height / 2] as const;
}

/** Notes, as each change is drawn, which controls a press at that spot would reach. A real press might come late under load. */
const watchSpot = (page: Page, spot: readonly number[]) =>
  page.evaluate(([x, y]) => {
    const reached = [];
    let first: Element | undefined;
    let words: string | undefined;
    let changedMs: number | undefined;
    const look = () => {
      const control = document.elementFromPoint(x, y)?.closest('button, a');
      first ??= control;
      words ??= control.textContent;
      if (control === first && control.textContent === words) return;
      changedMs ??= performance.now();
      if (control) reached.push({ text: control.textContent, afterMs: performance.now() - changedMs });
    };
    look();
    new MutationObserver(look).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    Object.assign(window, { reached });
  }, spot);
const nextAtSpot = (page: Page) => until(() => page.evaluate(() => window.reached[0]));

async function signIn(page: Page, name: string) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(PASSWORD);
  await button(page, 'Sign in').click();
  await button(page, `Sign out ${name}`).waitFor();
}

/** Agent `north` has the tired people. Agent `south` has their roster too, and none of their history. */
async function startSite() {
  const broker = await mosquitto();
  const mqtt = { url: broker.url };
  const rows = [...TIRED, 'op-5'].flatMap((id, index) =>
    [-171, -3, 165].map((hours) => `${id},${time(hours)},${time(hours + 8)},desk-${index + 1}`),
  );
  const files = {
    'roster.csv': ['operator,start,end,console', ...rows].join('\n'),
    'sleep.csv': ['operator,start,end', ...TIRED.map((id) => `${id},${time(-9)},${time(-7)}`)].join('\n'),
  };
  const agent = (agentId: string, desks: number[]) =>
    startAgent(scratchFolder(files), {
      agentId,
      mqtt,
      roster: { file: 'roster.csv' },
      sleepLog: { file: 'sleep.csv' },
      commands: { allow: ['acknowledge', 'shelve', 'unshelve', 'note'] },
      operators: agentId === 'north' ? [{ id: 'op-5', voice: true }] : [],
      consoles: desks.map((number) => ({ id: `desk-${number}`, name: `Unit ${number}` })),
    });
  const north = agent('north', [1, 2, 3, 4]);
  agent('south', [5]);
  const folder = scratchFolder();
  const stateDir = join(folder, 'state');
  const port = await freePort();
  const config = writeConfig(folder, { mqtt, web: { port } });
  const accounts = openAccounts({ stateDir });
  await accounts.add('supervisor', 'sup-1', PASSWORD);
  await accounts.add('display', 'wall', PASSWORD);
  await accounts.add('operator', 'op-5', PIN);
  const startBoard = async () => {
    const board = startProcess(process.execPath, [CLI, 'board', '-c', config]);
    await until(() => board.stdout.endsWith('\n'));
    return board;
  };
  const board = await startBoard();
  const wire = await subscribe(broker.url);
  const url = `http://127.0.0.1:${port}`;
  const page = await openPage(`${url}/#view=alarms`);
  await signIn(page, 'sup-1');
  for (const id of TIRED) await card(page, id).waitFor();
  const asColleague = async (operator: string, action: string, details = {}) => {
    const desk = `desk-${TIRED.indexOf(operator) + 1}`;
    const replied = wire.next(`${desk}/reply`);
    const command = { action, alarm: `short-sleep/${operator}`, by: 'sup-2', time: new Date().toISOString() };
    await wire.client.publishAsync(`midwatch/plant/${desk}/command`, JSON.stringify({ ...command, ...details }));
    expect(await replied).toMatchObject({ accepted: true });
  };
  const wall = await openPage(`${url}/#view=alarms`);
  await signIn(wall, 'wall');
  return { broker, north, board, startBoard, config, stateDir, wire, url, page, wall, asColleague };
}
type Site = Awaited<ReturnType<typeof startSite>>;

async function noAlarmTakesAnothersPlace({ page, asColleague }: Site) {
  const spot = await spotOf(button(card(page, 'op-1'), 'Acknowledge'));
  await watchSpot(page, spot);
  await page.mouse.click(...spot);
  await sleep(300);
  await page.mouse.click(...spot);
  await shows(card(page, 'op-1'), 'Acknowledged by sup-1');
  expect(await card(page, 'op-1').evaluate((item) => item.contains(document.activeElement))).toBe(true);
  const afterOwn = await nextAtSpot(page);
  await shows(card(page, 'op-2'), 'Not acknowledged');

  await watchSpot(page, await spotOf(button(card(page, 'op-2'), 'Acknowledge')));
  await asColleague('op-2', 'shelve', { minutes: 60, note: 'Relief is coming' });
  for (const { text, afterMs } of [afterOwn, await nextAtSpot(page)]) {
    expect(text).toBe('Acknowledge');
    expect(afterMs).toBeGreaterThan(600);
  }
}

async function noNoteIsLost({ page, asColleague }: Site) {
  const alarm = card(page, 'op-2');
  await button(alarm, 'Unshelve').click();
  await shows(alarm, /sup-2: “Relief is coming”.*Not acknowledged/);

  await button(alarm, 'Note or shelve').click();
  await page.keyboard.type('Sent for a nap');
  await page.keyboard.press('Escape');
  await shows(alarm, 'Not sent yet: “Sent for a nap”');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('textbox').inputValue()).toBe('Sent for a nap');

  await page.route('**/api/alarm', (route) => asColleague('op-2', 'acknowledge').then(() => route.continue()), {
    times: 1,
  });
  await button(page.getByRole('dialog'), 'Acknowledge').click();
  await shows(page.getByRole('dialog'), 'Your note is saved');
  await page.keyboard.press('Escape');
  await shows(alarm, /sup-2: “Relief is coming”sup-1: “Sent for a nap”.*Acknowledged by sup-2/);
  expect(await alarm.textContent()).not.toContain('Not sent');
}

async function aDoubtEndsWithItsAnswer({ page, north }: Site) {
  const alarm = card(page, 'op-3');
  process.kill(north.pid, 'SIGSTOP');
  try {
    await button(alarm, 'Acknowledge').click();
    await shows(alarm, 'may not have been done');
    expect(await alarm.textContent()).not.toContain('commands.allow');
  } finally {
    process.kill(north.pid, 'SIGCONT');
  }
  await shows(alarm, 'Acknowledged by sup-1');
  expect(await alarm.locator('.problem').count()).toBe(0);
}

async function aClearedFaultIsQuoted({ page, wire }: Site) {
  const list = wire.on('desk-3/alarms').at(-1);
  const fault = { ...list.alarms[0], alarm: 'feed/desk-6', type: 'feed', operator: null, condition: false };
  const said = { state: 'returned-unacknowledged', message: 'No audio arrives.', response: 'Have it repaired.' };
  const send = (alarms: object[]) =>
    wire.client.publishAsync('midwatch/plant/desk-6/alarms', JSON.stringify({ ...list, alarms }));
  await send([{ ...fault, ...said }]);
  const message = page.locator('[data-alarm="feed/desk-6"] .message');
  expect((await message.textContent()).trim()).toBe('This has cleared. It said: “No audio arrives.”');
  await send([]);
}

async function theVoiceViewSaysWhatIsMissing({ page }: Site) {
  expect(await page.locator('nav').textContent()).not.toContain('Voice');
  await goTo(page, 'view=voice');
  await shows(page.locator('main'), /northNone of its consoles has audio\.south.*audio\. Nobody has consented/);
  expect(await page.locator('main').textContent()).not.toMatch(/more check-ins|More needed/);
  await goTo(page, 'view=alarms');
}

async function theSoundSaysWhenItIsBlocked({ wall, url }: Site) {
  await wall.getByLabel('Sound').check();
  const unattended = await wall.context().newPage();
  // Anything that the test asks of the page counts as a touch, so the page has to speak first.
  await unattended.addInitScript(() => {
    new MutationObserver(() => document.body?.textContent.includes('blocking the alarm sound') && console.log('told')) //
      .observe(document, { subtree: true, childList: true });
    const { connect } = AudioNode.prototype;
    AudioNode.prototype.connect = function (to) {
      window.meter ??= new AnalyserNode(this.context, { fftSize: 32768 });
      connect.call(this, window.meter);
      return connect.call(this, to);
    };
  });
  const told = unattended.waitForEvent('console', (message) => message.text() === 'told');
  await unattended.goto(url);
  await told;
  const isSounding = () =>
    unattended.evaluate(() => {
      const samples = new Float32Array(32768);
      window.meter?.getFloatTimeDomainData(samples);
      return samples.some((sample) => sample > 0.1);
    });
  await unattended.locator('h1').click();
  await until(isSounding);
  await unattended.getByText('blocking the alarm sound').waitFor({ state: 'detached' });
  await button(unattended, 'Silence').click();
  await button(unattended, 'Silence').waitFor({ state: 'detached' });
  await unattended.close();
  await wall.getByLabel('Sound').uncheck();
}

async function aDisplayCanOnlyLook({ wall }: Site) {
  const writes = [
    ['alarm', { console: 'desk-4', alarm: 'short-sleep/op-erased', action: 'acknowledge' }],
    ['retire', { console: 'desk-6', note: 'Gone' }],
    ...ENTRY_ACTIONS.map((action) => ['entry', { action, operator: 'op-1' }]),
  ];
  for (const [route, body] of writes) expect(await post(wall, `/api/${route}`, body)).toBe(403);
  for (const [hash, text] of [
    ['console=desk-6', 'Stale'],
    ['operator=op-1', 'Recorded by supervisors'],
    ['view=cover', 'Recorded by supervisors'],
    ['view=alarms', 'Not acknowledged'],
  ]) {
    await goTo(wall, hash);
    await shows(wall.locator('main'), text);
    expect(await wall.locator('main button:not([type=submit])').allTextContents()).toEqual([]);
  }
}

async function twoTapsOnWithdrawOnlyWithdraw({ url }: Site) {
  const page = await openPage(`${url}/operator`, { hasTouch: true });
  await signInOperator(page, 'op-5');
  await button(page, /^Your data/).click();
  const panel = page.getByRole('region', { name: 'Voice analysis' });
  await shows(panel, 'recorded that you agreed');
  const spot = await spotOf(button(panel, /^Withdraw/));
  await watchSpot(page, spot);
  await page.touchscreen.tap(...spot);
  await button(panel, 'I agree').waitFor();
  await page.keyboard.press('Enter');
  const next = await nextAtSpot(page);
  expect(next.text).toBe('I agree');
  expect(next.afterMs).toBeGreaterThan(600);
  expect(await panel.evaluate((section) => section.contains(document.activeElement))).toBe(true);
  expect(await button(panel, /^Withdraw/).count()).toBe(0);
  return page;
}

async function signingOutNeedsNoNetwork(page: Page, name: string, path: string) {
  await page.context().setOffline(true);
  await button(page, name).click();
  await button(page, 'Sign in').waitFor();
  await page.context().setOffline(false);
  await page.reload();
  await button(page, 'Sign in').waitFor();
  expect(await statusOf(page, path)).toBe(401);
}

async function whatWasKnownOutlastsEveryRestart(site: Site) {
  const { page, wall, north, broker } = site;
  await north.stop('SIGKILL');
  await shows(card(wall, 'op-erased'), 'Stale');
  await sleep(1000);
  await site.board.stop('SIGKILL');
  site.board = await site.startBoard();
  await wall.reload();
  await shows(card(wall, 'op-erased'), /Not acknowledged · Stale/);
  await site.board.stop('SIGKILL');
  // Killed, it has saved nothing.
  await broker.stop('SIGKILL');
  await broker.restart();
  site.board = await site.startBoard();

  await signIn(page, 'sup-1');
  await shows(card(page, 'op-erased'), /Unit 4.*Not acknowledged · Stale/);
  await shows(card(page, 'op-2'), /Sent for a nap.*Acknowledged by sup-2 · Stale/);
  await goTo(wall, '');
  await wall.locator('.tile[data-console="desk-5"]:not([data-state=stale])').waitFor();
  await shows(wall.locator('.tile[data-console="desk-1"][data-state=stale]'), /agent offline.*Was .* ago/);
  await button(card(page, 'op-erased'), 'Acknowledge').click();
  await shows(card(page, 'op-erased'), "Not sent: this console's agent is offline.");

  await goTo(page, 'operator=op-1');
  await shows(page.getByRole('region', { name: 'Shifts' }), 'Not known: an agent that gave no answer');
}

async function whatIsRememberedObeysErasure({ page, config, stateDir }: Site) {
  const isOnDisk = (text: string) =>
    readdirSync(stateDir, { recursive: true })
      .map((name) => join(stateDir, `${name}`))
      .some((file) => statSync(file).isFile() && readFileSync(file).includes(text));
  const estimates = () => {
    const copy = Database.throwaway(stateDir);
    onTestFinished(() => copy.close());
    return copy.all("SELECT 1 FROM board_readings WHERE payload LIKE '%op-erased%'").length;
  };
  expect([isOnDisk('short-sleep/op-erased'), estimates()]).toEqual([true, 1]);
  await goTo(page, 'view=alarms');
  expect(await midwatch(['erase', '-c', config, '--operator', 'op-erased', '--yes'])).toMatchObject({ code: 0 });
  await card(page, 'op-erased').waitFor({ state: 'detached' });
  await sleep(600);
  expect([isOnDisk('short-sleep/op-erased'), estimates()]).toEqual([false, 0]);
}

async function retiringIsLogged({ page, config }: Site) {
  expect(await post(page, '/api/retire', { console: 'desk-5', note: 'It is live' })).toBe(409);
  await goTo(page, 'console=desk-1');
  await button(page, 'Retire this console').click();
  await page.getByLabel('Reason').fill('Unit closed');
  await page.keyboard.press('Escape');
  await button(page, 'Retire this console').click();
  await page.getByLabel('All 4 stale consoles of agent north').check();
  await button(page, 'Retire').click();
  await until(async () => (await page.locator('.tile').count()) === 2);
  const log = (await midwatch(['log', '-c', config])).stdout.trim().split('\n').map(JSON.parse);
  const retired = { action: 'retire', by: 'sup-1', note: 'Unit closed' };
  expect(log).toContainEqual(expect.objectContaining({ ...retired, console: 'desk-4', alarm: null }));
  expect(log).toContainEqual(expect.objectContaining({ ...retired, alarm: 'short-sleep/op-1' }));
}

it('stays right under hurried hands, a colleague, a dead agent and restarts', { timeout: 240_000 }, async () => {
  const site = await startSite();
  await noAlarmTakesAnothersPlace(site);
  await noNoteIsLost(site);
  await aDoubtEndsWithItsAnswer(site);
  await aClearedFaultIsQuoted(site);
  await theVoiceViewSaysWhatIsMissing(site);
  await theSoundSaysWhenItIsBlocked(site);
  await aDisplayCanOnlyLook(site);
  await signingOutNeedsNoNetwork(await twoTapsOnWithdrawOnlyWithdraw(site), 'Lock page', '/operator/api/me');
  await signingOutNeedsNoNetwork(site.page, 'Sign out sup-1', '/api/room');
  await whatWasKnownOutlastsEveryRestart(site);
  await whatIsRememberedObeysErasure(site);
  await retiringIsLogged(site);
  await signingOutNeedsNoNetwork(site.wall, 'Sign out wall', '/api/room');
});

it('says on both pages when the demo has ended', async () => {
  const database = Database.throwaway();
  const web = await startWeb({
    site: { id: 'plant', timezone: 'UTC' },
    settings: webSchema.parse({ port: 0 }),
    brokers: { urls: [(await mosquitto()).url], credentials: {}, timeoutMs: 30_000 },
    records: newStore(),
    isShared: () => true,
    stateDir: scratchFolder(),
    database,
    log: silentLog,
    banner: 'A demo',
    simulated: true,
  });
  const pages = [await openPage(web.url), await openPage(`${web.url}/operator`)];
  for (const page of pages) await page.getByText('A demo').waitFor();
  await web.stop();
  database.close();
  for (const page of pages) await shows(page.getByRole('alert'), 'The demo has ended');
});
