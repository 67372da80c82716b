// Decoded here because @wasm-audio-decoders/flac passes over damaged frames without a word, drops the last frame
// before a tag, and gives the same error for a cut frame as for a damaged one.
import { BitReader } from './bit-reader.js';
import type { FileReader } from './file-reader.js';
import { decodeFlacFrame, follows } from './flac-frame.js';
import { skipTags } from './tags.js';
import { damaged, shorterThanDeclared, type Track, truncated } from './track.js';

const STREAM_INFO_BYTES = 34;
const MAX_HEADER_BYTES = 16;
const MOST_STRAY_BYTES = 64 * 1024;

async function skipMetadata(file: FileReader, start: number): Promise<number> {
  for (let at = start, isLast = false; ; ) {
    const header = await file.bytes(at, 4);
    if (header.length < 4) throw truncated('it ends with its header');
    if (isLast) return at;
    isLast = header[0]! >= 0x80;
    at += 4 + header.readUIntBE(1, 3);
  }
}

/** `at`, unless stray bytes stand there and the very next frame after `frame` comes behind them. */
async function skipStrayBytes(file: FileReader, at: number, frame: Buffer, samples: number): Promise<number> {
  const sync = frame.subarray(0, 2);
  for (
    let next = await file.find(sync, at);
    next !== undefined && next - at < MOST_STRAY_BYTES;
    next = await file.find(sync, next + 1)
  ) {
    const header = await file.bytes(next, MAX_HEADER_BYTES);
    if (next === at || (header.length === MAX_HEADER_BYTES && follows(header, frame, samples))) return next;
  }
  return at;
}

export async function openFlac(file: FileReader, start: number): Promise<Track> {
  const audioStart = await skipMetadata(file, start + 4);
  const info = new BitReader(await file.bytes(start + 8, STREAM_INFO_BYTES));
  const maxBlockSamples = info.unsigned(32) % 2 ** 16;
  info.unsigned(48);
  const sampleRateHz = info.unsigned(20);
  const layout = { channels: info.unsigned(3) + 1, bitDepth: info.unsigned(5) + 1 };
  const declaredSamples = info.unsigned(36);
  // Twice an uncompressed frame, since an encoder that writes to a pipe cannot declare its largest.
  const maxFrameBytes = 1024 + Math.ceil((maxBlockSamples * layout.channels * layout.bitDepth) / 4);
  return {
    channels: layout.channels,
    sampleRateHz,
    durationSeconds: declaredSamples / sampleRateHz || null,
    async *decode(source, channel) {
      let count = 0;
      for (let at = audioStart; at < source.size; at = await skipTags(source, at)) {
        const bytes = await source.bytes(at, maxFrameBytes);
        if (bytes.toString('latin1', 0, 4) === 'fLaC') throw damaged('a second FLAC file is joined on');
        // Whatever follows the declared length is not audio, unless it opens like a frame.
        if (count > 0 && count === declaredSamples && bytes[0] !== 0xff) break;
        const { samples, frameBytes } = decodeFlacFrame(bytes, layout, channel);
        count += samples.length;
        at += frameBytes;
        if (count !== declaredSamples) at = await skipStrayBytes(source, at, bytes, samples.length);
        yield samples;
      }
      if (count < declaredSamples) throw shorterThanDeclared(declaredSamples / sampleRateHz);
    },
  };
}
