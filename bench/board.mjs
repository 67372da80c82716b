// How far the board's page is behind a fleet of simulated consoles, each with its own connection to Mosquitto.
// Usage: node bench/board.mjs [--consoles 2000] [--talking 0.25] [--seconds 65]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import mqtt from 'mqtt';
import { makeConfig } from '../dist/config/load-config.js';
import { header } from '../dist/messages/console.js';
import { levelOf } from '../dist/models/levels.js';
import { Database } from '../dist/store/database.js';
import { launchBrowser } from './browser.mjs';
import { driveConsole } from './drive-console.mjs';

const TARGET_MS = 2000;
const STEP_MS = 100;
/** A talking console sends an estimate with each voice window. */
const WINDOW_STEPS = 15;
/** Agents align their regular messages to the clock, so the whole fleet sends them in the same instant. */
const REPORT_STEPS = 200;
/** Forecasts, the largest messages, join every fifteenth report. Here they join every second one. */
const FORECAST_STEPS = 400;
const SITE = { id: 'plant', timezone: 'UTC' };

const number = (fallback) => ({ type: 'string', default: `${fallback}` });
const { values } = parseArgs({ options: { consoles: number(2000), talking: number(0.25), seconds: number(65) } });
const [count, talking, seconds] = [values.consoles, values.talking, values.seconds].map(Number);
const folder = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
const children = [];
const clients = [];
let browser;

/** One of each message from a real console, so that sizes are real. */
async function realMessages() {
  const at = (hours) => `${new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16)}Z`;
  const file = join(folder, 'roster.csv');
  writeFileSync(file, `operator,start,end\n${[-168, -1, 168].map((h) => `op,${at(h)},${at(h + 8)}`).join('\n')}`);
  const config = makeConfig({ site: SITE, roster: { file }, consoles: [{ id: 'desk' }] });
  const span = { startMs: Date.now(), endMs: Date.now() };
  const messages = (await driveConsole({ config, database: Database.throwaway(), span })).tick(Date.now());
  return { levels: config.levels, ...Object.fromEntries(messages.map(({ kind, payload }) => [kind, payload])) };
}

async function start(program, args, stream, ready) {
  const child = spawn(program, args, { env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` } });
  children.push(child);
  let text = '';
  while (!ready.test(text)) text += await once(child[stream], 'data');
  child.stderr.resume();
  return { pid: child.pid, text };
}

async function startServers() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const [conf, config, url] = [join(folder, 'mosquitto.conf'), join(folder, 'board.yaml'), `mqtt://127.0.0.1:${port}`];
  writeFileSync(conf, `listener ${port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n`);
  writeFileSync(config, JSON.stringify({ site: SITE, mqtt: { url }, web: { port: 0 } }));
  await start('mosquitto', ['-c', conf], 'stderr', / running/);
  const board = await start(process.execPath, ['dist/cli/main.js', 'board', '-c', config], 'stdout', /\n/);
  return { url, board };
}

/** Runs in the page. A value counts as shown once the frame that holds it has been drawn. */
function watchTiles() {
  window.shown = [];
  new MutationObserver((changes) => {
    const values = changes.flatMap(({ target }) => {
      const tile = target.parentElement?.closest('.tile');
      return tile && target.parentElement.matches('.kss') ? [[tile.dataset.console, target.textContent]] : [];
    });
    requestAnimationFrame(() => setTimeout(() => window.shown.push({ atMs: Date.now(), values })));
  }).observe(document.querySelector('.grid'), { subtree: true, characterData: true });
}

const cpuSeconds = (pid) => {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
};

try {
  const real = await realMessages();
  const { url, board } = await startServers();
  const desks = [];
  let messageCount = 0;
  const send = ({ id, client }, kind, changes) => {
    const payload = { ...real[kind], ...header(id, Date.now()), ...changes };
    client.publish(`midwatch/plant/${id}/${kind}`, JSON.stringify(payload), { qos: 1 });
    messageCount++;
  };
  // Each estimate has a new value, so that it can be recognised on the page.
  const estimate = (desk, dueMs) => {
    const kss = (25 + ((desk.index + desk.sent.length) % 50)) / 10;
    desk.sent.push({ text: kss.toFixed(1), dueMs });
    send(desk, 'estimate', { kss, level: levelOf(kss, real.levels) });
  };
  for (let index = 0; index < count; index++) {
    const desk = { index, id: `desk-${index + 1}`, client: await mqtt.connectAsync(url), sent: [], shownUpTo: 1 };
    clients.push(desk.client);
    desks.push(desk);
    const status = JSON.stringify({ schema: 1, agent: desk.id, state: 'online', consoles: [desk.id] });
    desk.client.publish(`midwatch/plant/agents/${desk.id}/status`, status, { qos: 1, retain: true });
    send(desk, 'forecast');
    estimate(desk, Date.now());
  }

  browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(board.text.trim());
  await page.waitForFunction((all) => document.querySelectorAll('.tile .kss').length === all, count);
  await page.evaluate(watchTiles);
  await sleep(1000);

  const [beganMs, cpuBefore] = [Date.now(), cpuSeconds(board.pid)];
  messageCount = 0;
  for (let step = 1; step <= (seconds * 1000) / STEP_MS; step++) {
    // Lag counts from when a message was due, so any delay of this script counts against the board.
    const dueMs = beganMs + step * STEP_MS;
    await sleep(Math.max(0, dueMs - Date.now()));
    const isReport = step % REPORT_STEPS === 0;
    for (const desk of desks) {
      const hasWindow = desk.index < talking * count && (step + desk.index) % WINDOW_STEPS === 0;
      if (isReport || hasWindow) estimate(desk, dueMs);
      if (isReport) send(desk, 'alarms');
      if (step % FORECAST_STEPS === 0) send(desk, 'forecast');
      if (isReport) send(desk, 'health', { agent: desk.id });
    }
  }
  const cpuShare = (cpuSeconds(board.pid) - cpuBefore) / ((Date.now() - beganMs) / 1000);
  await sleep(2 * TARGET_MS);

  // An estimate is behind until the page shows it or a later one.
  const byId = new Map(desks.map((desk) => [desk.id, desk]));
  const lags = [];
  for (const { atMs, values: shown } of await page.evaluate(() => window.shown)) {
    for (const [id, text] of shown) {
      const desk = byId.get(id);
      const index = desk.sent.findIndex((sent, place) => place >= desk.shownUpTo && sent.text === text);
      for (; desk.shownUpTo <= index; desk.shownUpTo++) lags.push(atMs - desk.sent[desk.shownUpTo].dueMs);
    }
  }
  lags.sort((a, b) => a - b);
  const neverShown = desks.reduce((total, { sent, shownUpTo }) => total + sent.length - shownUpTo, 0);
  const quantile = (share) => lags[Math.floor(share * (lags.length - 1))];
  const peakKb = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${board.pid}/status`, 'utf8'))[1];
  console.table({
    consoles: count,
    'messages a second': Math.round(messageCount / seconds),
    'estimates shown': lags.length,
    'estimates never shown': neverShown,
    'median lag, ms': quantile(0.5),
    '99th percentile, ms': quantile(0.99),
    'longest lag, ms': quantile(1),
    "server's CPU, % of a core": Math.round(100 * cpuShare),
    "server's peak memory, MB": Math.round(peakKb / 1024),
  });
  if (neverShown > 0 || !(quantile(1) <= TARGET_MS)) process.exitCode = 1;
} finally {
  await browser?.close();
  for (const client of clients) client.end(true);
  await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
  rmSync(folder, { recursive: true });
}
