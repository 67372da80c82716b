import { csvText, fixed, jsonText, printable } from '../files/text.js';
import { formatUtc } from '../files/time-text.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import { SCHEDULE_MODELS } from '../models/schedule/catalogue.js';
import { type ForecastColumns, type ForecastField, forecastBlocks, periodOf } from '../roster/planning/forecast.js';
import { limitsExceeded, ruleIdsByStep } from '../roster/planning/limits.js';
import { type Method, nameAndIdOf, type Person } from '../roster/planning/person.js';
import { ByteChunks, type Cells, numberCells, wordCells } from './byte-chunks.js';
import { LocalTime } from './local-time.js';
import { findingLine } from './what-if-text.js';

/** A year for a thousand people is 17 million lines, so each is put together from pieces that are made only once. */
interface Layout {
  readonly header: string;
  heading?(person: Person, limits: readonly HoursFinding[]): string;
  /** What stands after the time in each of this person's lines. */
  name(person: Person): string;
  readonly times: readonly string[];
  cells(columns: ForecastColumns, first: number, end: number): void;
  /** What ends a line, given the rules that are exceeded then. */
  ending(ruleIds: readonly string[]): string;
}

const JUST_WOKEN_KSS = 0.5;

/** Every figure of a row, for the formats that programs read, with the decimals of those that are numbers. */
const FIGURES: Record<ForecastField, number | 'word'> = {
  awake: 'word',
  onDuty: 'word',
  kss: 1,
  lapses: 1,
  kssLow: 1,
  kssHigh: 1,
  level: 'word',
  quality: 'word',
  chanceKss7: 2,
  inertia: 1,
  hoursAwake: 1,
  sleepDebtHours: 1,
  sleepBasis: 'word',
  score: 3,
};
const FIELDS = Object.keys(FIGURES) as ForecastField[];

function figures(
  out: ByteChunks,
  cell: (field: ForecastField, value: unknown) => string,
): (columns: ForecastColumns) => void {
  const cells = FIELDS.map((field) => {
    const decimals = FIGURES[field];
    const text = (value: unknown): string => cell(field, value);
    return (decimals === 'word' ? wordCells(out, text) : numberCells(out, text, decimals)) as Cells<unknown>;
  });
  return (columns) => {
    for (const [index, field] of FIELDS.entries()) cells[index]!(columns[field]);
  };
}

const json = (out: ByteChunks, timesMs: readonly number[], { hours }: Method): Layout => ({
  header: '',
  times: timesMs.map((timeMs) => `{"time":"${formatUtc(timeMs)}"`),
  name: ({ operator }) => `,"operator":${jsonText(operator)}`,
  cells: figures(out, (field, value) => `,"${field}":${JSON.stringify(value)}`),
  ending: (ruleIds) => `${hours ? `,"limitsExceeded":${jsonText(ruleIds)}` : ''}}`,
});

