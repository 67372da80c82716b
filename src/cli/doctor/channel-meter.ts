import type { AudioEvent } from '../../audio/events.js';
import { CLIPPED_FROM, CLIPPING_SHARE, durationMs } from '../../audio/samples.js';
import { type Sound, SoundFinder, SoundTally } from '../../audio/sound-finder.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { SpeechWindower } from '../../models/voice/speech-windower.js';
import type { SpeechEvent } from '../../models/voice/window.js';

export interface ChannelReading {
  readonly seconds: number;
  readonly speechSeconds: number;
  /** Against full scale, and -Infinity for digital silence. */
  readonly levelDb: number;
  readonly peakDb: number;
  readonly isClipping: boolean;
  /** The kind of sound that there was most of, beyond hiss and hum. */
  readonly sound: Sound | undefined;
}

/** Level and speech on one channel. It keeps no audio. */
export class ChannelMeter {
  private readonly windower = new SpeechWindower();
  private readonly finder = new SoundFinder();
  private readonly sounds = new SoundTally();
  private samples = 0;
  private sumOfSquares = 0;
  private peak = 0;
  private clipped = 0;
  private speechMs = 0;

  add(event: AudioEvent): void {
    for (const sound of this.finder.push(event)) this.sounds.add(sound);
    if (event.kind !== 'audio') return;
    this.samples += event.samples.length;
    for (const sample of event.samples) {
      this.sumOfSquares += sample ** 2;
      this.peak = Math.max(this.peak, Math.abs(sample));
      if (Math.abs(sample) >= CLIPPED_FROM) this.clipped++;
    }
    this.count(this.windower.push(event));
  }

  finish(): ChannelReading {
    this.count(this.windower.flush());
    return {
      seconds: durationMs(this.samples) / MS_PER_SECOND,
      speechSeconds: this.speechMs / MS_PER_SECOND,
      levelDb: 10 * Math.log10(this.sumOfSquares / Math.max(1, this.samples)),
      peakDb: 20 * Math.log10(this.peak),
      isClipping: this.clipped > CLIPPING_SHARE * this.samples,
      sound: this.sounds.list()[0],
    };
  }

  private count(events: readonly SpeechEvent[]): void {
    for (const { kind, startMs, endMs } of events) if (kind === 'speech') this.speechMs += endMs - startMs;
  }
}
