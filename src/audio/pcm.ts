import { ALAW_VALUES, MULAW_VALUES } from './g711.js';
import { passingSamples } from './samples.js';

/** One of a single byte is a table. */
type SampleCodec =
  | { readonly bytes: 1; readonly values: Float32Array }
  | { readonly bytes: number; readonly read: (view: DataView, at: number) => number };

const CODECS = {
  u8: { bytes: 1, values: Float32Array.from({ length: 256 }, (_, byte) => (byte - 128) / 2 ** 7) },
  s16le: { bytes: 2, read: (view, at) => view.getInt16(at, true) / 2 ** 15 },
  s16be: { bytes: 2, read: (view, at) => view.getInt16(at) / 2 ** 15 },
  s24le: { bytes: 3, read: (view, at) => ((view.getInt16(at + 1, true) << 8) | view.getUint8(at)) / 2 ** 23 },
  s24be: { bytes: 3, read: (view, at) => ((view.getInt16(at) << 8) | view.getUint8(at + 2)) / 2 ** 23 },
  s32le: { bytes: 4, read: (view, at) => view.getInt32(at, true) / 2 ** 31 },
  s32be: { bytes: 4, read: (view, at) => view.getInt32(at) / 2 ** 31 },
  f32le: { bytes: 4, read: (view, at) => view.getFloat32(at, true) },
  f32be: { bytes: 4, read: (view, at) => view.getFloat32(at) },
  f64le: { bytes: 8, read: (view, at) => view.getFloat64(at, true) },
  f64be: { bytes: 8, read: (view, at) => view.getFloat64(at) },
  mulaw: { bytes: 1, values: MULAW_VALUES },
  alaw: { bytes: 1, values: ALAW_VALUES },
} satisfies Record<string, SampleCodec>;

export type PcmEncoding = keyof typeof CODECS;

export const isPcmEncoding = (name: string): name is PcmEncoding => Object.hasOwn(CODECS, name);

export const sampleBytes = (encoding: PcmEncoding): number => CODECS[encoding].bytes;

export interface PcmLayout {
  readonly encoding: PcmEncoding;
  readonly channels: number;
  /** The one to keep, counted from 0. */
  readonly channel: number;
}

/** One channel of interleaved samples. A part frame at the end is left out. */
export function decodePcm(bytes: Uint8Array, { encoding, channels, channel }: PcmLayout): Float32Array {
  const codec: SampleCodec = CODECS[encoding];
  const samples = passingSamples(Math.floor(bytes.length / (codec.bytes * channels)));
  if ('values' in codec) {
    const { values } = codec;
    for (let i = 0; i < samples.length; i++) samples[i] = values[bytes[i * channels + channel]!]!;
  } else {
    const { bytes: width, read } = codec;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = 0; i < samples.length; i++) samples[i] = read(view, (i * channels + channel) * width);
  }
  return samples;
}

/** For bytes that may arrive cut anywhere: a part frame waits for the next call. */
export function createPcmDecoder(layout: PcmLayout): (bytes: Uint8Array) => Float32Array {
  const frameBytes = sampleBytes(layout.encoding) * layout.channels;
  let partFrame: Uint8Array = new Uint8Array(0);
  return (arrived) => {
    const bytes = partFrame.length > 0 ? Buffer.concat([partFrame, arrived]) : arrived;
    const samples = decodePcm(bytes, layout);
    partFrame = new Uint8Array(bytes.subarray(samples.length * frameBytes));
    return samples;
  };
}
