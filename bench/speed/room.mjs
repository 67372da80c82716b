// Many RTP channels on one agent, each talking a quarter of the time. The sender and a subscriber share its cores.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'mqtt';
import { decodePcm } from '../../dist/audio/pcm.js';
import { createResampler } from '../../dist/audio/resampler.js';
import { makeConfig } from '../../dist/config/load-config.js';
import { ECAPA_MODEL, modelPaths } from '../../dist/inference/catalogue.js';
import { openEncoder } from '../../dist/inference/encoder.js';
import { writeAtomically } from '../../dist/inference/files.js';
import { buildEcapa } from '../../dist/inference/speaker/ecapa.js';
import { summariseVoice } from '../../dist/models/voice/baseline-entry.js';
import { SpeechWindower } from '../../dist/models/voice/speech-windower.js';
import { BaselineStore } from '../../dist/store/baseline-store.js';
import { Database } from '../../dist/store/database.js';
import { seededEcapa, sha256Of } from '../../testkit/reference/seeded-speakers.mjs';
import { familyUsage, printTable, quantile, rounded, total } from './figures.mjs';
import { radioSettings, radioSpeech, startRadio } from './radio.mjs';

const WARM_UP_MS = 15_000;
const LAST_ESTIMATES_MS = 3000;

async function installSeededEcapa(folder) {
  const graph = buildEcapa(seededEcapa(), 'int8');
  const paths = modelPaths(folder, ECAPA_MODEL);
  await writeAtomically(paths.graph, [graph]);
  await writeAtomically(paths.graphChecksum, [Buffer.from(sha256Of(graph))]);
}

/** Gives every operator a baseline, from the speech that their line will carry. */
async function enrolAll(settings, speech, folder) {
  const encoder = await openEncoder(makeConfig(settings).encoder, folder);
  const narrow = decodePcm(await radioSpeech(speech), { encoding: 'mulaw', channels: 1, channel: 0 });
  const events = new SpeechWindower().push({ startMs: 0, afterGap: true, samples: createResampler(8000).push(narrow) });
  const windows = [];
  for (const window of events.filter(({ kind }) => kind === 'window'))
    windows.push({ ...window, embedding: await encoder.embed(window.samples) });
  const summary = summariseVoice(windows);
  const database = Database.open(settings.stateDir);
  const baselines = new BaselineStore(database, encoder.graphId);
  for (const { id, operator } of settings.consoles) baselines.enrol({ operator, console: id }, summary, Date.now());
  database.close();
}

async function run(channels, { speech, seconds, encoder, enrolled, scratch }, env) {
  const settings = { ...(await radioSettings(channels, join(scratch, `state-${channels}`))), encoder };
  if (enrolled) await enrolAll(settings, speech, env.MIDWATCH_MODEL_DIR);
  const agent = fork(new URL('room-agent.mjs', import.meta.url), [JSON.stringify(settings)], { env });
  const arrivedMs = new Map();
  const health = new Map();
  const scoring = new Set();
  const subscriber = connect(`mqtt://127.0.0.1:${settings.embeddedBroker.port}`).on('error', () => {});
  subscriber.subscribe(['midwatch/bench/+/estimate', 'midwatch/bench/+/health']).on('message', (topic, text) => {
    const payload = JSON.parse(text);
    if (topic.endsWith('health')) health.set(payload.console, payload);
    else arrivedMs.set(`${payload.console} ${payload.heartbeat}`, Date.now());
    if (payload.voiceState === 'scoring') scoring.add(payload.console);
  });
  while (health.get('desk-0')?.encoder !== 'ready') await sleep(100);
  const radio = await startRadio(channels, speech, 0.25);

  await sleep(WARM_UP_MS);
  agent.send('begin');
  const before = familyUsage(agent.pid);
  await sleep(1000 * seconds);
  const after = familyUsage(agent.pid);
  await sleep(LAST_ESTIMATES_MS);
  agent.send('report');
  const [{ windows: all, gapsAtMs, delayMs }] = await once(agent, 'message');
  radio.stop();
  await subscriber.endAsync();
  agent.disconnect();
  await once(agent, 'exit');

  const windows = all.filter(({ closedMs }) => closedMs >= WARM_UP_MS && closedMs < WARM_UP_MS + 1000 * seconds);
  function latencyFrom(moment) {
    const arrivalMs = ({ console, heartbeat }) => arrivedMs.get(`${console} ${heartbeat}`) ?? Infinity;
    const latenciesMs = windows.map((window) => arrivalMs(window) - radio.audioBeganMs - window[moment]);
    return [0.5, 0.99].map((share) => Math.round(quantile(latenciesMs, share))).join(', ');
  }
  const percentOfCore = (member) => rounded((after[member].cpuMs - before[member].cpuMs) / seconds / 10);
  const hopsSeconds = [...health.values()].map(({ hopSeconds }) => hopSeconds);
  return {
    windows: windows.length,
    dropped: windows.filter(({ lost }) => lost).length,
    'gaps in the audio, while warming up and after': [true, false]
      .map((isEarly) => gapsAtMs.filter((atMs) => atMs < WARM_UP_MS === isEarly).length)
      .join(', '),
    'consoles that are scoring': scoring.size,
    'hop, s': `${Math.min(...hopsSeconds)} to ${Math.max(...hopsSeconds)}`,
    'window closed to subscriber, median and p99 ms': latencyFrom('closedMs'),
    'last sample to subscriber, median and p99 ms': latencyFrom('spokenMs'),
    'event-loop delay, p99 and longest ms': `${rounded(delayMs.p99)}, ${rounded(delayMs.max)}`,
    'agent, % of a core': percentOfCore(0),
    'encoder, % of a core': percentOfCore(1),
    'memory, MB': Math.round(total(after, 'megabytes')),
  };
}

export async function measure(options) {
  const { channels, encoder, scratch } = options;
  const isSeeded = encoder === 'ecapa';
  if (isSeeded) await installSeededEcapa(scratch);
  const env = { ...process.env, ...(isSeeded && { MIDWATCH_MODEL_DIR: scratch }) };
  const rows = {};
  for (const count of channels) {
    for (const [name, value] of Object.entries(await run(Number(count), options, env))) {
      rows[name] = { ...rows[name], [`${count} channels`]: value };
    }
  }
  printTable(`A room on ${encoder}${isSeeded ? ', with seeded weights' : ''}`, rows);
}
