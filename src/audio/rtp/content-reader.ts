import { durationMs } from '../samples.js';
import type { RtpPacket } from './packet.js';
import {
  type DeclaredFormat,
  FIRST_DYNAMIC_TYPE,
  formatOf,
  type PayloadFormat,
  STATIC_FORMATS,
  tickCount,
  ticksBetween,
} from './payload.js';

/** `filler` is comfort noise or a keep-alive, and `tone` a key press. */
export type Content = PayloadFormat | 'filler' | 'tone' | 'unknown';

/** The second is from drafts of the standard. */
const COMFORT_NOISE_TYPES = [13, 19];
const ED137_KEEP_ALIVE_TYPE = 123;
const KEY_PRESS_BYTES = 4;
/** A level and up to 32 coefficients of its spectrum. */
const MAX_COMFORT_NOISE_BYTES = 33;
/** Comfort noise comes at least twice as far apart. */
const MAX_STRAY_MS = 5;
/** Small packets that keep changing this often, on a line that has given no audio, are a codec with a low bit rate. */
const DENSE = { spacingMs: 70, packets: 250 };

/** Says what each packet holds. One format is always the same object. */
export class ContentReader {
  private readonly byType = new Map<number, PayloadFormat>();
  /** Declared without a payload type, which is then learnt from the packets. */
  private readonly untyped: PayloadFormat | undefined;
  private learntType: number | undefined;
  private hasHadAudio = false;
  private small: { packet: RtpPacket; atMs: number; denseRun: number } | undefined;

  constructor(declared: readonly DeclaredFormat[]) {
    for (const { encoding, payloadType, sampleRate, channels } of declared) {
      if (!encoding) continue;
      const format = formatOf(encoding, sampleRate, channels);
      if (payloadType === undefined) this.untyped = format;
      else this.byType.set(payloadType, format);
    }
  }

  read(packet: RtpPacket, nowMs: number): Content {
    const content = this.identify(packet, nowMs);
    this.hasHadAudio ||= typeof content !== 'string';
    return content;
  }

  private identify(packet: RtpPacket, nowMs: number): Content {
    const { payloadType, payload } = packet;
    if (payload.length === 0 || COMFORT_NOISE_TYPES.includes(payloadType)) return 'filler';
    const declared = this.byType.get(payloadType);
    if (declared) return declared;
    if (payloadType === ED137_KEEP_ALIVE_TYPE) return 'filler';
    if (payloadType >= FIRST_DYNAMIC_TYPE) return this.identifyDynamic(packet, nowMs);
    const standard = STATIC_FORMATS.get(payloadType);
    // Some senders keep the static type for another rate or number of channels.
    return this.untyped && standard?.encoding === this.untyped.encoding ? this.untyped : (standard ?? 'unknown');
  }

  private identifyDynamic(packet: RtpPacket, nowMs: number): Content {
    const { payloadType, payload } = packet;
    const isSmall = payload.length <= MAX_COMFORT_NOISE_BYTES;
    if (this.untyped && (!isSmall || payloadType === this.learntType || this.keepsTime(packet, this.untyped))) {
      this.learntType = payloadType;
      return this.untyped;
    }
    if (!isSmall) return 'unknown';
    if (payload.length === KEY_PRESS_BYTES) return 'tone';
    const before = this.small;
    const isDense = before && payload.length > 1 && nowMs - before.atMs <= DENSE.spacingMs;
    const denseRun = isDense ? before.denseRun + Number(!payload.equals(before.packet.payload)) : 0;
    this.small = { packet, atMs: nowMs, denseRun };
    return denseRun >= DENSE.packets && !this.hasHadAudio ? 'unknown' : 'filler';
  }

  /** Audio can be as small as comfort noise, but only audio lasts just until the next packet. */
  private keepsTime(packet: RtpPacket, format: PayloadFormat): boolean {
    const before = this.small?.packet;
    if (this.learntType !== undefined || before?.payloadType !== packet.payloadType) return false;
    const strayTicks = ticksBetween(before, packet) - tickCount(before, format);
    return Math.abs(durationMs(strayTicks, format.clockHz)) <= MAX_STRAY_MS;
  }
}
