import { isSuspect, type KnownSetup } from './baseline.js';
import { type BaselineEntry, MIN_ENTRY_WINDOWS, type SoundedWindow, summariseVoice } from './baseline-entry.js';
import { setupDifference, typicalSound } from './setup-sound.js';
import type { VoiceBlock } from './voice-block.js';
import { BLOCK_WINDOWS, PROTOTYPE_WINDOWS, type TrackerSettings, VoiceTracker } from './voice-tracker.js';
import { type WindowSound, windowsIn } from './window.js';

/** Setups are told apart on this much speech. */
export const PASSAGE_WINDOWS = windowsIn(30);
const MOST_ENTRY_WINDOWS = windowsIn(600);

export type TrackSettings = Omit<TrackerSettings, 'baseline'>;

/** An entry that is made only when its stamp has changed. */
export interface EntryDraft {
  readonly stamp: string;
  make(): BaselineEntry | undefined;
}

export const NO_ENTRY: EntryDraft = { stamp: '', make: () => undefined };

/** The operator's speech in one shift on one audio setup, once it is settled that it came by that one. */
export class SetupTrack {
  readonly tracker: VoiceTracker;
  accepted = 0;
  private readonly opening: WindowSound[] = [];
  private readonly rested: SoundedWindow[] = [];
  private openingSound: WindowSound | undefined;

  constructor(
    private readonly settings: TrackSettings,
    readonly known?: KnownSetup,
  ) {
    this.tracker = new VoiceTracker({ ...settings, baseline: known?.baseline });
  }

  get hasBaseline(): boolean {
    return this.known?.baseline !== undefined;
  }

  /** Undefined until a passage has been heard on it. */
  get sound(): WindowSound | undefined {
    return this.openingSound ?? this.known?.sound;
  }

  /** From 1, `heard` came by another setup. */
  misfit(heard: WindowSound): number {
    const sounds = [this.openingSound, this.known?.sound].filter((sound) => sound !== undefined);
    return Math.min(...sounds.map((sound) => setupDifference(heard, sound)));
  }

  accept(window: SoundedWindow, isRested: boolean): VoiceBlock | undefined {
    this.accepted++;
    if (isRested && this.rested.length < MOST_ENTRY_WINDOWS) this.rested.push(window);
    if (this.accepted <= PROTOTYPE_WINDOWS && this.opening.push(window.sound) % PASSAGE_WINDOWS === 0)
      this.openingSound = typicalSound(this.opening);
    return this.tracker.add(window);
  }

  /** What the shift adds to the baseline so far. It grows a block at a time. */
  entry(): EntryDraft {
    const { known, rested } = this;
    const count = rested.length - (rested.length % BLOCK_WINDOWS);
    if (count < MIN_ENTRY_WINDOWS) return NO_ENTRY;
    const setupId = known?.id ?? rested[0]!.endMs;
    return {
      stamp: `${setupId} ${count} ${rested[count - 1]!.endMs}`,
      make: () => {
        const summary = summariseVoice(rested.slice(0, count));
        const entry = { setupId, timeMs: rested[count - 1]!.endMs };
        return known?.baseline && isSuspect(summary, known.baseline, this.settings.axis)
          ? { ...entry, kind: 'suspect', summary: { ...summary, examples: [] } }
          : { ...entry, kind: 'rested', summary };
      },
    };
  }
}
