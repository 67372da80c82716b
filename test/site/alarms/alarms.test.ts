import { describe, expect, it } from 'vitest';
import { ACTIONS } from '../../../src/models/actions.js';
import { at, firstNight, openSite, rosterCsv } from '../../support/desk.js';
import { syntheticSpeech } from '../../support/synthetic-speech.js';

const MINUTE = 60_000;
const commands = { allow: [...ACTIONS] };
const files = { 'roster.csv': firstNight() };
const sleepLog = (start: string, end: string) => `operator,start,end\nop-17,2027-01-${start},2027-01-${end}\n`;
const alarmsOf = (desk) => desk.on('alarm').filter(({ severity }) => severity === 'alarm');
const everyHalfHour = (desk) => (timeMs: number) => timeMs % (30 * MINUTE) === 0 && desk.call(timeMs - 5000);

describe('what alarms', () => {
  it('shows an ordinary night as elevated, and raises nothing', async () => {
    const { desk } = await openSite({}, files);
    desk.run('04 20:00', '05 07:00');
    expect(desk.on('estimate').filter(({ level }) => level === 'elevated').length).toBeGreaterThan(60);
    expect(alarmsOf(desk)).toEqual([]);
  });

  it('alarms once on a holdover from a night into the afternoon, ten minutes after the plain condition', async () => {
    const { desk } = await openSite({}, files);
    desk.run('05 05:00', '05 15:00', everyHalfHour(desk));
    const [raised, ...others] = alarmsOf(desk);
    expect(raised).toMatchObject({ alarm: 'fatigue/op-17', state: 'unacknowledged', priority: 'high' });
    expect(others.filter(({ state }) => state === 'unacknowledged')).toEqual([]);
    const before = desk.on('estimate').filter(({ time }) => time <= raised.time);
    expect(before.slice(-12).map(({ fatigueCondition }) => fatigueCondition)).toEqual([false, ...Array(11).fill(true)]);
  });

  it.each([
    ['a sleepless night', sleepLog('12 03:00', '12 03:00'), true],
    ['three hours', sleepLog('12 03:00', '12 06:00'), true],
    ['six hours', sleepLog('12 00:30', '12 06:30'), false],
  ])('after %s of reported sleep, alarms for the whole shift: %#', async (_, log, alarms) => {
    const { desk } = await openSite({}, { ...files, 'sleep.csv': log });
    desk.run('12 08:55', '12 17:00');
    expect(desk.history('short-sleep')).toEqual(alarms ? ['12 09:00 unacknowledged'] : []);
  });

  it('warns before an hours limit and alarms on it, unless a deviation is recorded', async () => {
    const holdover = async (deviations) => {
      const { desk } = await openSite({ hours: { rules: 'us-pipeline', deviations } }, files);
      desk.run('05 05:00', '05 12:30', everyHalfHour(desk));
      return desk;
    };
    const desk = await holdover([]);
    expect(desk.history('hours-soon')[0]).toBe('05 10:00 active');
    expect(desk.history('hours')).toEqual([expect.stringMatching(/^05 12:\d\d unacknowledged/)]);
    desk.run('05 12:31', '05 13:30', everyHalfHour(desk));
    const hoursIn = (events) => events.filter(({ type }) => type === 'hours').map(({ message }) => message);
    expect(hoursIn(desk.on('alarm'))).toEqual([expect.stringMatching(/^Working 14 h/)]);
    expect(hoursIn(desk.on('alarms').at(-1).alarms)).toEqual([expect.stringMatching(/^Working 15 h/)]);
    expect(desk.on('forecast')[0].hoursLimits).toMatchObject([{ status: 'if-staying', time: '2027-01-05T12:00:00Z' }]);
    expect(desk.on('estimate')[0]).toMatchObject({ minutesToHoursLimit: 420, hoursCondition: false });
    expect(
      (await holdover([{ operator: 'OP-17', from: '2027-01-05', to: '2027-01-05', reason: 'storm' }])).history('hours'),
    ).toEqual([]);
  });

  it('gives notice of a predicted severe before the shift, and no alarm', async () => {
    const { desk } = await openSite({ levels: { elevated: 4, high: 5, severe: 6 } }, files);
    desk.run('04 13:00', '05 07:00');
    expect(desk.history('severe-forecast')).toEqual(['04 14:01 active', expect.stringMatching(/^05 06:1. normal/)]);
    expect(alarmsOf(desk)).toEqual([]);
  });

  it('turns a changed voice into a notice only, which an upset holds while learning is frozen', async () => {
    const { desk } = await openSite({ commands, alarms: { aboveRoster: 0.2 } }, files);
    desk.speak('04 22:10', syntheticSpeech({ seconds: 260, seed: 1 }));
    desk.speak('05 03:50', syntheticSpeech({ seconds: 200, seed: 2, pace: 0.72, pitchRange: 0.5 }));
    desk.run('05 04:00', '05 04:20');
    const { voiceWindows } = desk.estimate('05 04:20');
    desk.command('05 04:21', { action: 'upset', minutes: 10 });
    desk.speak('05 04:22', syntheticSpeech({ seconds: 30 }));
    expect(desk.estimate('05 04:23')).toMatchObject({ upset: true, voiceWindows, noticeCount: 0 });
    desk.run('05 04:24', '05 04:35');
    expect(desk.history('voice')).toEqual(['05 04:10 active', '05 04:23 suppressed', '05 04:31 active']);
    expect(alarmsOf(desk)).toEqual([]);
  });

  it('raises a fault of the whole agent once, and lets a brief fault pass', async () => {
    const consoles = ['a', 'b'].map((id) => ({ id, audio: { type: 'device' } }));
    const { desks, encoder$ } = await openSite({ consoles }, files);
    encoder$.next({ state: 'failed', message: 'It crashed.' });
    desks[1].audio({ kind: 'fault', message: 'Unplugged.' });
    for (const desk of desks) desk.estimate('05 01:00');
    desks[1].audio({ kind: 'idle' });
    for (const desk of desks) desk.run('05 01:01', '05 01:05');
    expect(desks.flatMap(alarmsOf)).toMatchObject([{ alarm: 'encoder/a', message: 'It crashed.' }]);
  });
});

