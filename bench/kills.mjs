// Usage: node bench/kills.mjs [--kills 200] [--seed 1]
// Ends a busy agent with SIGKILL at random moments, a quarter of them while it starts, and checks what is left.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { childrenOf, conclude, DEMO_SPEECH, startRig, until } from './rig.mjs';

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const COMMAND_EVERY_MS = 20;
/** Long enough for a few windows of speech. */
const LONGEST_LIFE_MS = 5000;

const failures = new Set();
const committed = new Set();
let estimates = 0;
let windows = 0;
let alarmSince;

function checkEstimate({ voiceWindows, level, quality }) {
  if (voiceWindows < windows) failures.add(`the count of voice windows fell from ${windows} to ${voiceWindows}`);
  if (level === 'normal' && quality !== 'good') failures.add(`"normal" went out with the quality ${quality}`);
  windows = voiceWindows;
  estimates++;
}

/** Nobody acknowledges the alarm of the first run's dead feed, so it must stand throughout. */
function checkAlarms({ alarms }) {
  const since = alarms.find(({ type }) => type === 'feed')?.since;
  if (alarmSince && since !== alarmSince) failures.add('an open alarm was forgotten');
  alarmSince ??= since;
}

const rig = await startRig((kind, payload) => {
  if (kind === 'estimate') checkEstimate(payload);
  if (kind === 'alarms') checkAlarms(payload);
  if (kind === 'alarm' || (kind === 'reply' && payload.accepted)) committed.add(payload.id);
});
const hour = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const shifts = [-168, -1, 168].map((hours) => `op-17,${hour(hours)},${hour(hours + 8)}`);
writeFileSync(join(rig.folder, 'roster.csv'), ['operator,start,end', ...shifts].join('\n'));
const listenTo = (audio) =>
  rig.configure({
    roster: { file: 'roster.csv' },
    operators: [{ id: 'op-17', voice: true }],
    consoles: [{ id: 'desk-1', audio }],
    commands: { allow: ['sign-in'] },
    alarms: { faultDelay: '0s' },
  });

let sent = 0;
const commands = setInterval(
  () => rig.command({ action: 'sign-in', operator: 'op-17', id: `command-${sent++}`, time: new Date().toISOString() }),
  COMMAND_EVERY_MS,
);

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const orphans = [];

async function startAndKill(lifetime) {
  const agent = rig.startAgent();
  await Promise.race([lifetime(() => until('the start', () => agent.log.includes('"Started"'))), agent.exited]);
  if (agent.exitCode !== null) throw new Error(`The agent did not start again:\n${agent.log}`);
  orphans.push(...childrenOf(agent.pid));
  agent.kill('SIGKILL');
  await agent.exited;
}

let startUpMs;
listenTo({ type: 'command', command: ['false'] });
await startAndKill(async (started) => {
  const beganMs = performance.now();
  await started();
  startUpMs = performance.now() - beganMs;
  await until('the alarm', () => alarmSince);
});

execFileSync('ffmpeg', ['-v', 'error', '-i', DEMO_SPEECH, ...'-t 60 -ar 16000 -f s16le speech.raw'.split(' ')], {
  cwd: rig.folder,
});
listenTo({ type: 'command', command: ['cat', 'speech.raw'] });
const shares = fc.sample(fc.noBias(fc.nat(1000)), { numRuns: Number(values.kills), seed: Number(values.seed) });
for (const [index, thousandths] of shares.entries()) {
  await startAndKill(async (started) => {
    if (index % 4 === 0) return sleep((startUpMs * thousandths) / 1000);
    await started();
    return sleep((LONGEST_LIFE_MS * thousandths) / 1000);
  });
}

await startAndKill(async () => {
  const before = windows;
  await until('speech to be scored again', () => windows > before);
});
clearInterval(commands);
await rig.stop();
await until('the children of killed agents to end', () => !orphans.some(isRunning), 60_000);

const log = rig.midwatch(['log']);
const logged = new Set(
  log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).id),
);
const lost = [...committed].filter((id) => !logged.has(id));
if (lost.length > 0) failures.add(`${lost.length} confirmed commands or alarm events were lost`);
const state = new DatabaseSync(join(rig.folder, 'state/midwatch.db'));
if (state.prepare('PRAGMA integrity_check').get().integrity_check !== 'ok') failures.add('the state is damaged');
console.log(
  `${values.kills} kills: ${estimates} estimates, ${windows} voice windows, ${orphans.length} children ended, ` +
    `${committed.size} commands and alarm events confirmed, ${lost.length} lost`,
);
conclude([...failures]);
