import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { recordTopic } from '../../src/messages/private-topics.js';
import { network, spyBroker } from '../mqtt/support.js';
import { REPOSITORY, scratchFolder } from '../support/folders.js';
import { checkIn, record } from '../support/records.js';
import { rosterAroundNow, startAgent, until } from '../support/service.js';

const HOUR_MS = 3_600_000;

// Every object is closed, so that a key which is sent but not defined fails too.
const { definitions } = JSON.parse(readFileSync(join(REPOSITORY, 'config/messages.schema.json'), 'utf8'), (_, node) =>
  node?.properties ? { ...node, additionalProperties: false } : node,
);
const problemsOf = (name: string, payload: unknown) =>
  z.fromJSONSchema(definitions[name], { defaultTarget: 'draft-7' }).safeParse(payload).error?.issues ?? [];

const hoursFromNow = (hours: number) => `${new Date(Date.now() + hours * HOUR_MS).toISOString().slice(0, 16)}Z`;

it('sends and takes only what the published JSON Schema defines, for every definition in it', async () => {
  const broker = await spyBroker();
  const link = await network(broker.url, 'down');
  const spare = [-75, 141].map((hours) => `op-19,${hoursFromNow(hours)},${hoursFromNow(hours + 8)},desk-1`);
  const folder = scratchFolder({
    'roster.csv': [rosterAroundNow(), ...spare].join('\n'),
    'sleep.csv': `operator,start,end\nop-17,${hoursFromNow(-7)},${hoursFromNow(-5)}`,
  });
  const agent = startAgent(folder, {
    mqtt: { url: link.url },
    roster: { file: 'roster.csv' },
    sleepLog: { file: 'sleep.csv' },
    hours: { rules: 'us-pipeline' },
    commands: { allow: ['sign-in', 'shelve'] },
    operators: [{ id: 'op-18' }],
    consoles: [{ id: 'desk-1' }],
  });
  // The outage leaves a backlog, and the short sleep an alarm.
  await until(() => agent.stderr.includes('"fault":"broker"'));
  link.set('up');
  const isHeard = (end: string) => broker.subscriptions.some(({ topic }) => topic.includes(end));
  await until(() => ['/command', '/ask', '/operators'].every(isHeard));

  const seen: [name: string, payload: unknown][] = [];
  const send = (topic: string, name: string, payload: object) => {
    seen.push([name, payload]);
    return broker.host.publishAsync(topic, JSON.stringify(payload), { qos: 1 });
  };
  for (const command of [
    { action: 'sign-in', operator: 'op-18', join: true, id: '1' },
    { action: 'shelve', alarm: 'short-sleep/op-17', minutes: 5, by: 'sup-1', note: 'Relief is coming' },
    { action: 'upset', minutes: 5 },
  ]) {
    await send('midwatch/plant/desk-1/command', 'command', { ...command, time: new Date().toISOString() });
  }
  await until(() => broker.json('reply').length === 3 && broker.json('crew').length > 0);
  expect(broker.json('reply').map(({ accepted }) => accepted)).toEqual([true, true, false]);

  // The agent puts back a record that the broker has lost.
  const ownTopic = recordTopic('plant', 'op-17');
  const known = { schema: 1, ...record({ checkIns: [checkIn(Date.now() - HOUR_MS)] }) };
  for (const text of [JSON.stringify(known), '']) await broker.host.publishAsync(ownTopic, text, { qos: 1 });
  await until(() => broker.packets.some(({ topic }) => topic === ownTopic));

  const span = (fromHours: number, toHours: number) => ({
    startMs: Date.now() + fromHours * HOUR_MS,
    endMs: Date.now() + toHours * HOUR_MS,
  });
  const queries = [
    { query: 'timeline', operator: 'op-17', ...span(-24, 24) },
    { query: 'cover', ...span(2, 10) },
    { query: 'staffing', ...span(2, 10) },
    { query: 'report', ...span(-8, 1) },
    { query: 'current' },
    { query: 'learning' },
    { query: 'kept', operator: 'op-17' },
  ];
  for (const query of queries)
    await send('midwatch-query/plant/ask', 'ask', { id: query.query, client: 'me', ...query });
  await until(() => broker.json('me/desk-1').length === queries.length);

  for (const part of broker.json('me/desk-1')) {
    seen.push(['part', part], [`${part.id}Answer`, JSON.parse(part.json).answer]);
  }
  for (const { topic, payload } of broker.packets) {
    if (topic === ownTopic) seen.push(['record', JSON.parse(payload)]);
    if (topic.startsWith('midwatch/')) seen.push([topic.split('/').at(-1), JSON.parse(payload)]);
  }
  const overMqtt = Object.keys(definitions).filter((name) => name !== 'webhook');
  expect(new Set(seen.map(([name]) => name))).toEqual(new Set(overMqtt));
  expect(seen.flatMap(([name, payload]) => problemsOf(name, payload).map((issue) => ({ name, issue })))).toEqual([]);

  const [estimate] = broker.json('estimate');
  for (const change of [{ kss: 12 }, { level: 'fine' }, { time: 'now' }, { quality: undefined }, { mood: 1 }]) {
    expect(problemsOf('estimate', { ...estimate, ...change })).toHaveLength(1);
  }
}, 120_000);
