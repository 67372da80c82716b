import type { FileReader } from './file-reader.js';
import { endOfRun, findFrames, MAX_FRAME_BYTES, type Mp3Frame, parseFrameHeader, parseSummary } from './mp3-frame.js';
import { skipTags } from './tags.js';
import { createTrimmer, damaged, shorterThanDeclared, type Track, truncated } from './track.js';

const DECODER_DELAY_SAMPLES = 529;
/** LAME's, taken for a file that does not give its own. */
const USUAL_ENCODER_DELAY_SAMPLES = 576;
const SEARCH_BYTES = 64 * 1024;
/** Longer than a packet of any container that may hold MP3 frames. */
const SURE_RUN_BYTES = 8 * 1024;

/** Undefined if only tags or rubbish are left. */
async function nextFrames(file: FileReader, start: number): Promise<number | undefined> {
  for (let at = start; at < file.size; at += SEARCH_BYTES) {
    const found = findFrames(await file.bytes(at, SEARCH_BYTES + 2 * MAX_FRAME_BYTES));
    if (found >= 0 && found < SEARCH_BYTES) return at + found;
  }
  return undefined;
}

/** Each whole frame of audio, and 'stray' where other bytes lie between two. The decoder would not tell of those. */
async function* readFrames(file: FileReader, start: number, first: Mp3Frame): AsyncGenerator<Buffer | 'stray'> {
  for (let at = start; at < file.size; at = await skipTags(file, at)) {
    const bytes = await file.bytes(at, MAX_FRAME_BYTES + 4);
    const frame = parseFrameHeader(bytes);
    const fits = frame?.sampleRateHz === first.sampleRateHz && frame.channels === first.channels;
    if (fits ? bytes.length < frame.bytes : bytes.length < 4 && bytes[0] === 0xff) {
      throw truncated('it ends in the middle of a frame');
    }
    if (fits) {
      const whole = bytes.subarray(0, frame.bytes);
      if (!parseSummary(whole, frame)) yield whole;
      at += frame.bytes;
      continue;
    }
    const next = await nextFrames(file, at);
    if (next === undefined) return;
    if (next === at) throw damaged('its sample rate or number of channels changes');
    yield 'stray';
    at = next;
  }
}

/** Stray bytes and the remains of lost frames look the same. Only the count that a file declares tells them apart. */
async function hasFrames(count: number, frames: AsyncIterable<Buffer | 'stray'>): Promise<boolean> {
  if (count === 0) return true;
  let found = 0;
  for await (const frame of frames) if (frame !== 'stray' && ++found >= count) return true;
  return false;
}

/** Where the frames begin: at once, after zero padding, or after the stray bytes that a cut from a stream starts with. */
function firstFrameAt(head: Buffer): number {
  const padding = head.findIndex((byte) => byte !== 0);
  const first = parseFrameHeader(head, Math.max(0, padding));
  if (first && head.length < padding + first.bytes + 4) throw truncated('it ends with its first frame');
  const found = findFrames(head);
  if (found < 0 || found === padding) return found;
  const isSure = endOfRun(head, found) - found >= Math.min(SURE_RUN_BYTES, 0.8 * head.length);
  if (!isSure || found - padding > 2 * MAX_FRAME_BYTES) return -1;
  // Stray bytes may follow the very first frame too.
  return first?.sampleRateHz === parseFrameHeader(head, found)?.sampleRateHz ? padding : found;
}

/** Undefined unless the file holds bare Layer III frames. */
export async function openMp3(file: FileReader, afterTags: number): Promise<Track | undefined> {
  const padded = await file.bytes(afterTags, SEARCH_BYTES);
  const skipped = firstFrameAt(padded);
  const head = padded.subarray(skipped);
  const first = skipped < 0 ? undefined : parseFrameHeader(head);
  if (!first) return undefined;

  const start = afterTags + skipped;
  const { channels, sampleRateHz } = first;
  const summary = parseSummary(head.subarray(0, first.bytes), first);
  const declaredFrames = summary?.frames ?? 0;
  const delaySamples = summary?.delaySamples || USUAL_ENCODER_DELAY_SAMPLES;
  const endSample =
    (declaredFrames || (file.size - start) / first.bytes) * first.samples - (summary?.paddingSamples ?? 0);
  const durationSeconds = Math.max(0, endSample - delaySamples) / sampleRateHz;
  return {
    channels,
    sampleRateHz,
    durationSeconds,
    async *decode(source, channel) {
      const { MPEGDecoder } = await import('mpg123-decoder');
      const decoder = new MPEGDecoder({ enableGapless: false });
      await decoder.ready;
      const trim = createTrimmer(delaySamples + DECODER_DELAY_SAMPLES);
      let frames = 0;
      let isWhole = false;
      try {
        for await (const frame of readFrames(source, start, first)) {
          if (frame === 'stray') {
            isWhole ||= await hasFrames(declaredFrames, readFrames(source, start, first));
            if (isWhole) continue;
            throw damaged('a frame is missing');
          }
          // Frames beyond the declared count belong to another recording joined on, and are kept.
          const end = frames++ < declaredFrames ? endSample + DECODER_DELAY_SAMPLES : undefined;
          yield trim(decoder.decode(frame).channelData[channel]!, end);
        }
      } finally {
        decoder.free();
      }
      // Some encoders count the summary frame too.
      if (frames < declaredFrames - 1) throw shorterThanDeclared(durationSeconds);
    },
  };
}
