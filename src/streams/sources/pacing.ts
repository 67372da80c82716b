import { setTimeout as sleep } from 'node:timers/promises';
import type { AudioChunk } from '../../audio/events.js';
import { durationMs, type Moment, sampleCount } from '../../audio/samples.js';

export const now = (): Moment => ({ wallMs: Date.now(), monotonicMs: performance.now() });

export const endMsOf = ({ startMs, samples }: AudioChunk): number => startMs + durationMs(samples.length);

export function* inPieces(chunk: AudioChunk, pieceMs: number): Generator<AudioChunk> {
  const { startMs, afterGap, samples, withheld } = chunk;
  if (withheld) yield { ...chunk, samples: samples.subarray(0, 0) };
  const length = sampleCount(pieceMs);
  for (let at = 0; at < samples.length; at += length) {
    const piece = samples.slice(at, at + length);
    yield { kind: 'audio', startMs: startMs + durationMs(at), afterGap: afterGap && at === 0, samples: piece };
  }
}

/** Waits for a reading of `performance.now()`, which no change of the wall clock moves. */
export async function waitUntil(monotonicMs: number, signal: AbortSignal): Promise<void> {
  const waitMs = monotonicMs - performance.now();
  if (waitMs > 0) await sleep(waitMs, undefined, { signal });
}
