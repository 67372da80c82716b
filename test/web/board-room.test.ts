import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { header } from '../../src/messages/console.js';
import { Feed } from '../../src/web/board/feed.js';
import { MOST_CONSOLES, Room } from '../../src/web/live/room.js';
import { comingHigh, isAsRostered, triage as triageAt } from '../../src/web/page/board/triage.js';
import { at, firstNight, openSite, rosterCsv, silentLog } from '../support/desk.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => void vi.useRealTimers());

const levels = { elevated: 5, high: 6, severe: 8, hysteresis: 0.3 };
const triage = (tiles, isLost: boolean) => triageAt(tiles, { isLost, levels, nowMs: Date.now() });

/** A board that has heard a real console's messages for that time. */
async function openRoom(time = '05 02:00', roster: string | null = firstNight()) {
  vi.setSystemTime(at(time));
  // By these a first night turns high before it ends.
  const { desk } = await openSite({ levels: { elevated: 5, high: 6 } }, roster ? { 'roster.csv': roster } : {});
  desk.estimate(time);
  const room = new Room(() => Date.now(), silentLog);
  const feed = new Feed(room);
  const status = (state, consoles = ['desk-1'], agent = 'desk-1') =>
    room.noteStatus(agent, Buffer.from(JSON.stringify({ state, consoles })));
  const [first] = desk.on('estimate');
  const estimate = (offsetMs = 0, changes = {}) =>
    room.noteMessage('desk-1', 'estimate', { ...first, ...header('desk-1', Date.now() + offsetMs), ...changes });
  status('online');
  for (const kind of ['estimate', 'forecast', 'health', 'alarms']) room.noteMessage('desk-1', kind, desk.on(kind)[0]);
  return { room, feed, status, estimate, first, tile: () => feed.since().tiles[0] };
}

describe('a console', () => {
  it('goes stale after 90 s of silence, and a page is told without any message', async () => {
    const { feed, estimate, tile } = await openRoom();
    const { cursor } = feed.since();
    vi.advanceTimersByTime(89_000);
    expect(feed.since(cursor)).toMatchObject({ isWhole: false, tiles: [] });
    vi.advanceTimersByTime(2000);
    expect(feed.since(cursor).tiles).toMatchObject([{ staleness: 'expired' }]);
    estimate();
    expect(tile().staleness).toBeNull();
  });

  it('is no younger for an estimate that is repeated, that claims a long life, or that was held up', async () => {
    const { estimate, tile } = await openRoom();
    vi.advanceTimersByTime(91_000);
    estimate(-91_000);
    expect(tile().staleness).toBe('expired');
    estimate(0, { validUntil: '2030-01-01T00:00:00Z' });
    vi.advanceTimersByTime(200_000);
    expect(tile().staleness).toBe('expired');
    estimate(-150_000);
    expect(tile().staleness).toBe('expired');
  });

  it('is trusted once a second estimate shows that its clock is slow, and the error is shown', async () => {
    const { estimate, tile } = await openRoom();
    estimate(-600_000);
    expect(tile().staleness).toBe('expired');
    vi.advanceTimersByTime(20_000);
    estimate(-600_000);
    expect(tile()).toMatchObject({ staleness: null, clockAheadMs: -600_000 });
    expect([...triage([tile()], false).unseen.keys()]).toEqual(['A clock is wrong, or the data is late']);
  });

  it('is stale at once when its agent or the broker goes, or its estimate cannot be read', async () => {
    const { room, status, estimate, tile } = await openRoom();
    const seen = [
      () => status('offline'),
      () => status('online'),
      () => estimate(1000),
      () => room.noteBroker(false),
      () => room.noteBroker(true),
      () => estimate(2000, { kss: 12 }),
    ].map((step) => step() ?? tile().staleness);
    expect(seen).toEqual(['agent-offline', 'waiting', null, 'broker-lost', 'waiting', 'unreadable']);
  });

  it("stays live when it has moved and its old agent's will arrives, and goes when its agent is retired", async () => {
    const { room, feed, status, tile } = await openRoom();
    status('online', ['desk-1'], 'room-1');
    status('offline');
    expect(tile()).toMatchObject({ agent: 'room-1', staleness: null });
    const { cursor } = feed.since();
    room.noteStatus('room-1', Buffer.alloc(0));
    expect(feed.since(cursor)).toMatchObject({ isWhole: true, tiles: [] });
  });

  it("takes an agent's last word with its age, and never over a newer one", async () => {
    const { room, first, tile } = await openRoom();
    const told = (ageMs) => {
      const payload = { ...first, ...header('desk-1', Date.now() - ageMs), kss: 2 };
      const trend = [{ timeMs: at('05 01:00'), kss: 5 }];
      room.noteCurrent(
        { consoles: [{ console: 'desk-1', messages: [{ kind: 'estimate', ageMs: ageMs - 5000, payload }], trend }] },
        5000,
      );
    };
    told(10_000);
    expect(tile().past.map(([, kss]) => kss)).toEqual([5, first.kss]);
    room.noteBroker(true);
    told(80_000);
    expect(tile()).toMatchObject({ staleness: null, estimate: { kss: 2 } });
    vi.advanceTimersByTime(11_000);
    expect(tile().staleness).toBe('expired');
  });
});

