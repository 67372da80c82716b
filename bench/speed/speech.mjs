import { fileURLToPath } from 'node:url';
import { openAudioFile } from '../../dist/audio/audio-file.js';
import { MULAW_VALUES } from '../../dist/audio/g711.js';
import { joinSamples } from '../../dist/audio/samples.js';
import { recordingsIn } from '../../testkit/voice/audio.mjs';

export const recordingsOf = (folder = fileURLToPath(new URL('../../demo', import.meta.url))) => recordingsIn(folder);

const blocksOf = async (path) => (await openAudioFile(path, { channel: 0 })).blocks();

/** That much of the folder's recordings, end to end at 16 kHz, going round again if they are too short. */
export async function speechOf(folder, seconds) {
  const blocks = [];
  for (let wanted = seconds * 16_000, index = 0, paths = recordingsOf(folder); wanted > 0; index++) {
    for await (const block of await blocksOf(paths[index % paths.length])) {
      blocks.push(block.slice(0, wanted));
      wanted -= block.length;
      if (wanted <= 0) break;
    }
  }
  return joinSamples(blocks);
}

/** 16-bit mono at 16 kHz, with the open-ended sizes of a piped file. */
const WAV_HEADER = '52494646ffffffff57415645666d74201000000001000100803e0000007d00000200100064617461ffffffff';

export const wavOf = (samples) =>
  Buffer.concat([Buffer.from(WAV_HEADER, 'hex'), Buffer.from(new Int16Array(samples.map((x) => 32_767 * x)).buffer)]);

/** Halves the rate with a short filter, which is good enough for a load. */
export const at8kHz = (samples) =>
  Float32Array.from(
    { length: samples.length / 2 - 1 },
    (_, i) => (samples[2 * i] + 2 * samples[2 * i + 1] + samples[2 * i + 2]) / 4,
  );

/** The nearest µ-law code. Codes 128 to 255 fall from the largest value to 0. */
export function mulawOf(sample) {
  let code = 128;
  for (let step = 64; step >= 1; step /= 2) if (MULAW_VALUES[code + step] >= Math.abs(sample)) code += step;
  return sample < 0 ? code - 128 : code;
}
