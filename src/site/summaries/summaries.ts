import { setImmediate } from 'node:timers/promises';
import { changesRoster } from '../../messages/entries.js';
import type { AlarmEpisode, DutySummary } from '../../messages/queries/report.js';
import { cutTo, without } from '../../models/bands.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { joinSpans } from '../../models/level-time.js';
import { isSamePerson, speller } from '../../models/names.js';
import { ALL_TIME, type Interval, MS_PER_DAY, MS_PER_HOUR, mergeIntervals, overlaps } from '../../models/time.js';
import { episodesIn } from '../../store/alarm-log.js';
import type { Database } from '../../store/database.js';
import { History } from '../../store/history.js';
import { SummaryStore } from '../../store/summary-store.js';
import { peopleHere } from '../duty/duty-sharing.js';
import { shiftsDueAt } from '../duty/placement.js';
import { HISTORY_MS } from '../duty/roster-history.js';
import { type SummaryParts, summariseDuty, withDeviations } from './summarise-duty.js';

/** Until then a corrected roster or a late word from another agent changes a summary. It is within any `retention.duty`. */
const SETTLES_AFTER_MS = 7 * MS_PER_DAY;
/** The history's latest points may have grown since they were summarised. */
const READ_AGAIN_MS = MS_PER_HOUR;
/** No history is kept for longer, so an earlier time came from a clock that was not set. */
const OLDEST_TRACE_MS = 1096 * MS_PER_DAY;

/** What is still to be worked out at one moment. */
interface Pending {
  readonly nowMs: number;
  readonly keptFromMs: number;
  /** Shifts that end after this may still change. */
  readonly fromMs: number;
  /** What the history has and the summaries may lack. */
  readonly unread: Interval;
  /** From when a change to the roster, just recorded, reaches back into a person's settled shifts. */
  reopenedMs(operator: string): number;
}

/** A check-in alarm says something of the answer, so it goes with the action log. */
const isKeptLong = ({ severity, type }: AlarmEpisode): boolean => severity === 'alarm' && type !== 'check-in';

/** One agent's shifts and alarms over any period: the stored summaries, and the last week as it stands now. */
export class Summaries {
  private readonly store: SummaryStore;

  constructor(
    private readonly parts: SummaryParts & { readonly database: Database },
    private readonly history = new History(parts.database),
  ) {
    this.store = new SummaryStore(parts.database);
  }

  /** Stores all up to `nowMs`; the first time, for all that the state holds. False if it was stopped or the disk refused. */
  async save(nowMs: number, signal?: AbortSignal): Promise<boolean> {
    const { database, records } = this.parts;
    const { store } = this;
    const pending = this.pending(nowMs);
    const writes = [
      ...this.people(pending).map(
        (operator) => () =>
          store.replace(
            operator,
            pending.reopenedMs(operator),
            this.fresh(operator, pending),
            nowMs - SETTLES_AFTER_MS,
          ),
      ),
      ...this.consolesIn(pending.unread, nowMs).map((console) => () => {
        for (const span of this.uptime(console, pending.unread, nowMs)) store.saveUptime(console, span);
      }),
    ];
    const alarms = await this.alarms(pending.unread);
    writes.push(() => {
      for (const alarm of alarms.filter(isKeptLong)) {
        if (alarm.operator !== null && alarm.raisedMs > (records.of(alarm.operator).erasedAtMs ?? 0))
          store.saveAlarm(alarm, nowMs);
      }
      store.saveSpan({ startMs: pending.keptFromMs, endMs: nowMs });
    });
    // Each reads and writes with no pause between, so that it cannot bring back what has just been erased.
    for (const write of writes) {
      await setImmediate();
      if (signal?.aborted || !database.attempt(write)) return false;
    }
    return true;
  }

  keptFromMs(nowMs: number): number {
    return this.store.span()?.startMs ?? this.store.firstTraceMs(nowMs - OLDEST_TRACE_MS) ?? nowMs;
  }

  /** Whole shifts that touch `range`: everyone's, or `only` one person's. */
  async duties(range: Interval, nowMs: number, only?: string): Promise<DutySummary[]> {
    const pending = this.pending(nowMs);
    const duties = this.store
      .settled(range, only)
      .filter(({ operator, endMs }) => endMs <= pending.reopenedMs(operator))
      .map((summary) => withDeviations(this.parts, summary));
    for (const operator of only === undefined ? this.people(pending) : [only]) {
      await setImmediate();
      duties.push(...this.fresh(operator, pending, range).filter((summary) => overlaps(summary, range)));
    }
    return duties.filter(({ startMs }) => startMs < nowMs);
  }

