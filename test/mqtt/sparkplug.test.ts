import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ACTIONS } from '../../src/models/actions.js';
import { BirthCounter } from '../../src/store/birth-counter.js';
import { Database } from '../../src/store/database.js';
import { REPOSITORY } from '../support/folders.js';
import { freePort, until } from '../support/service.js';
import {
  alarm,
  alarmList,
  deliver,
  estimate,
  network,
  range,
  readSparkplug,
  START_MS,
  spyBroker,
  tahu,
} from './support.js';

const NCMD = 'spBv1.0/plant/NCMD/edge';
const DCMD = 'spBv1.0/plant/DCMD/edge/desk-1';
/** Made by hand, with no datatype and no timestamp. */
const REBIRTH = Buffer.from('12180a144e6f646520436f6e74726f6c2f526562697274687001', 'hex');

const settingsFor = (url, sparkplug = {}) => ({
  mqtt: { url, timeout: '1s', sparkplug: { nodeId: 'edge', ...sparkplug } },
  consoles: [{ id: 'desk-1' }, { id: 'desk-2' }],
});

async function bornNode(settings = {}) {
  const broker = await spyBroker();
  const link = await network(broker.url);
  const agent = await deliver({ ...settingsFor(link.url), ...settings });
  await until(() => broker.sparkplug('DBIRTH').length === 2);
  return { broker, link, ...agent };
}

const wills = (broker) =>
  broker.connects
    .filter(({ will }) => will?.topic.startsWith('spBv1.0'))
    .map(({ will, clean }) => ({ ...will, clean, ...readSparkplug(will.topic, will.payload) }));
const types = (broker) => broker.sparkplug().map(({ type }) => type);
const quality = (metric) => metric.properties.Quality.value;
const state = (broker, online, timestamp, host = 'scada') =>
  broker.host.publishAsync(`spBv1.0/STATE/${host}`, JSON.stringify({ online, timestamp }), { qos: 1, retain: true });

