import { describe, expect, it } from 'vitest';
import { ANSWER_SCHEMAS } from '../../../src/messages/queries/answers.js';
import { mergeCovers, mergeTimelines } from '../../../src/messages/queries/merge.js';
import { Answerer } from '../../../src/site/queries/answerer.js';
import { at, firstNight, openSite } from '../../support/desk.js';
import { checkIn, record } from '../../support/records.js';

const range = (from: string, to: string) => ({ startMs: at(from), endMs: at(to) });
const NIGHT = range('04 22:00', '05 06:00');
const SETTINGS = { consoles: [{ id: 'desk-1' }], commands: { allow: ['acknowledge', 'shelve', 'sign-in'] } };
const NO_SLEEP = 'operator,start,end\nop-17,2027-01-04 05:00,2027-01-04 07:00';

/** An agent whose every message also reaches its answerer. */
async function openAgent(settings = {}, files = {}, folder?: string) {
  const opened = await openSite({ ...SETTINGS, ...settings }, { 'roster.csv': firstNight(), ...files }, folder);
  let nowMs = 0;
  const answerer = new Answerer(opened.site, () => nowMs);
  opened.desk.messages$.subscribe((message) => {
    answerer.note(message);
    nowMs = Math.max(nowMs, Date.parse(message.payload.time));
  });
  const ask = async (query) => ANSWER_SCHEMAS[query.query].parse(await answerer.answer(query));
  return { ...opened, answerer, ask };
}

describe('a report', () => {
  it('gives the peak and the minutes at each level that the published estimates add up to', async () => {
    const { desk, ask } = await openAgent();
    desk.run('04 21:30', '05 06:30');
    const published = desk.on('estimate').filter(({ operator }) => operator === 'op-17');
    const minutes = (level) => published.filter((estimate) => estimate.level === level).length;
    const [{ shifts, minutesWithoutData }] = (await ask({ query: 'report', ...NIGHT })).consoles;
    expect(minutes('elevated')).toBeGreaterThan(30);
    expect(minutesWithoutData).toBe(0);
    expect(shifts).toMatchObject([
      {
        ...NIGHT,
        operator: 'op-17',
        peakKss: Math.max(...published.map(({ kss }) => kss)),
        minutesAt: { normal: minutes('normal'), elevated: minutes('elevated'), high: minutes('high'), unknown: 0 },
      },
    ]);
  });

  it('counts the time that the agent was down as without data, and keeps what came before the restart', async () => {
    const first = await openAgent();
    first.desk.run('04 22:00', '04 23:00');
    first.answerer.history.save();
    first.close();
    const { desk, ask } = await openAgent({}, {}, first.folder);
    desk.run('04 23:45', '05 00:00');
    const [{ shifts, minutesWithoutData }] = (await ask({ query: 'report', ...NIGHT })).consoles;
    expect(minutesWithoutData).toBe(45);
    expect(shifts).toMatchObject([{ startMs: NIGHT.startMs, minutesWithoutData: 45, minutesAt: { normal: 75 } }]);
  });

  it('still covers a console that has left the config', async () => {
    const first = await openAgent();
    first.desk.run('04 22:00', '04 22:10');
    first.close();
    const { ask } = await openAgent({ consoles: [{ id: 'desk-2' }] }, {}, first.folder);
    const consolesIn = async (span) => (await ask({ query: 'report', ...span })).consoles.map(({ console }) => console);
    expect(await consolesIn(NIGHT)).toEqual(['desk-2', 'desk-1']);
    expect(await consolesIn(range('06 00:00', '07 00:00'))).toEqual(['desk-2']);
  });

  it('gives each person at a shared console a shift, and the console its time once', async () => {
    const roster = firstNight('desk-1', ['op-18', '04 22:30', '05 06:00', 'desk-1']);
    const { desk, ask } = await openAgent({}, { 'roster.csv': roster });
    desk.run('04 22:00', '04 23:00');
    const [{ shifts, minutesAt }] = (await ask({ query: 'report', ...NIGHT })).consoles;
    expect(shifts.map(({ operator, minutesAt }) => [operator, minutesAt.normal, minutesAt.unknown])).toEqual([
      ['op-17', 30, 30],
      ['op-18', 0, 30],
    ]);
    expect(minutesAt).toMatchObject({ normal: 30, unknown: 30 });
  });

  it('lists an alarm that was raised before its period, with what has become of it since', async () => {
    const { desk, ask } = await openAgent({}, { 'sleep.csv': NO_SLEEP });
    desk.run('04 22:00', '04 22:30');
    const alarm = 'short-sleep/op-17';
    desk.command('04 23:30', { action: 'acknowledge', alarm, by: 'sup-1', note: 'Break agreed' });
    desk.command('04 23:31', { action: 'acknowledge', alarm });
    const episodes = async (span) =>
      (await ask({ query: 'report', ...span })).alarms.filter((episode) => episode.alarm === alarm);
    expect(await episodes(range('04 20:00', '04 21:00'))).toEqual([]);
    expect(await episodes(range('05 20:00', '05 21:00'))).toEqual([]);
    expect(await episodes(range('04 22:10', '04 22:20'))).toMatchObject([
      { raisedMs: at('04 22:00'), state: 'acknowledged', acknowledgedMs: at('04 23:30'), endedMs: null },
    ]);
    expect(await episodes(NIGHT)).toMatchObject([
      { acknowledgedMs: at('04 23:30'), acknowledgedBy: 'sup-1', notes: ['Break agreed'] },
    ]);
    expect((await ask({ query: 'report', ...NIGHT })).actions).toMatchObject([
      { action: 'acknowledge', by: 'sup-1', accepted: true },
      { accepted: false, reason: 'nothing is waiting to be acknowledged' },
    ]);
  });

  it('finds an alarm behind thousands of older entries in the log', async () => {
    const { site, desk, ask } = await openAgent({}, { 'sleep.csv': NO_SLEEP });
    const entry = { alarm: 'feed/desk-1', state: 'normal', time: '2027-01-01T00:00:00Z', note: null };
    site.database.transaction(() => {
      for (let count = 0; count < 2000; count++)
        site.actions.add({ timeMs: at('01 00:00'), console: 'desk-1', operator: null, kind: 'alarm', entry });
    });
    desk.run('04 22:00', '04 22:01');
    expect((await ask({ query: 'report', ...NIGHT })).alarms.map(({ type }) => type)).toContain('short-sleep');
  });
});

