import { type Observable, Subscription } from 'rxjs';
import type { AlarmEvent } from '../messages/alarm.js';
import type { ConsoleMessage } from '../messages/console.js';
import type { Database } from '../store/database.js';
import { NotificationOutbox } from '../store/notification-outbox.js';
import type { RecordStore } from '../store/records/record-store.js';
import { owedRemovals, scopesAskedBy } from '../store/records/removals.js';
import { Notifier, type NotifierParts } from './notifier.js';

export interface NotifyingParts extends Omit<NotifierParts, 'outbox'> {
  readonly database: Database;
  readonly records: RecordStore;
}

export interface NotifyingInputs {
  /** The latest event of each alarm that is open at the start. */
  readonly open: readonly AlarmEvent[];
  readonly messages$: Observable<ConsoleMessage>;
  /** The time, on the alarms' clock. Escalations and retries are only as punctual as this. */
  readonly nowMs$: Observable<number>;
}

export type Notifying = Pick<Notifier, 'settled' | 'stop'>;

export function startNotifying(parts: NotifyingParts, { open, messages$, nowMs$ }: NotifyingInputs): Notifying {
  const { database, records } = parts;
  const outbox = new NotificationOutbox(database);
  const forget = (operator: string): void => {
    for (const id of records.names.idsOf(operator)) outbox.forget(id);
  };
  for (const { operator, scope } of owedRemovals(database, records)) if (scope === 'all') forget(operator);
  const notifier = new Notifier({ ...parts, outbox });
  notifier.resume(open);
  const subscriptions = new Subscription();
  subscriptions.add(
    records.changes$.subscribe((change) => scopesAskedBy(change).includes('all') && forget(change.after.operator)),
  );
  subscriptions.add(messages$.subscribe(({ kind, payload }) => kind === 'alarm' && notifier.note(payload)));
  subscriptions.add(nowMs$.subscribe((nowMs) => notifier.tick(nowMs)));
  return {
    settled: () => notifier.settled(),
    stop(): Promise<void> {
      subscriptions.unsubscribe();
      return notifier.stop();
    },
  };
}
