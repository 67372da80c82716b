// One console on `midwatch run` with the default encoder: its start, its memory in speech, and its cost when quiet.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connect } from 'mqtt';
import { startEmbeddedBroker } from '../../dist/mqtt/embedded-broker.js';
import { familyUsage, printTable, rounded, total } from './figures.mjs';
import { HISS_PEAK, radioSettings, startRadio } from './radio.mjs';
import { speechOf } from './speech.mjs';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const TALKING_MS = 20_000;
/** Long enough for the encoder's process to have ended. */
const SETTLING_MS = 310_000;
/** arecord's usual period. */
const PERIOD_MS = 125;

/** Stands in for a sound card: 16 kHz samples through a pipe, speech while `talkShare` is 1 and room noise after. */
async function startMicrophone(fifo, speechFolder) {
  const speech = await speechOf(speechFolder, 30);
  const pipe = createWriteStream(fifo).on('error', () => {});
  let position = 0;
  const timer = setInterval(() => {
    const sample = () =>
      microphone.talkShare * speech[position++ % speech.length] + HISS_PEAK * (2 * Math.random() - 1);
    pipe.write(Buffer.from(Int16Array.from({ length: 16 * PERIOD_MS }, () => 32_000 * sample()).buffer));
  }, PERIOD_MS);
  const microphone = { talkShare: 1, stop: () => clearInterval(timer) };
  return microphone;
}

async function run(name, { seconds, scratch }, feed, audio) {
  const { embeddedBroker, ...settings } = await radioSettings(1, join(scratch, name));
  if (audio) settings.consoles[0].audio = audio;
  const broker = await startEmbeddedBroker(0);
  const file = join(scratch, `${name}.yaml`);
  writeFileSync(file, JSON.stringify({ ...settings, mqtt: { url: broker.url } }));
  const subscriber = connect(broker.url);
  await subscriber.subscribeAsync(['midwatch/bench/+/estimate', 'midwatch/bench/+/health']);

  const beganMs = performance.now();
  const seen = {};
  subscriber.on('message', (topic, text) => {
    const { encoder, voiceWindows } = JSON.parse(text);
    if (encoder === 'ready') seen.readyMs ??= performance.now();
    if (!topic.endsWith('estimate')) return;
    seen.estimateMs ??= performance.now();
    seen.voiceWindows = voiceWindows;
  });
  const agent = spawn(process.execPath, [CLI, 'run', '-c', file], { stdio: 'inherit' });
  await sleep(TALKING_MS);
  feed.talkShare = 0;
  const talking = familyUsage(agent.pid);
  await sleep(SETTLING_MS);
  const before = familyUsage(agent.pid);
  await sleep(1000 * seconds);
  const after = familyUsage(agent.pid);
  agent.kill();
  await once(agent, 'exit');
  feed.stop();
  await subscriber.endAsync();
  await broker.stop();

  return {
    'first estimate, s': rounded((seen.estimateMs - beganMs) / 1000, 2),
    'encoder ready, s': rounded((seen.readyMs - beganMs) / 1000, 2),
    windows: seen.voiceWindows,
    'quiet, % of a core': rounded((total(after, 'cpuMs') - total(before, 'cpuMs')) / seconds / 10, 2),
    'quiet, MB': Math.round(total(after, 'megabytes')),
    'talking, MB': Math.round(total(talking, 'megabytes')),
    'talking, less files, MB': Math.round(total(talking, 'ownMegabytes')),
  };
}

export async function measure(options) {
  const fifo = join(options.scratch, 'samples');
  execFileSync('mkfifo', [fifo]);
  const piped = run('pipe', options, await startMicrophone(fifo, options.speech), {
    type: 'command',
    command: ['cat', fifo],
  });
  // Side by side to save time, but started apart.
  await sleep(5000);
  const line = run('rtp', options, await startRadio(1, options.speech, 1));
  printTable('One console', { 'microphone, through a pipe': await piped, 'RTP that never stops': await line });
}
