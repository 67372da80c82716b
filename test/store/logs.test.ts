import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ActionLog } from '../../src/store/action-log.js';
import { episodesIn } from '../../src/store/alarm-log.js';
import { AlarmStore } from '../../src/store/alarm-store.js';
import { Database } from '../../src/store/database.js';
import { PresenceLog } from '../../src/store/presence-log.js';

const HOUR = 3_600_000;
const hour = fc.integer({ min: 0, max: 30 }).map((hours) => hours * HOUR);
const operator = fc.constantFrom('op-1', 'op-2', 'op-3');

it('gives the same alarms of a period as the whole log does, even after a step back of the clock', async () => {
  const database = Database.throwaway();
  const changes = fc.array(fc.tuple(operator, fc.constantFrom('unacknowledged', 'acknowledged', 'normal'), hour), {
    size: 'medium',
  });
  const isSame = fc.asyncProperty(
    changes,
    hour,
    fc.boolean(),
    fc.option(operator, { nil: undefined }),
    async (changes, startMs, isInOrder, only) => {
      for (const table of ['action_log', 'alarms']) database.write(`DELETE FROM ${table}`);
      const open = new Map();
      for (const [operator, state, timeMs] of isInOrder ? changes.toSorted((a, b) => a[2] - b[2]) : changes) {
        const [alarm, time] = [`fatigue/${operator}`, new Date(timeMs).toISOString()];
        const { since = time, state: previousState = 'normal' } = open.get(alarm) ?? {};
        const entry = { alarm, operator, state, previousState, time, since, by: time, note: time };
        new ActionLog(database).add({ timeMs, console: 'desk-1', operator, kind: 'alarm', entry });
        if (state === 'normal') open.delete(alarm);
        else open.set(alarm, entry);
      }
      for (const record of open.values()) new AlarmStore(database).save(record);
      const endMs = startMs + 8 * HOUR;
      const whole = await episodesIn(database, { startMs: -Infinity, endMs }, only);
      const inPeriod = await episodesIn(database, { startMs, endMs }, only);
      expect(new Set(inPeriod)).toEqual(new Set(whole.filter(({ endedMs }) => (endedMs ?? Infinity) >= startMs)));
    },
  );
  await fc.assert(isSame, { seed: 1, numRuns: 100 });
  database.close();
});

it('finds who was heard last as of any time, in whatever order the speech came and after a restart', () => {
  const database = Database.throwaway();
  const isSame = fc.property(fc.array(fc.tuple(operator, hour, hour)), hour, (heard, asOfMs) => {
    database.write('DELETE FROM presence');
    const log = new PresenceLog(database);
    for (const [operator, startMs, lengthMs] of heard)
      log.record({ operator, console: 'desk-1', kind: 'speech', startMs, endMs: startMs + lengthMs / 10 });
    const known = ['op-1', 'op-2', 'op-3'].flatMap((operator) => log.ofOperator(operator, asOfMs));
    const latest = known.filter(({ endMs }) => known.every((other) => other.endMs <= endMs));
    for (const each of [log, new PresenceLog(database)])
      expect(new Set(each.latestAt('desk-1', asOfMs).map((span) => ({ ...span })))).toEqual(new Set(latest));
  });
  fc.assert(isSame, { seed: 1, numRuns: 100 });
  database.close();
});