// The names are the rule ids of Sparkplug 3.0.0, without "tck-id-".
describe('a Sparkplug session', () => {
  it('principles-persistence-clean-session-311, payloads-ndeath-will-message, -qos, -retain', async () => {
    const { broker } = await bornNode();
    expect(wills(broker)).toMatchObject([{ topic: 'spBv1.0/plant/NDEATH/edge', clean: true, qos: 1, retain: false }]);
  });

  it('topics-ndeath-payload, topics-ndeath-seq, payloads-nbirth-bdseq-repeat', async () => {
    const { broker } = await bornNode();
    const [{ values, metrics, seq }] = wills(broker);
    expect([values, metrics.bdSeq.type, seq]).toEqual([{ bdSeq: 0 }, 'Int64', undefined]);
    expect(broker.sparkplug('NBIRTH')[0].metrics.bdSeq).toMatchObject({ type: 'Int64', value: 0 });
  });

  it('topics-nbirth-bdseq-increment: by one for each CONNECT, through restarts and brokers that are away', async () => {
    const { broker, link, delivery, database } = await bornNode();
    link.set('down');
    link.set('up');
    await until(() => broker.sparkplug('NBIRTH').length === 2);
    await delivery.stop();
    await deliver(settingsFor([`mqtt://127.0.0.1:${await freePort()}`, link.url]), database);
    await until(() => broker.sparkplug('NBIRTH').length === 3);
    for (const messages of [wills(broker), broker.sparkplug('NBIRTH')]) {
      expect(messages.map(({ values }) => values.bdSeq)).toEqual([0, 1, 2]);
    }
  });

  it('message-flow-edge-node-birth-publish-will-message-payload-bdSeq: wraps from 255 to 0', () => {
    const database = Database.throwaway();
    onTestFinished(() => database.close());
    const births = new BirthCounter(database, 'plant/edge');
    for (const _ of range(255)) births.advance();
    expect(births.next).toBe(255);
    births.advance();
    expect(births.next).toBe(0);
  });

  it('principles-birth-certificates-order, payloads-dbirth-order, payloads-ddata-order', async () => {
    const broker = await spyBroker();
    const { delivery } = await deliver(settingsFor(broker.url));
    delivery.publish(estimate(1));
    await until(() => broker.sparkplug().length >= 4);
    expect(
      broker
        .sparkplug()
        .map(({ topic }) => topic)
        .slice(0, 4),
    ).toEqual([
      'spBv1.0/plant/NBIRTH/edge',
      'spBv1.0/plant/DBIRTH/edge/desk-1',
      'spBv1.0/plant/DBIRTH/edge/desk-2',
      'spBv1.0/plant/DDATA/edge/desk-1',
    ]);
    expect(broker.sparkplug('DBIRTH')[0].values).toMatchObject({
      'Estimate/kss': 6.5,
      'Estimate/time': START_MS + 1000,
    });
  });

  it('topics-nbirth-rebirth-metric, operational-behavior-data-commands-rebirth-name-aliases', async () => {
    const metric = (await bornNode()).broker.sparkplug('NBIRTH')[0].metrics['Node Control/Rebirth'];
    expect(metric).toMatchObject({ type: 'Boolean', value: false });
    expect(metric).not.toHaveProperty('alias');
  });

  it('operational-behavior-data-publish-dbirth-values: unknown is null with bad quality, never 0', async () => {
    const { broker, delivery } = await bornNode();
    for (const metric of Object.values(broker.sparkplug('DBIRTH')[0].metrics)) {
      expect([metric.name, metric.value, quality(metric)]).toEqual([metric.name, null, 0]);
    }
    delivery.publish(estimate(1));
    delivery.publish(estimate(2, { level: 'unknown', levelCode: 0, kss: null }));
    const [known, unknown] = await until(() => broker.sparkplug('DDATA').length === 2 && broker.sparkplug('DDATA'));
    expect(known.values).toMatchObject({ 'Estimate/voiceAdjustment': 0, 'Estimate/upset': false });
    expect(unknown.values).toMatchObject({ 'Estimate/levelCode': null, 'Estimate/kss': null });
    expect([known, unknown].map(({ metrics }) => quality(metrics['Estimate/levelCode']))).toEqual([192, 0]);
  });

  it('payloads-propertyset-quality-value-type, -value: a stale value turns null and bad by itself', async () => {
    const { broker, delivery } = await bornNode();
    delivery.publish(estimate(1));
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 90_000 });
    onTestFinished(() => vi.useRealTimers());
    const { metrics } = await until(() => broker.sparkplug('DDATA')[1]);
    for (const name of ['Estimate/kss', 'Estimate/level', 'Estimate/levelCode']) {
      expect(metrics[name]).toMatchObject({ value: null, properties: { Quality: { type: 'Int32', value: 0 } } });
    }
  });

  it('topics-nbirth-seq-num, payloads-sequence-num-incrementing, -always-included, topics-{nbirth,dbirth,ddata}-mqtt', async () => {
    const { broker, delivery } = await bornNode();
    for (const count of range(297)) delivery.publish(estimate(count, { console: `desk-${1 + (count % 2)}` }));
    await until(() => broker.sparkplug().length === 300);
    expect(broker.sparkplug().map(({ seq, qos, retain }) => [seq, qos, retain])).toEqual(
      range(300, 0).map((count) => [count % 256, 0, false]),
    );
  });

  it('topics-dbirth-metrics, payloads-timestamp-in-UTC, payloads-name-birth-data-requirement, payloads-metric-datatype-req', async () => {
    const beganMs = Date.now();
    const { broker, delivery } = await bornNode({ commands: { allow: [...ACTIONS] } });
    for (const message of [estimate(1), alarm(2), alarmList(alarm(2))]) delivery.publish(message);
    await until(() => broker.sparkplug('DDATA').length === 3);
    const born = { ...broker.sparkplug('NBIRTH')[0].metrics, ...broker.sparkplug('DBIRTH')[0].metrics };
    for (const { timestamp, metrics } of broker.sparkplug()) {
      expect(timestamp >= beganMs && timestamp <= Date.now()).toBe(true);
      for (const metric of Object.values(metrics)) {
        expect(metric).toMatchObject({
          timestamp,
          type: born[metric.name].type,
          properties: { Quality: { type: 'Int32' } },
        });
      }
    }
    expect(born['Estimate/hoursAwake'].properties.engUnit.value).toBe('h');
  });

  it('case-sensitivity-metric-names', async () => {
    const { broker } = await bornNode({ commands: { allow: [...ACTIONS] } });
    const names = tahu
      .decodePayload(broker.sparkplug('DBIRTH')[0].payload)
      .metrics.map(({ name }) => name.toLowerCase());
    expect(names).toEqual([...new Set(names)]);
  });

  it('principles-rbe-recommended: a shift change is a change of value, and only changes are sent', async () => {
    const { broker, delivery } = await bornNode();
    delivery.publish(estimate(1));
    delivery.publish(estimate(2, { operator: 'op-4' }));
    const { values } = await until(() => broker.sparkplug('DDATA')[1]);
    expect(Object.keys(values).sort().join().replaceAll('Estimate/', '')).toBe('heartbeat,id,operator,time,validUntil');
    expect(types(broker)).toEqual(['NBIRTH', 'DBIRTH', 'DBIRTH', 'DDATA', 'DDATA']);
  });

  it('operational-behavior-data-commands-rebirth-action-{1,2,3}, message-flow-edge-node-ncmd-subscribe', async () => {
    const { broker, delivery } = await bornNode();
    expect(broker.subscriptions.filter(({ topic }) => topic === NCMD)).toMatchObject([{ qos: 1 }]);
    delivery.publish(estimate(1));
    for (const _ of range(50)) broker.host.publish(NCMD, REBIRTH);
    await until(() => broker.sparkplug('DBIRTH').length === 6);
    await delivery.stop();
    expect(broker.sparkplug().slice(4, 7)).toMatchObject([
      { type: 'NBIRTH', seq: 0, values: { bdSeq: 0 } },
      { type: 'DBIRTH', seq: 1, values: { 'Estimate/kss': 6.5 } },
      { type: 'DBIRTH', seq: 2 },
    ]);
    expect(broker.sparkplug('NBIRTH').length).toBeLessThan(5);
  });

  it('operational-behavior-data-commands-rebirth-action-1: while a request waits its turn, so does all data', async () => {
    const broker = await spyBroker();
    const { delivery, commands } = await deliver(settingsFor(broker.url));
    await until(() => broker.sparkplug('DBIRTH').length === 2);
    delivery.hold();
    delivery.publish(estimate(1));
    // The agent's own rebirth uses up this second's turn. The DCMD shows when the request has been read.
    delivery.release();
    broker.host.publish(NCMD, REBIRTH);
    broker.host.publish(DCMD, REBIRTH);
    await until(() => commands.length === 1);
    const reply = { kind: 'reply', payload: { ...alarm(4).payload, id: 'r4', accepted: true } };
    for (const message of [estimate(2), alarm(3), reply]) delivery.publish(message);
    await until(() => broker.sparkplug('DDATA').some(({ values }) => values['Estimate/id'] === 'e2'));
    const births = ['NBIRTH', 'DBIRTH', 'DBIRTH'];
    expect(types(broker).slice(0, 9)).toEqual([...births, ...births, ...births]);
    const data = await until(() => broker.sparkplug('DDATA').length >= 4 && broker.sparkplug('DDATA').slice(0, 4));
    expect(
      data.map(({ values, historical }) => [
        values['Alarm/id'] ?? values['Reply/id'] ?? values['Estimate/id'],
        historical,
      ]),
    ).toEqual([
      ['a3', false],
      ['r4', false],
      ['e1', true],
      ['e2', true],
    ]);
  });

  it('message-flow-device-dcmd-subscribe: with no command allowed too, so that a write is refused and not lost', async () => {
    const { broker, commands } = await bornNode();
    expect(broker.subscriptions.filter(({ topic }) => topic.includes('DCMD'))).toMatchObject([
      { topic: DCMD, qos: 1 },
      { topic: 'spBv1.0/plant/DCMD/edge/desk-2', qos: 1 },
    ]);
    const metrics = [{ name: 'Command/acknowledgeAll', type: 'Boolean', value: true }];
    broker.host.publish(DCMD, Buffer.from(tahu.encodePayload({ timestamp: START_MS, metrics })));
    expect(await until(() => commands[0])).toMatchObject({ via: 'sparkplug', command: { action: 'acknowledge' } });
  });

  it('has one connection that is the node, and which the docs name for those who run the TCK', async () => {
    const { broker } = await bornNode();
    expect(wills(broker)).toHaveLength(1);
    const { clientId } = broker.connects.find(({ will }) => will?.topic.startsWith('spBv1.0'));
    const documented = readFileSync(join(REPOSITORY, 'docs/mqtt.md'), 'utf8').match(/client id ends in `(.+?)`/)[1];
    expect(broker.connects.map((packet) => packet.clientId).filter((id) => id.endsWith(documented))).toEqual([
      clientId,
    ]);
  });

  it('operational-behavior-edge-node-intentional-disconnect-ndeath', async () => {
    const { broker, delivery } = await bornNode();
    delivery.publish(estimate(1));
    await delivery.stop();
    expect(broker.sparkplug().slice(3)).toMatchObject([{ type: 'DDATA' }, { type: 'NDEATH', values: { bdSeq: 0 } }]);
    expect(delivery.counts().outboxEstimates).toBe(0);
  });

  it('message-flow-device-dcmd-subscribe: a write becomes a command, unless it is retained', async () => {
    const broker = await spyBroker();
    const metrics = [{ name: 'Command/signIn', type: 'String', value: 'op-4' }];
    const write = Buffer.from(tahu.encodePayload({ timestamp: START_MS, metrics }));
    await broker.host.publishAsync(DCMD, write, { retain: true, qos: 1 });
    const { commands } = await deliver({ ...settingsFor(broker.url), commands: { allow: ['sign-in'] } });
    const { values } = await until(() => commands.length === 1 && broker.sparkplug('DBIRTH')[0]);
    broker.host.publish(DCMD, write);
    await until(() => commands.length === 2);
    const command = { action: 'sign-in', operator: 'op-4', time: '2027-01-05T02:00:00.000Z' };
    expect(commands).toEqual([
      { console: 'desk-1', via: 'sparkplug', refusal: expect.stringContaining('retain') },
      { console: 'desk-1', via: 'sparkplug', command },
    ]);
    expect([values['Command/signIn'], values['Command/shelve']]).toEqual(['', undefined]);
  });

  it('gives the most urgent state of each type of alarm', async () => {
    const { broker, delivery } = await bornNode();
    const open = [alarm(1, { state: 'acknowledged' }), alarm(2, { alarm: 'fatigue/op-4' })];
    delivery.publish(alarmList(...open, alarm(3, { alarm: 'roster/desk-1', type: 'roster', state: 'shelved' })));
    const { values } = await until(() => broker.sparkplug('DDATA').find(({ values }) => values['Alarms/alarms']));
    expect(values).toMatchObject({ 'Alarms/fatigue': 1, 'Alarms/hours': 0, 'Alarms/other': 4 });
    expect(JSON.parse(values['Alarms/alarms'])).toHaveLength(3);
  });

  it('keeps QoS 0 data until something later is answered, then replays it as historical with its own times', async () => {
    const { broker, link, delivery, database } = await bornNode();
    link.set('black-hole');
    for (const message of [estimate(1), alarm(2), estimate(3, { kss: 7 })]) delivery.publish(message);
    await until(() => link.accepted >= 4);
    expect(database.all('SELECT id FROM outbox WHERE owed_sparkplug')).toHaveLength(3);
    link.set('up');
    await until(() => delivery.counts().outboxEstimates === 0);
    const history = broker.sparkplug('DDATA').filter(({ historical }) => historical);
    expect(history.map(({ metrics }) => metrics['Estimate/id'] ?? metrics['Alarm/id'])).toMatchObject([
      { value: 'e1', timestamp: START_MS + 1000 },
      { value: 'a2', timestamp: START_MS + 2000 },
      { value: 'e3', timestamp: START_MS + 3000 },
    ]);
    expect(history.flatMap(({ metrics }) => Object.values(metrics)).every(({ isHistorical }) => isHistorical)).toBe(
      true,
    );
    expect(broker.sparkplug('DBIRTH').at(-2).values).toMatchObject({ 'Estimate/kss': 7, 'Alarm/id': 'a2' });
  });
});