function csv(out: ByteChunks, timesMs: readonly number[], { timezone, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const localTimes = Int32Array.from(timesMs, (timeMs) => out.piece(`,${local.stamp(timeMs)}`));
  const cells = figures(out, (_, value) => `,${Number.isNaN(value) ? '' : value}`);
  return {
    header: `time,operator,${FIELDS.join(',')},localTime${hours ? ',limitsExceeded' : ''}\n`,
    times: timesMs.map((timeMs) => formatUtc(timeMs)),
    name: ({ operator }) => `,${csvText(operator)}`,
    cells(columns, first, end) {
      cells(columns);
      out.put(localTimes.subarray(first, end));
    },
    ending: (ruleIds) => (hours ? `,${csvText(ruleIds.join(' '))}` : ''),
  };
}

function tableCells(out: ByteChunks, hasOwnScale: boolean): Layout['cells'] {
  const words = wordCells(out, (text: string) => text);
  const numbers = (text: (value: number) => string, decimals?: number): Cells<number> =>
    numberCells(out, (value) => (Number.isNaN(value) ? '' : text(value)), decimals);
  const narrow = numbers((value) => fixed(value).padStart(7));
  const wide = numbers((value) => fixed(value).padStart(9));
  const upTo = numbers((value) => `-${fixed(value)}`);
  const chance = numbers((value) => `${fixed(100 * value, 0).padStart(7)}%`, 2);
  const score = numbers((value) => fixed(value, 2).padStart(9), 3);
  const justWoken = numbers((value) => (value >= JUST_WOKEN_KSS ? '  just woken' : ''));
  const level = wordCells(out, (level: string) => level && `  ${level.padEnd(8)}`);
  const noLapses = fixed(null).padStart(9);
  const asleep = { assumed: '  asleep (assumed)', reported: '  asleep (reported)' };
  return (columns) => {
    const { awake, onDuty, sleepBasis, lapses } = columns;
    words(awake.map((isAwake, at) => (isAwake ? (onDuty[at] ? '  duty' : '  off ') : asleep[sleepBasis[at]!])));
    narrow(columns.kss);
    narrow(columns.kssLow);
    upTo(columns.kssHigh);
    level(columns.level.map((name, at) => (awake[at] ? name : '')));
    chance(columns.chanceKss7);
    if (lapses.every(Number.isNaN)) words(awake.map((isAwake) => (isAwake ? noLapses : '')));
    else wide(lapses);
    wide(columns.hoursAwake);
    wide(columns.sleepDebtHours.map((hours, at) => (awake[at] ? hours : Number.NaN)));
    if (hasOwnScale) score(columns.score);
    justWoken(columns.inertia);
    words(onDuty.map((isOn, at) => (isOn && !awake[at] ? '  on duty' : '')));
    words(columns.quality.map((quality) => (quality === 'good' ? '' : '  uncertain')));
  };
}

function table(out: ByteChunks, timesMs: readonly number[], { timezone, model, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const { unit } = SCHEDULE_MODELS[model];
  const hasOwnScale = unit !== 'KSS' && unit !== 'lapses';
  const titles = `Time                  State   KSS  80% range  Level     KSS 7+   Lapses  Awake h   Debt h${hasOwnScale ? '    Score' : ''}  Notes\n`;
  return {
    header: `KSS runs from 1 (alert) to 9 (fighting sleep). Model: ${model}${hasOwnScale ? ` (score: ${unit})` : ''}. Times are in ${timezone}.\n${hours ? `Hours limits: ${printable(hours.rules.name)}.\n` : ''}`,
    heading(person, limits) {
      const findings = limits.map((finding) => `${findingLine(finding, local)}\n`);
      return `\n${printable(nameAndIdOf(person))}\n${findings.join('')}${titles}`;
    },
    times: timesMs.map((timeMs) => local.full(timeMs)),
    name: () => '',
    cells: tableCells(out, hasOwnScale),
    ending: (ruleIds) => (ruleIds.length > 0 ? `  exceeds ${printable(ruleIds.join(', '))}` : ''),
  };
}

const LAYOUTS = { table, csv, json };
export type ForecastFormat = keyof typeof LAYOUTS;

/** The whole forecast, person by person, in chunks that are made when asked for. Each is written over by the next. */
export function* forecastText(
  people: readonly Person[],
  method: Method,
  timesMs: readonly number[],
  format: ForecastFormat,
): Generator<string | Buffer> {
  const out = new ByteChunks();
  const layout = LAYOUTS[format](out, timesMs, method);
  const times = Int32Array.from(layout.times, (time) => out.piece(time));
  const endings = wordCells(out, (ruleIds?: string) => `${layout.ending(JSON.parse(ruleIds ?? '[]'))}\n`);
  yield layout.header;
  for (const person of people) {
    const limits = limitsExceeded(person, method, periodOf(timesMs));
    const ruleIds = ruleIdsByStep(limits, timesMs).map((ids) => ids && JSON.stringify(ids));
    const name = out.piece(layout.name(person));
    if (layout.heading) yield layout.heading(person, limits);
    for (const { first, end, columns } of forecastBlocks(person, method, timesMs)) {
      out.put(times.subarray(first, end));
      out.put(new Array<number>(end - first).fill(name));
      layout.cells(columns, first, end);
      endings(ruleIds.slice(first, end));
      yield out.lines(end - first);
    }
  }
}
