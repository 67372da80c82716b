import { jsonText } from '../../files/text.js';
import { formatUtc } from '../../files/time-text.js';
import { changesRoster } from '../../messages/entries.js';
import { cutTo } from '../../models/bands.js';
import { summarise, totalMs } from '../../models/level-time.js';
import { PersonMap } from '../../models/names.js';
import { round } from '../../models/rounding.js';
import type { Interval } from '../../models/time.js';
import { hoursIn, waitMinutes } from './report-csv.js';
import type { SiteHistory } from './site-history.js';
import { responseMs } from './totals.js';
import type { WorkedShift } from './worked-shifts.js';

const time = (timeMs: number | null | undefined): string | null =>
  typeof timeMs === 'number' ? formatUtc(timeMs) : null;
const times = ({ startMs, endMs }: Interval) => ({ start: time(startMs), end: time(endMs) });

/** A line for each shift that touches the period. */
export function reportJson(history: SiteHistory): string {
  const alarms = alarmsByShift(history);
  const missing = history.missing.map(({ agent, consoles }) => ({ agent, consoles }));
  const lines = history.shifts.map((shift) => {
    const { operator, name, crew, consoles, planned, worked, observed, entries } = shift;
    const { peakMs, ...levels } = summarise(shift.levels, shift.gaps);
    return {
      operator,
      name,
      ...times(shift),
      plannedHours: hoursIn(totalMs(planned)),
      workedHours: hoursIn(totalMs(worked)),
      observedHours: hoursIn(totalMs(observed)),
      plannedHoursInPeriod: hoursIn(totalMs(cutTo(planned, history.past))),
      workedHoursInPeriod: hoursIn(totalMs(cutTo(worked, history.past))),
      underWay: shift.isUnderWay,
      crew,
      consoles,
      ...levels,
      peakTime: time(peakMs),
      gaps: shift.gaps.map(times),
      limitsChecked: shift.limitsChecked,
      findings: shift.findings.map(({ rule, limit, value, unit, message, deviations, uncovered, ...over }) => ({
        rule,
        ...times(over),
        limit,
        value: round(value, 2),
        unit,
        message,
        covered: uncovered.length === 0,
        deviations: deviations.map(({ reason, approver = null, countermeasures = null, by = null, ...deviation }) => ({
          ...times(deviation),
          reason,
          approver,
          countermeasures,
          by,
          recorded: time(deviation.atMs),
        })),
      })),
      alarms: (alarms.get(shift) ?? []).map((alarm) => ({
        type: alarm.type,
        message: alarm.message,
        raised: time(alarm.raisedMs),
        acknowledged: time(alarm.acknowledgedMs),
        by: alarm.acknowledgedBy,
        responseMinutes: waitMinutes(responseMs(alarm)),
        cleared: time(alarm.clearedMs),
        notes: alarm.notes,
      })),
      mitigations: entries
        .filter((entry) => entry.kind === 'mitigation')
        .map(({ type, by, note = null, ...span }) => ({ type, ...times(span), by, note })),
      changes: entries
        .filter(changesRoster)
        .map(({ kind, by, note = null, ...span }) => ({ kind, ...times(span), by, note })),
      complete: history.isComplete,
      missing,
    };
  });
  return lines.map((line) => `${jsonText(line)}\n`).join('');
}

/** An alarm goes with the shift in which it was raised or, if that was off duty, with the nearest. */
function alarmsByShift({ shifts, alarms }: SiteHistory): Map<WorkedShift, SiteHistory['alarms']> {
  const byPerson = new PersonMap<WorkedShift[]>();
  for (const shift of shifts) byPerson.set(shift.operator, [...(byPerson.get(shift.operator) ?? []), shift]);
  const byShift = new Map<WorkedShift, SiteHistory['alarms']>();
  for (const alarm of alarms.filter(({ severity }) => severity === 'alarm')) {
    const awayMs = ({ extent }: WorkedShift): number =>
      Math.max(extent.startMs - alarm.raisedMs, alarm.raisedMs - extent.endMs);
    const shift = byPerson.get(alarm.operator ?? '')?.reduce((a, b) => (awayMs(b) < awayMs(a) ? b : a));
    if (shift) byShift.set(shift, [...(byShift.get(shift) ?? []), alarm]);
  }
  return byShift;
}
