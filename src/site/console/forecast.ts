import { formatUtc } from '../../files/time-text.js';
import { type Forecast, type ForecastLimit, type ForecastPoint, header } from '../../messages/console.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { type HoursLimit, rulesShortOfHistory } from '../../models/hours/check-hours.js';
import { lastResult } from '../../models/last-result.js';
import { type LevelThresholds, levelFrom, publishedLevel, type Quality } from '../../models/levels.js';
import { MS_PER_MINUTE, mergeIntervals } from '../../models/time.js';
import { FORECAST_MS } from '../duty/person-schedule.js';
import { type RosterParts, rosterDoubt } from '../duty/site-roster.js';
import type { Assessment } from '../people/person.js';
import type { HoursStatus } from '../people/person-hours.js';

export const FORECAST_EVERY_MS = 5 * MS_PER_MINUTE;
const STEP_MS = 30 * MS_PER_MINUTE;

/** The next 24 h of the person who is at the console, or next due there. It shares the estimate's doubt. */
export function buildForecast(
  parts: RosterParts,
  console: string,
  timeMs: number,
  assessment: Assessment | undefined,
  { inDoubt = false, dueMs }: { inDoubt?: boolean; dueMs?: number } = {},
): Forecast {
  const { config, plan } = parts;
  const { hours, roster } = plan;
  const historyMs = timeMs - (roster.roster?.coverage.startMs ?? timeMs);
  const qualityAt = (atMs: number): Quality => {
    if (!assessment) return 'bad';
    return inDoubt || rosterDoubt(parts, assessment.operator, atMs) ? 'uncertain' : 'good';
  };
  const points = assessment ? pointsOf(config.levels, assessment, qualityAt) : [];
  const peak = points
    .filter(({ onDuty }) => onDuty)
    .reduce<ForecastPoint | undefined>(
      (worst, point) => ((point.kss ?? 0) > (worst?.kss ?? 0) ? point : worst),
      undefined,
    );
  return {
    ...header(console, timeMs, 3 * FORECAST_EVERY_MS),
    operator: assessment?.operator ?? null,
    quality: qualityAt(timeMs),
    model: config.schedule.model,
    dueTime: dueMs === undefined ? null : formatUtc(dueMs),
    shiftEnd: assessment ? shiftEndOf(assessment) : null,
    peakKss: peak?.kss ?? null,
    peakTime: peak?.time ?? null,
    hoursLimits: assessment?.hours ? limitsOf(assessment.hours) : null,
    hoursRulesShortOfHistory: hours ? rulesShortOfHistory(hours.rules, historyMs).map(({ id }) => id) : [],
    points,
  };
}

/** A relief break does not end a shift, and nobody knows when overtime will. */
export function shiftEndOf({ outlook, timeMs, dutyEndMs }: Assessment): string | null {
  const shift = mergeIntervals(outlook.evidencedDuties, LONGEST_BREAK_MS).find(({ endMs }) => endMs > timeMs);
  return shift && shift.startMs < dutyEndMs ? formatUtc(shift.endMs) : null;
}

function limitsOf({ exceeded, planned, ifStaying }: HoursStatus): ForecastLimit[] {
  const as = (status: ForecastLimit['status'], limits: readonly HoursLimit[]): ForecastLimit[] =>
    limits.map(({ ruleId, atMs, deviation, message }) => ({
      status,
      rule: ruleId,
      time: formatUtc(atMs),
      deviation: deviation !== null,
      message,
    }));
  return [...as('exceeded', exceeded), ...as('planned', planned), ...as('if-staying', ifStaying ? [ifStaying] : [])];
}

/** All consoles share these texts, which are slow to make. */
const lastGrid = lastResult<string[]>();

/** Now, then every half hour on the clock. */
function pointsOf(
  levels: LevelThresholds,
  { timeMs, project }: Assessment,
  qualityAt: (timeMs: number) => Quality,
): ForecastPoint[] {
  const gridMs = Math.floor(timeMs / STEP_MS) * STEP_MS;
  const grid = lastGrid([gridMs], () =>
    Array.from({ length: FORECAST_MS / STEP_MS + 1 }, (_, step) => formatUtc(gridMs + step * STEP_MS)),
  );
  return grid.with(0, formatUtc(timeMs)).map((time, step): ForecastPoint => {
    const pointMs = Math.max(timeMs, gridMs + step * STEP_MS);
    const projection = project(pointMs);
    const { kss, kssLow, kssHigh } = projection;
    const { awake, onDuty } = projection.point;
    if (!awake) return { time, awake, onDuty, level: 'unknown', kss: null, kssLow: null, kssHigh: null };
    const level = publishedLevel(levelFrom(projection, levels), qualityAt(pointMs));
    return { time, awake, onDuty, level, kss, kssLow, kssHigh };
  });
}