  /** Those that stood in `range`. The log is the later word, though retention may have taken its first entries. */
  async alarms(range: Interval): Promise<AlarmEpisode[]> {
    const keyOf = ({ alarm, raisedMs }: AlarmEpisode): string => `${raisedMs} ${alarm}`;
    // One that was open when it was stored may have ended since, and before `range`.
    const startMs = Math.min(range.startMs, (this.store.span()?.endMs ?? Infinity) - READ_AGAIN_MS);
    const logged = await episodesIn(this.parts.database, { ...range, startMs });
    const alarms = new Map(this.store.alarms(range).map((kept) => [keyOf(kept), kept]));
    for (const episode of logged) {
      const kept = alarms.get(keyOf(episode));
      if (kept?.endedMs) continue;
      const { acknowledgedMs, acknowledgedBy } = kept?.acknowledgedMs ? kept : episode;
      const notes =
        kept && kept.notes.length > episode.notes.length
          ? [...new Set([...kept.notes, ...episode.notes])]
          : episode.notes;
      alarms.set(keyOf(episode), {
        ...episode,
        acknowledgedMs,
        acknowledgedBy,
        shelvedMs: kept?.shelvedMs ?? episode.shelvedMs,
        notes,
      });
    }
    return [...alarms.values()]
      .filter(({ endedMs }) => (endedMs ?? Infinity) >= range.startMs)
      .sort((a, b) => a.raisedMs - b.raisedMs);
  }

  /** The config's, and any that gave estimates in `range` and has left it since. */
  consolesIn(range: Interval, nowMs: number): string[] {
    const known = [...this.parts.config.consoles.map(({ id }) => id), ...this.store.consolesIn(range)];
    return this.history.consolesIn({ ...range, startMs: Math.max(range.startMs, this.unread(nowMs).startMs) }, known);
  }

  /** The whole spells of estimates that touch `range`. */
  uptime(console: string, range: Interval, nowMs: number): Interval[] {
    const [unread] = cutTo([this.unread(nowMs)], range);
    return mergeIntervals([
      ...this.store.uptime(console, range),
      ...(unread ? this.history.spellsAt(console, unread) : []),
    ]);
  }

  private savedMs(nowMs: number): number {
    return Math.min(this.store.span()?.endMs ?? this.keptFromMs(nowMs), nowMs);
  }

  private unread(nowMs: number): Interval {
    return { startMs: this.savedMs(nowMs) - READ_AGAIN_MS, endMs: nowMs };
  }

  private pending(nowMs: number): Pending {
    const keptFromMs = Math.min(this.keptFromMs(nowMs), nowMs);
    const savedMs = this.savedMs(nowMs);
    // Further back, the duty that a shift's limits count has gone.
    const dutyFromMs = nowMs - Math.min(this.parts.config.retention.duty, HISTORY_MS) + SETTLES_AFTER_MS;
    const late = this.parts.entries
      .during({ startMs: dutyFromMs, endMs: savedMs - SETTLES_AFTER_MS + MS_PER_DAY })
      .filter(
        (entry) =>
          changesRoster(entry) &&
          (entry.undone ?? entry).atMs > savedMs - SETTLES_AFTER_MS &&
          entry.startMs > Math.max(dutyFromMs, keptFromMs - MS_PER_DAY),
      );
    return {
      reopenedMs: (id) =>
        Math.min(
          ...late.flatMap(({ operator, startMs }) => (isSamePerson(id, operator) ? startMs - LONGEST_BREAK_MS : [])),
        ),
      nowMs,
      keptFromMs,
      fromMs: Math.max(keptFromMs, savedMs - SETTLES_AFTER_MS),
      unread: this.unread(nowMs),
    };
  }

  private people({ fromMs, nowMs, unread }: Pending): string[] {
    const { parts } = this;
    const ids = [
      ...this.store.peopleSince(nowMs - HISTORY_MS),
      ...this.history.peopleIn(unread),
      ...peopleHere(parts, nowMs).keys(),
      ...parts.config.consoles
        .flatMap((console) => shiftsDueAt(parts, console, { startMs: fromMs, endMs: nowMs }))
        .map(({ operator }) => operator),
    ];
    return [...new Set(ids.map(speller(ids)))];
  }

  /** The person's shifts that are not settled. */
  private fresh(operator: string, { nowMs, unread, ...pending }: Pending, range = ALL_TIME): DutySummary[] {
    const reopenedMs = pending.reopenedMs(operator);
    const stored = this.store.unsettled(operator, reopenedMs);
    const erasedAtMs = this.parts.records.of(operator).erasedAtMs ?? 0;
    // An erasure has deleted those before it, unless they are under a legal hold. A clock may have stepped back.
    const standing = stored.filter(({ startMs }) => startMs < erasedAtMs || startMs >= nowMs);
    const changing = stored.filter((summary) => !standing.includes(summary));
    const fromMs = Math.min(pending.fromMs, reopenedMs, ...changing.map(({ startMs }) => startMs));
    const settled = this.store
      .settled({ startMs: fromMs - MS_PER_DAY, endMs: Infinity }, operator)
      .filter(({ endMs }) => endMs <= reopenedMs);
    const points = this.history.of('operator', operator, unread);
    const levels = joinSpans([
      ...without(
        changing.flatMap(({ levels }) => levels),
        points,
      ),
      ...points,
    ]);
    const closed = [{ startMs: -Infinity, endMs: erasedAtMs }, ...standing, ...settled];
    const earlier = changing.flatMap(({ findings }) => findings);
    const shifts = summariseDuty(this.parts, operator, { fromMs, nowMs, closed, levels, range });
    return [...standing, ...shifts.map((summary) => withDeviations(this.parts, summary, earlier))];
  }
}
