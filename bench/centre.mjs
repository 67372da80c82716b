// One real agent for a whole centre, with no audio: its start, its minutes, its board, and its memory over days.
// Usage: node bench/centre.mjs [--consoles 250] [--days 7] [--parts minutes,board] [--profiles FOLDER]
// Each console has four people. The roster is a year long, and there are 90 days of check-ins. It needs Mosquitto.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import mqtt from 'mqtt';
import { recordTopic } from '../dist/messages/private-topics.js';
import { emptyRecord } from '../dist/messages/record.js';
import { freePort } from '../testkit/free-port.mjs';
import { makeCheckIns, makeShifts, rosterCsv } from './centre/site.mjs';
import { conclude, scratchFolder, startAgent, until } from './rig.mjs';

const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];
const START_MS = Date.UTC(2027, 6, 5, 14);
/** Seven to the hour, as ten minutes would count as a jump of the clock. */
const STEP_MS = 515_000;
const LONGEST_WAIT_MS = 20 * MINUTE_MS;

const text = (fallback) => ({ type: 'string', default: fallback });
const { values } = parseArgs({
  options: { consoles: text('250'), days: text('7'), parts: text('minutes,board'), profiles: text('') },
});
const consoles = Array.from({ length: Number(values.consoles) }, (_, index) => ({ id: `desk-${index + 1}` }));
const folder = scratchFolder();
const iso = (timeMs) => new Date(timeMs).toISOString();

const shifts = makeShifts(consoles.length, Date.UTC(2027, 0, 1), 365);
const checkIns = makeCheckIns(shifts.filter(({ startMs }) => startMs > START_MS - 90 * DAY_MS));
const port = await freePort();
writeFileSync(join(folder, 'roster.csv'), rosterCsv(shifts));
writeFileSync(join(folder, 'broker.conf'), `listener ${port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n`);
const config = {
  site: { id: 'plant', timezone: 'America/Chicago' },
  mqtt: { url: `mqtt://127.0.0.1:${port}` },
  roster: { file: 'roster.csv' },
  hours: { rules: 'us-pipeline' },
  commands: { allow: ['absence'] },
  web: { port: await freePort() },
  consoles,
};
writeFileSync(join(folder, 'midwatch.yaml'), JSON.stringify(config));

const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
const broker = spawn('mosquitto', ['-c', join(folder, 'broker.conf')], { env, stdio: 'ignore' });
process.once('exit', () => broker.kill());
const client = await mqtt.connectAsync(config.mqtt.url, { keepalive: 0 });
const faults = new Set();
const sharedRosters = new Set();
let estimateMs = 0;
client.on('message', (topic, payload) => {
  const message = payload.length > 0 ? JSON.parse(payload) : {};
  if (topic.endsWith('/estimate')) estimateMs = Date.parse(message.time);
  // On a slow start, health says for a moment that the records are still being read.
  else if (message.faults && message.faults !== 'waiting') faults.add(message.detail);
  else if (message.rosters?.length > 0) sharedRosters.add(message.operator);
});
// The last console is the last to be served at each tick.
const last = `midwatch/plant/${consoles.at(-1).id}`;
await client.subscribeAsync([`${last}/estimate`, `${last}/health`, 'midwatch-private/plant/operators/+']);

/** As a board on another machine would. */
function checkInUpTo(timeMs) {
  const due = checkIns.splice(
    0,
    checkIns.findIndex(({ checkIn }) => checkIn.timeMs > timeMs),
  );
  const records = new Map(due.map(({ operator }) => [operator, emptyRecord(operator)]));
  for (const { operator, checkIn } of due) records.get(operator).checkIns.push(checkIn);
  return Promise.all(
    [...records].map(([id, record]) =>
      client.publishAsync(recordTopic('plant', id), JSON.stringify(record), { qos: 1, retain: true }),
    ),
  );
}

let agent;
let nowMs = START_MS;
const reached = (timeMs) => until(iso(timeMs), () => estimateMs >= timeMs, LONGEST_WAIT_MS);

async function reading(name, collects = false) {
  agent.send({ name: name?.replace(/\W+/g, '-'), collects });
  return (await once(agent, 'message'))[0];
}

/** Up to the first estimate of every console. */
async function start(name) {
  const probe = fileURLToPath(new URL('centre/probe.mjs', import.meta.url));
  const settings = { CLOCK_FROM_MS: nowMs, PROFILE_FOLDER: values.profiles && resolve(values.profiles) };
  agent = startAgent(join(folder, 'midwatch.yaml'), ['--expose-gc', '--import', probe], settings);
  const started = agent;
  started.exited.then(([code]) => {
    if (!started.killed) throw new Error(`The agent ended with ${code}:\n${started.log}`);
  });
  await reached(nowMs);
  const { cpuMs, residentMb, peakMb } = await reading(name);
  console.log(`${name}: ${cpuMs} ms of CPU; ${residentMb} MB, ${peakMb} at the peak`);
}

