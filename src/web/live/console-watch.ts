import { VALID_FOR_MS } from '../../messages/console.js';
import type { ConsoleDetails, Listed } from '../../models/directory.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import type { Payloads } from './payloads.js';

/** Why a console's values cannot be trusted. */
export type Staleness = 'waiting' | 'expired' | 'agent-offline' | 'broker-lost' | 'unreadable';

/** Whether an erasure covers what was said of a person at that time. */
export type IsErased = (operator: string | null, time: string) => boolean;

const TREND_STEP_MS = 10 * MS_PER_MINUTE;
const TREND_POINTS = 19;

/** What has been heard of one console. Ages run on the board's monotonic clock, so no two clocks need agree. */
export class ConsoleWatch {
  /** Its name and area, as its agent gives them. */
  details: Listed<ConsoleDetails> | undefined;
  agent: string | undefined;
  estimate: Payloads['estimate'] | undefined;
  forecast: Payloads['forecast'] | undefined;
  health: Payloads['health'] | undefined;
  crew: Payloads['crew'] | undefined;
  alarms: Pick<Payloads['alarms'], 'time' | 'alarms'> | undefined;
  /** What is held from before a restart, and has not been heard since. */
  readonly recalled = new Set<keyof Payloads>();
  /** The present person's last estimate in each ten minutes, for three hours. */
  trend: { timeMs: number; kss: number }[] = [];
  /** When the estimate arrived, by `performance.now()`. */
  heardAtMs: number | undefined;
  /** How far the estimate's time was ahead of the board's clock when it arrived. */
  clockAheadMs = 0;
  private doubt: Staleness | undefined = 'waiting';
  private expiresAtMs = 0;

  constructor(readonly id: string) {}

  /** Undefined while the estimate is current. */
  get staleness(): Staleness | undefined {
    return this.doubt ?? (performance.now() > this.expiresAtMs ? 'expired' : undefined);
  }

  /** The estimate, and then whoever shares the console. A crew list is sent only while someone does. */
  get people(): Payloads['crew']['people'] {
    const { estimate, crew } = this;
    if (!estimate) return [];
    const others = estimate.people > 1 ? crew?.people.filter(({ operator }) => operator !== estimate.operator) : [];
    return [estimate, ...(others ?? [])];
  }

  recall({
    ageMs,
    ...known
  }: Pick<ConsoleWatch, 'details' | 'estimate' | 'crew' | 'alarms'> & { ageMs: number }): void {
    Object.assign(this, known);
    if (known.estimate) this.heardAtMs = performance.now() - ageMs;
    for (const kind of ['estimate', 'crew', 'alarms'] as const) this.recalled.add(kind);
  }

  forget(isErased: IsErased): void {
    const { estimate, forecast, crew, alarms } = this;
    if (estimate && isErased(estimate.operator, estimate.time)) {
      this.doubt = this.staleness ?? 'waiting';
      this.estimate = undefined;
      this.trend = [];
    }
    if (forecast && isErased(forecast.operator, forecast.time)) this.forecast = undefined;
    if (crew) this.crew = { ...crew, people: crew.people.filter(({ operator }) => !isErased(operator, crew.time)) };
    if (alarms)
      this.alarms = { ...alarms, alarms: alarms.alarms.filter(({ operator, since }) => !isErased(operator, since)) };
  }

  /** Only a new estimate ends it. */
  distrust(cause: Staleness): void {
    this.doubt = cause;
  }

  /** `boardTimeMs` is undefined on a clock that cannot tell lateness. `ageMs` is how long the agent has held it. */
  noteEstimate(estimate: Payloads['estimate'], boardTimeMs: number | undefined, ageMs = 0): void {
    const timeMs = Date.parse(estimate.time);
    const validUntilMs = Date.parse(estimate.validUntil);
    const previous = this.recalled.has('estimate') ? undefined : this.estimate;
    this.estimate = estimate;
    // An agent repeats its last estimate on connecting. That ends a doubt, but does not make it any younger.
    if (previous?.time === estimate.time) {
      this.doubt = undefined;
      return;
    }
    // One that looks expired is either old or from a slow clock. A second, as far behind, shows that it is the clock.
    const aheadMs = boardTimeMs === undefined ? 0 : timeMs + ageMs - boardTimeMs;
    const isLate = validUntilMs - timeMs + aheadMs < 0 && (!previous || aheadMs < this.clockAheadMs - VALID_FOR_MS);
    this.doubt = undefined;
    this.clockAheadMs = aheadMs;
    this.heardAtMs = performance.now() - ageMs;
    this.expiresAtMs = isLate ? -Infinity : this.heardAtMs + Math.min(validUntilMs - timeMs, VALID_FOR_MS);
    if (previous?.operator !== estimate.operator) this.trend = [];
    if (estimate.kss !== null) this.extendTrend(timeMs, estimate.kss);
  }

  /** Puts the agent's record of the past before what has been heard live. */
  backfillTrend(past: ConsoleWatch['trend']): void {
    const live = this.trend;
    this.trend = [];
    const earlier = past.filter(({ timeMs }) => timeMs < (live[0]?.timeMs ?? Infinity));
    for (const { timeMs, kss } of [...earlier, ...live]) this.extendTrend(timeMs, kss);
  }

  private extendTrend(timeMs: number, kss: number): void {
    const step = Math.floor(timeMs / TREND_STEP_MS);
    const kept = this.trend.filter((point) => {
      const stepsAgo = step - Math.floor(point.timeMs / TREND_STEP_MS);
      return stepsAgo > 0 && stepsAgo < TREND_POINTS;
    });
    this.trend = [...kept, { timeMs, kss }];
  }
}
