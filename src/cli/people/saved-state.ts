import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { BoardConfig } from '../../config/board-config.js';
import type { Database } from '../../store/database.js';
import { namesFor } from '../../store/records/gather-rows.js';
import { RecordStore } from '../../store/records/record-store.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { type StatePlaces, withdrawalsDirOf } from '../../store/records/withdrawal-files.js';

type Copies = readonly [Database, ...Database[]];

/** A board that was started with an agent's config keeps a state of its own beside the agent's. */
export const statesOf = (config: BoardConfig): StatePlaces[] =>
  [config.stateDir, ...[join(config.stateDir, 'board')].filter(existsSync)].map((stateDir) => ({
    stateDir,
    withdrawalsDir: withdrawalsDirOf(config),
  }));

/** Works on throwaway copies of this machine's state, so that whatever is running is left alone. */
export async function withCopies<Result>(
  config: BoardConfig,
  use: (copies: Copies) => Result,
): Promise<Awaited<Result>> {
  const copies = statesOf(config).map((state) => copyOfState({ ...config, ...state }));
  try {
    return await use(copies as [Database, ...Database[]]);
  } finally {
    for (const copy of copies) copy.close();
  }
}

/** The records of all the copies, gathered into the first. */
export function gatheredRecords([first, ...others]: Copies, config: BoardConfig): RecordStore {
  const records = recordsIn(first, config);
  for (const record of others.flatMap((other) => recordsIn(other, config).all())) records.merge(record);
  return records;
}

export const recordsIn = (database: Database, { retention, operators }: BoardConfig): RecordStore =>
  new RecordStore(
    database,
    { keepCheckInsMs: retention.checkIns, keepDutyMs: retention.duty },
    namesFor(database, { operators }),
  );
