import type { AudioEvent } from '../../audio/events.js';
import { type Sound, SoundFinder, SoundTally } from '../../audio/sound-finder.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';

/** One window's worth. Less may be a chance likeness in the noise. */
const PROOF_OF_SPEECH_MS = 3 * MS_PER_SECOND;
/** Of sound, not of time. Once a line has given speech, a quiet operator in a busy room is the likelier cause. */
const PATIENCE_MS = { suspect: 2 * MS_PER_MINUTE, unproven: 5 * MS_PER_MINUTE, proven: 30 * MS_PER_MINUTE };

/** Notices a line that carries sound and yields no speech. */
export class SpeechWatch {
  private readonly finder = new SoundFinder();
  private sounds: SoundTally | undefined;
  private speechMs = 0;
  private isProven = false;
  private cause: string | undefined;

  noteAudio(event: AudioEvent): void {
    for (const sound of this.finder.push(event)) {
      this.sounds ??= new SoundTally();
      this.sounds.add(sound);
    }
  }

  noteSpeech(lengthMs: number): void {
    this.speechMs += lengthMs;
    if (this.speechMs < PROOF_OF_SPEECH_MS) return;
    this.isProven = true;
    this.forget();
  }

  /** The fault that stands, if any. While no speech is wanted, sound does not count. */
  fault(isSpeechWanted: () => boolean): string | undefined {
    if (this.sounds && !isSpeechWanted()) this.forget();
    const sounds = this.sounds?.list() ?? [];
    const patienceUsed = sounds.reduce((sum, sound) => sum + sound.lengthMs / this.patienceMs(sound), 0);
    if (patienceUsed >= 1) this.cause ??= sounds[0]?.cause;
    return this.cause && `There was sound but no speech: ${this.cause} Run "midwatch doctor" while the operator talks.`;
  }

  private patienceMs({ isSteady, isNewLine }: Sound): number {
    if (isSteady || isNewLine) return PATIENCE_MS.suspect;
    return this.isProven ? PATIENCE_MS.proven : PATIENCE_MS.unproven;
  }

  private forget(): void {
    this.sounds = this.cause = undefined;
    this.speechMs = 0;
  }
}
