import { InputError } from '../../errors.js';
import { parseClockTime } from '../../files/tables/clock-text.js';
import { parseLengthMs, plainNumber, unitMsOf } from '../../files/tables/length-text.js';
import { quoted } from '../../files/tables/problem-list.js';
import type { Row } from '../../files/tables/sheet.js';
import { isBlank, type Table } from '../../files/tables/table.js';
import type { ZoneClock } from '../../files/tables/zone-clock.js';
import { sum } from '../../models/statistics.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import { type Column, EITHER_TITLE } from './shape.js';

/** People round, and forget that the clocks changed. */
const SLACK_MS = MS_PER_HOUR;
const NEAR_MS = 3 * MS_PER_HOUR;
/** These may as well mean the whole time in bed. */
const VAGUE_TITLE = /^(sleep )?(duration|length|hours|time)\b(?! (asleep|slept|of))/i;

/**
 * Gives the part of a row's time in bed that was slept. When the person lay awake is not known, so the sleep is
 * one piece that ends on waking.
 */
export function timeAsleepReader(table: Table<Column>): (row: Row, inBed: Interval, clock: ZoneClock) => Interval {
  const lengthReader = (
    name: Column,
    largestUnitMs: number,
    inOneUnit: readonly Column[] = [name],
  ): ((row: Row) => number | undefined) => {
    const unitMs = unitMsOf(
      table.title(name),
      table.rows.flatMap((row) => inOneUnit.map((each) => table.cell(row, each))),
      largestUnitMs,
    );
    return (row) => {
      const cell = table.cell(row, name);
      const lengthMs = parseLengthMs(cell, unitMs);
      if (lengthMs !== undefined || isBlank(cell)) return lengthMs;
      throw new InputError(
        `${quoted(cell)} under ${quoted(table.title(name))} is no length of time. Write it like 7h 30min.`,
      );
    };
  };
  const stages = ['light', 'deep', 'rem'] as const;
  const stageLengths = stages.map((name) => lengthReader(name, MS_PER_HOUR, stages));
  /** Light sleep is most of a night, so without it the others say little. A night with no stages shows zeros. */
  const stagesMs = (row: Row): number | undefined =>
    table.title('deep') && stageLengths[0]?.(row) ? sum(stageLengths.map((lengthOf) => lengthOf(row) ?? 0)) : undefined;
  const asleepMs = lengthReader('asleep', MS_PER_HOUR);
  const awakeMs = lengthReader('awake', MS_PER_MINUTE);
  const latencyMs = /bed|lights/i.test(table.title('start')) ? lengthReader('latency', MS_PER_MINUTE) : () => undefined;

  /** `direction` leads from the edge into the night. */
  const checkNotClockTime = (row: Row, name: Column, edgeWallMs: number, direction: 1 | -1): void => {
    const [title, cell] = [table.title(name), table.cell(row, name)];
    const time = EITHER_TITLE.test(title) && /^\S+$/.test(title) && cell.includes(':') && parseClockTime(cell);
    if (!time || (((direction * (time.sinceMidnightMs - edgeWallMs)) % MS_PER_DAY) + MS_PER_DAY) % MS_PER_DAY > NEAR_MS)
      return;
    throw new InputError(
      `${quoted(cell)} under ${quoted(title)} could be a time of day or a length. Title the column ${direction > 0 ? 'Fell asleep' : 'Woke up'} or Time ${name}.`,
    );
  };

  return (row, { startMs, endMs }, clock) => {
    checkNotClockTime(row, 'asleep', clock.wallOf(startMs), 1);
    checkNotClockTime(row, 'awake', clock.wallOf(endMs), -1);
    const inBedMs = endMs - startMs;
    const [statedMs, lostMs] = [asleepMs(row), (awakeMs(row) ?? 0) + (latencyMs(row) ?? 0)];
    const efficiency = plainNumber(table.cell(row, 'efficiency').replace(/ ?%$/, '')) ?? 1;
    const efficientMs = inBedMs * (efficiency > 1 ? efficiency / 100 : efficiency);
    const impliedMs = lostMs > 0 ? inBedMs - lostMs : efficiency === 1 ? (stagesMs(row) ?? inBedMs) : efficientMs;
    const sleptMs = VAGUE_TITLE.test(table.title('asleep'))
      ? Math.min(statedMs ?? Infinity, impliedMs)
      : (statedMs ?? impliedMs);
    if (sleptMs < 0 || sleptMs > inBedMs + SLACK_MS) {
      throw new InputError(
        'The time asleep or awake is longer than the time from start to end. Correct it, or give its unit in the title, as in Minutes asleep.',
      );
    }
    // A night without sleep is marked within the night, not at its end.
    if (sleptMs === 0) return { startMs: startMs + inBedMs / 2, endMs: startMs + inBedMs / 2 };
    return { startMs: Math.max(startMs, endMs - Math.round(sleptMs)), endMs };
  };
}
