import { expect, it, onTestFinished } from 'vitest';
import { formatUtc } from '../../src/files/time-text.js';
import { header } from '../../src/messages/console.js';
import { withErasure } from '../../src/messages/record.js';
import { Database } from '../../src/store/database.js';
import { Feed } from '../../src/web/board/feed.js';
import { Room } from '../../src/web/live/room.js';
import { RoomMemory } from '../../src/web/live/room-memory.js';
import { firstNight, openSite, silentLog } from '../support/desk.js';
import { newStore } from '../support/records.js';

/** A board that has heard of two people at one console, an alarm for each, and a fault. */
async function openBoard() {
  const { desk } = await openSite({}, { 'roster.csv': firstNight() });
  desk.estimate('05 02:00');
  const stamp = header('desk-1', Date.now() - 5000);
  const estimate = { ...desk.on('estimate')[0], ...stamp, people: 2 };
  const alarm = (operator) => ({
    ...{ alarm: `fatigue/${operator}`, type: 'fatigue', severity: 'alarm', priority: 'high', operator },
    ...{ state: 'unacknowledged', condition: true, since: formatUtc(Date.now() - 60_000), shelvedUntil: null },
    ...{ message: `About ${operator ?? 'op-4'}`, response: '', by: null, note: null },
  });
  const [database, records] = [Database.throwaway(), newStore()];
  let running: AbortController | undefined;
  const board = {
    records,
    estimate,
    stamp,
    restart(whileStopped = () => {}) {
      running?.abort();
      whileStopped();
      running = new AbortController();
      board.room = new Room(Date.now, silentLog);
      board.memory = new RoomMemory(board.room, database, records, silentLog);
      board.memory.start(running.signal);
    },
    status: (state) => board.room.noteStatus('north', Buffer.from(JSON.stringify({ state, consoles: ['desk-1'] }))),
    tiles: () => new Feed(board.room).since().tiles,
  };
  onTestFinished(() => {
    running.abort();
    database.close();
  });
  board.restart();
  board.status('online');
  board.room.noteMessage('desk-1', 'estimate', estimate);
  board.room.noteMessage('desk-1', 'crew', { ...stamp, people: [estimate, { ...estimate, operator: 'op-4' }] });
  board.room.noteMessage('desk-1', 'alarms', { ...stamp, alarms: ['op-17', 'op-4', null].map(alarm) });
  return board;
}

it('holds each thing that it recalls as stale, until that thing is heard again', async () => {
  const board = await openBoard();
  board.restart();
  const stale = [{ isStale: true }, { isStale: true }, { isStale: true }];
  expect(board.tiles()).toMatchObject([
    { staleness: 'waiting', estimate: { kss: board.estimate.kss }, others: [{ operator: 'op-4' }], alarms: stale },
  ]);
  expect([...board.room.agents]).toEqual([['north', 'offline']]);
  board.room.noteMessage('desk-1', 'estimate', board.estimate);
  expect(board.tiles()).toMatchObject([{ staleness: null, others: [], alarms: stale }]);
  const messages = [{ kind: 'alarms', ageMs: 0, payload: { ...board.stamp, alarms: [] } }];
  board.room.noteCurrent({ consoles: [{ console: 'desk-1', messages, trend: [] }] }, 0);
  expect(board.tiles()[0].alarms).toEqual([]);
});

it("recalls nothing of an erased person, not even a fault's words, and the rest of their console", async () => {
  const board = await openBoard();
  board.restart(() => board.records.merge(withErasure(board.records.of('OP-4'), Date.now())));
  expect(board.tiles()).toMatchObject([
    { estimate: { operator: 'op-17' }, alarms: [{ operator: 'op-17' }, { operator: null }] },
  ]);
  expect(JSON.stringify(board.tiles())).not.toContain('op-4');
});

it("keeps a console retired through a restart and its agent's retained will, until the agent is back", async () => {
  const board = await openBoard();
  board.status('offline');
  board.memory.retire([...board.room.consoles.values()], { by: 'sup-1', note: 'Closed' }, Date.now());
  board.restart();
  board.status('offline');
  expect([board.tiles(), [...board.room.agents]]).toEqual([[], []]);
  board.status('online');
  board.restart();
  expect(board.tiles()).toMatchObject([{ console: 'desk-1', alarms: [] }]);
});
