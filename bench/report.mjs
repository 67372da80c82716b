// Times `midwatch report` over a year of 30 people at 6 consoles, with the agent stopped and then running.
// node bench/report.mjs [FOLDER]   The state is made up, and is left in FOLDER if one is given.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { loadConfig } from '../dist/config/load-config.js';
import { createLogger } from '../dist/log.js';
import { keepHouse } from '../dist/site/housekeeping.js';
import { buildParts } from '../dist/site/parts.js';
import { Database } from '../dist/store/database.js';
import { gatherRows } from '../dist/store/records/gather-rows.js';
import { freePort } from '../testkit/free-port.mjs';

const CLI = new URL('../dist/cli/main.js', import.meta.url).pathname;
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const CREWS = ['A', 'B', 'C', 'D', 'E'];
const DESKS = [1, 2, 3, 4, 5, 6];
const folder = process.argv[2] ?? mkdtempSync(join(tmpdir(), 'midwatch-report-'));
const endMs = Math.floor(Date.now() / DAY) * DAY;
const startMs = endMs - 365 * DAY;
const iso = (timeMs) => new Date(timeMs).toISOString();

/** Two days, two nights and six off. */
const shifts = Array.from({ length: 2 * 385 }, (_, half) => {
  const crew = CREWS[(Math.floor(half / 4) + (half % 2) * 4) % 5];
  const fromMs = startMs - 10 * DAY + 6 * HOUR + half * 12 * HOUR;
  return DESKS.map((desk) => ({
    operator: `${crew}${desk}`,
    console: `desk-${desk}`,
    fromMs,
    isNight: half % 2 === 1,
  }));
}).flat();

mkdirSync(folder, { recursive: true });
const file = join(folder, 'agent.yaml');
const rows = shifts.map(({ operator, console, fromMs }) => [operator, iso(fromMs), iso(fromMs + 12 * HOUR), console]);
writeFileSync(join(folder, 'roster.csv'), ['operator,start,end,console', ...rows].join('\n'));
writeFileSync(
  file,
  JSON.stringify({
    site: { id: 'plant', timezone: 'UTC' },
    stateDir: 'state',
    embeddedBroker: { port: await freePort() },
    roster: { file: 'roster.csv' },
    hours: { rules: 'us-pipeline' },
    operators: CREWS.flatMap((crew) =>
      DESKS.map((desk) => ({ id: `${crew}${desk}`, name: `Controller ${crew}${desk}`, crew })),
    ),
    consoles: DESKS.map((desk) => ({ id: `desk-${desk}` })),
  }),
);

const config = await loadConfig(file);
const log = createLogger('error');
const database = Database.open(config.stateDir);
const { duty, stores } = buildParts({ config, database, names: gatherRows(database, config), graphId: '', log });

/** A point every five minutes and a sign-in for each shift; one in 40 runs 3 h over, and alarms. */
function work({ operator, console, fromMs, isNight }, index) {
  const untilMs = fromMs + (index % 40 === 0 ? 15 : 12) * HOUR;
  for (let timeMs = fromMs; timeMs < untilMs; timeMs += 5 * MINUTE) {
    const kss = Math.round(10 * (3.5 + ((isNight ? 4 : 1.5) * (timeMs - fromMs)) / (12 * HOUR))) / 10;
    const level = kss >= 8 ? 'severe' : kss >= 7 ? 'high' : kss >= 6 ? 'elevated' : 'normal';
    const point = [
      console,
      operator,
      timeMs,
      timeMs + 5 * MINUTE,
      timeMs,
      level,
      'good',
      kss,
      kss - 1,
      9,
      kss,
      kss,
      0,
      'awake 14 h (assumed); body clock low; schedule only',
    ];
    database.write(`INSERT INTO history VALUES (${point.map(() => '?')})`, ...point);
  }
  stores.signIns.add({ operator, console, startMs: fromMs, endMs: untilMs, signedOut: true, joined: true });
  if (index % 40 !== 0) return;
  const raisedMs = fromMs + 14 * HOUR;
  const states = ['normal', 'unacknowledged', 'acknowledged', 'normal'];
  for (const [step, afterMs] of [0, (index % 13) * MINUTE, HOUR].entries()) {
    const alarm = {
      alarm: `hours/${operator}`,
      type: 'hours',
      severity: 'alarm',
      priority: 'medium',
      message: 'Over the limit.',
    };
    const change = {
      time: iso(raisedMs + afterMs),
      since: iso(raisedMs),
      previousState: states[step],
      state: states[step + 1],
    };
    const entry = { ...alarm, ...change, operator, console, condition: step < 2, by: 'lead-1', note: null };
    stores.actions.add({ timeMs: raisedMs + afterMs, console, operator, kind: 'alarm', entry });
  }
}

for (let fromMs = startMs; fromMs < endMs; fromMs += 5 * DAY) {
  const nowMs = fromMs + 5 * DAY;
  await duty.plan.load({ startMs: nowMs, endMs: nowMs });
  database.transaction(() => {
    for (const [index, shift] of shifts.entries())
      if (shift.fromMs >= fromMs && shift.fromMs < nowMs) work(shift, index);
  });
  await keepHouse({ ...duty, entries: stores.entries, database }, nowMs, log);
}
const beganMs = performance.now();
await keepHouse({ ...duty, entries: stores.entries, database }, endMs, log);
const passMs = performance.now() - beganMs;
const [{ bytes, count }] = database.all('SELECT sum(length(record)) AS bytes, count(*) AS count FROM shift_summaries');
database.close();
console.log(`${count} summaries of ${Math.round(bytes / count)} bytes; the hourly pass takes ${Math.round(passMs)} ms`);

function timeReports(how) {
  for (const format of ['html', 'csv', 'json']) {
    const out = join(folder, `year.${format}`);
    const beganMs = performance.now();
    execFileSync(
      process.execPath,
      [CLI, 'report', '-c', file, '--from', iso(startMs), '--to', iso(endMs), '--out', out],
      { stdio: 'pipe' },
    );
    console.log(
      `${how}, ${format}: ${((performance.now() - beganMs) / 1000).toFixed(2)} s, ${Math.round(statSync(out).size / 1000)} kB`,
    );
  }
}

timeReports('stopped');
const agent = spawn(process.execPath, [CLI, 'run', '-c', file], { stdio: ['ignore', 'ignore', 'pipe'] });
for await (const chunk of agent.stderr.iterator({ destroyOnReturn: false }))
  if (`${chunk}`.includes('"Started"')) break;
agent.stderr.resume();
await setTimeout(3000);
try {
  timeReports('running');
} finally {
  agent.kill();
  await once(agent, 'exit');
}
if (!process.argv[2]) rmSync(folder, { recursive: true });
