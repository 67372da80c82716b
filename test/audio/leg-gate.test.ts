import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AudioChunk } from '../../src/audio/events.js';
import { LegGate } from '../../src/audio/leg-gate.js';
import { openRecording } from '../../src/audio/recording.js';
import { joinSamples } from '../../src/audio/samples.js';
import { commandSource } from '../../src/streams/sources/command.js';
import { listen } from '../streams/sources/support.js';
import { seededRandom, syntheticSpeech } from '../support/synthetic-speech.js';
import { interleaved, packetsOf, quantised, receive, to16Bit, WALL_MS, WIDEBAND } from './rtp-support.js';
import { saved, wav } from './support.js';

const OWN = syntheticSpeech({ seconds: 1, seed: 1 });
const OTHER = syntheticSpeech({ seconds: 1, seed: 2 });
const scaled = (samples: Float32Array, gain: number) => samples.map((sample) => gain * sample);
/** The operator, the other side, then the operator, each leaking into the other leg. */
const conversation = (bleed = 0.2) => [
  joinSamples([OWN, scaled(OTHER, bleed), OWN]),
  joinSamples([scaled(OWN, 0.2), OTHER, scaled(OWN, 0.2)]),
];

function gated(tracks: Float32Array[], cuts: number[] = []) {
  const gate = new LegGate();
  const edges = [...new Set([0, ...cuts, tracks[0]!.length])].sort((a, b) => a - b);
  const chunks = edges.slice(1).flatMap((to, i) => {
    const from = edges[i]!;
    return gate.push({
      startMs: from / 16,
      afterGap: i === 0,
      tracks: tracks.map((track) => track.subarray(from, to)),
    });
  });
  return [...chunks, ...gate.flush()];
}

/** Each unbroken stretch as its start and end in ms. */
function stretches(chunks: AudioChunk[], originMs = 0) {
  const spans: number[][] = [];
  for (const { startMs, afterGap, samples } of chunks.filter(({ withheld }) => !withheld)) {
    if (afterGap) spans.push([Math.round(startMs - originMs), 0]);
    spans.at(-1)![1] = Math.round(startMs - originMs + samples.length / 16);
  }
  return spans;
}

const bytesOf = (chunks: AudioChunk[]) => Buffer.from(joinSamples(chunks.map(({ samples }) => samples)).buffer);

test.each([0, 0.03, 0.3, 1])("the other side's turn becomes a gap, with bleed of %s", (bleed) => {
  const [first, second, ...rest] = stretches(gated(conversation(bleed)));
  expect(first![0]).toBe(0);
  expect(first![1]).toBeGreaterThan(900);
  expect(first![1]).toBeLessThan(1300);
  expect(second![0]).toBeGreaterThanOrEqual(2000);
  expect(second![0]).toBeLessThan(2600);
  expect([second![1], rest]).toEqual([3000, []]);
});

test("steady hiss on the receive leg leaves the operator's pauses alone", () => {
  const random = seededRandom(1);
  const own = joinSamples([OWN, new Float32Array(16_000), OWN]);
  expect(stretches(gated([own, own.map(() => 0.1 * (random() - 0.5))]))).toEqual([[0, 3000]]);
});

test('chunking makes no difference', () => {
  const tracks = conversation();
  const whole = gated(tracks);
  fc.assert(
    fc.property(fc.array(fc.nat(48_000), { maxLength: 200, size: 'max' }), (cuts) => {
      const chunks = gated(tracks, cuts);
      expect(stretches(chunks)).toEqual(stretches(whole));
      expect(bytesOf(chunks).equals(bytesOf(whole))).toBe(true);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a replay, a command and RTP keep the same samples', async () => {
  const [own, other] = conversation();
  const expected = gated([quantised(own!), quantised(other!)]);
  const stereo = interleaved(other!, own!);
  const legs = { channel: 1, receiveChannel: 0, channels: 2 };

  const replayed: AudioChunk[] = [];
  const recording = await openRecording('desk-1', { path: saved(wav(to16Bit(stereo), { channels: 2 })), ...legs }, 0);
  for await (const chunk of recording.chunks()) replayed.push(chunk);
  const overRtp = receive(packetsOf(stereo, { channels: 2 }), { ...WIDEBAND, ...legs }).chunks;
  const command = ['cat', saved(new Uint8Array(to16Bit(stereo).buffer))];
  const feed = listen(
    commandSource({ command, cwd: '.', encoding: 's16le', sampleRateHz: 16_000, noDataAfterMs: 9000, ...legs }),
  );
  await feed.untilFaults(1);

  expect(stretches(replayed)).toEqual(stretches(expected));
  expect(stretches(overRtp, WALL_MS)).toEqual(stretches(expected));
  for (const chunks of [replayed, overRtp, feed.chunks()]) expect(bytesOf(chunks).equals(bytesOf(expected))).toBe(true);
});
