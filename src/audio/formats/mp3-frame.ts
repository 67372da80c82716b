const MPEG1_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/** By version field: MPEG 2.5, reserved, MPEG 2, MPEG 1. */
const RATES_HZ = [[11_025, 12_000, 8000], [], [22_050, 24_000, 16_000], [44_100, 48_000, 32_000]];

export const MAX_FRAME_BYTES = 1441;

export interface Mp3Frame {
  readonly bytes: number;
  readonly samples: number;
  readonly sampleRateHz: number;
  readonly channels: number;
}

/** What an encoder puts in place of the first frame's audio. Zero stands for unknown. */
export interface Mp3Summary {
  readonly frames: number;
  readonly delaySamples: number;
  readonly paddingSamples: number;
}

/** The Layer III frame header at `at`, if there is one. */
export function parseFrameHeader(bytes: Buffer, at = 0): Mp3Frame | undefined {
  if (at + 4 > bytes.length || (bytes.readUInt16BE(at) & 0xffe6) !== 0xffe2) return undefined;
  const header = bytes.readUInt32BE(at);
  const version = (header >> 19) & 3;
  const kbps = (version === 3 ? MPEG1_KBPS : MPEG2_KBPS)[(header >> 12) & 15];
  const sampleRateHz = RATES_HZ[version]![(header >> 10) & 3];
  if (!kbps || !sampleRateHz) return undefined;
  const samples = version === 3 ? 1152 : 576;
  return {
    bytes: Math.floor((samples * kbps * 125) / sampleRateHz) + ((header >> 9) & 1),
    samples,
    sampleRateHz,
    channels: ((header >> 6) & 3) === 3 ? 1 : 2,
  };
}

/** Where the unbroken run of frames from `start` ends. */
export function endOfRun(bytes: Buffer, start: number): number {
  const first = parseFrameHeader(bytes, start);
  let at = start;
  for (let frame = first; frame && frame.sampleRateHz === first?.sampleRateHz; frame = parseFrameHeader(bytes, at)) {
    at += frame.bytes;
  }
  return at;
}

/** Where two headers lie a frame apart, or one frame fits the end, since a header alone turns up by chance. Else -1. */
export const findFrames = (bytes: Buffer): number =>
  bytes.findIndex((_, at) => {
    const frame = parseFrameHeader(bytes, at);
    return frame !== undefined && (at + frame.bytes === bytes.length || endOfRun(bytes, at) > at + frame.bytes);
  });

/** Reads the Xing or Info header of a whole frame, with its LAME extension. Undefined for a frame of audio. */
export function parseSummary(bytes: Buffer, { samples, channels }: Mp3Frame): Mp3Summary | undefined {
  const sideInfoBytes = (samples === 1152 ? [17, 32] : [9, 17])[channels - 1]!;
  const at = 4 + sideInfoBytes;
  if (at + 12 > bytes.length || !/^(Xing|Info)$/.test(bytes.toString('latin1', at, at + 4))) return undefined;
  const flags = bytes.readUInt32BE(at + 4);
  const optionalBytes = [4, 4, 100, 4].reduce((sum, size, bit) => sum + ((flags >> bit) & 1) * size, 0);
  const gaplessAt = at + 8 + optionalBytes + 21;
  const gapless = gaplessAt + 3 <= bytes.length ? bytes.readUIntBE(gaplessAt, 3) : 0;
  return {
    frames: flags & 1 ? bytes.readUInt32BE(at + 8) : 0,
    delaySamples: gapless >> 12,
    paddingSamples: gapless & 0xfff,
  };
}
