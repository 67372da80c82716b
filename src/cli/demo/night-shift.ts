import { readFile } from 'node:fs/promises';
import { openAudioFile } from '../../audio/audio-file.js';
import type { AudioChunk } from '../../audio/events.js';
import { MS_PER_SAMPLE, type Recording } from '../../audio/recording.js';
import { packagePath } from '../../files/package-path.js';
import { MS_PER_HOUR, MS_PER_SECOND } from '../../models/time.js';
import { SAMPLE_RATE_HZ } from '../../models/voice/window.js';

export const SHIFT_MS = 12 * MS_PER_HOUR;
/** The line stays open this long after a call, which lets the detector close the turn. */
const TAIL_SAMPLES = 3 * SAMPLE_RATE_HZ;

interface Call {
  readonly atSeconds: number;
  readonly fromSeconds: number;
  readonly toSeconds: number;
}

export const demoFile = (name: string): string => packagePath(`demo/${name}`);

/** The synthetic calls, each placed at its time in a shift that begins at `startMs`. */
export function nightShift(console: string, startMs: number): Recording {
  return {
    console,
    startMs,
    expectedMs: SHIFT_MS,
    holdUntilMs: startMs + SHIFT_MS - MS_PER_SECOND,
    chunks: () => placeCalls(startMs),
  };
}

async function* placeCalls(shiftStartMs: number): AsyncGenerator<AudioChunk> {
  const { calls }: { calls: Call[] } = JSON.parse(await readFile(demoFile('night-shift.json'), 'utf8'));
  const blocks = (await openAudioFile(demoFile('night-shift.opus'), { channel: 0 })).blocks()[Symbol.asyncIterator]();
  yield { kind: 'audio', startMs: shiftStartMs, afterGap: true, samples: new Float32Array(TAIL_SAMPLES) };
  let unplayed: Float32Array = new Float32Array(0);
  try {
    for (const { atSeconds, fromSeconds, toSeconds } of calls) {
      const length = Math.round(toSeconds * SAMPLE_RATE_HZ) - Math.round(fromSeconds * SAMPLE_RATE_HZ);
      const startMs = shiftStartMs + atSeconds * MS_PER_SECOND;
      for (let played = 0; played < length; ) {
        if (unplayed.length === 0) unplayed = (await blocks.next()).value ?? new Float32Array(length - played);
        const samples = unplayed.subarray(0, length - played);
        yield { kind: 'audio', startMs: startMs + played * MS_PER_SAMPLE, afterGap: played === 0, samples };
        unplayed = unplayed.subarray(samples.length);
        played += samples.length;
      }
      yield {
        kind: 'audio',
        startMs: startMs + length * MS_PER_SAMPLE,
        afterGap: false,
        samples: new Float32Array(TAIL_SAMPLES),
      };
    }
  } finally {
    await blocks.return?.();
  }
}
