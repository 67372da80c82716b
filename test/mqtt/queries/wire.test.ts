import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { partsOf } from '../../../src/messages/queries/wire.js';
import { BrokerLink } from '../../../src/mqtt/broker-link.js';
import { startEmbeddedBroker } from '../../../src/mqtt/embedded-broker.js';
import { QueryClient } from '../../../src/mqtt/queries/query-client.js';
import { startQueryService } from '../../../src/mqtt/queries/service.js';
import { Answerer } from '../../../src/site/queries/answerer.js';
import { at, firstNight, silentLog as log, openSite } from '../../support/desk.js';
import { subscribe, until } from '../../support/service.js';

const NIGHT = { startMs: at('04 22:00'), endMs: at('05 06:00') };

async function openBroker(agents: Record<string, 'online' | 'offline'>, timeoutMs = 20_000, packetBytes?: number) {
  const { site } = await openSite({}, { 'roster.csv': firstNight() });
  const broker = await startEmbeddedBroker(0);
  const packetLimits = new Map(packetBytes ? [[broker.url, packetBytes]] : []);
  const brokers = { urls: [broker.url], credentials: {}, timeoutMs: 30_000, packetLimits };
  const answerer = new Answerer(site, () => at('05 02:00'));
  const service = startQueryService({
    config: site.config,
    log,
    brokers,
    answer: (query) => answerer.answer(query),
  });
  const link = new BrokerLink({ brokers, log, clientOptions: () => ({}), onConnect: () => {} });
  link.start();
  onTestFinished(() => Promise.all([service.stop(), link.stop()]).then(broker.stop));
  const options = { site: 'plant', link, agents: new Map(Object.entries(agents)) };
  const probe = new QueryClient({ ...options, timeoutMs: 500 });
  await until(async () => (await probe.current(['desk-1'])).complete);
  return { site, broker, link, queries: new QueryClient({ ...options, timeoutMs }) };
}

it('carries an answer of several parts whole, and names an offline agent as missing', async () => {
  const { site, queries } = await openBroker({ 'desk-1': 'online', 'desk-2': 'offline' });
  const note = '😴"'.repeat(100_000);
  const entry = { action: 'upset', accepted: true, reason: null, note };
  site.actions.add({ timeMs: at('05 01:00'), console: 'desk-1', operator: null, kind: 'command', entry });
  const { data, complete, missing } = await queries.report(NIGHT);
  expect(data[0].actions[0].note === note).toBe(true);
  expect({ complete, missing }).toEqual({ complete: false, missing: [{ agent: 'desk-2', reason: 'It is offline.' }] });
});

it('gives up on an agent that stays silent, and at once without a broker', async () => {
  const { queries, link } = await openBroker({ 'desk-1': 'online', 'desk-2': 'online' }, 50);
  expect((await queries.current(['desk-2'])).missing).toMatchObject([{ reason: expect.stringContaining('in time') }]);
  await link.stop();
  expect((await queries.learning()).missing[0].reason).toBe('There is no connection to the broker.');
});

it("asks again in halves for a report that the broker's packets cannot carry, and loses nothing", async () => {
  const { site, queries } = await openBroker({ 'desk-1': 'online' }, 20_000, 3000);
  const entry = { action: 'upset', accepted: true, reason: null, note: 'x'.repeat(30_000) };
  const timesMs = ['01 01:00', '02 12:00', '04 23:00'].map(at);
  for (const timeMs of timesMs) site.actions.add({ timeMs, console: 'desk-1', operator: null, kind: 'command', entry });
  const { data, complete } = await queries.report({ startMs: at('01 00:00'), endMs: at('05 00:00') });
  expect([complete, data.length]).toEqual([true, 3]);
  expect(data.flatMap(({ actions }) => actions.map(({ timeMs }) => timeMs))).toEqual(timesMs);
});

it('refuses a bad query with its cause, and ignores one that it cannot address', async () => {
  const { broker, queries } = await openBroker({ 'desk-1': 'online' });
  await expect(queries.cover({ startMs: 5, endMs: 5 })).rejects.toThrow('endMs must be after startMs');
  const { client, received } = await subscribe(broker.url);
  await client.subscribeAsync('midwatch-query/plant/answer/#');
  const ask = (json) => client.publishAsync('midwatch-query/plant/ask', json, { qos: 1 });
  await ask('{');
  await ask(JSON.stringify({ id: 'a', client: 'x/#', query: 'current' }));
  await ask(JSON.stringify({ id: 'b', client: 'me', query: 'current', agents: ['desk-2'] }));
  await ask(JSON.stringify({ id: 'c', client: 'me', query: 'report', startMs: 0, endMs: at('05 00:00') }));
  await until(() => received.length > 0);
  expect(received).toMatchObject([
    {
      topic: 'midwatch-query/plant/answer/me/desk-1',
      payload: { id: 'c', json: expect.stringContaining('at most 8808 h') },
    },
  ]);
});

it('splits any reply into parts that survive UTF-8 and join up again', () => {
  const property = fc.property(
    fc.string({ unit: 'binary', maxLength: 20 }),
    fc.integer({ min: 149_960, max: 150_000 }),
    (text, padding) => {
      const reply = { answer: 'x'.repeat(padding) + text };
      const sent = partsOf('id', reply).map((part) => JSON.parse(Buffer.from(JSON.stringify(part)).toString()));
      return JSON.parse(sent.map(({ json }) => json).join('')).answer === reply.answer;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
  expect(partsOf('id', { answer: 'x'.repeat(16e6) })).toMatchObject([{ json: expect.stringContaining('too large') }]);
});
