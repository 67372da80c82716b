import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { webSchema } from '../../src/config/web-schema.js';
import { startEmbeddedBroker } from '../../src/mqtt/embedded-broker.js';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { Database } from '../../src/store/database.js';
import { startWeb } from '../../src/web/server.js';
import { CLI, midwatch } from '../support/cli.js';
import { at, silentLog } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { newStore } from '../support/records.js';
import { freePort, startAgent, startProcess, until, writeConfig } from '../support/service.js';

const PERIOD = '?start=2027-01-05T02:00&hours=8';
const READS = [
  'setup',
  'room',
  'learning',
  'timeline?operator=op-17',
  `cover${PERIOD}`,
  'report?shift=this',
  ...['html', 'csv', 'json'].map((format) => `report.${format}?from=2027-01-01T00:00&to=2027-02-01T00:00`),
];

async function openServer() {
  const stateDir = scratchFolder();
  const broker = await startEmbeddedBroker(0);
  const database = Database.throwaway();
  const web = await startWeb({
    site: { id: 'plant', timezone: 'America/Chicago' },
    settings: webSchema.parse({ port: 0 }),
    brokers: { urls: [broker.url], credentials: {}, timeoutMs: 30_000 },
    records: newStore(),
    isShared: () => true,
    stateDir,
    database,
    log: silentLog,
  });
  onTestFinished(async () => {
    await web.stop();
    await broker.stop();
    database.close();
  });
  // Unlike fetch, this sends any header as it is given.
  async function send(path: string, headers = {}, body?: unknown) {
    const post = body === undefined ? { headers } : { method: 'POST', headers: { origin: web.url, ...headers } };
    const [response] = await once(request(`${web.url}${path}`, post).end(JSON.stringify(body)), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const statuses = (headers = {}) =>
    Promise.all(READS.map((path) => send(`/api/${path}`, headers))).then((all) => [
      ...new Set(all.map(({ status }) => status)),
    ]);
  return { send, statuses, accounts: openAccounts({ stateDir }) };
}

describe('the server', () => {
  it('answers its own pages, and neither another page nor another name', async () => {
    const { send, statuses } = await openServer();
    expect(await statuses({ 'sec-fetch-site': 'same-origin' })).toEqual([200]);
    expect(await statuses({ origin: 'http://127.0.0.1:1' })).toEqual([403]);
    expect(await statuses({ origin: 'null' })).toEqual([403]);
    expect(await statuses({ 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' })).toEqual([403]);
    expect(await statuses({ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).toEqual([403]);
    expect(await statuses({ host: 'rebound.example' })).toEqual([421]);
    expect(await statuses({ host: '127.0.0.1.example' })).toEqual([421]);
    expect((await send('/api/alarm', { origin: 'http://127.0.0.1:1' }, {})).status).toBe(403);
    const linked = await send('/', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' });
    expect(linked).toMatchObject({ status: 200, headers: { 'x-frame-options': 'DENY', 'cache-control': 'no-store' } });
  });

  it('closes the board on loopback as soon as anyone has an account, and opens it only to a supervisor', async () => {
    const { send, statuses, accounts } = await openServer();
    await accounts.add('operator', 'op-17', '481516');
    expect(await statuses()).toEqual([401]);
    expect((await send('/api/alarm', {}, {})).body).toContain('midwatch account add');
    expect((await send('/api/sign-in', {}, { id: 'op-17', password: '481516' })).status).toBe(401);
    await accounts.add('supervisor', 'sup-1', 'a long password');
    const { headers } = await send('/api/sign-in', {}, { id: 'sup-1', password: 'a long password' });
    const cookie = headers['set-cookie'][0].split(';')[0];
    expect(await statuses({ cookie })).toEqual([200]);
    await send('/api/sign-out', { cookie }, {});
    expect(await statuses({ cookie })).toEqual([401]);
  });

  it("reads a period in the site's time, and names what is wrong with a request", async () => {
    const { send } = await openServer();
    expect(JSON.parse((await send(`/api/cover${PERIOD}`)).body)).toMatchObject({
      period: { startMs: at('05 08:00'), endMs: at('05 16:00') },
      complete: false,
    });
    const refusals = [
      await send('/api/cover?start=2027-02-30T02:00&hours=8'),
      await send('/api/cover?start=2027-01-05T02:00&hours=49'),
      await send('/api/timeline'),
      await send('/api/alarm', {}, { console: 'desk-1', action: 'sign-out', alarm: 'a' }),
      await send('/api/alarm', {}, { console: '#', action: 'acknowledge', alarm: 'a' }),
      await send('/api/alarm', {}, 'x'.repeat(70_000)),
    ];
    expect(refusals.map(({ status, body }) => `${status} ${JSON.parse(body).error}`)).toEqual(
      [/^400 start/, /^400 hours/, /^400 .*operator/, /^400 action/, /^404 .*console/, /^413/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
  });

  it("runs beside an agent on that agent's config, says when its port is taken, and stops cleanly", async () => {
    const folder = scratchFolder();
    const [embeddedBroker, web] = [{ port: await freePort() }, { port: await freePort() }];
    const agent = startAgent(folder, { embeddedBroker, web, consoles: [{ id: 'desk-1' }] });
    await until(() => agent.stderr.includes('Serving the board'));
    const args = ['board', '-c', join(folder, 'agent.yaml')];
    expect(await midwatch(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('Change web.port') });
    const board = startProcess(process.execPath, [CLI, ...args, '--port', '0']);
    await until(() => board.stdout.endsWith('\n'));
    const tiles = async () => (await (await fetch(`${board.stdout.trim()}/api/room`)).json()).tiles;
    await until(async () => (await tiles())[0]?.estimate?.reasons === 'nobody on duty');
    expect(await board.stop()).toBe(0);
  });

  it('refuses to start beyond loopback without TLS', async () => {
    const config = writeConfig(scratchFolder(), { web: { address: '0.0.0.0' } });
    expect(await midwatch(['board', '-c', config])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs TLS'),
    });
  });
});
