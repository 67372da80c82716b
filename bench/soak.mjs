// Usage: node bench/soak.mjs DATA_FOLDER (--days 30 | --minutes 30)
// Runs the real service with real speech and a board open in Chromium, and fails unless memory, handles and disk level off.
// With --days the clock runs a minute a tick through 12-hour shifts, with check-ins, learning and roster changes.
// Learning needs 17 days or more.
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { seededRandom } from '../dist/models/learning/random.js';
import { freePort } from '../testkit/free-port.mjs';
import { conclude, startRig, until } from './rig.mjs';
import { gaugesOf } from './soak/gauges.mjs';
import { openBoard, operatorPage, PASSWORD, PIN, SUPERVISOR } from './soak/pages.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { days: { type: 'string' }, minutes: { type: 'string' } },
});
const [dataFolder] = positionals;
if (!dataFolder || !(values.days ?? values.minutes)) {
  throw new Error('Usage: node bench/soak.mjs DATA_FOLDER (--days 30 | --minutes 30)');
}

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const SHIFT_MS = 12 * HOUR_MS;
/** One LibriSpeech chapter for each operator. */
const CHAPTERS = { 'op-1': '1188-133604', 'op-2': '2094-142345', 'op-3': '3729-6852', 'op-4': '8455-210777' };
const OPERATORS = Object.keys(CHAPTERS);
const ENROLMENT_SECONDS = 200;
const CALL_SECONDS = 130;
/** The shortest chapter is just under 300 s. */
const LATEST_CALL_SECONDS = 160;
/** At the least. The first example to learn from needs 90 s of speech. */
const WINDOWS_A_CALL = 60;
const CHECK_INS_A_SHIFT = 4;
/** As short as it can be, so that it acts. Learning needs the check-ins and duty of 30 shifts, and the enrolments. */
const RETENTION = {
  checkIns: '17d',
  duty: '17d',
  history: '1d',
  shifts: '14d',
  actionLog: '1d',
  voice: '2d',
};

const failures = new Set();
const latest = {};
const seen = { estimates: 0, raisedByCheckIn: 0, scoredByModel: 0, alarmEvents: 0, voiceStates: new Set() };
const rig = await startRig((kind, payload) => {
  latest[kind] = payload;
  if (kind === 'health' && payload.faults) failures.add(`a fault was raised: ${payload.detail}`);
  if (kind === 'alarm') seen.alarmEvents++;
  if (kind !== 'estimate') return;
  seen.estimates++;
  if (payload.checkInAdjustment > 0) seen.raisedByCheckIn++;
  if (payload.learnedAdjustment > 0) seen.scoredByModel++;
  seen.voiceStates.add(payload.voiceState);
});
const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const inRig = (...parts) => join(rig.folder, ...parts);
const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...args.map(String)]);
const iso = (timeMs) => new Date(timeMs).toISOString();

function configure(audio, settings) {
  rig.configure({
    roster: { file: 'roster.csv' },
    operators: OPERATORS.map((id) => ({ id, voice: true })),
    consoles: [{ id: 'desk-1', audio }],
    commands: { allow: ['sign-in', 'sign-out', 'acknowledge'] },
    hours: { rules: 'us-pipeline' },
    web: { port },
    ...settings,
  });
  rig.midwatch(['account', 'add', SUPERVISOR, '--supervisor'], PASSWORD);
}

async function start(env) {
  const probe = fileURLToPath(new URL('soak/probe.mjs', import.meta.url));
  const agent = rig.startAgent(['--expose-gc', '--import', probe], env);
  agent.exited.then(([code]) => {
    if (!agent.killed) throw new Error(`The agent ended with ${code}:\n${agent.log}`);
  });
  await until('the start', () => latest.estimate && agent.log.includes('"Started"'));
  const board = await openBoard(origin, failures);
  return { agent, board, gauges: gaugesOf(agent, board, inRig('state')) };
}