async function stop() {
  agent.kill();
  await agent.exited;
}

async function skipTo(timeMs, stepMs = STEP_MS) {
  while (nowMs < timeMs) {
    const houseworkMs = nowMs - ((nowMs - START_MS - 1000) % HOUR_MS) + HOUR_MS;
    nowMs = Math.min(timeMs, nowMs + stepMs, houseworkMs);
    await checkInUpTo(nowMs);
    agent.send({ stopAtMs: nowMs });
    await reached(nowMs);
  }
}

/** On the real clock. */
async function runMinute(name, fromMs) {
  await skipTo(fromMs);
  await reading();
  agent.send({ runFromMs: nowMs + 950 });
  nowMs += MINUTE_MS;
  await checkInUpTo(nowMs);
  await reached(nowMs);
  const { cpuMs } = await reading(name);
  nowMs += MINUTE_MS;
  agent.send({ stopAtMs: nowMs });
  console.log(`${name}: ${cpuMs} ms of CPU`);
  return cpuMs;
}

async function timeMinutes() {
  const hourMs = Math.ceil(nowMs / HOUR_MS) * HOUR_MS;
  const turn = await runMinute('The turn of the hour', hourMs - 20_000);
  const forecasts = await runMinute('A minute with forecasts', hourMs + 5 * MINUTE_MS - 20_000);
  const plain = await runMinute('Any other minute', hourMs + 7 * MINUTE_MS);
  console.log(`The mean over an hour: ${Math.round((turn + 11 * forecasts + 48 * plain) / 60)} ms of CPU a minute`);
}

async function timePage(name, path, body) {
  const origin = `http://127.0.0.1:${config.web.port}`;
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  await reading();
  const response = await fetch(origin + path, { headers: { origin, 'content-type': 'application/json' }, ...post });
  const answer = await response.text();
  const { cpuMs } = await reading(name);
  console.log(`${name}: ${cpuMs} ms of CPU, ${Math.round(answer.length / 1000)} kB`);
  if (!response.ok || /"missing":\[\{|did not answer/.test(answer)) faults.add(`${name}: ${answer.slice(-300)}`);
}

async function timeBoard() {
  // Longer steps outlast an estimate, and a report would list each as a gap.
  await skipTo(nowMs + 20 * MINUTE_MS, 80_000);
  const { operator, console: desk, startMs, endMs } = shifts.find((shift) => shift.startMs > nowMs);
  const week = new URLSearchParams({ from: iso(nowMs - 7 * DAY_MS), to: iso(nowMs) });
  const cover = new URLSearchParams({ start: iso(startMs), hours: 12, console: desk, for: operator });
  for (const page of ['setup', 'room', 'people', 'entries', 'learning', 'staffing'])
    await timePage(page, `/api/${page}`);
  for (const page of ['timeline', 'duties']) await timePage(page, `/api/${page}?operator=${operator}`);
  await timePage('cover', `/api/cover?${cover}`);
  await timePage('report on this shift', '/api/report?shift=this');
  await timePage('report on a week', `/api/report?${week}`);
  const absence = { action: 'absence', operator, type: 'sick', from: iso(startMs), to: iso(endMs), by: 'bench' };
  await timePage('an entry', '/api/entry', absence);
  await skipTo(nowMs + 1000);
  console.log(`The new estimates and forecasts after it: ${(await reading('after an entry')).cpuMs} ms of CPU`);
}

async function watchMemory(days) {
  const beganMs = nowMs;
  for (let part = 1; part <= Math.ceil(2 * days); part++) {
    await skipTo(beganMs + Math.min(part / 2, days) * DAY_MS);
    const { cpuMs, residentMb, peakMb, liveMb } = await reading('days', true);
    const day = ((nowMs - beganMs) / DAY_MS).toFixed(1);
    console.log(`Day ${day}: ${residentMb} MB, ${peakMb} at the peak, ${liveMb} live; ${cpuMs} ms of CPU`);
  }
}

console.log(`${consoles.length} consoles, ${shifts.length} shifts`);
await checkInUpTo(nowMs);
await start('The first start');
await until('the records', () => sharedRosters.size === 4 * consoles.length, LONGEST_WAIT_MS);
console.log(`Sharing the roster, once: ${(await reading('sharing')).cpuMs} ms of CPU`);
await stop();
// The hourly housekeeping counts from the start, and so falls at the turn of the hour.
nowMs += 1000;
await start('A later start');
if (values.parts.includes('board')) await timeBoard();
await watchMemory(Number(values.days));
// Last, so that they are those of an agent that has warmed up.
if (values.parts.includes('minutes')) await timeMinutes();
await stop();
await client.endAsync(true);
broker.kill();
conclude([...faults]);
