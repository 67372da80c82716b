import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withErasure } from '../../src/messages/record.js';
import { at } from '../support/desk.js';
import { mailServer, webhookServer } from '../support/notify-servers.js';
import { checkIn, record } from '../support/records.js';
import { until } from '../support/service.js';
import { openNotifying } from './support.js';

/** Three in line, who share one server. */
async function line(afters = { first: '0s', second: '10m', third: '30m' }, more = {}) {
  const hook = await webhookServer();
  const notify = Object.entries(afters).map(([id, after]) => ({
    id,
    after,
    type: 'webhook',
    url: hook.url,
    format: 'json',
    ...more,
  }));
  const told = (kind = 'fatigue') =>
    hook.accepted
      .filter(({ midwatch }) => midwatch.alarm.kind === kind)
      .map(({ midwatch: { time, destination } }) => `${time.slice(11, 16)} ${destination}`);
  return { hook, notify, told };
}

/** A rating of 9 raises the check-in alarm at once. */
function rate({ site }, time: string) {
  site.records.merge(record({ checkIns: [checkIn(at(time), 9)] }));
}

/** Keeps the fatigue alarm, which would follow a rating of 9, out of these counts. */
const alarms = { kss: 9, aboveRoster: 8, fatigueDelay: '1h' };

async function raised(notify, more = {}) {
  const agent = await openNotifying({ notify, alarms, ...more });
  rate(agent, '04 23:00');
  return agent;
}

const refuse = (status: number) => (response) => response.writeHead(status).end();
const accept = (response) => response.end();

describe('an alarm', () => {
  it('goes at once, then to each in line, once', async () => {
    const { notify, told, hook } = await line();
    const named = {
      operators: [{ id: 'op-17', name: 'Night Controller' }],
      consoles: [{ id: 'desk-1', name: 'Coker 1' }],
    };
    const agent = await raised(notify, named);
    await agent.run('04 23:00', '04 23:50');
    expect(told()).toEqual(['23:00 first', '23:10 second', '23:30 third']);
    expect(hook.accepted[1].text.split('\n')).toEqual([
      'Midwatch at plant: fatigue alarm for Night Controller at Coker 1',
      'A supervisor should talk to the operator.',
      'Raised Mon 4 Jan 23:00 (UTC), with medium priority.',
      'Nobody has acknowledged it for 10 min. See the board.',
    ]);
  });

  it('stops at an acknowledgement, and starts again when it is raised afresh', async () => {
    const { notify, told } = await line();
    const agent = await raised(notify);
    await agent.run('04 23:00', '04 23:08');
    agent.desk.command('04 23:09', { action: 'acknowledge' });
    await agent.run('04 23:09', '04 23:39');
    expect([told(), agent.rows()]).toEqual([['23:00 first'], []]);
    rate(agent, '04 23:40');
    await agent.run('04 23:40', '04 23:55');
    expect(told().slice(1)).toEqual(['23:40 first', '23:50 second']);
  });

  it('stops on the shelf, and starts again when it comes off', async () => {
    const { notify, told } = await line();
    const agent = await raised(notify);
    await agent.run('04 23:00', '04 23:04');
    agent.desk.command('04 23:05', { action: 'shelve', alarm: 'check-in/op-17', minutes: 35, note: 'on a break' });
    await agent.run('04 23:05', '04 23:55');
    expect(told()).toEqual(['23:00 first', '23:40 first', '23:50 second']);
  });

  it('keeps its place through a note, a move to another console, and a restart with the list reordered', async () => {
    const { notify, told, hook } = await line();
    const consoles = [{ id: 'desk-1' }, { id: 'desk-2' }];
    const agent = await raised(notify, { consoles });
    await agent.run('04 23:00', '04 23:02');
    agent.desk.command('04 23:03', { action: 'note', alarm: 'check-in/op-17', note: 'rated 9' });
    agent.desk.command('04 23:03', { action: 'sign-out' });
    agent.desks[1].command('04 23:03', { action: 'sign-in', operator: 'op-17' });
    await agent.run('04 23:03', '04 23:12');
    await agent.stop();
    const again = await openNotifying({ notify: notify.toReversed(), alarms, consoles }, {}, agent.folder);
    await again.run('04 23:35', '04 23:45');
    expect(told()).toEqual(['23:00 first', '23:10 second', '23:35 third']);
    expect(hook.accepted.map(({ midwatch }) => midwatch.alarm.console)).toEqual(['desk-1', 'desk-2', 'desk-2']);
    expect(JSON.stringify(hook.requests)).not.toContain('rated');
  });

  it("of a person's goes on after it has cleared unseen, and says so", async () => {
    const { notify, hook } = await line({ late: '5h' });
    const agent = await raised(notify);
    await agent.run('04 23:00', '05 04:00', 10 * 60_000);
    expect(hook.accepted[0].text).toContain('for 300 min. Its cause has since gone.');
  });

  it('of a fault stops when that heals, carries on if it is soon back, and is news again after an hour', async () => {
    const { notify, told } = await line();
    const agent = await openNotifying({ notify, alarms: { faultDelay: '0s' } });
    const lasts = async (from: string, to: string, quietUntil: string) => {
      agent.site.faults.set('encoder', 'It died.');
      await agent.run(from, to);
      agent.site.faults.set('encoder', undefined);
      await agent.run(to, quietUntil);
    };
    await lasts('04 18:00', '04 18:02', '04 18:19');
    expect(told('fault')).toEqual(['18:00 first']);
    await lasts('04 18:20', '04 18:22', '04 19:29');
    await lasts('04 19:30', '04 19:32', '04 19:35');
    expect(told('fault')).toEqual(['18:00 first', '18:20 second', '19:30 first']);
  });

  it('is not sent below the priority asked for, and a notice never is', async () => {
    const { notify, hook } = await line({ urgent: '0s' }, { priority: 'high' });
    const levels = { elevated: 4, high: 5, severe: 6 };
    const agent = await raised([...notify, { ...notify[0], id: 'all', priority: 'low' }], { levels });
    await agent.run('04 23:00', '04 23:05');
    expect(agent.desk.history('severe-forecast')).toHaveLength(1);
    expect(hook.accepted.map(({ midwatch }) => midwatch.destination)).toEqual(['all']);
  });

  it('waits no longer than it should after the clock steps back', async () => {
    const { notify, told } = await line({ second: '10m' });
    const agent = await raised(notify);
    await agent.run('04 23:00');
    await agent.run('04 22:10', '04 22:25');
    expect(told()).toEqual(['22:20 second']);
  });
});

