import { isDeepStrictEqual } from 'node:util';
import { mergeIntervals } from '../models/time.js';
import { mergeCheckIns } from './check-in.js';
import { lastOfUseMs, MOST_SHARED_ENTRIES, mergeEntries } from './entries.js';
import type { PayloadOf } from './fields.js';
import { MOST_ENTRIES, type recordSchema } from './record-schema.js';
import { LATEST_TIME_MS } from './record-times.js';
import { mergeSharedDuty, sharedDutyAfter, sharedDutyTimes } from './shared-duty.js';

export const CONSENT_KINDS = ['voice', 'camera'] as const;
export type ConsentKind = (typeof CONSENT_KINDS)[number];

/** Copies are reconciled by `mergeRecords`. */
export type OperatorRecord = PayloadOf<typeof recordSchema>;
export type Consent = NonNullable<OperatorRecord['voiceConsent']>;

export const emptyRecord = (operator: string): OperatorRecord => ({
  operator,
  voiceConsent: null,
  cameraConsent: null,
  erasedAtMs: null,
  checkIns: [],
  observedDuty: [],
  signIns: [],
  rosters: [],
  held: [],
  listings: [],
  entries: [],
});

/** Commutative, associative and idempotent, so copies agree whatever the order in which they meet. */
export function mergeRecords(a: OperatorRecord, b: OperatorRecord): OperatorRecord {
  const erasedAtMs = a.erasedAtMs === null ? b.erasedAtMs : Math.max(a.erasedAtMs, b.erasedAtMs ?? 0);
  // A copy that knows of the erasure holds only what came after it, even if a wrong clock dated it years ahead.
  const copies = [a, b].map((copy) => (copy.erasedAtMs === erasedAtMs ? copy : erased(copy, erasedAtMs)));
  return {
    operator: a.operator,
    voiceConsent: latestConsent([a.voiceConsent, b.voiceConsent], erasedAtMs),
    cameraConsent: latestConsent([a.cameraConsent, b.cameraConsent], erasedAtMs),
    erasedAtMs,
    checkIns: mergeCheckIns(copies.flatMap(({ checkIns }) => checkIns)).slice(-MOST_ENTRIES),
    observedDuty: mergeIntervals(copies.flatMap(({ observedDuty }) => observedDuty)).slice(-MOST_ENTRIES),
    ...mergeSharedDuty(copies),
    entries: mergeEntries(copies.flatMap(({ entries }) => entries)).slice(-MOST_SHARED_ENTRIES),
  };
}

/** Whether `copy` already has everything that `other` could tell it. */
export const covers = (copy: OperatorRecord, other: OperatorRecord): boolean =>
  isDeepStrictEqual(mergeRecords(copy, other), mergeRecords(copy, copy));

/** Without the check-ins and the duty up to these times. */
export const keptAfter = (record: OperatorRecord, checkInsMs: number, dutyMs: number): OperatorRecord => ({
  ...record,
  checkIns: record.checkIns.filter(({ timeMs }) => timeMs > checkInsMs),
  observedDuty: record.observedDuty.filter(({ endMs }) => endMs > dutyMs),
  ...sharedDutyAfter(record, dutyMs),
  entries: record.entries.filter((entry) => lastOfUseMs(entry) > dutyMs),
});

/** Without anything up to `timeMs`. A spell of duty that runs through it starts there. */
export function erased(record: OperatorRecord, timeMs: number | null): OperatorRecord {
  if (timeMs === null) return record;
  const kept = keptAfter(record, timeMs, timeMs);
  const observedDuty = kept.observedDuty.map(({ startMs, endMs }) => ({ startMs: Math.max(startMs, timeMs), endMs }));
  return { ...kept, observedDuty, entries: kept.entries.filter(({ atMs }) => atMs > timeMs) };
}

/** Without what was found in the voice before the person's present consent, or at all once they have withdrawn. */
export function withoutWithdrawnVoice(record: OperatorRecord): OperatorRecord {
  const { voiceConsent: consent, held } = record;
  if (!consent || lastWithdrawalMs(consent) === undefined) return record;
  const isAllowed = (timeMs: number): boolean => consent.given && timeMs >= consent.timeMs;
  return { ...record, held: held.map((entry) => (isAllowed(entry.timeMs) ? entry : { ...entry, voiceAdjustment: 0 })) };
}

/** The person's new choice, dated so that it beats the last one whatever clock dated that. */
export function withConsent(record: OperatorRecord, kind: ConsentKind, given: boolean, nowMs: number): OperatorRecord {
  const timeMs = laterThan([record[`${kind}Consent`]?.timeMs, record.erasedAtMs], nowMs);
  return { ...record, [`${kind}Consent`]: { given, timeMs } };
}

/** An erasure of all that the record holds, whatever clock dated it. */
export function withErasure(record: OperatorRecord, nowMs: number): OperatorRecord {
  const { operator, voiceConsent, cameraConsent, erasedAtMs, checkIns, observedDuty } = record;
  const times = [
    voiceConsent?.timeMs,
    cameraConsent?.timeMs,
    erasedAtMs,
    checkIns.at(-1)?.timeMs,
    observedDuty.at(-1)?.endMs,
    ...sharedDutyTimes(record),
    ...record.entries.map(({ atMs }) => atMs),
  ];
  return { ...emptyRecord(operator), erasedAtMs: laterThan(times, nowMs) };
}

export const laterThan = (timesMs: readonly (number | null | undefined)[], nowMs: number): number =>
  Math.min(Math.max(nowMs, ...timesMs.map((timeMs) => (timeMs ?? 0) + 1)), LATEST_TIME_MS);

/** A withdrawal wins a tie. An erasure leaves only a withdrawal, because consent that is not on record is none. */
function latestConsent(choices: readonly (Consent | null)[], erasedAtMs: number | null): Consent | null {
  const [latest] = choices
    .filter((choice) => choice !== null)
    .sort((a, b) => b.timeMs - a.timeMs || Number(a.given) - Number(b.given));
  if (!latest) return null;
  const { given, timeMs } = latest;
  if (erasedAtMs !== null && timeMs <= erasedAtMs) return { given: false, timeMs: erasedAtMs };
  const withdrawnAtMs = Math.max(...choices.map((choice) => lastWithdrawalMs(choice) ?? -1));
  return given && withdrawnAtMs > (erasedAtMs ?? -1) ? { given, timeMs, withdrawnAtMs } : { given, timeMs };
}

export const lastWithdrawalMs = (consent: Consent | null): number | undefined =>
  consent?.given === false ? consent.timeMs : consent?.withdrawnAtMs;
