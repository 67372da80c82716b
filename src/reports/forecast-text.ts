import { csvText, fixed, jsonText, printable } from '../files/text.js';
import { formatUtc } from '../files/time-text.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import { SCHEDULE_MODELS } from '../models/schedule/catalogue.js';
import { type ForecastRow, forecastRows } from '../roster/planning/forecast.js';
import { limitsExceeded, ruleIdsByStep } from '../roster/planning/limits.js';
import { type Method, nameAndIdOf, type Person } from '../roster/planning/person.js';
import { ByteChunks, NumberColumn, type Piece, WordColumn } from './byte-chunks.js';
import { LocalTime } from './local-time.js';
import { findingLine } from './what-if-text.js';

type Field = Exclude<keyof ForecastRow, 'timeMs'>;

/** A year for a thousand people is 17 million lines, so each is put together from pieces that are made only once. */
interface Layout {
  readonly header: string;
  heading?(person: Person, limits: readonly HoursFinding[]): string;
  /** What stands after the time in each of this person's lines. */
  name(person: Person): string;
  readonly times: readonly string[];
  put(row: ForecastRow, step: number): void;
  /** What ends a line, given the rules that are exceeded then. */
  ending(ruleIds: readonly string[]): string;
}

const JUST_WOKEN_KSS = 0.5;

/** Every figure of a row, for the formats that programs read. */
function figures(
  out: ByteChunks,
  cell: (field: Field, value: ForecastRow[Field]) => string,
): { fields: Field[]; put: Layout['put'] } {
  const fields: Field[] = [];
  const textOf = (field: Field): ((value: ForecastRow[Field]) => string) => {
    fields.push(field);
    return (value) => cell(field, value);
  };
  const awake = new WordColumn(out, textOf('awake'));
  const onDuty = new WordColumn(out, textOf('onDuty'));
  const kss = new NumberColumn(out, textOf('kss'));
  const lapses = new NumberColumn(out, textOf('lapses'));
  const kssLow = new NumberColumn(out, textOf('kssLow'));
  const kssHigh = new NumberColumn(out, textOf('kssHigh'));
  const level = new WordColumn(out, textOf('level'));
  const quality = new WordColumn(out, textOf('quality'));
  const chanceKss7 = new NumberColumn(out, textOf('chanceKss7'), 2);
  const inertia = new NumberColumn(out, textOf('inertia'));
  const hoursAwake = new NumberColumn(out, textOf('hoursAwake'));
  const sleepDebtHours = new NumberColumn(out, textOf('sleepDebtHours'));
  const sleepBasis = new WordColumn(out, textOf('sleepBasis'));
  const score = new NumberColumn(out, textOf('score'), 3);
  return {
    fields,
    put(row) {
      awake.put(row.awake);
      onDuty.put(row.onDuty);
      kss.put(row.kss);
      lapses.put(row.lapses);
      kssLow.put(row.kssLow);
      kssHigh.put(row.kssHigh);
      level.put(row.level);
      quality.put(row.quality);
      chanceKss7.put(row.chanceKss7);
      inertia.put(row.inertia);
      hoursAwake.put(row.hoursAwake);
      sleepDebtHours.put(row.sleepDebtHours);
      sleepBasis.put(row.sleepBasis);
      score.put(row.score);
    },
  };
}

const json = (out: ByteChunks, timesMs: readonly number[], { hours }: Method): Layout => ({
  header: '',
  times: timesMs.map((timeMs) => `{"time":"${formatUtc(timeMs)}"`),
  name: ({ operator }) => `,"operator":${jsonText(operator)}`,
  put: figures(out, (field, value) => `,"${field}":${JSON.stringify(value)}`).put,
  ending: (ruleIds) => `${hours ? `,"limitsExceeded":${jsonText(ruleIds)}` : ''}}`,
});

function csv(out: ByteChunks, timesMs: readonly number[], { timezone, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const localTimes = timesMs.map((timeMs) => out.piece(`,${local.stamp(timeMs)}`));
  const { fields, put } = figures(out, (_, value) => `,${value ?? ''}`);
  return {
    header: `time,operator,${fields.join(',')},localTime${hours ? ',limitsExceeded' : ''}\n`,
    times: timesMs.map((timeMs) => formatUtc(timeMs)),
    name: ({ operator }) => `,${csvText(operator)}`,
    put(row, step) {
      put(row, step);
      out.put(localTimes[step] as Piece);
    },
    ending: (ruleIds) => (hours ? `,${csvText(ruleIds.join(' '))}` : ''),
  };
}

function tableCells(out: ByteChunks, hasOwnScale: boolean): Layout['put'] {
  const cell = (value: number | null, width: number, decimals = 1): string => fixed(value, decimals).padStart(width);
  const state = new WordColumn(out, (onDuty) => (onDuty ? '  duty' : '  off '));
  const narrow = new NumberColumn(out, (value) => cell(value, 7));
  const wide = new NumberColumn(out, (value) => cell(value, 9));
  const upTo = new NumberColumn(out, (value) => `-${fixed(value)}`);
  const level = new WordColumn(out, (level: string) => `  ${level.padEnd(8)}`);
  const chance = new NumberColumn(out, (value) => `${cell(100 * (value ?? 0), 7, 0)}%`, 2);
  const score = new NumberColumn(out, (value) => cell(value, 9, 2), 3);
  const asleep = new WordColumn(out, (basis) => `  asleep (${basis})`);
  const [justWoken, onDuty, uncertain] = [out.piece('  just woken'), out.piece('  on duty'), out.piece('  uncertain')];
  return (row) => {
    if (row.awake) {
      state.put(row.onDuty);
      narrow.put(row.kss);
      narrow.put(row.kssLow);
      upTo.put(row.kssHigh);
      level.put(row.level);
      chance.put(row.chanceKss7);
      wide.put(row.lapses);
      wide.put(row.hoursAwake);
      wide.put(row.sleepDebtHours);
      if (hasOwnScale) score.put(row.score);
    } else asleep.put(row.sleepBasis);
    if ((row.inertia ?? 0) >= JUST_WOKEN_KSS) out.put(justWoken);
    if (!row.awake && row.onDuty) out.put(onDuty);
    if (row.quality !== 'good') out.put(uncertain);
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
    put: tableCells(out, hasOwnScale),
    ending: (ruleIds) => (ruleIds.length > 0 ? `  exceeds ${printable(ruleIds.join(', '))}` : ''),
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
): Generator<Buffer> {
  const out = new ByteChunks();
  const layout = LAYOUTS[format](out, timesMs, method);
  const times = layout.times.map((time) => out.piece(time));
  const endings = new WordColumn(out, (ruleIds: string) => `${layout.ending(JSON.parse(ruleIds))}\n`);
  out.put(out.piece(layout.header));
  for (const person of people) {
    const limits = limitsExceeded(person, method, { startMs: timesMs[0] ?? 0, endMs: timesMs.at(-1) ?? 0 });
    const ruleIds = ruleIdsByStep(limits, timesMs);
    const name = out.piece(layout.name(person));
    out.put(out.piece(layout.heading?.(person, limits) ?? ''));
    let step = 0;
    for (const row of forecastRows(person, method, timesMs)) {
      out.put(times[step] as Piece);
      out.put(name);
      layout.put(row, step);
      endings.put(ruleIds[step] ? JSON.stringify(ruleIds[step]) : '[]');
      step++;
      if (out.isFull) yield out.take();
    }
  }
  yield out.take();
}
