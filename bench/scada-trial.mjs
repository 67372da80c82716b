// One trial for either shipped SCADA screen: a real agent and Mosquitto, the SCADA itself, and Chromium, all on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt from 'mqtt';
import { freePort } from '../testkit/free-port.mjs';
import { launchBrowser } from './browser.mjs';
import { CLI, conclude, scratchFolder, until } from './rig.mjs';

const LOGIN = { username: 'screen', password: 'trial' };
const MARKUP = '<img src=x onerror=alert(1)> {{7*7}}';
const NAMES = [
  'Crude unit',
  'Delayed coker',
  'Fluid Catalytic Cracker Console 1',
  'Hydrotreater',
  'Tank farm',
  'Utilities',
];
const HOUR_MS = 3_600_000;

export const shipped = (path) => JSON.parse(readFileSync(new URL(`../deploy/${path}`, import.meta.url), 'utf8'));

/** It is 01:30 or so at the site. Two people are past their hours, and one desk is empty. */
function agentConfig(write, url) {
  const time = (hours) =>
    `${new Date((Math.floor(Date.now() / HOUR_MS) + hours) * HOUR_MS).toISOString().slice(0, 16)}Z`;
  const hoursWest = ((new Date().getUTCHours() - 1 + 36) % 24) - 12;
  const shifts = [-7, -3, -22, -15, -3].flatMap((start, index) =>
    [-168, start, 168].map(
      (from) => `op-${11 + index},${time(from)},${time(from === start ? 5 : from + 8)},unit-${index}`,
    ),
  );
  return {
    site: { id: 'refinery', timezone: `Etc/GMT${hoursWest < 0 ? '' : '+'}${hoursWest}` },
    mqtt: { url, username: LOGIN.username, passwordFile: write('password', LOGIN.password) },
    roster: { file: write('roster.csv', ['operator,start,end,console', ...shifts].join('\n')) },
    hours: { rules: 'us-pipeline' },
    commands: { allow: ['acknowledge'] },
    consoles: NAMES.map((name, index) => ({ id: `unit-${index}`, name })),
  };
}

/** `startScada` resolves with the SCADA's process and the screen's address. */
export async function tryScreen(startScada, pictureFolder) {
  const folder = scratchFolder();
  const write = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const start = (program, ...args) => {
    const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin`, ORT_DISABLE_TELEMETRY: '1' };
    const child = spawn(program, args, { env, cwd: folder, stdio: process.env.VERBOSE ? 'inherit' : 'ignore' });
    process.once('exit', () => child.kill('SIGKILL'));
    return child.once(
      'exit',
      (code, signal) => child.killed || console.log(`Ended by ${signal ?? code}: ${args.join(' ')}`),
    );
  };
  const [brokerPort, port] = [await freePort(), await freePort()];
  execFileSync('mosquitto_passwd', ['-b', write('users', ''), LOGIN.username, LOGIN.password]);
  const user = process.getuid() === 0 ? 'user root\n' : '';
  const brokerConfig = write('conf', `${user}listener ${brokerPort} 127.0.0.1\npassword_file ${folder}/users\n`);
  let broker = start('mosquitto', '-c', brokerConfig);
  const scada = await startScada({ folder, write, start, port, brokerPort, login: LOGIN });
  const config = agentConfig(write, `mqtt://127.0.0.1:${brokerPort}`);
  const startAgent = () => start(process.execPath, CLI, 'run', '-c', write('agent.yaml', JSON.stringify(config)));

  const browser = await launchBrowser();
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    timezoneId: config.site.timezone,
  });
  const failures = [];
  const check = (isTrue, failure) => isTrue || failures.push(failure);
  page.on('dialog', (dialog) => dialog.dismiss().then(() => failures.push('markup ran')));
  if (process.env.VERBOSE) page.on('console', (message) => console.log(`Page: ${message.text()}`));
  const picture = (name) => pictureFolder && page.screenshot({ path: join(pictureFolder, `${name}.png`) });
  const count = (selector) => page.locator(selector).count();
  const says = (text) => until(text, () => count(`.banner:has-text("${text}")`), 120_000);
  const live = () => until('estimates', async () => (await count('.tile .operator')) === NAMES.length - 1, 120_000);
  const turnsUnknown = async (what, cause) => {
    await live();
    const beganMs = performance.now();
    cause();
    await until(
      what,
      async () => (await count('.tile.unknown')) === NAMES.length && (await count('.alarm button')) === 0,
      120_000,
    );
    console.log(`${what}: unknown after ${((performance.now() - beganMs) / 1000).toFixed(1)} s`);
    await says('Unknown');
    await picture(what);
    check((await count('.alarm:has-text("Last known")')) > 0, `${what}: the alarms were lost`);
    check((await count('.bars')) === 0, `${what}: a forecast stayed`);
  };

  try {
    await page.goto(scada.url);
    await says('no console has been heard from');
    let agent = startAgent();
    await live();
    await until('an alarm', () => count('ul:not(.settling) .alarm button'));
    await until('the forecasts', async () => (await count('.bars')) >= NAMES.length - 1);
    // Dashboard 2 tells, in a corner, that it has cached itself.
    await page
      .getByRole('button', { name: 'Close' })
      .click({ timeout: 10_000 })
      .catch(() => {});
    await picture('live');

    await turnsUnknown('Agent killed', () => agent.kill('SIGKILL'));
    config.consoles[0].name = MARKUP;
    agent = startAgent();
    await page.locator('.tile').getByText(MARKUP).waitFor({ timeout: 120_000 });
    await live();

    const listener = await mqtt.connectAsync(config.mqtt.url, LOGIN);
    const replies = [];
    listener.on('message', (_topic, payload) => replies.push(JSON.parse(payload)));
    await listener.subscribeAsync('midwatch/+/+/reply');
    await page.getByLabel('Acknowledge as').fill(MARKUP);
    await page.locator('ul:not(.settling) .alarm button').first().click({ clickCount: 2, delay: 200 });
    await page.getByText(`acknowledged by ${MARKUP}`).waitFor();
    await sleep(2000);
    check(replies.length === 1 && replies[0].accepted, `a double click gave ${JSON.stringify(replies)}`);
    await listener.endAsync(true);
    check((await count('.tile img, .alarm img')) === 0, 'markup became an element');

    await turnsUnknown('Broker killed', () => broker.kill('SIGKILL'));
    broker = start('mosquitto', '-c', brokerConfig);
    await turnsUnknown("SCADA's server frozen", () => scada.child.kill('SIGSTOP'));
    scada.child.kill('SIGCONT');
    await turnsUnknown("SCADA's server killed", () => scada.child.kill('SIGKILL'));
    start(...scada.child.spawnargs);

    // The agent may no longer publish, not even its will, while every connection stays up.
    write(
      'conf',
      `${readFileSync(brokerConfig, 'utf8')}acl_file ${write('acl', `user ${LOGIN.username}\ntopic read #\n`)}\n`,
    );
    await turnsUnknown('Messages stop, with no will', () => broker.kill('SIGHUP'));
    check((await count('.tile:has-text("No fresh estimate")')) === NAMES.length, 'silence was not the cause');
  } catch (error) {
    failures.push(error.message);
    await picture('failed');
  }
  await browser.close();
  conclude(failures);
  process.exit();
}

export const answers = (url) =>
  until(url, () =>
    fetch(url).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
