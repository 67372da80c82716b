import { checkHours, type HoursFinding, type HoursLimit, nextHoursLimit } from '../../models/hours/check-hours.js';
import type { HoursOptions, HoursRules } from '../../models/hours/rules.js';
import { lastResult } from '../../models/last-result.js';
import { type Interval, MS_PER_HOUR, MS_PER_MINUTE, sameTimes } from '../../models/time.js';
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

/** All that the limits rest on, apart from the time. */
interface Checked {
  readonly rules: HoursRules;
  readonly duties: readonly Interval[];
  readonly options: HoursOptions;
  readonly findings: readonly HoursFinding[];
}

type Basis = [HoursRules, options: string, duties: readonly Interval[]];

/** Checks one person's hours, afresh only when their duties or deviations change. */
export class PersonHours {
  private readonly lastChecked = lastResult<Checked, Basis>(
    (a, b) => a[0] === b[0] && a[1] === b[1] && sameTimes(a[2], b[2]),
  );
  private readonly lastStatus = lastResult<HoursStatus>();
  private readonly lastLimit = lastResult<HoursLimit | undefined>();

  constructor(private readonly operator: string) {}

  /** `duties` must hold only what the roster says or was observed, so that no limit is passed on a guess. */
  status({ rules, optionsFor }: HoursPolicy, duties: readonly Interval[], nowMs: number, atWork: boolean): HoursStatus {
    const minuteMs = Math.floor(nowMs / MS_PER_MINUTE) * MS_PER_MINUTE;
    const options = optionsFor(this.operator);
    const checked = this.lastChecked([rules, JSON.stringify(options), duties], () => {
      return { rules, duties, options, findings: checkHours(rules, duties, options) };
    });
    return this.lastStatus([checked, minuteMs, atWork], () => this.statusAt(checked, minuteMs, atWork));
  }

  private statusAt(checked: Checked, minuteMs: number, atWork: boolean): HoursStatus {
    const { rules, duties, options, findings } = checked;
    const current = atWork ? duties.findLast(({ startMs }) => startMs <= minuteMs) : undefined;
    // Overtime is only known up to the last speech, so an excess stands for as long as the person stays.
    const currentEndMs = atWork ? (current?.endMs ?? 0) : Infinity;
    const isStanding = ({ atMs, untilMs }: HoursFinding): boolean =>
      atMs <= minuteMs && untilMs >= Math.min(minuteMs + 1, currentEndMs);
    let exceeded = findings.filter(isStanding);
    // An early start with no planned end lies mostly in the night so far, yet will not be a night.
    if (exceeded.length > 0 && rules.night.mostly && current && current.endMs <= minuteMs + MS_PER_MINUTE) {
      const usual = { startMs: current.startMs, endMs: current.startMs + USUAL_SHIFT_MS };
      const lasting = checkHours(rules, [...duties, usual], options).filter(isStanding);
      exceeded = exceeded.filter(({ ruleId }) => lasting.some((finding) => finding.ruleId === ruleId));
    }
    return {
      exceeded,
      planned: findings.filter(({ atMs }) => atMs > minuteMs && atMs <= minuteMs + FORECAST_MS),
      ifStaying: atWork ? this.limitIfStaying(checked, current, minuteMs) : undefined,
    };
  }

  /** Within one duty, the limit that is next stays so until it is passed. */
  private limitIfStaying(checked: Checked, current: Interval | undefined, minuteMs: number): HoursLimit | undefined {
    const limitFrom = (timeMs: number): HoursLimit | undefined =>
      nextHoursLimit(checked.rules, checked.duties, timeMs, checked.options);
    if (!current || minuteMs >= current.endMs) return limitFrom(minuteMs);
    const earlierMs = Math.max(current.startMs, minuteMs - (minuteMs % MS_PER_HOUR));
    const limit = this.lastLimit([checked, earlierMs], () => limitFrom(earlierMs));
    return limit && limit.atMs >= minuteMs ? limit : limitFrom(minuteMs);
  }
}
