import { capitalised } from '../../files/text.js';
import type { Timeline } from '../../messages/queries/answers.js';
import { cutTo, without } from '../../models/bands.js';
import { totalMs } from '../../models/level-time.js';
import { isSamePerson } from '../../models/names.js';
import { contains, type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, overlaps } from '../../models/time.js';
import { type Band, DUTY_COLOUR, drawChart, SLEEP_COLOUR } from '../chart.js';
import { type Content, type Html, html, page } from '../html.js';
import { KSS_AXIS, REPORTED_SLEEP_COLOUR, timeAxis } from '../person-chart.js';
import { cautionsOf, footnotesOf } from './notes.js';
import { footnotes, HISTORY_STYLE, incompleteBox, section } from './report-page.js';
import { type SiteHistory, touches } from './site-history.js';
import { lengthText, lines, Tables, table } from './tables.js';
import type { WorkedShift } from './worked-shifts.js';

const LOOK_BACK_MS = 7 * MS_PER_DAY;
const DRAWN_MS = 3 * MS_PER_DAY;
/** Alarms and actions are listed for the day before, and for what was done in the hours after. */
const LISTED = { beforeMs: MS_PER_DAY, afterMs: 4 * MS_PER_HOUR };
/** The latest estimate stands for this long. */
const STANDS_MS = 1.5 * MS_PER_MINUTE;
const OBSERVED_COLOUR = '#f6cf86';

export interface Incident {
  readonly operator: string;
  readonly atMs: number;
  /** For `incidentPeriod`. */
  readonly history: SiteHistory;
  /** For `timelinePeriod`. */
  readonly timeline: Timeline;
  /** How long duty and the sleep log are kept. Sleep cannot be worked out again without them. */
  readonly retention: { readonly duty: number; readonly checkIns: number };
}

export const incidentPeriod = (atMs: number): Interval => ({
  startMs: atMs - LOOK_BACK_MS,
  endMs: atMs + LISTED.afterMs,
});

/** It ends just after the moment, so that its last point is the one for then. */
export const timelinePeriod = (atMs: number): Interval => ({ startMs: atMs - DRAWN_MS, endMs: atMs + 1 });

/** One person at one moment, on one sheet unless much happened. */
export function incidentPage(incident: Incident): string {
  const { operator, atMs, history } = incident;
  const tables = new Tables(history, ['Operator', 'Concerns']);
  const isTheirs = (item: { operator: string | null }): boolean => isSamePerson(operator, item.operator);
  const shifts = history.shifts.filter((shift) => isTheirs(shift) && shift.extent.startMs <= atMs);
  const shift = shifts.findLast(({ extent }) => extent.endMs >= atMs);
  const consoles = shift?.consoles ?? [];
  const listed = { startMs: atMs - LISTED.beforeMs, endMs: atMs + LISTED.afterMs };
  const stood = history.alarms.filter(
    ({ raisedMs, endedMs }) => raisedMs < listed.endMs && (endedMs ?? Infinity) > listed.startMs,
  );
  const faults = stood.filter(
    (alarm) =>
      alarm.operator === null &&
      alarm.raisedMs <= atMs &&
      (alarm.clearedMs ?? Infinity) > (shift?.startMs ?? atMs) &&
      (consoles.includes(alarm.console) ||
        history.consoles.some(
          ({ agent, console }) => consoles.includes(console) && alarm.alarm === `${alarm.type}/${agent}`,
        )),
  );
  const excesses = shifts.flatMap((each) => each.findings.map((excess) => ({ shift: each, excess })));
  const shown = new Set<object>(excesses.flatMap(({ excess }) => excess.deviations));
  const entries = history.entries.filter((entry) => isTheirs(entry) && touches(entry, listed) && !shown.has(entry));
  // An acknowledgement and an entry have their own rows.
  const actions = history.actions.filter(
    (action) =>
      isTheirs(action) && contains(listed, action.timeMs) && (!action.accepted || action.action?.startsWith('sign-')),
  );
  const sleeps = sleepsOf(incident, shifts);
  const name = history.nameOf(operator);
  const crew = history.crewOf(operator, atMs);
  const about = [
    name !== operator && `Id ${operator}`,
    crew !== null && `Crew ${crew}`,
    `Site ${history.site.id}`,
  ].filter(Boolean);
  const body = html`<p>${about.join('. ')}. Times are in ${history.site.timezone}. As of ${tables.time(history.asOfMs)}.</p>
${incompleteBox(history)}
${section('The estimate then', estimateThen(incident, shift, tables))}
${section('Duty and sleep before it', dutyAndSleep(incident, shifts, sleeps, tables), chartOf(incident, shifts, sleeps ?? [], tables))}
${section('Limits exceeded in that shift and the 7 days before', tables.excesses(excesses))}
${section('Alarms and notices, from 24 h before to 4 h after', tables.alarms(stood.filter(isTheirs)))}
${section('What was done in that time', entries.length > 0 || actions.length === 0 ? tables.entries(entries, shown.size > 0 ? 'Nothing besides the deviation above is recorded.' : undefined) : '', actions.length > 0 ? tables.actions(actions) : '')}
${section('The quality of the data', qualityOf(incident, shift, tables), faults.length > 0 ? tables.alarms(faults) : '')}
${footnotes(footnotesOf(history).slice(1))}`;
  const style = html`${HISTORY_STYLE} figure { margin: 0.5em 0 0; } @page { size: portrait; margin: 10mm; }
  @media print { body { font-size: 7pt; line-height: 1.25; } h3 { margin-top: 0.8em; } .legend { font-size: 1em; } figure > svg { max-height: 36mm; } }`;
  return page(`${name} at ${tables.local.full(atMs)}`, body, style);
}