describe('a primary host', () => {
  const withHost = (url) => deliver(settingsFor(url, { primaryHostId: 'scada' }));

  it('message-flow-edge-node-birth-publish-phid-wait, -id, -online: JSON flows while Sparkplug waits', async () => {
    const broker = await spyBroker();
    await state(broker, false, 100);
    const { delivery, fault } = await withHost(broker.url);
    delivery.publish(estimate(1));
    await state(broker, true, 200, 'another');
    expect(await until(() => fault('broker'))).toMatch(/primary host "scada" is offline/);
    expect([types(broker), broker.json('history').length, delivery.counts().outboxEstimates]).toEqual([[], 1, 1]);
    await state(broker, true, 200);
    await until(() => delivery.counts().outboxEstimates === 0 && !fault('broker'));
    expect(broker.sparkplug('DDATA')[0]).toMatchObject({ historical: true, values: { 'Estimate/id': 'e1' } });
    expect(broker.json('history')).toHaveLength(1);
  });

  it('message-flow-edge-node-birth-publish-phid-wait-timestamp, operational-behavior-edge-node-termination-host-offline-timestamp', async () => {
    const broker = await spyBroker();
    await state(broker, true, 200);
    await withHost(broker.url);
    await until(() => types(broker).length === 3);
    await state(broker, false, 199);
    broker.host.publish(NCMD, REBIRTH);
    await until(() => types(broker).length === 6);
    expect(types(broker)).not.toContain('NDEATH');
    await state(broker, false, 200);
    await until(() => types(broker).at(-1) === 'NDEATH');
  });

  it('message-flow-edge-node-birth-publish-phid-offline, operational-behavior-edge-node-termination-host-offline-reconnect, operational-behavior-primary-application-state-with-multiple-servers-single-server', async () => {
    const [first, hostless, third] = [await spyBroker(), await spyBroker(), await spyBroker()];
    for (const broker of [first, third]) await state(broker, true, 100);
    await withHost([first.url, hostless.url, third.url]);
    await until(() => types(first).length === 3);
    expect([...wills(hostless), ...wills(third)]).toEqual([]);
    await state(first, false, 100);
    expect((await until(() => third.sparkplug('NBIRTH')[0])).values.bdSeq).toBe(2);
    expect([types(first).slice(3), types(hostless)]).toEqual([['NDEATH'], ['NDEATH']]);
  });
});
