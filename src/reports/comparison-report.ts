import { counted, printable } from '../files/text.js';
import { caveatOf } from '../models/hours/wording.js';
import type { Interval } from '../models/time.js';
import type { Comparison } from '../roster/planning/compare.js';
import type { StaffingDifference } from '../roster/planning/compare-staffing.js';
import type { Method } from '../roster/planning/person.js';
import { type ComparisonRow, comparisonTables, labelOf, unstaffedText } from './comparison-tables.js';
import { type Html, html, page } from './html.js';
import { LocalTime } from './local-time.js';
import { type Column, findingsList, list, PLANNING_STYLE } from './planning-page.js';
import { someSpans } from './some-spans.js';
import { basisOf } from './what-if-text.js';

const GAPS_LISTED = 31;

export interface ComparisonRequest {
  readonly comparison: Comparison;
  readonly method: Method;
  readonly period: Interval;
  readonly files: { readonly before: string; readonly after: string };
  readonly cautions: readonly string[];
}

function staffingSection({ staffing }: Comparison, local: LocalTime): Html {
  const columns: Column<StaffingDifference>[] = [
    ['Console', ({ name }) => printable(name)],
    ['Hours unstaffed', unstaffedText, 'whole'],
    ['Empty only after the change', ({ gapsAdded }) => someSpans(gapsAdded, local, GAPS_LISTED)],
  ];
  const body =
    staffing.length > 0
      ? list(columns, staffing)
      : html`<p>Neither roster leaves a console that it names empty, in the time that both cover.</p>`;
  return html`<h2>Staffing</h2>${body}`;
}

function limitsSection({ people }: Comparison, { hours }: Method, local: LocalTime): Html {
  if (!hours) return html`<h2>Hours limits</h2><p>Not checked. Add --rules NAME to check them.</p>`;
  const added = people
    .filter(({ limitsAdded }) => limitsAdded.length > 0)
    .map((person) => ({ label: labelOf(person), findings: person.limitsAdded }));
  return html`<h2>Hours limits</h2>
<p>Exceeded only after the change, or by another amount, under ${hours.rules.name}:${added.length > 0 ? '' : ' none found.'}</p>
${added.length > 0 ? findingsList(added, local) : ''}<p>This is not a finding on the law. ${caveatOf(hours.rules) ?? ''}</p>`;
}

/** A page that needs no other file. */
export function comparisonReport({ comparison, method, period, files, cautions }: ComparisonRequest): string {
  const local = new LocalTime(method.timezone);
  const tables = comparisonTables(comparison, method);
  const { rows, figures, noteOn } = tables;
  const table = (title: string, lines: readonly ComparisonRow[]): Html =>
    list(
      [
        [title, ({ label }) => printable(label)],
        ...figures.map(
          ({ title, both, change }): Column<ComparisonRow> => [title, (row) => `${both(row)} ${change(row)}`, 'whole'],
        ),
        ['', noteOn],
      ],
      lines,
    );
  return page('Roster comparison', [
    PLANNING_STYLE,
    html`<p>${printable(files.before)} → ${printable(files.after)}, for ${counted(rows.people.length, 'person', 'people')}, ${local.span(period)}.</p>
<p>${basisOf(method)} Each figure is before → after (change). They are predictions for an average person, and do not show that anyone is fit for duty.</p>
${[...tables.cautions, ...cautions].map((caution) => html`<p class="caution">${printable(caution)}</p>`)}
<h2>Summary</h2>${table(rows.crews.length > 0 ? 'Crew' : '', [...rows.crews, rows.everyone])}`,
    staffingSection(comparison, local),
    limitsSection(comparison, method, local),
    html`<h2>Person by person</h2>${table('Operator', rows.people)}`,
  ]);
}
