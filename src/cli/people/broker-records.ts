import type { BoardConfig } from '../../config/board-config.js';
import { createLogger } from '../../log.js';
import { readBrokers } from '../../mqtt/broker-link.js';
import { RecordSync } from '../../mqtt/record-sync.js';
import { waitFor } from '../../mqtt/wait-for.js';
import type { RecordStore } from '../../store/records/record-store.js';

export const silentLog = createLogger('silent');

/** Brings a copy of the records and the broker's into step. Gives the reason if that could not be done. */
export async function exchangeWithBroker(
  { mqtt, site }: BoardConfig,
  store: RecordStore,
  operator: string,
): Promise<string | undefined> {
  // The embedded broker lives in the agent, and keeps nothing of its own.
  if (!mqtt) return undefined;
  const brokers = await readBrokers(mqtt);
  const sync = new RecordSync({
    site: site.id,
    clientName: 'cli',
    brokers,
    store,
    people: () => [operator],
    log: silentLog,
  });
  sync.start();
  const allRefuse = (): boolean => brokers.urls.every((url) => sync.problem?.includes(url));
  await waitFor(() => sync.isShared(operator) || allRefuse(), 2 * brokers.timeoutMs * brokers.urls.length);
  const problem = sync.isShared(operator) ? undefined : (sync.problem ?? 'It did not answer.');
  await sync.stop();
  return problem;
}
