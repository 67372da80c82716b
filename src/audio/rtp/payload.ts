import type { RtpEncoding } from '../../config/audio-schema.js';
import { type PcmEncoding, sampleBytes } from '../pcm.js';
import type { RtpPacket } from './packet.js';

const PCM_ENCODINGS = { L16: 's16be', L24: 's24be', PCMU: 'mulaw', PCMA: 'alaw' } as const;

export const FIRST_DYNAMIC_TYPE = 96;

/** A format that only the config or an SDP file can tell, as its payload type is dynamic. */
export interface DeclaredFormat {
  readonly encoding?: RtpEncoding | undefined;
  readonly payloadType?: number | undefined;
  readonly sampleRate?: number | undefined;
  readonly channels?: number | undefined;
}

export interface PayloadFormat {
  readonly encoding: RtpEncoding;
  /** Undefined if a codec has to decode it. */
  readonly pcm?: PcmEncoding;
  /** Of the decoded samples. */
  readonly rateHz: number;
  /** Of the timestamps. */
  readonly clockHz: number;
  readonly channels: number;
}

const G722: PayloadFormat = { encoding: 'G722', rateHz: 16_000, clockHz: 8000, channels: 1 };
/** Any packet may be stereo, and decoding that as mono would mix the legs. A mono one fills both channels. */
const OPUS: PayloadFormat = { encoding: 'opus', rateHz: 16_000, clockHz: 48_000, channels: 2 };

export function formatOf(encoding: RtpEncoding, rateHz = 8000, channels = 1): PayloadFormat {
  if (encoding === 'G722') return G722;
  if (encoding === 'opus') return OPUS;
  return { encoding, pcm: PCM_ENCODINGS[encoding], rateHz, clockHz: rateHz, channels };
}

/** From RFC 3551. */
export const STATIC_FORMATS: ReadonlyMap<number, PayloadFormat> = new Map([
  [0, formatOf('PCMU')],
  [8, formatOf('PCMA')],
  [9, G722],
  [10, formatOf('L16', 44_100, 2)],
  [11, formatOf('L16', 44_100)],
]);

/** The ticks in one frame, for each configuration that the first byte of an Opus packet can name (RFC 6716, 3.1). */
const OPUS_FRAME_TICKS = [
  ...Array.from({ length: 3 }, () => [480, 960, 1920, 2880]),
  ...Array.from({ length: 2 }, () => [480, 960]),
  ...Array.from({ length: 4 }, () => [120, 240, 480, 960]),
].flat();

function opusTicks([first = 0, second = 0]: Buffer): number {
  const frames = [1, 2, 2, second & 0x3f][first & 3]!;
  return frames * OPUS_FRAME_TICKS[first >> 3]!;
}

/** For any encoding but Opus, whose packets vary in size. */
export const bytesPerTick = ({ pcm, channels }: PayloadFormat): number => (pcm ? sampleBytes(pcm) * channels : 1);

/** How much audio a packet holds, by the clock of its timestamps. A fraction shows that the format is wrong. */
export const tickCount = ({ payload }: RtpPacket, format: PayloadFormat): number =>
  format === OPUS ? opusTicks(payload) : payload.length / bytesPerTick(format);

export const ticksBetween = (earlier: RtpPacket, later: RtpPacket): number => (later.timestamp - earlier.timestamp) | 0;
