import type { KnownSetup } from './baseline.js';
import { MIN_ENTRY_WINDOWS, type SoundedWindow } from './baseline-entry.js';
import { KnownVoice } from './known-voice.js';
import { type HeldAdjustment, normaliseVoice, type TrackedSpeech, type VoiceReading } from './normalisation.js';
import { typicalSound } from './setup-sound.js';
import { type EntryDraft, NO_ENTRY, PASSAGE_WINDOWS, SetupTrack, type TrackSettings } from './setup-track.js';
import { smoothVoice } from './smoothing.js';
import type { SpeakerCheck } from './speaker-check.js';
import { NO_EVIDENCE, type SpeakerEvidence } from './speaker-evidence.js';
import type { VoiceBlock } from './voice-block.js';
import type { VoiceTracker } from './voice-tracker.js';

const HALF_PASSAGE = PASSAGE_WINDOWS / 2;
/** A setup is gone back to only by this margin, so that it does not flicker. */
const HYSTERESIS = 0.9;
/** With no more of the speech than this the operator's own, the shift speaks against the baseline. */
const DISPUTED_SHARE = 0.1;
const MOST_NEW_SETUPS = 6;
/** A voice that is already adding this much is not rested, whatever the schedule says. */
export const TIRED_ADJUSTMENT = 0.3;

interface OwnWindow extends SoundedWindow {
  /** As the schedule and the check-ins had it at the time. */
  readonly rested: boolean;
  readonly unscored?: undefined;
}

/** Nothing is kept of its sound. It was somebody else's, or came while the person was not known to be on duty. */
interface UnscoredWindow {
  readonly endMs: number;
  readonly unscored: 'rejected' | 'off duty';
}

/** `evidence` is how things stood after it. On a shared channel there is none, as its turns have been told already. */
export type HeardWindow = (OwnWindow | UnscoredWindow) & { readonly evidence?: SpeakerEvidence };

export interface ShiftSettings extends TrackSettings {
  readonly speakerCheck: SpeakerCheck;
  readonly setups: readonly KnownSetup[];
}

/** A person's speech in this shift, without what was found to be somebody else's. */
export interface CheckedSpeech extends TrackedSpeech {
  readonly rejectedWindows: number;
  /** Most of the latest speech was somebody else's. */
  readonly speakerInDoubt: boolean;
  readonly speakerCheck: SpeakerCheck['strength'];
}

export type ShiftReading = VoiceReading<CheckedSpeech>;

/**
 * One person's voice at one console through one shift: which audio setup it came by, and what it adds to the baseline.
 * A setup is told from 30 s of speech, so the latest passage counts in a reading but can still be taken back.
 * The same windows always give the same results.
 */
export class ShiftVoice {
  readonly known: KnownVoice;
  evidence = NO_EVIDENCE;
  private tracks: SetupTrack[];
  private current: SetupTrack;
  private readonly passage: OwnWindow[] = [];
  /** The setups that took over from another. */
  private readonly changedTo = new WeakSet<SetupTrack>();
  private windows = 0;
  private rejectedWindows = 0;
  private lastRejectedMs = 0;
  /** What stood on a setup when it was left. The next setup's reference may be made from an already tired voice. */
  private readonly leftBehind = new Map<SetupTrack, HeldAdjustment>();
  private withPassage: VoiceTracker | undefined;

  constructor(private readonly settings: ShiftSettings) {
    this.known = new KnownVoice(settings.speakerCheck, settings.setups);
    this.tracks = settings.setups.map((setup) => new SetupTrack(settings, setup));
    this.current = this.tracks[0] ?? this.newTrack();
  }

  /** Returns the block, if any, whose setup is now settled. `elsewhere` is their voice at other consoles. */
  add(window: HeardWindow, elsewhere: readonly ShiftVoice[] = []): VoiceBlock | undefined {
    this.evidence = window.evidence ?? this.evidence;
    if (window.unscored === 'rejected') {
      this.rejectedWindows++;
      this.lastRejectedMs = window.endMs;
    }
    if (window.unscored) return undefined;
    this.windows++;
    this.known.learn(window);
    this.withPassage = undefined;
    const oldest = this.passage.push(window) > PASSAGE_WINDOWS ? this.passage.shift() : undefined;
    const block = oldest && this.settle(oldest, elsewhere);
    const track = this.passage.length === PASSAGE_WINDOWS ? this.trackOfPassage() : this.current;
    if (track !== this.current) this.moveTo(track ?? this.newTrack());
    return block;
  }

  read(nowMs: number, elsewhere: readonly ShiftVoice[] = []): ShiftReading {
    const speech = this.speech(elsewhere);
    return normaliseVoice(speech, smoothVoice(speech, nowMs));
  }

