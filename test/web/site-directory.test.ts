import { expect, it, onTestFinished, vi } from 'vitest';
import { withErasure } from '../../src/messages/record.js';
import { Feed } from '../../src/web/board/feed.js';
import { Room } from '../../src/web/live/room.js';
import { siteDirectory } from '../../src/web/live/site-directory.js';
import { silentLog } from '../support/desk.js';
import { newStore } from '../support/records.js';

it('sends a page the names that an offline agent left at the broker, and again only when they change', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const [room, records] = [new Room(Date.now, silentLog), newStore()];
  const consoleDetails = [{ id: 'desk-1', name: 'Coker', area: 'North' }];
  room.noteStatus('a', Buffer.from(JSON.stringify({ state: 'offline', consoles: ['desk-1'], consoleDetails })));
  records.add('op-17', { listings: [{ agent: 'a', stampMs: Date.now(), name: 'Ann', absences: [] }] });
  const feed = new Feed(
    room,
    siteDirectory(() => ({}), records, room),
  );
  const { listing, cursor } = feed.since();
  expect(listing).toEqual({ operators: [{ id: 'op-17', name: 'Ann' }], consoles: consoleDetails });
  vi.advanceTimersByTime(2000);
  expect(feed.since(cursor).listing).toBeUndefined();
  records.merge(withErasure(records.of('op-17'), Date.now()));
  vi.advanceTimersByTime(2000);
  expect(feed.since(cursor).listing?.operators).toEqual([]);
});
