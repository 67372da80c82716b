// The speech that parameters may be fitted on: the fitted readers, through the fitted tools and channels.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../../dist/models/learning/random.js';
import { SAMPLE_RATE_HZ } from '../../dist/models/voice/window.js';
import { readAudio } from './audio.mjs';
import { CACHE, CHATTER, ffmpeg, stretchOf } from './conditions.mjs';
import { windowsOf } from './features.mjs';
import { FITTED, readerOf, splitOf } from './split.mjs';

/** Starting a program costs more than one utterance does, so this many share a file. */
const STRANGERS_A_FILE = 5;
/** Of a changed chapter, only the start is used. */
const CHANGED_SECONDS = 60;
const LEAST_CHAPTER_BYTES = 150_000;
/** Speech that fills no window is dropped after less than this, so no window holds two speakers. */
const APART_MS = 3_600_000;
const CALL_EVERY_MS = 10_000;
const CHATTER_VOICES = 8;

const pair = (tool, channel = '') => [`${tool} slower${channel}`, `${tool} livelier${channel}`];

/** To save work, each group of conditions goes on every `n`th recording only, counted from `first`. */
const PLAN = [
  { n: 3, first: 0, conditions: [...pair('WORLD'), ...pair('WORLD', '+Codec 2, any rate')] },
  { n: 3, first: 1, conditions: [...pair('WORLD'), 'WORLD slurred'] },
  { n: 6, first: 1, conditions: pair('WORLD', '+wideband') },
  { n: 6, first: 4, conditions: pair('WORLD', '+any noise') },
  { n: 3, first: 2, conditions: pair('Rubber Band') },
  { n: 3, first: 2, conditions: pair('atempo') },
  { n: 3, first: 0, conditions: pair('WORLD'), inCalls: true },
  { n: 2, first: 0, conditions: ['untouched'], inCalls: true },
  ...FITTED.channels.map((channel, i) => ({ n: channel.includes('any') ? 2 : 4, first: i, conditions: [channel] })),
];

async function joined(paths, name) {
  const path = join(CACHE, name);
  if (existsSync(path)) return path;
  mkdirSync(CACHE, { recursive: true });
  const spans = [];
  for (const each of paths) {
    const from = spans.at(-1)?.[1] ?? 0;
    spans.push([from, from + (await readAudio(each)).length / SAMPLE_RATE_HZ]);
  }
  writeFileSync(`${path}.spans.json`, JSON.stringify(spans));
  ffmpeg(
    ...paths.flatMap((each) => ['-i', each]),
    '-filter_complex',
    `concat=n=${paths.length}:v=0:a=1`,
    '-ar',
    '16000',
    path,
  );
  return path;
}

/** Each is a `source` under a `condition`, with the `readers` who speak in it and the options for `rendered`. */
export async function fittingRecordings(dataFolder) {
  const { readers, strangers } = splitOf(dataFolder).fitted;
  const sources = readers
    .flatMap(({ chapters }) => chapters.filter((path) => statSync(path).size > LEAST_CHAPTER_BYTES))
    .map((source) => ({ source, readers: [readerOf(source)], seconds: CHANGED_SECONDS }));
  for (let from = 0; from < strangers.length; from += STRANGERS_A_FILE) {
    const paths = strangers.slice(from, from + STRANGERS_A_FILE);
    sources.push({ source: await joined(paths, `strangers-${from}.wav`), readers: paths.map(readerOf) });
  }
  const talkers = sources.slice(-CHATTER_VOICES - 1, -1).flatMap(({ source }) => ['-i', source]);
  if (!existsSync(CHATTER))
    ffmpeg(...talkers, '-filter_complex', `amix=inputs=${CHATTER_VOICES}:duration=shortest`, CHATTER);
  const noiseFolder = join(dataFolder, 'speech/noise');
  return sources.flatMap(({ seconds, ...recording }, index) => [
    { ...recording, condition: 'untouched', rendering: {} },
    ...PLAN.filter(({ n, first }) => index % n === first % n).flatMap(({ conditions, inCalls }) =>
      conditions.map((condition) => ({ ...recording, condition, inCalls, rendering: { seconds, noiseFolder } })),
    ),
  ]);
}

/** One turn for each speaker, or calls of 1 to 3 s that take no notice of the words. */
const cutOf = ({ source, readers, condition, inCalls }) => ({
  name: inCalls ? 'short calls' : 'by speaker',
  turns(samples) {
    const random = seededRandom(samples.length);
    const spans = readers.length > 1 ? JSON.parse(readFileSync(`${source}.spans.json`, 'utf8')) : [[0, Infinity]];
    return spans.flatMap((span, speaker) => {
      const own = samples.subarray(...span.map((seconds) => seconds * stretchOf(condition) * SAMPLE_RATE_HZ));
      const turns = [];
      for (let from = 0; from < own.length; from += turns.at(-1).samples.length) {
        const length = inCalls ? (1 + 2 * random()) * SAMPLE_RATE_HZ : own.length;
        turns.push({
          startMs: speaker * APART_MS + turns.length * CALL_EVERY_MS,
          samples: own.subarray(from, from + length),
        });
      }
      return turns;
    });
  },
});

/** The `windows` of each `reader` in one of the fitting recordings. */
export async function hearFitted(recording, encoder) {
  const { source, readers, condition, inCalls, rendering } = recording;
  const cut = readers.length > 1 || inCalls ? cutOf(recording) : undefined;
  const all = await windowsOf(source, condition, { encoder, cut, ...rendering });
  return readers.map((reader, speaker) => ({
    reader,
    source,
    condition: inCalls ? `${condition}+calls` : condition,
    windows: all.filter(({ endMs }) => Math.floor(endMs / APART_MS) === speaker),
  }));
}

export async function* fittingSet(dataFolder, encoder) {
  for (const recording of await fittingRecordings(dataFolder)) yield* await hearFitted(recording, encoder);
}
