import { type CheckIn, MOST_CHECK_INS_A_DAY } from '../../models/check-in/check-in.js';
import { type Concern, mistakeConcern, ratingConcerns, sleepConcerns } from '../../models/check-in/concerns.js';
import { raisedState } from '../../models/check-in/raised-state.js';
import { FITTED_CONSTANTS, withoutOffset } from '../../models/check-in/rating-filter.js';
import {
  joinReports,
  LONGEST_AWAKE_DAYS,
  type SleepReport,
  sleepReports,
} from '../../models/check-in/reported-sleep.js';
import { lastResult } from '../../models/last-result.js';
import type { SchedulePrediction } from '../../models/schedule/predict.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../../models/time.js';
import type { Outlook } from '../duty/person-schedule.js';

const LONGEST_AWAKE_MS = LONGEST_AWAKE_DAYS * MS_PER_DAY;

/** What a person's check-ins add. Only the sum, the level and the alarm may be published: the rest would give the answers away. */
export interface CheckInEffect {
  /** Of the last day's check-ins. Some may be over. */
  readonly concerns: readonly Concern[];
  /** In KSS points above `scheduleKss`, never negative. */
  adjustmentAt(timeMs: number, scheduleKss: number): number;
}

const NO_EFFECT: CheckInEffect = { concerns: [], adjustmentAt: () => 0 };

/** Of the check-ins that are more than a day old. */
interface Past {
  readonly reports: readonly SleepReport[];
  readonly scheduleKss: readonly number[];
}

/** Works out the effect of one person's check-ins, afresh only when they or the schedule have changed. */
export class PersonCheckIns {
  private readonly lastEffect = lastResult<CheckInEffect>();
  private readonly lastPast = lastResult<Past>();
  private readonly hourly = lastResult<SchedulePrediction>();

  constructor(private readonly personalise: boolean) {}

  /** `all` is in time order. */
  effect(all: readonly CheckIn[], outlook: Outlook, nowMs: number): CheckInEffect {
    const known = all.filter(({ timeMs }) => timeMs <= nowMs);
    if (known.length === 0) return NO_EFFECT;
    const mistakes = known.flatMap((checkIn) => {
      const { mistakenAtMs = Infinity } = checkIn;
      return mistakenAtMs <= nowMs ? mistakeConcern(checkIn, mistakenAtMs) : [];
    });
    const hourMs = Math.floor(nowMs / MS_PER_HOUR) * MS_PER_HOUR;
    const meant = known.filter(({ mistakenAtMs = Infinity }) => mistakenAtMs > nowMs);
    const older = meant.filter(({ timeMs }) => timeMs <= hourMs - MS_PER_DAY);
    // Overtime changes the schedule every few minutes, and the past hardly at all.
    const past = this.lastPast([this.hourly([hourMs], () => outlook.worked), older.length, older[0]?.id], () =>
      pastOf(older, outlook),
    );
    return this.lastEffect([all, known.length, mistakes.length, outlook.worked, past], () => {
      const recent = meant.slice(older.length);
      const { concerns, adjustmentAt } = this.workOut({ older, recent, past }, outlook);
      return { concerns: [...concerns, ...mistakes], adjustmentAt };
    });
  }

  private workOut(
    { older, recent: all, past }: { older: readonly CheckIn[]; recent: readonly CheckIn[]; past: Past },
    { fromMs, predictWith, planned, worked, duties }: Outlook,
  ): CheckInEffect {
    const recent = all.slice(0, MOST_CHECK_INS_A_DAY);
    // The worst single report counts, and a rating is judged against the reports up to its own. So a later answer
    // changes nothing that an earlier one did, and short sleep is not counted twice.
    const withReportedSleep = past.reports.length > 0 ? [predictWith(past.reports, fromMs)] : [];
    const scheduleKss = [...past.scheduleKss];
    const concerns = all.flatMap(ratingConcerns);
    for (const checkIn of recent) {
      if (checkIn.sleep) {
        const reported = predictWith([...past.reports, ...sleepReports(checkIn, worked.sleeps)], fromMs);
        withReportedSleep.push(reported);
        concerns.push(...sleepConcerns(checkIn, { planned, reported, duties }));
      }
      scheduleKss.push(Math.max(worked.peek(checkIn.timeMs).kss, highestKss(withReportedSleep, checkIn.timeMs)));
    }

    const constants = this.personalise ? FITTED_CONSTANTS : withoutOffset(FITTED_CONSTANTS);
    const stateAt = raisedState([...older, ...recent], scheduleKss, constants);
    return {
      concerns,
      adjustmentAt: (timeMs, kss) => Math.max(0, highestKss(withReportedSleep, timeMs) - kss) + stateAt(timeMs),
    };
  }
}

function pastOf(checkIns: readonly CheckIn[], { predictWith }: Outlook): Past {
  const [first] = checkIns;
  if (!first) return { reports: [], scheduleKss: [] };
  const assumed = predictWith([], first.timeMs - LONGEST_AWAKE_MS);
  const each = checkIns.flatMap((checkIn) => sleepReports(checkIn, assumed.sleeps));
  const reports = each.length > 0 ? [joinReports(each)] : [];
  const both = [assumed, predictWith(reports, first.timeMs)];
  return { reports, scheduleKss: checkIns.map(({ timeMs }) => highestKss(both, timeMs)) };
}

const highestKss = (predictions: readonly SchedulePrediction[], timeMs: number): number =>
  predictions.reduce((highest, { peek }) => Math.max(highest, peek(timeMs).kss), -Infinity);
