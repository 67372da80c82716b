import type { Signs } from '../levels.js';
import { middleOf, type SpanSet } from './spans.js';

/** Reported sleep under this, in 24 h, is never `normal`. */
export const SHORT_SLEEP_HOURS = 5;
/** This or less always alarms. */
export const ALARMING_SLEEP_HOURS = 4;
export const SHORTEST_MAIN_SLEEP_H = 2;
const SLEEP_SHORTFALL_HOURS = 2;
/** Hours since 1970 do not subtract exactly. */
const SLACK_HOURS = 0.005;

export const isShortSleep = (hours: number): boolean => hours < SHORT_SLEEP_HOURS - SLACK_HOURS;

export const isAlarmingSleep = (hours: number): boolean => hours <= ALARMING_SLEEP_HOURS + SLACK_HOURS;

export const isShortOfPlan = (hours: number, shortfallHours: number): boolean =>
  isShortSleep(hours) && shortfallHours >= SLEEP_SHORTFALL_HOURS - SLACK_HOURS;

/** Hours of sleep from 24 h before a duty until `untilH`. The end of the night before does not hide a short one. */
export function sleptForDuty(sleep: SpanSet, dutyStartH: number, untilH: number): number {
  const fromH = dutyStartH - 24;
  const earlier = sleep.latest(fromH);
  return sleep.hoursBetween(earlier && middleOf(earlier) < fromH ? Math.max(fromH, earlier.endH) : fromH, untilH);
}

/** The logged sleep before a duty, if it is short but long enough to have been the main one. */
export function loneNapHours(logged: SpanSet, dutyStartH: number): number | null {
  const hours = sleptForDuty(logged, dutyStartH, dutyStartH);
  return hours >= SHORTEST_MAIN_SLEEP_H - SLACK_HOURS && isShortSleep(hours) ? hours : null;
}

interface Slept {
  readonly sleepBasis: string;
  readonly sleepLast24Hours: number;
  readonly reportedBeforeDutyHours: number | null;
  readonly loneNapHours: number | null;
}

/** Whether reported sleep keeps the level off `normal` at this point of a prediction. */
export const reportsShortSleep = (point: Slept): boolean =>
  isShortSleep(point.reportedBeforeDutyHours ?? point.loneNapHours ?? Infinity) ||
  (point.sleepBasis === 'reported' && isShortSleep(point.sleepLast24Hours));

/** What keeps the level off `normal` when the schedule is all that is known. */
export const floorOf = (point: Slept): Signs['floor'] => (reportsShortSleep(point) ? 'sleep-log' : undefined);
