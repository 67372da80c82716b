import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { BoardConfig } from '../../config/board-config.js';
import { parseJson } from '../../files/parse-json.js';
import { createLogger } from '../../log.js';
import { agentStatusSchema } from '../../messages/health.js';
import { clientId, statusTopic } from '../../messages/topics.js';
import { savedKey } from '../../mqtt/broker-key.js';
import { BrokerLink, embeddedBrokerAt, readBrokers } from '../../mqtt/broker-link.js';
import type { Connection } from '../../mqtt/connection.js';
import { MAX_PACKET_BYTES } from '../../mqtt/packet-limit.js';
import { QueryClient } from '../../mqtt/queries/query-client.js';
import { waitFor } from '../../mqtt/wait-for.js';

/** MQTT does not mark the last retained status, so they are taken as all in once none has come for this long. */
const QUIET_MS = 250;

export interface SiteQueries {
  readonly queries: QueryClient;
  readonly connection: Connection | undefined;
  readonly agents: ReadonlyMap<string, 'online' | 'offline'>;
  consolesOf(agent: string): readonly string[];
  listedName(console: string): string | undefined;
  /** Why the site's agents could not be listed. */
  readonly problem: string | undefined;
}

/** A short visit to the broker, to ask the agents that it knows of. */
export async function withSite<Result>(
  config: BoardConfig,
  use: (site: SiteQueries) => Promise<Result>,
): Promise<Result> {
  const site = config.site.id;
  const brokers = config.mqtt
    ? await readBrokers(config.mqtt)
    : embeddedBrokerAt(config.embeddedBroker.port, config.stateDir);
  const agents = new Map<string, 'online' | 'offline'>();
  const consoles = new Map<string, readonly string[]>();
  const names = new Map((config.consoles ?? []).map(({ id, name }) => [id, name]));
  let subscribed: Promise<void> | undefined;
  const link = new BrokerLink({
    brokers,
    log: createLogger('silent'),
    clientOptions: () => ({ clientId: clientId(site, `cli-${randomUUID().slice(0, 8)}`) }),
    onConnect(connection) {
      connection.client.on('message', (topic, payload) => {
        const status =
          topic === statusTopic(site, topic.split('/')[3] ?? '') &&
          parseJson(agentStatusSchema, payload, MAX_PACKET_BYTES);
        if (!status) return;
        agents.set(status.agent, status.state);
        consoles.set(status.agent, status.consoles);
        for (const { id, name } of status.consoleDetails ?? []) names.set(id, name);
      });
      subscribed = connection.subscribe([statusTopic(site, '+')], 0);
    },
  });
  // If this state's agent has never run a broker, whatever is on that port is something else.
  const isExpected = config.mqtt !== undefined || savedKey(config.stateDir) !== undefined;
  if (isExpected) link.start();
  try {
    await waitFor(
      () => !isExpected || subscribed !== undefined || link.isUnreachable,
      brokers.timeoutMs * brokers.urls.length,
    );
    await subscribed;
    for (let known = -1; link.connection && known < agents.size; await setTimeout(QUIET_MS)) known = agents.size;
    const problem = link.connection ? link.connection.refusedSubscription : (link.problem ?? 'No broker answered.');
    return await use({
      queries: new QueryClient({ site, link, agents }),
      connection: link.connection,
      agents,
      consolesOf: (agent) => consoles.get(agent) ?? [],
      listedName: (console) => names.get(console),
      problem,
    });
  } finally {
    await link.stop();
  }
}