function pointThen({ timeline, atMs }: Incident): Timeline['points'][number] | undefined {
  const last = timeline.points.reduce<Timeline['points'][number] | undefined>(
    (a, b) => (a && a.endMs > b.endMs ? a : b),
    undefined,
  );
  return last && atMs - last.endMs <= STANDS_MS ? last : undefined;
}

const isWorking = (shift: WorkedShift | undefined, atMs: number): shift is WorkedShift =>
  shift?.worked.some(({ startMs, endMs }) => startMs <= atMs && atMs <= endMs) ?? false;

function estimateThen(incident: Incident, shift: WorkedShift | undefined, tables: Tables): Content {
  const { timeline, atMs, history } = incident;
  const point = pointThen(incident);
  const kss = (value: number | null): string => value?.toFixed(1) ?? 'not known';
  if (point) {
    const reasons =
      timeline.reasons === null ? 'They were not kept for this estimate.' : `${capitalised(timeline.reasons)}.`;
    return html`<p><b>${capitalised(point.level)}: ${kss(point.kss)}</b> on the scale of 1 to 9 (80% interval ${kss(point.kssLow)} to ${kss(point.kssHigh)}), at ${history.consoleName(point.console)}.
The roster alone gave ${kss(point.rosterKss)}; with observed duty and the sleep log, ${kss(point.scheduleKss)}; check-ins added ${kss(point.checkInAdjustment)}.</p>
<p><b>Reasons:</b> ${reasons}</p>
<p>This was published at ${tables.local.clock(point.peakMs)}. Of each five minutes at one level, the highest estimate is kept.</p>`;
  }
  const span = shift?.levels.filter((each) => contains(each, atMs)).sort((a, b) => (b.kss ?? 0) - (a.kss ?? 0))[0];
  if (span) {
    return html`<p><b>${capitalised(span.level)}</b>, at ${history.consoleName(span.console)}, from ${tables.span(span)}. The highest in that time was ${kss(span.kss)}, at ${tables.local.clock(span.peakMs)}.</p>
<p><b>The estimate for this moment and its reasons are no longer kept.</b> The level is from the shift's summary.</p>`;
  }
  if (isWorking(shift, atMs))
    return html`<p><b>They were on duty, but no estimate is on record for this moment.</b> That is not an all-clear.</p>`;
  return html`<p><b>No duty is on record for this moment, and no estimate.</b> Estimates are made only for people at a console.</p>`;
}

/** Undefined where what they are worked out from is gone. */
function sleepsOf(
  { timeline, atMs, history, retention }: Incident,
  shifts: readonly WorkedShift[],
): Timeline['sleeps'] | undefined {
  const isKept = timeline.sleeps.length > 0 && history.asOfMs - atMs + LOOK_BACK_MS < retention.duty;
  return isKept
    ? without(
        timeline.sleeps,
        shifts.flatMap(({ worked }) => worked),
      )
    : undefined;
}

