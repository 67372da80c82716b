import type { NotifySettings } from '../config/notify-schema.js';
import type { Config } from '../config/schema.js';
import { formatUtc } from '../files/time-text.js';
import { SCHEMA } from '../messages/header.js';
import type { NotifiedAlarm } from '../messages/notification.js';
import { MS_PER_SECOND } from '../models/time.js';
import { openMail } from './mail.js';
import { sendProblem } from './send-problem.js';
import { openWebhook } from './webhook.js';
import { letterOf, type Send } from './wording.js';

const GIVE_UP_AFTER_MS = 30 * MS_PER_SECOND;

/** One webhook or one mailbox, so that an address that is refused neither holds up nor repeats the others. */
export interface Destination {
  /** Stays the same when the list is put in another order, or a secret is changed. */
  readonly key: string;
  /** Safe for logs and faults. */
  readonly label: string;
  readonly settings: NotifySettings;
  /** Reads the secrets afresh. */
  open(): Promise<Send>;
}

export interface Dispatch {
  readonly id: string;
  readonly timeMs: number;
  /** Null for a trial. */
  readonly alarm: NotifiedAlarm | null;
}

export function destinationsOf(settings: NotifySettings): Destination[] {
  const { id } = settings;
  if (settings.type === 'webhook') return [{ key: id, label: id, settings, open: () => openWebhook(settings) }];
  return settings.to.map((address, index, { length }) => ({
    key: `${id}/${address}`,
    label: length > 1 ? `${id} (address ${index + 1})` : id,
    settings,
    open: () => openMail(settings, address),
  }));
}

/** One attempt. Resolves to why it failed, or to undefined once the server has accepted it. */
export async function deliver(
  { site, agentId }: Pick<Config, 'site' | 'agentId'>,
  { settings, open }: Destination,
  { id, timeMs, alarm }: Dispatch,
  signal: AbortSignal,
): Promise<string | undefined> {
  const attempt = new AbortController();
  const giveUp = (): void => attempt.abort();
  const timer = setTimeout(giveUp, GIVE_UP_AFTER_MS);
  signal.addEventListener('abort', giveUp);
  try {
    const send = await open();
    const stamp = { schema: SCHEMA, id, time: formatUtc(timeMs), site: site.id, agent: agentId } as const;
    await send(letterOf({ ...stamp, destination: settings.id, alarm }, site.timezone), attempt.signal);
    return undefined;
  } catch (error) {
    return sendProblem(error);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}
