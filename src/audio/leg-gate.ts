import { SAMPLE_RATE_HZ } from '../models/voice/window.js';
import type { AudioChunk } from './events.js';
import { durationMs, joinSamples } from './samples.js';

/** Where the two sides of a conversation are, counted from 0. */
export interface Legs {
  readonly channel: number;
  readonly receiveChannel?: number | undefined;
}

/** The operator's channel first. */
export const legChannels = ({ channel, receiveChannel }: Legs): number[] =>
  receiveChannel === undefined ? [channel] : [channel, receiveChannel];

/** The same stretch of several channels, at 16 kHz. */
export interface Multitrack extends Pick<AudioChunk, 'startMs' | 'afterGap'> {
  readonly tracks: readonly Float32Array[];
}

const FRAME_SAMPLES = SAMPLE_RATE_HZ / 100;
/** Peaks are compared over 400 ms, so that a delay between the legs does not matter. */
const PEAK_FRAMES = 40;
const LOOK_AHEAD_FRAMES = 10;
/** For the room's reverberation. */
const HANGOVER_FRAMES = 15;
/** The operator must be 3 dB above the receive leg: sidetone is weaker than that, and bleed is not stronger. */
const OPERATOR_LEAD = 10 ** (3 / 10);
/** Steady hiss or hum on the receive leg is nobody talking. */
const ABOVE_FLOOR = 10 ** (8 / 10);
/** A leak is weaker than this. At about one level, both legs carry the same voice. */
const SAME_VOICE = 10 ** (-6 / 10);
const SAME_VOICE_CAUSE =
  "it was as loud on receiveChannel, and so was dropped as the other side's. Lower the sidetone or, if both channels carry one mix, remove receiveChannel and set speakers: shared.";
const REPORT_AFTER_FRAMES = 100;
const QUIETEST_VOICE = 10 ** (-60 / 10);
const FLOOR_STEP_FRAMES = 50;
const FLOOR_STEPS = 10;
/** A high-pass from about 250 Hz. */
const HIGH_PASS_POLE = 0.9;

class LegMeter {
  private readonly powers = new Float64Array(PEAK_FRAMES);
  private readonly minima = new Float64Array(FLOOR_STEPS).fill(Infinity);
  private frames = 0;
  private input = 0;
  private output = 0;

  add(samples: Float32Array, from: number): void {
    let { input, output } = this;
    let energy = 0;
    for (let i = from; i < from + FRAME_SAMPLES; i++) {
      output = HIGH_PASS_POLE * (output + samples[i]! - input);
      input = samples[i]!;
      energy += output * output;
    }
    this.input = input;
    // Left to decay in silence, it would reach the subnormal numbers, which are slow.
    this.output = Math.abs(output) < 1e-12 ? 0 : output;
    const power = energy / FRAME_SAMPLES;
    const step = Math.floor(this.frames / FLOOR_STEP_FRAMES) % FLOOR_STEPS;
    if (this.frames % FLOOR_STEP_FRAMES === 0 || power < this.minima[step]!) this.minima[step] = power;
    this.powers[this.frames++ % PEAK_FRAMES] = power;
  }

  peak(): number {
    return this.powers.reduce((most, power) => Math.max(most, power));
  }

  floor(): number {
    return this.minima.reduce((least, power) => Math.min(least, power));
  }
}

/**
 * Passes the first track, except while a voice on the second is about as loud or louder. What it drops becomes a gap.
 * A lone track passes untouched. It decides on a fixed 10 ms grid, so chunking makes no difference.
 */
export class LegGate {
  private readonly transmit = new LegMeter();
  private readonly receive = new LegMeter();
  /** Transmit samples that are not yet passed or dropped. All but the last `unmeasured.length` are measured. */
  private held: Float32Array = new Float32Array(0);
  private unmeasured: Float32Array = new Float32Array(0);
  private anchorMs = 0;
  private heldFromSample = 0;
  private framesToDrop = 0;
  private afterGap = true;
  private sameVoiceFrames = 0;

  push({ startMs, afterGap, tracks: [transmit, receive] }: Multitrack): AudioChunk[] {
    if (!receive) return [{ kind: 'audio', startMs, afterGap, samples: transmit! }];
    const chunks = afterGap ? this.flush() : [];
    if (afterGap) this.anchorMs = startMs;
    const measuredBefore = this.held.length - this.unmeasured.length;
    this.held = joinSamples([this.held, transmit!]);
    const other = joinSamples([this.unmeasured, receive]);
    let [keptFrom, decided, at] = [0, 0, 0];
    for (; at + FRAME_SAMPLES <= other.length; at += FRAME_SAMPLES) {
      this.transmit.add(this.held, measuredBefore + at);
      this.receive.add(other, at);
      if (this.otherSideTalks()) {
        this.framesToDrop = HANGOVER_FRAMES;
        if (this.transmit.peak() > SAME_VOICE * this.receive.peak()) this.sameVoiceFrames++;
      }
      if (measuredBefore + at < LOOK_AHEAD_FRAMES * FRAME_SAMPLES) continue;
      if (this.framesToDrop > 0) {
        this.framesToDrop--;
        chunks.push(...this.pass(keptFrom, decided));
        this.afterGap = true;
        keptFrom = decided + FRAME_SAMPLES;
        if (this.sameVoiceFrames >= REPORT_AFTER_FRAMES) chunks.push(this.reportSameVoice(keptFrom));
      }
      decided += FRAME_SAMPLES;
    }
    chunks.push(...this.pass(keptFrom, decided));
    this.held = this.held.slice(decided);
    this.heldFromSample += decided;
    this.unmeasured = other.slice(at);
    return chunks;
  }

  /** The tenth of a second still held, where the audio breaks off. */
  flush(): AudioChunk[] {
    const chunks = this.framesToDrop > 0 ? [] : this.pass(0, this.held.length);
    this.held = this.unmeasured = new Float32Array(0);
    this.heldFromSample = 0;
    this.afterGap = true;
    return chunks;
  }

  private otherSideTalks(): boolean {
    const peak = this.receive.peak();
    const isVoice = peak > Math.max(QUIETEST_VOICE, ABOVE_FLOOR * this.receive.floor());
    return isVoice && this.transmit.peak() < OPERATOR_LEAD * peak;
  }

  /** A chunk with no samples, since a line that is set up wrongly may never pass any. */
  private reportSameVoice(at: number): AudioChunk {
    const withheld = { lengthMs: durationMs(this.sameVoiceFrames * FRAME_SAMPLES), cause: SAME_VOICE_CAUSE };
    this.sameVoiceFrames = 0;
    const startMs = this.anchorMs + durationMs(this.heldFromSample + at);
    return { kind: 'audio', startMs, afterGap: true, samples: new Float32Array(0), withheld };
  }

  private pass(from: number, to: number): AudioChunk[] {
    if (to <= from) return [];
    const { afterGap } = this;
    this.afterGap = false;
    const startMs = this.anchorMs + durationMs(this.heldFromSample + from);
    return [{ kind: 'audio', startMs, afterGap, samples: this.held.subarray(from, to) }];
  }
}