it('words the fatigue, short-sleep and check-in alarms alike, and quotes no fault', async () => {
  const { notify, hook } = await line({ first: '0s' });
  const sleepless = 'operator,start,end\nop-17,2027-01-04T03:00,2027-01-04T04:00\n';
  const agent = await openNotifying(
    { notify, alarms: { fatigueDelay: '0s', faultDelay: '0s' } },
    { 'sleep.csv': sleepless },
  );
  rate(agent, '04 23:00');
  agent.site.faults.set('sleep-log', 'sleep.csv:2 "slept 1 h" is not a time.');
  await agent.run('04 23:00');
  const types = agent.site.alarms.openAt('desk-1').map(({ type }) => type);
  expect(types).toEqual(expect.arrayContaining(['fatigue', 'short-sleep', 'check-in', 'sleep-log']));
  const personal = hook.accepted.filter(({ midwatch }) => midwatch.alarm.operator);
  expect(personal).toHaveLength(3);
  expect(new Set(personal.map(({ text }) => text.replace(/high|medium/, '')))).toHaveLength(1);
  expect(JSON.stringify(personal)).not.toMatch(/sleep|check-in|awake/i);
  expect(hook.accepted).toHaveLength(4);
  expect(JSON.stringify(hook.requests)).not.toContain('slept');
});

