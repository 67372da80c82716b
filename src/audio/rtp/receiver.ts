import type { AudioEvent } from '../events.js';
import { type Legs, legChannels } from '../leg-gate.js';
import type { Moment } from '../samples.js';
import { spanText } from '../span-text.js';
import { ContentReader } from './content-reader.js';
import { type Decoded, Decoding } from './decoding.js';
import { Inspector } from './inspector.js';
import { Liveness } from './liveness.js';
import { FORMAT_REMEDY } from './misfit.js';
import { parsePacket, type RtpPacket } from './packet.js';
import type { DeclaredFormat } from './payload.js';
import { Playout } from './playout.js';
import { Keying, type KeyingSettings } from './push-to-talk.js';
import { type Arrival, Sequencer } from './sequencer.js';

export interface RtpLine extends DeclaredFormat, KeyingSettings, Legs {
  readonly address: string;
  readonly port: number;
  readonly sender?: string | undefined;
  readonly ssrc?: number | undefined;
  /** From an SDP file, in place of one declared format. */
  readonly formats?: readonly DeclaredFormat[] | undefined;
  readonly noDataAfter?: number | undefined;
}

const IDLE_EVERY_MS = 1000;
/** So many packets in a row show a wrong setting, where one shows only a stray. */
const PROOF_PACKETS = 10;

/** Datagrams in, audio events out, for one console. It has no socket or timer: time is an input. Close it after use. */
export class RtpReceiver {
  readonly counts = { packets: 0, losses: 0, unkeyed: 0 };
  /** The last thing that was turned away, which may be why nothing is heard. */
  refused: string | undefined;
  private readonly channels: number[];
  private readonly contents: ContentReader;
  private readonly keying: Keying;
  // Each packet passes these four in turn.
  private readonly sequencer = new Sequencer((arrival, link) => this.inspector.add(arrival, link));
  private readonly inspector = new Inspector((inspected) => this.decoding.add(inspected));
  private readonly decoding: Decoding;
  private readonly playout: Playout;
  private readonly liveness: Liveness;
  private unusable = 0;
  private fault: 'unusable' | 'silent' | undefined;
  private idleAtMs = -Infinity;
  private named = { ssrc: -1, sender: '', stream: '' };

  constructor(
    private readonly line: RtpLine,
    startMs: number,
    private readonly emit: (event: AudioEvent) => void,
  ) {
    this.channels = legChannels(line);
    this.contents = new ContentReader(line.formats ?? [line]);
    this.keying = new Keying(line);
    this.decoding = new Decoding(this.channels, (decoded) => this.play(decoded));
    this.liveness = new Liveness(startMs, line.noDataAfter);
    this.playout = new Playout(this.channels, (event) => {
      if (event.kind === 'audio' || this.unusable < PROOF_PACKETS) this.report(event);
    });
  }

  /** The followed stream and the one that competes with it, if any does. */
  get contest(): string | undefined {
    const { stream, rival } = this.sequencer;
    return rival && `${stream} and ${rival}`;
  }

  /** `onControlPort` is true for the port above, where only RTCP counts. */
  receive(bytes: Buffer, sender: string, now: Moment, onControlPort = false): void {
    const packet = parsePacket(bytes);
    if (onControlPort && packet?.kind !== 'rtcp') return;
    if (sender !== (this.line.sender ?? sender)) this.refused = `packets from ${sender}`;
    else if (!packet) this.refused = 'packets that are not RTP';
    else if (packet.ssrc !== (this.line.ssrc ?? packet.ssrc)) this.refused = `packets with SSRC ${packet.ssrc}`;
    else if (packet.kind === 'rtp') this.receiveRtp(packet, this.streamOf(packet.ssrc, sender), now);
    // Listeners report too, and theirs say nothing about the sender.
    else if (!packet.fromListener || this.sequencer.stream === this.streamOf(packet.ssrc, sender)) {
      this.keepAlive(packet.goodbye ? 'goodbye' : 'keep-alive', now.monotonicMs);
    }
  }

