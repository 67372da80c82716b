import type { Observable } from 'rxjs';
import type { AudioChunk, AudioEvent } from '../../audio/events.js';
import type { Legs } from '../../audio/leg-gate.js';
import { openOperatorFile } from '../../audio/operator-file.js';
import { fromFeed } from './from-feed.js';
import { endMsOf, inPieces, waitUntil } from './pacing.js';

const PIECE_MS = 100;

export interface FileSourceOptions extends Legs {
  readonly path: string;
  /** The time given to the first sample. */
  readonly startMs: number;
}

async function* play({ path, startMs, ...legs }: FileSourceOptions, signal: AbortSignal): AsyncGenerator<AudioChunk> {
  const beganMs = performance.now();
  for await (const chunk of (await openOperatorFile(path, legs)).chunks(startMs)) {
    for (const piece of inPieces(chunk, PIECE_MS)) {
      await waitUntil(beganMs + endMsOf(piece) - startMs, signal);
      yield piece;
    }
  }
}

/** Plays a file once at real-time pace, then completes. A bad file gives what audio it has, a fault, and completes. */
export const fileSource = (options: FileSourceOptions): Observable<AudioEvent> =>
  fromFeed((signal) => play(options, signal));
