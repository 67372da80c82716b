import { SHORTEST_MAIN_SLEEP_H } from './short-sleep.js';
import type { SleepDay } from './sleep-habits.js';
import { lengthOf, middleOf, type Span, SpanSet, TimeIndex } from './spans.js';

/** Hours after the usual bedtime. */
const NOON_H = 13;
const LONGEST_NAP_H = 4;
/** Sleep that duty has moved or cut short may lie this far from where habit would put it. */
const TIMING_DOUBT_H = 2;

/**
 * A time inside the sleep day that a row speaks for. A sleep whose middle is after 21:00 is the coming night's, and
 * so is a no-sleep row from 18:00. The extra moment keeps a row on the hour clear of rounding.
 */
const filedAtH = (row: Span): number => middleOf(row) + (lengthOf(row) > 0 ? 2 : 5) + 1e-6;

/** What a sleep log says, and on which days it leaves nothing to assume. */
export class SleepLog {
  readonly sleep: SpanSet;
  /** Sleeps and no-sleep rows, in the order of `filedAtH`. */
  private readonly rows: readonly Span[];
  private readonly filed: TimeIndex;

  constructor(
    rows: readonly Span[],
    private readonly duties: SpanSet,
  ) {
    this.sleep = new SpanSet(rows.filter((row) => lengthOf(row) > 0));
    const sleepless = rows.filter((row) => lengthOf(row) === 0);
    this.rows = [...this.sleep.spans(), ...sleepless].sort((a, b) => filedAtH(a) - filedAtH(b));
    this.filed = new TimeIndex(this.rows.map(filedAtH));
  }

  /** The first row that stands for the main sleep of `day`. Without one that sleep is unknown, whatever naps are logged. */
  mainRow(day: SleepDay, predicted: readonly Span[], needH: number): Span | undefined {
    if (this.rows.length === 0) return undefined;
    const [first = 0, end] = [day.startH, day.endH].map((timeH) => this.filed.at(timeH) + 1);
    const mayBeMain = (row: Span): boolean => lengthOf(row) >= SHORTEST_MAIN_SLEEP_H && !this.duties.has(middleOf(row));
    const filedRow = this.rows.slice(first, end).find((row) => {
      const middleH = middleOf(row);
      if (lengthOf(row) === 0 || lengthOf(row) > LONGEST_NAP_H) return true;
      if (predicted.some((sleep) => sleep.startH <= middleH && middleH < sleep.endH)) return true;
      return middleH >= day.startH && middleH < day.startH + NOON_H && mayBeMain(row);
    });
    if (filedRow || predicted.some((sleep) => lengthOf(sleep) > needH - 1e-6)) return filedRow;
    // Taken for a nap, a short sleep would be added to the predicted one, and read better than no report at all.
    const isNear = (row: Span): boolean =>
      predicted.some(({ startH, endH }) => row.startH < endH + TIMING_DOUBT_H && row.endH > startH - TIMING_DOUBT_H);
    return this.rows.slice(Math.max(0, first - 1), end).find((row) => mayBeMain(row) && isNear(row));
  }
}
