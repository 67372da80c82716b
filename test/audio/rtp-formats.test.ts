import { createCipheriv } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ffmpeg } from '../support/ffmpeg.js';
import { DEMO_SPEECH, scratchFolder } from '../support/folders.js';
import { seededRandom } from '../support/synthetic-speech.js';
import { packetsFrom, receive, receiveCoded, rtp, type Sent, WIDEBAND } from './rtp-support.js';

const speech = (args: string) => ffmpeg(DEMO_SPEECH, `-t 2 ${args}`, '-');
const MULAW = speech('-ar 8000 -f mulaw');
const G722 = speech('-ar 16000 -f g722');
const L16 = speech('-ar 16000 -f s16be');
const AES67 = { encoding: 'L24', sampleRate: 48_000 } as const;

/** Each kind of line: its two seconds of audio, payload type, clock and settings. */
const LINES = {
  PCMU: [MULAW, 0, 8000, {}],
  PCMA: [speech('-ar 8000 -f alaw'), 8, 8000, {}],
  G722: [G722, 9, 8000, {}],
  L16: [L16, 96, 16_000, WIDEBAND],
  L24: [speech('-ar 48000 -f s24be'), 97, 48_000, AES67],
} as const;

function sent(name: keyof typeof LINES, packetMs = 20) {
  const [bytes, type, clockHz] = LINES[name];
  return packetsFrom(bytes, (bytes.length * packetMs) / 2000, { type, clockHz, packetMs });
}

function secured(packets: Sent[], tagBytes: number, encrypts = true): Sent[] {
  const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16, 7), Buffer.alloc(16));
  return packets.map(({ atMs, bytes }) => {
    const payload = encrypts ? cipher.update(bytes.subarray(12)) : bytes.subarray(12);
    return { atMs, bytes: Buffer.concat([bytes.subarray(0, 12), payload, cipher.update(Buffer.alloc(tagBytes))]) };
  });
}

const faultAlone = ({ faults, samples }: ReturnType<typeof receive>) => [
  faults.map(({ message }) => message),
  samples.length,
];
const only = (cause: RegExp) => [[expect.stringMatching(cause)], 0];

describe('SRTP', () => {
  test.each(Object.keys(LINES) as (keyof typeof LINES)[])(
    '%s is never played, whatever the tag and packet size',
    (name) => {
      for (const packetMs of [1, 10, 20, 60]) {
        for (const tagBytes of [0, 4, 10, 16]) {
          expect(faultAlone(receive(secured(sent(name, packetMs), tagBytes), LINES[name][3]))).toEqual(only(/SRTP/));
        }
      }
    },
  );

  test.each([4, 10])('a tag of %s bytes on plain audio is not played as clicks', (tagBytes) => {
    expect(faultAlone(receive(secured(sent('PCMU'), tagBytes, false), {}))).toEqual(only(/extra bytes.*SRTP/));
  });

  test('a line that turns to SRTP and back is a fault meanwhile', () => {
    const plain = sent('PCMU');
    const heard = receive([...plain.slice(0, 30), ...secured(plain.slice(30, 70), 10), ...plain.slice(70)], {});
    expect([heard.startsMs, heard.samples.length, heard.events.at(-1)!.kind]).toEqual([[0, 1400], 19_200, 'idle']);
  });
});

describe('a format that the timestamps contradict', () => {
  test.each([
    [2, 10, 0],
    [2, 20, 8],
    [2, 90, 0],
    [4, 20, 8],
  ])('%s channels of G.711 in packets of %s ms are named, not played', (channels, packetMs, type) => {
    const packets = packetsFrom(speech(`-ar 8000 -ac ${channels} -f mulaw`), 8 * channels * packetMs, {
      type,
      packetMs,
    });
    expect(faultAlone(receive(packets, {}))).toEqual(only(new RegExp(`encoding: PCM., channels: ${channels}`)));
    expect(receive(packets, { encoding: type ? 'PCMA' : 'PCMU', channels }).samples).toHaveLength(
      packets.length * packetMs * 16,
    );
  });

  test('mono is not split into two declared channels', () => {
    expect(faultAlone(receive(sent('L16'), { ...WIDEBAND, channels: 2 }))).toEqual(only(/one channel/));
  });

  test('packets that end in part of a sample are a fault', () => {
    expect(faultAlone(receive(packetsFrom(L16, 641, { clockHz: 16_000 })))).toEqual(only(/whole samples/));
  });

  const fortySeconds = packetsFrom(Buffer.concat(Array(20).fill(L16)), 640, { clockHz: 16_000 });

  test.each([8000, 48_000])('16 kHz that is declared as %s Hz shows against real time', (sampleRate) => {
    const { events } = receive(fortySeconds, { encoding: 'L16', sampleRate });
    expect(events.at(-1)).toMatchObject({ kind: 'fault', message: expect.stringMatching(/runs at about 16 kHz/) });
  });

  const sentAt = (trueHz: number, lateMs = (_: number) => 0) =>
    fortySeconds.map(({ bytes }, i) => ({ bytes, atMs: (320_000 * i) / trueHz + lateMs(i) }));

  test.each([
    [22_050, 24_000],
    [24_000, 22_050],
    [22_050, 16_000],
  ])('%s Hz that is declared as the nearby %s shows too, through jitter', (trueHz, sampleRate) => {
    const sent = sentAt(trueHz, (i) => (i * 7919) % 30);
    const { events } = receive(sent, { encoding: 'L16', sampleRate }, 0);
    expect(events.at(-1).message).toContain(`runs at about ${trueHz / 1000} kHz`);
  });

  test('a sender that is 6% slow is no wrong rate', () => {
    expect(receive(sentAt(15_000)).events.filter(({ kind }) => kind === 'fault')).toEqual([]);
  });

  test('stalls in the network are no wrong rate', () => {
    const stalled = fortySeconds.map(({ atMs, bytes }) => ({ atMs: 900 * Math.ceil(atMs / 900), bytes }));
    expect(receive(stalled).faults).toEqual([]);
  });
});

