import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

/** A webhook on loopback. Set `answer` to refuse, or to never answer. `accepted` has what it answered with 200. */
export async function webhookServer(tls?: { cert: Buffer; key: Buffer }) {
  const hook = { url: '', requests: [], accepted: [], answer: (_response, _body): unknown => _response.end('ok') };
  const handle = async (request, response) => {
    const received = { path: request.url, headers: request.headers, body: JSON.parse(await text(request)) };
    hook.requests.push(received);
    hook.answer(response, received.body);
    if (response.writableEnded && response.statusCode === 200) hook.accepted.push(received.body);
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  hook.url = `http${tls ? 's' : ''}://127.0.0.1:${server.address().port}/hooks/secret-path`;
  return hook;
}

/** An SMTP server on loopback, with no TLS unless `options` give a certificate. It takes the password "right". */
export async function mailServer(options = {}) {
  const [mails, logins] = [[], []];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: 'cert' in options ? [] : ['STARTTLS'],
    closeTimeout: 10,
    onAuth({ username, password }, { secure }, done) {
      logins.push({ username, password, secure });
      done(password === 'right' ? null : new Error(`${password} is not the password`), { user: username });
    },
    async onData(stream, { envelope, secure }, done) {
      const raw = await text(stream);
      const [head] = raw.split('\r\n\r\n');
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), head, raw, secure });
      done();
    },
    ...options,
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const { port } = server.server.address();
  const settings = { type: 'email', host: '127.0.0.1', port, from: 'midwatch@plant.test', to: 'manager@plant.test' };
  return { mails, logins, settings };
}
