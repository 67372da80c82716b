import type { AudioEvent } from '../events.js';
import { LegGate } from '../leg-gate.js';
import { createResampler, type Resampler } from '../resampler.js';
import { durationMs, MAX_SKEW_MS, sampleCount } from '../samples.js';
import { Concealer } from './concealer.js';
import type { Decoded } from './decoding.js';
import { LONGEST_PAUSE_MS } from './liveness.js';
import { MAX_WOBBLE_MS } from './misfit.js';
import type { RtpPacket } from './packet.js';
import { type PayloadFormat, tickCount, ticksBetween } from './payload.js';
import type { Arrival } from './sequencer.js';

const LONGEST_CONCEALED_MS = 60;
/** Past this share the result would describe the concealment more than the speaker. */
const MAX_CONCEALED_SHARE = 0.12;
const MAX_CONCEALMENT_CREDIT_MS = 300;
const SHORTEST_MARKED_PAUSE_MS = 9;
/** Packets are handed on together, at each advance or when they hold this much: each later step has a fixed cost. */
const BATCH_MS = 100;
/** A packet this late, with no step in its timestamp, is from a sender that stops its clock between transmissions. */
const STOPPED_CLOCK_MS = { marked: 250, unmarked: 1000 };

interface Leg {
  readonly concealer: Concealer;
  readonly resampler: Resampler;
}

/** Audio between two gaps. */
interface Stretch {
  readonly format: PayloadFormat;
  readonly legs: readonly Leg[];
  readonly startMs: number;
  /** At the sender's rate. */
  frames: number;
  framesAtBatch: number;
  /** At 16 kHz. */
  samplesOut: number;
  latest?: RtpPacket;
}

/** Turns ordered packets into timed audio: suppressed silence is put back, short loss concealed, and the rest a gap. */
export class Playout {
  private readonly gate = new LegGate();
  private stretch: Stretch | undefined;
  private endMs = -Infinity;
  private audioAtMs = -Infinity;
  private hasLoss = false;
  private creditMs = MAX_CONCEALMENT_CREDIT_MS;

  constructor(
    private readonly channels: readonly number[],
    private readonly emit: (event: AudioEvent) => void,
  ) {}

  get isTransmitting(): boolean {
    return this.audioAtMs > -Infinity;
  }

  play({ arrival, link, tracks, problem }: Decoded): void {
    const content = problem ? 'unknown' : arrival.content;
    this.hasLoss ||= link === 'lost';
    if (link === 'first' || content === 'tone' || content === 'unknown') this.close();
    if (content === 'unkeyed') this.endTransmission();
    if (tracks && typeof content !== 'string') this.playAudio(arrival, content, tracks);
  }

  advance(nowMs: number): void {
    if (nowMs - this.audioAtMs > LONGEST_PAUSE_MS) this.endTransmission();
    const { stretch } = this;
    if (stretch && stretch.frames > stretch.framesAtBatch) this.handOn(stretch, false);
  }

  /** The time that the timestamps leave out before this packet. A little, with nothing lost, is only their wobble. */
  private skippedMs(packet: RtpPacket): number {
    if (!this.stretch?.latest) return 0;
    const { latest, format } = this.stretch;
    const skippedMs = durationMs(ticksBetween(latest, packet) - tickCount(latest, format), format.clockHz);
    const beginsTalk = packet.marker && !latest.marker;
    return skippedMs > (this.hasLoss ? 0 : beginsTalk ? SHORTEST_MARKED_PAUSE_MS : MAX_WOBBLE_MS) ? skippedMs : 0;
  }

  private playAudio(arrival: Arrival, format: PayloadFormat, tracks: readonly Float32Array[]): void {
    const { packet } = arrival;
    const frames = tracks[0]!.length;
    const lengthMs = durationMs(frames, format.rateHz);
    const arrivedMs = arrival.wallMs - lengthMs;
    const skippedMs = this.skippedMs(packet);
    const isOnTime = Math.abs(this.endMs + skippedMs - arrivedMs) <= MAX_SKEW_MS;
    const waitedMs = arrival.monotonicMs - this.audioAtMs - lengthMs;
    const clockStopped = skippedMs === 0 && waitedMs > STOPPED_CLOCK_MS[packet.marker ? 'marked' : 'unmarked'];

    let stretch = this.stretch;
    if (stretch?.format !== format || !isOnTime || clockStopped) {
      stretch = this.open(
        format,
        Math.abs(this.endMs - arrivedMs) <= MAX_SKEW_MS ? Math.max(this.endMs, arrivedMs) : arrivedMs,
      );
    } else if (skippedMs > (this.hasLoss ? Math.min(LONGEST_CONCEALED_MS, this.creditMs) : LONGEST_PAUSE_MS)) {
      stretch = this.open(format, this.endMs + skippedMs);
    } else if (skippedMs > 0) this.fill(stretch, sampleCount(skippedMs, format.rateHz));

    for (const [leg, { concealer }] of stretch.legs.entries()) concealer.add(tracks[leg]!);
    stretch.frames += frames;
    stretch.latest = packet;
    this.endMs = stretch.startMs + durationMs(stretch.frames, format.rateHz);
    this.audioAtMs = arrival.monotonicMs;
    this.hasLoss = false;
    this.creditMs = Math.min(MAX_CONCEALMENT_CREDIT_MS, this.creditMs + MAX_CONCEALED_SHARE * lengthMs);
    if (stretch.frames - stretch.framesAtBatch >= sampleCount(BATCH_MS, format.rateHz)) this.handOn(stretch, false);
  }

  private fill(stretch: Stretch, frames: number): void {
    for (const { concealer } of stretch.legs) {
      if (this.hasLoss) concealer.lose(frames);
      else concealer.add(new Float32Array(frames));
    }
    if (this.hasLoss) this.creditMs -= durationMs(frames, stretch.format.rateHz);
    stretch.frames += frames;
  }

  private open(format: PayloadFormat, startMs: number): Stretch {
    this.close();
    const legs = this.channels.map(() => ({
      concealer: new Concealer(format.rateHz),
      resampler: createResampler(format.rateHz),
    }));
    this.stretch = { format, legs, startMs, frames: 0, framesAtBatch: 0, samplesOut: 0 };
    return this.stretch;
  }

  private handOn(stretch: Stretch, isEnd: boolean): void {
    stretch.framesAtBatch = stretch.frames;
    this.send(
      stretch,
      stretch.legs.map(({ concealer, resampler }) => resampler.push(concealer.take(isEnd))),
    );
  }

  private send(stretch: Stretch, tracks: Float32Array[]): void {
    const { startMs, samplesOut } = stretch;
    if (tracks[0]!.length === 0) return;
    stretch.samplesOut += tracks[0]!.length;
    this.gate
      .push({ startMs: startMs + durationMs(samplesOut), afterGap: samplesOut === 0, tracks })
      .forEach(this.emit);
  }

  private close(): void {
    const { stretch } = this;
    if (!stretch) return;
    this.stretch = undefined;
    this.handOn(stretch, true);
    this.send(
      stretch,
      stretch.legs.map(({ resampler }) => resampler.flush()),
    );
    this.gate.flush().forEach(this.emit);
  }

  private endTransmission(): void {
    if (!this.isTransmitting) return;
    this.audioAtMs = -Infinity;
    this.close();
    this.emit({ kind: 'idle' });
  }
}
