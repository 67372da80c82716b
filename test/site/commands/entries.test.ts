import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MOST_SHARED_ENTRIES } from '../../../src/messages/entries.js';
import { withErasure } from '../../../src/messages/record.js';
import { ACTIONS } from '../../../src/models/actions.js';
import { shareDuty } from '../../../src/site/duty/duty-sharing.js';
import { shiftsOf } from '../../../src/site/duty/site-roster.js';
import { forgetOld } from '../../../src/site/housekeeping.js';
import { at, firstNight, openSite, rosterCsv, silentLog } from '../../support/desk.js';
import { DAY } from '../../support/records.js';

const iso = (time: string) => new Date(at(time)).toISOString();
const period = (from: string, to: string) => ({ from: iso(from), to: iso(to) });
const NIGHT = period('04 22:00', '05 06:00');
const MORNING = period('05 06:00', '05 14:00');
const WEEK = { startMs: at('04 00:00'), endMs: at('11 00:00') };
const text = ({ startMs, endMs, console = '-' }) =>
  `${[startMs, endMs].map((ms) => new Date(ms).toISOString().slice(8, 13)).join('/')} ${console}`;

const others = (desk: string) =>
  [
    ['op-4', '01 06:00', '01 14:00', desk],
    ['op-4', '05 06:00', '05 14:00', desk],
    ['op-9', '01 06:00', '01 14:00', ''],
  ] as [string, string, string, string][];

async function openRoom(settings = {}, roster = firstNight('desk-1', ...others('desk-1')), folder?: string) {
  const consoles = [{ id: 'desk-1' }, { id: 'desk-2' }];
  const room = await openSite(
    { commands: { allow: [...ACTIONS] }, consoles, ...settings },
    { 'roster.csv': `${roster}\n` },
    folder,
  );
  const send = (time: string, action: string, operator: string, more = {}) =>
    room.desk.command(time, { action, operator, by: 'kim', ...more });
  return {
    ...room,
    send,
    record: (...command: Parameters<typeof send>) => expect(send(...command).reason).toBeNull(),
    duty: (operator: string) => shiftsOf(room.site, operator, WEEK).map(text),
    open: () => (room.site.plan.roster.roster.openShifts ?? []).map(text),
  };
}

describe('a sick call', () => {
  it('opens the shift, is filled by cover, outlasts a new file and a restart, and can be undone', async () => {
    const first = await openRoom();
    first.record('04 12:00', 'absence', 'OP-17', { id: 'a', type: 'sick', ...period('04 12:00', '05 12:00') });
    expect([first.duty('op-17'), first.open()]).toEqual([[], ['04T22/05T06 desk-1']]);
    first.record('04 12:05', 'cover', 'op-9', { id: 'c', at: 'Desk 1', ...period('04 22:00', '05 02:00') });
    expect(first.open()).toEqual(['05T02/05T06 desk-1']);
    writeFileSync(join(first.folder, 'roster.csv'), firstNight('desk-1', ...others('desk-1').toReversed()));
    await first.site.plan.reloadRoster(first.span, { acceptShrunk: true });
    first.close();

    const { desk, record, open, site } = await openRoom({}, undefined, first.folder);
    expect(desk.estimate('04 23:00')).toMatchObject({ operator: 'op-9', quality: 'good' });
    record('04 23:01', 'undo', 'op-9', { entry: 'c', by: 'lee' });
    expect(open()).toEqual(['04T22/05T06 desk-1']);
    record('04 23:02', 'undo', 'op-17', { entry: 'a' });
    expect([desk.estimate('04 23:03').operator, open()]).toEqual(['op-17', []]);
    expect(site.entries.of('op-9')).toMatchObject([
      { kind: 'cover', by: 'kim', atMs: at('04 12:05'), undone: { by: 'lee', atMs: at('04 23:01') } },
    ]);
  });

  it('opens the shift once when the cover falls sick too, and counts it once when the file catches up', async () => {
    const { record, open, duty, site, span, folder } = await openRoom();
    record('04 12:00', 'absence', 'op-17', { type: 'sick', ...NIGHT });
    record('04 12:00', 'cover', 'op-9', NIGHT);
    const mended = rosterCsv(['op-17', '20 09:00', '20 17:00', 'desk-1'], ['op-9', '04 22:00', '05 06:00', 'desk-1']);
    record('04 12:00', 'absence', 'op-9', { id: 'a', type: 'sick', ...NIGHT });
    expect([duty('op-9'), open()]).toEqual([[], ['04T22/05T06 desk-1']]);
    record('04 12:01', 'undo', 'op-9', { entry: 'a' });
    writeFileSync(join(folder, 'roster.csv'), mended);
    await site.plan.reloadRoster(span, { acceptShrunk: true });
    expect([duty('op-9'), open()]).toEqual([['04T22/05T06 desk-1'], []]);
  });

  it.each([
    ['one console', [{ id: 'desk-1' }]],
    ['a named operator', [{ id: 'desk-1', operator: 'op-17' }, { id: 'desk-2' }]],
  ])('is covered where the file names no consoles: %s', async (_, consoles) => {
    const { record, desk, desks, open } = await openRoom({ consoles }, firstNight('', ...others('')));
    record('04 12:00', 'absence', 'op-17', { type: 'leave', ...NIGHT });
    record('04 12:00', 'cover', 'op-9', NIGHT);
    expect([desk.estimate('04 23:00').operator, open()]).toEqual(['op-9', []]);
    expect(desks.at(-1).estimate('05 07:00').operator).toBe('op-4');
  });

  it("takes a shift out of another agent's roster, and gives it back, while that agent is down", async () => {
    const there = await openRoom({ agentId: 'there' });
    const here = await openRoom(
      { agentId: 'here', consoles: [{ id: 'desk-3' }] },
      rosterCsv(['op-5', '01 06:00', '01 14:00', 'desk-3'], ['op-5', '20 06:00', '20 14:00', 'desk-3']),
    );
    there.record('04 12:00', 'absence', 'op-4', { id: 'a', type: 'sick', ...MORNING });
    shareDuty(there.site, 'op-4', ['desk-1'], at('04 12:00'));
    here.site.records.merge(there.site.records.of('op-4'));
    expect(here.duty('op-4')).toEqual([]);
    here.record('04 13:00', 'undo', 'op-4', { entry: 'a' });
    here.record('04 13:00', 'cover', 'op-4', period('06 06:00', '06 14:00'));
    expect(here.duty('op-4')).toEqual(['05T06/05T14 desk-1', '06T06/06T14 desk-3']);
    // Five days of another agent's roster are too few to call them rested.
    expect(here.desk.estimate('06 07:00')).toMatchObject({ operator: 'op-4', quality: 'uncertain' });
  });
});

