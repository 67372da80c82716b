import type { LogSettings } from '../config/roster-schema.js';
import { InputError } from '../errors.js';
import { fileProblem, quoted } from '../files/tables/problem-list.js';
import type { Row } from '../files/tables/sheet.js';
import { daysToEnd, hoursOn, type NightsFiledUnder } from '../files/tables/shift-hours.js';
import { isBlank, type Table } from '../files/tables/table.js';
import { TimeCells } from '../files/tables/time-cells.js';
import type { ZoneClock } from '../files/tables/zone-clock.js';
import type { ZoneNames } from '../files/tables/zone-names.js';
import { without } from '../models/bands.js';
import { type Interval, MS_PER_HOUR, mergeIntervals } from '../models/time.js';
import { type LogContext, type RowReader, readLog } from './read-log.js';
import { rowInterval, TIME_COLUMNS } from './row-interval.js';
import { diaryDateChecker, filingOf, WHICH_DAY } from './sleep/night-dates.js';
import { type Column, checkUnreadTitles, isDeleted, SLEEP_SHAPE } from './sleep/shape.js';
import { stageNamed } from './sleep/stages.js';
import { timeAsleepReader } from './sleep/time-asleep.js';

const MAX_SLEEP_HOURS = 20;

interface Entry extends Interval {
  readonly stage: ReturnType<typeof stageNamed>;
}

function sleepIn(times: TimeCells<Column>, row: Row, clock: ZoneClock, filedUnder?: NightsFiledUnder): Interval {
  const start = times.written(row, 'start', 'date');
  const end = times.written(row, 'end', 'endDate');
  const isSleepless =
    start.time?.sinceMidnightMs === end.time?.sinceMidnightMs &&
    start.time?.offsetMs === end.time?.offsetMs &&
    (end.dayMs ?? start.dayMs) === start.dayMs;
  if (isSleepless && start.dayMs !== undefined && start.time) {
    // It marks a night, so an hour's doubt about the clocks does not matter.
    const wallMs = start.dayMs + start.time.sinceMidnightMs;
    const timeMs =
      start.time.offsetMs === undefined
        ? (start.time.clock ?? clock).lenientMomentOf(wallMs)
        : wallMs - start.time.offsetMs;
    return { startMs: timeMs, endMs: timeMs };
  }
  const sleep =
    start.dayMs === undefined && end.dayMs !== undefined && start.time && end.time
      ? hoursOn(end.dayMs, { start: start.time, end: end.time }, clock, 'end')
      : rowInterval(times, row, clock, filedUnder);
  const hours = (sleep.endMs - sleep.startMs) / MS_PER_HOUR;
  if (hours < 0)
    throw new InputError("The sleep ends before it starts. After midnight, give the end the next day's date.");
  if (hours <= MAX_SLEEP_HOURS) return sleep;
  throw new InputError(
    `The sleep lasts ${Math.round(hours)} h, over the limit of ${MAX_SLEEP_HOURS} h. Check its dates.`,
  );
}

function entryReader(table: Table<Column>, settings: LogSettings, zones: ZoneNames): RowReader<Entry> {
  const times = new TimeCells(table, TIME_COLUMNS, settings.dateOrder, zones);
  checkUnreadTitles(table, settings.file);
  const checkDate = diaryDateChecker();
  const timeAsleep = timeAsleepReader(table);
  let filedUnder = settings.nightsFiledUnder;
  return (row, clock, operator) => {
    if (isDeleted(table.cell(row, 'deleted'))) return undefined;
    const cells = [table.cell(row, 'start'), table.cell(row, 'end')];
    if (cells.every(isBlank) && cells.join('') + table.cell(row, 'date') !== '') return undefined;
    const stageText = table.cell(row, 'stage');
    const stage = stageNamed(stageText);
    if (!stage && !isBlank(stageText)) {
      throw new InputError(
        `It is not clear whether ${quoted(stageText)} is sleep. Write asleep, awake or in bed, or list ${quoted(table.title('stage'))} under sleepLog.ignoreColumns in the config.`,
      );
    }
    const [start, end] = [times.written(row, 'start'), times.written(row, 'end', 'endDate')];
    const isDiary = start.dayMs === undefined && end.dayMs === undefined;
    if (isDiary) filedUnder ??= filingOf(table, times);
    if (isDiary && !filedUnder && start.time && end.time && daysToEnd({ start: start.time, end: end.time }) > 0) {
      throw fileProblem(settings.file, WHICH_DAY, row.line);
    }
    const inBed = sleepIn(times, row, clock, filedUnder);
    if (isDiary && stage !== 'awake') checkDate(operator, times.written(row, 'date').dayMs ?? 0, inBed);
    const isWhole = stage === 'awake' || inBed.startMs === inBed.endMs;
    return { ...(isWhole ? inBed : timeAsleep(row, inBed, clock)), stage };
  };
}

function sleepAmong(entries: readonly Entry[]): Interval[] {
  const inStage = (wanted: Entry['stage']): Entry[] => entries.filter(({ stage }) => stage === wanted);
  const measured = inStage('asleep');
  // Time in bed stands for sleep only where nothing better was measured.
  const inBed = measured.length > 0 ? [] : inStage('in bed');
  const sleeps = mergeIntervals([...measured, ...inBed, ...inStage(undefined)]);
  const sleepless = sleeps.filter(({ startMs, endMs }) => startMs === endMs);
  return [...without(sleeps, inStage('awake')), ...sleepless].sort((a, b) => a.startMs - b.startMs);
}

/** Each operator's reported sleeps, sorted and without overlaps. One with equal start and end is a night without sleep. */
export async function readSleepLog(
  settings: LogSettings,
  context: LogContext,
): Promise<ReadonlyMap<string, readonly Interval[]>> {
  const log = await readLog<Column, Entry>(settings, context, SLEEP_SHAPE, entryReader);
  return new Map([...log].map(([operator, entries]) => [operator, sleepAmong(entries)]));
}
