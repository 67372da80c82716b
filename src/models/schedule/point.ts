import { MS_PER_HOUR } from '../time.js';
import { type BodyClockPhase, phaseOf } from './body-clock.js';
import type { ScheduleModel } from './model.js';
import { inertiaKss } from './models/three-process.js';
import { Readings, type Runs } from './readings.js';
import { loneNapHours, sleptForDuty } from './short-sleep.js';
import type { SleepBasis, SleepPlan } from './sleep-plan.js';
import { middleOf, SpanSet } from './spans.js';
import { hoursAwakeAt, hoursUnrestedAt, type Timeline } from './timeline.js';
import { chanceOfKss7 } from './uncertainty.js';

const DEBT_DAYS = 7;

export interface SchedulePoint {
  readonly awake: boolean;
  readonly onDuty: boolean;
  /** Karolinska Sleepiness Scale, 1 to 9. During sleep, what it would be if the person were woken, less inertia. */
  readonly kss: number;
  /** The 80% interval is `kss` ± 1.2816 `kssSd`, clipped to 1-9. */
  readonly kssSd: number;
  /** In a 10-minute reaction test. Null from a model that does not predict them. */
  readonly lapses: number | null;
  /** The KSS that calls for the same level as those lapses. 1 from a model whose lapses set no level. */
  readonly lapsesKss: number;
  /** Sleep needed in the last seven days, less sleep had. */
  readonly sleepDebtHours: number;
  /** False if any sleep in those days is assumed. */
  readonly weekIsReported: boolean;
  /** The chance, 0 to 1, of a rating of 7 or more. */
  readonly chanceKss7: number;
  /** Grogginess after waking, in KSS points. `kss` holds only the milder sleepiness that people rate in the morning. */
  readonly inertia: number;
  readonly hoursAwake: number;
  /** Hours awake since the last 3 h of sleep, so that a nap does not start the count again. */
  readonly hoursUnrested: number;
  readonly sleepLast24Hours: number;
  /** Reported sleep in the 24 h before this duty began. Null off duty, or if the main sleep before it is assumed. */
  readonly reportedBeforeDutyHours: number | null;
  /** The same where it is short and was taken for a nap, though it may be all that they had. Else null. */
  readonly loneNapHours: number | null;
  readonly bodyClock: BodyClockPhase;
  /** Where the latest main sleep, or the lack of one, came from. */
  readonly sleepBasis: SleepBasis;
  /** The model's own output, in the unit that the catalogue gives. */
  readonly score: number;
}

/** Half a millisecond on, so that rounding in hours cannot put an edge on the wrong side of a sleep. */
export const pointH = (timeMs: number): number => (timeMs + 0.5) / MS_PER_HOUR;

/** What all the points of one prediction are read from. */
export class PointSource {
  readonly sleptInDay: (timeH: number) => number;
  readonly sleptInWeek: (timeH: number) => number;
  readonly runs: Runs;
  readonly loggedOffDuty: SpanSet;
  readonly assumed: SpanSet;

  constructor(
    readonly timeline: Timeline,
    readonly plan: SleepPlan,
    model: ScheduleModel,
    readonly sleepNeedHours: number,
  ) {
    this.sleptInDay = timeline.sleep.trailingHours(24);
    this.sleptInWeek = timeline.sleep.trailingHours(DEBT_DAYS * 24);
    const { others } = plan;
    this.runs = {
      usual: model.run(timeline),
      others: others && { run: model.run({ ...timeline, sleep: others.sleep }), shareAt: others.shareAt },
    };
    const logged = plan.logged.spans();
    this.loggedOffDuty = new SpanSet(logged.filter((sleep) => !timeline.duties.has(middleOf(sleep))));
    this.assumed = logged.length > 0 ? new SpanSet(plan.logged.outside(plan.sleep.spans())) : plan.sleep;
  }
}

/** A point that works out only the figures that are read from it. */
export class LazyPoint implements SchedulePoint {
  readonly awake: boolean;
  private readonly timeH: number;
  private known: Readings | undefined;

  constructor(
    private readonly source: PointSource,
    private readonly timeMs: number,
  ) {
    this.timeH = pointH(timeMs);
    this.awake = !source.timeline.sleep.has(this.timeH);
  }

  private get exactH(): number {
    return this.timeMs / MS_PER_HOUR;
  }

  private get readings(): Readings {
    this.known ??= new Readings(this.source.runs, [this.timeH]);
    return this.known;
  }

  get onDuty(): boolean {
    return this.source.timeline.duties.has(this.timeH);
  }

  get kss(): number {
    return this.readings.kss[0]!;
  }

  get kssSd(): number {
    return this.readings.kssSd[0]!;
  }

  get lapses(): number | null {
    return this.readings.lapses?.[0] ?? null;
  }

  get lapsesKss(): number {
    return this.readings.lapsesKss[0]!;
  }

  get sleepDebtHours(): number {
    return Math.max(0, DEBT_DAYS * this.source.sleepNeedHours - this.source.sleptInWeek(this.exactH));
  }

  get weekIsReported(): boolean {
    return (this.source.assumed.latest(this.timeH)?.endH ?? -Infinity) <= this.timeH - DEBT_DAYS * 24;
  }

  get chanceKss7(): number {
    return chanceOfKss7(this.kss, this.kssSd);
  }

  get inertia(): number {
    return this.awake ? inertiaKss(this.hoursAwake) : 0;
  }

  get hoursAwake(): number {
    return this.awake ? hoursAwakeAt(this.source.timeline, this.exactH) : 0;
  }

  get hoursUnrested(): number {
    return this.awake ? hoursUnrestedAt(this.source.timeline, this.exactH) : 0;
  }

  get sleepLast24Hours(): number {
    return this.source.sleptInDay(this.exactH);
  }

  get reportedBeforeDutyHours(): number | null {
    const startH = this.dutyStartH('reported');
    return startH === null ? null : sleptForDuty(this.source.plan.logged, startH, startH);
  }

  get loneNapHours(): number | null {
    const startH = this.dutyStartH('assumed');
    return startH === null ? null : loneNapHours(this.source.loggedOffDuty, startH);
  }

  get bodyClock(): BodyClockPhase {
    return phaseOf(this.source.timeline.clock.at(this.timeH));
  }

  get sleepBasis(): SleepBasis {
    return this.source.plan.basisAt(this.timeH);
  }

  get score(): number {
    return this.readings.score[0]!;
  }

  /** Of the duty in progress, if the main sleep before it has this basis. */
  private dutyStartH(basis: SleepBasis): number | null {
    if (!this.source.plan.hasLog || !this.onDuty) return null;
    const { startH } = this.source.timeline.duties.latest(this.timeH)!;
    return this.source.plan.basisAt(startH) === basis ? startH : null;
  }

  /** Every figure, as plain data. */
  whole(): SchedulePoint {
    return {
      awake: this.awake,
      onDuty: this.onDuty,
      kss: this.kss,
      kssSd: this.kssSd,
      lapses: this.lapses,
      lapsesKss: this.lapsesKss,
      sleepDebtHours: this.sleepDebtHours,
      weekIsReported: this.weekIsReported,
      chanceKss7: this.chanceKss7,
      inertia: this.inertia,
      hoursAwake: this.hoursAwake,
      hoursUnrested: this.hoursUnrested,
      sleepLast24Hours: this.sleepLast24Hours,
      reportedBeforeDutyHours: this.reportedBeforeDutyHours,
      loneNapHours: this.loneNapHours,
      bodyClock: this.bodyClock,
      sleepBasis: this.sleepBasis,
      score: this.score,
    };
  }
}
