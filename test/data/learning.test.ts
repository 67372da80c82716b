import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { seedHistory } from '../../src/cli/demo/seed-history.js';
import { encoderSchema } from '../../src/config/encoder-schema.js';
import { openEncoder } from '../../src/inference/encoder.js';
import { MINIMUMS } from '../../src/models/learning/outputs.js';
import { noProgress, review } from '../../src/models/learning/promotion.js';
import { inShiftOrder, regressionTrial } from '../../src/models/learning/voice-regression.js';
import { axisFor } from '../../src/models/voice/sleepy-axis.js';
import { Retrainer } from '../../src/site/learning/retraining.js';
import { clipsOf, END_MS, exampleOf, planSite, simulateSite } from '../../testkit/voice/simulated-site.mjs';
import { jsonLines, midwatch } from '../support/cli.js';
import { openSite } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { speechEvents, windowsOf } from '../support/speech.js';
import { dataPath } from './support.js';

/** The planted change: the same speech, slower. It shows that the code responds, and nothing of real fatigue. */
const STRETCH = 1.15;
const RAW = ['-f', 'f32le', '-ar', '16000', '-ac', '1'];
const RADIO = ['-af', 'aresample=16000,highpass=f=300,lowpass=f=3400', '-ac', '1'];
const slowedBy = (stretch: number) => ['-af', `atempo=${1 / stretch}`];
const ffmpeg = (...args: string[]) =>
  execFileSync('ffmpeg', ['-nostdin', '-v', 'error', ...args], { maxBuffer: 2 ** 28 });
const sitting = (name: string) => dataPath('speech/long/kathleen', name);

beforeAll(async () => {
  expect(await midwatch(['models', 'download'])).toMatchObject({ code: 0 });
});

describe('a simulated site with real speech', () => {
  const EMBED_EVERY = 2;
  let people: ReturnType<typeof planSite>;

  beforeAll(async () => {
    const encoder = await openEncoder(encoderSchema.parse({}));
    const heard = async (bytes: Buffer) => {
      const windows = [];
      for (const { samples, ...window } of windowsOf(speechEvents(new Float32Array(new Uint8Array(bytes).buffer)))) {
        const embedding = windows.length % EMBED_EVERY ? windows.at(-1).embedding : await encoder.embed(samples);
        windows.push({ ...window, embedding });
      }
      return windows;
    };
    const versions = [];
    for (const name of readdirSync(sitting('')).filter((name) => name.endsWith('.opus'))) {
      const input = ffmpeg('-i', sitting(name), ...RADIO, ...RAW, '-');
      const slowing = ['-v', 'error', ...RAW, '-i', '-', ...slowedBy(STRETCH), ...RAW, '-'];
      const slowed = execFileSync('ffmpeg', slowing, { input, maxBuffer: 2 ** 28 });
      versions.push({ plain: await heard(input), tired: await heard(slowed) });
    }
    people = planSite(new Map([['op-17', clipsOf(versions, STRETCH, { axis: axisFor(encoder), clipWindows: 20 })]]));
  });

  const SEEDS = Array.from({ length: 40 }, (_, index) => index + 1);
  const ALWAYS_HEARD = { lostSleep: 1, otherwise: 0 };
  const LINKED = { link: 'sleep-loss', lossKss: 3, soundsTired: ALWAYS_HEARD };
  const SHUFFLED = { ...LINKED, link: 'shuffled' };
  const CLOCK = { link: 'clock', lossKss: 2 };

  function stateAfterFirstTest(scenario: object, seed: number) {
    const examples = inShiftOrder(simulateSite(people, scenario, seed).map(exampleOf));
    const { sleepiness } = MINIMUMS;
    return review(noProgress(sleepiness), examples, sleepiness, () => regressionTrial(examples, true)).progress.state;
  }

  // One reader's check-ins, and one test on them all. The benchmark's rates are after several tests.
  it.each([
    ['3 points, and the voice always tells', LINKED, 0.8, 1],
    ['3 points', { link: 'sleep-loss', lossKss: 3 }, 0.7, 0.95],
    ['2 points', { link: 'sleep-loss', lossKss: 2 }, 0.6, 0.9],
    ['3 points, but the labels are shuffled', SHUFFLED, 0, 0],
    ['2 points, but the voice follows the clock', CLOCK, 0, 0],
  ])('is promoted about as often as the benchmark finds when lost sleep adds %s', (_, scenario, least, most) => {
    const states = SEEDS.map((seed) => stateAfterFirstTest(scenario, seed));
    expect(states).not.toContain('collecting');
    const share = states.filter((state) => state === 'promoted').length / SEEDS.length;
    expect(share).toBeGreaterThanOrEqual(least);
    expect(share).toBeLessThanOrEqual(most);
  });

  it.each([
    ['promoted', LINKED],
    ['failed', SHUFFLED],
    ['failed', CLOCK],
  ])('has an agent reach the same verdict, %s, and use only a promoted model: %j', async (state, scenario) => {
    const seed = SEEDS.find((each) => stateAfterFirstTest(scenario, each) === state);
    const time = (ms: number) => new Date(ms).toISOString();
    const tonight = { person: 'op-17', startMs: END_MS + 18 * 3_600_000, endMs: END_MS + 30 * 3_600_000 };
    const shifts = [...people.flatMap(({ shifts }) => shifts), tonight];
    const roster = shifts.map(({ person, startMs, endMs }) => `${person},${time(startMs)},${time(endMs)}`);
    const { site, desk } = await openSite(
      { retention: { checkIns: '180d' } },
      { 'roster.csv': `operator,start,end\n${roster.join('\n')}\n` },
    );
    const history = simulateSite(people, scenario, seed);
    seedHistory(site, 'desk-1', history);
    await new Retrainer(site).retrain(END_MS);
    const [status] = site.learning.statuses();
    expect(status).toMatchObject({ state, tests: 1, examples: history.length });

    for (const [minute, { tired }] of people[0].clips.slice(-3).entries()) {
      const endMs = tonight.startMs + (minute + 10) * 60_000;
      const times = { startMs: endMs - 60_000, endMs, speechSeconds: 60 * (minute + 1) };
      const block = { ...tired, ...times, reference: 'baseline', shiftEmbedding: null };
      site.blocks.add({ operator: tonight.person, console: 'desk-1', shiftStartMs: tonight.startMs, block });
    }
    const { kss, scheduleKss } = desk.estimate(tonight.startMs + 3_600_000);
    if (state === 'promoted') {
      expect(status.errorWithVoice).toBeLessThan(status.errorWithoutVoice);
      expect(kss).toBeGreaterThan(scheduleKss + 0.3);
    } else expect(kss).toBe(scheduleKss);
  });
});

