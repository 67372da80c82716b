import { csvText, fixed, jsonText, printable } from '../files/text.js';
import { formatUtc } from '../files/time-text.js';
import type { HoursFinding } from '../models/hours/check-hours.js';
import { SCHEDULE_MODELS } from '../models/schedule/catalogue.js';
import { type ForecastRow, forecastRows } from '../roster/planning/forecast.js';
import { limitsExceeded, ruleIdsByStep } from '../roster/planning/limits.js';
import { type Method, nameAndIdOf, type Person } from '../roster/planning/person.js';
import { ByteChunks, NumberPieces, Piece, WordPieces } from './byte-chunks.js';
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
  put(out: ByteChunks, row: ForecastRow, step: number): void;
  /** What ends a line, given the rules that are exceeded then. */
  ending(ruleIds: readonly string[]): string;
}

const JUST_WOKEN_KSS = 0.5;

/** Every figure of a row, for the formats that programs read. */
function figures(cell: (field: Field, value: ForecastRow[Field]) => string): { fields: Field[]; put: Layout['put'] } {
  const fields: Field[] = [];
  const textOf = (field: Field): ((value: ForecastRow[Field]) => string) => {
    fields.push(field);
    return (value) => cell(field, value);
  };
  const awake = new WordPieces(textOf('awake'));
  const onDuty = new WordPieces(textOf('onDuty'));
  const kss = new NumberPieces(textOf('kss'));
  const lapses = new NumberPieces(textOf('lapses'));
  const kssLow = new NumberPieces(textOf('kssLow'));
  const kssHigh = new NumberPieces(textOf('kssHigh'));
  const level = new WordPieces(textOf('level'));
  const quality = new WordPieces(textOf('quality'));
  const chanceKss7 = new NumberPieces(textOf('chanceKss7'), 2);
  const inertia = new NumberPieces(textOf('inertia'));
  const hoursAwake = new NumberPieces(textOf('hoursAwake'));
  const sleepDebtHours = new NumberPieces(textOf('sleepDebtHours'));
  const sleepBasis = new WordPieces(textOf('sleepBasis'));
  const score = new NumberPieces(textOf('score'), 3);
  return {
    fields,
    put(out, row) {
      out.put(awake.of(row.awake));
      out.put(onDuty.of(row.onDuty));
      out.put(kss.of(row.kss));
      out.put(lapses.of(row.lapses));
      out.put(kssLow.of(row.kssLow));
      out.put(kssHigh.of(row.kssHigh));
      out.put(level.of(row.level));
      out.put(quality.of(row.quality));
      out.put(chanceKss7.of(row.chanceKss7));
      out.put(inertia.of(row.inertia));
      out.put(hoursAwake.of(row.hoursAwake));
      out.put(sleepDebtHours.of(row.sleepDebtHours));
      out.put(sleepBasis.of(row.sleepBasis));
      out.put(score.of(row.score));
    },
  };
}

const json = (timesMs: readonly number[], { hours }: Method): Layout => ({
  header: '',
  times: timesMs.map((timeMs) => `{"time":"${formatUtc(timeMs)}"`),
  name: ({ operator }) => `,"operator":${jsonText(operator)}`,
  put: figures((field, value) => `,"${field}":${JSON.stringify(value)}`).put,
  ending: (ruleIds) => `${hours ? `,"limitsExceeded":${jsonText(ruleIds)}` : ''}}`,
});

function csv(timesMs: readonly number[], { timezone, hours }: Method): Layout {
  const local = new LocalTime(timezone);
  const localTimes = timesMs.map((timeMs) => new Piece(`,${local.stamp(timeMs)}`));
  const { fields, put } = figures((_, value) => `,${value ?? ''}`);
  return {
    header: `time,operator,${fields.join(',')},localTime${hours ? ',limitsExceeded' : ''}\n`,
    times: timesMs.map((timeMs) => formatUtc(timeMs)),
    name: ({ operator }) => `,${csvText(operator)}`,
    put(out, row, step) {
      put(out, row, step);
      out.put(localTimes[step] as Piece);
    },
    ending: (ruleIds) => (hours ? `,${csvText(ruleIds.join(' '))}` : ''),
  };
}

function tableCells(hasOwnScale: boolean): Layout['put'] {
  const cell = (value: number | null, width: number, decimals = 1): string => fixed(value, decimals).padStart(width);
  const state = new WordPieces((onDuty) => (onDuty ? '  duty' : '  off '));
  const narrow = new NumberPieces((value) => cell(value, 7));
  const wide = new NumberPieces((value) => cell(value, 9));
  const upTo = new NumberPieces((value) => `-${fixed(value)}`);
  const level = new WordPieces((level: string) => `  ${level.padEnd(8)}`);
  const chance = new NumberPieces((value) => `${cell(100 * (value ?? 0), 7, 0)}%`, 2);
  const score = new NumberPieces((value) => cell(value, 9, 2), 3);
  const asleep = new WordPieces((basis) => `  asleep (${basis})`);
  const [justWoken, onDuty, uncertain] = [new Piece('  just woken'), new Piece('  on duty'), new Piece('  uncertain')];
  return (out, row) => {
    if (row.awake) {
      out.put(state.of(row.onDuty));
      out.put(narrow.of(row.kss));
      out.put(narrow.of(row.kssLow));
      out.put(upTo.of(row.kssHigh));
      out.put(level.of(row.level));
      out.put(chance.of(row.chanceKss7));
      out.put(wide.of(row.lapses));
      out.put(wide.of(row.hoursAwake));
      out.put(wide.of(row.sleepDebtHours));
      if (hasOwnScale) out.put(score.of(row.score));
    } else out.put(asleep.of(row.sleepBasis));
    if ((row.inertia ?? 0) >= JUST_WOKEN_KSS) out.put(justWoken);
    if (!row.awake && row.onDuty) out.put(onDuty);
    if (row.quality !== 'good') out.put(uncertain);
  };
}

function table(timesMs: readonly number[], { timezone, model, hours }: Method): Layout {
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
    put: tableCells(hasOwnScale),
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
  const layout = LAYOUTS[format](timesMs, method);
  const times = layout.times.map((time) => new Piece(time));
  const endingOf = (ruleIds: readonly string[]): Piece => new Piece(`${layout.ending(ruleIds)}\n`);
  const plainEnding = endingOf([]);
  const out = new ByteChunks();
  out.put(new Piece(layout.header));
  for (const person of people) {
    const limits = limitsExceeded(person, method, { startMs: timesMs[0] ?? 0, endMs: timesMs.at(-1) ?? 0 });
    const ruleIds = ruleIdsByStep(limits, timesMs);
    const name = new Piece(layout.name(person));
    out.put(new Piece(layout.heading?.(person, limits) ?? ''));
    let step = 0;
    for (const row of forecastRows(person, method, timesMs)) {
      const exceeded = ruleIds[step];
      out.put(times[step] as Piece);
      out.put(name);
      layout.put(out, row, step++);
      out.put(exceeded ? endingOf(exceeded) : plainEnding);
      if (out.isFull) yield out.take();
    }
  }
  yield out.take();
}