it('fills one place with one person, where two are open at once', async () => {
  const { record, open } = await openRoom(
    {},
    firstNight('desk-1', ...others('desk-1'), ['op-5', '04 22:00', '05 06:00', 'desk-1']),
  );
  for (const operator of ['op-17', 'op-5']) record('04 12:00', 'absence', operator, { type: 'sick', ...NIGHT });
  record('04 12:00', 'cover', 'op-9', NIGHT);
  expect(open()).toEqual(['04T22/05T06 desk-1']);
});

it('swaps two shifts, and undoes all of it at once', async () => {
  const { record, duty, open, site } = await openRoom();
  const back = { returnFrom: MORNING.from, returnTo: MORNING.to };
  record('03 12:00', 'swap', 'op-17', { id: 's', with: 'op-4', ...NIGHT, ...back });
  expect([duty('op-17'), duty('op-4'), open()]).toEqual([['05T06/05T14 desk-1'], ['04T22/05T06 desk-1'], []]);
  expect(JSON.stringify([site.records.of('op-17'), ...site.actions.since(0)])).not.toContain('op-4');
  record('03 12:01', 'undo', 'op-4', { entry: 's' });
  expect([duty('op-17'), duty('op-4')]).toEqual([['04T22/05T06 desk-1'], ['05T06/05T14 desk-1']]);
});

