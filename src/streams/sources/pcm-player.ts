import type { Multitrack } from '../../audio/leg-gate.js';
import { createPcmDecoder, type PcmEncoding } from '../../audio/pcm.js';
import { createResampler } from '../../audio/resampler.js';
import { sampleCount } from '../../audio/samples.js';
import { FeedClock } from './feed-clock.js';
import { now, waitUntil } from './pacing.js';

/** A burst is spread evenly in pieces this long. A sound card's usual period, 125 ms, goes whole and needs no timer. */
const PIECE_SAMPLES = sampleCount(130);

export interface PcmFormat {
  readonly encoding: PcmEncoding;
  readonly channels: number;
  readonly sampleRateHz: number;
}

/** Turns live, interleaved samples into timed pieces of the chosen channels, no faster than real time. */
export class PcmPlayer {
  private readonly readers;
  private clock = new FeedClock();

  constructor(
    private readonly format: PcmFormat,
    channels: readonly number[],
    private readonly signal: AbortSignal,
  ) {
    this.readers = channels.map((channel) => ({
      decode: createPcmDecoder({ ...format, channel }),
      resampler: createResampler(format.sampleRateHz),
    }));
  }

  play(bytes: Uint8Array): AsyncGenerator<Multitrack> {
    return this.paced(this.readers.map(({ decode, resampler }) => resampler.push(decode(bytes))));
  }

  /** Drops the bytes, and keeps its place within a frame. */
  skip(bytes: Uint8Array): void {
    for (const { decode } of this.readers) decode(bytes);
  }

  /** What is still held, where the audio breaks off. Whatever is played next comes after a gap. */
  async *breakOff(): AsyncGenerator<Multitrack> {
    yield* this.paced(this.readers.map(({ resampler }) => resampler.flush()));
    for (const reader of this.readers) reader.resampler = createResampler(this.format.sampleRateHz);
    this.clock = new FeedClock();
  }

  private async *paced(blocks: Float32Array[]): AsyncGenerator<Multitrack> {
    const total = blocks[0]?.length ?? 0;
    for (let at = 0; at < total; at += PIECE_SAMPLES) {
      const length = Math.min(PIECE_SAMPLES, total - at);
      await waitUntil(this.clock.dueMs(length), this.signal);
      yield { ...this.clock.stamp(length, now()), tracks: blocks.map((block) => block.slice(at, at + length)) };
    }
  }
}
