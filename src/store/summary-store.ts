import type { AlarmEpisode, DutySummary } from '../messages/queries/report.js';
import type { Interval } from '../models/time.js';
import type { Database } from './database.js';

interface Row {
  readonly operator: string;
  readonly record: string;
}

/** A change of id moves the column, and not what is inside the record. */
const parsed = <Item>({ operator, record }: Row): Item => ({ ...JSON.parse(record), operator });

const TOUCHING = 'end_ms > ? AND start_ms < ?';
const UNSETTLED = 'operator = ? AND (NOT is_settled OR end_ms > ?)';

/** The long-term record: each shift, each person's alarms, and when each console was giving estimates. */
export class SummaryStore {
  constructor(private readonly database: Database) {}

  /** The time that has been summarised and is still kept. Undefined before the first time. */
  span(): Interval | undefined {
    return this.database.all<Interval>('SELECT start_ms AS startMs, end_ms AS endMs FROM summarised')[0];
  }

  saveSpan({ startMs, endMs }: Interval): void {
    this.database.write('REPLACE INTO summarised VALUES (?, ?, ?)', 1, startMs, endMs);
  }

  /** The earliest sign that the agent was watching someone. */
  firstTraceMs(afterMs: number): number | undefined {
    const firstIn = (table: string, time: string): string =>
      `SELECT * FROM (SELECT ${time} AS ms FROM ${table} WHERE ${time} > ?1 AND operator NOT NULL ORDER BY 1 LIMIT 1)`;
    const firsts = [
      firstIn('history', 'time_ms'),
      firstIn('action_log', 'time_ms'),
      firstIn('sign_ins', 'start_ms'),
      firstIn('presence', 'start_ms'),
    ];
    const sql = `SELECT min(ms) AS ms FROM (${firsts.join(' UNION ALL ')})`;
    return this.database.all<{ ms: number | null }>(sql, afterMs)[0]?.ms ?? undefined;
  }

  /** Those that only a supervisor's late entry can change. */
  settled({ startMs, endMs }: Interval, operator?: string): DutySummary[] {
    const sql = `SELECT operator, record FROM shift_summaries
      WHERE is_settled AND ${TOUCHING} ${operator === undefined ? '' : 'AND operator = ?'}`;
    return this.database
      .all<Row>(sql, startMs, endMs, ...(operator === undefined ? [] : [operator]))
      .map(parsed<DutySummary>);
  }

  /** With any that end after `reopenedMs`. */
  unsettled(operator: string, reopenedMs: number): DutySummary[] {
    const sql = `SELECT operator, record FROM shift_summaries WHERE ${UNSETTLED}`;
    return this.database.all<Row>(sql, operator, reopenedMs).map(parsed<DutySummary>);
  }

  /** With a summary that is unsettled, or ends after `timeMs`. */
  peopleSince(timeMs: number): string[] {
    const sql = 'SELECT DISTINCT operator FROM shift_summaries WHERE NOT is_settled OR end_ms > ?';
    return this.database.all<{ operator: string }>(sql, timeMs).map(({ operator }) => operator);
  }

  /** Takes the place of the person's unsettled summaries. */
  replace(operator: string, reopenedMs: number, summaries: readonly DutySummary[], settledBeforeMs: number): void {
    const { database } = this;
    database.write(`DELETE FROM shift_summaries WHERE ${UNSETTLED}`, operator, reopenedMs);
    for (const { operator: _, ...summary } of summaries) {
      const { startMs, endMs } = summary;
      const row = [operator, startMs, endMs, Number(endMs <= settledBeforeMs), JSON.stringify(summary)];
      database.write('INSERT OR IGNORE INTO shift_summaries VALUES (?, ?, ?, ?, ?)', ...row);
    }
  }

  alarms({ startMs, endMs }: Interval): AlarmEpisode[] {
    const sql = `SELECT operator, record FROM shift_alarms WHERE (record ->> 'endedMs' IS NULL OR end_ms >= ?) AND start_ms < ?`;
    return this.database.all<Row>(sql, startMs, endMs).map(parsed<AlarmEpisode>);
  }

  saveAlarm({ operator, ...episode }: AlarmEpisode, nowMs: number): void {
    const row = [operator, episode.raisedMs, episode.endedMs ?? nowMs, episode.type, JSON.stringify(episode)];
    this.database.write('REPLACE INTO shift_alarms VALUES (?, ?, ?, ?, ?)', ...row);
  }

  uptime(console: string, { startMs, endMs }: Interval): Interval[] {
    const sql = `SELECT start_ms AS startMs, end_ms AS endMs FROM console_uptime WHERE console = ? AND ${TOUCHING}`;
    return this.database.all(sql, console, startMs, endMs);
  }

  saveUptime(console: string, { startMs, endMs }: Interval): void {
    this.database.write('REPLACE INTO console_uptime VALUES (?, ?, ?)', console, startMs, endMs);
  }

  consolesIn({ startMs, endMs }: Interval): string[] {
    const sql = `SELECT DISTINCT console FROM console_uptime WHERE ${TOUCHING}`;
    return this.database.all<{ console: string }>(sql, startMs, endMs).map(({ console }) => console);
  }

  /** Retention deletes the personal rows. These name nobody, and stay for as long as any of those. */
  forgetBefore(timeMs: number): void {
    const oldest = 'min(?1, coalesce((SELECT min(start_ms) FROM shift_summaries), ?1))';
    this.database.write(`DELETE FROM console_uptime WHERE end_ms < ${oldest}`, timeMs);
    this.database.write('UPDATE summarised SET start_ms = min(end_ms, max(start_ms, ?))', timeMs);
  }
}
