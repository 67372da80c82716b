import { csvText, fixed, jsonText, printable } from '../files/text.js';
import { formatUtc } from '../files/time-text.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import { SCHEDULE_MODELS } from '../models/schedule/catalogue.js';
import { type ForecastRow, forecastRows } from '../roster/planning/forecast.js';
import { limitsExceeded, ruleIdsByStep } from '../roster/planning/limits.js';
import { type Method, nameAndIdOf, type Person } from '../roster/planning/person.js';
import { LocalTime } from './local-time.js';
import { findingLine } from './what-if-text.js';

type Line = (row: ForecastRow, step: number, ruleIds?: readonly string[]) => string;

/** Times and names are formatted once, outside `line`: a year for a thousand people is 17 million lines. */
interface Layout {
  readonly header: string;
  partOf(person: Person, limits: readonly HoursFinding[]): { readonly heading?: string; readonly line: Line };
}

const JUST_WOKEN_KSS = 0.5;
const CHUNK_CHARACTERS = 65_536;
const CSV_FIELDS = [
  'awake',
  'onDuty',
  'kss',
  'lapses',
  'kssLow',
  'kssHigh',
  'level',
  'quality',
  'chanceKss7',
  'inertia',
  'hoursAwake',
  'sleepDebtHours',
  'sleepBasis',
  'score',
] as const satisfies (keyof ForecastRow)[];

function json(timesMs: readonly number[], { hours }: Method): Layout {
  const times = timesMs.map((timeMs) => formatUtc(timeMs));
  return {
    header: '',
    partOf({ operator }) {
      const name = jsonText(operator);
      const line: Line = ({ timeMs: _, ...figures }, step, ruleIds = []) => {
        const exceeded = hours ? `,"limitsExceeded":${jsonText(ruleIds)}` : '';
        return `{"time":"${times[step]}","operator":${name},${JSON.stringify(figures).slice(1, -1)}${exceeded}}`;
      };
      return { line };
    },
  };
}

function csv(timesMs: readonly number[], { timezone, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const times = timesMs.map((timeMs) => formatUtc(timeMs));
  const localTimes = timesMs.map((timeMs) => local.stamp(timeMs));
  return {
    header: `time,operator,${CSV_FIELDS.join(',')},localTime${hours ? ',limitsExceeded' : ''}\n`,
    partOf({ operator }) {
      const name = csvText(operator);
      const line: Line = (row, step, ruleIds) => {
        const figures = CSV_FIELDS.map((field) => row[field]).join(',');
        const exceeded = hours ? `,${ruleIds ? csvText(ruleIds.join(' ')) : ''}` : '';
        return `${times[step]},${name},${figures},${localTimes[step]}${exceeded}`;
      };
      return { line };
    },
  };
}

function awakeCells(row: ForecastRow, hasOwnScale: boolean): string {
  const cell = (value: number | null, width: number, decimals = 1): string => fixed(value, decimals).padStart(width);
  return (
    `  ${row.onDuty ? 'duty' : 'off '}${cell(row.kss, 7)}${cell(row.kssLow, 7)}-${fixed(row.kssHigh)}` +
    `  ${row.level.padEnd(8)}${cell(100 * (row.chanceKss7 ?? 0), 7, 0)}%` +
    `${cell(row.lapses, 9)}${cell(row.hoursAwake, 9)}${cell(row.sleepDebtHours, 9)}` +
    (hasOwnScale ? cell(row.score, 9, 2) : '')
  );
}

function table(timesMs: readonly number[], { timezone, model, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const times = timesMs.map((timeMs) => local.full(timeMs));
  const { unit } = SCHEDULE_MODELS[model];
  const hasOwnScale = unit !== 'KSS' && unit !== 'lapses';
  const titles = `Time                  State   KSS  80% range  Level     KSS 7+   Lapses  Awake h   Debt h${hasOwnScale ? '    Score' : ''}  Notes\n`;
  const line: Line = (row, step, ruleIds) => {
    let text = times[step] + (row.awake ? awakeCells(row, hasOwnScale) : `  asleep (${row.sleepBasis})`);
    if ((row.inertia ?? 0) >= JUST_WOKEN_KSS) text += '  just woken';
    if (!row.awake && row.onDuty) text += '  on duty';
    if (row.quality !== 'good') text += '  uncertain';
    if (ruleIds) text += `  exceeds ${printable(ruleIds.join(', '))}`;
    return text;
  };
  return {
    header: `KSS runs from 1 (alert) to 9 (fighting sleep). Model: ${model}${hasOwnScale ? ` (score: ${unit})` : ''}. Times are in ${timezone}.\n${hours ? `Hours limits: ${printable(hours.rules.name)}.\n` : ''}`,
    partOf(person, limits) {
      const findings = limits.map((finding) => `${findingLine(finding, local)}\n`);
      return { heading: `\n${printable(nameAndIdOf(person))}\n${findings.join('')}${titles}`, line };
    },
  };
}

const LAYOUTS = { table, csv, json };
export type ForecastFormat = keyof typeof LAYOUTS;

/** The whole forecast, person by person, in chunks of bounded size that are made only when asked for. */
export function* forecastText(
  people: readonly Person[],
  method: Method,
  timesMs: readonly number[],
  format: ForecastFormat,
): Generator<string> {
  const layout = LAYOUTS[format](timesMs, method);
  let chunk = layout.header;
  for (const person of people) {
    const limits = limitsExceeded(person, method, { startMs: timesMs[0] ?? 0, endMs: timesMs.at(-1) ?? 0 });
    const ruleIds = ruleIdsByStep(limits, timesMs);
    const { heading = '', line } = layout.partOf(person, limits);
    chunk += heading;
    let step = 0;
    for (const row of forecastRows(person, method, timesMs)) {
      chunk += `${line(row, step, ruleIds[step])}\n`;
      step++;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
  }
  yield chunk;
}
