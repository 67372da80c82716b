import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { useBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/folders.js';
import { mosquitto } from '../support/mosquitto.js';
import { addAccount, PIN, signIn } from '../support/operator-page.js';
import { freePort, startAgent, subscribe, until } from '../support/service.js';

const openPage = useBrowser();
const HOUR = 3_600_000;
/** A zone in which it is now 11 o'clock, so that the body clock is the same whenever this runs. */
const AHEAD_HOURS = ((11 - new Date().getUTCHours() + 35) % 24) - 11;
const TIMEZONE = `Etc/GMT${AHEAD_HOURS > 0 ? '-' : '+'}${Math.abs(AHEAD_HOURS)}`;
const COLLEAGUE = '<b>op-18</b>';

async function startRoom() {
  const broker = await mosquitto();
  const time = (hours: number) => `${new Date(Date.now() + hours * HOUR).toISOString().slice(0, 16)}Z`;
  const shifts = [-170, -2, 166].flatMap((hours) =>
    ['op-17', COLLEAGUE].map((id, index) => `${id},${time(hours)},${time(hours + 8)},desk-${index + 1}`),
  );
  const folder = scratchFolder();
  writeFileSync(join(folder, 'roster.csv'), ['operator,start,end,console', ...shifts].join('\n'));
  const stateDir = join(folder, 'state');
  for (const id of ['op-17', COLLEAGUE]) await addAccount(stateDir, id);
  const wire = await subscribe(broker.url);
  const port = await freePort();
  const agent = startAgent(folder, {
    site: { id: 'plant', timezone: TIMEZONE },
    mqtt: { url: broker.url },
    web: { port },
    roster: { file: 'roster.csv' },
    commands: { allow: ['sign-in', 'sign-out'] },
    operators: [{ id: 'op-17', voice: true }, { id: COLLEAGUE }],
    consoles: [{ id: 'desk-1' }, { id: 'desk-2' }],
  });
  await until(() => wire.on('desk-2/estimate').length > 0);
  return { broker, agent, wire, stateDir, url: `http://127.0.0.1:${port}/operator` };
}

const press = (page: Page, name: string | RegExp) => page.getByRole('button', { name }).click();
const seen = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const statusOf = (page: Page, path: string) => page.evaluate(async (to) => (await fetch(to)).status, path);

it('takes a check-in that alarms, keeps its answers off the wire, and lets none clear the alarm', async () => {
  const { url, wire } = await startRoom();
  const page = await openPage(url, { timezoneId: 'Asia/Kathmandu' });
  await signIn(page, 'OP-17');
  await seen(page, 'You are at desk-1');
  const before = wire.on('desk-1/estimate').at(-1);
  await seen(page, before.kss.toFixed(1));

  await press(page, /^Check in/);
  await seen(page, 'can set off an alarm');
  await seen(page, 'can tell that you were sleepy or that your sleep was short');
  await page.getByLabel('Sleepy, some effort to keep awake').check();
  await page.getByLabel('Fell asleep').selectOption('01:15');
  await page.getByLabel('Woke up').selectOption('03:45');
  await seen(page, '2 h 30 min');
  await page.getByLabel('Two or more').check();
  const raising = wire.next('desk-1/estimate', ({ checkInAdjustment }) => checkInAdjustment > 0);
  await press(page, 'Send check-in');
  const raised = await raising;
  expect(raised.kss).toBeGreaterThan(before.kss + 2);
  expect(raised.hoursAwake).toBeCloseTo(before.hoursAwake, 0);
  expect(raised).toMatchObject({ sleepBasis: 'assumed', sleepDebtHours: before.sleepDebtHours, alarmCount: 1 });
  await seen(page, 'Flagged on');

  await press(page, /^Check in/);
  await page.getByLabel('Extremely alert').check();
  await page.getByLabel('Fell asleep').selectOption('22:00');
  await page.getByLabel('Woke up').selectOption('07:00');
  const answering = wire.next('desk-1/forecast');
  await press(page, 'Send check-in');
  await answering;
  expect(wire.on('desk-1/estimate').at(-1).kss).toBeGreaterThanOrEqual(raised.kss - 0.1);
  expect(wire.on('desk-1/alarm')).toMatchObject([{ type: 'check-in', state: 'unacknowledged', condition: true }]);

  await press(page, /^Your data/);
  await seen(page, '2 h 30 min, to 03:45');
  await seen(page, 'Past estimates');
  const wording = [
    ...wire.on('desk-1/estimate').map(({ reasons }) => reasons),
    ...wire.on('/alarm').map(({ message }) => message),
  ];
  expect(wording.join()).not.toMatch(/slept|short|sleep\b|awake|coffee|rating/i);
  expect(JSON.stringify(wire.received)).not.toMatch(/checkIns|doseMg|startMs|"reported"/);

  await seen(page, 'On. The site has recorded that you agreed.');
  await press(page, /^Withdraw/);
  await seen(page, 'Off. You have withdrawn');
  await press(page, 'I agree');
  await seen(page, 'On. You have agreed.');

  await page.getByText('Change your PIN').click();
  await page.getByLabel('Present PIN').fill(PIN);
  for (const label of ['New PIN', 'Once more']) await page.getByLabel(label).fill('730146');
  await press(page, 'Change it');
  await seen(page, 'Your PIN is changed');
  await press(page, 'Lock page');
  await signIn(page, 'op-17', '730146');
});

it('says what it understood of all sleep, stores a retry once, and shows a mistake to the supervisor', async () => {
  const { url, wire, stateDir } = await startRoom();
  const page = await openPage(url);
  await signIn(page, 'op-17');
  await press(page, /^Check in/);
  await seen(page, 'A rating of 8 or 9, or 4 h of sleep or less, alarms at once');
  await page.getByLabel('I have not slept').check();
  await seen(page, 'Understood as no sleep at all. That sets off an alarm.');
  await page.getByLabel('I have not slept').uncheck();
  const give = async (fellAsleep: string, woke: string) => {
    await page.getByLabel('Fell asleep').last().selectOption(fellAsleep);
    await page.getByLabel('Woke up').last().selectOption(woke);
  };
  await give('17:00', '20:00');
  await seen(page, '17:00 yesterday to 20:00 yesterday, and no other sleep. That sets off an alarm.');
  await press(page, 'Add another sleep or nap');
  await give('19:00', '05:00');
  await seen(page, 'Two of those sleeps overlap.');
  await give('23:30', '05:00');
  await seen(page, /^Understood as 8\sh 30\smin .* 23:30 yesterday to 05:00 today, and no other sleep\.\s*$/);
  await page.getByLabel('fighting sleep').check();

  // The server stores it, and its answer is lost.
  await page.route('**/check-in', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, 'Send check-in');
  await seen(page, 'The server did not answer');
  await press(page, 'Send check-in');
  await seen(page, 'saved, with 8 h 30 min of sleep in the last 24 h');
  const kept = await page.evaluate(async () => (await (await fetch('/operator/api/kept')).json()).checkIns);
  expect(kept).toMatchObject([{ kss: 9, earlierSleeps: [{}] }]);

  await page.getByText('Made a slip').click();
  await press(page, 'Mark as a mistake');
  await seen(page, 'rating 9, 8 h 30 min of sleep. Marked as a mistake.');
  await seen(page, 'a check-in is marked as a mistake');
  expect(wire.on('desk-1/estimate').at(-1)).toMatchObject({ level: 'elevated', checkInAdjustment: 0 });

  await openAccounts({ stateDir }).add('supervisor', 'sup-1', 'a long password');
  const board = await openPage(new URL('/', url).href);
  await board.getByLabel('Name').fill('sup-1');
  await board.getByLabel('Password').fill('a long password');
  await board.keyboard.press('Enter');
  await board.locator('[data-console="desk-1"][data-state="elevated"]').waitFor();
  const card = board.locator('[data-alarm="check-in/op-17"]');
  await card.getByText('The operator has marked a check-in as a mistake').waitFor();
  await card.getByRole('button', { name: 'Acknowledge' }).waitFor();
});

it("signs in and out at a console, and shows nobody a colleague's data", async () => {
  const { url, wire, stateDir } = await startRoom();
  const page = await openPage(`${url}?console=desk-2`);
  for (const path of ['me', 'kept', 'consoles']) expect(await statusOf(page, `/operator/api/${path}`)).toBe(401);
  await page.getByLabel('Operator id').fill('op-17');
  await page.getByLabel('PIN').fill('481953');
  await press(page, 'Sign in');
  await seen(page, 'That id and PIN do not match.');

  await signIn(page, 'op-17', PIN);
  await seen(page, 'Someone is at desk-2');
  expect(wire.on('desk-2/estimate').at(-1).operator).toBe(COLLEAGUE);
  await press(page, 'Take over');
  await seen(page, /^You are at desk-2$/);
  expect(wire.on('desk-2/estimate').at(-1).operator).toBe('op-17');
  expect(await statusOf(page, '/api/setup')).toBe(401);
  await press(page, /^Check in/);
  await page.getByLabel('Fell asleep').selectOption('01:15');
  await page.getByLabel('Woke up').selectOption('03:45');
  await press(page, 'Send check-in');
  await seen(page, 'Flagged on');

  const other = await openPage(`${url}?console=desk-1`);
  await signIn(other, COLLEAGUE);
  await seen(other, COLLEAGUE);
  await seen(other, 'You are not at a console');
  await press(other, 'Sign in there');
  await seen(other, 'You are at desk-1');
  await press(other, 'Change console');
  await other.getByLabel('Choose a console').selectOption('desk-2');
  await press(other, 'Join');
  await seen(other, 'You are at desk-1 and desk-2');
  // To unlock the page is no new sign-in: it neither offers to relieve a colleague nor leaves the second console.
  await press(other, 'Lock page');
  await signIn(other, COLLEAGUE);
  await press(page, 'Lock page');
  await signIn(page, 'op-17');
  await seen(page, 'Sign out of desk-2');
  await seen(other, 'You are at desk-1 and desk-2');
  const told = await other.evaluate(() =>
    Promise.all(['me', 'kept', 'consoles'].map(async (path) => (await fetch(`/operator/api/${path}`)).json())),
  );
  expect(told[0].estimates).toContainEqual(expect.objectContaining({ console: 'desk-2', detail: null, alarms: [] }));
  expect(told[1].checkIns).toEqual([]);
  expect(JSON.stringify(told)).not.toMatch(/op-17|raised by/);

  await press(page, 'Sign out of desk-2');
  await seen(page, 'You are signed out of desk-2');
  await until(() => wire.on('desk-2/estimate').at(-1).operator === COLLEAGUE);
  await until(async () => (await statusOf(page, '/operator/api/me')) === 401);

  openAccounts({ stateDir }).remove('operator', COLLEAGUE);
  await seen(other, 'The page has locked');
});

it('changes nothing at any console on unlocking, and asks before it relieves a colleague who has just come', async () => {
  const { url, wire } = await startRoom();
  const whoIsAt = (desk: string) => wire.next(`${desk}/estimate`).then(({ operator, people }) => [operator, people]);
  const page = await openPage(`${url}?console=desk-2`);
  const unlock = async () => {
    await press(page, 'Lock page');
    await signIn(page, COLLEAGUE);
    await seen(page, /^You are at desk-1$/);
  };
  await signIn(page, COLLEAGUE);
  await page.getByLabel('Choose a console').selectOption('desk-1');
  await press(page, 'Take over');
  await seen(page, /^You are at desk-1$/);
  await unlock();
  await page.goto(`${url}?console=desk-1`);
  await unlock();
  expect(wire.on('/reply')).toHaveLength(1);
  expect(await Promise.all(['desk-1', 'desk-2'].map(whoIsAt))).toEqual([
    [COLLEAGUE, 1],
    [null, 0],
  ]);

  const other = await openPage(`${url}?console=desk-2`);
  await signIn(other, 'op-17');
  await seen(other, 'Sign in there');
  await press(page, 'Change console');
  await page.getByLabel('Choose a console').selectOption('desk-2');
  await press(page, 'Sign in there');
  await seen(page, /^You are at desk-2$/);
  await press(other, 'Sign in there');
  await seen(other, 'Someone is at desk-2');
  expect(wire.on('/reply').at(-1).accepted).toBe(false);
  await press(other, 'Join');
  await until(() => wire.on('desk-2/estimate').at(-1).people === 2);
});

it("counts none of a busy browser's delay as the person's, and discards a test with much of it", async () => {
  const page = await openPage((await startRoom()).url);
  await signIn(page, 'op-17');
  await press(page, /^Reaction test/);
  /** A person who answers 238 ms after they see the counter, on a machine whose frames stall for 400 ms in some trials. */
  async function takeTest(stallsEvery: number, stall: 'onset' | 'press') {
    await page.evaluate(() => {
      Object.assign(window, { nowMs: 0, due: [], requestAnimationFrame: (frame) => window.due.push(frame) });
      performance.now = () => window.nowMs;
    });
    await page.getByRole('button', { name: 'Start the test' }).dispatchEvent('click');
    await page.locator('.counter').waitFor({ state: 'attached' });
    await page.evaluate(
      ([stallsEvery, stall]) => {
        const counter = document.querySelector('.counter');
        for (let trial = 0, pressMs = Infinity; window.due.length > 0; window.nowMs += 16) {
          for (const frame of window.due.splice(0)) frame(window.nowMs);
          const stallMs = (when) => (when === stall && trial % stallsEvery === 0 ? 400 : 0);
          if (counter.dataset.phase === 'stimulus' && pressMs === Infinity) {
            window.nowMs += stallMs('onset');
            pressMs = window.nowMs + 238;
          }
          if (window.nowMs + 16 < pressMs) continue;
          window.nowMs = pressMs + stallMs('press');
          const key = new KeyboardEvent('keydown', { code: 'Space' });
          dispatchEvent(Object.defineProperty(key, 'timeStamp', { value: window.nowMs }));
          [trial, pressMs] = [trial + 1, Infinity];
        }
      },
      [stallsEvery, stall],
    );
  }
  for (const stall of ['onset', 'press'] as const) {
    await takeTest(2, stall);
    await seen(page, 'too busy to time you');
    await takeTest(10, stall);
    await expect.poll(() => page.locator('.figures').innerText()).toMatch(/238 ms\s+Lapses\s+0 of [56]\d/);
    await page.reload();
    await press(page, /^Reaction test/);
  }
});

it('keeps the whole scale and Send in view on a laptop, and every control on a phone with large text', async () => {
  const page = await openPage((await startRoom()).url, { viewport: { width: 1280, height: 800 } });
  await signIn(page, 'op-17');
  await press(page, /^Check in/);
  const isOnTop = (control: Element) => {
    const { left, right, bottom } = control.getBoundingClientRect();
    return document.elementFromPoint((left + right) / 2, bottom - 4) === control;
  };
  await until(async () => (await page.locator('[data-held]').count()) === 0);
  const controls = await page.locator('.ratings input, .send button').all();
  expect(await Promise.all(controls.map((control) => control.evaluate(isOnTop)))).toEqual(Array(10).fill(true));

  await page.setViewportSize({ width: 360, height: 740 });
  await page.evaluate(() => document.documentElement.style.setProperty('font-size', '212%'));
  const offScreen = (all: Element[]) =>
    all.filter((each) => each.getBoundingClientRect().right > innerWidth).map(({ outerHTML }) => outerHTML);
  for (const next of [/Back/, /^Your data/, /Back/, /^Reaction test/, /Back/]) {
    expect(await page.locator('button, input, select').evaluateAll(offScreen)).toEqual([]);
    await press(page, next);
  }
});

it('runs a whole reaction test, locks when left alone, and shows no old estimate as current', async () => {
  const { url, broker, agent } = await startRoom();
  const page = await openPage(url);
  await page.clock.install();
  await page.reload();
  await signIn(page, 'op-17');
  await press(page, /^Reaction test/);
  await press(page, 'Start the test');
  await page.keyboard.press('Escape');
  await seen(page, 'The test was stopped');

  // A person who answers each counter at 272 ms, misses the third for 500 ms, and presses once too soon.
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5000));
  await press(page, 'Start the test');
  await page.evaluate(() => {
    const counter = document.querySelector('.counter');
    const hit = () => dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' }));
    let [answered, wasShowing] = [0, false];
    setTimeout(hit, 500);
    setInterval(() => {
      const isShowing = counter.dataset.phase === 'stimulus';
      if (isShowing && !wasShowing) setTimeout(hit, (++answered === 3 ? 500 : 272) - 8);
      wasShowing = isShowing;
    }, 16);
  });
  await page.clock.runFor(179_000);
  expect(await page.locator('.counter').count()).toBe(1);
  await page.clock.runFor(2000);
  await page.clock.resume();
  await press(page, 'Save the result');
  await seen(page, 'compared with each other after 4 more');
  const [{ reaction }] = await page.evaluate(async () => (await (await fetch('/operator/api/kept')).json()).checkIns);
  expect(reaction).toMatchObject({ lapses: 1, falseStarts: 1, device: expect.stringMatching(/^\w{8}:key$/) });
  expect(Math.abs(1000 / reaction.meanSpeed - 274)).toBeLessThan(12);
  expect(Math.abs(reaction.validStimuli - 65)).toBeLessThan(15);

  await page.clock.fastForward('03:10');
  await seen(page, 'The page locked after 3 idle minutes');
  await signIn(page, 'op-17');
  await seen(page, 'Your estimated sleepiness');
  await broker.stop();
  await seen(page, 'desk-1 has stopped reporting, so a check-in raises no alarm');
  await seen(page, 'The other machines cannot be reached');
  await agent.stop();
  await seen(page, 'This page has lost its connection');
});
