import { isDeepStrictEqual } from 'node:util';
import { type Observable, Subject } from 'rxjs';
import { entryKey, lastOfUseMs } from '../../messages/entries.js';
import {
  emptyRecord,
  erased,
  keptAfter,
  mergeRecords,
  type OperatorRecord,
  withoutWithdrawnVoice,
} from '../../messages/record.js';
import { recordSchema } from '../../messages/record-schema.js';
import { isSamePerson, Names, PersonMap } from '../../models/names.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../../models/time.js';
import type { Database } from '../database.js';

/** Both spell the id as the config does, or else as the store first met it. */
export interface RecordChange {
  readonly before: OperatorRecord;
  readonly after: OperatorRecord;
}

export interface RecordRetention {
  readonly keepCheckInsMs: number;
  /** The default is as long as the check-ins. */
  readonly keepDutyMs?: number;
}

interface Saved {
  readonly record: OperatorRecord;
  /** A saved state may have a row for each spelling. The next change leaves one, and one for each alias. */
  readonly rowIds: readonly string[];
}

const NOTHING = emptyRecord('');
/** Longer than any shift, and no longer than measures of speech may be kept. */
const KEEP_HELD_MS = 2 * MS_PER_DAY;
/** Every machine forgets once an hour. */
const ABOUT_TO_EXPIRE_MS = 2 * MS_PER_HOUR;

/** The parts of `record` that differ from `before`, if any do. */
function newsIn(record: OperatorRecord, before: OperatorRecord): Partial<OperatorRecord> | undefined {
  const news = Object.entries(record).filter(
    ([key, part]) => !isDeepStrictEqual(part, before[key as keyof OperatorRecord]),
  );
  return news.length > 0 ? Object.fromEntries(news) : undefined;
}

/** This machine's copy of the operators' records, one for each person. Held in memory and written through. */
export class RecordStore {
  private readonly changes = new Subject<RecordChange>();
  /** Emits within the call that made the change, once it is stored. */
  readonly changes$: Observable<RecordChange> = this.changes.asObservable();
  /** Counts up when the entries that bear on the roster or the hours rules may have changed. */
  planRevision = 0;
  private readonly people = new PersonMap<Saved>();
  private forgottenUpTo = { checkInsMs: -Infinity, dutyMs: -Infinity, heldMs: -Infinity };

  constructor(
    private readonly database: Database,
    readonly retention: RecordRetention,
    readonly names = new Names(),
  ) {
    for (const row of database.all<{ record: string }>('SELECT record FROM operator_records')) {
      // It was checked before it was saved, and may be from before some of the lists existed.
      const saved: OperatorRecord = { ...NOTHING, ...JSON.parse(row.record) };
      const operator = names.spell(saved.operator);
      const { record, rowIds = [] } = this.people.get(operator) ?? {};
      this.people.set(operator, {
        record: record ? mergeRecords(record, saved) : { ...saved, operator },
        rowIds: [...rowIds, saved.operator],
      });
    }
  }

  /** Why the latest change may not survive a restart. */
  get fault(): string | undefined {
    return this.database.fault;
  }

  /** Spelled as it was asked for. Each of its lists is the same object until that list changes. */
  of(operator: string): OperatorRecord {
    const record = this.people.get(this.names.spell(operator))?.record ?? NOTHING;
    return record.operator === operator ? record : { ...record, operator };
  }

  /** Without what is about to expire. Machines forget at different times, and would each put back what the last took out. */
  lasting(operator: string): OperatorRecord {
    return this.unexpired(this.of(operator), ABOUT_TO_EXPIRE_MS);
  }

  /** Those that hold anything. */
  all(): OperatorRecord[] {
    return [...this.people.values()].map(({ record }) => record);
  }

  /** Throws if the record is invalid, because every other agent would refuse it. */
  merge(record: OperatorRecord): void {
    const valid = recordSchema.parse(record);
    // Only an erasure that a wrong clock dated ahead can have entries before it that were made after it.
    const admitted = (valid.erasedAtMs ?? 0) > Date.now() ? valid : erased(valid, valid.erasedAtMs);
    this.replace(mergeRecords(this.savedFor(this.names.spell(valid.operator)).record, admitted));
  }

