import { randomUUID } from 'node:crypto';
import type { Config } from '../config/schema.js';
import type { Logger } from '../log.js';
import type { AlarmEvent } from '../messages/alarm.js';
import type { FaultList } from '../messages/faults.js';
import { needsAcknowledgement } from '../models/alarm-state.js';
import type { Directory } from '../models/directory.js';
import { MS_PER_SECOND } from '../models/time.js';
import type { Escalation, NotificationOutbox } from '../store/notification-outbox.js';
import { type Destination, deliver, destinationsOf } from './destinations.js';
import { follow, isDue, isOver, raisedMsAt } from './escalation.js';
import { type Errand, Sender } from './sender.js';
import { notifiedAlarm } from './wording.js';

/** A reload waits this long at most for a destination that is slow. */
const STOP_GRACE_MS = 3 * MS_PER_SECOND;

export interface NotifierParts {
  readonly config: Pick<Config, 'site' | 'agentId' | 'notify'>;
  readonly outbox: NotificationOutbox;
  readonly plan: { readonly directory: Directory };
  readonly faults: FaultList;
  readonly log: Logger;
}

/** Tells webhooks and mailboxes of the alarms that wait for an acknowledgement. It knows the time only from `tick`. */
export class Notifier {
  private readonly routes: readonly { readonly destination: Destination; readonly sender: Sender }[];
  private nowMs = 0;

  constructor(private readonly parts: NotifierParts) {
    this.routes = parts.config.notify
      .flatMap(destinationsOf)
      .map((destination) => ({ destination, sender: new Sender(() => this.owedTo(destination)) }));
  }

  /** Brings what was saved in line with the config, and with the latest event of each alarm that is `open`. */
  resume(open: readonly AlarmEvent[]): void {
    const { outbox } = this.parts;
    for (const saved of outbox.all()) {
      const owed = saved.owed.filter((owed) =>
        this.routes.some(({ destination }) => destination.key === owed.destination),
      );
      const isOpen = open.some(({ alarm }) => alarm === saved.event.alarm);
      this.keep({ ...saved, owed, event: isOpen ? saved.event : { ...saved.event, state: 'normal' } });
    }
    for (const event of open) this.note(event);
  }

  note(event: AlarmEvent): void {
    if (event.severity === 'alarm') this.keep(follow(this.parts.outbox.get(event.alarm), event));
  }

  tick(nowMs: number): void {
    const { outbox, faults } = this.parts;
    this.nowMs = nowMs;
    for (const escalation of outbox.all()) this.escalate(escalation);
    for (const { sender } of this.routes) sender.tick(nowMs);
    const problems = this.routes.flatMap(({ destination, sender: { problem } }) =>
      problem === undefined ? [] : `Alarms are not reaching ${destination.label}. ${problem}`,
    );
    faults.set('notify', problems.join(' ') || undefined);
  }

  /** Resolves when no attempt is under way. */
  async settled(): Promise<void> {
    await Promise.all(this.routes.map(({ sender }) => sender.settled()));
  }

  async stop(): Promise<void> {
    await Promise.all(this.routes.map(({ sender }) => sender.stop(STOP_GRACE_MS)));
  }

  private escalate(saved: Escalation): void {
    const escalation = { ...saved, raisedMs: raisedMsAt(saved, this.nowMs) };
    const { reached, owed } = escalation;
    const due = this.routes
      .filter(({ destination: { key, settings } }) => !reached.includes(key) && isDue(escalation, settings, this.nowMs))
      .map(({ destination }) => destination.key);
    if (due.length === 0 && escalation.raisedMs === saved.raisedMs) return;
    // The id is random, as one made from the alarm's name would tell which alarm it is.
    const added = due.map((destination) => ({ destination, id: randomUUID() }));
    const older = owed.filter(({ destination }) => !due.includes(destination));
    this.keep({ ...escalation, reached: [...reached, ...due], owed: [...older, ...added] });
  }

  /** Alarms that still wait go before those that were dealt with during an outage. */
  private owedTo(destination: Destination): Errand[] {
    const isWaiting = ({ event }: Escalation): number => Number(needsAcknowledgement(event.state));
    return this.parts.outbox
      .all()
      .sort((a, b) => isWaiting(b) - isWaiting(a) || a.raisedMs - b.raisedMs)
      .flatMap((escalation) =>
        escalation.owed
          .filter((owed) => owed.destination === destination.key)
          .map(({ id }) => ({ id, run: (signal: AbortSignal) => this.send(destination, escalation, id, signal) })),
      );
  }

  private async send(
    destination: Destination,
    escalation: Escalation,
    id: string,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { config, outbox, plan, log } = this.parts;
    const alarm = notifiedAlarm(escalation, plan.directory, this.nowMs);
    const problem = await deliver(config, destination, { id, timeMs: this.nowMs, alarm }, signal);
    if (problem !== undefined) return problem;
    log.info({ destination: destination.label, id, console: alarm.console, kind: alarm.kind }, 'Notified');
    // Meanwhile the alarm may have moved on, or its person been erased.
    const latest = outbox.get(escalation.event.alarm);
    if (latest) this.keep({ ...latest, owed: latest.owed.filter((owed) => owed.id !== id) });
    return undefined;
  }

  private keep(escalation: Escalation): void {
    const { outbox } = this.parts;
    if (this.routes.length === 0 || isOver(escalation)) outbox.remove(escalation.event.alarm);
    else outbox.save(escalation);
  }
}
