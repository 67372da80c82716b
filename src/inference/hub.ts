import { unescape as percentDecoded } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../errors.js';
import { backOffMs } from '../models/back-off.js';
import { MS_PER_SECOND } from '../models/time.js';
import type { Weights } from './catalogue.js';

const DEFAULT_ENDPOINT = 'https://huggingface.co';
const DEFAULT_STALL_SECONDS = 15;
const LONGEST_STALL_SECONDS = 3600;
/** Too many requests, and unavailable for now. */
const BUSY_STATUSES = [429, 503];
const MOST_RETRIES = 5;
const RETRY = { firstMs: 1000, longestMs: 30_000 };
const LONGEST_WAIT_SECONDS = 300;

/** No error repeats the address, because it may hold a password. */
function endpoint(): URL {
  const url = URL.parse(process.env.HF_ENDPOINT || DEFAULT_ENDPOINT);
  // A bare "/", "?" or "#" in a password would make a host of the user's name, and a path of the rest.
  if (url && /^https?:$/.test(url.protocol) && !url.pathname.includes('@') && !url.search && !url.hash) return url;
  throw new InputError(
    'HF_ENDPOINT is not a web address. Write it like https://mirror.example or https://user:password@mirror.example, ' +
      'with any "/", "?", "#" or "%" in the login as %2F, %3F, %23 or %25.',
  );
}

/** Without the mirror's login, so it is safe to show. */
export function hubUrl({ repository, revision, file }: Weights): string {
  const { origin, pathname } = endpoint();
  return `${origin}${pathname.replace(/\/+$/, '')}/${repository}/resolve/${revision}/${file}`;
}

/** fetch leaves this header out when it is redirected to another server. */
function loginHeaders(): Record<string, string> {
  const { username, password } = endpoint();
  const login = Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
  return username || password ? { authorization: `Basic ${login}` } : {};
}

function stallSeconds(): number {
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT);
  return seconds > 0 ? Math.min(seconds, LONGEST_STALL_SECONDS) : DEFAULT_STALL_SECONDS;
}

/** Retry-After holds seconds or a date. The date is read against the server's clock, as ours may be unset. */
function askedWaitMs(headers: Headers): number {
  const text = headers.get('retry-after') ?? '';
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * MS_PER_SECOND;
  return Date.parse(text) - (Date.parse(headers.get('date') ?? '') || Date.now());
}

/** How long to wait before asking again. Throws if that is no use. */
function retrySeconds({ status, headers }: Response, retries: number): number {
  const answer = `the server answered ${status}`;
  if (status === 401) throw new Error(`${answer}, so it wants a login, or refuses the one given`);
  if (!BUSY_STATUSES.includes(status)) throw new Error(answer);
  if (retries === MOST_RETRIES) throw new Error(`${answer} (busy) ${retries + 1} times, so try again later`);
  const askedMs = askedWaitMs(headers);
  const seconds = Math.ceil((askedMs >= 0 ? askedMs : backOffMs(RETRY, retries)) / MS_PER_SECOND);
  if (seconds > LONGEST_WAIT_SECONDS) throw new Error(`${answer} (busy), and asks to be tried again in ${seconds} s`);
  return seconds;
}

/** One request: the file's bytes, or else the answer that refused them. */
async function* request(url: string): AsyncGenerator<Uint8Array, Response | undefined> {
  const seconds = stallSeconds();
  const connection = new AbortController();
  const giveUp = (): void => connection.abort(new Error(`nothing arrived for ${seconds} s`));
  const stall = setTimeout(giveUp, seconds * MS_PER_SECOND);
  try {
    const response = await fetch(url, { headers: loginHeaders(), signal: connection.signal });
    if (!response.ok || !response.body) return response;
    for await (const chunk of response.body) {
      stall.refresh();
      yield chunk;
    }
    return undefined;
  } finally {
    clearTimeout(stall);
    connection.abort();
  }
}

/** The file's bytes as they arrive. A slow link is fine and a busy server is asked again; a silent one is an InputError. */
export async function* hubChunks(weights: Weights, onWait: (seconds: number) => void): AsyncGenerator<Uint8Array> {
  const url = hubUrl(weights);
  try {
    for (let retries = 0; ; retries++) {
      const refusal = yield* request(url);
      if (!refusal) return;
      const seconds = retrySeconds(refusal, retries);
      onWait(seconds);
      await sleep(seconds * MS_PER_SECOND);
    }
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    const { cause } = error as { cause?: NodeJS.ErrnoException };
    throw new InputError(
      `Cannot download ${url}: ${cause?.message || cause?.code || messageOf(error)}. Check the network or HF_ENDPOINT, ` +
        'or fetch that file elsewhere and run "midwatch models import DIR".',
    );
  }
}
