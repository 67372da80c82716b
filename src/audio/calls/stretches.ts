import { MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { AudioChunk } from '../events.js';
import { durationMs, MAX_SKEW_MS, sampleCount } from '../samples.js';

/** Speech may be dated this far out. Beyond it, it may well be another shift's. */
const MOST_DOUBT_MS = MS_PER_HOUR;
/** So much of a file's end is surely as recent as its last write. */
const LAST_WORDS_MS = 2 * MS_PER_MINUTE;

/** A part of a file, by its positions, which was spoken without a break. */
export interface Stretch {
  readonly fromMs: number;
  readonly toMs: number;
  /** Add a position to it for the time at which that was spoken. */
  readonly originMs: number;
  /** Whose radio it came from. */
  readonly operator?: string;
}

/** How a file stood when it was read. */
export interface FileReading {
  readonly lengthMs: number;
  readonly originMs: number;
  /** Null for a copy that broke off, since the rest of it is no newer. */
  readonly writtenMs: number | null;
}

export interface GrowingFile {
  readonly startMs: number;
  readonly lengthMs: number;
  readonly modifiedMs: number;
  /** How long a file that starts at this time may be added to, by its look: an hour, a day or not at all. */
  readonly periodMs: number;
}

/**
 * The latest part of a file, and when it was spoken. A recorder that adds each transmission to one file leaves out the
 * time between them, so what it has added ends at the file's last write. What came too fast to be spoken is a copy.
 */
export function latestStretch(file: GrowingFile, before: FileReading | undefined): Stretch {
  const { startMs, lengthMs, modifiedMs, periodMs } = file;
  const addedMs = lengthMs - (before?.lengthMs ?? 0);
  const lastWrittenMs = before ? before.writtenMs : modifiedMs < startMs + periodMs ? startMs : null;
  const isSpokenSince = addedMs > 0 && lastWrittenMs !== null && modifiedMs - lastWrittenMs > addedMs + MAX_SKEW_MS;
  const earliestMs = before?.originMs ?? startMs;
  const originMs = isSpokenSince ? Math.max(earliestMs, modifiedMs - lengthMs) : earliestMs;
  const fromMs = originMs - earliestMs > MOST_DOUBT_MS ? lengthMs - LAST_WORDS_MS : 0;
  return { fromMs, toMs: Infinity, originMs };
}

/** What lies between two positions of a chunk that is timed from its file's start. */
export function clip(chunk: AudioChunk, fromMs: number, toMs: number): AudioChunk {
  const [from = 0, to] = [fromMs, toMs].map((positionMs) => Math.max(0, sampleCount(positionMs - chunk.startMs)));
  return { ...chunk, startMs: chunk.startMs + durationMs(from), samples: chunk.samples.subarray(from, to) };
}
