import { counted } from '../../files/text.js';
import { changesRoster } from '../../messages/entries.js';
import { without } from '../../models/bands.js';
import { totalMs } from '../../models/level-time.js';
import { quantile } from '../../models/statistics.js';
import { MS_PER_DAY, MS_PER_MINUTE } from '../../models/time.js';
import { type Content, type Html, html, page } from '../html.js';
import { cautionsOf, footnotesOf, whyIncomplete } from './notes.js';
import type { SiteHistory } from './site-history.js';
import { lengthText, lines, Tables } from './tables.js';
import { excessesIn, type Share, sharesOf, totalOf, totalsBy } from './totals.js';
import type { WorkedShift } from './worked-shifts.js';

const LONGEST_SHIFT_REPORT_MS = 2 * MS_PER_DAY;
/** Beyond this a page lists only the shifts that did not go as planned. */
const MOST_SHIFTS_LISTED = 200;
/** Less is a hand-over. */
const NOTABLE_MS = 30 * MS_PER_MINUTE;

/** The board's own sheet has the same classes. */
export const HISTORY_STYLE = html`
  body { max-width: 80rem; font-size: 14px; }
  h1 { margin: 0 0 0.2rem; font-size: 1.6em; }
  h3 { margin: 1.4em 0 0.3em; font-size: 1.15em; break-after: avoid; }
  p { max-width: none; margin: 0.3em 0; }
  .table { overflow-x: auto; }
  table { width: 100%; }
  th, td { padding: 0.2em 0.8em 0.2em 0; vertical-align: top; }
  th { vertical-align: bottom; font-size: 0.82em; }
  td { overflow-wrap: break-word; max-width: 36em; }
  .numeric { text-align: right; }
  td.numeric, time { white-space: nowrap; }
  .numeric + :not(.numeric) { padding-left: 0.8em; }
  .problem { margin: 0.8em 0; padding: 0.4em 0.8em; border: 2px solid #b3261e; }
  .footnotes { margin-top: 1.5em; font-size: 0.9em; }
  .signatures { display: flex; gap: 4rem; margin-top: 3.5rem; break-inside: avoid; }
  .signatures span { flex: 1; border-top: 1px solid; }
  @media print { body { max-width: none; padding: 0; font-size: 8.5pt; line-height: 1.35; } .table { overflow: visible; } }`;

export const section = (title: string, ...content: Content[]): Html =>
  html`<section><h3>${title}</h3>${content}</section>\n`;

export function incompleteBox(history: SiteHistory): Content {
  const reasons = whyIncomplete(history);
  return reasons.length === 0
    ? ''
    : html`<div class="problem" role="alert"><strong>Incomplete.</strong> ${lines(reasons)}</div>`;
}

export const footnotes = (notes: readonly string[]): Html =>
  html`<div class="footnotes muted">${notes.map((note) => html`<p>${note}</p>`)}</div>`;

const isShort = ({ period }: SiteHistory): boolean => period.endMs - period.startMs <= LONGEST_SHIFT_REPORT_MS;

export const reportTitle = (history: SiteHistory): string =>
  `${isShort(history) ? 'Shift report' : 'Fatigue and hours report'} for ${history.site.id}: ${new Tables(history).local.span(history.period)}`;

/** All but the title. Up to two days it is the shift report, for a hand-over; beyond that it leads with totals. */
export function reportBody(history: SiteHistory): Html {
  const tables = new Tables(history);
  const { alarms, entries, asOfMs, site } = history;
  const shares = sharesOf(history);
  const limits = section('Limits exceeded', tables.excesses(excessesIn(history)));
  const recorded = [
    section('Mitigations', tables.entries(entries.filter(({ kind }) => kind === 'mitigation'))),
    section(
      'Deviations and changes to the roster',
      tables.entries(entries.filter((entry) => entry.kind === 'deviation' || changesRoster(entry))),
    ),
  ];
  const gaps = section('Time without estimates', tables.gaps());
  const sections = isShort(history)
    ? [
        section('Who was on duty', tables.shifts(history.shifts)),
        limits,
        section('Alarms and notices', tables.alarms(alarms)),
        recorded,
        gaps,
        section('Actions', tables.actions(history.actions)),
        html`<p class="print-only signatures"><span>Handed over by</span><span>Taken over by</span></p>`,
      ]
    : [
        trends(history, shares, tables),
        limits,
        section(
          'Alarms about people',
          tables.alarms(alarms.filter(({ severity, operator }) => severity === 'alarm' && operator !== null)),
        ),
        recorded,
        section(
          'Alarms about Midwatch and its inputs',
          tables.alarms(alarms.filter(({ severity, operator }) => severity === 'alarm' && operator === null)),
        ),
        gaps,
        shiftList(history, tables),
      ];
  return html`<p class="muted"><b>As of ${tables.time(asOfMs)}.</b> Times are in ${site.timezone}.</p>
${incompleteBox(history)}
${history.answers.length > 0 ? html`<p>${headline(history, shares)}</p>` : ''}
${cautionsOf(history, tables.local).map((caution) => html`<p><b>${caution}</b></p>`)}
${history.answers.length > 0 ? [sections, footnotes(footnotesOf(history))] : ''}`;
}

