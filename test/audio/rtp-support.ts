import type { AudioEvent } from '../../src/audio/events.js';
import { type RtpLine, RtpReceiver } from '../../src/audio/rtp/receiver.js';
import { joinSamples } from '../../src/audio/samples.js';

export const WALL_MS = 1_800_000_000_000;
/** 16 kHz passes through the resampler, so samples can be compared exactly. */
export const WIDEBAND = { encoding: 'L16', sampleRate: 16_000 } as const;

export function rtp({
  type = 96,
  sequence = 0,
  timestamp = 0,
  ssrc = 1,
  marker = false,
  extension = '',
  payload = Buffer.alloc(0),
}) {
  const header = Buffer.alloc(12);
  header[0] = extension ? 0x90 : 0x80;
  header[1] = type | (marker ? 0x80 : 0);
  header.writeUInt16BE(sequence & 0xffff, 2);
  header.writeUInt32BE(timestamp >>> 0, 4);
  header.writeUInt32BE(ssrc, 8);
  return Buffer.concat([header, Buffer.from(extension, 'hex'), payload]);
}

export const rtcp = (type: number, ssrc = 1) =>
  Buffer.from(`80${type.toString(16)}0001${ssrc.toString(16).padStart(8, '0')}`, 'hex');

export function ed137(profile: 'original' | 'revised', pttType: number, { id = 1, flags = 0 } = {}) {
  const bits = (pttType << 13) | (id << (profile === 'original' ? 8 : 6)) | flags;
  return `${profile === 'original' ? '0067' : '0167'}0001${bits.toString(16).padStart(4, '0')}0000`;
}

export const to16Bit = (samples: Float32Array) => new Int16Array(samples.map((sample) => Math.round(sample * 32_767)));
export const quantised = (samples: Float32Array) => new Float32Array(to16Bit(samples)).map((sample) => sample / 32_768);

export const interleaved = (...tracks: Float32Array[]) =>
  Float32Array.from(
    { length: tracks.length * tracks[0]!.length },
    (_, i) => tracks[i % tracks.length]![Math.floor(i / tracks.length)]!,
  );

export interface Sent {
  atMs: number;
  bytes: Buffer;
  sender?: string;
}

/** 20 ms packets of L16 at 16 kHz, each with the time at which it arrives. */
export function packetsOf(
  samples: Float32Array,
  {
    atMs = 0,
    sequence = 0,
    timestamp = 0,
    channels = 1,
    ...header
  }: Record<string, number | string> & { atMs?: number; sequence?: number; timestamp?: number; channels?: number } = {},
): Sent[] {
  const bytes = Buffer.from(to16Bit(samples).buffer).swap16();
  const size = 640 * channels;
  return Array.from({ length: Math.floor(bytes.length / size) }, (_, i) => ({
    atMs: atMs + 20 * (i + 1),
    bytes: rtp({
      ...header,
      sequence: sequence + i,
      timestamp: timestamp + 320 * i,
      payload: bytes.subarray(i * size, (i + 1) * size),
    }),
  }));
}

/** Plays packets to a receiver in simulated time, until `afterMs` past the last. */
export function receive(packets: Sent[], line: Partial<RtpLine> = WIDEBAND, afterMs = 3000) {
  const events: (AudioEvent & { atMs: number })[] = [];
  let nowMs = 0;
  const settings = { address: '127.0.0.1', port: 5004, channel: 0, ed137: 'auto', ...line } as const;
  const receiver = new RtpReceiver(settings, 0, (event) => events.push({ ...event, atMs: nowMs }));
  const advanceTo = (timeMs: number) => {
    while (nowMs + 100 <= timeMs) {
      nowMs += 100;
      receiver.advance(nowMs);
    }
  };
  for (const { atMs, bytes, sender = '127.0.0.1' } of packets.toSorted((a, b) => a.atMs - b.atMs)) {
    advanceTo(atMs);
    receiver.receive(bytes, sender, { wallMs: WALL_MS + atMs, monotonicMs: atMs });
  }
  advanceTo(nowMs + afterMs);
  return summary(events, receiver);
}

/** The same for G.722 and Opus, whose decoders answer later. */
export async function receiveCoded(packets: Sent[], line: Partial<RtpLine> = WIDEBAND) {
  const { events, receiver } = receive(packets, line);
  await receiver.finish();
  receiver.close();
  return summary(events, receiver);
}

/** Cuts any payload into packets that each last `packetMs` by a clock of `clockHz`. */
export function packetsFrom(
  bytes: Buffer,
  size: number,
  { packetMs = 20, clockHz = 8000, atMs = 0, ...header } = {},
): Sent[] {
  return Array.from({ length: Math.floor(bytes.length / size) }, (_, i) => ({
    atMs: atMs + packetMs * (i + 1),
    bytes: rtp({
      ...header,
      sequence: i,
      timestamp: (i * packetMs * clockHz) / 1000,
      payload: bytes.subarray(i * size, (i + 1) * size),
    }),
  }));
}

function summary(events: (AudioEvent & { atMs: number })[], receiver: RtpReceiver) {
  const chunks = events.filter((event) => event.kind === 'audio');
  return {
    events,
    chunks,
    receiver,
    samples: joinSamples(chunks.map(({ samples }) => samples)),
    startsMs: chunks.filter(({ afterGap }) => afterGap).map(({ startMs }) => startMs - WALL_MS),
    faults: events.filter((event) => event.kind === 'fault'),
  };
}
