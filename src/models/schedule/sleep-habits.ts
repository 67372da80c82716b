import { clamp } from '../clamp.js';
import type { BodyClock } from './body-clock.js';
import type { SleepProfile } from './profile.js';
import { lengthOf, modulo, type Span, SpanSet } from './spans.js';

/** From waking to leaving home, and from coming home to sleep. */
const AT_HOME_H = 0.75;
/** After a duty that ends between 20:00 and midnight, people stay up this much longer. By 02:00 they do not. */
const UNWINDING_H = 1;
/** Keeps a limit clear of the times at which shifts start, where rounding would decide. */
const OFF_THE_HOUR_H = 0.1;
const SHORTEST_SLEEP_H = 1;
/** Sleep moves 0.7 h for each hour that a shift moves (Ingre 2008), so 0.3 h is made up, or lost, at its other end. */
const SLIP_PER_HOUR = 0.3;
/** Day sleep is shortest after the last night (Garde 2020). The size of the cut is our assumption. */
const LAST_DAY_SLEEP_SHARE = 0.75;
/** Our assumptions: before a first night people lie in if they can, and about half of them nap. */
const FIRST_NIGHT_LIE_IN_H = 1;
const FIRST_NIGHT_NAP = { hours: 2, share: 0.5 };
/** Between a morning shift and a night, 90% of controllers sleep, for 2.2 h (Signal & Gander 2007). */
const QUICK_TURN_NAP = { hours: 2.2, share: 0.9 };
/** Our assumption: that nap ends this long before the usual bedtime, so a later morning shift leaves less of it. */
const QUICK_TURN_UP_H = 5.5;
/** Our assumptions: half of the sleep lost to duty is made up, less as it recedes, in up to three long nights. */
const CATCH_UP = { share: 0.5, kept: 0.85, nightlyH: 1.5, mostH: 4.5 };
/** People sleep about 5 h before any start earlier than 04:30 (Ingre 2008). */
const EARLY_START_SLEEP_SHARE = 5 / 8;

/**
 * From one usual bedtime to the next.
 *
 * The rules here look ahead only to when duties start, never to when they end.
 * So overtime cannot rewrite the sleep before it.
 */
export type SleepDay = Span;

export interface Nap extends Span {
  /** Of people like this one, the share who take it. */
  readonly share: number;
}

/** The sleep still to be made up after a day with `sleptH` of it. */
export function owedAfter(owedH: number, sleptH: number, { sleepNeedHours }: SleepProfile): number {
  const lostH = sleepNeedHours - sleptH;
  return clamp(lostH > 0 ? CATCH_UP.kept * owedH + CATCH_UP.share * lostH : owedH + lostH, 0, CATCH_UP.mostH);
}

const startsNight = (duties: SpanSet, bedtimeH: number): boolean =>
  duties.nextStartH(bedtimeH - 6 + OFF_THE_HOUR_H) < bedtimeH + 3 + OFF_THE_HOUR_H;

/** Where someone with these habits would sleep around these duties. */
export class SleepHabits {
  /** Duty, travel and the time at home around them. */
  private readonly busy: SpanSet;
  private readonly marginH: number;

  constructor(
    private readonly duties: SpanSet,
    private readonly foreseen: SpanSet,
    private readonly profile: SleepProfile,
    clock: BodyClock,
  ) {
    const marginH = profile.commuteMinutes / 60 + AT_HOME_H;
    this.marginH = marginH;
    const unwindingH = (endH: number): number => UNWINDING_H * clamp((6 - modulo(clock.at(endH) - 20, 24)) / 2, 0, 1);
    this.busy = new SpanSet(
      duties.spans().map(({ startH, endH }) => ({ startH: startH - marginH, endH: endH + marginH + unwindingH(endH) })),
    );
  }

