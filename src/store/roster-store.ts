import { byStart } from '../models/bands.js';
import type { Interval } from '../models/time.js';
import type { Absence, Roster, Shift } from '../roster/roster.js';
import type { Database, SqlValue } from './database.js';

type ShiftRow = [operator: string, console: string | null, timezone: string | null, startMs: number, endMs: number];

const SHIFTS_A_WRITE = 50;

const TABLES = [
  'rostered_shifts',
  'rostered_absences',
  'rostered_operators',
  'rostered_people',
  'open_shifts',
  'roster_coverage',
];

/** The last good roster, with the shifts already worked under earlier ones. */
export class RosterStore {
  constructor(private readonly database: Database) {}

  read(): Roster | undefined {
    const [coverage] = this.database.all<Interval>('SELECT start_ms AS startMs, end_ms AS endMs FROM roster_coverage');
    if (!coverage) return undefined;
    // As one text, which takes a fraction of the time and memory of a year's rows.
    const [all] = this.database.all<{ json: string }>(
      'SELECT json_group_array(json_array(operator, console, timezone, start_ms, end_ms)) AS json FROM rostered_shifts',
    );
    const shifts = (JSON.parse(all?.json ?? '[]') as ShiftRow[])
      .map(([operator, console, timezone, startMs, endMs]): Shift => {
        return { operator, console: console ?? undefined, timezone: timezone ?? undefined, startMs, endMs };
      })
      .sort(byStart);
    const operators = this.database.all<{ operator: string; isNew: number }>(
      'SELECT operator, is_new AS isNew FROM rostered_operators',
    );
    const newcomers = operators.filter(({ isNew }) => isNew).map(({ operator }) => operator);
    const absences = this.database.all<Absence>(
      'SELECT operator, kind, start_ms AS startMs, end_ms AS endMs FROM rostered_absences ORDER BY start_ms',
    );
    const openShifts = this.database
      .all<Interval & { console: string | null }>(
        'SELECT console, start_ms AS startMs, end_ms AS endMs FROM open_shifts ORDER BY start_ms',
      )
      .map(({ console, startMs, endMs }) => ({ startMs, endMs, console: console ?? undefined }));
    const people = this.database
      .all<{ id: string; details: string }>('SELECT operator AS id, details FROM rostered_people')
      .map(({ id, details }) => ({ id, ...JSON.parse(details) }));
    return {
      shifts,
      absences,
      openShifts,
      people,
      coverage,
      operators: operators.map(({ operator }) => operator),
      newcomers,
      warnings: [],
    };
  }

  save({ shifts, absences = [], openShifts = [], people = [], operators, newcomers = [], coverage }: Roster): void {
    const { database } = this;
    database.transaction(() => {
      for (const table of TABLES) database.write(`DELETE FROM ${table}`);
      for (let first = 0; first < shifts.length; first += SHIFTS_A_WRITE) {
        const batch = shifts.slice(first, first + SHIFTS_A_WRITE);
        const values: SqlValue[] = [];
        for (const { operator, console = null, timezone = null, startMs, endMs } of batch)
          values.push(operator, console, timezone, startMs, endMs);
        database.write(`INSERT INTO rostered_shifts VALUES ${batch.map(() => '(?, ?, ?, ?, ?)')}`, ...values);
      }
      for (const { operator, kind, startMs, endMs } of absences)
        database.write('INSERT INTO rostered_absences VALUES (?, ?, ?, ?)', operator, kind, startMs, endMs);
      for (const { console = null, startMs, endMs } of openShifts)
        database.write('INSERT INTO open_shifts VALUES (?, ?, ?)', console, startMs, endMs);
      for (const { id, ...details } of people)
        database.write('INSERT INTO rostered_people VALUES (?, ?)', id, JSON.stringify(details));
      for (const operator of operators)
        database.write('INSERT INTO rostered_operators VALUES (?, ?)', operator, Number(newcomers.includes(operator)));
      database.write('INSERT INTO roster_coverage VALUES (?, ?)', coverage.startMs, coverage.endMs);
    });
  }
}
