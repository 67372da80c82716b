// Puts recordings through a radio channel, changed or not. Needs ffmpeg; Praat, SoX and WORLD where a condition names them.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { seededRandom } from '../../dist/models/learning/random.js';
import { ffmpeg, TOOLS } from './planting.mjs';

export { ffmpeg };
export const CACHE = join(tmpdir(), 'midwatch-voice-bench');
/** Many people talking at once, which fitting-set.mjs makes from the fitted readers. */
export const CHATTER = join(CACHE, 'chatter.wav');
const BAND = 'highpass=f=300,highpass=f=300,lowpass=f=3400,lowpass=f=3400,aresample=8000';

const SLOWER = { pitchRange: 0.7, duration: 1.15 };
const LIVELIER = { pitchRange: 1 / 0.7, duration: 1 / 1.15 };

/** Changes to the speech itself. */
const PLANTED = {
  planted: { tool: 'Praat', ...SLOWER },
  'half planted': { tool: 'Praat', pitchRange: 0.85, duration: 1.075 },
  resynthesised: { tool: 'Praat', pitchRange: 1, duration: 1 },
  faster: { tool: 'Praat', pitchRange: 1, duration: 0.87 },
  'WORLD slower': { tool: 'WORLD', ...SLOWER },
  'WORLD livelier': { tool: 'WORLD', ...LIVELIER },
  'WORLD slurred': { tool: 'WORLD', ...SLOWER, smearMs: 12 },
  'Rubber Band slower': { tool: 'Rubber Band', ...SLOWER },
  'Rubber Band livelier': { tool: 'Rubber Band', ...LIVELIER },
  'atempo slower': { tool: 'atempo', duration: SLOWER.duration },
  'atempo livelier': { tool: 'atempo', duration: LIVELIER.duration },
};

export const CONDITIONS = {
  untouched: {},
  planted: PLANTED.planted,
  resynthesised: PLANTED.resynthesised,
  faster: PLANTED.faster,
  noisy: { noise: 'white', snrDb: 15 },
  // Gain control that acts within a word, then 12 dB of overdrive.
  squashed: { after: 'dynaudnorm=f=50:g=5:m=30,volume=12dB' },
};

/** Other audio setups for the same speech. */
export const SETUPS = {
  'gain -20 dB': { after: 'volume=-20dB' },
  'thin headset': { after: 'highpass=f=700:p=1,equalizer=f=2500:t=o:w=1.2:g=8,volume=-3dB' },
  'dull headset': { after: 'lowpass=f=900:p=1,equalizer=f=450:t=o:w=1:g=5,volume=-3dB' },
  'GSM codec': { codec: 'libgsm_ms' },
  wideband: { band: 'anull', codec: 'pcm_s16le' },
};

const viaFfmpeg =
  (extension, ...options) =>
  (input, output) => {
    ffmpeg('-i', input, ...options, `${input}.${extension}`);
    ffmpeg('-i', `${input}.${extension}`, '-ar', '8000', '-c:a', 'pcm_mulaw', output);
  };
const viaSox =
  (extension, ...options) =>
  (input, output) => {
    execFileSync('sox', ['-R', '-V1', input, ...options, `${input}.${extension}`]);
    execFileSync('sox', ['-R', '-V1', `${input}.${extension}`, '-e', 'mu-law', output]);
  };
const codec2 = (mode) => ({ via: viaFfmpeg('c2', '-mode', mode) });

const between = (random, low, high) => low + (high - low) * random();
const oneOf = (random, choices) => choices[Math.floor(random() * choices.length)];

/** A function is drawn afresh for each recording, always the same way. */
const CHANNELS = {
  'Codec 2': codec2('2400'),
  'Codec 2, any rate': (random) => codec2(oneOf(random, ['3200', '1600', '1300', '700C'])),
  Opus: { via: viaFfmpeg('opus', '-b:a', '6k', '-application', 'voip', '-compression_level', '3') },
  Speex: { via: viaFfmpeg('spx', '-b:a', '4k') },
  'G.723.1': { via: viaFfmpeg('tco', '-ac', '1') },
  AMR: { via: viaSox('amr-nb', '-C', '0') },
  'LPC-10': { via: viaSox('lpc10') },
  babble: { noise: 'coffee-shop.ogg', snrDb: 15 },
  echo: { reverb: ['40', '50', '40', '0'] },
  'any headset': (random) => ({
    after: [
      'volume=-8dB',
      random() < 0.5 ? `highpass=p=1:f=${between(random, 100, 1200)}` : `lowpass=p=1:f=${between(random, 600, 3500)}`,
      ...[1, 2, 3].map(() => `equalizer=t=o:w=1:f=${350 * 9 ** random()}:g=${between(random, -8, 8)}`),
    ].join(),
  }),
  'any noise': (random) => ({
    noise: oneOf(random, ['white', 'pink', 'brown', 'train.ogg', 'wind.ogg', 'helicopter-1-172649-A.flac']),
    snrDb: between(random, 10, 25),
  }),
  'any chatter': (random) => ({ noise: CHATTER, snrDb: between(random, 10, 25) }),
  'any room': (random) => ({
    room: {
      decaySeconds: between(random, 0.2, 0.7),
      directDb: between(random, 3, 15),
      seed: Math.floor(1e6 * random()),
    },
  }),
};

