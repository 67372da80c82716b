import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { parseWebhookUrl, type WebhookSettings } from '../config/notify-schema.js';
import { InputError, messageOf } from '../errors.js';
import { readSecret } from '../files/secrets.js';
import type { WebhookBody } from '../messages/notification.js';
import { tlsOptions } from './tls-options.js';
import type { Letter, Send } from './wording.js';

/** What makes a mention, a link or emphasis. No escape works in every chat service, but a look-alike does. */
const MARKUP = /[<>@[\]*_~`]/g;
const TO_FULL_WIDTH = 0xfee0;

const inert = (text: string): string =>
  text.replace(MARKUP, (mark) => String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH));

function bodyOf({ notification, title, lines }: Letter, format: WebhookSettings['format']): WebhookBody | object {
  const paragraphs = [title, ...lines].map(inert);
  if (format !== 'teams')
    return { text: paragraphs.join('\n'), midwatch: format === 'json' ? notification : undefined };
  const body = paragraphs.map((text) => ({ type: 'TextBlock', text, wrap: true }));
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

function refusalOf(status: number): string {
  if (status < 400) return 'Redirects are not followed, so give the final URL.';
  if (status === 400) return 'Check that format suits the service.';
  return status < 500 && status !== 429 ? 'Check the URL and any token.' : 'Check the service.';
}

async function readUrl({ url, urlFile }: WebhookSettings): Promise<URL> {
  const text = url ?? (await readSecret(urlFile, 'urlFile')) ?? '';
  try {
    return parseWebhookUrl(text);
  } catch (error) {
    throw new InputError(`urlFile: ${messageOf(error)}`);
  }
}

async function readAuthorization(tokenFile: string | undefined): Promise<{ authorization?: string }> {
  const token = (await readSecret(tokenFile, 'tokenFile'))?.trim().replace(/^Bearer +/i, '');
  if (token === undefined) return {};
  if (/^[!-~]+$/.test(token)) return { authorization: `Bearer ${token}` };
  throw new InputError('tokenFile must hold the token alone, in ASCII with no spaces.');
}

/** Reads the webhook's secrets, and connects to nothing yet. */
export async function openWebhook(settings: WebhookSettings): Promise<Send> {
  const url = await readUrl(settings);
  const authorization = await readAuthorization(settings.tokenFile);
  const tls = await tlsOptions(settings.caFile);
  return async (letter, signal) => {
    const headers = {
      'content-type': 'application/json; charset=utf-8',
      'user-agent': 'midwatch',
      'idempotency-key': letter.notification.id,
      ...authorization,
    };
    // Unlike fetch and the global agent, this follows no redirect and takes no proxy from the environment.
    const options = { ...tls, method: 'POST', headers, agent: false, signal };
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options);
    // `once` hears only the first error, and a later one would end the process.
    request.on('error', () => {});
    request.end(JSON.stringify(bodyOf(letter, settings.format)));
    const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
    response.destroy();
    const status = response.statusCode ?? 0;
    if (status < 200 || status >= 300) throw new InputError(`It answered with HTTP ${status}. ${refusalOf(status)}`);
  };
}
