import { sleepProfileOf } from '../../config/operator-profile.js';
import type { SleepReport } from '../../models/check-in/reported-sleep.js';
import { evidencedDuties, shiftStartMs, sinceEveningIfAtNight, stayingOn, workedDuties } from '../../models/duty.js';
import { lastResult } from '../../models/last-result.js';
import { predictSchedule, type SchedulePrediction } from '../../models/schedule/predict.js';
import { contains, type Interval, MS_PER_DAY, MS_PER_HOUR, mergeIntervals } from '../../models/time.js';
import { zoneChangesOf } from '../../roster/planning/person.js';
import type { Shift } from '../../roster/roster.js';
import type { DutyParts } from './duty-parts.js';
import { HISTORY_MS } from './plan.js';
import { signedInSpans } from './sign-ins.js';
import { isCovered, shiftsOf } from './site-roster.js';

export const FORECAST_MS = MS_PER_DAY;
/** Sleep in the forecast is shaped by the duties that follow it. */
export const DUTIES_AHEAD_MS = 7 * MS_PER_DAY;
/** Unplanned duty this soon after the last may be a holdover that nothing was there to hear. */
const SURE_BREAK_MS = 8 * MS_PER_HOUR;

/** One person's past and next day, as known at one moment. */
export interface Outlook {
  /** From the roster alone, without duty that was given at short notice. */
  readonly planned: SchedulePrediction;
  /** With observed duty and reported sleep. */
  readonly worked: SchedulePrediction;
  readonly duties: readonly Interval[];
  /** Only what the roster says or was observed, without what is assumed on the safe side. */
  readonly evidencedDuties: readonly Interval[];
  readonly shiftStartMs: number;
  /** True when this shift has run outside its rostered hours. */
  readonly beyondRoster: boolean;
  /** Why the start of this shift, and so the sleep before it, is only a guess. */
  readonly doubt: string | undefined;
  /** The start of the hour in which it was made, and of the predictions' range. */
  readonly hourMs: number;
  /** Like `worked`, with further reported sleep and from an earlier time. */
  predictWith(reports: readonly SleepReport[], fromMs: number): SchedulePrediction;
}

interface Inputs {
  readonly shifts: readonly Shift[];
  readonly duties: readonly Interval[];
  readonly reportedSleep: readonly Interval[];
}

/** Duty that any agent has seen. */
export function observedDuty(parts: Omit<DutyParts, 'plan'>, operator: string, nowMs: number): Interval[] {
  const shared = parts.records
    .of(operator)
    .observedDuty.filter(({ startMs }) => startMs <= nowMs)
    .map(({ startMs, endMs }) => ({ startMs, endMs: Math.min(endMs, nowMs) }));
  return [...parts.presence.ofOperator(operator, nowMs), ...signedInSpans(parts, operator, nowMs), ...shared];
}

/** Predicts one person's sleepiness, and predicts afresh only when the duties or the hour have changed. */
export class PersonSchedule {
  private readonly latest = { planned: lastResult<SchedulePrediction>(), worked: lastResult<SchedulePrediction>() };

  constructor(
    private readonly operator: string,
    private readonly parts: DutyParts,
  ) {}

  /** `atWork` says that the person is at a console now, whatever the roster says. */
  outlook(nowMs: number, { atWork }: { atWork: boolean }): Outlook {
    const { sleepLog } = this.parts.plan;
    const hourMs = Math.floor(nowMs / MS_PER_HOUR) * MS_PER_HOUR;
    const known = { startMs: hourMs - HISTORY_MS, endMs: hourMs + DUTIES_AHEAD_MS };
    const shifts = shiftsOf(this.parts, this.operator, known);
    const foreseen = this.parts.plan.roster.foreseenOf(this.operator, shifts);
    const rosteredNow = shifts.some((shift) => contains(shift, nowMs));
    const observed = observedDuty(this.parts, this.operator, nowMs);
    const unrostered = atWork && !rosteredNow;
    const soFar = workedDuties(shifts, this.withAssumptions(observed, unrostered ? nowMs : undefined));
    const startMs = shiftStartMs(soFar, nowMs);
    const duties = unrostered ? mergeIntervals([...soFar, ...stayingOn(shifts, startMs, nowMs)]) : soFar;
    const reportedSleep = sleepLog.get(this.operator)?.filter(({ startMs }) => startMs <= nowMs) ?? [];
    const breakMs = startMs - (duties.findLast(({ endMs }) => endMs < startMs)?.endMs ?? -Infinity);
    return {
      planned: this.cached('planned', hourMs, { shifts: foreseen, duties: foreseen, reportedSleep: [] }),
      worked: this.cached('worked', hourMs, { shifts: foreseen, duties, reportedSleep }),
      duties,
      evidencedDuties: evidencedDuties(shifts, observed),
      shiftStartMs: startMs,
      doubt:
        unrostered && breakMs < SURE_BREAK_MS
          ? 'may not have left since the last shift'
          : this.signInDoubt(startMs, nowMs),
      beyondRoster: unrostered && isCovered(this.parts, this.operator, nowMs),
      hourMs,
      predictWith: (reports, fromMs) =>
        this.predict(fromMs, hourMs, { shifts: foreseen, duties, reportedSleep }, reports),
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

  private cached(kind: 'planned' | 'worked', hourMs: number, inputs: Inputs): SchedulePrediction {
    return this.latest[kind]([hourMs, JSON.stringify(inputs)], () => this.predict(hourMs, hourMs, inputs));
  }

  private predict(
    fromMs: number,
    hourMs: number,
    inputs: Inputs,
    reports: readonly SleepReport[] = [],
  ): SchedulePrediction {
    const { config } = this.parts;
    return predictSchedule({
      timezone: config.site.timezone,
      zoneChanges: zoneChangesOf(inputs.shifts, config.site.timezone),
      duties: inputs.duties,
      foreseenDuties: inputs.shifts,
      reportedSleep: [...inputs.reportedSleep, ...reports.flatMap(({ reportedSleep = [] }) => reportedSleep)],
      extraSleep: reports.flatMap(({ extraSleep = [] }) => extraSleep),
      awake: reports.flatMap(({ awake = [] }) => awake),
      profile: sleepProfileOf(config, this.operator),
      model: config.schedule.model,
      fromMs,
      toMs: hourMs + MS_PER_HOUR + FORECAST_MS,
    });
  }
}