  /** To be called about ten times a second. */
  advance(nowMs: number): void {
    this.sequencer.advance(nowMs);
    this.inspector.advance(nowMs);
    this.playout.advance(Math.min(nowMs, this.inspector.oldestMs, this.decoding.oldestMs));
    const limitMs = this.liveness.overdueMs(nowMs);
    if (limitMs === undefined || this.playout.isTransmitting || this.unusable >= PROOF_PACKETS) return;
    this.fail(
      `has sent nothing for ${spanText(limitMs)}${this.refused ? ', apart from packets that were turned away' : ''}. ` +
        'Check the sender, the network and the firewall with "midwatch doctor". If the line is only quiet, raise noDataAfter.',
    );
  }

  /** Plays all that is held, when no more will come. */
  async finish(): Promise<void> {
    this.sequencer.advance(Infinity);
    this.inspector.advance(Infinity);
    await this.decoding.settle();
    this.playout.advance(Infinity);
  }

  close(): void {
    this.decoding.close();
  }

  /** The latest name is kept, since a new text for each packet is slow to make and to compare. */
  private streamOf(ssrc: number, sender: string): string {
    if (ssrc !== this.named.ssrc || sender !== this.named.sender)
      this.named = { ssrc, sender, stream: `SSRC ${ssrc} from ${sender}` };
    return this.named.stream;
  }

  private receiveRtp(packet: RtpPacket, stream: string, now: Moment): void {
    const nowMs = now.monotonicMs;
    this.counts.packets++;
    const held = this.contents.read(packet, nowMs);
    let content: Arrival['content'] = this.keying.admits(packet, held, stream, nowMs) ? held : 'unkeyed';
    if (content === 'unkeyed') this.counts.unkeyed++;
    const problem = this.problemWith(packet, content);
    if (problem) {
      content = 'unknown';
      this.noteUnusable(problem);
    } else if (typeof content === 'string') this.keepAlive('keep-alive', nowMs);
    else this.liveness.hear('audio', nowMs);
    this.sequencer.add({ packet, stream, content, wallMs: now.wallMs, monotonicMs: nowMs });
  }

  private problemWith(packet: RtpPacket, content: Arrival['content']): string | undefined {
    if (content === 'unkeyed' && !this.keying.stream) {
      return 'has no ED-137 push-to-talk. Turn it on at the sender, or remove ed137 and pttId.';
    }
    if (content === 'unknown') {
      return `has payload type ${packet.payloadType}, which is not known to be G.711, G.722, Opus, L16 or L24. ${FORMAT_REMEDY}. For any other codec, have it send G.711.`;
    }
    if (typeof content === 'string') return undefined;
    const missing = this.channels.find((channel) => channel >= content.channels);
    return missing === undefined ? undefined : `has no channel ${missing}. They are counted from 0. ${FORMAT_REMEDY}.`;
  }

  private play(decoded: Decoded): void {
    if (decoded.link === 'lost') this.counts.losses++;
    if (decoded.tracks) this.unusable = 0;
    this.playout.play(decoded);
    if (decoded.problem) this.noteUnusable(decoded.problem);
  }

  private noteUnusable(problem: string): void {
    if (++this.unusable >= PROOF_PACKETS && !this.playout.isTransmitting) this.fail(problem);
  }

  private keepAlive(what: 'keep-alive' | 'goodbye', nowMs: number): void {
    this.liveness.hear(what, nowMs);
    if (this.playout.isTransmitting || this.unusable >= PROOF_PACKETS || nowMs - this.idleAtMs < IDLE_EVERY_MS) return;
    this.idleAtMs = nowMs;
    const withheld = this.keying.takeWithheld();
    this.report(withheld ? { kind: 'idle', withheld } : { kind: 'idle' });
  }

  /** The first cause stands until the line works again, so that a flood of faults is one fault. */
  private fail(problem: string): void {
    const kind = this.unusable >= PROOF_PACKETS ? 'unusable' : 'silent';
    if (kind === this.fault) return;
    this.fault = kind;
    this.emit({ kind: 'fault', message: `The RTP line at ${this.line.address}:${this.line.port} ${problem}` });
  }

  private report(event: AudioEvent): void {
    this.fault = undefined;
    this.emit(event);
  }
}
