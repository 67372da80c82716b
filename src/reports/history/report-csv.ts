import { csvText } from '../../files/text.js';
import { entryTitle } from '../../messages/entry-kinds.js';
import { cutTo } from '../../models/bands.js';
import { consoleTotals, type LevelTotals, summarise, totalMs } from '../../models/level-time.js';
import { LEVELS } from '../../models/levels.js';
import { round } from '../../models/rounding.js';
import { quantile } from '../../models/statistics.js';
import { type Interval, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import { LocalTime } from '../local-time.js';
import { cautionsOf, footnotesOf, whyIncomplete } from './notes.js';
import type { SiteHistory } from './site-history.js';
import { deviationWords } from './tables.js';
import { excessesIn, responseMs, type Share, sharesOf, type Totals, totalsBy } from './totals.js';

const COLUMNS = [
  'record',
  'console',
  'operator',
  'start',
  'end',
  'level',
  'peak_kss',
  'peak_time',
  ...LEVELS.map((level) => `minutes_${level}` as const),
  'minutes_without_data',
  'alarm',
  'priority',
  'state',
  'acknowledged',
  'by',
  'message',
  'note',
  'name',
  'crew',
  'month',
  'planned_hours',
  'worked_hours',
  'observed_hours',
  'rule',
  'limit',
  'value',
  'deviation',
  'cleared',
  'response_minutes',
  'recorded',
  'shifts',
  'limits_exceeded',
  'without_deviation',
  'alarms',
  'not_answered',
  'mitigations',
] as const;
/** Without it, Excel reads UTF-8 as the machine's own code page. */
const BYTE_ORDER_MARK = '\ufeff';

type Row = Partial<Record<(typeof COLUMNS)[number], string | number | null>>;

export const hoursIn = (lengthMs: number): number => round(lengthMs / MS_PER_HOUR, 2);
export const waitMinutes = (waitMs: number | null): number | null =>
  waitMs === null ? null : round(waitMs / MS_PER_MINUTE, 1);

const minutesAt = (minutes: LevelTotals['minutesAt']): Row =>
  Object.fromEntries(LEVELS.map((level) => [`minutes_${level}`, minutes[level]]));

/** One table. Its first column says what each row is, and an agent that did not answer comes first. */
export function reportCsv(history: SiteHistory): string {
  const { period, past, shifts, nameOf, site } = history;
  const local = new LocalTime(site.timezone);
  const time = (timeMs: number | null): string | null =>
    timeMs === null ? null : new Date(local.wallOf(timeMs)).toISOString().slice(0, 19).replace('T', ' ');
  const times = ({ startMs, endMs }: Interval): Row => ({ start: time(startMs), end: time(endMs) });
  const person = (operator: string | null, timeMs: number): Row =>
    operator === null ? {} : { operator, name: nameOf(operator), crew: history.crewOf(operator, timeMs) };
  const levels = (totals: LevelTotals): Row => ({
    level: totals.level,
    peak_kss: totals.peakKss,
    peak_time: time(totals.peakMs),
    ...minutesAt(totals.minutesAt),
    minutes_without_data: totals.minutesWithoutData,
  });
  const spans = cutTo(
    shifts.flatMap((shift) => shift.levels),
    past,
  );
  const shares = sharesOf(history);
  const rows: Row[] = [
    {
      record: 'report',
      ...times(period),
      state: history.isComplete ? 'complete' : 'incomplete',
      message: `As of ${time(history.asOfMs)}. Times are in ${site.timezone}.`,
    },
    ...whyIncomplete(history).map((message, index) => {
      const agent = history.missing[index];
      return { record: agent ? 'missing' : 'note', console: agent?.consoles.join(' | '), message };
    }),
    ...[...cautionsOf(history, local), ...footnotesOf(history)].map((message) => ({ record: 'note', message })),
    ...history.consoles.flatMap(({ console, gaps }) => [
      {
        record: 'console',
        console,
        name: history.consoleName(console),
        ...times(period),
        // Where the period cuts off a stretch's peak, that of the rest is not known.
        ...levels(
          consoleTotals(
            spans
              .filter((span) => span.console === console)
              .map((span) =>
                span.peakMs >= past.startMs && span.peakMs <= past.endMs ? span : { ...span, kss: null },
              ),
            past,
            gaps,
          ),
        ),
      },
      ...gaps.map((gap) => ({ record: 'gap', console, ...times(gap) })),
    ]),
    ...shifts.map((shift) => ({
      record: 'shift',
      console: shift.consoles.join(' | '),
      ...person(shift.operator, shift.startMs),
      ...times(shift),
      ...levels(summarise(shift.levels, shift.gaps)),
      state: shift.isUnderWay ? 'under way' : shift.worked.length > 0 ? 'worked' : 'not worked',
      planned_hours: hoursIn(totalMs(shift.planned)),
      worked_hours: hoursIn(totalMs(shift.worked)),
      observed_hours: hoursIn(totalMs(shift.observed)),
      limits_exceeded: shift.limitsChecked ? shift.findings.length : shift.findings.length || null,
    })),
    ...excessesIn(history).map(({ shift, excess }) => ({
      record: 'limit',
      console: shift.consoles.join(' | '),
      ...person(shift.operator, shift.startMs),
      ...times(excess),
      rule: excess.rule,
      limit: excess.limit,
      value: round(excess.value, 2),
      message: excess.message,
      state:
        excess.uncovered.length === 0 ? 'covered' : excess.deviations.length > 0 ? 'partly covered' : 'no deviation',
      deviation: excess.deviations.map(deviationWords).join(' | '),
    })),
    ...history.alarms.map((episode) => ({
      ...episode,
      record: episode.severity,
      ...person(episode.operator, episode.raisedMs),
      start: time(episode.raisedMs),
      end: time(episode.endedMs),
      cleared: time(episode.clearedMs),
      acknowledged: time(episode.acknowledgedMs),
      response_minutes: waitMinutes(responseMs(episode)),
      by: episode.acknowledgedBy,
      note: episode.notes.join(' | '),
    })),
    ...history.entries.map((entry) => ({
      record: entry.kind === 'deviation' || entry.kind === 'mitigation' ? entry.kind : 'change',
      console: 'console' in entry ? entry.console : null,
      ...person(entry.operator, entry.startMs),
      ...times(entry),
      message: entryTitle(entry),
      state: entry.undone ? `undone by ${entry.undone.by}` : 'stands',
      by: entry.by,
      recorded: time(entry.atMs),
      note: entry.note,
      ...(entry.kind === 'deviation' && { rule: entry.rules?.join(' | '), deviation: deviationWords(entry) }),
    })),
    ...history.actions.map((action) => ({
      ...action,
      record: 'action',
      ...person(action.operator, action.timeMs),
      start: time(action.timeMs),
      state: action.accepted ? 'done' : 'refused',
      message: [action.action, action.minutes !== null && `${action.minutes} min`, action.reason]
        .filter(Boolean)
        .join(', '),
    })),
    ...totalsBy(shares, ({ month }) => month).map((row) => ({ record: 'month', ...totalsRow(row) })),
    ...totalsBy(shares, ({ crew, month }) => `${crew ?? ''} ${month}`).map((row) => ({
      record: 'crew',
      crew: row.crew,
      ...totalsRow(row),
    })),
  ];
  const cell = (value: Row['record']): string => (typeof value === 'string' ? csvText(value) : `${value ?? ''}`);
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => cell(row[column])))];
  return BYTE_ORDER_MARK + lines.map((cells) => `${cells.join(',')}\r\n`).join('');
}

const totalsRow = (totals: Share & Totals): Row => ({
  month: totals.month,
  shifts: totals.shifts,
  planned_hours: hoursIn(totals.plannedMs),
  worked_hours: hoursIn(totals.workedMs),
  ...minutesAt(totals),
  minutes_without_data: totals.minutesWithoutData,
  limits_exceeded: totals.excesses,
  without_deviation: totals.uncovered,
  alarms: totals.alarms,
  not_answered: totals.unanswered,
  response_minutes: waitMinutes(totals.responsesMs.length > 0 ? quantile(totals.responsesMs, 0.5) : null),
  mitigations: totals.mitigations,
});
