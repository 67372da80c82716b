import { SAMPLE_RATE_HZ } from '../models/voice/window.js';
import type { AudioEvent, Withheld } from './events.js';

/** A stretch of sound, with the likeliest reason, should there be no speech in it. */
export interface Sound extends Withheld {
  /** Nothing that a working line carries for long, unlike a room's clatter or other people's calls. */
  readonly isSteady?: boolean;
}

const FRAME_SAMPLES = SAMPLE_RATE_HZ / 50;
const FRAMES_PER_SECOND = 50;
const power = (decibels: number): number => 10 ** (decibels / 10);
const QUIETEST_SOUND = power(-50);
/** Hiss stays within a few decibels of its quietest moment. */
const ABOVE_FLOOR = power(10);
/** Clicks and key presses fill less. */
const MIN_BUSY_FRAMES = 20;
/** Louder than the hum and the hiss of a usable line. */
const STEADY_FROM = { tone: power(-30), noise: power(-18) };
/** What is left of a tone when each sample is predicted from the two before it. */
const MAX_TONE_RESIDUE = power(-25);

const CAUSES = {
  noise: 'it was loud noise. Check that encoding is right, and that the line carries no cipher or data.',
  tone: 'it was a steady tone. Check for a test signal, hum or feedback on the line.',
  other:
    "it may be at the wrong speed, or not be the operator's microphone. Check sampleRate, channels, channel and encoding.",
};

/** Tells sound from silence, hiss and hum, second by second. Chunking makes no difference. */
export class SoundFinder {
  private readonly powers = new Float64Array(FRAMES_PER_SECOND);
  private samples = 0;
  /** The sums of each sample's products with itself and with the two before it. */
  private readonly lags = new Float64Array(3);
  /** The last two samples, and the line's constant offset. */
  private readonly carried = new Float64Array(3);

  /** What the source says that it turned away, and each second of sound that this event completes. */
  push(event: AudioEvent): Sound[] {
    const sounds: Sound[] = event.kind !== 'fault' && event.withheld ? [event.withheld] : [];
    if (event.kind !== 'audio') return sounds;
    for (let from = 0; from < event.samples.length; ) {
      const to = Math.min(event.samples.length, from + FRAME_SAMPLES - (this.samples % FRAME_SAMPLES));
      this.addToFrame(event.samples, from, to);
      from = to;
      if (this.samples < SAMPLE_RATE_HZ) continue;
      const kind = this.judgeSecond();
      if (kind) sounds.push({ lengthMs: 1000, cause: CAUSES[kind], isSteady: kind !== 'other' });
      this.powers.fill(0);
      this.lags.fill(0);
      this.samples = 0;
    }
    return sounds;
  }

  private addToFrame(samples: Float32Array, from: number, to: number): void {
    let energy = 0;
    let lagOne = 0;
    let lagTwo = 0;
    // Loaded from typed arrays, so that the loop works on plain numbers and not on boxed ones.
    const { carried, lags } = this;
    let previous = carried[0]!;
    let earlier = carried[1]!;
    let offset = carried[2]!;
    const share = 1 / FRAME_SAMPLES;
    const kept = 1 - share;
    for (let i = from; i < to; i++) {
      // A constant offset is no sound.
      const sample = samples[i]! - offset;
      offset = kept * offset + share * samples[i]!;
      energy += sample * sample;
      lagOne += sample * previous;
      lagTwo += sample * earlier;
      earlier = previous;
      previous = sample;
    }
    carried[0] = previous;
    carried[1] = earlier;
    // Left to decay in silence, it would reach the subnormal numbers, which are slow.
    carried[2] = Math.abs(offset) > 1e-12 ? offset : 0;
    lags[0]! += energy;
    lags[1]! += lagOne;
    lags[2]! += lagTwo;
    this.powers[Math.floor(this.samples / FRAME_SAMPLES)]! += energy / FRAME_SAMPLES;
    this.samples += to - from;
  }

  private judgeSecond(): keyof typeof CAUSES | undefined {
    const [energy = 0, lagOne = 0, lagTwo = 0] = this.lags;
    const level = energy / SAMPLE_RATE_HZ;
    const first = lagOne / energy;
    const second = (lagTwo / energy - first ** 2) / (1 - first ** 2);
    const sorted = this.powers.toSorted();
    const isEven = sorted[FRAMES_PER_SECOND - 3]! < 2 * sorted[2]!;
    const isTone = isEven && (1 - first ** 2) * (1 - second ** 2) < MAX_TONE_RESIDUE;
    const busy = sorted[FRAMES_PER_SECOND - MIN_BUSY_FRAMES]!;
    if (busy > Math.max(QUIETEST_SOUND, ABOVE_FLOOR * sorted[0]!)) {
      // Hiss that a squelch turns on and off has one level, and no swell.
      return sorted[FRAMES_PER_SECOND - 3]! > 2 * busy || level > STEADY_FROM.noise ? 'other' : undefined;
    }
    const kind = isTone ? 'tone' : 'noise';
    return sorted[FRAMES_PER_SECOND / 2]! > STEADY_FROM[kind] ? kind : undefined;
  }
}

/** Adds up sound by its cause. */
export class SoundTally {
  private readonly byKind = new Map<string, Sound>();

  add(sound: Sound): void {
    // Causes that differ only in a number are one cause, and the latest number stands.
    const kind = sound.cause.replace(/\d+/g, '');
    this.byKind.set(kind, { ...sound, lengthMs: sound.lengthMs + (this.byKind.get(kind)?.lengthMs ?? 0) });
  }

  /** The longest first. */
  list(): Sound[] {
    return [...this.byKind.values()].sort((a, b) => b.lengthMs - a.lengthMs);
  }
}
