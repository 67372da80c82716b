import type { Database } from './database.js';

export interface ActionEntry {
  readonly timeMs: number;
  readonly console: string;
  /** The person whom it concerns. */
  readonly operator: string | null;
  readonly kind: 'alarm' | 'command';
  readonly entry: object;
}

/** Every alarm transition and every command, obeyed or not, in the order that they happened. */
export class ActionLog {
  constructor(private readonly database: Database) {}

  add({ timeMs, console, operator, kind, entry }: ActionEntry): void {
    const sql = 'INSERT INTO action_log (time_ms, console, operator, kind, entry) VALUES (?, ?, ?, ?, ?)';
    this.database.write(sql, timeMs, console, operator, kind, JSON.stringify(entry));
  }

  hasAcceptedCommand(console: string, id: string, sinceMs: number): boolean {
    const sql = `SELECT 1 FROM action_log
      WHERE time_ms >= ? AND console = ? AND kind = 'command' AND entry ->> 'id' = ? AND entry ->> 'accepted'`;
    return this.database.all(sql, sinceMs, console, id).length > 0;
  }

  hasAlarm(console: string, alarm: string, sinceMs: number): boolean {
    const sql = `SELECT 1 FROM action_log
      WHERE time_ms >= ? AND console = ? AND kind = 'alarm' AND entry ->> 'alarm' = ? LIMIT 1`;
    return this.database.all(sql, sinceMs, console, alarm).length > 0;
  }

  *since(timeMs: number): Generator<ActionEntry> {
    const sql =
      'SELECT time_ms AS timeMs, console, operator, kind, entry FROM action_log WHERE time_ms >= ? ORDER BY sequence';
    for (const row of this.database.iterate<Omit<ActionEntry, 'entry'> & { entry: string }>(sql, timeMs)) {
      yield { ...row, entry: JSON.parse(row.entry) };
    }
  }
}
