import { setImmediate } from 'node:timers/promises';
import type { AlarmEvent } from '../messages/alarm.js';
import type { ActionTaken, AlarmEpisode } from '../messages/queries/report.js';
import { needsAcknowledgement } from '../models/alarm-state.js';
import type { Interval } from '../models/time.js';
import type { Database } from './database.js';

/** Few enough to keep the estimates on time. */
const ROWS_AT_A_TIME = 1000;

const ALARM_EVENTS = "FROM action_log WHERE kind = 'alarm' AND (?1 IS NULL OR operator = ?1)";

/** Every alarm and notice that stood during `range`, as it is now. It may have been raised long before. */
export async function episodesIn(database: Database, range: Interval, operator?: string): Promise<AlarmEpisode[]> {
  const who = operator ?? null;
  const firstSql = `SELECT min(sequence) AS first FROM action_log INDEXED BY action_log_by_age WHERE time_ms >= ?`;
  const first = database.all<{ first: number | null }>(firstSql, range.startMs)[0]?.first ?? Infinity;
  /** By alarm, for all that have been met. Undefined while it is normal. */
  const open = new Map<string, AlarmEpisode | undefined>();
  const meet = (alarm: string): void => {
    if (!open.has(alarm)) open.set(alarm, episodeBefore(database, alarm, first, who));
  };
  const standing = 'SELECT alarm FROM alarms WHERE ?1 IS NULL OR operator = ?1';
  for (const { alarm } of database.all<{ alarm: string }>(standing, who)) meet(alarm);

  const sql = `SELECT sequence, entry ${ALARM_EVENTS} AND sequence > ?2 ORDER BY sequence LIMIT ?3`;
  const ended: AlarmEpisode[] = [];
  for (let after: number | undefined = first - 1; after !== undefined; await setImmediate()) {
    const rows: { sequence: number; entry: string }[] = database.all(sql, who, after, ROWS_AT_A_TIME);
    for (const { entry } of rows) {
      const event: AlarmEvent = JSON.parse(entry);
      meet(event.alarm);
      const episode = advanced(open.get(event.alarm), event);
      open.set(event.alarm, episode.endedMs === null ? episode : undefined);
      if (episode.endedMs !== null && episode.endedMs >= range.startMs) ended.push(episode);
    }
    after = rows[ROWS_AT_A_TIME - 1]?.sequence;
  }
  return [...ended, ...open.values()]
    .filter((episode) => episode !== undefined)
    .filter(({ raisedMs }) => raisedMs < range.endMs)
    .sort((a, b) => a.raisedMs - b.raisedMs);
}

/** The one that was under way when the log reached `sequence`, as it was then. */
function episodeBefore(
  database: Database,
  alarm: string,
  sequence: number,
  who: string | null,
): AlarmEpisode | undefined {
  const earlier = `${ALARM_EVENTS} AND entry ->> 'alarm' = ?2 AND sequence < ?3`;
  const lastEnd = `SELECT sequence ${earlier} AND entry ->> 'state' = 'normal' ORDER BY sequence DESC LIMIT 1`;
  return database
    .all<{ entry: string }>(
      `SELECT entry ${earlier} AND sequence > coalesce((${lastEnd}), 0) ORDER BY sequence`,
      who,
      alarm,
      sequence,
    )
    .reduce<AlarmEpisode | undefined>((before, { entry }) => advanced(before, JSON.parse(entry)), undefined);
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
