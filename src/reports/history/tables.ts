import { capitalised, minutesText } from '../../files/text.js';
import { alarmTitle } from '../../messages/alarm-titles.js';
import { changesRoster, type PersonEntry } from '../../messages/entries.js';
import { entryTitle } from '../../messages/entry-kinds.js';
import type { ActionTaken, AlarmEpisode } from '../../messages/queries/report.js';
import { summarise, totalMs } from '../../models/level-time.js';
import { LEVELS } from '../../models/levels.js';
import { isSamePerson } from '../../models/names.js';
import { quantile } from '../../models/statistics.js';
import { type Interval, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import { type Content, type Html, html } from '../html.js';
import { LocalTime } from '../local-time.js';
import type { SiteHistory } from './site-history.js';
import { minutesIn, responseMs, type Share, type Totals } from './totals.js';
import type { Excess, RecordedDeviation, WorkedShift } from './worked-shifts.js';

/** A title that begins with # is that of a column of numbers. */
export type Columns<Row> = Readonly<Record<string, (row: Row) => Content>>;

const NONE = 'None is recorded.';
const DASH = '–';

/** A column with nothing in it is left out. */
export function table<Row>(rows: readonly Row[], columns: Columns<Row>, empty = NONE): Html {
  if (rows.length === 0) return html`<p>${empty}</p>`;
  const all = Object.entries(columns)
    .map(([title, cell]) => ({
      title: title.replace(/^#/, ''),
      kind: title.startsWith('#') ? html` class="numeric"` : '',
      cell,
    }))
    .filter(({ cell }) => rows.some((row) => html`${cell(row)}`.text !== ''));
  return html`<div class="table"><table><thead><tr>${all.map(({ title, kind }) => html`<th${kind}>${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${all.map(({ kind, cell }) => html`<td${kind}>${cell(row)}</td>`)}</tr>\n`)}</tbody></table></div>`;
}

export const lines = (items: readonly Content[]): Content =>
  items.filter(Boolean).map((item) => html`<div>${item}</div>`);

export const lengthText = (lengthMs: number): string => minutesText(minutesIn(lengthMs));

const lengthCell = (lengthMs: number): string => (minutesIn(lengthMs) > 0 ? lengthText(lengthMs) : DASH);
const waitText = (waitMs: number): string => (waitMs < MS_PER_MINUTE ? 'under 1 min' : lengthText(waitMs));
const hoursCell = (lengthMs: number): string =>
  lengthMs > 0
    ? (lengthMs / MS_PER_HOUR).toLocaleString('en-GB', { minimumFractionDigits: 1, maximumFractionDigits: 1 })
    : DASH;
const SHOWN_LEVELS = [...LEVELS.slice(1), 'unknown' as const];

/** The tables that the shift report, the long report and the incident page share. */
export class Tables {
  readonly local: LocalTime;

  /** Columns with a title in `leftOut` are in none of the tables. */
  constructor(
    private readonly history: SiteHistory,
    private readonly leftOut: readonly string[] = [],
  ) {
    this.local = new LocalTime(history.site.timezone);
  }

  shifts(shifts: readonly WorkedShift[]): Html {
    const rows = shifts.map((shift) => ({ ...shift, ...summarise(shift.levels, shift.gaps) }));
    type Row = (typeof rows)[number];
    return this.table<Row>(
      rows,
      {
        Operator: ({ name }) => name,
        Console: ({ consoles }) => consoles.map(this.history.consoleName).join(', '),
        Duty: (shift) =>
          lines([
            this.dutyText(shift),
            ...shift.gaps.map((gap) => html`<b>No estimates ${this.between(gap, shift.startMs)}</b>`),
          ]),
        '#Planned': ({ planned }) => lengthCell(totalMs(planned)),
        '#Worked': ({ worked }) => lengthCell(totalMs(worked)),
        '#Peak': ({ peakKss, peakMs }) =>
          peakMs === null ? DASH : `${peakKss?.toFixed(1)} at ${this.local.clock(peakMs)}`,
        ...Object.fromEntries(
          SHOWN_LEVELS.map((level) => [
            `#${capitalised(level)}`,
            ({ minutesAt }: Row) => lengthCell(minutesAt[level] * MS_PER_MINUTE),
          ]),
        ),
        '#No data': ({ gaps }) => lengthCell(totalMs(gaps)),
      },
      'Nobody is recorded.',
    );
  }

  excesses(rows: readonly { shift: WorkedShift; excess: Excess }[]): Html {
    const isChecked = this.history.shifts.some(({ limitsChecked }) => limitsChecked);
    return this.table(
      rows,
      {
        Operator: ({ shift }) => shift.name,
        Shift: ({ shift }) => this.dutyText(shift),
        'Over from': ({ shift, excess }) => this.near(excess.startMs, shift.startMs),
        Limit: ({ excess }) => excess.message,
        Deviation: ({ excess: { deviations, uncovered, startMs } }) =>
          deviations.length === 0
            ? html`<b>None is recorded</b>`
            : lines([
                ...deviations.map((deviation) => this.deviationText(deviation, startMs)),
                ...uncovered.map((span) => html`<b>Not covered ${this.between(span, startMs)}</b>`),
              ]),
      },
      isChecked ? 'None was found in the duty on record.' : 'No limit was checked.',
    );
  }

  alarms(alarms: readonly AlarmEpisode[]): Html {
    return this.table(alarms, {
      Raised: ({ raisedMs }) => this.time(raisedMs),
      Concerns: ({ console, operator }) =>
        lines([...(operator === null ? [] : [this.history.nameOf(operator)]), this.history.consoleName(console)]),
      What: ({ type, severity, priority, message }) =>
        html`<b>${alarmTitle(type)}</b> (${severity === 'alarm' ? `${priority} priority` : 'notice'}). ${message}`,
      Answered: (alarm) => this.answerText(alarm),
      '#Response': (alarm) => {
        const tookMs = responseMs(alarm);
        return tookMs === null ? DASH : waitText(tookMs);
      },
      Cleared: (alarm) => this.endText(alarm),
      Notes: ({ notes }) => lines(notes),
    });
  }

  entries(entries: readonly PersonEntry[], empty?: string): Html {
    return this.table(
      entries,
      {
        When: (entry) => (entry.endMs > entry.startMs ? this.span(entry) : this.time(entry.startMs)),
        Operator: ({ operator }) => this.history.nameOf(operator),
        What: (entry) => [
          html`<b>${entryTitle(entry)}</b>`,
          'console' in entry && entry.console !== null ? ` at ${this.history.consoleName(entry.console)}` : '',
          entry.kind === 'deviation'
            ? ` from ${entry.rules?.join(', ') ?? 'all limits'}: ${deviationWords(entry)}`
            : '',
        ],
        Recorded: ({ by, atMs, undone, startMs }) =>
          lines([
            html`${this.near(atMs, startMs)} by ${by}`,
            ...(undone ? [html`<b>Undone</b> ${this.near(undone.atMs, atMs)} by ${undone.by}`] : []),
          ]),
        Note: ({ note = '', undone }) => lines([note, undone?.note ?? '']),
      },
      empty,
    );
  }

  actions(actions: readonly ActionTaken[]): Html {
    return this.table(actions, {
      Time: ({ timeMs }) => this.time(timeMs),
      Console: ({ console }) => this.history.consoleName(console),
      Action: ({ action, alarm, operator, minutes, accepted, reason }) =>
        [
          capitalised(action ?? 'unreadable command'),
          alarm ?? (operator && this.history.nameOf(operator)),
          minutes !== null && `for ${minutes} min`,
          reason && `(${accepted ? '' : 'refused: '}${reason})`,
        ]
          .filter(Boolean)
          .join(' '),
      By: ({ by }) => by ?? '',
      Note: ({ note }) => note ?? '',
    });
  }

  gaps(consoles = this.history.consoles): Html {
    const rows = consoles.filter(({ gaps }) => gaps.length > 0);
    return this.table(
      rows,
      {
        Console: ({ console }) => this.history.consoleName(console),
        '#In all': ({ gaps }) => lengthText(totalMs(gaps)),
        When: ({ gaps }) => lines(gaps.map((gap) => this.span(gap))),
      },
      consoles.length > 0
        ? `None, at ${consoles.map(({ console }) => this.history.consoleName(console)).join(', ')}.`
        : 'No console is known.',
    );
  }

  /** Times are in hours. */
  totals(rows: readonly (Share & Totals)[], leading: Columns<Share>): Html {
    return this.table<Share & Totals>(rows, {
      ...leading,
      '#Shifts': ({ shifts }) => shifts,
      '#Planned': ({ plannedMs }) => hoursCell(plannedMs),
      '#Worked': ({ workedMs }) => hoursCell(workedMs),
      '#Beyond plan': ({ unplannedMs }) => hoursCell(unplannedMs),
      ...Object.fromEntries(
        SHOWN_LEVELS.map((level) => [`#${capitalised(level)}`, (row: Totals) => hoursCell(row[level] * MS_PER_MINUTE)]),
      ),
      '#No data': ({ minutesWithoutData }) => hoursCell(minutesWithoutData * MS_PER_MINUTE),
      '#Limits exceeded': ({ excesses }) => excesses || DASH,
      '#No deviation': ({ uncovered }) => (uncovered ? html`<b>${uncovered}</b>` : DASH),
      '#Alarms': ({ alarms }) => alarms || DASH,
      '#Not answered': ({ unanswered }) => (unanswered ? html`<b>${unanswered}</b>` : DASH),
      '#Median response': ({ responsesMs }) => (responsesMs.length > 0 ? waitText(quantile(responsesMs, 0.5)) : DASH),
      '#Mitigations': ({ mitigations }) => mitigations || DASH,
    });
  }

  time(timeMs: number): Html {
    return html`<time>${this.local.full(timeMs)}</time>`;
  }

  span({ startMs, endMs }: Interval): Html {
    const end = endMs - startMs < 23 * MS_PER_HOUR ? this.local.clock(endMs) : this.local.full(endMs);
    return html`${this.time(startMs)} <time>to ${end}</time>`;
  }

  private table<Row>(rows: readonly Row[], columns: Columns<Row>, empty?: string): Html {
    const shown = Object.entries(columns).filter(([title]) => !this.leftOut.includes(title));
    return table(rows, Object.fromEntries(shown), empty);
  }

  /** Leaves out the date where it is that of `nearMs`, or the morning after. */
  private near(timeMs: number, nearMs: number): Content {
    const isSoonAfter = timeMs >= nearMs && timeMs - nearMs < 18 * MS_PER_HOUR;
    const isSameDay = this.local.stamp(timeMs).slice(0, 10) === this.local.stamp(nearMs).slice(0, 10);
    return isSoonAfter || isSameDay ? this.local.clock(timeMs) : this.time(timeMs);
  }

  private between({ startMs, endMs }: Interval, nearMs: number): Html {
    return html`${this.near(startMs, nearMs)} to ${this.near(endMs, startMs)}`;
  }

  private dutyText(shift: WorkedShift): Html {
    const changes = shift.entries.filter(changesRoster).map((entry) => entryTitle(entry).toLowerCase());
    const remarks = [
      ...new Set(changes),
      ...(shift.worked.length === 0 && shift.planned.length > 0 ? ['not worked'] : []),
    ];
    const times = shift.isUnderWay ? html`${this.time(shift.startMs)}, under way` : this.span(shift);
    return html`${times}${remarks.length > 0 ? ` (${remarks.join(', ')})` : ''}`;
  }

  private deviationText(deviation: RecordedDeviation, nearMs: number): Html {
    const { by, atMs } = deviation;
    const source = atMs === undefined ? 'In the config.' : html`Recorded ${this.near(atMs, nearMs)} by ${by ?? ''}.`;
    return html`${this.between(deviation, nearMs)}: ${deviationWords(deviation)} ${source}`;
  }

  private answerText({ severity, raisedMs, acknowledgedMs, acknowledgedBy, shelvedMs }: AlarmEpisode): Content {
    const answers = [
      ...(shelvedMs === null ? [] : [html`Shelved ${this.near(shelvedMs, raisedMs)}`]),
      ...(acknowledgedMs === null
        ? []
        : [html`Acknowledged ${this.near(acknowledgedMs, raisedMs)}${acknowledgedBy ? ` by ${acknowledgedBy}` : ''}`]),
    ];
    return answers.length === 0 && severity === 'alarm' ? html`<b>No</b>` : lines(answers);
  }

  /** A person's alarm is held after they go home, until it is answered. That must not read as a condition that lasted. */
  private endText({ operator, severity, raisedMs, clearedMs }: AlarmEpisode): Content {
    const shift = this.history.shifts.find(
      (each) => each.startMs <= raisedMs && raisedMs <= each.endMs && isSamePerson(each.operator, operator),
    );
    const hasLeft =
      shift && severity === 'alarm' && !shift.isUnderWay && shift.endMs + MS_PER_HOUR < (clearedMs ?? Infinity);
    return lines([
      clearedMs === null ? html`<b>Standing</b>` : this.near(clearedMs, raisedMs),
      ...(hasLeft ? [html`Off duty from ${this.near(shift.endMs, raisedMs)}`] : []),
    ]);
  }
}

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

export const deviationWords = ({ reason, approver, countermeasures }: RecordedDeviation): string =>
  [reason, approver && `Approved by ${approver}`, countermeasures && `Countermeasures: ${countermeasures}`]
    .flatMap((text) => (text ? sentence(text) : []))
    .join(' ');