  /** Merges in what this machine has found for itself. */
  add(operator: string, found: Partial<Omit<OperatorRecord, 'operator' | 'erasedAtMs'>>): void {
    const record = this.of(operator);
    const blank = { ...NOTHING, operator, erasedAtMs: record.erasedAtMs };
    // Merging first brings a long list within the schema's limits, and spares the checks where nothing is new.
    const news = newsIn(mergeRecords(record, { ...blank, ...found }), record);
    if (news) this.merge({ ...blank, ...news });
  }

  /** Duty up to this time has been erased or is past its retention, so that it would not be taken. */
  dutyKeptAfterMs(operator: string, nowMs: number): number {
    const { keepCheckInsMs, keepDutyMs = keepCheckInsMs } = this.retention;
    const erasedAtMs = this.of(operator).erasedAtMs ?? 0;
    return Math.max(nowMs - keepDutyMs, this.forgottenUpTo.dutyMs, erasedAtMs > Date.now() ? 0 : erasedAtMs);
  }

  /** What it forgets is not taken back from other copies. Withdrawals and erasures are never forgotten. */
  forgetOld(nowMs: number, { keepCheckInsMs, keepDutyMs = keepCheckInsMs } = this.retention): void {
    this.forgottenUpTo = {
      checkInsMs: nowMs - keepCheckInsMs,
      dutyMs: nowMs - keepDutyMs,
      heldMs: nowMs - KEEP_HELD_MS,
    };
    for (const record of this.all()) this.replace(record);
  }

  private unexpired(record: OperatorRecord, aheadMs = 0): OperatorRecord {
    const { checkInsMs, dutyMs, heldMs } = this.forgottenUpTo;
    const held = record.held.filter(({ timeMs }) => timeMs > heldMs + aheadMs);
    return keptAfter({ ...record, held }, checkInsMs + aheadMs, dutyMs + aheadMs);
  }

  private savedFor(operator: string): Saved {
    return this.people.get(operator) ?? { record: emptyRecord(operator), rowIds: [] };
  }

  private replace(record: OperatorRecord): void {
    const { operator } = record;
    const { record: before, rowIds } = this.savedFor(operator);
    const news = newsIn(withoutWithdrawnVoice(this.unexpired(record)), before);
    if (!news) return;
    const after = { ...before, ...news };

    const isEmpty = isDeepStrictEqual(after, emptyRecord(operator));
    // An alias keeps the person's choices, so that taking it out of the config undoes no withdrawal.
    const { voiceConsent, cameraConsent, erasedAtMs } = after;
    const aliases =
      (voiceConsent ?? cameraConsent ?? erasedAtMs) ? rowIds.filter((id) => !isSamePerson(id, operator)) : [];
    const rows = isEmpty
      ? []
      : [after, ...aliases.map((id) => ({ ...emptyRecord(id), voiceConsent, cameraConsent, erasedAtMs }))];
    const keptIds = rows.map((row) => row.operator);
    if (isEmpty) this.people.delete(operator);
    else this.people.set(operator, { record: after, rowIds: keptIds });
    for (const row of rows)
      this.database.write('REPLACE INTO operator_records VALUES (?, ?)', row.operator, JSON.stringify(row));
    // Last, so that a crash in between loses nothing.
    for (const id of rowIds.filter((id) => !keptIds.includes(id)))
      this.database.write('DELETE FROM operator_records WHERE operator = ?', id);
    this.fileEntries({ before, after });
    this.changes.next({ before, after });
  }

  /** `EntryLog` finds them there after the record has let them go. */
  private fileEntries({ before, after }: RecordChange): void {
    const news = after.entries.filter((entry) => !before.entries.includes(entry));
    if (before.erasedAtMs !== after.erasedAtMs || news.some(({ kind }) => kind !== 'mitigation')) this.planRevision++;
    for (const entry of news) {
      // A machine that missed the undoing may offer the entry again.
      const sql = `INSERT OR ${entry.undone ? 'REPLACE' : 'IGNORE'} INTO entries VALUES (?, ?, ?, ?, ?)`;
      this.database.write(
        sql,
        after.operator,
        entryKey(entry),
        entry.startMs,
        lastOfUseMs(entry),
        JSON.stringify(entry),
      );
    }
  }
}