describe('a holdover', () => {
  const hours = { rules: 'us-pipeline' };
  const alone = firstNight('desk-1');
  const approval = { reason: 'No relief', approver: 'Sam', countermeasures: 'A ride home' };

  it('raises the hours alarm, which only a deviation that covers it ends', async () => {
    const { record, desk } = await openRoom({ hours }, alone);
    record('05 05:00', 'holdover', 'op-17', period('05 06:00', '05 14:00'));
    desk.tick('05 05:00:01');
    expect(desk.on('forecast').at(-1).hoursLimits).toContainEqual(expect.objectContaining({ status: 'planned' }));
    expect(desk.estimate('05 12:10')).toMatchObject({ operator: 'op-17', hoursCondition: true });
    record('05 12:10', 'deviation', 'op-17', { ...approval, ...period('04 22:00', '05 13:00') });
    expect(desk.estimate('05 12:10:02').hoursCondition).toBe(true);
    record('05 12:10:03', 'deviation', 'op-17', { id: 'd', ...approval, ...period('04 22:00', '05 14:00') });
    expect(desk.estimate('05 12:10:04').hoursCondition).toBe(false);
    record('05 12:10:05', 'undo', 'op-17', { entry: 'd' });
    expect(desk.estimate('05 12:10:06').hoursCondition).toBe(true);
  });

  it.each([
    ['holdover', period('05 06:00', '05 16:00')],
    ['mitigation', { type: 'nap', ...period('05 12:00', '05 13:00') }],
  ])('lowers nothing for someone who has stayed on, and nor does a %s', async (action, details) => {
    const { record, desk } = await openRoom({ alarms: { kss: 5, aboveRoster: 1 } }, alone);
    desk.command('05 05:00', { action: 'sign-in', operator: 'op-17' });
    const before = desk.estimate('05 13:30');
    expect(before.fatigueCondition).toBe(true);
    record('05 13:30', action, 'op-17', details);
    const { kss, level, rosterKss, fatigueCondition, alarmCount } = before;
    expect(desk.estimate('05 13:30:20')).toMatchObject({ kss, level, rosterKss, fatigueCondition, alarmCount });
  });
});

it.each([
  ['cover', 'op-4', MORNING, 'already on duty from Tue 5 Jan 06:00 to Tue 5 Jan 14:00'],
  ['cover', 'op-17', MORNING, 'sick or on leave'],
  ['cover', 'op-99', MORNING, 'neither the config nor the roster'],
  ['cover', 'op-9', period('05 06:00', '07 06:00'), '24 h at most'],
  ['cover', 'op-9', period('05 06:00', '05 06:00'), 'after the start'],
  ['cover', 'op-9', { from: '2026-01-05T06:00:00Z', to: '2026-01-05T14:00:00Z' }, 'check the year'],
  ['cover', 'op-9', { ...MORNING, from: '2027-01-05T06:00' }, 'from: give a time with its zone'],
  ['cover', 'op-9', { ...MORNING, by: undefined }, 'by: is missing'],
  ['cover', 'op-17', { ...NIGHT, id: 'a' }, 'already on duty'],
  ['mitigation', 'op-17', { type: 'nap', id: 'a' }, 'recorded already'],
  ['swap', 'op-9', { with: 'op-4', ...NIGHT }, 'no shift to swap'],
  ['swap', 'op-4', { with: 'OP-4', ...MORNING }, 'two people'],
  ['deviation', 'op-4', { ...MORNING, reason: 'r', approver: 'a', countermeasures: 'c', rules: ['x'] }, 'not an hours'],
  ['undo', 'op-4', { entry: 'a' }, 'no such entry'],
])('refuses %s for %s with %j', async (action, operator, details, reason) => {
  const { record, send, site } = await openRoom({ hours: { rules: 'us-pipeline' } });
  record('04 12:00', 'absence', 'op-17', { id: 'a', type: 'sick', ...MORNING });
  expect(send('04 13:00', action, operator, details).reason).toContain(reason);
  expect(site.entries.during()).toHaveLength(1);
});

it('takes none from the broker unless the config allows it', async () => {
  const { send } = await openRoom({ commands: { allow: ['mitigation'] } });
  expect(send('04 12:00', 'absence', 'op-17', { type: 'sick', ...NIGHT }).reason).toContain('commands.allow');
});

it('keeps entries after the record has let them go, until their time is up or the person is erased', async () => {
  const { record, site, duty } = await openRoom();
  record('04 12:00', 'absence', 'op-17', { id: 'a', type: 'sick', ...NIGHT });
  record('04 12:00', 'mitigation', 'op-4', { type: 'break' });
  for (let count = 0; count < MOST_SHARED_ENTRIES; count++) record('06 12:00', 'mitigation', 'op-17', { type: 'nap' });
  expect(site.records.of('op-17').entries.map(({ kind }) => kind)).toEqual(Array(100).fill('mitigation'));
  expect(duty('op-17')).toEqual([]);
  record('06 12:00', 'undo', 'op-17', { entry: 'a' });
  expect(duty('op-17')).toHaveLength(1);

  site.records.merge(withErasure(site.records.of('op-4'), at('07 00:00')));
  const countAfter = (days: number) => {
    forgetOld(site, site.database, at('06 12:00') + days * DAY, silentLog);
    return site.entries.during().length;
  };
  expect([countAfter(399), site.records.of('op-17').entries, countAfter(401)]).toEqual([101, [], 0]);
});
