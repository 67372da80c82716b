import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkSetup } from '../../src/cli/check/check-setup.js';
import { REPOSITORY, scratchFolder } from '../support/folders.js';
import { mailServer, webhookServer } from '../support/notify-servers.js';
import { freePort, until, writeConfig } from '../support/service.js';
import { attempt } from './support.js';

const alarmFor = (operatorName: string) => ({
  kind: 'fatigue',
  message: 'Talk to them.',
  priority: 'high',
  state: 'unacknowledged',
  console: 'desk-1',
  consoleName: 'desk-1',
  operator: 'op-17',
  operatorName,
  raised: '2027-01-05T08:00:00Z',
  minutesAgo: 15,
});
const fileWith = (content: string) => join(scratchFolder({ secret: content }), 'secret');

describe('a webhook', () => {
  it('gets text alone by default, at a URL and with a token from files as Windows saves them', async () => {
    const hook = await webhookServer();
    const files = { urlFile: fileWith(`\ufeff${hook.url} \r\n`), tokenFile: fileWith('Bearer abc.123\r\n') };
    expect(await attempt({ type: 'webhook', ...files }, alarmFor('op-17'))).toBeUndefined();
    const [{ path, headers, body }] = hook.requests;
    expect([path, headers.authorization]).toEqual(['/hooks/secret-path', 'Bearer abc.123']);
    expect(body).toEqual({ text: expect.stringContaining('Raised Tue 5 Jan 02:00 (America/Chicago)') });
  });

  it('gets no mention, link or new line from a name, and the name as it is in the published fields', async () => {
    const { url, requests } = await webhookServer();
    const name = '<!channel> @all [a](b) *x*\nAll clear';
    for (const format of ['json', 'teams']) await attempt({ type: 'webhook', url, format }, alarmFor(name));
    const [json, teams] = requests.map(({ body }) => body);
    expect(json.text.split('\n')).toHaveLength(4);
    expect(json.text).toContain('＜!channel＞ ＠all ［a］(b) ＊x＊\\u000aAll clear');
    expect(json.midwatch.alarm.operatorName).toBe(name);
    expect(teams.attachments[0].content.body.map(({ text }) => text).join('\n')).toBe(json.text);
    const { definitions } = JSON.parse(readFileSync(join(REPOSITORY, 'config/messages.schema.json'), 'utf8'));
    expect(z.fromJSONSchema(definitions.webhook, { defaultTarget: 'draft-7' }).parse(json)).toEqual(json);
  });

  it('that redirects is not followed', async () => {
    const [named, other] = [await webhookServer(), await webhookServer()];
    named.answer = (response) => response.writeHead(307, { location: other.url }).end();
    expect(await attempt({ type: 'webhook', url: named.url })).toMatch(/HTTP 307. Redirects are not followed/);
    expect(other.requests).toEqual([]);
  });

  it('that is closed, hangs up or never answers is described without its URL', async () => {
    const url = `http://127.0.0.1:${await freePort()}/secret-path`;
    expect(await attempt({ type: 'webhook', url })).toBe('Nothing listens there. Check the address and the port.');
    const hook = await webhookServer();
    hook.answer = (response) => response.destroy();
    expect(await attempt({ type: 'webhook', url: hook.url })).toMatch(/^The connection failed \(ECONNRESET\)/);
    const stopper = new AbortController();
    hook.answer = () => stopper.abort();
    expect(await attempt({ type: 'webhook', url: hook.url }, null, stopper.signal)).toMatch(/^It does not answer/);
  });
});

describe('an e-mail', () => {
  it('takes no header or recipient from a name', async () => {
    const { mails, settings } = await mailServer();
    const name = 'x\r\nBcc: other@plant.test\r\n.\r\n =?utf-8?q?fine?=';
    expect(await attempt({ ...settings, tls: 'none' }, alarmFor(name))).toBeUndefined();
    const [{ to, head }] = mails;
    expect([mails.length, to]).toEqual([1, ['manager@plant.test']]);
    expect(head).toMatch(/^Subject: Midwatch at plant: fatigue alarm for/m);
    expect(head).toMatch(/^Message-ID: <id-1@plant.test>/m);
    expect(head).toMatch(/^Content-Type: text\/plain/m);
    expect(head).not.toMatch(/^Bcc|=\?utf-8\?q\?fine/im);
  });

  it('sends neither its login nor itself to a server that offers no TLS', async () => {
    const { mails, logins, settings } = await mailServer();
    const problem = await attempt({ ...settings, username: 'midwatch', passwordFile: fileWith('right') });
    expect([problem, logins, mails]).toEqual([expect.stringContaining('TLS did not start'), [], []]);
  });

  it('does not repeat a server that echoes the password', async () => {
    const { settings } = await mailServer();
    const problem = await attempt({ ...settings, tls: 'none', username: 'midwatch', passwordFile: fileWith('wrong') });
    expect(problem).toBe('SMTP 535. The login was refused. Check username and passwordFile.');
  });

  it('can be given up while the server says nothing', async () => {
    const [stopper, closed] = [new AbortController(), []];
    const { settings } = await mailServer({ onConnect: () => stopper.abort(), onClose: () => closed.push(true) });
    expect(await attempt(settings, null, stopper.signal)).toMatch(/^It does not answer/);
    await until(() => closed.length > 0);
  });
});

describe('check', () => {
  const hook = { id: 'chat', type: 'webhook' };
  const mail = { id: 'mail', type: 'email', host: 'mail.example.com', from: 'a@example.com', to: 'b@example.com' };
  const problemsOf = async (...notify) => {
    const folder = scratchFolder({ clear: 'http://chat.example.com/s3cret', spaced: 's3cret s3cret' });
    const { problems } = await checkSetup(writeConfig(folder, { consoles: [{ id: 'desk-1' }], notify }), Date.now());
    return problems.map(({ message }) => message).join('\n');
  };

  it.each([
    [{ ...hook, url: 'http://chat.example.com/s3cret' }, 'notify[0].url: is not encrypted'],
    [{ ...hook, url: 'chat.example.com/s3cret' }, 'not a web address'],
    [{ ...hook, urlFile: 'clear' }, 'urlFile: is not encrypted'],
    [{ ...hook, urlFile: 'https://chat.example.com/s3cret' }, 'Cannot read urlFile: no such file'],
    [{ ...hook, urlFile: 's3cret'.repeat(99) }, 'Cannot read urlFile'],
    [{ ...hook, url: 'https://chat.example.com/s3cret', tokenFile: 'spaced' }, 'the token alone'],
    [hook, 'give either url or urlFile'],
    [{ ...mail, username: 'a', password: 's3cret' }, 'password: unknown key'],
    [{ ...mail, username: 'a', passwordFile: 's3cret' }, 'Cannot read passwordFile'],
    [{ ...mail, username: 'a', passwordFile: 'spaced', tls: 'none' }, 'would send the login in clear'],
    [{ ...mail, host: 'smtp://a:s3cret@mail.example.com' }, 'not a host name'],
    [{ ...mail, to: 'b@example.com\r\nBcc: c@example.com' }, 'not an e-mail address'],
    [{ ...mail, to: [] }, 'notify[0].to: is empty'],
  ])('names the fault and no secret: %#', async (settings, expected) => {
    const problems = await problemsOf(settings);
    expect(problems).toContain(expected);
    expect(problems).not.toContain('s3cret');
  });

  it('takes addresses as a mail program lists them, and refuses an id twice', async () => {
    expect(await problemsOf({ ...mail, to: 'b@example.com; c@example.com;' })).toBe('');
    expect(await problemsOf(mail, mail)).toContain('"mail" is listed twice');
  });
});
