import type { AlarmEvent } from '../messages/alarm.js';
import { isSamePerson } from '../models/names.js';
import type { Database } from './database.js';

/** One alarm's wait for an acknowledgement, and who has been told of it. */
export interface Escalation {
  /** The alarm's latest event. */
  readonly event: AlarmEvent;
  readonly raisedMs: number;
  /** Since when its condition has been gone. */
  readonly clearedMs: number | null;
  /** The destinations whose turn has come. */
  readonly reached: readonly string[];
  /** The notifications that have yet to be accepted. */
  readonly owed: readonly { readonly destination: string; readonly id: string }[];
}

/** The outbox's part for webhooks and e-mail. It is read from memory, so a disk that refuses writes stops no message. */
export class NotificationOutbox {
  private readonly escalations = new Map<string, Escalation>();

  constructor(private readonly database: Database) {
    const sql = 'SELECT operator, record FROM notifications';
    for (const { operator, record } of database.all<{ operator: string | null; record: string }>(sql)) {
      const saved: Escalation = JSON.parse(record);
      // The column follows a change of the person's id.
      this.escalations.set(saved.event.alarm, { ...saved, event: { ...saved.event, operator } });
    }
  }

  all(): Escalation[] {
    return [...this.escalations.values()];
  }

  get(alarm: string): Escalation | undefined {
    return this.escalations.get(alarm);
  }

  save(escalation: Escalation): void {
    const { alarm, operator, time } = escalation.event;
    const record = JSON.stringify(escalation);
    if (record === JSON.stringify(this.get(alarm))) return;
    this.escalations.set(alarm, escalation);
    this.database.write('REPLACE INTO notifications VALUES (?, ?, ?, ?)', alarm, operator, Date.parse(time), record);
  }

  remove(alarm: string): void {
    if (this.escalations.delete(alarm)) this.database.write('DELETE FROM notifications WHERE alarm = ?', alarm);
  }

  forget(operator: string): void {
    for (const { event } of this.all()) if (isSamePerson(operator, event.operator)) this.remove(event.alarm);
  }
}
