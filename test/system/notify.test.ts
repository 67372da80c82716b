import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { wav } from '../audio/support.js';
import { attempt } from '../notify/support.js';
import { midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { certificateAuthority } from '../support/mosquitto.js';
import { mailServer, webhookServer } from '../support/notify-servers.js';
import { freePort, rosterAroundNow, startAgent, until, writeConfig } from '../support/service.js';

function certificates() {
  const folder = scratchFolder({ password: 'right\n' });
  const authority = certificateAuthority(folder);
  const issue = (holder: string, options = {}) => {
    const { certFile, keyFile } = authority.issue(holder, options);
    return { cert: readFileSync(certFile), key: readFileSync(keyFile) };
  };
  return {
    issue,
    caFile: join(folder, 'ca.crt'),
    login: { username: 'midwatch', passwordFile: join(folder, 'password') },
  };
}

it('sends over TLS only to a server whose certificate is trusted and its own, whatever the environment says', async () => {
  vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { issue, caFile, login } = certificates();
  const [own, others] = [issue('own'), issue('others', { address: '127.0.0.2' })];
  const servers = async (tls) => {
    const [hook, upgraded, implicit] = [
      await webhookServer(tls),
      await mailServer(tls),
      await mailServer({ ...tls, secure: true }),
    ];
    const all = [
      { type: 'webhook', url: hook.url },
      { ...upgraded.settings, ...login },
      { ...implicit.settings, ...login, tls: 'implicit' },
    ];
    return {
      tryAll: (more) => Promise.all(all.map((settings) => attempt({ ...settings, ...more }))),
      received: () => [...hook.requests, ...[upgraded, implicit].flatMap(({ logins, mails }) => [...logins, ...mails])],
    };
  };
  const [right, wrong] = [await servers(own), await servers(others)];
  expect(await right.tryAll({})).toEqual(Array(3).fill(expect.stringContaining('is not trusted')));
  expect(await wrong.tryAll({ caFile })).toEqual(Array(3).fill(expect.stringContaining('for another name')));
  expect([right.received(), wrong.received()]).toEqual([[], []]);
  expect(await right.tryAll({ caFile })).toEqual(Array(3).fill(undefined));
  expect(right.received().slice(1)).toMatchObject(Array(4).fill({ secure: true }));
});

it('escalates with the broker dead, through a reload and a kill, past a proxy, and logs no secret', async () => {
  const [hook, dead, proxy, mail] = [
    await webhookServer(),
    await webhookServer(),
    await webhookServer(),
    await mailServer(),
  ];
  dead.answer = (response) => response.writeHead(403).end('secret-token is wrong');
  const folder = scratchFolder({ 'roster.csv': rosterAroundNow(), token: 'secret-token', url: dead.url });
  const noBroker = `mqtt://127.0.0.1:${await freePort()}`;
  const settings = (after: string) => ({
    mqtt: { url: noBroker },
    roster: { file: 'roster.csv' },
    consoles: [{ id: 'desk-1', audio: { type: 'command', command: ['false'] } }],
    alarms: { faultDelay: '0s' },
    logLevel: 'debug',
    notify: [
      { id: 'dead', type: 'webhook', urlFile: 'url', tokenFile: 'token' },
      { id: 'chat', type: 'webhook', url: hook.url, priority: 'medium' },
      { id: 'manager', ...mail.settings, tls: 'none', after, priority: 'medium' },
    ],
  });
  const { origin } = new URL(proxy.url);
  const env = { NODE_USE_ENV_PROXY: '1', HTTP_PROXY: origin, http_proxy: origin, NO_PROXY: '', no_proxy: '' };
  const first = startAgent(folder, settings('1h'), env);
  await until(() => first.stderr.includes('Notified'));
  process.kill(first.pid, 'SIGHUP');
  await until(() => first.stderr.includes('Reloaded'));
  await first.stop('SIGKILL');
  const second = startAgent(folder, settings('2s'), env);
  await until(() => mail.mails.length > 0 && second.stderr.includes('not reaching dead'));
  expect(await second.stop()).toBe(0);
  expect(hook.accepted).toEqual([{ text: expect.stringContaining('the fault "feed"') }]);
  expect([mail.mails.length, proxy.requests]).toEqual([1, []]);
  expect(first.stderr + second.stderr).not.toContain('secret-');
});

it('is sent a trial by doctor only when asked, and nothing by a replay that alarms', async () => {
  const [hook, mail] = [await webhookServer(), await mailServer()];
  const roster = rosterAroundNow();
  const start = roster.split('\n')[2].split(',')[1];
  const hoursBefore = (hours: number) => new Date(Date.parse(start) - hours * 3_600_000).toISOString();
  const folder = scratchFolder({
    // Unlike short sleep, too long a shift alarms at any time of day.
    'roster.csv': `${roster}\nop-17,${hoursBefore(15)},${start},desk-1`,
    'quiet.wav': wav(new Int16Array(32_000)),
  });
  const config = writeConfig(folder, {
    embeddedBroker: { port: await freePort() },
    roster: { file: 'roster.csv' },
    hours: { rules: 'us-pipeline' },
    consoles: [{ id: 'desk-1', audio: { type: 'file', path: 'quiet.wav', start } }],
    notify: [
      { id: 'chat', type: 'webhook', url: hook.url },
      { id: 'manager', ...mail.settings },
    ],
  });
  const replayed = await midwatch(['replay', '-c', config, '--format', 'json']);
  expect(replayed.stdout).toContain('"state":"unacknowledged"');
  const doctor = (...more: string[]) => midwatch(['doctor', '-c', config, '--listen', '1s', ...more]);
  expect((await doctor()).stdout).toContain('notify: 2 destinations, not tried');
  expect(hook.requests).toEqual([]);
  const { code, stdout } = await doctor('--send-trial');
  expect(stdout).toMatch(/^ok +notify chat: it accepted.*^FAIL +notify manager: .*TLS did not start/ms);
  expect([code, hook.accepted]).toEqual([2, [{ text: expect.stringContaining('a trial') }]]);
});
