import { type Column, fixed, jsonText, printable, signed, textTable } from '../files/text.js';
import { formatUtc } from '../files/time-text.js';
import { Directory } from '../models/directory.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import type { Interval } from '../models/time.js';
import type { Advice, NapAdvice } from '../roster/planning/advise.js';
import type { Comparison } from '../roster/planning/compare.js';
import type { StaffingDifference } from '../roster/planning/compare-staffing.js';
import {
  type Candidate,
  type CoverRanking,
  type CoverRequest,
  NEXT_DAYS,
  SHORT_REST_HOURS,
} from '../roster/planning/cover.js';
import { ruleIdsOf } from '../roster/planning/limits.js';
import { type Method, nameAndIdOf } from '../roster/planning/person.js';
import { type ComparisonRow, comparisonTables, labelOf, unstaffedText } from './comparison-tables.js';
import { LocalTime } from './local-time.js';
import { someSpans } from './some-spans.js';

const FINDINGS_LISTED = 20;
const GAPS_LISTED = 1;
const NO_RULES = 'Hours limits were not checked. Add --rules NAME to check them.\n';

/** Every `somethingMs` in a result is a moment, and becomes `something` in UTC. */
function withUtcTimes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withUtcTimes);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) =>
      key.endsWith('Ms') ? [key.slice(0, -2), formatUtc(item)] : [key, withUtcTimes(item)],
    ),
  );
}

export const jsonLines = (results: readonly object[]): string[] =>
  results.map((result) => `${jsonText(withUtcTimes(result))}\n`);

export const basisOf = ({ model, timezone, levels }: Method): string =>
  `Model: ${model}. High is KSS ${levels.high} or more. Times are in ${timezone}.`;

export const findingLine = (finding: HoursFinding, local: LocalTime): string =>
  `${local.full(finding.atMs)}  ${printable(finding.message)}`;

function findingsText(
  title: string,
  people: readonly (readonly [string, readonly HoursFinding[]])[],
  method: Method,
): string {
  if (!method.hours) return `\n${NO_RULES}`;
  const local = new LocalTime(method.timezone);
  const all = people.flatMap(([operator, findings]) => findings.map((finding) => ({ operator, finding })));
  const lines = all
    .slice(0, FINDINGS_LISTED)
    .map(({ operator, finding }) => `  ${printable(operator)}  ${findingLine(finding, local)}\n`);
  const rest = all.length > lines.length ? `  And ${all.length - lines.length} more, which --format json lists.\n` : '';
  return `\n${title}, under ${printable(method.hours.rules.name)}:${all.length > 0 ? '' : ' none found'}\n${lines.join('')}${rest}`;
}

export function comparisonText(comparison: Comparison, method: Method, period: Interval): string {
  const { people, crews, staffing } = comparison;
  const { rows, figures, cautions, noteOn } = comparisonTables(comparison, method);
  const table = (title: string, lines: readonly ComparisonRow[]): string =>
    textTable<ComparisonRow>(
      [
        { title, cell: ({ label }) => label },
        ...figures.flatMap(({ title, both, change }) => [
          { title, numeric: true, cell: both },
          { title: '', cell: change },
        ]),
        { title: '', cell: noteOn },
      ],
      lines,
    );
  const local = new LocalTime(method.timezone);
  const empty: Column<StaffingDifference>[] = [
    { title: 'Unstaffed', cell: ({ name }) => name },
    { title: 'Hours', numeric: true, cell: unstaffedText },
    { title: 'Newly empty', cell: ({ gapsAdded }) => someSpans(gapsAdded, local, GAPS_LISTED) },
  ];
  const added = people.map((person) => [labelOf(person), person.limitsAdded] as const);
  return [
    `Before → after (change), ${local.span(period)}\n${basisOf(method)}\n${cautions.map((line) => `${line}\n`).join('')}`,
    staffing.length > 0 && textTable(empty, staffing),
    crews.length > 0 && table('Crew', rows.crews),
    table('Operator', [...rows.people, rows.everyone]) +
      findingsText('Limits exceeded only after the change, or by another amount', added, method),
  ]
    .filter(Boolean)
    .join('\n');
}

function notesOn({ limits, shortRest, shift, nextDaysKnown }: Candidate): string {
  return [
    limits.length > 0 && `exceeds the configured limit: ${ruleIdsOf(limits).join(', ')}`,
    shortRest && `under ${SHORT_REST_HOURS} h off`,
    shift.quality !== 'good' && `uncertain: ${shift.reasons[0]}`,
    !nextDaysKnown && `roster ends within ${NEXT_DAYS} days`,
  ]
    .filter(Boolean)
    .join('; ');
}

