import { durationMs } from '../samples.js';
import { FORMAT_REMEDY, findMisfit } from './misfit.js';
import { Pace } from './pace.js';
import type { RtpPacket } from './packet.js';
import { type PayloadFormat, tickCount } from './payload.js';
import type { Arrival, Link } from './sequencer.js';

export interface Inspected {
  readonly arrival: Arrival;
  readonly link: Link;
  /** Why its audio must not be played. It completes "The line ...". */
  readonly problem?: string | undefined;
}

const BLOCK = { lengthMs: 200, packets: 8 };
const MAX_HELD_PACKETS = 2000;
/** Some senders send in bursts half a second apart. */
const LONGEST_WAIT_MS = 600;

/**
 * Holds packets back until there are enough to show whether they are what their format says, so that no noise is played.
 * After a sound block, packets of the same size go on at once, and their block is judged when it has passed.
 */
export class Inspector {
  private readonly pace = new Pace();
  private held: Inspected[] = [];
  private audio: RtpPacket[] = [];
  private audioMs = 0;
  private format: PayloadFormat | undefined;
  /** The packets that were judged last, unless they were found sound. They make up the numbers for a short block. */
  private judged: RtpPacket[] = [];
  private isTrusted = false;
  private payloadBytes = 0;
  private newestMs = Infinity;

  constructor(private readonly deliver: (inspected: Inspected) => void) {}

  get oldestMs(): number {
    return this.held[0]?.arrival.monotonicMs ?? Infinity;
  }

  add(arrival: Arrival, link: Link): void {
    const { content, packet } = arrival;
    const isAudio = typeof content !== 'string';
    if (link === 'first' || (isAudio && content !== this.format)) {
      this.release();
      this.judged = [];
    }
    this.newestMs = arrival.monotonicMs;
    if (isAudio && content.encoding !== 'opus') this.isTrusted &&= packet.payload.length === this.payloadBytes;
    if (this.isTrusted) this.pass(arrival, link, undefined);
    else this.held.push({ arrival, link });
    if (isAudio) {
      this.format = content;
      this.payloadBytes = packet.payload.length;
      this.audio.push(packet);
      this.audioMs += durationMs(tickCount(packet, content), content.clockHz);
    }
    if (this.isFull || this.audio.length === 0 || content === 'unkeyed' || this.held.length >= MAX_HELD_PACKETS)
      this.release();
  }

  advance(nowMs: number): void {
    if (nowMs - this.newestMs > LONGEST_WAIT_MS) this.release();
  }

  private get isFull(): boolean {
    return this.audioMs >= BLOCK.lengthMs && this.audio.length >= BLOCK.packets;
  }

  private release(): void {
    const { held, audio, format, isFull } = this;
    [this.held, this.audio, this.audioMs] = [[], [], 0];
    let misfit: string | undefined;
    if (format && audio.length > 0) {
      const wanted = Math.max(this.judged.length, audio.length, 2 * BLOCK.packets);
      this.judged = isFull ? audio : [...this.judged, ...audio].slice(-wanted);
      misfit = findMisfit(this.judged, format);
    }
    this.isTrusted = isFull && !misfit;
    if (this.isTrusted) this.judged = [];
    for (const { arrival, link } of held) this.pass(arrival, link, misfit);
  }

  private pass(arrival: Arrival, link: Link, misfit: string | undefined): void {
    const { content } = arrival;
    const problem = typeof content === 'string' ? undefined : (misfit ?? this.problemWith(arrival, content));
    this.deliver({ arrival, link, problem });
  }

  private problemWith(arrival: Arrival, format: PayloadFormat): string | undefined {
    return Number.isInteger(tickCount(arrival.packet, format))
      ? this.pace.problemWith(arrival, format)
      : `has packets that do not hold whole samples. ${FORMAT_REMEDY}.`;
  }
}
