import type { IClientOptions } from 'mqtt';
import type { MqttSettings } from '../config/mqtt-schema.js';
import type { Logger } from '../log.js';
import { backOffMs } from '../models/back-off.js';
import { localLogin } from './broker-key.js';
import { type BrokerFacts, Connection } from './connection.js';
import { CLOSED_BY_BROKER } from './connection-problem.js';
import { type Credentials, readCredentials } from './credentials.js';

const RETRY = { firstMs: 500, longestMs: 15_000 };
/** A connection that ends sooner was probably evicted by another client with the same id. */
const STABLE_MS = 30_000;
const EMBEDDED_TIMEOUT_MS = 10_000;
const EVICTIONS_IN_A_ROW = 3;
const EVICTED =
  'it keeps closing the connection, as when two clients share an id. Give each agent its own agentId, and check the ACL.';

/** No broker's limit is lower. */
const SURELY_FITS_BYTES = 1024;
const tooLargeToTake = (bytes: number): string =>
  `it keeps closing the connection on a packet of ${bytes} bytes. Raise its limit to 1 MB (max_packet_size in Mosquitto), and check the ACL.`;

export interface Brokers extends BrokerFacts {
  readonly urls: readonly string[];
  readonly credentials: Credentials;
  /** Try MQTT 5 first, under which a broker tells its limits and what it denies. */
  readonly mqtt5?: boolean;
  /** The state of the agent whose embedded broker this is, which holds its key. */
  readonly hostStateDir?: string;
  /** Reads the secrets again, so that a renewed certificate or a new password needs no restart. */
  readonly renew?: () => Promise<void>;
}

export interface BrokerLinkOptions {
  readonly brokers: Brokers;
  /** Asked for at each attempt. */
  readonly clientOptions: () => IClientOptions;
  readonly onAttempt?: (connection: Connection) => void;
  readonly onConnect: (connection: Connection) => void;
  readonly log: Logger;
}

export async function readBrokers(settings: MqttSettings): Promise<Brokers> {
  const brokers = {
    urls: settings.url,
    credentials: await readCredentials(settings),
    timeoutMs: settings.timeout,
    mqtt5: settings.mqtt5,
    packetLimits: new Map<string, number>(),
    async renew(): Promise<void> {
      // Halfway through a renewal the files do not fit together, and the old secrets stay.
      brokers.credentials = await readCredentials(settings).catch(() => brokers.credentials);
    },
  };
  return brokers;
}

/** The broker of the agent on this machine whose state is in `hostStateDir`. */
export const embeddedBrokerAt = (port: number | string, hostStateDir: string): Brokers => ({
  urls: [`mqtt://127.0.0.1:${port}`],
  credentials: {},
  hostStateDir,
  timeoutMs: EMBEDDED_TIMEOUT_MS,
});

/** The config's login or, where it gives none, Midwatch's own at an embedded broker. */
export const loginAt = (url: string, { credentials, hostStateDir }: Brokers): Credentials =>
  credentials.username === undefined ? { ...credentials, ...localLogin(url, hostStateDir) } : credentials;

/**
 * Keeps a connection to one of the brokers up for ever. Each attempt has a fresh client, because a reconnecting one
 * queues without limit and sends its old messages first.
 */
export class BrokerLink {
  /** Undefined during an outage. */
  connection: Connection | undefined;
  outages = 0;
  private attempt: Connection | undefined;
  private attempts = 0;
  private failuresInARow = 0;
  private retryTimer: NodeJS.Timeout | undefined;
  private failedRounds = 0;
  private readonly problems = new Map<string, string>();
  private readonly withoutMqtt5 = new Set<string>();
  private connectedAtMs = Infinity;
  private evictions = { url: '', count: 0, unansweredBytes: 0 };
  private stopped = false;

  constructor(private readonly options: BrokerLinkOptions) {}

  /** What is wrong with each broker and what to do. Evictions stand while connected too, so that they get reported. */
  get problem(): string | undefined {
    const { url, count, unansweredBytes } = this.evictions;
    if (count >= EVICTIONS_IN_A_ROW && !this.isStable())
      return `${url}: ${unansweredBytes > SURELY_FITS_BYTES ? tooLargeToTake(unansweredBytes) : EVICTED}`;
    return [...this.problems].map(([url, problem]) => `${url}: ${problem}`).join(' ') || undefined;
  }

  /** What the broker turns down on the present connection, and what to do. */
  get refusal(): string | undefined {
    return this.connection?.refusedSubscription ?? this.connection?.refusals.problem;
  }

  /** Whether every broker has been tried since one last let this client in. */
  get isUnreachable(): boolean {
    return this.failuresInARow >= this.options.brokers.urls.length;
  }

  start(): void {
    const { brokers, clientOptions, onAttempt, onConnect, log } = this.options;
    const url = brokers.urls[this.attempts++ % brokers.urls.length] ?? '';
    const protocolVersion = brokers.mqtt5 && !this.withoutMqtt5.has(url) ? 5 : 4;
    const options: IClientOptions = { ...loginAt(url, brokers), protocolVersion, ...clientOptions() };
    const connection = Connection.dial(url, options, brokers);
    this.attempt = connection;
    onAttempt?.(connection);
    connection.client.once('connect', () => {
      this.connectedAtMs = performance.now();
      this.connection = connection;
      this.problems.clear();
      this.failuresInARow = 0;
      log.info({ url }, 'Connected to the broker');
      onConnect(connection);
    });
    void connection.closed.then((problem) => {
      const wasConnected = this.connection !== undefined;
      const wasEvicted = wasConnected && !this.isStable() && problem === CLOSED_BY_BROKER;
      if (this.isStable()) this.failedRounds = 0;
      this.connection = undefined;
      if (this.stopped) return;
      if (connection.refusedVersion && options.protocolVersion === 5) {
        this.withoutMqtt5.add(url);
        this.attempts--;
        this.start();
        return;
      }
      const unansweredBytes = connection.unanswered.suspectBytes;
      this.evictions = { url, count: wasEvicted ? this.evictions.count + 1 : 0, unansweredBytes };
      if (!wasConnected) this.failuresInARow++;
      if (this.problems.size === 0) this.outages++;
      this.problems.set(url, problem);
      void brokers.renew?.();
      this.retryLater();
    });
  }

  async stop(farewell?: (connection: Connection) => Promise<void>): Promise<void> {
    this.stopped = true;
    clearTimeout(this.retryTimer);
    if (this.connection) await farewell?.(this.connection);
    this.attempt?.drop('it was left.');
    await this.attempt?.closed;
  }

  private isStable(): boolean {
    return this.connection !== undefined && performance.now() - this.connectedAtMs > STABLE_MS;
  }

  /** The wait grows with each round of the list, and is shared among its brokers. */
  private retryLater(): void {
    const { length } = this.options.brokers.urls;
    const waitMs = backOffMs(RETRY, this.failedRounds) / length;
    this.retryTimer = setTimeout(() => this.start(), waitMs * (0.5 + Math.random() / 2));
    if (this.attempts % length === 0) this.failedRounds++;
  }
}
