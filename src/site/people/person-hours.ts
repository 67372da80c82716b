import { checkHours, type HoursFinding, type HoursLimit, nextHoursLimit } from '../../models/hours/check-hours.js';
import { lastResult } from '../../models/last-result.js';
import { type Interval, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { HoursPolicy } from '../../roster/hours-rules/policy.js';
import { FORECAST_MS } from '../duty/person-schedule.js';

const USUAL_SHIFT_MS = 8 * MS_PER_HOUR;

/** Where one person stands against the site's hours rules. */
export interface HoursStatus {
  readonly exceeded: readonly HoursLimit[];
  /** Passed within the next day by the roster as it stands. */
  readonly planned: readonly HoursLimit[];
  /** The first limit that they would pass by staying on. */
  readonly ifStaying?: HoursLimit;
}

/** Checks one person's hours, at most once a minute unless their duties or deviations change. */
export class PersonHours {
  private readonly latest = lastResult<HoursStatus>();

  constructor(private readonly operator: string) {}

  /** `duties` must hold only what the roster says or was observed, so that no limit is passed on a guess. */
  status(policy: HoursPolicy, duties: readonly Interval[], nowMs: number, atWork: boolean): HoursStatus {
    const minuteMs = Math.floor(nowMs / MS_PER_MINUTE) * MS_PER_MINUTE;
    return this.latest([policy, minuteMs, atWork, JSON.stringify(duties)], () =>
      this.check(policy, duties, minuteMs, atWork),
    );
  }

  private check(policy: HoursPolicy, duties: readonly Interval[], minuteMs: number, atWork: boolean): HoursStatus {
    const options = policy.optionsFor(this.operator);
    const findings = checkHours(policy.rules, duties, options);
    const current = atWork ? duties.findLast(({ startMs }) => startMs <= minuteMs) : undefined;
    // Overtime is only known up to the last speech, so an excess stands for as long as the person stays.
    const currentEndMs = atWork ? (current?.endMs ?? 0) : Infinity;
    const isStanding = ({ atMs, untilMs }: HoursFinding): boolean =>
      atMs <= minuteMs && untilMs >= Math.min(minuteMs + 1, currentEndMs);
    let exceeded = findings.filter(isStanding);
    // An early start with no planned end lies mostly in the night so far, yet will not be a night.
    if (exceeded.length > 0 && policy.rules.night.mostly && current && current.endMs <= minuteMs + MS_PER_MINUTE) {
      const usual = { startMs: current.startMs, endMs: current.startMs + USUAL_SHIFT_MS };
      const lasting = checkHours(policy.rules, [...duties, usual], options).filter(isStanding);
      exceeded = exceeded.filter(({ ruleId }) => lasting.some((finding) => finding.ruleId === ruleId));
    }
    return {
      exceeded,
      planned: findings.filter(({ atMs }) => atMs > minuteMs && atMs <= minuteMs + FORECAST_MS),
      ifStaying: atWork ? nextHoursLimit(policy.rules, duties, minuteMs, options) : undefined,
    };
  }
}
