import type { AlarmSettings } from '../../config/alarm-schema.js';
import { formatUtc } from '../../files/time-text.js';
import { type AlarmEvent, MOST_NOTES } from '../../messages/alarm.js';
import { SCHEMA } from '../../messages/console.js';
import { ALARM_STATES, type AlarmStatus, advance, QUIET, shelve } from '../../models/alarm-state.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { isSamePerson } from '../../models/names.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import type { ActionLog } from '../../store/action-log.js';
import { type AlarmRecord, AlarmStore } from '../../store/alarm-store.js';
import type { Database } from '../../store/database.js';
import { definitionOf } from './catalogue.js';
import type { Condition } from './conditions.js';

export interface Actor {
  readonly by?: string;
  readonly note?: string;
}

export interface AlarmBookParts {
  readonly database: Database;
  readonly actions: ActionLog;
  readonly settings: AlarmSettings;
  readonly consoles: readonly string[];
  /** Called inside the transaction that saves each event, so that nothing is committed without being queued. */
  readonly keep: (event: AlarmEvent) => void;
}

/** One person may watch two consoles, so an alarm moves only once its own console has stopped seeing them. */
const MOVE_AFTER_MS = MS_PER_MINUTE / 2;

/** Every alarm and notice of one agent. A person's alarms are theirs, and follow them from console to console. */
export class AlarmBook {
  private readonly records = new Map<string, AlarmRecord>();
  private readonly store: AlarmStore;

  constructor(private readonly parts: AlarmBookParts) {
    this.store = new AlarmStore(parts.database);
    for (const record of this.store.all()) {
      // An alarm at a console that has left the config must still be seen and acknowledged somewhere.
      const console = parts.consoles.includes(record.console) ? record.console : (parts.consoles[0] ?? record.console);
      this.records.set(record.alarm, { ...record, console });
    }
  }

  /** The latest event of everything at `console` that is not normal, in its present words. */
  openAt(console: string): AlarmEvent[] {
    return this.recordsAt(console).flatMap(({ latest, status, message }) =>
      latest && latest.state !== 'normal' ? { ...latest, console, ...(status.condition && { message }) } : [],
    );
  }

  /** Applies all that a console sees now. `held` suppresses its notices. */
  update(console: string, nowMs: number, conditions: readonly Condition[], held: boolean): AlarmEvent[] {
    const seen = new Map(conditions.map((condition) => [this.alarmOf(condition), condition]));
    const unseen = this.recordsAt(console).filter(({ alarm }) => !seen.has(alarm));
    return [
      ...[...seen].flatMap(([alarm, condition]) => this.see(alarm, condition, console, nowMs, held)),
      ...unseen.flatMap((record) => this.miss(record, nowMs, held)),
    ];
  }

  /** A person's act on an open alarm. */
  act(alarm: string, nowMs: number, change: (status: AlarmStatus) => AlarmStatus, actor: Actor): AlarmEvent[] {
    const record = this.records.get(alarm);
    return record ? this.commit({ ...record, status: change(record.status) }, nowMs, actor) : [];
  }

  /** From memory only. A condition that still holds is raised afresh. */
  forget(operator: string): void {
    for (const [alarm, record] of this.records) if (isSamePerson(operator, record.operator)) this.records.delete(alarm);
  }

  private see(alarm: string, condition: Condition, console: string, nowMs: number, held: boolean): AlarmEvent[] {
    const { type, operator } = condition;
    const known = this.records.get(alarm);
    if (known && known.console !== console && nowMs - (known.unseenSinceMs ?? nowMs) < MOVE_AFTER_MS) return [];
    const record = known ?? {
      alarm,
      type,
      operator,
      console,
      status: QUIET,
      message: '',
      unseenSinceMs: null,
      events: 0,
    };
    const raw = condition.holds(record.status.condition);
    if (!known && !raw) return [];
    const isAfresh = raw && (condition.causeMs ?? 0) > (record.causeMs ?? Infinity);
    const status = advance(
      isAfresh ? QUIET : this.withinShelfLimit(record.status, nowMs),
      raw,
      nowMs,
      definitionOf(type, this.parts.settings),
      held,
    );
    const { message, causeMs } =
      raw && (isAfresh || condition.isReworded || !record.status.condition) ? condition : record;
    return this.commit(
      { ...record, console, status, message, causeMs: causeMs ?? condition.causeMs, unseenSinceMs: null },
      nowMs,
    );
  }

