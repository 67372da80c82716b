import { counted } from '../../files/text.js';
import { formatLocal } from '../../files/time-text.js';
import { type Interval, MS_PER_HOUR } from '../../models/time.js';
import type { Roster } from '../../roster/roster.js';
import type { SleepLog } from '../../store/sleep-store.js';

const periodText = ({ startMs, endMs }: Interval, timezone: string): string =>
  `from ${formatLocal(startMs, timezone)} ${endMs === Infinity ? 'without end' : `to ${formatLocal(endMs, timezone)}`} (${timezone})`;

const peopleText = (ids: readonly string[]): string => `${counted(ids.length, 'person', 'people')}: ${ids.join(', ')}`;

/** What a roster was taken to say, for its keeper to compare with what they meant. */
export function rosterReading(roster: Roster, timezone: string): string[] {
  const { operators, coverage, shifts, absences = [], openShifts = [] } = roster;
  const counts = [
    counted(shifts.length, 'shift'),
    counted(absences.length, 'absence'),
    counted(openShifts.length, 'open shift'),
  ];
  return [
    peopleText(operators),
    periodText(coverage, timezone),
    `${counts.join(', ')}${coverage.endMs === Infinity ? ' in the weeks around today' : ''}`,
  ];
}

export function sleepReading(log: SleepLog, timezone: string): string[] {
  const people = [...log].map(([operator, sleeps]) => {
    const [first, last] = [sleeps[0], sleeps.at(-1)];
    if (!first || !last) return `${operator}: no sleep reported`;
    const hours = sleeps.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0) / MS_PER_HOUR;
    const period = periodText({ startMs: first.startMs, endMs: last.endMs }, timezone);
    return `${operator}: ${counted(sleeps.length, 'sleep')}, ${hours.toFixed(1)} h in all, ${period}`;
  });
  return [peopleText([...log.keys()]), ...people];
}