describe('timestamps that wobble', () => {
  const shapes = {
    random: (_: number, random: () => number) => 2 * random() - 1,
    alternating: (i: number) => (i % 2 ? 1 : -1),
    slow: (i: number) => Math.sin(i / 20),
    sawtooth: (i: number) => 1 - (i % 16) / 8,
  };

  test('by up to 15 ms leave the audio exact', () => {
    const names = fc.constantFrom('PCMU', 'L16', 'L24' as const);
    const packetTimes = fc.constantFrom(1, 5, 20, 40);
    fc.assert(
      fc.property(
        names,
        packetTimes,
        fc.constantFrom(...Object.values(shapes)),
        fc.integer({ min: 1, max: 15 }),
        (name, packetMs, shape, wobbleMs) => {
          const [, payloadType, clockHz, settings] = LINES[name];
          const line = { ...settings, payloadType };
          const [packets, random] = [sent(name, packetMs), seededRandom(wobbleMs)];
          const steady = receive(packets, line);
          for (const [i, { bytes }] of packets.entries()) {
            bytes.writeUInt32BE(
              (bytes.readUInt32BE(4) + Math.round((shape(i, random) * wobbleMs * clockHz) / 1000)) >>> 0,
              4,
            );
          }
          const heard = receive(packets, line);
          expect([heard.faults, heard.startsMs]).toEqual([[], [0]]);
          expect(Buffer.from(heard.samples.buffer).equals(Buffer.from(steady.samples.buffer))).toBe(true);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });

  test('a pause of one packet is still restored where the sender marks it', () => {
    const packets = sent('L16').map(({ atMs, bytes }, i) => ({
      atMs: atMs + (i < 50 ? 0 : 20),
      bytes: rtp({ sequence: i, timestamp: 320 * (i < 50 ? i : i + 1), marker: i === 50, payload: bytes.subarray(12) }),
    }));
    expect(receive(packets).samples).toHaveLength(32_320);
  });
});

describe('small packets on a dynamic type', () => {
  /** Six seconds of comfort noise, then speech, then both again. */
  function withNoise(noiseBytes: number, spacingMs: number) {
    const packets: Sent[] = [];
    let atMs = 0;
    const add = (type: number, payload: Buffer, lengthMs: number) => {
      packets.push({ atMs, bytes: rtp({ type, sequence: packets.length, timestamp: 16 * atMs, payload }) });
      atMs += lengthMs;
    };
    for (const noiseMs of [6000, 6000]) {
      for (let ms = 0; ms < noiseMs; ms += spacingMs) add(98, Buffer.alloc(noiseBytes, 70), spacingMs);
      for (const { bytes } of sent('L16')) add(96, bytes.subarray(12), 20);
    }
    return packets;
  }

  test.each([1, 2, 4, 11, 12, 13, 33])('comfort noise of %s bytes beside L16 is neither a fault nor audio', (bytes) => {
    for (const line of [WIDEBAND, { ...WIDEBAND, payloadType: 96 }]) {
      for (const spacingMs of [20, 200]) {
        expect(faultAlone(receive(withNoise(bytes, spacingMs), line))).toEqual([[], 64_000]);
      }
    }
  });

  test('the smallest AES67 packets are audio', () => {
    expect(receive(sent('L24', 0.125).slice(0, 4001), AES67).samples).toHaveLength(8000);
  });

  test('an unknown codec with a low bit rate is a fault', () => {
    expect(faultAlone(receive(packetsFrom(MULAW, 20), {}))).toEqual(only(/payload type 96/));
  });
});

describe('codecs', () => {
  test('G.722 gives the samples that ffmpeg gives, and keeps its time through a loss', async () => {
    const whole = await receiveCoded(sent('G722'), {});
    const direct = new Float32Array(
      Uint8Array.from(ffmpeg(join(scratchFolder({ 'a.g722': G722 }), 'a.g722'), '-f f32le', '-')).buffer,
    );
    expect(whole.samples).toEqual(direct);
    const lossy = await receiveCoded(sent('G722').toSpliced(40, 1), {});
    expect([lossy.samples.length, lossy.startsMs]).toEqual([32_000, [0]]);
  });

  test('G.722 without ffmpeg is a fault that says so', async () => {
    vi.stubEnv('PATH', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(faultAlone(await receiveCoded(sent('G722'), {}))).toEqual(only(/G.722.*apt install ffmpeg/));
  });

  test('Opus that sends lone packets through a silence is no fault', async () => {
    const packets = packetsFrom(Buffer.alloc(30, 0x78), 1, { type: 111, packetMs: 400, clockHz: 48_000 });
    const heard = await receiveCoded(packets, { encoding: 'opus', payloadType: 111 });
    expect([heard.faults, heard.samples.length]).toEqual([[], 29 * 6400 + 320]);
  });

  test('another encoding that is declared as Opus is not played', async () => {
    const packets = packetsFrom(MULAW, 160, { clockHz: 8000 });
    expect(faultAlone(await receiveCoded(packets, { encoding: 'opus' }))).toEqual(only(/encoding/));
  });
});