/** Conditions can be joined with "+", as in "planted+AMR". */
function settingsOf(condition, source) {
  const known = { ...CONDITIONS, ...PLANTED, ...SETUPS, ...CHANNELS };
  const parts = condition.split('+').map((name) => {
    if (!known[name]) throw new Error(`Unknown condition: ${name}`);
    const seed = createHash('sha1')
      .update(`${basename(source)} ${name}`)
      .digest()
      .readUInt32LE();
    return typeof known[name] === 'function' ? known[name](seededRandom(seed)) : known[name];
  });
  return Object.assign({}, ...parts);
}

/** How many times as long the condition makes the speech. */
export const stretchOf = (condition) => settingsOf(condition, '').duration ?? 1;

/** Whatever `make` leaves in the scratch folder that it is given appears in `folder` whole, or not at all. */
function madeOnce(folder, name, make) {
  if (!existsSync(join(folder, name))) {
    mkdirSync(folder, { recursive: true });
    const scratch = mkdtempSync(join(folder, 'making-'));
    try {
      for (const made of make(scratch)) renameSync(join(scratch, made), join(folder, made));
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
  return join(folder, name);
}

/** The speech at 16 kHz, before any channel. A file of several speakers has their seconds in `.spans.json` beside it. */
function spoken(source, change, { folder, seconds }) {
  const nameOf = (name) => `${basename(source)}.${name}${seconds ?? ''}.wide.wav`;
  const plain = madeOnce(folder, nameOf('untouched'), (scratch) => {
    const limit = seconds ? ['-t', `${seconds}`] : [];
    ffmpeg(...limit, '-i', source, '-ac', '1', '-ar', '16000', join(scratch, nameOf('untouched')));
    return [nameOf('untouched')];
  });
  if (!change) return plain;
  return madeOnce(folder, nameOf(change), (scratch) => {
    const { tool } = PLANTED[change];
    // Analysis is most of the work of the other tools, so it is done once for all their changes.
    const names = tool === 'Praat' ? [change] : Object.keys(PLANTED).filter((name) => PLANTED[name].tool === tool);
    const spansPath = `${source}.spans.json`;
    const spans = existsSync(spansPath) ? JSON.parse(readFileSync(spansPath, 'utf8')) : [[0, 1e6]];
    TOOLS[tool](
      plain,
      names.map((name) => ({ ...PLANTED[name], path: join(scratch, nameOf(name)) })),
      spans,
    );
    return names.map(nameOf);
  });
}

/**
 * The path of `source` under a condition, as 300-3400 Hz G.711. Made once, then kept in `folder`. Recorded noise is
 * looked for in `noiseFolder`.
 */
export function rendered(
  source,
  condition,
  { folder = CACHE, seconds, noiseFolder = join(dirname(source), '../../noise') } = {},
) {
  const name = `${basename(source)}.${condition}${seconds ?? ''}.wav`;
  return madeOnce(folder, name, (scratch) => {
    const {
      noise,
      snrDb,
      room,
      reverb,
      via,
      band = BAND,
      after = 'anull',
      codec = 'pcm_mulaw',
    } = settingsOf(condition, source);
    const [inRoom, onLine, output] = ['room.wav', 'line.wav', name].map((file) => join(scratch, file));
    let speech = spoken(
      source,
      condition.split('+').find((part) => PLANTED[part]),
      { folder, seconds },
    );
    if (reverb) execFileSync('sox', ['-R', '-V1', '-v', '0.5', speech, inRoom, 'reverb', ...reverb]);
    if (room) ffmpeg('-i', speech, '-filter_complex', inARoom(room), inRoom);
    if (reverb || room) speech = inRoom;
    const noiseInput = noise?.includes('.')
      ? ['-stream_loop', '-1', '-i', resolve(noiseFolder, noise)]
      : ['-f', 'lavfi', '-i', `anoisesrc=r=16000:a=0.5:seed=1:c=${noise}`];
    const channel = noise
      ? [...noiseInput, '-filter_complex', `${withNoise(speech, noiseInput, snrDb)},${after}`]
      : ['-af', `${band},${after}`];
    ffmpeg('-i', speech, ...channel, ...(via ? [onLine] : ['-c:a', codec, output]));
    via?.(onLine, output);
    return [name];
  });
}

/** The direct sound, then noise that dies away by 60 dB in `decaySeconds` and has `directDb` less energy in all. */
function inARoom({ decaySeconds, directDb, seed }) {
  const perSecond = Math.log(1000) / decaySeconds;
  const gain = Math.sqrt((6 * perSecond) / 16_000) * 10 ** (-directDb / 20);
  const response = `if(eq(n,0),0.5,0.5*${gain}*val(0)*exp(-${perSecond}*t))`;
  return `anoisesrc=r=16000:a=1:d=${decaySeconds}:seed=${seed},aeval='${response}'[room];[0][room]afir=gtype=none`;
}

/** Both levels are measured inside the band. */
function withNoise(speech, noiseInput, snrDb) {
  const band = `aformat=channel_layouts=mono,${BAND}`;
  const gainDb = levelDb(['-i', speech], BAND) - levelDb(['-t', '20', ...noiseInput], band) - snrDb;
  return `[0]${BAND}[speech];[1]${band},volume=${gainDb}dB[noise];[speech][noise]amix=duration=first:normalize=0`;
}

function levelDb(input, filter) {
  const args = ['-nostdin', ...input, '-af', `${filter},volumedetect`, '-f', 'null', '-'];
  return Number(/mean_volume: (\S+)/.exec(spawnSync('ffmpeg', args, { encoding: 'utf8' }).stderr)[1]);
}