  /** Absence clears a fault or a notice. A person's alarm stands until it is acknowledged and their shift is over. */
  private miss(record: AlarmRecord, nowMs: number, held: boolean): AlarmEvent[] {
    const definition = definitionOf(record.type, this.parts.settings);
    const unseenSinceMs = Math.min(record.unseenSinceMs ?? nowMs, nowMs);
    const isOver = record.status.state === 'acknowledged' && nowMs - unseenSinceMs >= LONGEST_BREAK_MS;
    const stands = record.operator !== null && definition.severity === 'alarm' && !isOver;
    const status = advance(
      this.withinShelfLimit(record.status, nowMs),
      stands ? undefined : false,
      nowMs,
      definition,
      held,
    );
    return this.commit({ ...record, status, unseenSinceMs }, nowMs);
  }

  /** A clock that has stepped back must not keep an alarm out of sight for longer than anyone may shelve it. */
  private withinShelfLimit(status: AlarmStatus, nowMs: number): AlarmStatus {
    const leftMs = (status.shelvedUntilMs ?? nowMs) - nowMs;
    return leftMs > this.parts.settings.longestShelve + MS_PER_MINUTE ? shelve(status, nowMs) : status;
  }

  private commit(changed: AlarmRecord, nowMs: number, actor?: Actor): AlarmEvent[] {
    const { database, actions, keep } = this.parts;
    const { alarm, operator, console, status } = changed;
    const before = this.records.get(alarm);
    if (!actor?.note && JSON.stringify(changed) === JSON.stringify(before)) return [];
    const event =
      actor?.note || isNews(changed, before?.status ?? QUIET) ? this.eventOf(changed, nowMs, actor) : undefined;
    const record = event ? { ...changed, latest: event, events: changed.events + 1 } : changed;
    const isOver = status.state === 'normal' && status.pendingSinceMs === null;
    if (isOver) this.records.delete(alarm);
    else this.records.set(alarm, record);
    database.transaction(() => {
      if (isOver) this.store.remove(alarm);
      else this.store.save(record);
      if (!event) return;
      actions.add({ timeMs: nowMs, console, operator, kind: 'alarm', entry: event });
      keep(event);
    });
    return event ? [event] : [];
  }

  private eventOf(
    { alarm, type, operator, console, status, message, events, latest }: AlarmRecord,
    nowMs: number,
    actor?: Actor,
  ): AlarmEvent {
    const { severity, priority, response } = definitionOf(type, this.parts.settings);
    const time = formatUtc(nowMs);
    const previousState = latest?.state ?? 'normal';
    const by = actor?.by ?? null;
    const acknowledgedBy = previousState === 'acknowledged' ? latest?.acknowledgedBy : by;
    const notes = [
      ...((previousState !== 'normal' && latest?.notes) || []),
      ...(actor?.note ? [{ by, note: actor.note }] : []),
    ];
    return {
      schema: SCHEMA,
      id: `${alarm}/${time}/${events + 1}`,
      time,
      console,
      alarm,
      type,
      severity,
      priority,
      operator,
      state: status.state,
      stateCode: ALARM_STATES.indexOf(status.state),
      previousState,
      condition: status.condition,
      since: latest && previousState !== 'normal' ? latest.since : time,
      shelvedUntil: status.shelvedUntilMs === null ? null : formatUtc(status.shelvedUntilMs),
      message,
      response,
      by,
      note: actor?.note ?? null,
      ...(status.state === 'acknowledged' && acknowledgedBy && { acknowledgedBy }),
      ...(notes.length > 0 && { notes: notes.slice(-MOST_NOTES) }),
    };
  }

  /** An alarm that was raised under a person's earlier id keeps its name until it is over. */
  private alarmOf({ type, subject, operator }: Condition): string {
    const usual = `${type}/${subject}`;
    if (operator === null || this.records.has(usual)) return usual;
    for (const record of this.records.values())
      if (record.type === type && record.operator === operator) return record.alarm;
    return usual;
  }

  private recordsAt(console: string): AlarmRecord[] {
    return [...this.records.values()].filter((record) => record.console === console);
  }
}

function isNews({ type, status, console, latest, message }: AlarmRecord, before: AlarmStatus): boolean {
  const moved = status.state !== 'normal' && latest !== undefined && latest.console !== console;
  return (
    moved ||
    // Overtime adds to the hours every few minutes, which would be a flood.
    (status.condition && type !== 'hours' && message !== latest?.message) ||
    status.state !== before.state ||
    status.condition !== before.condition ||
    status.shelvedUntilMs !== before.shelvedUntilMs
  );
}
