import { type FusedKss, fuse } from '../../models/fusion.js';
import { type Level, levelFrom, type Signs } from '../../models/levels.js';
import type { SchedulePoint } from '../../models/schedule/predict.js';
import { reportsShortSleep } from '../../models/schedule/short-sleep.js';
import { contains } from '../../models/time.js';
import { type HeldAdjustment, normaliseVoice } from '../../models/voice/normalisation.js';
import type { CheckedSpeech, ShiftReading } from '../../models/voice/shift-voice.js';
import { smoothVoice } from '../../models/voice/smoothing.js';
import type { Stores } from '../../store/stores.js';
import type { StoredWindow } from '../../store/voice-store.js';
import { consentsToVoice } from '../duty/consent.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { type Outlook, PersonSchedule } from '../duty/person-schedule.js';
import { isCovered } from '../duty/site-roster.js';
import type { LearnedReading, SiteLearning } from '../learning/site-learning.js';
import { type CheckInEffect, PersonCheckIns } from './person-check-ins.js';
import { type HoursStatus, PersonHours } from './person-hours.js';
import { PersonSharing } from './person-sharing.js';
import { type ConsoleWindow, isRested, PersonVoice, type Recogniser } from './person-voice.js';

/** The estimate for one time. */
export interface Projection extends FusedKss, Signs {
  readonly point: SchedulePoint;
}

/** Everything known about one person at one moment. */
export interface Assessment extends Projection {
  readonly operator: string;
  readonly timeMs: number;
  /** Before quality is taken into account. */
  readonly level: Level;
  readonly outlook: Outlook;
  readonly dutyEndMs: number;
  readonly checkIns: CheckInEffect;
  /** Undefined with no rules, or no roster to count the hours from. */
  readonly hours?: HoursStatus;
  /** Undefined without the person's consent. */
  readonly voice?: ShiftReading;
  /** What their voice adds in this shift, at whichever agent it was heard. */
  readonly heldVoice?: HeldAdjustment;
  readonly learned?: LearnedReading;
  /** The estimate at a later time, with the voice adjustment held while this duty lasts. */
  project(timeMs: number): Projection;
}

/** What is known of a person before voice and schedule are joined. */
export interface Observation {
  readonly outlook: Outlook;
  /** Undefined off duty, or without the person's consent. */
  readonly speech?: CheckedSpeech;
}

/** Whether the person was on duty at a console when something was heard there, and that console's time now. */
export interface Whereabouts {
  readonly atWork: boolean;
  readonly nowMs: number;
}

export interface PersonParts extends DutyParts, Pick<Stores, 'levels' | 'voices' | 'blocks'> {
  readonly learning: { read(...asked: Parameters<SiteLearning['read']>): LearnedReading | undefined };
}

/** They keep only what can be worked out again. */
interface Workings {
  readonly schedule: PersonSchedule;
  readonly checkIns: PersonCheckIns;
  readonly hours: PersonHours;
}

/** The state that belongs to one operator, at whichever console they sit. Only adding a window and `remember` write. */
export class Person {
  private readonly voice: PersonVoice;
  private readonly sharing: PersonSharing;
  private workings: Workings | undefined;
  private isInUse = false;

  constructor(
    readonly id: string,
    private readonly parts: PersonParts,
  ) {
    this.voice = new PersonVoice(id, parts);
    this.sharing = new PersonSharing(id, parts);
  }

  get consentsToVoice(): boolean {
    return consentsToVoice(this.parts, this.id);
  }

  /** For someone off duty it carries on from their last shift, so that what was heard of others is not forgotten. */
  recogniser(console: string, timeMs: number, { atWork, nowMs }: Whereabouts): Recogniser {
    return this.voice.recogniser(console, {
      shiftStartMs: this.work().schedule.duty(timeMs, { atWork }).shiftStartMs,
      nowMs,
    });
  }

  addWindow({ console, endMs, markers, sound, embedding, evidence }: ConsoleWindow, nowMs = endMs): void {
    const outlook = this.work().schedule.outlook(endMs, { atWork: true });
    const point = outlook.worked.at(endMs);
    const checkIns = this.work().checkIns.effect(this.parts.records.of(this.id).checkIns, outlook, endMs);
    const checkInAdjustment = checkIns.adjustmentAt(endMs, point.kss);
    const { shiftStartMs } = outlook;
    const voiceElsewhere = this.sharing.voice({ shiftStartMs, timeMs: endMs }).adjustment;
    const rested = isRested({ point, checkInAdjustment, voiceElsewhere });
    this.voice.add({ console, endMs, markers, sound, embedding, evidence, rested }, { shiftStartMs, nowMs });
  }

  addUnscored(window: Extract<StoredWindow, { unscored: string }>, { atWork, nowMs }: Whereabouts): void {
    this.voice.add(window, { shiftStartMs: this.work().schedule.duty(window.endMs, { atWork }).shiftStartMs, nowMs });
  }