it('draws no forecast that the estimate has since left behind', async () => {
  const { estimate, first, tile } = await openRoom();
  expect(tile().ahead[0]).toEqual([at('05 02:30'), expect.any(Number)]);
  estimate(1000, { kss: first.kss + 1 });
  expect(tile()).toMatchObject({ ahead: [], dutyEndMs: at('05 06:00') });
});

it('survives any message, and says when it has left consoles out', async () => {
  const { room, feed, status } = await openRoom();
  const kinds = fc.constantFrom('estimate', 'forecast', 'health', 'crew', 'alarms');
  fc.assert(
    fc.property(kinds, fc.jsonValue(), (kind, json) => room.noteMessage('desk-1', kind, json)),
    { seed: 1 },
  );
  expect(feed.since().tiles).toMatchObject([{ staleness: 'unreadable', alarms: [] }]);
  status(
    'online',
    Array.from({ length: MOST_CONSOLES }, (_, index) => `more-${index}`),
    'big',
  );
  expect([room.consoles.size, room.isOverfull]).toEqual([MOST_CONSOLES, true]);
});

describe('exact times', () => {
  it.each([
    ['between two points', firstNight().replace('05 06:00', '05 06:10'), '05 06:10'],
    ['after a relief break', firstNight('desk-1', ['op-17', '05 06:30', '05 08:05', 'desk-1']), '05 08:05'],
    ['at a shared console', firstNight('desk-1', ['op-4', '04 22:00', '05 06:00', 'desk-1']), '05 06:00'],
  ])('gives the end of a shift %s', async (_name, roster, end) => {
    expect((await openRoom('05 02:00', roster)).tile().dutyEndMs).toBe(at(end));
  });

  it('gives no end for overtime, or with no roster', async () => {
    const { desk } = await openSite({}, { 'roster.csv': firstNight() });
    desk.tick('05 06:20');
    desk.call('05 06:20');
    desk.tick('05 06:25');
    expect([desk.on('estimate').at(-1).operator, desk.on('forecast').at(-1).shiftEnd]).toEqual(['op-17', null]);
    expect((await openRoom('05 02:00', null)).tile().dutyEndMs).toBeNull();
  });

  it('says when the next person is due at an empty console', async () => {
    const { tile } = await openRoom('04 20:00', firstNight().replace('04 22:00', '04 21:40'));
    expect(tile().next).toEqual({ operator: 'op-17', startMs: at('04 21:40') });
  });

  it("keeps a notice's time up with the forecast, and times it from the very start of a shift", async () => {
    const roster = firstNight().replace('04 22:00', '04 22:10');
    const { desk } = await openSite({ levels: { elevated: 1.5, high: 2, severe: 2.5 } }, { 'roster.csv': roster });
    desk.tick('04 20:00');
    expect(desk.on('alarm').at(-1).message).toContain('from Mon 22:10');

    const later = await openSite({ levels: { elevated: 4, high: 5, severe: 6 } }, { 'roster.csv': roster });
    const foretold = () => later.desk.on('alarm').findLast(({ type }) => type === 'severe-forecast').message;
    later.desk.tick('04 23:00');
    const first = foretold();
    writeFileSync(join(later.folder, 'roster.csv'), `${roster}\nop-17,2027-01-04 12:00,2027-01-04 20:00,desk-1`);
    await later.site.plan.loadOrKeep(later.span);
    later.desk.tick('04 23:01');
    expect([first, foretold()]).toEqual(['03:45', '01:00'].map((time) => expect.stringContaining(`from Tue ${time}`)));
  });
});

