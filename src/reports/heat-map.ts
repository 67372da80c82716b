import { fixed, printable } from '../files/text.js';
import { formatLocal } from '../files/time-text.js';
import type { Interval } from '../models/time.js';
import { type Method, nameOf, rosterDoubts } from '../roster/planning/person.js';
import type { Calendar } from './calendar.js';
import type { Cell, PersonDigest } from './crew-digest.js';
import { type Html, html } from './html.js';

const MOST_COLUMNS_ACROSS = 31;

/** Each level is darker than the last, so the map reads in grey and to colour-blind eyes too. */
export const LEVEL_STYLE = html`
  .normal { background-color: #e3eef5; }
  .elevated { background-color: #fcd98a; }
  .high { background-color: #f08c3c; }
  .severe { background-color: #a3201d; color: #fff; }
  .unknown { background-color: #fff; }
  .uncertain { background-image: repeating-linear-gradient(135deg, #0000 0 3px, #0003 3px 4px); }
  .map { table-layout: fixed; margin: 0.8rem 0; font-size: 0.7rem; }
  .map th, .map td { padding: 0.25rem 0; border: 1px solid #eef0f3; text-align: center; overflow: hidden; }
  .map thead th { border: 0; padding: 0; font-weight: 400; color: #454f5e; }
  .map thead .month { text-align: left; font-weight: 600; white-space: nowrap; overflow: visible; }
  .map thead .weekend { font-weight: 700; color: #1c2430; }
  .map tbody th { border: 0; text-align: left; font-size: 0.8rem; white-space: nowrap; text-overflow: ellipsis; }
  .key { display: inline-block; width: 1.4rem; height: 0.8rem; border: 1px solid #dde1e7; vertical-align: -1px; }`;

function cellOf({ person }: PersonDigest, cell: Cell | undefined, column: Interval): Html {
  if (!cell) return rosterDoubts(person, column).length > 0 ? html`<td class="uncertain"></td>` : html`<td></td>`;
  return html`<td class="${cell.level}${cell.quality === 'good' ? '' : ' uncertain'}">${fixed(cell.peakKss)}</td>`;
}

function headings(columns: readonly Interval[], timezone: string, daily: boolean): Html {
  const label = (index: number, format: string): string => formatLocal(columns[index]?.startMs ?? 0, timezone, format);
  const opensMonth = (index: number): boolean => index === 0 || label(index, 'M') !== label(index - 1, 'M');
  const months = columns.map(
    (_, index) => html`<th class="month">${opensMonth(index) ? label(index, 'LLL') : ''}</th>`,
  );
  const days = columns.map((_, index) =>
    daily
      ? html`<th class="${Number(label(index, 'c')) > 5 ? 'weekend' : ''}">${label(index, 'ccccc')}<br>${label(index, 'd')}</th>`
      : html`<th>${label(index, 'd')}</th>`,
  );
  return html`<thead><tr><th style="width: 13%"></th>${months}</tr><tr><th></th>${days}</tr></thead>`;
}

export function heatMap(people: readonly PersonDigest[], calendar: Calendar, { timezone, levels }: Method): Html {
  const blocks = Math.ceil(calendar.columns.length / MOST_COLUMNS_ACROSS);
  const across = Math.ceil(calendar.columns.length / blocks);
  const tables = Array.from({ length: blocks }, (_, block) => {
    const first = block * across;
    const columns = calendar.columns.slice(first, first + across);
    const rows = people.map(
      (digest) =>
        html`<tr><th scope="row">${printable(nameOf(digest.person))}</th>${columns.map((column, index) => cellOf(digest, digest.cells[first + index], column))}</tr>\n`,
    );
    return html`<table class="map" style="width: ${Math.min(100, 40 + 5 * columns.length)}%">${headings(columns, timezone, calendar.daysPerColumn === 1)}<tbody>${rows}</tbody></table>`;
  });
  const key = [
    ['normal', `Normal, under ${levels.elevated}`],
    ['elevated', `Elevated, from ${levels.elevated}`],
    ['high', `High, from ${levels.high}`],
    ['severe', `Severe, from ${levels.severe}`],
    ['uncertain', 'Uncertain: too little is known'],
  ].map(([kind = '', label = '']) => html`<li><span class="key ${kind}"></span> ${label}</li>`);
  return html`<ul class="legend">${key}</ul>${tables}`;
}
