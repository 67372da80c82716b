import type { BodyClock } from './body-clock.js';
import type { SleepProfile } from './profile.js';
import { type Nap, owedAfter, SleepHabits } from './sleep-habits.js';
import { SleepLog } from './sleep-log.js';
import { indexByStart, lengthOf, type Span, SpanSet, TimeIndex } from './spans.js';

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
  /** What most people would do. */
  readonly sleep: SpanSet;
  /** False if nothing was reported, not even a night without sleep. */
  readonly hasLog: boolean;
  /** The part of `sleep` that was reported. */
  readonly logged: SpanSet;
  /** Where habits differ: the sleep of those who do the opposite about each nap, and their share at any time. */
  readonly others?: { readonly sleep: SpanSet; shareAt(timeH: number): number };
  /** Where the latest main sleep, or the lack of one, came from. */
  basisAt(timeH: number): SleepBasis;
}

/** Of those who do the less usual thing about the latest of these naps. */
function minorityShare(naps: readonly Nap[]): (timeH: number) => number {
  const starts = indexByStart(naps);
  const shares = [0, ...naps.map(({ share }) => Math.min(share, 1 - share))];
  return (timeH) => shares[starts.at(timeH) + 1]!;
}

type BasisChange = { readonly timeH: number; readonly basis: SleepBasis };

function latestBasis(changes: BasisChange[]): SleepPlan['basisAt'] {
  const times = new TimeIndex(changes.sort((a, b) => a.timeH - b.timeH).map(({ timeH }) => timeH));
  const bases: SleepBasis[] = ['assumed', ...changes.map(({ basis }) => basis)];
  return (timeH) => bases[times.at(timeH) + 1]!;
}

/** The parts of `spans` that are neither duty nor the commute. */
function whenHome(spans: readonly Span[], duties: SpanSet, { commuteMinutes }: SleepProfile): Span[] {
  if (spans.length === 0) return [];
  const commuteH = commuteMinutes / 60;
  const away = duties.spans().map(({ startH, endH }) => ({ startH: startH - commuteH, endH: endH + commuteH }));
  return new SpanSet(away).outside(spans);
}

const addLength = (hours: number, span: Span): number => hours + lengthOf(span);

/** Joins what was reported with what habit suggests for the rest. */
export function planSleep({ span, clock, profile, duties, foreseen, reported, extra, awake }: SleepFacts): SleepPlan {
  const habits = new SleepHabits(duties, foreseen, profile, clock);
  const log = new SleepLog(reported, duties);
  const hasLog = reported.length > 0;
  const logged = log.sleep.spans();
  const usual = [...logged, ...whenHome(extra, duties, profile)];
  const opposite = [...usual];
  const doubtful: Nap[] = [];
  const bases: BasisChange[] = [];
  let owedH = 0;
  let bedtimeBodyH = BEDTIME_BODY_H + 24 * Math.ceil((clock.at(span.startH) - BEDTIME_BODY_H) / 24);
  const startH = clock.whenAt(bedtimeBodyH);
  for (let bedtimeH = startH; bedtimeH < span.endH + 24; ) {
    bedtimeBodyH += 24;
    const day = { startH: bedtimeH, endH: clock.whenAt(bedtimeBodyH) };
    const predicted = habits.mainSleep(day, owedH);
    owedH = owedAfter(owedH, predicted.reduce(addLength, 0), profile);
    const row = log.mainRow(day, predicted, profile.sleepNeedHours);
    if (row) {
      const sleeplessFromH = predicted[0]?.startH ?? day.startH;
      bases.push({ timeH: lengthOf(row) > 0 ? row.startH : Math.min(row.startH, sleeplessFromH), basis: 'reported' });
    } else {
      for (const sleep of predicted) {
        usual.push(sleep);
        opposite.push(sleep);
      }
      if (predicted[0] && hasLog) bases.push({ timeH: predicted[0].startH, basis: 'assumed' });
    }
    // Someone who logged an afternoon's sleep, or that they had none, has told us about the nap.
    const napIsKnown = (row && lengthOf(row) === 0) || log.sleep.hoursBetween(day.endH - 10, day.endH) > 0;
    const nap = napIsKnown ? undefined : habits.firstNightNap(day);
    // On a day whose sleep is reported, only a stated habit adds to it.
    if (nap && nap.share > 0 && (!row || nap.share === 1)) {
      if (nap.share > 0.5) usual.push(nap);
      if (nap.share <= 0.5 || nap.share === 1) opposite.push(nap);
      if (nap.share < 1) doubtful.push(nap);
    }
    bedtimeH = day.endH;
  }

  return {
    startH,
    sleep: new SpanSet(awake.outside(usual)),
    hasLog,
    logged: new SpanSet(awake.outside(logged)),
    others: doubtful[0] && { sleep: new SpanSet(awake.outside(opposite)), shareAt: minorityShare(doubtful) },
    basisAt: latestBasis(bases),
  };
}