  speech(elsewhere: readonly ShiftVoice[]): CheckedSpeech {
    const { current, evidence, known } = this;
    const speakerInDoubt = evidence.doubt.isRaised || (evidence.crowd.isRaised && !known.source);
    const provisional = this.changedTo.has(current) && !current.hasBaseline;
    const voices = [this, ...elsewhere];
    const { adjustment, signs } = voices
      .flatMap((voice) => [voice.liveTracker().held(), ...voice.leftBehind.values()])
      .reduce((highest, next) => (next.adjustment > highest.adjustment ? next : highest));
    const total = (count: (voice: ShiftVoice) => number): number => voices.reduce((sum, v) => sum + count(v), 0);
    return {
      ...this.liveTracker().speech(),
      ...(speakerInDoubt ? { latest: [] } : {}),
      windows: total((voice) => voice.windows),
      rejectedWindows: total((voice) => voice.rejectedWindows),
      adjustment,
      signs,
      speakerInDoubt,
      speakerCheck: known.source ? this.settings.speakerCheck.strength : 'off',
      provisional,
    };
  }

  /** The baseline is updated only from the setup used most, and only if most of the speech was the operator's. */
  entry(): EntryDraft {
    const { windows, rejectedWindows, lastRejectedMs: timeMs } = this;
    if (rejectedWindows <= windows)
      return this.tracks.reduce((main, track) => (track.accepted > main.accepted ? track : main)).entry();
    const isDisputed = rejectedWindows >= MIN_ENTRY_WINDOWS && windows <= DISPUTED_SHARE * (windows + rejectedWindows);
    const setupId = this.settings.setups[0]?.id;
    return isDisputed && this.known.source === 'baseline' && setupId !== undefined
      ? { stamp: `${setupId} disputed`, make: () => ({ kind: 'disputed', setupId, timeMs }) }
      : NO_ENTRY;
  }

  private liveTracker(): VoiceTracker {
    if (!this.withPassage) {
      this.withPassage = this.current.tracker.copy();
      for (const window of this.passage) this.withPassage.add(window);
    }
    return this.withPassage;
  }

  private settle(window: OwnWindow, elsewhere: readonly ShiftVoice[]): VoiceBlock | undefined {
    const others = [
      // Against a baseline, the entry is judged whole. Without one, nothing else keeps a tiring voice out of it.
      ...(this.current.hasBaseline ? [] : [this.current.tracker.held()]),
      ...this.leftBehind.values(),
      ...elsewhere.flatMap((voice) => [voice.current.tracker.held(), ...voice.leftBehind.values()]),
    ];
    const soundedTired = others.some(({ adjustment }) => adjustment > TIRED_ADJUSTMENT);
    return this.current.accept(window, window.rested && !soundedTired);
  }

  /** Undefined for a setup not heard before. */
  private trackOfPassage(): SetupTrack | undefined {
    const { current } = this;
    const others = this.tracks.filter((track) => track !== current && track.sound);
    const sounds = this.passage.map(({ sound }) => sound);
    const whole = typicalSound(sounds);
    if (!current.hasBaseline) {
      const usual = others.find((track) => track.hasBaseline && track.misfit(whole) < HYSTERESIS);
      if (usual || !current.sound) return usual ?? current;
    }
    if (current.misfit(whole) < 1) return current;
    const latest = typicalSound(sounds.slice(HALF_PASSAGE));
    return (
      others.find((track) => track.misfit(latest) < HYSTERESIS) ?? (current.misfit(latest) < 1 ? current : undefined)
    );
  }

  /** The earlier half of the passage could belong to either setup, so neither gets it. */
  private moveTo(next: SetupTrack): void {
    const { current } = this;
    if (current.accepted > 0) {
      this.passage.splice(0, HALF_PASSAGE);
      this.leftBehind.set(current, current.tracker.held());
    }
    this.leftBehind.delete(next);
    const isChange = current.hasBaseline || current.accepted > 0 || this.changedTo.has(current);
    if (isChange && next.accepted === 0) this.changedTo.add(next);
    if (!current.sound) this.tracks = this.tracks.filter((track) => track !== current);
    this.current = next;
  }

  private newTrack(): SetupTrack {
    const spare = this.tracks.filter((track) => !track.known && track !== this.current);
    if (spare.length >= MOST_NEW_SETUPS) {
      const leastUsed = spare.reduce((least, track) => (track.accepted < least.accepted ? track : least));
      this.tracks = this.tracks.filter((track) => track !== leastUsed);
    }
    const track = new SetupTrack(this.settings);
    this.tracks.push(track);
    return track;
  }
}
