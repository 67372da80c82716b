import { setImmediate } from 'node:timers/promises';
import type { AlarmEvent } from '../messages/alarm.js';
import type { ActionTaken, AlarmEpisode } from '../messages/queries/report.js';
import { needsAcknowledgement } from '../models/alarm-state.js';
import type { Interval } from '../models/time.js';
import type { Database } from './database.js';

/** Few enough to keep the estimates on time. */
const ROWS_AT_A_TIME = 1000;

/** Every alarm and notice that stood during `range`, as it is now. It may have been raised long before. */
export async function episodesIn(database: Database, range: Interval, operator?: string): Promise<AlarmEpisode[]> {
  const sql = `SELECT sequence, entry FROM action_log NOT INDEXED
    WHERE sequence > ? AND kind = 'alarm' AND (? IS NULL OR operator = ?) ORDER BY sequence LIMIT ?`;
  const who = operator ?? null;
  const open = new Map<string, AlarmEpisode>();
  const ended: AlarmEpisode[] = [];
  for (let after: number | undefined = 0; after !== undefined; await setImmediate()) {
    const rows: { sequence: number; entry: string }[] = database.all(sql, after, who, who, ROWS_AT_A_TIME);
    for (const { entry } of rows) {
      const event: AlarmEvent = JSON.parse(entry);
      const episode = advanced(open.get(event.alarm), event);
      open.delete(event.alarm);
      if (episode.endedMs === null) open.set(event.alarm, episode);
      else if (episode.endedMs >= range.startMs) ended.push(episode);
    }
    after = rows[ROWS_AT_A_TIME - 1]?.sequence;
  }
  return [...ended, ...open.values()]
    .filter(({ raisedMs }) => raisedMs < range.endMs)
    .sort((a, b) => a.raisedMs - b.raisedMs);
}

function advanced(before: AlarmEpisode | undefined, event: AlarmEvent): AlarmEpisode {
  const { alarm, type, severity, priority, operator, console, message, state, previousState, by, note } = event;
  const timeMs = Date.parse(event.time);
  const acknowledges = needsAcknowledgement(previousState) && (state === 'acknowledged' || state === 'normal');
  return {
    ...(before ?? { alarm, type, severity, priority, operator, console, message, raisedMs: Date.parse(event.since) }),
    state,
    acknowledgedMs: before?.acknowledgedMs ?? (acknowledges ? timeMs : null),
    acknowledgedBy: before?.acknowledgedMs ? before.acknowledgedBy : acknowledges ? by : null,
    shelvedMs: before?.shelvedMs ?? (state === 'shelved' ? timeMs : null),
    clearedMs: event.condition ? null : (before?.clearedMs ?? timeMs),
    endedMs: state === 'normal' ? timeMs : null,
    notes: [...(before?.notes ?? []), ...(note === null ? [] : [note])],
  };
}

/** The commands in `range`, obeyed or not. */
export function actionsIn(database: Database, { startMs, endMs }: Interval): ActionTaken[] {
  const sql = `SELECT time_ms AS timeMs, console, operator, entry FROM action_log
    WHERE kind = 'command' AND time_ms >= ? AND time_ms < ? ORDER BY sequence`;
  type Row = Pick<ActionTaken, 'timeMs' | 'console' | 'operator'> & { entry: string };
  return database.all<Row>(sql, startMs, endMs).map(({ entry, ...row }) => {
    const { action, alarm = null, minutes = null, by = null, note = null, accepted, reason } = JSON.parse(entry);
    return { ...row, action, alarm, minutes, by, note, accepted, reason };
  });
}