export const reportPage = (history: SiteHistory): string =>
  page(reportTitle(history), reportBody(history), html`${HISTORY_STYLE} @page { size: landscape; margin: 12mm; }`);

function headline({ shifts }: SiteHistory, shares: readonly Share[]): string {
  const all = totalOf(shares);
  const { responsesMs, excesses, uncovered, alarms, unanswered } = all;
  const isChecked = excesses > 0 || shifts.some(({ limitsChecked }) => limitsChecked);
  const minutes = (count: number): string => lengthText(count * MS_PER_MINUTE);
  const unknown = all.unknown + all.minutesWithoutData;
  const waits =
    responsesMs.length > 0 &&
    `median response ${lengthText(quantile(responsesMs, 0.5))}, longest ${lengthText(quantile(responsesMs, 1))}`;
  return [
    [`Worked within the period: ${lengthText(all.workedMs)}`, `planned ${lengthText(all.plannedMs)}`],
    [`At high or severe: ${minutes(all.high + all.severe)}`, unknown > 0 && `level not known for ${minutes(unknown)}`],
    [
      `Limits exceeded: ${isChecked ? excesses : 'not checked'}`,
      excesses > 0 && `${uncovered > 0 ? `${uncovered} not` : 'all'} covered by a deviation`,
    ],
    [`Alarms raised about people: ${alarms}`, unanswered > 0 && `${unanswered} not answered`, waits],
    [`Mitigations: ${all.mitigations}`],
  ]
    .map((parts) => `${parts.filter(Boolean).join('; ')}.`)
    .join(' ');
}

function trends({ nameOf }: SiteHistory, shares: readonly Share[], tables: Tables): Content {
  const Month = ({ month }: Share): Html => html`<time>${month}</time>`;
  const Crew = ({ crew }: Share): string => crew ?? 'No crew';
  const months = totalsBy(shares, ({ month }) => month);
  const hasCrews = shares.some(({ crew }) => crew !== null);
  return [
    section(
      'By month',
      html`<p class="muted">Times in these totals are in hours, and only those within the period count.</p>`,
      tables.totals(months, { Month }),
    ),
    hasCrews ? section('By crew', tables.totals(totalsBy(shares, Crew), { Crew })) : '',
    hasCrews && months.length > 1
      ? section(
          'By crew and month',
          tables.totals(
            totalsBy(shares, (share) => `${Crew(share)} ${share.month}`),
            { Crew, Month },
          ),
        )
      : '',
    section(
      'By person',
      tables.totals(
        totalsBy(shares, ({ operator }) => `${nameOf(operator)} ${operator.toLowerCase()}`),
        { Operator: ({ operator }) => nameOf(operator), ...(hasCrews && { Crew }) },
      ),
    ),
  ];
}

function shiftList({ shifts }: SiteHistory, tables: Tables): Html {
  const rest = 'The CSV has every shift, notice and command.';
  if (shifts.length <= MOST_SHIFTS_LISTED)
    return section('Shifts', tables.shifts(shifts), html`<p class="muted">${rest}</p>`);
  const differs = ({ planned, worked, gaps, isUnderWay }: WorkedShift): boolean =>
    [without(worked, planned), isUnderWay ? [] : without(planned, worked), gaps].some(
      (spans) => totalMs(spans) >= NOTABLE_MS,
    );
  const note = `Of ${counted(shifts.length, 'shift')}, these differ from the plan, or lack estimates, by ${lengthText(NOTABLE_MS)} or more. ${rest}`;
  return section(
    'Shifts that did not go as planned',
    html`<p class="muted">${note}</p>`,
    tables.shifts(shifts.filter(differs)),
  );
}
