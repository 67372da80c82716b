import type { NotifySettings } from '../config/notify-schema.js';
import type { AlarmEvent, AlarmPriority } from '../messages/alarm.js';
import { needsAcknowledgement } from '../models/alarm-state.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../models/time.js';
import type { Escalation } from '../store/notification-outbox.js';

/** A condition that is back sooner than this is the same trouble: it is not told twice, and its wait goes on. */
const NEWS_AGAIN_AFTER_MS = MS_PER_HOUR;
/** No wait is this long: the alarm was raised before the clock was set. */
const IMPOSSIBLE_WAIT_MS = 365 * MS_PER_DAY;
const RANK: Readonly<Record<AlarmPriority, number>> = { low: 0, medium: 1, high: 2 };

/** The escalation after an alarm's event. A move or a note changes only what is told. To give an event twice is safe. */
export function follow(before: Escalation | undefined, event: AlarmEvent): Escalation {
  const timeMs = Date.parse(event.time);
  const clearedMs = event.condition ? null : (before?.clearedMs ?? timeMs);
  if (before && !isRaisedAfresh(before, event)) return { ...before, event, clearedMs };
  return { event, raisedMs: timeMs, clearedMs, reached: [], owed: before?.owed ?? [] };
}

function isRaisedAfresh({ event: last, clearedMs }: Escalation, event: AlarmEvent): boolean {
  if (event.id === last.id || !needsAcknowledgement(event.state)) return false;
  if (!needsAcknowledgement(last.state) || !needsAcknowledgement(event.previousState)) return true;
  return event.condition && clearedMs !== null && Date.parse(event.time) - clearedMs >= NEWS_AGAIN_AFTER_MS;
}

/** A clock that has stepped back, or has just been set, starts the wait again. */
export const raisedMsAt = ({ raisedMs }: Escalation, nowMs: number): number =>
  raisedMs > nowMs || nowMs - raisedMs > IMPOSSIBLE_WAIT_MS ? nowMs : raisedMs;

/** A person's alarm that cleared unseen still calls for a word with them. A fault that has healed wakes nobody. */
const isEscalating = ({ state, operator }: AlarmEvent): boolean =>
  state === 'unacknowledged' || (state === 'returned-unacknowledged' && operator !== null);

export const isDue = (
  { event, raisedMs }: Escalation,
  { after, priority }: Pick<NotifySettings, 'after' | 'priority'>,
  nowMs: number,
): boolean => isEscalating(event) && RANK[event.priority] >= RANK[priority] && nowMs - raisedMs >= after;

export const isOver = ({ event, owed }: Escalation): boolean => owed.length === 0 && !needsAcknowledgement(event.state);
