import { printable } from '../files/text.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import { round } from '../models/rounding.js';
import { LEVEL_STYLE } from './heat-map.js';
import { type Html, html } from './html.js';
import type { LocalTime } from './local-time.js';

// What the forecast's page and the comparison's share.

export const PLANNING_STYLE = html`<style>${LEVEL_STYLE}
  h1 { margin-bottom: 0.3rem; }
  p { margin: 0.4rem 0; }
  h2 + p, .legend { break-after: avoid; }
  .figures { display: flex; flex-wrap: wrap; gap: 0.6rem; margin: 1.2rem 0; }
  .figures div { flex: 1 1 7rem; padding: 0.6rem 0.8rem; border: 1px solid #dde1e7; border-radius: 4px; }
  .figures b { display: block; font-size: 1.5rem; line-height: 1.2; }
  .caution { max-width: none; padding: 0.4rem 0.8rem; border-left: 4px solid #f08c3c; background: #fff7ec; color: #1c2430; }
  .list { width: 100%; margin: 0.6rem 0; font-size: 0.9em; }
  .list td, .list th { vertical-align: top; }
  .list td:first-child, figcaption { overflow-wrap: anywhere; min-width: 4rem; }
  .findings tr { break-inside: auto; }
  .findings span { display: inline-block; margin-right: 0.8rem; }
  .whole { white-space: nowrap; }
  .badge { padding: 0 0.4rem; border-radius: 3px; white-space: nowrap; }
  .notes { max-width: 48rem; padding-left: 1.2rem; color: #454f5e; }
  @page { margin: 14mm; }
  @media print { html { font-size: 12px; } body { max-width: none; padding: 0; } .map { break-inside: avoid; } }</style>`;

export type Column<Row> = readonly [title: string, cell: (row: Row) => Html | string, kind?: 'number' | 'whole'];

export function list<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Html {
  const titles = columns.map(([title, , kind = '']) => html`<th class="${kind}">${title}</th>`);
  const lines = rows.map(
    (row) => html`<tr>${columns.map(([, cell, kind = '']) => html`<td class="${kind}">${cell(row)}</td>`)}</tr>\n`,
  );
  return html`<table class="list"><thead><tr>${titles}</tr></thead><tbody>${lines}</tbody></table>`;
}

export interface PersonFindings {
  readonly label: string;
  /** Earliest first. */
  readonly findings: readonly HoursFinding[];
}

const excessOf = ({ value, limit }: HoursFinding): number => Math.abs(value - limit);

/** Nobody is left out. A row for each person and rule names every shift that exceeds it. */
export function findingsList(people: readonly PersonFindings[], local: LocalTime): Html {
  const rows = people.flatMap(({ label, findings }) =>
    [...new Set(findings.map(({ ruleId }) => ruleId))].map((id) => ({
      label,
      shifts: findings.filter(({ ruleId }) => ruleId === id),
    })),
  );
  const worstOf = (shifts: readonly HoursFinding[]): HoursFinding =>
    shifts.reduce((worst, finding) => (excessOf(finding) > excessOf(worst) ? finding : worst));
  const shiftText = ({ duty, value, unit, deviation }: HoursFinding): Html =>
    html`<span>${local.full(duty.startMs)} (${round(value, 2)} ${unit === 'hours' ? 'h' : unit}${deviation ? ', with a deviation' : ''})</span> `;
  const columns: Column<(typeof rows)[number]>[] = [
    ['Operator', ({ label }) => printable(label)],
    ['At worst', ({ shifts }) => worstOf(shifts).message],
    ['In the shifts that start', ({ shifts }) => html`${shifts.map(shiftText)}`],
  ];
  return html`<div class="findings">${list(columns, rows)}</div>`;
}
