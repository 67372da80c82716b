import { type Crew, VALID_FOR_MS } from '../messages/console.js';
import type { HistoryPoint } from '../messages/queries/answers.js';
import { cutTo } from '../models/bands.js';
import { type Interval, MS_PER_MINUTE, MS_PER_SECOND, mergeIntervals } from '../models/time.js';
import type { Database } from './database.js';

const POINT_MS = 5 * MS_PER_MINUTE;
/** A point reaches past its five minutes to the next estimate. */
const LONGEST_POINT_MS = POINT_MS + VALID_FOR_MS;
const COLUMNS = `console, operator, time_ms AS startMs, end_ms AS endMs, peak_ms AS peakMs, level, quality, kss,
  kss_low AS kssLow, kss_high AS kssHigh, roster_kss AS rosterKss, schedule_kss AS scheduleKss,
  check_in_adjustment AS checkInAdjustment`;

type Reading = Omit<Crew['people'][number], 'minutesToHigh' | 'levelCode' | 'shiftEnd'>;

type OpenPoint = HistoryPoint & Pick<Reading, 'reasons'>;

const peakOf = (
  { kss, kssLow, kssHigh, rosterKss, scheduleKss, checkInAdjustment, reasons }: Reading,
  peakMs: number,
) => ({
  peakMs,
  kss,
  kssLow,
  kssHigh,
  rosterKss,
  scheduleKss,
  checkInAdjustment,
  reasons,
});

/** Past estimates, as points of up to five minutes. A change of person, level or quality starts a new one. */
export class History {
  /** The points that are still growing, by console. */
  private readonly open = new Map<string, { timeMs: number; points: OpenPoint[] }>();
  private readonly unsaved = new Set<OpenPoint>();

  constructor(private readonly database: Database) {}

  /** `readings` has one for each person at the console, or one for nobody. */
  add(console: string, timeMs: number, readings: readonly Reading[]): void {
    const last = this.open.get(console);
    if (last?.timeMs === timeMs) return;
    const before = last && timeMs > last.timeMs && timeMs - last.timeMs <= VALID_FOR_MS ? last.points : [];
    for (const point of before) this.unsaved.add(Object.assign(point, { endMs: timeMs }));
    const points = readings.map((reading) => {
      const point = before.find(
        ({ operator, level, quality, startMs }) =>
          operator === reading.operator &&
          level === reading.level &&
          quality === reading.quality &&
          Math.floor(startMs / POINT_MS) === Math.floor(timeMs / POINT_MS),
      );
      if (!point) return this.begin(console, timeMs, reading);
      return (reading.kss ?? 0) > (point.kss ?? 0) ? Object.assign(point, peakOf(reading, timeMs)) : point;
    });
    this.open.set(console, { timeMs, points });
  }

  /** Only updates, so that it cannot bring back what has been erased. */
  save(): void {
    if (this.unsaved.size === 0) return;
    const sql = `UPDATE history SET end_ms = ?, peak_ms = ?, kss = ?, kss_low = ?, kss_high = ?, roster_kss = ?,
      schedule_kss = ?, check_in_adjustment = ?, reasons = ? WHERE console = ? AND time_ms = ? AND operator IS ?`;
    this.database.transaction(() => {
      for (const point of this.unsaved) {
        const peak = Object.values(peakOf(point, point.peakMs));
        this.database.write(sql, point.endMs, ...peak, point.console, point.startMs, point.operator);
      }
    });
    this.unsaved.clear();
  }

  /** The points of one console or one person, cut to `range`, in order. */
  of(key: 'console' | 'operator', id: string, range: Interval): HistoryPoint[] {
    this.save();
    const sql = `SELECT ${COLUMNS} FROM history WHERE ${key} = ? AND time_ms >= ? AND time_ms < ? ORDER BY time_ms`;
    return cutTo(this.database.all<HistoryPoint>(sql, id, range.startMs - LONGEST_POINT_MS, range.endMs), range);
  }

  /** When a console gave estimates, cut to `range`. */
  spellsAt(console: string, range: Interval): Interval[] {
    this.save();
    const sql =
      'SELECT time_ms AS startMs, end_ms AS endMs FROM history WHERE console = ? AND time_ms >= ? AND time_ms < ?';
    return mergeIntervals(
      cutTo(this.database.all<Interval>(sql, console, range.startMs - LONGEST_POINT_MS, range.endMs), range),
    );
  }

  /** As they were published at the point's peak. Null for a point from before reasons were kept. */
  reasonsOf({ console, operator, startMs }: HistoryPoint): string | null {
    const sql = `SELECT reasons FROM history
      WHERE console = ? AND time_ms <= ? AND operator IS ? ORDER BY time_ms DESC LIMIT 1`;
    return this.database.all<{ reasons: string | null }>(sql, console, startMs, operator)[0]?.reasons ?? null;
  }

  peopleIn({ startMs, endMs }: Interval): string[] {
    const sql = `SELECT DISTINCT operator FROM history INDEXED BY history_by_age
      WHERE time_ms >= ? AND time_ms < ? AND operator NOT NULL`;
    return this.database.all<{ operator: string }>(sql, startMs, endMs).map(({ operator }) => operator);
  }

  /** When the latest estimate ended. */
  lastMs(): number | undefined {
    return this.database.all<{ ms: number }>('SELECT end_ms AS ms FROM history ORDER BY time_ms DESC LIMIT 1')[0]?.ms;
  }

  /** Those with a point in `range`, which may since have left the config. */
  consolesIn({ startMs, endMs }: Interval, configured: readonly string[]): string[] {
    // Each step of the recursion is one look-up in the index, where DISTINCT would read every point.
    const sql = `WITH RECURSIVE known(id) AS (
        SELECT min(console) FROM history
        UNION ALL SELECT (SELECT min(console) FROM history WHERE console > id) FROM known WHERE id IS NOT NULL
      ) SELECT id FROM known WHERE EXISTS (SELECT 1 FROM history WHERE console = id AND time_ms >= ? AND time_ms < ?)`;
    return [...new Set([...configured, ...this.database.all<{ id: string }>(sql, startMs, endMs).map(({ id }) => id)])];
  }

  private begin(console: string, startMs: number, reading: Reading): OpenPoint {
    const { operator, level, quality } = reading;
    const endMs = startMs + MS_PER_SECOND;
    const { peakMs, ...values } = peakOf(reading, startMs);
    const row = [console, operator, startMs, endMs, peakMs, level, quality, ...Object.values(values)];
    this.database.write(`INSERT INTO history VALUES (${row.map(() => '?')})`, ...row);
    return { console, operator, startMs, endMs, peakMs, level, quality, ...values };
  }
}