describe('who needs attention', () => {
  it('lists someone who reaches high before their shift ends, and not after it', async () => {
    const night = (await openRoom()).tile();
    expect(night.dutyEndMs).toBe(at('05 06:00'));
    expect(triage([night], false).highLater).toEqual([{ tile: night, person: night.estimate }]);
    const early = (await openRoom('05 02:00', firstNight().replace('05 06:00', '05 02:30'))).tile();
    const staying = { ...early, estimate: { ...early.estimate, minutesToHigh: 45 } };
    expect(comingHigh(staying)).toMatchObject({ atMs: at('05 02:45'), inShift: false });
  });

  it('lists everyone at a shared console, and not only the most tired, each by their own shift', async () => {
    const { room, estimate, first, tile } = await openRoom('05 05:50');
    const crew = [
      first,
      { ...first, operator: 'op-4', level: 'high', kss: 6.1 },
      { ...first, operator: 'op-5', level: 'elevated', kss: 6.8, minutesToHigh: 20, shiftEnd: '2027-01-05T06:15:00Z' },
      { ...first, operator: 'op-6', level: 'elevated', kss: 5.9, minutesToHigh: 20, shiftEnd: '2027-01-05T06:10:00Z' },
    ];
    estimate(1000, { people: 4 });
    room.noteMessage('desk-1', 'crew', { ...header('desk-1', Date.now()), people: crew });
    const { usual, highLater } = triage([tile()], false);
    expect([usual, highLater].map((seats) => seats.map(({ person }) => person.operator))).toEqual([
      ['op-17', 'op-4', 'op-5', 'op-6'],
      ['op-5'],
    ]);
  });

  it('drops a rise and a notice from a stale console or a hand-over once they are no longer to come', async () => {
    const { tile } = await openRoom();
    vi.setSystemTime(at('05 06:00'));
    const notice = { type: 'hours-soon', severity: 'notice', state: 'active', operator: 'op-17' };
    const alarms = [true, false].map((condition) => ({ ...notice, condition }));
    expect(triage([{ ...tile(), alarms }], false)).toMatchObject({ highLater: [], notices: [{ condition: true }] });
  });

  it.each([
    ['usual', { level: 'high', kss: 6.8, rosterKss: 6.4 }],
    ['usual', { level: 'high', kss: 5.8, rosterKss: 5.8 }],
    ['unusual', { level: 'elevated', kss: 5.9, rosterKss: 5.2 }],
    ['unusual', { level: 'severe', kss: 8, rosterKss: 8 }],
    ['unusual', { level: 'elevated', kss: 3, rosterKss: 3 }],
    ['unusual', { level: 'elevated', kss: 5.5, rosterKss: null }],
  ])('takes for %s %j', async (list, changes) => {
    const { estimate, tile } = await openRoom();
    estimate(1000, changes);
    expect(triage([tile()], false)).toMatchObject({ usual: [], unusual: [], [list]: [{ person: changes }] });
  });

  it.each([
    ['22:00', '06:00'],
    ['18:00', '06:00'],
    ['19:00', '07:00'],
  ])('singles nobody out on five ordinary nights from %s to %s', async (start, end) => {
    const days = ['04', '05', '06', '07', '08', '09'];
    const nights = days.slice(1).map((day, index) => ['op-17', `${days[index]} ${start}`, `${day} ${end}`, 'desk-1']);
    const roster = rosterCsv(['op-17', '01 09:00', '01 17:00', 'desk-1'], ...nights, [
      'op-17',
      '20 09:00',
      '20 17:00',
      'desk-1',
    ]);
    const { desk, site } = await openSite({}, { 'roster.csv': roster });
    const raised = days
      .slice(1)
      .flatMap((day) => ['00', '01', '02', '03', '04', '05'].map((hour) => desk.estimate(`${day} ${hour}:50`)))
      .filter(({ level }) => level !== 'normal');
    expect(raised.length).toBeGreaterThan(0);
    expect(raised.filter((estimate) => !isAsRostered(estimate, site.config.levels))).toEqual([]);
  });

  it('never passes over a console that is unknown or stale, nor drops one that was high', async () => {
    const unrostered = (await openRoom('05 14:00', null)).tile();
    expect([...triage([unrostered], false).unseen.keys()]).toEqual(['Unknown: no roster']);
    const empty = (await openRoom('05 14:00')).tile();
    expect(triage([empty], false).unseen.size).toBe(0);
    expect([...triage([empty], true).unseen.keys()]).toEqual(['No connection']);
    const { status, tile } = await openRoom('05 05:50');
    status('offline');
    expect(triage([tile()], false)).toMatchObject({ usual: [{ tile: { console: 'desk-1' } }] });
  });
});
