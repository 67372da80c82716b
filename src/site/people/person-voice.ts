import type { Config } from '../../config/schema.js';
import { describeEncoder } from '../../inference/describe.js';
import type { SchedulePoint } from '../../models/schedule/predict.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { knownSetups } from '../../models/voice/baseline.js';
import type { SoundedWindow } from '../../models/voice/baseline-entry.js';
import { type CheckedSpeech, ShiftVoice, TIRED_ADJUSTMENT } from '../../models/voice/shift-voice.js';
import { axisFor } from '../../models/voice/sleepy-axis.js';
import { speakerCheckFor } from '../../models/voice/speaker-check.js';
import { MIXED_VOICES, type SpeakerEvidence } from '../../models/voice/speaker-evidence.js';
import type { VoiceBlock } from '../../models/voice/voice-block.js';
import type { Stores } from '../../store/stores.js';
import type { StoredWindow } from '../../store/voice-store.js';

/** Audio time runs a little ahead of the last tick. */
const AHEAD_MS = 5 * MS_PER_SECOND;
/** "Neither alert nor sleepy". Day shifts stay below it, and so do the first hours of most nights. */
const RESTED_KSS = 5;
const RESTED_INERTIA_KSS = 0.5;

export type ConsoleWindow = SoundedWindow & { readonly console: string; readonly evidence?: SpeakerEvidence };

export interface VoiceParts extends Pick<Stores, 'voices' | 'blocks'> {
  readonly config: Pick<Config, 'voice' | 'encoder'>;
}

/** The shift that something belongs to, and the time by its console's clock. */
export interface ShiftTime {
  readonly shiftStartMs: number;
  readonly nowMs: number;
}

/** Where a window falls in the person's schedule. */
interface WindowSetting {
  readonly point: SchedulePoint;
  readonly checkInAdjustment: number;
  /** What their voice has added at other agents in this shift. */
  readonly voiceElsewhere: number;
}

export const isRested = ({ point, checkInAdjustment, voiceElsewhere }: WindowSetting): boolean =>
  point.kss + checkInAdjustment <= RESTED_KSS &&
  point.inertia <= RESTED_INERTIA_KSS &&
  voiceElsewhere <= TIRED_ADJUSTMENT;

/** How to tell the person from others at one console, and what has been told so far. */
export type Recogniser = Readonly<Pick<ShiftVoice, 'known' | 'evidence'>>;

/** One person's voice through a shift, at each console that they have used. All of it can be rebuilt from the store. */
export class PersonVoice {
  private consoles = new Map<string, { voice: ShiftVoice; latestMs: number }>();
  private shiftStartMs: number | undefined;
  private enrolmentStamp = '';
  private hasLateWindows = false;
  /** The end of windows that a rebuild left out for being ahead of the clock, as a recorder's may be. */
  private leftOutToMs = Infinity;
  private readonly savedEntries = new Map<string, string>();

  constructor(
    private readonly operator: string,
    private readonly parts: VoiceParts,
  ) {}

  recogniser(console: string, time: ShiftTime): Recogniser {
    this.follow(time);
    return this.at(console, time.shiftStartMs).voice;
  }

  /** Windows that come late, as from a recorder's folder, are folded in by one rebuild in time order. */
  add(window: StoredWindow, time: ShiftTime): void {
    const { operator, parts } = this;
    const { console, endMs } = window;
    const { shiftStartMs } = time;
    this.follow(time);
    const isLate = endMs <= this.at(console, shiftStartMs).latestMs;
    if (this.hasLateWindows && !isLate) this.rebuild(time);
    this.hasLateWindows = isLate;
    parts.voices.add(operator, window);
    if (isLate) return;
    const block = this.fold(window, shiftStartMs);
    if (this.at(console, shiftStartMs).voice.known.isMixed) {
      parts.voices.reject({ operator, console }, { startMs: shiftStartMs, endMs }, MIXED_VOICES);
      this.rebuild(time);
    } else if (block) parts.blocks.add({ operator, console, shiftStartMs, block });
    this.save(console, shiftStartMs);
  }

