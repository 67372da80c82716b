import { sleepProfileOf } from '../../config/operator-profile.js';
import { joinReports, LONGEST_AWAKE_DAYS, type SleepReport } from '../../models/check-in/reported-sleep.js';
import { evidencedDuties, shiftStartMs, sinceEveningIfAtNight, stayingOn, workedDuties } from '../../models/duty.js';
import { lastResult } from '../../models/last-result.js';
import { predictSchedule, type SchedulePrediction } from '../../models/schedule/predict.js';
import {
  asMerged,
  contains,
  type Interval,
  MS_PER_DAY,
  MS_PER_HOUR,
  mergeIntervals,
  sameTimes,
} from '../../models/time.js';
import { zoneChangesOf } from '../../roster/planning/person.js';
import type { Shift } from '../../roster/roster.js';
import type { DutyParts } from './duty-parts.js';
import { HISTORY_MS } from './roster-history.js';
import { signedInSpans } from './sign-ins.js';
import { isCovered, shiftsOf } from './site-roster.js';

export const FORECAST_MS = MS_PER_DAY;
/** Sleep in the forecast is shaped by the duties that follow it. */
export const DUTIES_AHEAD_MS = 7 * MS_PER_DAY;
/** As far back as a check-in of the last day can speak of. */
const LOOK_BACK_MS = (1 + LONGEST_AWAKE_DAYS) * MS_PER_DAY;
/** Unplanned duty this soon after the last may be a holdover that nothing was there to hear. */
const SURE_BREAK_MS = 8 * MS_PER_HOUR;

/** One person's duty, as known at one moment. */
export interface KnownDuty {
  /** The roster's shifts, without duty that was given at short notice. */
  readonly foreseen: readonly Shift[];
  readonly duties: readonly Interval[];
  /** Only what the roster says or was observed, without what is assumed on the safe side. */
  readonly evidencedDuties: readonly Interval[];
  readonly shiftStartMs: number;
  /** True when this shift has run outside its rostered hours. */
  readonly beyondRoster: boolean;
  /** Why the start of this shift, and so the sleep before it, is only a guess. */
  readonly doubt: string | undefined;
}

/** With what it predicts for their past and next day. */
export interface Outlook extends KnownDuty {
  /** From the foreseen shifts alone. */
  readonly planned: SchedulePrediction;
  /** With observed duty and reported sleep. */
  readonly worked: SchedulePrediction;
  /** Where the predictions' range starts. */
  readonly fromMs: number;
  /** Like `worked`, with further reported sleep and from an earlier time. */
  predictWith(reports: readonly SleepReport[], fromMs: number): SchedulePrediction;
}

const dayOf = (timeMs: number): number => Math.floor(timeMs / MS_PER_DAY) * MS_PER_DAY;

interface Inputs {
  /** The start of the UTC day that they are for. */
  readonly dayMs: number;
  readonly shifts: readonly Shift[];
  readonly duties: readonly Interval[];
  readonly reportedSleep: readonly Interval[];
}

const sameInputs = ([a]: [Inputs], [b]: [Inputs]): boolean =>
  a.dayMs === b.dayMs &&
  sameTimes(a.duties, b.duties) &&
  sameTimes(a.reportedSleep, b.reportedSleep) &&
  sameTimes(a.shifts, b.shifts) &&
  a.shifts.every(({ timezone }, index) => timezone === b.shifts[index]?.timezone);

/** Duty that any agent has seen. */
export function observedDuty(parts: Omit<DutyParts, 'plan'>, operator: string, nowMs: number): Interval[] {
  const shared = parts.records
    .of(operator)
    .observedDuty.filter(({ startMs }) => startMs <= nowMs)
    .map(({ startMs, endMs }) => ({ startMs, endMs: Math.min(endMs, nowMs) }));
  return [...parts.presence.ofOperator(operator, nowMs), ...signedInSpans(parts, operator, nowMs), ...shared];
}

/** Predicts one person's sleepiness, and predicts afresh only when the duties or the day have changed. */
export class PersonSchedule {
  private readonly lastPlanned = lastResult<SchedulePrediction, [Inputs]>(sameInputs);
  private readonly lastWorked = lastResult<SchedulePrediction, [Inputs]>(sameInputs);