  /** The night's sleep, or what replaces it. It starts at the first chance, and is shorter the later that comes. */
  mainSleep(day: SleepDay, owedH: number): Span[] {
    const sleeps: Span[] = [];
    const { sleepNeedHours } = this.profile;
    const extraH = Math.max(owedH, this.firstNightStartH(day) === undefined ? 0 : FIRST_NIGHT_LIE_IN_H);
    let sleptH = 0;
    const fromH = day.startH - this.earlyNightH(day.startH);
    for (let free = this.busy.gapFrom(fromH); free.startH < day.endH; free = this.busy.gapFrom(free.endH)) {
      const lateH = Math.max(0, free.startH - day.startH);
      const share = lateH > 6 && this.nightDutyStartH(day) === undefined ? LAST_DAY_SLEEP_SHARE : 1;
      // The body clock ends a late sleep, however much is owed.
      const catchUpH = clamp(CATCH_UP.nightlyH - lateH, 0, extraH);
      const wantedH = share * sleepNeedHours * (1 - (SLIP_PER_HOUR * lateH) / 8) + catchUpH - sleptH;
      const sleep = { startH: free.startH, endH: Math.min(day.endH, free.endH, free.startH + wantedH) };
      if (lengthOf(sleep) < SHORTEST_SLEEP_H) continue;
      sleeps.push(sleep);
      sleptH += lengthOf(sleep);
    }
    return sleeps;
  }

  /** The nap in the afternoon or evening that ends `day`, when a first night follows. */
  firstNightNap(day: SleepDay): Nap | undefined {
    const dutyStartH = this.firstNightStartH(day);
    if (dutyStartH === undefined) return undefined;
    const latestH = Math.min(dutyStartH - 2, day.endH - 2);
    const free = this.busy.outside([{ startH: day.endH - 10, endH: latestH }]).at(-1);
    if (!free || lengthOf(free) < SHORTEST_SLEEP_H) return undefined;
    const isQuickTurn = this.duties.hoursBetween(day.startH + 5, free.startH) > 4 - OFF_THE_HOUR_H;
    const { hours, share } = isQuickTurn ? QUICK_TURN_NAP : FIRST_NIGHT_NAP;
    const endH = isQuickTurn ? Math.min(free.endH, free.startH + hours, day.endH - QUICK_TURN_UP_H) : free.endH;
    const startH = Math.max(free.startH, endH - hours);
    const nap = { startH, endH, share: Number(this.profile.napsBeforeFirstNight ?? share) };
    return lengthOf(nap) > 0 ? nap : undefined;
  }

  /** The start of a night that was known in advance, and does not follow another. A 17:00 start may be an evening. */
  private firstNightStartH(day: SleepDay): number | undefined {
    if (!startsNight(this.foreseen, day.endH) || startsNight(this.duties, day.startH)) return undefined;
    return this.duties.hoursBetween(day.startH + 2, day.startH + 5) > 1.5 ? undefined : this.nightDutyStartH(day);
  }

  /** The start of a duty between 17:00 and 02:00, in the evening that ends `day`. A return from a break is none. */
  private nightDutyStartH(day: SleepDay): number | undefined {
    const startH = this.busy.nextStartH(day.endH - 6 - this.marginH) + this.marginH;
    return startH <= day.endH + 3 ? startH : undefined;
  }

  /**
   * People go to bed earlier for an early shift. An alarm within 3 h of bedtime may be a call-out, which gives no
   * warning, unless it rang at about that time the day before.
   */
  private earlyNightH(bedtimeH: number): number {
    const untilAlarmH = this.busy.nextStartH(bedtimeH - 1) - bedtimeH;
    const shortfallH = this.profile.sleepNeedHours - untilAlarmH;
    const usualH = clamp(Math.min(SLIP_PER_HOUR * (shortfallH - 1.5), untilAlarmH - 3), 0, 1);
    const dayBeforeH = bedtimeH + untilAlarmH - 24;
    const isNight = untilAlarmH + this.marginH <= 3;
    if (isNight || shortfallH <= 0 || this.busy.nextStartH(dayBeforeH - 1) > dayBeforeH + 1) return usualH;
    return clamp(EARLY_START_SLEEP_SHARE * this.profile.sleepNeedHours - untilAlarmH, usualH, 3);
  }
}
