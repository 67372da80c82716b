import type { ScheduleRequest } from '../schedule/request.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR } from '../time.js';
import { type CheckIn, sleepsOf } from './check-in.js';

export const LONGEST_AWAKE_DAYS = 3;
const SHORTEST_MAIN_SLEEP_MS = 3 * MS_PER_HOUR;

/** What one check-in tells the schedule model. */
export type SleepReport = Pick<ScheduleRequest, 'reportedSleep' | 'extraSleep' | 'awake'>;

export const isMainSleep = ({ startMs, endMs }: Interval): boolean => endMs - startMs >= SHORTEST_MAIN_SLEEP_MS;

/** None if the check-in says nothing of sleep. `assumed` is the sleep that the schedule gives without it. */
export function sleepReports(checkIn: CheckIn, assumed: readonly Interval[]): SleepReport[] {
  const { sleep, earlierSleeps, timeMs } = checkIn;
  if (!sleep) return [];
  return [earlierSleeps ? wholeDay(sleepsOf(checkIn), timeMs) : lastSleepOnly(sleep, timeMs, assumed)];
}

export const joinReports = (reports: readonly SleepReport[]): SleepReport => ({
  reportedSleep: reports.flatMap(({ reportedSleep = [] }) => reportedSleep),
  extraSleep: reports.flatMap(({ extraSleep = [] }) => extraSleep),
  awake: reports.flatMap(({ awake = [] }) => awake),
});

/** Nothing is left to assume in those 24 h, so nothing has to guess whether a sleep was a nap or the night's. */
function wholeDay(sleeps: readonly Interval[], timeMs: number): SleepReport {
  const awake = [timeMs - MS_PER_DAY, ...sleeps.map(({ endMs }) => endMs)]
    .map((startMs, index) => ({ startMs, endMs: sleeps[index]?.startMs ?? timeMs }))
    .filter(({ startMs, endMs }) => endMs > startMs);
  return { extraSleep: sleeps, awake };
}

/** As rows of a sleep log. Each main sleep that was assumed since then becomes a night without sleep. */
function lastSleepOnly(sleep: Interval, timeMs: number, assumed: readonly Interval[]): SleepReport {
  const missed = assumed
    .filter((later) => later.startMs >= sleep.endMs && isMainSleep(later))
    .map(({ startMs, endMs }) => (startMs + endMs) / 2)
    .filter((middleMs) => middleMs < timeMs);
  return { reportedSleep: [sleep, ...missed.map((middleMs) => ({ startMs: middleMs, endMs: middleMs }))] };
}
