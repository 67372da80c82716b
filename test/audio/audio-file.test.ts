import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { openAudioFile } from '../../src/audio/audio-file.js';
import { InputError } from '../../src/errors.js';
import { scratchFolder } from '../support/folders.js';
import { agreementDb, chunk, decoded, saved, signal, tone, wav } from './support.js';

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const RISING = signal(16_000, 1, (t) => tone(200 + 300 * t)(t));
const STEADY = signal(16_000, 1, tone(1000, 0.25));
const FILES = {
  wav: wav(RISING),
  flac: fixture('tones.flac'),
  mp3: fixture('tones.mp3'),
  opus: fixture('tones.opus'),
};
const ALL = Object.keys(FILES) as (keyof typeof FILES)[];
const COMPRESSED = ['flac', 'mp3', 'opus'] as const;

// Nothing here may lean on a system program.
beforeEach(() => void vi.stubEnv('PATH', scratchFolder()));
afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['flac', 80],
  ['mp3', 20],
  ['opus', 20],
] as const)('%s is known by its content and gives each channel on time', async (format, leastDb) => {
  const path = saved(FILES[format]);
  expect(await openAudioFile(path, { channel: 0 })).toMatchObject({
    channels: 2,
    sampleRateHz: 16_000,
    durationSeconds: 1,
  });
  for (const [channel, expected] of [RISING, STEADY].entries()) {
    const { samples, error } = await decoded(path, channel);
    expect(error).toBeUndefined();
    expect(samples).toHaveLength(16_000);
    expect(agreementDb(samples, expected)).toBeGreaterThan(leastDb);
  }
});

test.each(ALL)('tags around a %s file change nothing', async (format) => {
  const id3v2 = Buffer.concat([Buffer.from('ID3\x03\0\0\0\0\x01\0'), Buffer.alloc(128)]);
  const tagged = Buffer.concat([id3v2, FILES[format], Buffer.from('TAG'.padEnd(128))]);
  expect(await decoded(saved(tagged))).toEqual(await decoded(saved(FILES[format])));
});

test.each(['mp3', 'opus'] as const)('%s files joined end to end play in full', async (format) => {
  const { samples, error } = await decoded(saved(Buffer.concat([FILES[format], FILES[format]])));
  expect(error).toBeUndefined();
  expect(agreementDb(samples, RISING)).toBeGreaterThan(20);
  expect(samples.length).toBeGreaterThanOrEqual(32_000);
});

test.each(ALL)('leaving a %s file early closes it, and it can be read again', async (format) => {
  const file = await openAudioFile(saved(FILES[format]), { channel: 0 });
  const firstBlock = async () => {
    for await (const block of file.blocks()) return block;
  };
  const first = await firstBlock();
  const handles = readdirSync('/dev/fd').length;
  expect(await firstBlock()).toEqual(first);
  expect(readdirSync('/dev/fd')).toHaveLength(handles);
});

describe('stray bytes', () => {
  const MARKERS = { mp3: [0xff, 0xf3], flac: [0xff, 0xf8], opus: [...Buffer.from('OggS')] };
  const inserted = (bytes: Buffer, at: number, stray: Uint8Array) =>
    saved(Buffer.concat([bytes.subarray(0, at), stray, bytes.subarray(at)]));
  const stray = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 600, size: 'max' }),
    fc.constantFrom(Buffer.alloc(24), Buffer.alloc(24, 0xff), Buffer.from("StreamTitle='Dispatch';\0")),
  );
  /** Where the frames of an MP3 begin, after its ID3 tag. Those of the fixture are all of one size. */
  const mp3Frames = Array.from(
    { length: Math.floor(FILES.mp3.length / 288) },
    (_, index) => FILES.mp3.length - 288 * (index + 1),
  );

  test.each(COMPRESSED)('between the frames of a %s file change nothing', async (format) => {
    const bytes = FILES[format];
    const marked = [...bytes.keys()].filter((at) => MARKERS[format].every((byte, i) => bytes[at + i] === byte));
    const places = format === 'mp3' ? mp3Frames : marked.slice(2);
    const whole = await decoded(saved(bytes));
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...places), stray, async (at, bytes) => {
        const { samples, error } = await decoded(inserted(FILES[format], at, bytes));
        expect(error).toBeUndefined();
        expect(Buffer.from(samples.buffer).equals(Buffer.from(whole.samples.buffer))).toBe(true);
      }),
      {
        seed: 1,
        numRuns: 15,
        examples: [places[0], places.at(-1), places.at(-2)].map((at) => [at, Buffer.alloc(24, 7)]),
      },
    );
  });

  test('inside a frame of an MP3 spoil only that moment, even where it declares no length', async () => {
    const undeclared = FILES.mp3.subarray(mp3Frames.at(-2));
    for (const bytes of [FILES.mp3, undeclared]) {
      const whole = await decoded(saved(bytes));
      const { samples, error } = await decoded(inserted(bytes, 3000, Buffer.alloc(24, 7)));
      expect(error).toBeUndefined();
      expect(samples).toHaveLength(whole.samples.length);
      expect(agreementDb(samples.subarray(10_000), whole.samples.subarray(10_000))).toBeGreaterThan(60);
    }
  });
});