const coverColumns = (label: (operator: string) => string): Column<Candidate>[] => [
  { title: 'Rank', numeric: true, cell: ({ rank }) => `${rank}` },
  { title: 'Operator', cell: ({ operator }) => label(operator) },
  { title: 'Peak KSS', numeric: true, cell: ({ shift }) => fixed(shift.peakKss) },
  { title: 'Level', cell: ({ shift }) => shift.level },
  { title: 'High h', numeric: true, cell: ({ shift }) => fixed(shift.hoursHigh) },
  { title: 'Off before h', numeric: true, cell: ({ restBeforeHours }) => fixed(restBeforeHours) },
  { title: 'Off after h', numeric: true, cell: ({ restAfterHours }) => fixed(restAfterHours) },
  { title: 'Sleep lost h', numeric: true, cell: ({ sleepLostHours }) => fixed(sleepLostHours) },
  { title: 'Next shifts', numeric: true, cell: (row) => (row.nextShifts.length > 0 ? signed(row.nextRiseKss) : '-') },
  { title: 'Notes', cell: notesOn },
];

function qualificationNote(ranked: readonly Candidate[], { console }: CoverRequest, { person }: Directory): string {
  if (console === undefined) return 'Nobody was left out as unqualified. Add --console ID to check that.\n';
  const unknown = ranked.filter(({ operator }) => person(operator).consoles === undefined).length;
  return unknown > 0 ? `No consoles are listed for ${unknown} of them, so check that they are qualified.\n` : '';
}

export function coverText(
  { ranked, unranked }: CoverRanking,
  method: Method,
  shift: CoverRequest,
  directory = new Directory(),
): string {
  const label = (operator: string): string => nameAndIdOf({ operator, details: directory.person(operator) });
  const place = shift.console === undefined ? '' : ` at ${printable(directory.console(shift.console).name)}`;
  const reasons: Column<CoverRanking['unranked'][number]>[] = [
    { title: 'Not ranked', cell: ({ operator }) => label(operator) },
    { title: 'Why', cell: ({ reason }) => reason },
  ];
  const firstOfEach = (findings: readonly HoursFinding[]): HoursFinding[] =>
    findings.filter((finding) => finding === findings.find(({ ruleId }) => ruleId === finding.ruleId));
  const limits = ranked.map(({ operator, limits }) => [label(operator), firstOfEach(limits)] as const);
  const ranking = `${textTable(coverColumns(label), ranked)}
"Next shifts" is the largest rise in KSS during one of their own shifts in the next ${NEXT_DAYS} days.
${qualificationNote(ranked, shift, directory)}${findingsText('When taking it would first exceed each limit', limits, method)}`;
  return `Cover for ${new LocalTime(method.timezone).span(shift)}${place}
${basisOf(method)}

${ranked.length > 0 ? ranking : 'Nobody can be ranked for it.\n'}${unranked.length > 0 ? `\n${textTable(reasons, unranked)}` : ''}`;
}

export function adviceText(advice: Advice, method: Method, name = advice.operator): string {
  const { duty, nap, shortNap, caffeine } = advice;
  const local = new LocalTime(method.timezone);
  const napLine = (one: NapAdvice): string =>
    `${local.span(one)}: peak KSS ${fixed(one.peakKss)} (${signed(-one.gainKss)}), ${fixed(one.hoursHigh)} h at high or worse`;
  const lines = [
    [
      'As it is',
      `peak KSS ${fixed(duty.peakKss)} (${duty.level}) at ${local.clock(duty.peakTimeMs)}, ${fixed(duty.hoursHigh)} h at high or worse`,
    ],
    duty.reasons.length > 0 && ['Why', duty.reasons.join('; ')],
    ['Nap', nap ? napLine(nap) : `none: ${advice.noNapReason}`],
    shortNap && ['Or, shorter', napLine(shortNap)],
    [
      'Caffeine',
      caffeine
        ? `${caffeine.mg} mg at ${local.full(caffeine.timeMs)}: mean lapses ${fixed(caffeine.lapsesWithout)} → ${fixed(caffeine.lapsesWith)} by the unified model`
        : `none: ${advice.noCaffeineReason}`,
    ],
    [
      'Next sleep',
      `${local.full(advice.nextSleepMs)}${caffeine ? `, with about ${caffeine.leftAtBedtimeMg} mg of caffeine left` : ''}`,
    ],
  ].filter((line) => Array.isArray(line));
  return `${printable(name)}, on duty ${local.span(duty)}
${basisOf(method)}

${lines.map(([label = '', text]) => `${label.padEnd(13)}${text}\n`).join('')}
These are predictions for an average person who sleeps for the whole nap, not medical advice.
People differ widely in how they respond to caffeine. Neither a nap nor caffeine makes someone fit for duty.
`;
}