  /** `console` is where the person is working now; leave it out for someone off duty. */
  observe(nowMs: number, console?: string): Observation {
    const outlook = this.work().schedule.outlook(nowMs, { atWork: console !== undefined });
    const isHeard = console !== undefined && this.consentsToVoice;
    return { outlook, speech: isHeard ? this.voice.speech(console, outlook.shiftStartMs, nowMs) : undefined };
  }

  /** The pipeline's steps in one call, for a question about one moment. */
  assess(nowMs: number, console?: string): Assessment {
    const { outlook, speech } = this.observe(nowMs, console);
    return this.join(outlook, speech && normaliseVoice(speech, smoothVoice(speech, nowMs)), nowMs, console);
  }

  /** Where voice meets roster: the schedule is the floor, and check-ins and the voice can only add to it. */
  join(outlook: Outlook, voice: ShiftReading | undefined, nowMs: number, console?: string): Assessment {
    const learned = voice && console ? this.parts.learning.read(this.id, console, outlook, nowMs) : undefined;
    const moment = { shiftStartMs: outlook.shiftStartMs, timeMs: nowMs };
    const heldVoice = console === undefined ? undefined : this.sharing.voice(moment, voice);
    const dutyEndMs = outlook.duties.find(({ endMs }) => endMs > nowMs)?.endMs ?? nowMs;
    const checkIns = this.work().checkIns.effect(this.parts.records.of(this.id).checkIns, outlook, nowMs);
    const isShortElsewhere = console !== undefined && this.sharing.isShortOfSleep(moment);
    const project: Assessment['project'] = (timeMs) => {
      const point = outlook.worked.peek(timeMs);
      const asPlanned = outlook.planned === outlook.worked ? point : outlook.planned.peek(timeMs);
      const planned = isCovered(this.parts, this.id, timeMs) ? asPlanned : undefined;
      const voiceAdjustment = timeMs <= dutyEndMs ? (heldVoice?.adjustment ?? 0) : 0;
      const learnedAdjustment = timeMs <= dutyEndMs ? (learned?.adjustment ?? 0) : 0;
      const checkInAdjustment = checkIns.adjustmentAt(timeMs, point.kss);
      const hasDeclared = checkIns.concerns.some((concern) => concern.floors && contains(concern, timeMs));
      const fused = fuse({
        rosterKss: planned?.kss ?? null,
        rosterLapsesKss: planned?.lapsesKss,
        workedLapsesKss: point.lapsesKss,
        workedKss: point.kss,
        kssSd: point.kssSd,
        voiceAdjustment,
        learnedAdjustment,
        checkInAdjustment,
      });
      const isShortOfSleep = reportsShortSleep(point) || (isShortElsewhere && timeMs <= dutyEndMs);
      const floor = isShortOfSleep ? 'sleep-log' : hasDeclared ? 'check-in' : undefined;
      // Not a spread, which is slow for the hundreds of calls that each estimate makes.
      return Object.assign(fused, { point, floor, hoursUnrested: point.hoursUnrested } as const);
    };
    const now = project(nowMs);
    const held = console === undefined ? undefined : this.sharing.level(moment);
    const level = levelFrom(now, this.parts.config.levels, held);
    const { hours: policy } = this.parts.plan;
    const hours =
      policy && isCovered(this.parts, this.id, nowMs)
        ? this.work().hours.status(policy, outlook.evidencedDuties, nowMs, console !== undefined)
        : undefined;
    return {
      ...now,
      point: outlook.worked.at(nowMs),
      operator: this.id,
      timeMs: nowMs,
      level,
      outlook,
      dutyEndMs,
      checkIns,
      hours,
      voice,
      heldVoice,
      learned,
      project,
    };
  }

  /** Keeps what later estimates, a restart and other agents need of one that has been published. */
  remember({ level, outlook: { shiftStartMs }, timeMs, voice, point }: Assessment, console: string): void {
    if (voice) this.voice.saveAll(shiftStartMs);
    const voiceAdjustment = voice ? this.voice.adjustmentAt(console) : 0;
    const found = { console, level, voiceAdjustment, shortSleep: reportsShortSleep(point) };
    this.sharing.remember({ shiftStartMs, timeMs }, found);
  }

  /** Lets the predictions go, unless they have been used since the last call. */
  dropIfIdle(): void {
    if (!this.isInUse) this.workings = undefined;
    this.isInUse = false;
  }

  private work(): Workings {
    const { id, parts } = this;
    this.isInUse = true;
    this.workings ??= {
      schedule: new PersonSchedule(id, parts),
      checkIns: new PersonCheckIns(parts.config.checkIns.personalise),
      hours: new PersonHours(id),
    };
    return this.workings;
  }
}
