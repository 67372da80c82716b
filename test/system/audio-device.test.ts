import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { type DeviceSourceOptions, deviceSource } from '../../src/streams/sources/device.js';
import { decoded } from '../audio/support.js';
import { eventually, isRunning, listen } from '../streams/sources/support.js';
import { converted, ffmpeg, stereoSpeech } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/folders.js';

// The waits between restarts have a test of their own.
vi.mock('../../src/models/back-off.js', () => ({ backOffMs: () => 100 }));

afterEach(() => void vi.unstubAllEnvs());

/** Makes ALSA's file plugin the only sound card, under the name `card`. */
function installCard(audio: Uint8Array) {
  const folder = scratchFolder({ 'audio.raw': audio });
  const card = `pcm.card { type file; slave.pcm { type null }; file "/dev/null"; infile "${folder}/audio.raw"; format raw }`;
  writeFileSync(join(folder, 'alsa.conf'), card);
  vi.stubEnv('ALSA_CONFIG_PATH', join(folder, 'alsa.conf'));
  vi.stubEnv('AUDIODRIVER', 'alsa');
  return join(folder, 'alsa.conf');
}

describe.each(['arecord', 'sox'] as const)('%s', (recorder) => {
  const record = (options: Partial<DeviceSourceOptions> = {}) =>
    listen(
      deviceSource({
        device: 'card',
        recorder,
        sampleRateHz: 8000,
        channels: 2,
        channel: 1,
        noDataAfterMs: 1500,
        ...options,
      }),
    );
  const recorderPid = () => Number(execFileSync('pgrep', ['-P', `${process.pid}`, '-x', recorder]));

  test('gives the chosen channel sample for sample, at real-time pace', async () => {
    const speech = stereoSpeech();
    installCard(ffmpeg(speech, '-f s16le -'));
    const beganMs = performance.now();
    const feed = record();
    await feed.untilSamples(16_000);
    expect(performance.now() - beganMs).toBeGreaterThan(850);
    expect(feed.faults()).toEqual([]);
    expect(feed.samples().subarray(0, 16_000)).toEqual((await decoded(speech, 1)).samples.subarray(0, 16_000));
  });

  test('keeps the channels of a four-channel card apart, and its digital silence exact', async () => {
    installCard(Buffer.from('0010002000300000'.repeat(48_000), 'hex'));
    const [third, fourth] = [2, 3].map((channel) => record({ sampleRateHz: 16_000, channels: 4, channel }));
    await Promise.all([third!.untilSamples(3200), fourth!.untilSamples(3200)]);
    expect(new Set(third!.samples().subarray(0, 3200))).toEqual(new Set([0.375]));
    expect(new Set(fourth!.samples().subarray(0, 3200))).toEqual(new Set([0]));
  });

  test.each([
    ['SIGKILL', 'was killed by SIGKILL'],
    ['SIGSTOP', 'gave no audio for 1.5 s'],
  ])('after %s shows a fault, heals, and leaves no process', async (signal, cause) => {
    installCard(Buffer.alloc(4_000_000));
    const feed = record({ sampleRateHz: 48_000 });
    await feed.untilSamples(1);
    const first = recorderPid();
    process.kill(first, signal);
    await feed.untilRuns(2);
    expect(feed.faults()).toEqual([expect.stringContaining(cause)]);
    expect(isRunning(first)).toBe(false);

    const second = recorderPid();
    process.kill(second, 'SIGSTOP');
    feed.subscription.unsubscribe();
    await eventually(() => expect(isRunning(second)).toBe(false));
  });

  test('takes up a device that comes late, and again after it has vanished', async () => {
    const card = installCard(Buffer.alloc(4_000_000));
    renameSync(card, `${card}.away`);
    const feed = record({ sampleRateHz: 48_000 });
    await feed.untilFaults(1);
    renameSync(`${card}.away`, card);
    await feed.untilRuns(1);
    const { length } = feed.faults();
    renameSync(card, `${card}.away`);
    process.kill(recorderPid(), 'SIGKILL');
    await feed.untilFaults(length + 2);
    expect(feed.faults().at(-1)).toMatch(/exited with code.*plugged in/);
    renameSync(`${card}.away`, card);
    await feed.untilRuns(2);
  });

  test('passes on its own words about a device that does not exist', async () => {
    installCard(Buffer.alloc(0));
    const feed = record({ device: 'unplugged' });
    await feed.untilFaults(1);
    expect(feed.faults()[0]).toMatch(/exited with code \d, saying ".*Unknown PCM unplugged.*plugged in/);
  });
});

test('a card that only does 48 kHz is heard right at the default rate', async () => {
  const speech = converted(stereoSpeech(), '-ar 48000', 'speech.wav');
  // ALSA's share plugin holds to one rate as dsnoop does, but cannot be read from. So it answers the question, and the
  // file plugin gives the samples, which it does whatever rate is asked for.
  appendFileSync(
    installCard(ffmpeg(speech, '-f s16le -')),
    `
    pcm.nothing { type null }
    pcm.fixed { type share; slave { pcm nothing; rate 48000; channels 2 } bindings { 0 0 1 1 } }`,
  );
  const arecord = execFileSync('which', ['arecord'], { encoding: 'utf8' }).trim();
  const bin = scratchFolder({
    arecord: `#!/bin/sh\nulimit -c 0\ncase "$*" in *"-r 48000"*) exec ${arecord} "$@";; esac\nexec ${arecord} "$@" -D fixed`,
  });
  chmodSync(join(bin, 'arecord'), 0o755);
  vi.stubEnv('PATH', bin);
  const format = { sampleRateHz: 16_000, channels: 2, channel: 1, noDataAfterMs: 5000 };
  const feed = listen(deviceSource({ device: 'card', recorder: 'arecord', ...format }));
  await feed.untilSamples(16_000);
  expect(feed.faults()).toEqual([]);
  expect(feed.samples().subarray(0, 16_000)).toEqual((await decoded(speech, 1)).samples.subarray(0, 16_000));
});
