import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replay } from '../../src/cli/replay/replay.js';
import { makeConfig } from '../../src/config/load-config.js';
import { wav } from '../audio/support.js';
import { stubEnv } from '../inference/support.js';
import { jsonLines, midwatch } from '../support/cli.js';
import { at, firstNight, silentLog } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { writeConfig } from '../support/service.js';
import { syntheticSpeech } from '../support/synthetic-speech.js';

const speech = syntheticSpeech({ seconds: 50 });
const estimatesIn = (stdout: string) =>
  jsonLines(stdout)
    .filter(({ topic }) => topic.endsWith('/estimate'))
    .map(({ payload }) => payload);

async function replayFile(bytes: Uint8Array | string | undefined, ...flags: string[]) {
  const folder = scratchFolder({ 'roster.csv': firstNight(), ...(bytes === undefined ? {} : { 'call.wav': bytes }) });
  const common = ['--roster', join(folder, 'roster.csv'), '--start', '2027-01-05T05:00', '--timezone', 'UTC'];
  return midwatch(['replay', join(folder, 'call.wav'), ...common, ...flags], { MIDWATCH_MODEL_DIR: folder });
}

describe('midwatch replay', () => {
  it('needs no config, and reports from the first second to the last', async () => {
    const { code, stdout } = await replayFile(wav(speech), '--format', 'json');
    const estimates = estimatesIn(stdout);
    expect(code).toBe(0);
    expect(estimates[0]).toMatchObject({
      time: '2027-01-05T05:00:00Z',
      operator: 'op-17',
      level: 'elevated',
      voiceWindows: 0,
    });
    expect(estimates.at(-1)).toMatchObject({
      time: '2027-01-05T05:00:50Z',
      voiceState: 'learning',
      heartbeat: estimates.length,
    });
    const times = estimates.map(({ time }) => time);
    expect(times).toEqual(times.toSorted());
    expect(new Set(estimates.map(({ id }) => id)).size).toBe(estimates.length);
    expect((await replayFile(wav(speech))).stdout).toMatch(/Tue 05:00:50 +replay +op-17 +elevated/);
  });

  it.each([
    ['missing', undefined, /no such file/],
    ['empty', '', /is empty/],
    ['not audio', 'operator,start,end\n'.repeat(50), /audio/],
    ['truncated', wav(speech).subarray(0, 500_000), /truncated at 7.8 s/],
  ])('names the cause when the file is %s', async (_, bytes, cause) => {
    const { code, stderr } = await replayFile(bytes);
    expect(code).toBe(2);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it.each([
    ['digital silence', new Float32Array(320_000), false],
    ['nothing but NaN', new Float32Array(320_000).fill(Number.NaN), false],
    ['clipped speech', speech.map((sample) => 40 * sample), true],
    ['speech with NaN samples', speech.map((sample, index) => (index % 9001 === 0 ? Number.NaN : sample)), true],
  ])('keeps the level and finite numbers on %s', async (_, samples, isSpeech) => {
    const estimates = estimatesIn((await replayFile(wav(samples), '--format', 'json')).stdout);
    expect(estimates.at(-1).voiceWindows > 0).toBe(isSpeech);
    for (const estimate of estimates)
      expect(estimate).toMatchObject({ level: 'elevated', kss: expect.any(Number), voiceAdjustment: 0 });
  });

  it("plays a config's good files despite a bad one, and writes no state", async () => {
    const folder = scratchFolder({ 'call.wav': wav(speech) });
    const consoles = ['absent.wav', 'call.wav'].map((path, index) => ({
      id: `desk-${index}`,
      operator: `op-${index}`,
      audio: { type: 'file', path },
    }));
    const { code, stdout, stderr } = await midwatch([
      'replay',
      '-c',
      writeConfig(folder, { consoles }),
      '--format',
      'json',
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('absent.wav')]);
    expect(estimatesIn(stdout).at(-1)).toMatchObject({ console: 'desk-1', voiceState: 'off', minutesSinceSpeech: 0 });
    expect(existsSync(join(folder, 'state'))).toBe(false);
  });

  it('gives the same messages however the input is chunked', async () => {
    stubEnv('MIDWATCH_MODEL_DIR', scratchFolder());
    const samples = syntheticSpeech({ seconds: 230 });
    const config = makeConfig({
      site: { id: 'plant', timezone: 'UTC' },
      operators: [{ id: 'op-17', voice: true }],
      consoles: [{ id: 'desk-1', operator: 'op-17', audio: { type: 'device' } }],
    });
    const inChunksOf = async (size: number) => {
      const startMs = at('05 02:00');
      async function* chunks() {
        for (let from = 0; from < samples.length; from += size) {
          yield {
            kind: 'audio',
            startMs: startMs + from / 16,
            afterGap: from === 0,
            samples: samples.subarray(from, from + size),
          };
        }
      }
      const messages = [];
      const options = { log: silentLog, signal: new AbortController().signal, afterStep: async () => {} };
      await replay(config, [{ console: 'desk-1', startMs, expectedMs: null, chunks }], {
        ...options,
        onMessage: (message) => messages.push(message),
      });
      return messages;
    };
    const whole = await inChunksOf(samples.length);
    expect(whole.findLast(({ kind }) => kind === 'estimate').payload.voiceState).toBe('scoring');
    expect(await inChunksOf(317)).toEqual(whole);
  });
});
