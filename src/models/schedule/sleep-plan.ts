import { sum } from '../statistics.js';
import { type BodyClock, timeAtBodyHour } from './body-clock.js';
import type { SleepProfile } from './profile.js';
import { type Nap, owedAfter, SleepHabits } from './sleep-habits.js';
import { SleepLog } from './sleep-log.js';
import { indexByStart, lengthOf, type Span, SpanSet, TimeIndex, unionOf } from './spans.js';

const BEDTIME_BODY_H = 23;

export type SleepBasis = 'assumed' | 'reported';

export interface SleepFacts {
  readonly span: Span;
  readonly clock: BodyClock;
  readonly profile: SleepProfile;
  readonly duties: SpanSet;
  readonly foreseen: SpanSet;
  readonly reported: readonly Span[];
  readonly extra: readonly Span[];
  readonly awake: SpanSet;
}

export interface SleepPlan {
  /** The first usual bedtime in the span. */
  readonly startH: number;
  /** What most people would do. In order, and never overlapping. */
  readonly sleeps: readonly (Span & { readonly basis: SleepBasis })[];
  /** Where habits differ: the sleep of those who do the opposite about each nap, and their share at any time. */
  readonly others?: { readonly sleeps: readonly Span[]; shareAt(timeH: number): number };
  /** Where the latest main sleep, or the lack of one, came from. */
  basisAt(timeH: number): SleepBasis;
}

/** Of those who do the less usual thing about the latest of these naps. */
function minorityShare(naps: readonly Nap[]): (timeH: number) => number {
  const starts = indexByStart(naps);
  return (timeH) => {
    const share = naps[starts.at(timeH)]?.share ?? 0;
    return Math.min(share, 1 - share);
  };
}

/** Joins what was reported with what habit suggests for the rest. */
export function planSleep({ span, clock, profile, duties, foreseen, reported, extra, awake }: SleepFacts): SleepPlan {
  const habits = new SleepHabits(duties, foreseen, profile, clock);
  const log = new SleepLog(reported, duties);
  const commuteH = profile.commuteMinutes / 60;
  const away = new SpanSet(
    duties.spans.map((duty) => ({ startH: duty.startH - commuteH, endH: duty.endH + commuteH })),
  );
  const assumed = [...away.outside(extra)];
  const bases: { timeH: number; basis: SleepBasis }[] = [{ timeH: -Infinity, basis: 'assumed' }];

  const naps: Nap[] = [];
  let owedH = 0;
  let bedtimeBodyH = BEDTIME_BODY_H + 24 * Math.ceil((clock(span.startH) - BEDTIME_BODY_H) / 24);
  const startH = timeAtBodyHour(clock, bedtimeBodyH);
  for (let bedtimeH = startH; bedtimeH < span.endH + 24; ) {
    bedtimeBodyH += 24;
    const day = { startH: bedtimeH, endH: timeAtBodyHour(clock, bedtimeBodyH) };
    const predicted = habits.mainSleep(day, owedH);
    owedH = owedAfter(owedH, sum(predicted.map(lengthOf)), profile);
    const row = log.mainRow(day, predicted, profile.sleepNeedHours);
    if (row) {
      const sleeplessFromH = predicted[0]?.startH ?? day.startH;
      bases.push({ timeH: lengthOf(row) > 0 ? row.startH : Math.min(row.startH, sleeplessFromH), basis: 'reported' });
    } else {
      assumed.push(...predicted);
      if (predicted[0]) bases.push({ timeH: predicted[0].startH, basis: 'assumed' });
    }
    // Someone who logged an afternoon's sleep, or that they had none, has told us about the nap.
    const napIsKnown = (row && lengthOf(row) === 0) || log.sleep.hoursBetween(day.endH - 10, day.endH) > 0;
    const nap = napIsKnown ? undefined : habits.firstNightNap(day);
    // On a day whose sleep is reported, only a stated habit adds to it.
    if (nap && nap.share > 0 && (!row || nap.share === 1)) naps.push(nap);
    bedtimeH = day.endH;
  }

  const logged = awake
    .outside(log.sleep.spans)
    .map(({ startH, endH }) => ({ startH, endH, basis: 'reported' as const }));
  const sleepsWith = (taken: readonly Nap[]): SleepPlan['sleeps'] =>
    [
      ...logged,
      ...awake
        .outside(log.sleep.outside(unionOf([...assumed, ...taken])))
        .map(({ startH, endH }) => ({ startH, endH, basis: 'assumed' as const })),
    ].sort((a, b) => a.startH - b.startH);
  const basisTimes = new TimeIndex(bases.sort((a, b) => a.timeH - b.timeH).map((change) => change.timeH));
  const doubtful = naps.filter(({ share }) => share < 1);
  const shareAt = minorityShare(doubtful);
  const isUsual = ({ share }: Nap): boolean => share > 0.5;
  return {
    startH,
    sleeps: sleepsWith(naps.filter(isUsual)),
    others: doubtful[0] && { sleeps: sleepsWith(naps.filter((nap) => nap.share === 1 || !isUsual(nap))), shareAt },
    basisAt: (timeH) => bases[basisTimes.at(timeH)]!.basis,
  };
}
