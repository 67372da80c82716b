import { isIP } from 'node:net';
import { z } from 'zod';
import { InputError } from '../errors.js';
import { durationMs, optionalFile, parsedText, port } from '../files/fields.js';
import { isLoopback } from './web-schema.js';

const MOST_DESTINATIONS = 20;
const MOST_RECIPIENTS = 10;

/** Its messages never repeat the URL, which is the secret of most chat webhooks. */
export function parseWebhookUrl(text: string): URL {
  const url = URL.parse(text.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol) || /\s/.test(text.trim()))
    throw new InputError('not a web address. Write it like https://chat.example.com/hooks/abc.');
  if (url.protocol === 'http:' && !isLoopback(url.hostname.replace(/^\[|\]$/g, '')))
    throw new InputError('is not encrypted. Use https://, as http:// is allowed only on loopback.');
  return url;
}

function parseAddress(text: string): string {
  const address = text.trim();
  if (address.length <= 254 && z.regexes.html5Email.test(address)) return address;
  throw new InputError('not an e-mail address. Write the address alone, like name@example.com.');
}

function parseHost(text: string): string {
  const host = text.trim().toLowerCase();
  if (isIP(host) > 0 || z.regexes.hostname.test(host)) return host;
  throw new InputError('not a host name. Write it like mail.example.com, with any port under "port".');
}

const recipients = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().flatMap((text) => text.split(/[,;]/).filter((part) => part.trim())))
  .pipe(z.array(parsedText(parseAddress)).min(1).max(MOST_RECIPIENTS))
  .transform((addresses) => [...new Set(addresses)]);

const step = {
  id: z
    .string()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$/u, 'must be 1 to 64 letters, digits, spaces, ".", "_" or "-".')
    .describe('Names it in faults and in the log, such as duty-manager.'),
  after: durationMs('0s', '24h').prefault('0s').describe('How long an alarm has gone unacknowledged. 0s is at once.'),
  priority: z.enum(['high', 'medium', 'low']).default('low').describe('The lowest priority that is sent.'),
  caFile: optionalFile("The CA that signed the server's certificate, as PEM. The default is the public CAs."),
};

const webhookSchema = z
  .strictObject({
    type: z.literal('webhook').describe('How it is sent.'),
    ...step,
    url: parsedText((text) => parseWebhookUrl(text).href)
      .optional()
      .describe('Where to post. It must be https://, except on loopback.'),
    urlFile: optionalFile('A file that holds only the URL, for one that is secret. Give this or url.'),
    tokenFile: optionalFile('A file that holds only a token, sent as "Authorization: Bearer".'),
    format: z
      .enum(['text', 'json', 'teams'])
      .default('text')
      .describe('text suits most chat services, json adds fields for a program, and teams is an Adaptive Card.'),
  })
  .superRefine(({ url, urlFile }, context) => {
    if ((url === undefined) === (urlFile === undefined))
      context.addIssue({ code: 'custom', path: ['url'], message: 'give either url or urlFile.' });
  });

const emailSchema = z
  .strictObject({
    type: z.literal('email'),
    ...step,
    to: recipients.describe(`An address, or a list of up to ${MOST_RECIPIENTS}. Each gets a message of its own.`),
    from: parsedText(parseAddress).describe("The sender's address."),
    host: parsedText(parseHost).describe('The SMTP server, such as mail.example.com.'),
    port: port.default(587).describe('Its port.'),
    tls: z
      .enum(['starttls', 'implicit', 'none'])
      .optional()
      .describe('The default is implicit on port 465, and else starttls. none is for a relay that needs no login.'),
    username: z.string().min(1).optional().describe('The login at the server.'),
    passwordFile: optionalFile('A file that holds only the password.'),
  })
  .superRefine(({ host, tls, username, passwordFile, caFile }, context) => {
    const problem = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (username && !passwordFile) problem('username', 'needs a passwordFile beside it.');
    if (passwordFile && !username) problem('passwordFile', 'needs a username beside it.');
    if (tls !== 'none') return;
    if (username && !isLoopback(host)) problem('tls', 'none would send the login in clear. Use starttls or implicit.');
    if (caFile) problem('tls', 'is none, although a caFile is given. Use starttls or implicit.');
  });

export const notifySchema = z
  .array(z.discriminatedUnion('type', [webhookSchema, emailSchema]))
  .max(MOST_DESTINATIONS)
  .default([])
  .describe('Webhooks and e-mail addresses that are told of alarms; none by default.');

export type NotifySettings = z.output<typeof notifySchema>[number];
export type WebhookSettings = z.output<typeof webhookSchema>;
export type EmailSettings = z.output<typeof emailSchema>;
