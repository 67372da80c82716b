import { heldIds, holdOn } from '../config/legal-hold-schema.js';
import type { Logger } from '../log.js';
import type { Database } from '../store/database.js';
import { forgetOldRows } from '../store/records/personal-tables.js';
import type { RecordChange } from '../store/records/record-store.js';
import { scopesAskedBy } from '../store/records/removals.js';
import { settleRetention } from '../store/retention-limits.js';
import { SummaryStore } from '../store/summary-store.js';
import type { AlarmBook } from './alarms/alarm-book.js';
import type { DutyParts } from './duty/duty-parts.js';
import type { People } from './people/people.js';
import { Summaries } from './summaries/summaries.js';
import type { SummaryParts } from './summaries/summarise-duty.js';

export function forgetOld(
  { config, presence, signIns, records }: DutyParts,
  database: Database,
  nowMs: number,
  log: Logger,
): void {
  const retention = settleRetention(database, config.retention, nowMs, log);
  for (const store of [presence, signIns]) store.forgetBefore(nowMs - retention.duty);
  records.forgetOld(nowMs, { keepCheckInsMs: retention.checkIns, keepDutyMs: retention.duty });
  forgetOldRows(database, retention, nowMs, heldIds(config.legalHolds, records.names));
  new SummaryStore(database).forgetBefore(nowMs - retention.shifts);
}

/** Summarises, and only then forgets. A failure to summarise must not keep personal data past its time. */
export async function keepHouse(
  parts: SummaryParts & { readonly database: Database },
  nowMs: number,
  log: Logger,
  signal?: AbortSignal,
): Promise<void> {
  try {
    await new Summaries(parts).save(nowMs, signal);
  } catch (err) {
    log.error({ err }, 'Summarising the shifts failed');
  }
  if (!signal?.aborted) forgetOld(parts, parts.database, nowMs, log);
}

/** `startDataCare` deletes the rows that a withdrawal or an erasure asks for. What is held in memory would be written back. */
export function obeyInMemory(
  { config, records, plan, presence, signIns, people, alarms }: DutyParts & { people: People; alarms: AlarmBook },
  change: RecordChange,
): void {
  const scopes = scopesAskedBy(change);
  if (scopes.length === 0) return;
  const operator = plan.spelling(change.after.operator);
  plan.noteNewIds();
  const erased = scopes.includes('all') && !holdOn(config.legalHolds, records.names, operator);
  people.forget(operator, { erased });
  if (erased) for (const holder of [presence, signIns, alarms, plan]) holder.forget(operator);
}
