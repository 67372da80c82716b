import type { Database } from './database.js';

export interface ConsoleRow {
  readonly console: string;
  readonly agent: string | null;
  /** Its name and area, as JSON. */
  readonly details: string | null;
  readonly isRetired: boolean;
}

/** An alarm, an estimate or one person of a crew, filed under whom it concerns so that their erasure finds it. */
export interface Sighting {
  readonly operator: string | null;
  readonly timeMs: number;
  readonly payload: object;
}

export interface Sightings {
  readonly readings: readonly Sighting[];
  readonly alarms: readonly Sighting[];
}

const TABLES = { readings: 'board_readings', alarms: 'board_alarms' } as const;

/** What a board last knew of each console of the site. */
export class BoardStore {
  constructor(private readonly database: Database) {}

  consoles(): ConsoleRow[] {
    const sql = 'SELECT console, agent, details, is_retired AS isRetired FROM board_consoles';
    return this.database.all<ConsoleRow>(sql).map((row) => ({ ...row, isRetired: Boolean(row.isRetired) }));
  }

  sightings(console: string, kind: keyof Sightings): Sighting[] {
    const sql = `SELECT operator, time_ms AS timeMs, payload FROM ${TABLES[kind]} WHERE console = ? ORDER BY place`;
    return this.database
      .all<Omit<Sighting, 'payload'> & { payload: string }>(sql, console)
      .map((row) => ({ ...row, payload: JSON.parse(row.payload) }));
  }

  save({ console, agent, details, isRetired }: ConsoleRow, sightings?: Sightings): void {
    this.remove(console);
    this.database.write('INSERT INTO board_consoles VALUES (?, ?, ?, ?)', console, agent, details, Number(isRetired));
    for (const kind of ['readings', 'alarms'] as const) {
      const sql = `INSERT INTO ${TABLES[kind]} VALUES (?, ?, ?, ?, ?)`;
      for (const [place, { operator, timeMs, payload }] of sightings?.[kind].entries() ?? [])
        this.database.write(sql, console, place, operator, Math.round(timeMs), JSON.stringify(payload));
    }
  }

  remove(console: string): void {
    for (const table of ['board_consoles', ...Object.values(TABLES)])
      this.database.write(`DELETE FROM ${table} WHERE console = ?`, console);
  }
}