/** Two days, two nights and four off. Every fifth shift is handed, at short notice, to someone who is off. */
const isHandedOver = (shift) => shift % 5 === 4;
const plannedFor = (shift) => OPERATORS.at((Math.floor(shift / 4) - (shift & 1)) % 4);
const restedAt = (shift) => OPERATORS[(Math.floor(shift / 4) + (shift % 4 < 2 ? 1 : 2)) % 4];
const workedBy = (shift) => (isHandedOver(shift) ? restedAt : plannedFor)(shift);

/** As it stands just before the shift `next`: two weeks back, and a month ahead. */
function writeRoster(firstMs, next) {
  const rows = ['operator,start,end,console'];
  for (let shift = next - 28; shift < next + 60; shift++) {
    const startMs = firstMs + shift * SHIFT_MS;
    rows.push(`${(shift <= next ? workedBy : plannedFor)(shift)},${iso(startMs)},${iso(startMs + SHIFT_MS)},desk-1`);
  }
  writeFileSync(inRig('roster.csv'), rows.join('\n'));
}

function recordCall(operator, fromSeconds, seconds, tempo = 1) {
  const chapter = join(dataFolder, `speech/speakers/librispeech/${CHAPTERS[operator]}.opus`);
  ffmpeg('-ss', fromSeconds, '-i', chapter, '-af', `atempo=${tempo}`, '-t', seconds, '-ar', 16_000, inRig('call.wav'));
  return inRig('call.wav');
}

async function soakDays(days) {
  // Enrolment is dated by the real clock, and must come first.
  const firstMs = Date.parse(`${iso(Date.now() + 24 * HOUR_MS).slice(0, 10)}T06:00Z`);
  writeRoster(firstMs, 0);
  mkdirSync(inRig('calls'));
  configure({ type: 'folder', path: 'calls', settleFor: '1s', noDataAfter: '1d' }, { retention: RETENTION });
  for (const id of OPERATORS) {
    rig.midwatch(['account', 'add', id], PIN);
    rig.midwatch(['enrol', '--operator', id, '--console', 'desk-1', recordCall(id, 0, ENROLMENT_SECONDS)]);
  }
  const { agent, board, gauges } = await start({ CLOCK_FROM_MS: firstMs });
  const done = { windows: 0, checkIns: 0, rosterChanges: 0 };
  const random = seededRandom(1);
  let nowMs = firstMs;
  let rosterLoads = 0;
  agent.stderr.on('data', (text) => {
    if (text.includes('Roster loaded')) rosterLoads++;
  });

  function runUntil(timeMs) {
    nowMs = timeMs;
    agent.send({ runUntilMs: timeMs });
    return until(iso(timeMs), () => Date.parse(latest.estimate.time) >= timeMs);
  }

  async function command(action, operator) {
    const id = `${action}-${nowMs}`;
    rig.command({ action, operator, id, time: iso(nowMs) });
    await until(`the ${action}`, () => latest.reply?.id === id);
    if (operator && !latest.reply.accepted) failures.add(`a ${action} was refused: ${latest.reply.reason}`);
  }

  async function talk(operator, tempo) {
    const call = inRig('calls', `${iso(nowMs - 10 * MINUTE_MS).replace(/[-:]|\.000/g, '')}.wav`);
    renameSync(recordCall(operator, LATEST_CALL_SECONDS * random(), CALL_SECONDS, tempo), call);
    // The clock must move for the count to show.
    for (const giveUpMs = nowMs + 1.5 * HOUR_MS; latest.estimate.voiceWindows < WINDOWS_A_CALL; await sleep(1000)) {
      if (nowMs > giveUpMs) throw new Error(`${call} was not scored: ${JSON.stringify(latest.estimate)}`);
      await runUntil(nowMs + MINUTE_MS);
    }
    return call;
  }

  /** Slow speech goes with high ratings and slow reactions, so that there is a link to learn. It is planted. */
  async function checkIns(operator, startMs, isTired) {
    const checkIn = await operatorPage(origin, operator);
    const [fellAsleep, woke] = [-9, -2].map((hours) => iso(startMs + hours * HOUR_MS));
    const sleeps = [{ fellAsleep: fellAsleep.slice(11, 16), woke: woke.slice(11, 16), wokeOn: woke.slice(0, 10) }];
    for (let count = 0; count < CHECK_INS_A_SHIFT; count++, done.checkIns++) {
      const responsesMs = Array.from({ length: 45 }, () => (isTired ? 280 : 230) + 60 * random());
      await checkIn({
        kss: (isTired ? 7 : 3) + Math.round(random()),
        reaction: { device: 'desk', responsesMs },
        ...(count === 0 && { sleeps }),
      });
      await runUntil(nowMs + 10 * MINUTE_MS);
    }
  }

  for (let shift = 0; shift < 2 * days; shift++) {
    const [operator, startMs, isTired] = [workedBy(shift), firstMs + shift * SHIFT_MS, random() < 0.4];
    // Nobody has signed in yet, so only the roster can say who is here.
    await runUntil(startMs + 5 * MINUTE_MS);
    if (latest.estimate.operator !== operator) failures.add(`the roster was not followed in shift ${shift}`);
    else if (isHandedOver(shift)) done.rosterChanges++;
    await command('acknowledge');
    await command('sign-in', operator);
    const loadsBefore = rosterLoads;
    if (isHandedOver(shift + 1)) writeRoster(firstMs, shift + 1);
    await runUntil(startMs + (1 + (shift % 7)) * HOUR_MS);
    const call = await talk(operator, isTired ? 0.8 : 1);
    await checkIns(operator, startMs, isTired);
    done.windows += latest.estimate.voiceWindows;
    await board.showsAtWork(operator);
    await board.openView(shift);
    await runUntil(startMs + SHIFT_MS - 10 * MINUTE_MS);
    if (isHandedOver(shift + 1)) await until('the roster to be read', () => rosterLoads > loadsBefore);
    if (shift % 2 === 1) await gauges.sample(`day ${(shift + 1) / 2}`);
    await runUntil(startMs + SHIFT_MS - MINUTE_MS);
    await command('sign-out', operator);
    rmSync(call);
  }

  const { standings } = (await board.read('/api/learning')).data;
  console.log(`\n${done.windows} windows of speech, ${done.checkIns} check-ins, ${done.rosterChanges} roster changes`);
  for (const { output, state, examples, tests } of standings) {
    console.log(`${output}: ${state}, with ${examples} examples, after ${tests} tests`);
  }
  const proofs = {
    'raised by a check-in': seen.raisedByCheckIn,
    'raised by a model learned in the run': seen.scoredByModel,
  };
  for (const [what, estimates] of Object.entries(proofs)) {
    console.log(`${estimates} estimates were ${what}`);
    if (estimates === 0) failures.add(`no estimate was ${what}`);
  }
  return { agent, board, grown: gauges.judge() };
}

