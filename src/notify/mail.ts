import type { EmailSettings } from '../config/notify-schema.js';
import { readSecret } from '../files/secrets.js';
import { tlsOptions } from './tls-options.js';
import type { Send } from './wording.js';

const IMPLICIT_TLS_PORT = 465;

/** Reads the server's secrets, and connects to nothing yet. */
export async function openMail(settings: EmailSettings, to: string): Promise<Send> {
  const { host, port, from, username, tls = port === IMPLICIT_TLS_PORT ? 'implicit' : 'starttls' } = settings;
  const pass = await readSecret(settings.passwordFile, 'passwordFile');
  const options = {
    // The library asks the DNS first, which could send a login in clear to another machine.
    host: host === 'localhost' ? '127.0.0.1' : host,
    port,
    secure: tls === 'implicit',
    requireTLS: tls === 'starttls',
    ignoreTLS: tls === 'none',
    tls: { ...(await tlsOptions(settings.caFile)), ...(host === 'localhost' && { servername: host }) },
    auth: username ? { user: username, pass } : undefined,
    socketCloseTimeout: 0,
  };
  return async ({ notification, title, lines }, signal) => {
    const { createTransport } = await import('nodemailer');
    await createTransport(options).sendMail({
      from: { name: 'Midwatch', address: from },
      to: { name: '', address: to },
      // A mail reader would decode what follows "=?" as an encoded word.
      subject: title.replaceAll('=?', '= ?'),
      text: [title, '', ...lines, ''].join('\n'),
      messageId: `<${notification.id}@${from.split('@')[1]}>`,
      date: new Date(notification.time),
      headers: { 'Auto-Submitted': 'auto-generated' },
      signal,
    });
  };
}
