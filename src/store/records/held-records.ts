import type { Database } from '../database.js';
import type { RecordChange } from './record-store.js';

/**
 * A record must shed what is old or erased, or machines would go on handing it back to each other. Under a legal hold
 * what it sheds is put aside on this machine, where `export` finds it.
 */
export function putAside(database: Database, { before, after }: RecordChange): void {
  const shed = {
    checkIns: before.checkIns.filter(({ id }) => !after.checkIns.some((kept) => kept.id === id)),
    observedDuty: before.observedDuty.filter(
      ({ startMs, endMs }) => !after.observedDuty.some((kept) => kept.startMs <= startMs && endMs <= kept.endMs),
    ),
  };
  const timesMs = [...shed.checkIns.map(({ timeMs }) => timeMs), ...shed.observedDuty.map(({ endMs }) => endMs)];
  if (timesMs.length === 0) return;
  database.write(
    'INSERT INTO held_records VALUES (?, ?, ?)',
    after.operator,
    Math.min(...timesMs),
    JSON.stringify(shed),
  );
}