  constructor(
    private readonly operator: string,
    private readonly parts: DutyParts,
  ) {}

  outlook(nowMs: number, whereabouts: { atWork: boolean }): Outlook {
    const duty = this.duty(nowMs, whereabouts);
    const { foreseen: shifts, duties } = duty;
    const reportedSleep = this.parts.plan.sleepLog.get(this.operator)?.filter(({ startMs }) => startMs <= nowMs) ?? [];
    const dayMs = dayOf(nowMs);
    const fromMs = dayMs - LOOK_BACK_MS;
    const plan = { dayMs, shifts, duties: asMerged(shifts), reportedSleep: [] };
    const work = { dayMs, shifts, duties, reportedSleep };
    const planned = this.lastPlanned([plan], () => this.predict(fromMs, plan));
    const worked = sameInputs([work], [plan]) ? planned : this.lastWorked([work], () => this.predict(fromMs, work));
    const predictWith: Outlook['predictWith'] = (reports, startMs) => this.predict(startMs, work, reports);
    return Object.assign(duty, { planned, worked, fromMs, predictWith });
  }

  /** `atWork` says that the person is at a console now, whatever the roster says. */
  duty(nowMs: number, { atWork }: { atWork: boolean }): KnownDuty {
    const known = { startMs: dayOf(nowMs) - HISTORY_MS, endMs: dayOf(nowMs) + MS_PER_DAY + DUTIES_AHEAD_MS };
    const shifts = shiftsOf(this.parts, this.operator, known);
    const rosteredNow = shifts.some((shift) => contains(shift, nowMs));
    const observed = observedDuty(this.parts, this.operator, nowMs);
    const unrostered = atWork && !rosteredNow;
    const soFar = workedDuties(shifts, this.withAssumptions(observed, unrostered ? nowMs : undefined));
    const startMs = shiftStartMs(soFar, nowMs);
    const duties = unrostered ? mergeIntervals([...soFar, ...stayingOn(shifts, startMs, nowMs)]) : soFar;
    const breakMs = startMs - (duties.findLast(({ endMs }) => endMs < startMs)?.endMs ?? -Infinity);
    return {
      foreseen: this.parts.plan.roster.foreseenOf(this.operator, shifts),
      duties,
      evidencedDuties: evidencedDuties(shifts, observed),
      shiftStartMs: startMs,
      doubt:
        unrostered && breakMs < SURE_BREAK_MS
          ? 'may not have left since the last shift'
          : this.signInDoubt(startMs, nowMs),
      beyondRoster: unrostered && isCovered(this.parts, this.operator, nowMs),
    };
  }

  private signInDoubt(shiftStartMs: number, nowMs: number): string | undefined {
    const { signIns, config } = this.parts;
    const hasLapsed = signIns
      .ofOperator(this.operator, nowMs)
      .some(
        ({ startMs, endMs }) => startMs >= shiftStartMs && (endMs ?? nowMs) - startMs > config.duty.signInLapsesAfter,
      );
    return hasLapsed ? 'a sign-out may have been forgotten' : undefined;
  }

  private withAssumptions(observed: readonly Interval[], stillHereMs: number | undefined): Interval[] {
    const { config } = this.parts;
    const spans = [...observed];
    if (stillHereMs !== undefined) {
      const lastSeenMs = spans.length > 0 ? Math.max(...spans.map(({ endMs }) => endMs)) : stillHereMs;
      spans.push({ startMs: lastSeenMs, endMs: stillHereMs });
    }
    return spans.map((span) =>
      isCovered(this.parts, this.operator, span.startMs) ? span : sinceEveningIfAtNight(span, config.site.timezone),
    );
  }

  private predict(fromMs: number, inputs: Inputs, reports: readonly SleepReport[] = []): SchedulePrediction {
    const { config } = this.parts;
    return predictSchedule({
      timezone: config.site.timezone,
      zoneChanges: zoneChangesOf(inputs.shifts, config.site.timezone),
      duties: inputs.duties,
      foreseenDuties: inputs.shifts,
      ...joinReports([{ reportedSleep: inputs.reportedSleep }, ...reports]),
      profile: sleepProfileOf(config, this.operator),
      model: config.schedule.model,
      fromMs,
      toMs: inputs.dayMs + MS_PER_DAY + FORECAST_MS,
    });
  }
}