function dutyAndSleep(
  { atMs, history, retention }: Incident,
  shifts: readonly WorkedShift[],
  sleeps: Timeline['sleeps'] | undefined,
  tables: Tables,
): Content {
  const last = (lengthMs: number): Interval => ({ startMs: atMs - lengthMs, endMs: atMs });
  const within = (spans: readonly Interval[], lengthMs: number): string =>
    lengthText(totalMs(cutTo(spans, last(lengthMs))));
  const worked = shifts.filter((shift) => shift.worked.length > 0 && shift.startMs <= atMs);
  const spans = worked.flatMap((shift) => shift.worked);
  const [before, current] = [worked.at(-2), worked.at(-1)];
  const place = isWorking(current, atMs)
    ? `They had been on duty for ${lengthText(atMs - current.startMs)}${before ? `, after ${lengthText(current.startMs - before.endMs)} off` : ''}. `
    : '';
  const woke = sleeps?.at(-1);
  const sleep =
    !sleeps || !woke
      ? html`<b>Sleep cannot be worked out: the duty and sleep log for that time are no longer kept, or the person is no longer known.</b>`
      : `Sleep came to ${within(sleeps, MS_PER_DAY)} in the last 24 h and ${within(sleeps, 2 * MS_PER_DAY)} in 48 h. ` +
        (woke.endMs > atMs
          ? `They are ${woke.basis} to have been asleep. `
          : `They had been awake for ${lengthText(atMs - woke.endMs)} (${woke.basis}). `) +
        'Sleep is worked out now, from duty and the sleep log, and leaves out what was said in check-ins.' +
        (history.asOfMs - atMs > retention.checkIns
          ? ' Rows that have left the sleep log since are no longer kept.'
          : '');
  const rows = [
    ...worked
      .filter((shift) => overlaps(shift, last(DRAWN_MS)))
      .map((shift) => ({ ...shift, what: 'Duty', basis: dutyBasis(shift), lengthMs: totalMs(shift.worked) })),
    ...(sleeps ?? [])
      .filter(({ startMs }) => startMs > atMs - DRAWN_MS)
      .map((span) => ({
        ...span,
        what: 'Sleep',
        lengthMs: span.endMs - span.startMs,
        basis: span.basis === 'reported' ? 'Reported in the sleep log' : 'Assumed by the model',
      })),
  ].sort((a, b) => a.startMs - b.startMs);
  return [
    html`<p>${place}The duty on record came to ${within(spans, MS_PER_DAY)} in the last 24 h and ${within(spans, LOOK_BACK_MS)} in 7 days. ${sleep}</p>`,
    table(rows, {
      'Last 72 h': ({ what }) => what,
      When: (row) => tables.span(row),
      '#Length': ({ lengthMs }) => lengthText(lengthMs),
      'How it is known': ({ basis }) => basis,
    }),
  ];
}

function dutyBasis({ planned, worked, observed, entries }: WorkedShift): string {
  const [plannedMs, observedMs] = [totalMs(planned), totalMs(observed)];
  const unseen = without(worked, observed);
  const assumedMs = totalMs(
    without(
      unseen,
      entries.filter((entry) => 'console' in entry),
    ),
  );
  const recordedMs = totalMs(unseen) - assumedMs;
  return [
    plannedMs > 0 ? `${lengthText(plannedMs)} planned` : 'Not in the roster file',
    observedMs >= MS_PER_MINUTE && `${lengthText(observedMs)} signed in or heard`,
    assumedMs >= MS_PER_MINUTE && `${lengthText(assumedMs)} assumed from the roster`,
    recordedMs >= MS_PER_MINUTE && `${lengthText(recordedMs)} as a supervisor recorded it`,
  ]
    .filter(Boolean)
    .join('; ');
}

function chartOf(
  { atMs, timeline }: Incident,
  shifts: readonly WorkedShift[],
  sleeps: Timeline['sleeps'],
  { local }: Tables,
): Html {
  const window = { startMs: atMs - DRAWN_MS, endMs: atMs };
  const band = (label: string, colour: string, spans: readonly Interval[]): Band => ({
    label,
    colour,
    spans: cutTo(spans, window).map(({ startMs, endMs }) => [startMs, endMs]),
  });
  const points = timeline.points.flatMap(({ startMs, endMs, kss }, index): [number, number | null][] => {
    const isAfterGap = startMs - (timeline.points[index - 1]?.endMs ?? startMs) > STANDS_MS;
    return [...(isAfterGap ? [[startMs, null] as [number, null]] : []), [(startMs + endMs) / 2, kss]];
  });
  return drawChart({
    title: 'The 72 h up to that moment',
    x: timeAxis(window, local),
    y: KSS_AXIS,
    bands: [
      band(
        'Duty by the roster',
        DUTY_COLOUR,
        shifts.flatMap(({ worked }) => worked),
      ),
      band(
        'Signed in or heard',
        OBSERVED_COLOUR,
        shifts.flatMap(({ observed }) => observed),
      ),
      band(
        'Assumed sleep',
        SLEEP_COLOUR,
        sleeps.filter(({ basis }) => basis === 'assumed'),
      ),
      band(
        'Reported sleep',
        REPORTED_SLEEP_COLOUR,
        sleeps.filter(({ basis }) => basis === 'reported'),
      ),
    ].filter(({ spans }) => spans.length > 0),
    lines: points.length > 0 ? [{ label: 'Estimate, as published', points }] : [],
  });
}

function qualityOf(incident: Incident, shift: WorkedShift | undefined, tables: Tables): Content {
  const { history, atMs } = incident;
  const quality = pointThen(incident)?.quality;
  const gaps = shift?.gaps ?? [];
  return lines([
    quality === undefined
      ? 'No quality is on record for this moment.'
      : `The estimate's quality was ${quality}${quality === 'good' ? '' : '; its reasons say why'}.`,
    ...gaps.map((gap) => html`<b>No estimates from ${tables.span(gap)}.</b>`),
    ...(isWorking(shift, atMs) && gaps.length === 0 ? ['There were estimates throughout the shift.'] : []),
    ...cautionsOf({ ...history, shifts: shift ? [shift] : [] }, tables.local).map((caution) => html`<b>${caution}</b>`),
  ]);
}