it("trains on a site's recordings, and the model that the config names scores live", async () => {
  const folder = scratchFolder();
  const inFolder = (name: string) => join(folder, name);
  const source = sitting('kathleen-20200621T0013Z.opus');
  ffmpeg('-t', '840', '-i', source, ...RADIO, inFolder('plain.wav'));
  ffmpeg('-i', inFolder('plain.wav'), ...slowedBy(STRETCH), inFolder('slowed.wav'));
  const days = Array.from({ length: 14 }, (_, day) => {
    const [file, stretch, kss] = day % 2 ? ['slowed.wav', STRETCH, 8] : ['plain.wav', 1, 3];
    const [from, to] = [day, day + 1].map((part) => Math.round((210 + 38 * part) * stretch));
    return `${file},Kim,2027-01-${10 + day} 09:00,${kss},3,${from},${to}`;
  });
  writeFileSync(
    inFolder('labels.csv'),
    `File,Speaker,Time,KSS,Hours awake,From,To\nplain.wav,Kim,2027-01-09 09:00,,,0,210\n${days.join('\n')}\n`,
  );
  writeFileSync(
    inFolder('midwatch.yaml'),
    `site: { id: plant, timezone: UTC }
operators: [{ id: op-17, voice: true }]
consoles:
  - { id: desk-1, operator: op-17, modelFile: out/model.json, audio: { type: file, path: shift.wav, start: "2027-02-01T09:00" } }
`,
  );
  const config = ['-c', inFolder('midwatch.yaml')];
  const trained = await midwatch([
    'train',
    ...config,
    '--table',
    inFolder('labels.csv'),
    '--out',
    inFolder('out'),
    '--format',
    'json',
  ]);
  expect(JSON.parse(trained.stdout).live.rows).toMatchObject([{ target: 'kss', examples: 14, verdict: 'passed' }]);
  expect(readFileSync(inFolder('out/model-card.md'), 'utf8')).toContain('passed its held-out test');
  expect(readFileSync(inFolder('out/report.html'), 'utf8')).toContain('<td class="text">passed</td>');

  // The rested start ends with the reference, so the first minute to be scored is all slowed, and new to the model.
  const parts = ['-t', '188', '-i', inFolder('plain.wav'), '-ss', '860', '-t', '108', '-i', inFolder('slowed.wav')];
  ffmpeg(...parts, '-filter_complex', 'concat=v=0:a=1', inFolder('shift.wav'));
  const { stdout } = await midwatch(['replay', ...config, '--format', 'json']);
  const estimates = jsonLines(stdout).filter(({ topic }) => topic.endsWith('/estimate'));
  expect(estimates[0].payload).toMatchObject({ voiceModelScore: null, learnedAdjustment: 0 });
  const { learnedAdjustment, voiceModelScore } = estimates.at(-1).payload;
  expect(learnedAdjustment).toBeGreaterThan(0.5);
  expect(learnedAdjustment).toBe(voiceModelScore);
});
