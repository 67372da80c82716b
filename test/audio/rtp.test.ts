import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePacket } from '../../src/audio/rtp/packet.js';
import { joinSamples } from '../../src/audio/samples.js';
import { seededRandom, syntheticSpeech } from '../support/synthetic-speech.js';
import { ed137, interleaved, packetsOf, quantised, receive, receiveCoded, rtcp, rtp, WIDEBAND } from './rtp-support.js';
import { agreementDb, signal, tone } from './support.js';

const A = syntheticSpeech({ seconds: 1, seed: 1 });
const B = syntheticSpeech({ seconds: 1, seed: 2 });
const MINUTE = 60_000;
const same = (actual: Float32Array, ...parts: Float32Array[]) =>
  Buffer.from(actual.buffer).equals(Buffer.from(quantised(joinSamples(parts)).buffer));
const every = (spacingMs: number, count: number, bytes: (i: number) => Buffer, fromMs = 0) =>
  Array.from({ length: count }, (_, i) => ({ atMs: fromMs + spacingMs * (i + 1), bytes: bytes(i) }));

describe('order', () => {
  test('any jitter under 100 ms, duplicates and wrap-around leave the audio exact', () => {
    const delays = fc.array(fc.array(fc.nat(99), { minLength: 1, maxLength: 3 }), { minLength: 50, maxLength: 50 });
    fc.assert(
      fc.property(delays, fc.nat(60), fc.nat(20_000), (copies, toWrap, toTimestampWrap) => {
        const sent = packetsOf(A, { sequence: 65_535 - toWrap, timestamp: 2 ** 32 - toTimestampWrap });
        const heard = receive(
          sent.flatMap(({ atMs, bytes }, i) => copies[i]!.map((ms) => ({ atMs: atMs + ms, bytes }))),
        );
        expect(same(heard.samples, A)).toBe(true);
        expect(heard.startsMs).toHaveLength(1);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test.each([
    ['a new SSRC', { ssrc: 2, sequence: 9, atMs: 1000 }, 1000],
    ['a sender that renumbers', { sequence: 40_000, atMs: 1000 }, 1000],
    ['a sender that starts from the same numbers', { atMs: 5000 }, 5000],
  ])('%s is followed from its first packet, after a gap', (_, second, startMs) => {
    const heard = receive([...packetsOf(A), ...packetsOf(B, second)]);
    expect(same(heard.samples, A, B)).toBe(true);
    expect(heard.startsMs).toEqual([0, startMs]);
  });

  test('two interleaved streams never mix, and the second cannot take over in a pause', () => {
    const other = packetsOf(joinSamples([B, B, B, B, B, B]), { ssrc: 2, atMs: 5 });
    const first = [...packetsOf(A), ...packetsOf(A, { atMs: 4000, sequence: 50, timestamp: 64_000 })];
    const heard = receive([...first, ...other], WIDEBAND, 20_000);
    expect(same(heard.samples, A, A)).toBe(true);
    expect(same(receive([...first, ...other], { ...WIDEBAND, ssrc: 2 }).samples, B, B, B, B, B, B)).toBe(true);
  });

  test('two senders with one SSRC are told apart, and sender picks one', () => {
    const sent = [...packetsOf(A), ...packetsOf(B, { atMs: 5 }).map((packet) => ({ ...packet, sender: '127.0.0.2' }))];
    expect(same(receive(sent).samples, A)).toBe(true);
    expect(same(receive(sent, { ...WIDEBAND, sender: '127.0.0.2' }).samples, B)).toBe(true);
  });
});

describe('loss and silence', () => {
  test('a lost packet is concealed, and time does not slip', () => {
    const vowel = signal(16_000, 1, (t) => tone(130, 0.3)(t) + tone(390, 0.2)(t));
    const heard = receive(packetsOf(vowel).filter((_, i) => i !== 20));
    expect(heard.startsMs).toEqual([0]);
    expect(heard.samples).toHaveLength(16_000);
    expect(agreementDb(heard.samples.subarray(6400, 6720), vowel.subarray(6400, 6720))).toBeGreaterThan(15);
  });

  test('a longer loss is a gap, with nothing invented', () => {
    const heard = receive(packetsOf(A).filter((_, i) => i < 20 || i >= 30));
    expect(heard.startsMs).toEqual([0, 600]);
    expect(same(heard.samples, A.subarray(0, 6400), A.subarray(9600))).toBe(true);
  });

  test('heavy loss is mostly not concealed', () => {
    const heard = receive(packetsOf(syntheticSpeech({ seconds: 20 })).filter((_, i) => i % 2 === 0));
    expect(heard.samples.length / 16_000).toBeLessThan(11.6);
  });

  test('suppressed silence is a pause, with or without comfort noise', () => {
    const noise = { atMs: 1020, bytes: rtp({ type: 13, sequence: 50, timestamp: 16_000, payload: Buffer.of(60) }) };
    for (const between of [[], [noise]]) {
      const resumed = packetsOf(B, { atMs: 1700, sequence: 50 + between.length, timestamp: 27_200 });
      const heard = receive([...packetsOf(A), ...between, ...resumed]);
      expect(heard.startsMs).toEqual([0]);
      expect(same(heard.samples, A, new Float32Array(11_200), B)).toBe(true);
    }
  });

  test('a key press is neither audio nor a pause', () => {
    const keys = every(
      20,
      25,
      (i) => rtp({ type: 101, sequence: 50 + i, timestamp: 16_000, payload: Buffer.of(1, 10, 0, i) }),
      1000,
    );
    const heard = receive([...packetsOf(A), ...keys, ...packetsOf(B, { atMs: 1500, sequence: 75, timestamp: 24_000 })]);
    expect(heard.startsMs).toEqual([0, 1500]);
    expect(same(heard.samples, A, B)).toBe(true);
    expect(heard.faults).toEqual([]);
  });

  test('transmissions keep their own times when the sender stops its clock between them', () => {
    const heard = receive([...packetsOf(A), ...packetsOf(B, { atMs: 2500, sequence: 50, timestamp: 16_000 })]);
    expect(heard.startsMs).toEqual([0, 2500]);
  });
});

describe.each(['original', 'revised'] as const)('ED-137, %s profile', (profile) => {
  const keyedAs = (extension: string, line = {}) =>
    receive(packetsOf(A, { extension }), { ...WIDEBAND, ...line }).samples.length > 0;

  test('only normal, priority and emergency push-to-talk are scored', () => {
    expect([0, 1, 2, 3, 4, 5, 6, 7].filter((type) => keyedAs(ed137(profile, type)))).toEqual([1, 3, 4]);
    expect(keyedAs(ed137(profile, 0, { flags: 0x1000 }))).toBe(false);
    expect(keyedAs(ed137(profile, 0), { ed137: 'ignore' })).toBe(true);
    expect([2, 9].map((pttId) => keyedAs(ed137(profile, 1, { id: 9 }), { pttId }))).toEqual([false, true]);
  });

  test('releasing the key ends the transmission at once', () => {
    const part = (samples: Float32Array, second: number, type: number) =>
      packetsOf(samples, {
        atMs: 1000 * second,
        sequence: 50 * second,
        timestamp: 16_000 * second,
        extension: ed137(profile, type),
      });
    const heard = receive([...part(B, 0, 0), ...part(A, 1, 1), ...part(B, 2, 0), ...part(A, 3, 1)]);
    expect(same(heard.samples, A, A)).toBe(true);
    expect(heard.startsMs).toEqual([1000, 3000]);
    expect(heard.events).toContainEqual({ kind: 'idle', atMs: 2000 });
  });
});

test('a muted or summed transmission is not scored', () => {
  for (const flags of [0x20, 0x10]) {
    expect(receive(packetsOf(A, { extension: ed137('revised', 1, { flags }) })).chunks).toEqual([]);
  }
});

describe('liveness', () => {
  const faultAtMs = (...args: Parameters<typeof receive>) => receive(...args).faults.map(({ atMs }) => atMs);

  test('a line that has never sent is never called idle, and is a fault after 5 minutes', () => {
    expect(receive([], {}, 20 * MINUTE).events).toMatchObject([{ kind: 'fault', atMs: 5 * MINUTE + 100 }]);
  });

  test('a line that sends nothing between transmissions is idle for 4 hours, or for noDataAfter', () => {
    const heard = receive(packetsOf(A), WIDEBAND, 300 * MINUTE);
    expect(heard.events.slice(-2)).toMatchObject([{ kind: 'idle' }, { kind: 'fault', atMs: 240 * MINUTE + 1100 }]);
    expect(faultAtMs(packetsOf(A), { ...WIDEBAND, noDataAfter: 30_000 }, MINUTE)).toEqual([31_100]);
  });

  test.each([
    [
      'ED-137 keep-alives',
      every(200, 300, (sequence) => rtp({ type: 123, sequence, extension: ed137('revised', 0) })),
      10_000,
    ],
    ['RTCP', every(5000, 12, () => rtcp(200)), 20_000],
  ])('%s show life, and their end shows death soon', (_, sent, limitMs) => {
    const { events } = receive(sent, {}, MINUTE);
    expect(new Set(events.slice(0, -1).map(({ kind }) => kind))).toEqual(new Set(['idle']));
    expect(events.at(-1)).toMatchObject({ kind: 'fault', atMs: MINUTE + limitMs + 100 });
  });

  test('a stream that has run for ten minutes is dead 10 s after it stops', () => {
    const sent = every(500, 1300, (i) =>
      rtp({ type: 0, sequence: i, timestamp: 4000 * i, payload: Buffer.alloc(4000, 255) }),
    );
    expect(faultAtMs(sent, {}, MINUTE)).toEqual([660_100]);
  });

  test('a sender that says goodbye is quiet, not dead', () => {
    expect(
      faultAtMs([...every(5000, 5, () => rtcp(200)), { atMs: 26_000, bytes: rtcp(203) }], {}, 30 * MINUTE),
    ).toEqual([]);
  });

  test("another listener's reports, another sender and junk show no life", () => {
    const strangers = every(1000, 400, () => rtcp(200)).map((sent) => ({ ...sent, sender: '127.0.0.9' }));
    const sent = [
      ...every(1000, 400, () => rtcp(201, 7)),
      ...every(1000, 400, () => Buffer.from('hello there')),
      ...strangers,
    ];
    expect(receive(sent, { sender: '127.0.0.1' }).events).toMatchObject([{ kind: 'fault' }]);
  });
});

describe('settings that do not fit the stream', () => {
  const stereo = packetsOf(interleaved(joinSamples([A, A, A, A]), joinSamples([B, B, B, B])), { channels: 2 });
  const reports = every(500, 8, () => rtcp(200), 500);

  test.each([
    ['an undeclared payload type', {}, /payload type 96.*Set encoding/],
    ['too few channels', WIDEBAND, /timestamps that do not fit/],
    ['the wrong width', { ...WIDEBAND, encoding: 'L24', channels: 2 }, /timestamps that do not fit/],
    ['a missing channel', { ...WIDEBAND, channels: 2, channel: 2 }, /no channel 2/],
    ['required push-to-talk', { ...WIDEBAND, channels: 2, ed137: 'require' }, /no ED-137/],
  ] as const)('%s is one fault, which RTCP does not clear', (_, line, cause) => {
    const { events, faults, samples } = receive([...stereo, ...reports], line);
    expect(faults).toEqual([events.at(-1)]);
    expect(faults[0]!.message).toMatch(cause);
    expect(samples.length).toBeLessThan(8000);
  });

  test('the right ones give the chosen channel', () => {
    expect(same(receive(stereo, { ...WIDEBAND, channels: 2, channel: 1 }).samples, B, B, B, B)).toBe(true);
  });
});

describe('bad packets', () => {
  test('the parser skips contributing sources, other extensions and padding', () => {
    const bytes = Buffer.from('b1080001000000020000000300000009bede0001ffffffff11220002', 'hex');
    expect(parsePacket(bytes)).toMatchObject({ payloadType: 8, pushToTalk: undefined, payload: Buffer.of(0x11, 0x22) });
  });

  test('the parser never throws, and never reads past the end', () => {
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 90, size: 'max' }), fc.nat(2), (random, words) => {
        const bytes = Buffer.from(random);
        bytes[0] = 0x80 | (bytes[0]! & 0x31);
        bytes.set([0, words].slice(0, Math.max(0, bytes.length - 14)), Math.min(14, bytes.length));
        const packet = parsePacket(bytes);
        if (packet?.kind === 'rtp') expect(packet.payload.length).toBeLessThanOrEqual(bytes.length - 12);
      }),
      { seed: 2, numRuns: 5000 },
    );
  });

  test('whatever came before, the audio stays valid and a clean stream is heard whole', async () => {
    const damage = fc.record({
      index: fc.nat(49),
      at: fc.nat(19),
      value: fc.nat(255),
      cut: fc.option(fc.nat(660), { freq: 2 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(damage, { maxLength: 80, size: 'max' }), async (damages) => {
        const sent = packetsOf(B, { extension: ed137('revised', 1) });
        for (const { index, at, value, cut } of damages) {
          sent[index]!.bytes[at] = value;
          if (cut !== null) sent[index]!.bytes = sent[index]!.bytes.subarray(0, cut);
        }
        const heard = await receiveCoded([...sent, ...packetsOf(A, { atMs: 12_000, ssrc: 0x77777777 })]);
        expect(heard.samples.every((sample) => Math.abs(sample) <= 1)).toBe(true);
        expect(heard.chunks.every(({ startMs }) => Number.isFinite(startMs))).toBe(true);
        expect(same(heard.samples.slice(-16_000), A)).toBe(true);
      }),
      { seed: 3, numRuns: 120 },
    );
  });

  test.each([
    ['new streams', (i: number, random: () => number) => ({ ssrc: Math.floor(random() * 2 ** 32), sequence: i })],
    ['holes', (i: number) => ({ sequence: 2 * i, timestamp: 2000 * i })],
    ['long silences', (i: number) => ({ sequence: i, timestamp: 15_000 * i })],
    ['valid audio', (i: number) => ({ sequence: i, timestamp: 1000 * i })],
  ])('a flood of %s leaves memory and work bounded', (_, header) => {
    const random = seededRandom(4);
    const payload = Buffer.alloc(1000, 0x55);
    const heard = receive(
      every(0.01, 20_000, (i) => rtp({ type: 8, payload, ...header(i, random) })),
      {},
      0,
    );
    expect(JSON.stringify(heard.receiver).length).toBeLessThan(4e6);
    expect(heard.samples.length / 16_000).toBeLessThan(140);
  });
});