describe('a destination that fails', () => {
  it('is retried ever more slowly with one id, and is a fault that the others hear of until it mends', async () => {
    const [bad, good] = [await line({ bad: '0s' }, { priority: 'medium' }), await line({ good: '0s' })];
    bad.hook.answer = refuse(503);
    const agent = await raised([...bad.notify, ...good.notify]);
    await agent.run('04 23:00', '04 23:07', 5000);
    const seconds = bad.hook.requests.map(({ body }) => (Date.parse(body.midwatch.time) - at('04 23:00')) / 1000);
    expect(seconds).toEqual([0, 5, 15, 35, 75, 155, 275, 395]);
    expect(agent.fault()).toBe('Alarms are not reaching bad. It answered with HTTP 503. Check the service.');
    expect([good.told(), good.told('fault')]).toEqual([['23:00 good'], ['23:00 good']]);
    bad.hook.answer = accept;
    await agent.run('04 23:09', '04 23:10');
    expect([bad.told(), agent.fault()]).toEqual([['23:09 bad'], undefined]);
    expect(new Set(bad.hook.requests.map(({ headers }) => headers['idempotency-key']))).toHaveLength(1);
  });

  it('gets what it is owed after a restart, with the state as it is then', async () => {
    const { notify, hook } = await line({ first: '0s' }, { priority: 'medium' });
    hook.answer = refuse(500);
    const agent = await raised(notify);
    await agent.run('04 23:00');
    agent.desk.command('04 23:01', { action: 'acknowledge', alarm: 'check-in/op-17' });
    await agent.stop();
    hook.answer = accept;
    const again = await openNotifying({ notify, alarms }, {}, agent.folder);
    await again.run('04 23:05', '04 23:08');
    expect(hook.accepted.map(({ text }) => text)).toEqual([expect.stringContaining('has since been acknowledged')]);
    expect(hook.accepted[0].midwatch.id).toBe(hook.requests[0].body.midwatch.id);
    expect(again.rows()).toEqual([]);
  });

  it('is owed nothing once it has left the config', async () => {
    const { notify, hook } = await line({ first: '0s' });
    hook.answer = refuse(500);
    const agent = await raised(notify);
    await agent.run('04 23:00');
    expect(agent.rows()).toHaveLength(1);
    await agent.stop();
    expect((await openNotifying({ alarms }, {}, agent.folder)).rows()).toEqual([]);
  });

  it('holds up no other by hanging, and an erasure in mid-attempt leaves nothing to send', async () => {
    const [slow, quick] = [await line({ slow: '0s' }), await line()];
    const held = [];
    slow.hook.answer = (response) => held.push(response);
    const agent = await raised([...slow.notify, ...quick.notify]);
    agent.tick(at('04 23:00'));
    await until(() => held[0] && quick.told().length === 1);
    const { records } = agent.site;
    records.merge(withErasure(records.of('op-17'), at('04 23:01')));
    held[0].writeHead(500).end();
    await agent.run('04 23:01', '04 23:40');
    expect([slow.hook.requests.length, quick.told(), agent.rows()]).toEqual([1, ['23:00 first'], []]);
    expect(agent.fault()).toBeUndefined();
  });

  it('still gets other messages while it refuses one', async () => {
    const { notify, hook, told } = await line({ first: '0s' });
    hook.answer = (response, { midwatch }) => (midwatch.alarm.kind === 'fatigue' ? refuse(400) : accept)(response);
    const agent = await raised(notify);
    await agent.run('04 23:00', '04 23:05');
    expect(told('fault')).toHaveLength(1);
    expect(agent.fault()).toContain('HTTP 400');
  });

  it('is one address alone, when the mail server refuses it', async () => {
    const onRcptTo = ({ address }, _, done) => done(address.startsWith('gone') ? new Error('No such user') : null);
    const { mails, settings } = await mailServer({ onRcptTo });
    const to = ['manager@plant.test', 'gone@plant.test'];
    const agent = await raised([{ ...settings, id: 'mail', tls: 'none', priority: 'medium', to }]);
    await agent.run('04 23:00', '04 23:02');
    expect(mails.map(({ to }) => to)).toEqual([['manager@plant.test']]);
    expect(agent.fault()).toMatch(/^Alarms are not reaching mail \(address 2\)\. SMTP 550\. .*recipient/);
  });
});

it('sends each step once while the disk refuses writes', async () => {
  const { notify, told } = await line();
  const agent = await raised(notify);
  agent.site.database.all('PRAGMA query_only = ON');
  await agent.run('04 23:00', '04 23:12');
  expect([agent.site.database.fault !== undefined, agent.rows()]).toEqual([true, []]);
  await agent.stop();
  await (await openNotifying({ notify, alarms }, {}, agent.folder)).run('04 23:13', '04 23:31');
  expect(told()).toEqual(['23:00 first', '23:10 second', '23:30 third']);
});

it('sends the same, whatever happens to an alarm, with restarts as without', async () => {
  const acts = {
    wait: () => {},
    rate,
    acknowledge: ({ desk }, time) => desk.command(time, { action: 'acknowledge' }),
    shelve: ({ desk }, time) => desk.command(time, { action: 'shelve', alarm: 'check-in/op-17', minutes: 7 }),
  };
  const play = async (steps, withRestarts: boolean) => {
    const { notify, told } = await line({ first: '0s', second: '5m', third: '15m' });
    let agent = await raised(notify);
    await agent.run('04 23:00');
    for (const [index, [act, restarts]] of steps.entries()) {
      const time = `04 23:${10 + 5 * index}`;
      acts[act](agent, time);
      if (restarts && withRestarts) {
        await agent.stop();
        agent = await openNotifying({ notify, alarms }, {}, agent.folder);
      }
      await agent.run(time);
    }
    return told().sort();
  };
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(acts)), fc.boolean()), { minLength: 8, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(steps, async (steps) => {
      expect(await play(steps, true)).toEqual(await play(steps, false));
    }),
    { seed: 1, numRuns: 3 },
  );
});
