import { holdOn, type LegalHolds } from '../../config/legal-hold-schema.js';
import { messageOf } from '../../errors.js';
import { CONSENT_KINDS, type ConsentKind, lastWithdrawalMs, type OperatorRecord } from '../../messages/record.js';
import type { Names } from '../../models/names.js';
import type { Database } from '../database.js';
import { deleteRows, OWN_ROWS, personalTables } from './personal-tables.js';
import type { RecordStore } from './record-store.js';

/** An erasure, or a withdrawal of consent. */
export interface Removal {
  readonly operator: string;
  readonly scope: 'all' | ConsentKind;
  readonly askedAtMs: number;
}

export function removalsIn({ operator, erasedAtMs, voiceConsent, cameraConsent }: OperatorRecord): Removal[] {
  const times = [
    ['all', erasedAtMs ?? undefined],
    ['voice', lastWithdrawalMs(voiceConsent)],
    ['camera', lastWithdrawalMs(cameraConsent)],
  ] as const;
  return times.flatMap(([scope, askedAtMs]) => (askedAtMs === undefined ? [] : { operator, scope, askedAtMs }));
}

/** The scopes that one change of a record asks for, so that what is held in memory can go too. */
export const scopesAskedBy = ({ before, after }: Record<'before' | 'after', OperatorRecord>): Removal['scope'][] =>
  removalsIn(after)
    .filter(
      ({ scope, askedAtMs }) => !removalsIn(before).some((old) => old.scope === scope && old.askedAtMs >= askedAtMs),
    )
    .map(({ scope }) => scope);

/** Under any spelling, as the rows were deleted: a second time would take what has been gathered since. */
export const isCarriedOut = (database: Database, { operator, scope, askedAtMs }: Removal): boolean =>
  database.all(`SELECT 1 FROM removals ${OWN_ROWS} AND scope = ? AND asked_at_ms >= ?`, operator, scope, askedAtMs)
    .length > 0;

/** Once for each id that the person goes by, since rows may be under any of them. */
export const removalsOf = (record: OperatorRecord, names: Names): Removal[] =>
  names.idsOf(record.operator).flatMap((operator) => removalsIn({ ...record, operator }));

/** Under a legal hold an erasure waits. Meanwhile it counts as a withdrawal, which no hold stops. */
export const owedRemovals = (database: Database, records: RecordStore, holds: LegalHolds = []): Removal[] =>
  records
    .all()
    .flatMap((record) => removalsOf(record, records.names))
    .filter((removal) => !isCarriedOut(database, removal))
    .flatMap((removal) =>
      removal.scope === 'all' && holdOn(holds, records.names, removal.operator)
        ? CONSENT_KINDS.map((scope) => ({ ...removal, scope }))
        : removal,
    )
    .filter((removal) => !isCarriedOut(database, removal));

/**
 * Deletes all of each person's rows in that scope, later ones too: what was derived after the request still rests on
 * what came before.
 */
export function deleteRemoved(database: Database, removals: readonly Removal[]): void {
  const owed = personalTables(database).flatMap((table) =>
    removals
      .filter(({ scope }) => scope === 'all' || scope === table.kind.consent)
      .map(({ operator }) => ({ table, operator })),
  );
  const isSaved = database.attempt(() => {
    for (const { table, operator } of owed) deleteRows(database, table, operator);
  });
  if (!isSaved) throw new Error(database.fault);
}

/** Throws if anything is left on the disk. */
export function carryOutRemovals(database: Database, removals: readonly Removal[]): void {
  deleteRemoved(database, removals);
  scrub(database);
  for (const { operator, scope, askedAtMs } of removals.toSorted((a, b) => a.askedAtMs - b.askedAtMs))
    database.write('REPLACE INTO removals VALUES (?, ?, ?)', operator, scope, askedAtMs);
}

/** `secure_delete` misses the copies that rows leave when they move between pages, and those in the journal. */
function scrub(database: Database): void {
  try {
    database.all('VACUUM');
  } catch (error) {
    throw new Error(`The state cannot be rewritten (${messageOf(error)}). That needs twice its size free on the disk.`);
  }
  const [checkpoint] = database.all<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
  if (checkpoint?.busy) throw new Error('Another program is reading the state.');
}