  /** The adjustment is the highest at any console, because a new one's prototype is made from an already tired voice. */
  speech(console: string, shiftStartMs: number, nowMs: number): CheckedSpeech {
    if (this.hasLateWindows) this.rebuild({ shiftStartMs, nowMs });
    else this.follow({ shiftStartMs, nowMs });
    return this.at(console, shiftStartMs).voice.speech(this.voicesApartFrom(console));
  }

  /** What the speech at this console alone adds. */
  adjustmentAt(console: string): number {
    return this.consoles.get(console)?.voice.speech([]).adjustment ?? 0;
  }

  /** Stores what a rebuild has found. */
  saveAll(shiftStartMs: number): void {
    for (const [console, { latestMs }] of this.consoles) if (latestMs > -Infinity) this.save(console, shiftStartMs);
  }

  /** Rebuilds from the store at start, in a new shift, after an enrolment, and when the clock steps back or catches up. */
  private follow({ shiftStartMs, nowMs }: ShiftTime): void {
    const isCurrent =
      shiftStartMs === this.shiftStartMs &&
      nowMs + AHEAD_MS < this.leftOutToMs &&
      this.parts.voices.baselines.enrolmentStamp(this.operator) === this.enrolmentStamp &&
      [...this.consoles.values()].every(({ latestMs }) => latestMs <= nowMs + AHEAD_MS);
    if (!isCurrent) this.rebuild({ shiftStartMs, nowMs });
  }

  private rebuild({ shiftStartMs, nowMs }: ShiftTime): void {
    const { operator, parts } = this;
    this.shiftStartMs = shiftStartMs;
    this.enrolmentStamp = parts.voices.baselines.enrolmentStamp(operator);
    this.hasLateWindows = false;
    const aheadMs = [this.leftOutToMs, ...[...this.consoles.values()].map(({ latestMs }) => latestMs)].filter(
      (endMs) => endMs > nowMs + AHEAD_MS && endMs < Infinity,
    );
    this.leftOutToMs = aheadMs.length > 0 ? Math.max(...aheadMs) : Infinity;
    this.consoles = new Map();
    for (const window of parts.voices.read(operator, { startMs: shiftStartMs, endMs: nowMs + AHEAD_MS }))
      this.fold(window, shiftStartMs);
  }

  private fold(window: StoredWindow, shiftStartMs: number): VoiceBlock | undefined {
    const here = this.at(window.console, shiftStartMs);
    here.latestMs = window.endMs;
    return here.voice.add(window, this.voicesApartFrom(window.console));
  }

  /** The entry is saved as it grows, so that nothing depends on the agent being up when the shift ends. */
  private save(console: string, shiftStartMs: number): void {
    const { voice, latestMs } = this.at(console, shiftStartMs);
    const { stamp, make } = voice.entry();
    const version = `${shiftStartMs} ${this.enrolmentStamp} ${stamp}`;
    if (version === this.savedEntries.get(console)) return;
    this.savedEntries.set(console, version);
    const seat = { operator: this.operator, console };
    this.parts.voices.baselines.setForShift(seat, { startMs: shiftStartMs, endMs: latestMs }, make());
  }

  private voicesApartFrom(console: string): ShiftVoice[] {
    return [...this.consoles].flatMap(([id, { voice }]) => (id === console ? [] : [voice]));
  }

  private at(console: string, shiftStartMs: number): { voice: ShiftVoice; latestMs: number } {
    const { config, voices } = this.parts;
    const state = this.consoles.get(console) ?? {
      latestMs: -Infinity,
      voice: new ShiftVoice({
        speechExpiresMs: config.voice.speechExpiresAfter,
        axis: axisFor(describeEncoder(config.encoder)),
        speakerCheck: speakerCheckFor(describeEncoder(config.encoder), config.voice.strangerLimit),
        setups: knownSetups(voices.baselines.before({ operator: this.operator, console }, shiftStartMs)),
      }),
    };
    this.consoles.set(console, state);
    return state;
  }
}