describe('a timeline', () => {
  const timeline = { query: 'timeline', operator: 'op-17', ...range('03 00:00', '06 00:00') };

  it('shows overtime as observed duty with no sleep in it, and forecasts from the published estimate', async () => {
    const { desk, ask } = await openAgent();
    desk.run('05 05:50', '05 08:00', (timeMs) => desk.call(timeMs - 5000));
    const { duties, sleeps, forecast, console } = await ask(timeline);
    expect(console).toBe('desk-1');
    expect(duties).toMatchObject([
      { kind: 'rostered', ...NIGHT },
      { kind: 'observed', ...range('05 06:00', '05 07:59') },
      { kind: 'assumed', ...range('05 07:59', '05 11:00') },
    ]);
    expect(sleeps.find(({ endMs }) => endMs > NIGHT.startMs).startMs).toBeGreaterThan(at('05 11:00'));
    expect(forecast[0]).toMatchObject({ timeMs: at('05 08:00'), kss: desk.on('estimate').at(-1).kss });
  });

  it('is unknown for a stranger, and takes its forecast from the agent where the person works', async () => {
    const [here, elsewhere] = [await openAgent(), await openAgent({ consoles: [{ id: 'desk-2' }] })];
    for (const { desk } of [here, elsewhere]) desk.run('05 02:00', '05 02:01');
    expect(await here.ask({ ...timeline, operator: 'op-99' })).toMatchObject({ known: false, forecast: [] });
    const merged = mergeTimelines('op-17', [await elsewhere.ask(timeline), await here.ask(timeline)]);
    expect(merged).toMatchObject({ console: 'desk-1', duties: [NIGHT], shifts: [{ console: 'desk-1' }] });
  });

  it('does not bring back the five minutes under way after an erasure', async () => {
    const { site, desk, ask } = await openAgent();
    desk.run('05 02:00', '05 02:01');
    site.database.write('DELETE FROM history');
    desk.run('05 02:02', '05 02:03');
    expect((await ask(timeline)).points).toEqual([]);
  });
});

it("gives away nothing of a check-in but its effect on the estimate's own values", async () => {
  const answersAfter = async (checkIns) => {
    const { site, desk, ask } = await openAgent();
    site.records.merge(record({ checkIns }));
    desk.run('05 02:00', '05 02:05');
    const timeline = await ask({ query: 'timeline', operator: 'op-17', ...range('03 00:00', '06 00:00') });
    const cover = await ask({ query: 'cover', ...range('05 14:00', '05 22:00') });
    const { hoursAwake, sleepBasis, scheduleKss } = (await ask({ query: 'current' })).consoles[0].messages[0].payload;
    return {
      raised: timeline.points[0].checkInAdjustment,
      rest: [timeline.sleeps, cover, hoursAwake, sleepBasis, scheduleKss],
    };
  };
  const without = await answersAfter([]);
  const told = await answersAfter([{ ...checkIn(at('05 01:50'), 9), sleep: range('04 03:17', '04 05:17') }]);
  expect(told.raised).toBeGreaterThan(1);
  expect(told.rest).toEqual(without.rest);
});

describe('cover', () => {
  const roster = firstNight(
    'desk-1',
    ['op-18', '03 09:00', '03 17:00', 'desk-2'],
    ['op-19', '05 12:00', '05 20:00', 'desk-2'],
  );
  const cover = { query: 'cover', ...range('05 15:00', '05 21:00') };

  it('ranks the rested first, and counts overtime that only one agent has seen and that is still going on', async () => {
    const here = await openAgent({}, { 'roster.csv': roster });
    const elsewhere = await openAgent({ consoles: [{ id: 'desk-2' }] }, { 'roster.csv': roster });
    here.desk.run('05 05:55', '05 08:00', (timeMs) => here.desk.call(timeMs - 5000));
    elsewhere.desk.run('05 08:00', '05 08:00');
    const unaware = await elsewhere.ask(cover);
    expect(unaware.ranked[1]).toMatchObject({ operator: 'op-17', restBeforeHours: 9, shortRest: false });
    expect(mergeCovers([unaware, await here.ask(cover)])).toMatchObject({
      limitsChecked: false,
      ranked: [
        { rank: 1, operator: 'op-18' },
        { rank: 2, operator: 'op-17', restBeforeHours: 4, shortRest: true },
      ],
      unranked: [{ operator: 'op-19', reason: 'already on duty' }],
    });
  });

  it('names the hours limit that taking the shift would pass', async () => {
    const { desk, ask } = await openAgent({ hours: { rules: 'us-pipeline' } }, { 'roster.csv': roster });
    desk.run('05 02:00', '05 02:00');
    const { ranked, limitsChecked } = await ask({ query: 'cover', ...range('05 06:00', '05 14:00') });
    expect(limitsChecked).toBe(true);
    expect(ranked.at(-1).limits.map(({ ruleId }) => ruleId)).toContain('hours-in-24');
  });
});