async function soakMinutes(minutes) {
  writeRoster(Date.now() - HOUR_MS, 0);
  const sitting = join(dataFolder, 'speech/long/kathleen/kathleen-20200621T0013Z.opus');
  ffmpeg('-i', sitting, '-ac', 1, '-ar', 16_000, '-f', 's16le', inRig('speech.raw'));
  configure({ type: 'command', command: ['sh', '-c', 'while cat speech.raw; do :; done'] });
  const { agent, board, gauges } = await start();
  for (let minute = 1; minute <= minutes; minute++) {
    await board.openView(minute);
    await sleep(MINUTE_MS);
    await gauges.sample(`minute ${minute}`);
  }
  console.log(`\n${latest.estimate.voiceWindows} windows of speech`);
  // Nothing is old enough to be forgotten yet, so the disk is judged only over days.
  return { agent, board, grown: gauges.judge(['diskMb']) };
}

const { agent, board, grown } = await (values.days ? soakDays(+values.days) : soakMinutes(+values.minutes));
console.log(`${seen.estimates} estimates, ${seen.alarmEvents} alarm events, ${board.updates()} updates of the board`);
if (!seen.voiceStates.has('scoring')) failures.add('the voice was never scored');
await board.close();
agent.kill();
const [exitCode] = await agent.exited;
await rig.stop();
if (exitCode !== 0) failures.add(`the agent stopped with code ${exitCode}`);
conclude([...failures, ...grown]);