describe('the life of an alarm', () => {
  const feed = (desk, works: boolean) =>
    desk.audio(works ? { kind: 'idle' } : { kind: 'fault', message: 'Unplugged.' });

  it('follows ISA-18.2 through acknowledgement, return and timed shelving', async () => {
    const { desk } = await openSite({ commands }, files);
    feed(desk, false);
    desk.run('05 01:00', '05 01:02');
    feed(desk, true);
    desk.run('05 01:03', '05 01:05');
    feed(desk, false);
    desk.run('05 01:06', '05 01:08');
    desk.command('05 01:09', { action: 'acknowledge', by: 'supervisor', note: 'Called the technician' });
    desk.command('05 01:10', { action: 'shelve', alarm: 'feed/desk-1', minutes: 5 });
    desk.run('05 01:11', '05 01:16');
    desk.command('05 01:17', { action: 'acknowledge', alarm: 'feed/desk-1' });
    feed(desk, true);
    desk.run('05 01:18', '05 01:20');
    expect(desk.history('feed').map((line) => line.slice(3))).toEqual([
      '01:01 unacknowledged',
      '01:04 returned-unacknowledged',
      '01:07 unacknowledged',
      '01:09 acknowledged',
      '01:10 shelved',
      '01:15 unacknowledged',
      '01:17 acknowledged',
      '01:19 normal',
    ]);
    expect(desk.on('alarm')[3]).toMatchObject({
      by: 'supervisor',
      note: 'Called the technician',
      since: '2027-01-05T01:01:00Z',
    });
    expect(desk.on('alarms').at(-1).alarms).toEqual([]);
    expect(desk.on('alarm')[5].notes).toEqual([{ by: 'supervisor', note: 'Called the technician' }]);
    expect(desk.on('alarm').flatMap(({ acknowledgedBy }) => acknowledgedBy ?? [])).toEqual(['supervisor']);
    const late = { action: 'note', alarm: 'feed/desk-1', note: 'It was the plug' };
    expect(['05 01:25', '05 02:25'].map((time) => desk.command(time, late).accepted)).toEqual([true, false]);
  });

  it('keeps its state, its delay and its log through a restart', async () => {
    const sleepless = { ...files, 'sleep.csv': sleepLog('04 03:00', '04 03:00') };
    const before = await openSite({ commands }, sleepless);
    before.desk.run('05 02:00', '05 02:05');
    before.desk.command('05 02:06', { action: 'acknowledge' });
    before.close();
    const { desk, site } = await openSite({ commands }, sleepless, before.folder);
    desk.run('05 02:07', '05 02:12');
    expect(desk.history('fatigue')).toEqual(['05 02:10 unacknowledged']);
    expect(
      desk
        .on('alarms')
        .at(-1)
        .alarms.find(({ type }) => type === 'short-sleep').state,
    ).toBe('acknowledged');
    const logged = [...site.actions.since(0)].filter(({ kind }) => kind === 'alarm').map(({ entry }) => entry);
    expect(logged).toEqual([...before.desk.on('alarm'), ...desk.on('alarm')]);
    expect(new Set(logged.map(({ id }) => id)).size).toBe(logged.length);
  });

  it('is not cleared by silence or by relief, only by acknowledgement once the shift is over', async () => {
    const settings = { commands, operators: [{ id: 'op-4' }] };
    const { desk } = await openSite(settings, { ...files, 'sleep.csv': sleepLog('12 03:00', '12 03:00') });
    desk.run('12 09:00', '12 09:02');
    desk.command('12 09:03', { action: 'sign-in', operator: 'op-4' });
    desk.run('12 09:04', '12 18:00');
    expect(desk.estimate('12 18:00')).toMatchObject({ operator: 'op-4', unacknowledgedCount: 1 });
    desk.command('12 18:01', { action: 'acknowledge' });
    desk.run('12 18:02', '12 18:15');
    expect(desk.history('short-sleep')).toEqual([
      '12 09:00 unacknowledged',
      '12 18:01 acknowledged',
      '12 18:12 normal',
    ]);
  });

  it('follows its person to another console', async () => {
    const roster = rosterCsv(
      ['op-17', '01 09:00', '01 17:00', 'a'],
      ['op-17', '12 09:00', '12 10:00', 'a'],
      ['op-17', '12 10:00', '12 17:00', 'b'],
    );
    const { desks } = await openSite(
      { consoles: [{ id: 'a' }, { id: 'b' }] },
      { 'roster.csv': roster, 'sleep.csv': sleepLog('12 03:00', '12 06:00') },
    );
    for (let timeMs = at('12 09:58'); timeMs < at('12 10:04'); timeMs += MINUTE)
      for (const desk of desks) desk.estimate(timeMs);
    expect(desks.map((desk) => desk.on('estimate').at(-1).unacknowledgedCount)).toEqual([0, 1]);
    expect(desks[1].on('alarm')).toMatchObject([{ alarm: 'short-sleep/op-17', since: '2027-01-12T09:58:00Z' }]);
  });
});
