import type { AudioChunk } from '../../audio/events.js';
import { CLIPPED_FROM, CLIPPING_SHARE } from '../../audio/samples.js';
import type { FeedState } from '../../messages/console.js';
import { round } from '../../models/rounding.js';
import { SAMPLE_RATE_HZ } from '../../models/voice/window.js';

const BLOCK_SAMPLES = 5 * SAMPLE_RATE_HZ;
/** Under one step of 16-bit audio: a gated or muted line, not a quiet room. */
const SILENT_BELOW_DB = -96;

/** Level and clipping of one feed, over fixed blocks of samples so that chunking makes no difference. */
export class FeedMeter {
  state: FeedState = 'no-data';
  levelDb: number | null = null;
  private samples = 0;
  private sumOfSquares = 0;
  private clipped = 0;

  add(chunk: AudioChunk): void {
    if (this.state === 'no-data' || this.state === 'idle') this.state = 'ok';
    const { samples } = chunk;
    for (let from = 0; from < samples.length; ) {
      const to = Math.min(samples.length, from + BLOCK_SAMPLES - this.samples);
      this.addToBlock(samples, from, to);
      from = to;
      if (this.samples === BLOCK_SAMPLES) this.closeBlock();
    }
  }

  /** A push-to-talk line between transmissions. Clipping stays on show until it is measured again. */
  rest(): void {
    if (this.state !== 'clipping') this.state = 'idle';
  }

  lose(): void {
    this.state = 'no-data';
    this.levelDb = null;
    this.openBlock();
  }

  private addToBlock(samples: Float32Array, from: number, to: number): void {
    let { sumOfSquares, clipped } = this;
    for (let i = from; i < to; i++) {
      const sample = samples[i] as number;
      sumOfSquares += sample * sample;
      if (Math.abs(sample) >= CLIPPED_FROM) clipped++;
    }
    this.sumOfSquares = sumOfSquares;
    this.clipped = clipped;
    this.samples += to - from;
  }

  private closeBlock(): void {
    const levelDb = 10 * Math.log10(this.sumOfSquares / this.samples);
    this.levelDb = round(Math.max(SILENT_BELOW_DB, levelDb), 0);
    if (levelDb < SILENT_BELOW_DB) this.state = 'silent';
    else this.state = this.clipped > CLIPPING_SHARE * this.samples ? 'clipping' : 'ok';
    this.openBlock();
  }

  private openBlock(): void {
    this.samples = 0;
    this.sumOfSquares = 0;
    this.clipped = 0;
  }
}
