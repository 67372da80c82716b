import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { readConfig } from '../../src/config/load-config.js';
import { SCREEN_METRICS } from '../../src/messages/tags.js';
import { readCredentials } from '../../src/mqtt/credentials.js';
import { midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { until, writeConfig } from '../support/service.js';
import { deliver, spyBroker } from './support.js';

const consoles = [{ id: 'desk-1' }];

describe('the mqtt section', () => {
  const url = 'mqtts://127.0.0.1';

  it.each([
    [{ url: [url, 'mqtt://user:hunter2@127.0.0.1'] }, /mqtt.url\[1\]: holds a login/],
    [{ url: [url, 'hunter2'], caFile: 'ca.crt' }, /mqtt.url\[1\]: not a broker address/],
    [{ url: [] }, /mqtt.url: is empty/],
    [{ url: [url, 'mqtt://127.0.0.1'], caFile: 'ca.crt' }, /mqtt.url: is not encrypted/],
    [{ url, certFile: 'agent.crt' }, /certFile: needs a keyFile/],
    [{ url, sparkplug: { groupId: 'a/b' } }, /groupId: must be/],
    [{ url, sparkplug: { nodeId: 'a+' } }, /nodeId: must be/],
    [{ url, sparkplug: { primaryHostId: '#' } }, /primaryHostId: must be/],
  ])('refuses %j', async (mqtt, message) => {
    const { problems } = await readConfig(writeConfig(scratchFolder(), { mqtt, consoles }));
    expect(problems).toMatchObject([{ message: expect.stringMatching(message) }]);
    expect(problems[0].message).not.toContain('hunter2');
  });
});

describe('a password file', () => {
  const read = (secret) => readCredentials({ passwordFile: join(scratchFolder({ secret }), 'secret') });

  it.each([' hünter2', ' hünter2\n', '\ufeff hünter2\r\n\r\n', ' hünter2\r', ' hünter2\n  \n'])(
    'may be saved as %j',
    async (text) => {
      expect((await read(text)).password).toBe(' hünter2');
    },
  );

  it.each(['', 'user\nhunter2', Buffer.from('\ufeffhunter2', 'utf16le')])('may not be saved as %j', async (text) => {
    await expect(read(text)).rejects.toThrow(/secret must hold the secret alone, on one line of UTF-8 text/);
  });
});

describe('midwatch tags', () => {
  const tags = async (settings, ...flags) =>
    parse((await midwatch(['tags', '-c', writeConfig(scratchFolder(), { consoles, ...settings }), ...flags])).stdout, {
      columns: true,
    });

  it('lists exactly the metrics of a birth, with their types', async () => {
    const broker = await spyBroker();
    const settings = { mqtt: { url: broker.url, sparkplug: {} }, commands: { allow: ['upset'] } };
    await deliver(settings);
    const { metrics } = await until(() => broker.sparkplug('DBIRTH')[0]);
    const rows = await tags(settings);
    expect(rows.map(({ metric, type }) => `${metric} ${type}`).sort()).toEqual(
      Object.values(metrics)
        .map(({ name, type }) => `${name} ${type}`)
        .sort(),
    );
    expect(Object.values(rows.find(({ key }) => key === 'hoursAwake')).join()).toBe(
      'desk-1,midwatch/plant/desk-1/estimate,hoursAwake,plant,desk-1,desk-1,Estimate/hoursAwake,Double,h,read,Time since the last sleep,',
    );
  });

  it('marks the tags that a screen needs, and can print those alone', async () => {
    const settings = {
      mqtt: { url: 'mqtt://127.0.0.1', sparkplug: {} },
      commands: { allow: ['acknowledge', 'upset'] },
    };
    const [all, few] = await Promise.all([tags(settings), tags(settings, '--screen')]);
    expect(few).toEqual(all.filter(({ screen }) => screen === 'yes'));
    expect(few.map(({ metric }) => metric).sort()).toEqual([...SCREEN_METRICS].sort());
    expect(few.map(({ key }) => key)).toEqual(expect.arrayContaining(['level', 'quality', 'validUntil', 'heartbeat']));
  });

  it('lists only JSON keys when Sparkplug is off', async () => {
    const rows = await tags({});
    expect(new Set(rows.map(({ topic, metric }) => `${topic.split('/')[3]}${metric}`))).toEqual(
      new Set(['estimate', 'health', 'forecast', 'alarm', 'alarms', 'reply']),
    );
  });
});
