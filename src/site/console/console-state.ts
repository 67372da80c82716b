import type { AudioEvent } from '../../audio/events.js';
import { haveNoRadio } from '../../config/radio-ids.js';
import type { ConsoleSettings } from '../../config/schema.js';
import { messageOf } from '../../errors.js';
import type { EmbedderStatus, EmbedResult } from '../../inference/embedder.js';
import { HopMeter } from '../../inference/hop-meter.js';
import type { Logger } from '../../log.js';
import { type DeliveryCounts, type Forecast, type Health, header } from '../../messages/console.js';
import { type Fault, FaultList } from '../../messages/faults.js';
import type { CheckIn } from '../../models/check-in/check-in.js';
import { onceEach } from '../../models/last-result.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import type { Database } from '../../store/database.js';
import type { Stores } from '../../store/stores.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { FORECAST_MS } from '../duty/person-schedule.js';
import { checkRosterEnd } from '../duty/roster-faults.js';
import { filedElsewhere, rosterDoubt } from '../duty/site-roster.js';
import { Staffing, WRONG_PERSON } from '../duty/staffing.js';
import type { People } from '../people/people.js';
import type { Tick } from '../tick.js';
import { FeedMeter } from './feed-meter.js';
import { buildForecast } from './forecast.js';
import { Hearing } from './hearing.js';
import type { Moment, PersonOnDuty, Situation } from './moment.js';
import { SpeechWatch } from './speech-watch.js';

/** A passing trouble stays in health this long, so that people see it. */
const FAULT_LINGERS_MS = MS_PER_MINUTE;

export interface ConsoleParts extends DutyParts, Pick<Stores, 'upsets' | 'voices' | 'listening'> {
  readonly people: People;
  /** The faults of the whole agent. */
  readonly faults: FaultList;
  readonly database: Pick<Database, 'fault'>;
  readonly log: Logger;
}

/** What an estimate rests on, apart from the time and new speech. It has changed when any of the parts has. */
export interface Basis {
  readonly plan: readonly unknown[];
  /** Who is there, and what is wrong. */
  readonly console: readonly unknown[];
}

const mistakeTimesMs = onceEach((checkIns: readonly CheckIn[]) =>
  checkIns.flatMap(({ mistakenAtMs }) => mistakenAtMs ?? []),
);

/** What is known at one console: its feed, who is there, and what is wrong. */
export class ConsoleState {
  readonly feed = new FeedMeter();
  readonly speechWatch = new SpeechWatch();
  readonly staffing: Staffing;
  readonly hearing: Hearing;
  readonly faults: FaultList;
  readonly sharedFaults: FaultList;
  tick: Tick | undefined;
  private readonly hop = new HopMeter();
  private readonly lingeringSinceMs = new Map<'overload' | 'pipeline', number>();
  private droppedWindows = 0;
  private encoder: Health['encoder'] = 'off';

  constructor(
    readonly settings: ConsoleSettings,
    private readonly parts: ConsoleParts,
  ) {
    this.staffing = new Staffing(settings, parts);
    this.faults = new FaultList(parts.log.child({ console: settings.id }));
    this.sharedFaults = parts.faults;
    this.hearing = new Hearing(settings, this.staffing, this.faults, parts);
    if (!settings.audio) this.feed.state = 'none';
  }

  noteTick(tick: Tick): void {
    const { timeMs, clockUnset } = tick;
    const firstWithTime = !clockUnset && (this.tick?.clockUnset ?? true);
    if (firstWithTime) this.staffing.presumeOperator(timeMs);
    if (!clockUnset) this.staffing.listening.noteTick(timeMs);
    this.tick = tick;
    this.hearing.noteTick(tick);
    this.faults.set(
      'no-speech',
      this.speechWatch.fault(() => this.hearing.wantsSpeechAt(timeMs)),
    );
    const { faults, config, database } = this.parts;
    if (config.consoles[0]?.id === this.settings.id) checkRosterEnd(this.parts, timeMs);
    if (clockUnset !== undefined)
      faults.set(
        'clock',
        clockUnset
          ? 'The clock is not set, and the body clock cannot be placed without it. Check time synchronisation.'
          : undefined,
      );
    faults.set('state', database.fault);
    for (const [code, sinceMs] of this.lingeringSinceMs) {
      if (Math.abs(timeMs - sinceMs) > FAULT_LINGERS_MS) this.faults.set(code, undefined);
    }
  }

  noteEncoder(status: EmbedderStatus): void {
    this.encoder = status.state;
    this.sharedFaults.set('encoder', 'message' in status ? status.message : undefined);
  }

  noteFailure(error: unknown): void {
    this.parts.log.debug({ err: error, console: this.settings.id }, 'Pipeline failure');
    const message = `This console's pipeline failed and was restarted: ${messageOf(error)}. Please report it.`;
    this.notePassingFault('pipeline', message);
  }

  noteAudio(event: AudioEvent): void {
    if (event.kind === 'audio') this.feed.add(event);
    else if (event.kind === 'idle') this.feed.rest();
    else this.feed.lose();
    this.speechWatch.noteAudio(event);
    this.staffing.listening.isDeaf = event.kind === 'fault';
    this.faults.set('feed', event.kind === 'fault' ? event.message : undefined);
  }

  /** Null where the encoder gave none. */
  noteEmbedding(result: EmbedResult): Float32Array | null {
    this.hop.add(result === 'dropped');
    if (result === 'dropped') {
      this.droppedWindows++;
      this.notePassingFault(
        'overload',
        'The encoder cannot keep up, so this console has a wider hop: see hopSeconds. Free some CPU, raise encoder.threads or move consoles to another agent.',
      );
    }
    return typeof result === 'string' ? null : result;
  }

