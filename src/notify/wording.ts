import { printable } from '../files/text.js';
import { formatLocal, formatUtc } from '../files/time-text.js';
import type { AlarmEvent } from '../messages/alarm.js';
import type { Notification, NotifiedAlarm } from '../messages/notification.js';
import type { Directory } from '../models/directory.js';
import { MS_PER_MINUTE } from '../models/time.js';
import type { Escalation } from '../store/notification-outbox.js';

/** A notification with its words. `title` is one line. */
export interface Letter {
  readonly notification: Notification;
  readonly title: string;
  readonly lines: readonly string[];
}

/** Resolves once the server has accepted it. */
export type Send = (letter: Letter, signal: AbortSignal) => Promise<void>;

/**
 * What may leave the site. Which of a person's alarms it is, and its figures, would give away a rating or their sleep.
 * A fault's own words may quote the sleep log.
 */
function toldOf({ type, operator, message }: AlarmEvent): Pick<NotifiedAlarm, 'kind' | 'message'> {
  if (type === 'hours') return { kind: 'hours', message };
  if (operator === null)
    return { kind: 'fault', message: `Midwatch has the fault "${type}". Its log gives the cause.` };
  return { kind: 'fatigue', message: 'A supervisor should talk to the operator.' };
}

export function notifiedAlarm({ event, raisedMs }: Escalation, directory: Directory, nowMs: number): NotifiedAlarm {
  const { priority, state, console, operator } = event;
  return {
    ...toldOf(event),
    priority,
    state,
    console,
    consoleName: directory.console(console).name,
    operator,
    operatorName: operator === null ? null : directory.person(operator).name,
    raised: formatUtc(raisedMs),
    minutesAgo: Math.max(0, Math.floor((nowMs - raisedMs) / MS_PER_MINUTE)),
  };
}

function standingOf({ state, minutesAgo }: NotifiedAlarm): string {
  const unseen =
    minutesAgo > 0 ? `Nobody has acknowledged it for ${minutesAgo} min.` : 'Nobody has acknowledged it yet.';
  if (state === 'unacknowledged') return `${unseen} See the board.`;
  if (state === 'returned-unacknowledged') return `${unseen} Its cause has since gone. See the board.`;
  return `This message is late: the alarm has since ${state === 'normal' ? 'ended' : `been ${state}`}.`;
}

function wordsOf({ site, agent, destination, alarm }: Notification, timezone: string): [string, ...string[]] {
  if (!alarm) return [`Midwatch at ${site}: a trial`, `Agent ${agent} can reach ${destination}. There is no alarm.`];
  const { kind, priority, operatorName, consoleName, raised, message } = alarm;
  return [
    `Midwatch at ${site}: ${kind} alarm${operatorName === null ? '' : ` for ${operatorName}`} at ${consoleName}`,
    message,
    `Raised ${formatLocal(Date.parse(raised), timezone, 'ccc d LLL HH:mm')} (${timezone}), with ${priority} priority.`,
    standingOf(alarm),
  ];
}

export function letterOf(notification: Notification, timezone: string): Letter {
  const [title, ...lines] = wordsOf(notification, timezone);
  return { notification, title: printable(title), lines: lines.map(printable) };
}