describe('WAV', () => {
  test.each([0, 4000, 0x7fff_f000, 0x8000_0000, 0xffff_ffff])(
    'a header left at %i bytes by a pipe or a crash does not lose audio',
    async (declaredBytes) => {
      expect(await decoded(saved(wav(RISING, { declaredBytes })))).toEqual({ samples: RISING });
    },
  );

  test('other chunks, of odd length too, are not taken for audio', async () => {
    const note = chunk('LIST', Buffer.from('odd'));
    expect(await decoded(saved(Buffer.concat([wav(RISING, { before: [note] }), note])))).toEqual({ samples: RISING });
  });

  test('NaN, infinite and overloaded samples come out finite and in range', async () => {
    const { samples } = await decoded(saved(wav(Float32Array.of(Number.NaN, Number.POSITIVE_INFINITY, -3, 0.5))));
    expect([...samples]).toEqual([0, 0, -1, 0.5]);
  });
});

describe('bad input', () => {
  test.each([
    ['a missing file', () => `${scratchFolder()}/gone.wav`, /no such file/],
    ['a folder', () => scratchFolder(), /is a folder/],
    ['a device', () => '/dev/null', /a pipe or a device/],
    ['an empty file', () => saved(''), /is empty/],
    ['a header alone', () => saved(wav(new Int16Array(0))), /empty after its header/],
    ['half a header', () => saved(FILES.wav.subarray(0, 30)), /truncated before any audio/],
    ['text', () => saved('operator,start,end\n'), /is not audio/],
    ['an absurd rate', () => saved(wav(RISING, { rateHz: 1 })), /sample rate of 1 Hz/],
    ['GSM with no ffmpeg', () => saved(wav(RISING, { tag: 0x31 })), /compressed WAV.*ffmpeg.*not installed/],
  ])('%s is refused on opening', async (_, path, message) => {
    const opening = openAudioFile(path(), { channel: 0 });
    await expect(opening).rejects.toThrow(InputError);
    await expect(opening).rejects.toThrow(message);
  });

  test('a channel that the file lacks is refused with those it has', async () => {
    await expect(openAudioFile(saved(FILES.flac), { channel: 2 })).rejects.toThrow(/no channel 2.*use 0 to 1/);
  });

  test.each(ALL)('a truncated %s file gives its audio, then says where it ends', async (format) => {
    const whole = await decoded(saved(FILES[format]));
    const { samples, error } = await decoded(saved(FILES[format].subarray(0, 0.7 * FILES[format].length)));
    expect(samples.length).toBeGreaterThan(6000);
    expect(samples).toEqual(whole.samples.subarray(0, samples.length));
    expect(error?.message).toContain(`is truncated at ${(samples.length / 16_000).toFixed(1)} s`);
  });

  test.each(ALL)('a %s file cut anywhere is called truncated', async (format) => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 40, max: FILES[format].length - 1 }), async (length) => {
        const { error } = await decoded(saved(FILES[format].subarray(0, length)));
        expect(error).toBeInstanceOf(InputError);
        expect(error?.message).toContain('is truncated');
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('an Opus file cut between pages is truncated', async () => {
    const { error } = await decoded(saved(FILES.opus.subarray(0, FILES.opus.lastIndexOf('OggS'))));
    expect(error?.message).toMatch(/truncated.*last page/);
  });

  test.each(COMPRESSED)('a hole in a %s file is reported, rather than shifting what follows', async (format) => {
    const bytes = FILES[format];
    const holeAt = Math.floor(0.6 * bytes.length);
    const { error } = await decoded(saved(Buffer.concat([bytes.subarray(0, holeAt), bytes.subarray(holeAt + 100)])));
    expect(error?.message).toMatch(/is damaged at 0\.\d s/);
  });

  test.each(ALL)('a corrupted %s file gives sound samples or an input error, nothing else', async (format) => {
    const place = fc.oneof(fc.nat(80), fc.nat(FILES[format].length - 1));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 }), async (changes) => {
        const bytes = Buffer.from(FILES[format]);
        for (const [at, value] of changes) bytes[at] = value;
        const { samples, error } = await decoded(saved(bytes));
        if (error) expect(error).toBeInstanceOf(InputError);
        expect(samples.every((sample) => Math.abs(sample) <= 1)).toBe(true);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
