// The encoder's and the replay's speed. The rivals need PYTHON, as docs/evidence/performance.md says.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { measure as raceEncoder } from '../speed/encoder.mjs';
import { measure as timeReplay } from '../speed/replay.mjs';

export async function measure({ readers }) {
  const scratch = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
  const options = { speech: dirname(readers[0].chapters[0]), scratch, encoder: 'whisper', windows: 40 };
  try {
    const runners = Object.entries(await raceEncoder(options));
    const replays = Object.entries(await timeReplay(options));
    return [
      ...runners.map(([name, row]) => [`One window: ${name}`, `${row['median ms']} ms`]),
      ...replays.map(([length, row]) => [`Replay of ${length}`, `${row['times real time']} times real time`]),
    ];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