  allFaults(): Fault[] {
    return [...this.faults.list(), ...this.sharedFaults.list()];
  }

  basisAt(timeMs: number): Basis {
    const { plan, records } = this.parts;
    const { operators, doubt } = this.staffing.onDutyAt(timeMs);
    const planParts: unknown[] = [plan.roster, plan.sleepLog];
    for (const operator of operators) {
      const { checkIns, voiceConsent, erasedAtMs } = records.of(operator);
      const mistakes = mistakeTimesMs(checkIns).filter((atMs) => atMs <= timeMs).length;
      const latest = checkIns.findLast((checkIn) => checkIn.timeMs <= timeMs);
      planParts.push(latest?.id, mistakes, voiceConsent?.timeMs, erasedAtMs);
      for (const { stampMs } of filedElsewhere(this.parts, operator)) planParts.push(stampMs);
    }
    return { plan: planParts, console: [...operators, doubt, ...this.allFaults().map(({ code }) => code)] };
  }

  /** Who is on duty, with their schedule and their speech so far. */
  momentAt(timeMs: number, planBasis: Basis['plan']): Moment<PersonOnDuty> {
    const { config, upsets, faults } = this.parts;
    const { id: console } = this.settings;
    const upset = upsets.isOn(console, timeMs);
    const base = { console, timeMs, planBasis, levels: config.levels, lastSpeechMs: this.lastSpeechBy(timeMs), upset };
    if (this.tick?.clockUnset) return { ...base, people: [], whyNobody: 'clock not set' };
    const { operators, doubt } = this.staffing.onDutyAt(timeMs);
    if (operators.length === 0) return { ...base, people: [], whyNobody: this.whyNobody(timeMs) };
    const people = operators.map((id) => {
      const person = this.parts.people.get(id);
      const { outlook, speech } = person.observe(timeMs, console);
      const doubts = [
        rosterDoubt(this.parts, id, timeMs),
        doubt ?? (speech?.speakerInDoubt ? WRONG_PERSON : undefined),
        outlook.doubt,
        faults.has('sleep-log') ? 'the sleep log cannot be read' : undefined,
        faults.has('clock-jump') ? 'the clock has jumped' : undefined,
      ];
      return { person, outlook, speech, doubts: doubts.filter((text) => text !== undefined) };
    });
    if (this.hearing.isShared && this.hearing.enrolledAt(timeMs).length === 0)
      return { ...base, people, voiceHindrance: 'off', whyNoVoice: 'not enrolled, so unheard on a shared channel' };
    if (haveNoRadio(operators, this.settings.audio, config.operators))
      return { ...base, people, voiceHindrance: 'off', whyNoVoice: 'no radio id, so unheard' };
    return { ...base, people, voiceHindrance: this.voiceHindrance(doubt) };
  }

  /** A change in these is reported at once. */
  healthBasis(): readonly unknown[] {
    return [this.encoder, this.feed.state === 'no-data', this.faults.list(), this.sharedFaults.list()];
  }

  health(timeMs: number): Omit<Health, keyof DeliveryCounts> {
    const faults = this.allFaults();
    return {
      ...header(this.settings.id, timeMs),
      agent: this.parts.config.agentId,
      status: faults.length > 0 ? 'fault' : 'ok',
      faultCount: faults.length,
      faults: faults.map(({ code }) => code).join(','),
      detail: faults.map(({ message }) => message).join(' '),
      audio: this.feed.state,
      audioLevelDb: this.feed.levelDb,
      encoder: this.encoder,
      droppedWindows: this.droppedWindows,
      hopSeconds: this.hop.seconds,
    };
  }

  /** For the most tired person here or, at an empty console, for whoever is next due. */
  forecast({ console, timeMs, people: [first] }: Situation): Forecast {
    if (first)
      return buildForecast(this.parts, console, timeMs, first.assessment, { inDoubt: first.doubts.length > 0 });
    if (this.tick?.clockUnset) return buildForecast(this.parts, console, timeMs, undefined);
    const due = this.staffing
      .shiftsDue({ startMs: timeMs, endMs: timeMs + FORECAST_MS })
      .find(({ startMs }) => startMs > timeMs);
    const next = due?.operator ?? this.settings.operator;
    const assessment = next === undefined ? undefined : this.parts.people.get(next).assess(timeMs);
    return buildForecast(this.parts, console, timeMs, assessment, { dueMs: due?.startMs });
  }

  private notePassingFault(code: 'overload' | 'pipeline', message: string): void {
    this.faults.set(code, message);
    this.lingeringSinceMs.set(code, this.tick?.timeMs ?? 0);
  }

  private whyNobody(timeMs: number): string {
    const sinceSpeechMs = timeMs - this.hearing.lastSpeechMs;
    const unattributed =
      this.hearing.lastSpeechMs > -Infinity &&
      this.staffing.speakersAt(this.hearing.lastSpeechMs).operators.length === 0;
    return unattributed && sinceSpeechMs < this.parts.config.duty.lapseAfter ? 'unrostered activity' : 'nobody on duty';
  }

  private lastSpeechBy(timeMs: number): number | undefined {
    const stored = this.parts.presence.latestAt(this.settings.id, timeMs).find(({ kind }) => kind === 'speech');
    const latestMs = Math.max(this.hearing.lastSpeechMs, stored?.endMs ?? -Infinity);
    return latestMs === -Infinity ? undefined : latestMs;
  }

  private voiceHindrance(doubt: string | undefined): Situation['voiceHindrance'] {
    if (this.feed.state === 'none' || doubt !== undefined) return 'off';
    if (this.faults.has('feed')) return 'no-data';
    return this.encoder === 'failed' ? 'failed' : undefined;
  }
}
