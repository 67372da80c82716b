import type { Config, ConsoleSettings } from '../../config/schema.js';
import type { FaultList } from '../../messages/faults.js';
import { type Interval, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { attributeTurn } from '../../models/voice/attribute-turn.js';
import type { SoundedWindow } from '../../models/voice/baseline-entry.js';
import { isOperators, type SpeakerEvidence, SURE_ODDNESS, weigh } from '../../models/voice/speaker-evidence.js';
import type { Turn } from '../../models/voice/turn-cutter.js';
import type { Stores } from '../../store/stores.js';
import type { Staffing } from '../duty/staffing.js';
import type { People } from '../people/people.js';
import type { Person, Whereabouts } from '../people/person.js';
import type { Recogniser } from '../people/person-voice.js';
import type { Tick } from '../tick.js';

/** Speech that has filled no window by then is taken to be in the voice that was heard last. */
const AWAITS_VERDICT_MS = 30 * MS_PER_SECOND;
/** Among a night's traffic one turn may pass by chance, so it takes two within this to bring someone back on duty. */
const SECOND_TURN_WITHIN_MS = 15 * MS_PER_MINUTE;
/** Of talk on a shared channel, not of time. */
const UNRECOGNISED_AFTER_MS = 30 * MS_PER_MINUTE;
const UNRECOGNISED =
  "The operator's voice has not been recognised on this shared channel since they came on duty, so it is not scored and cannot show overtime. If they have spoken, check who is signed in, and enrol again from this channel.";
const SEVERAL_VOICES =
  "Voices other than the operator's are heard. On a talk group or intercom, set audio.speakers: shared and enrol each operator. Otherwise check audio.channel and who is signed in, or enrol again after a change of headset.";

export interface HearingParts extends Pick<Stores, 'upsets' | 'voices'> {
  readonly config: Pick<Config, 'voice'>;
  readonly people: People;
}

interface PersonSpeech extends Interval {
  readonly person: Person;
}

interface AwaitedSpeech extends PersonSpeech {
  readonly sinceMs: number;
}

/** The likeliest operator, and for each part of a turn whether it is theirs. */
export interface Attribution {
  readonly person: Person;
  readonly kept: readonly boolean[];
}

/** Decides whose the speech at one console is, and so what counts as duty and what is scored. */
export class Hearing {
  readonly isShared: boolean;
  /** When an operator, or anyone who could not be told from one, was last heard. */
  lastSpeechMs = -Infinity;
  private tick: Tick | undefined;
  private awaited: AwaitedSpeech[] = [];
  private lastSureTurn: PersonSpeech | undefined;
  /** On a shared channel: who is on duty, and how much talk has passed while none of them has been recognised. */
  private sought = { crew: '', talkMs: 0, sureTurns: 0 };
  private latest: { readonly endMs: number; readonly evidence?: SpeakerEvidence } | undefined;

  constructor(
    private readonly console: ConsoleSettings,
    private readonly staffing: Staffing,
    private readonly faults: FaultList,
    private readonly parts: HearingParts,
  ) {
    this.isShared = console.audio?.speakers === 'shared';
  }

  noteTick(tick: Tick): void {
    const { timeMs } = tick;
    if (this.tick?.clockUnset ?? !tick.clockUnset) this.recallLatest(timeMs);
    this.tick = tick;
    for (const speech of this.takeAwaited(({ sinceMs }) => Math.abs(timeMs - sinceMs) >= AWAITS_VERDICT_MS)) {
      const { evidence } = this.recogniser(speech.person, speech.endMs);
      if (isOperators(evidence) && !evidence.crowd.isRaised) this.countAsDuty(speech);
    }
    const isRecent = timeMs - (this.latest?.endMs ?? -Infinity) < this.parts.config.voice.speechExpiresAfter;
    const isCrowded = !this.isShared && isRecent && this.latest?.evidence?.crowd.isRaised;
    this.faults.set('several-voices', isCrowded ? SEVERAL_VOICES : undefined);
    if (this.isShared) this.checkRecognition(timeMs);
  }

  /** On an own channel. Where the voice can be checked, the speech waits for that. Otherwise it is duty at once. */
  noteSpeech({ startMs, endMs }: Interval): void {
    if (this.tick?.clockUnset) return;
    const person = this.presumedSpeaker({ startMs, endMs });
    const recogniser = person && this.recogniser(person, endMs);
    if (person && (recogniser?.known.source || recogniser?.evidence.crowd.isRaised))
      this.awaited.push({ startMs, endMs, person, sinceMs: this.tick?.timeMs ?? endMs });
    else this.countAsDuty({ startMs, endMs });
  }

  /** The one person who should be speaking, if they have agreed to voice analysis. Speech in an emergency is not typical. */
  presumedSpeaker({ startMs, endMs }: Interval): Person | undefined {
    const [operator, ...others] = new Set([startMs, endMs].flatMap((time) => this.speakersOrNobodyAt(time)));
    if (operator === undefined || others.length > 0 || this.tick?.clockUnset) return undefined;
    if (this.parts.upsets.isOn(this.console.id, endMs)) return undefined;
    const person = this.parts.people.get(operator);
    return person.consentsToVoice ? person : undefined;
  }

  /** Whether anyone who should be speaking has agreed to voice analysis. */
  wantsSpeechAt(timeMs: number): boolean {
    if (this.tick?.clockUnset) return false;
    return this.staffing.speakersAt(timeMs).operators.some((id) => this.parts.people.get(id).consentsToVoice);
  }

  /** A window without an embedding still counts, because its markers are whole. */
  noteWindow(person: Person, window: SoundedWindow & Interval): void {
    // Consent may have been withdrawn while the window was with the encoder.
    if (!person.consentsToVoice) return;
    const { startMs, endMs } = window;
    const evidence = this.isShared ? undefined : this.checkSpeaker(person, window);
    const whereabouts = this.whereabouts(person, endMs);
    const isOnDuty =
      whereabouts.atWork && [startMs, endMs].every((time) => this.staffing.speakersAt(time).doubt === undefined);
    const heard = { console: this.console.id, endMs, evidence };
    if (isOnDuty && (!evidence || isOperators(evidence))) person.addWindow({ ...window, ...heard }, whereabouts.nowMs);
    else if (evidence) person.addUnscored({ ...heard, unscored: isOnDuty ? 'rejected' : 'off duty' }, whereabouts);
    if (evidence) this.recallLatest(Math.max(endMs, whereabouts.nowMs));
  }

  /** On a shared channel, those whose turn this could be: they should be here, have agreed, and are enrolled. */
  enrolledAt(timeMs: number): Person[] {
    if (this.tick?.clockUnset) return [];
    return this.staffing
      .speakersAt(timeMs)
      .operators.map((operator) => this.parts.people.get(operator))
      .filter((person) => person.consentsToVoice && this.recogniser(person, timeMs).known.isEnrolled);
  }

  /** On a shared channel, from the embedding of each part of the turn. Nothing is kept of anybody else's. */
  attribute({ startMs, endMs, parts }: Turn, embeddings: readonly (Float32Array | null)[]): Attribution | undefined {
    const verdicts = this.enrolledAt(startMs).map((person) => {
      const { known } = this.recogniser(person, startMs);
      const heard = parts.map(({ frames }, i) => ({
        length: frames.length,
        oddness: known.oddness(embeddings[i] ?? null),
      }));
      return { person, ...attributeTurn(heard) };
    });
    const [best] = verdicts.filter(({ kept }) => kept.includes(true)).sort((a, b) => a.oddness - b.oddness);
    if (verdicts.some(({ oddness }) => oddness < Infinity)) this.sought.talkMs += endMs - startMs;
    if (best && best.oddness < SURE_ODDNESS) this.noteSureTurn({ person: best.person, startMs, endMs });
    return best;
  }

  private checkRecognition(timeMs: number): void {
    const { operators } = this.staffing.onDutyAt(timeMs);
    if (operators.join() !== this.sought.crew) this.sought = { crew: operators.join(), talkMs: 0, sureTurns: 0 };
    const { sureTurns, talkMs } = this.sought;
    const isOverdue =
      sureTurns < 2 &&
      talkMs >= UNRECOGNISED_AFTER_MS &&
      this.enrolledAt(timeMs).some(({ id }) => operators.includes(id));
    this.faults.set('unrecognised', isOverdue ? UNRECOGNISED : undefined);
  }

  /** Older speech raises no fault, and to look for it would read a whole room's windows. */
  private recallLatest(nowMs: number): void {
    const { voices, config } = this.parts;
    this.latest = voices.latestAt(this.console.id, { startMs: nowMs - config.voice.speechExpiresAfter, endMs: nowMs });
  }

  private noteSureTurn(turn: PersonSpeech): void {
    const { person, startMs } = turn;
    const before = this.lastSureTurn;
    this.lastSureTurn = turn;
    const isSecond = before?.person === person && Math.abs(startMs - before.endMs) < SECOND_TURN_WITHIN_MS;
    this.sought.sureTurns++;
    if (this.whereabouts(person, startMs).atWork) this.countAsDuty(turn, [person.id]);
    else if (isSecond) for (const speech of [before, turn]) this.countAsDuty(speech, [person.id]);
  }

  /** Also settles the speech that has waited for this window. */
  private checkSpeaker(person: Person, { endMs, embedding }: SoundedWindow): SpeakerEvidence {
    const { known, evidence: before } = this.recogniser(person, endMs);
    const oddness = known.oddness(embedding);
    const evidence = weigh(before, oddness);
    // With the encoder down, overtime must still be seen.
    const isDuty = oddness === null ? !evidence.crowd.isRaised : isOperators(evidence) && oddness < SURE_ODDNESS;
    if (isDuty || !isOperators(evidence)) {
      const settled = this.takeAwaited((speech) => speech.endMs <= endMs);
      if (isDuty) for (const speech of settled) this.countAsDuty(speech);
    }
    return evidence;
  }

  private takeAwaited(isDue: (speech: AwaitedSpeech) => boolean): AwaitedSpeech[] {
    const due = this.awaited.filter(isDue);
    this.awaited = this.awaited.filter((speech) => !isDue(speech));
    return due;
  }

  private countAsDuty(speech: Interval, operators?: readonly string[]): void {
    this.lastSpeechMs = Math.max(speech.endMs, Math.min(this.lastSpeechMs, this.tick?.timeMs ?? Infinity));
    this.staffing.hear(speech, operators);
  }

  private speakersOrNobodyAt(timeMs: number): readonly (string | undefined)[] {
    const { operators } = this.staffing.speakersAt(timeMs);
    return operators.length > 0 ? operators : [undefined];
  }

  private recogniser(person: Person, timeMs: number): Recogniser {
    return person.recogniser(this.console.id, timeMs, this.whereabouts(person, timeMs));
  }

  private whereabouts({ id }: Person, timeMs: number): Whereabouts {
    const nowMs = Math.max(timeMs, this.tick?.timeMs ?? timeMs);
    return { atWork: this.staffing.onDutyAt(timeMs).operators.includes(id), nowMs };
  }
}
