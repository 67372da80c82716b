import type { Moment } from '../samples.js';
import type { Content } from './content-reader.js';
import type { RtpPacket } from './packet.js';

export interface Arrival extends Moment {
  readonly packet: RtpPacket;
  /** The sender's address and SSRC. */
  readonly stream: string;
  /** `unkeyed` is anything sent while the operator's push-to-talk is off. */
  readonly content: Content | 'unkeyed';
}

/** `lost` follows missing packets, and `first` begins another stream. */
export type Link = 'next' | 'lost' | 'first';

const REORDER_WAIT_MS = 120;
const MAX_HELD_PACKETS = 256;
/** Further from the expected number than this, a packet belongs to a sender that has started again. */
const MAX_STEP = 3000;
const MAX_LATE_MS = 1000;
const TAKEOVER_AFTER_MS = 200;
/** A stream that has run beside the followed one is somebody else, and must not take over in a pause. */
const RIVAL_TAKEOVER_AFTER_MS = 10_000;
const RIVAL_AFTER_OVERLAPS = 10;

const stepBetween = (from: number, to: number): number => ((to - from) << 16) >> 16;
const hasAudio = ({ content }: Arrival): boolean => typeof content !== 'string';

/** Follows one stream at a time, and hands on its packets in order and once each. Holds a bounded number. */
export class Sequencer {
  /** The followed stream, and one whose audio has overlapped it. */
  stream: string | undefined;
  private other = { stream: '', overlaps: 0 };
  private expected = 0;
  private link: Link = 'first';
  private acceptedAtMs = -Infinity;
  private audioAtMs = -Infinity;
  private held: Arrival[] = [];
  /** Audio that is not of the followed stream, kept so that a takeover loses nothing. */
  private strangers: Arrival[] = [];

  constructor(private readonly deliver: (arrival: Arrival, link: Link) => void) {}

  get rival(): string | undefined {
    return this.other.overlaps >= RIVAL_AFTER_OVERLAPS ? this.other.stream : undefined;
  }

  add(arrival: Arrival): void {
    const step = stepBetween(this.expected, arrival.packet.sequence);
    const isNear = arrival.stream === this.stream && Math.abs(step) <= MAX_STEP;
    const isLate = step < 0 && this.link !== 'first';
    if (isNear && !isLate) {
      this.hold(arrival);
      if (hasAudio(arrival)) this.dismissStrangers();
    } else if (hasAudio(arrival) && !(isNear && arrival.monotonicMs - this.acceptedAtMs < MAX_LATE_MS)) {
      if (this.strangers.push(arrival) > MAX_HELD_PACKETS) this.strangers.shift();
    }
    this.advance(arrival.monotonicMs);
  }

  /** Gives up on packets that have been awaited for long enough. */
  advance(nowMs: number): void {
    this.considerTakeover(nowMs);
    this.release(nowMs);
  }

  private hold(arrival: Arrival): void {
    const { held } = this;
    const { sequence } = arrival.packet;
    let at = held.length;
    while (at > 0 && stepBetween(held[at - 1]!.packet.sequence, sequence) < 0) at--;
    if (at > 0 && held[at - 1]!.packet.sequence === sequence) return;
    if (at === held.length) held.push(arrival);
    else held.splice(at, 0, arrival);
    this.acceptedAtMs = arrival.monotonicMs;
    if (hasAudio(arrival)) this.audioAtMs = arrival.monotonicMs;
  }

  private release(nowMs: number): void {
    for (let next = this.held[0]; next; next = this.held[0]) {
      if (this.link === 'first' || next.packet.sequence !== this.expected) {
        if (nowMs - next.monotonicMs < REORDER_WAIT_MS && this.held.length <= MAX_HELD_PACKETS) return;
        if (this.link === 'next') this.link = 'lost';
      }
      this.held.shift();
      this.deliver(next, this.link);
      this.link = 'next';
      this.expected = (next.packet.sequence + 1) & 0xffff;
    }
  }

  private dismissStrangers(): void {
    const stream = this.strangers.at(-1)?.stream;
    if (stream === undefined) return;
    this.strangers = [];
    if (stream === this.other.stream) this.other.overlaps++;
    else if (stream !== this.stream && !this.rival) this.other = { stream, overlaps: 1 };
  }

  /** One packet proves nothing, so a stream needs two with numbers close together. */
  private considerTakeover(nowMs: number): void {
    const newest = this.strangers.at(-1);
    if (!newest || nowMs - newest.monotonicMs > MAX_LATE_MS) return;
    if (nowMs - this.audioAtMs < (newest.stream === this.rival ? RIVAL_TAKEOVER_AFTER_MS : TAKEOVER_AFTER_MS)) return;
    const run = this.strangers.filter(
      ({ stream, packet, monotonicMs }) =>
        stream === newest.stream &&
        newest.monotonicMs - monotonicMs < MAX_LATE_MS &&
        Math.abs(stepBetween(packet.sequence, newest.packet.sequence)) <= MAX_HELD_PACKETS,
    );
    if (run.every(({ packet }) => packet.sequence === newest.packet.sequence)) return;
    this.release(Infinity);
    if (newest.stream === this.other.stream) this.other = { stream: '', overlaps: 0 };
    this.stream = newest.stream;
    this.expected = newest.packet.sequence;
    this.link = 'first';
    this.strangers = [];
    for (const arrival of run) this.hold(arrival);
  }
}
