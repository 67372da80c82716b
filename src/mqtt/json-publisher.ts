import { z } from 'zod';
import { parseJson } from '../files/parse-json.js';
import { MAX_COMMAND_BYTES } from '../messages/command.js';
import { CONSOLE_SCHEMAS, type ConsoleMessage } from '../messages/console.js';
import { SCHEMA } from '../messages/header.js';
import type { AgentStatus } from '../messages/health.js';
import { clientId, consoleTopic, statusTopic } from '../messages/topics.js';
import { BrokerLink } from './broker-link.js';
import type { Connection } from './connection.js';
import { Courier, type Receipt } from './courier.js';
import { type Publisher, type PublisherOptions, packetRefusal } from './publisher.js';

/** Alarm events are sent again only while they stand, and replies never. */
const SENT_AGAIN = ['estimate', 'health', 'alarms', 'crew', 'forecast'] as const;
const LEAVES = [...Object.keys(CONSOLE_SCHEMAS), 'history'];
const ANNOUNCE_AGAIN_MS = 5000;

/** Publishes the JSON topics. Only the status is retained, so an old value cannot pose as the current one. */
export class JsonPublisher implements Publisher {
  readonly link: BrokerLink;
  private readonly statusTopic: string;
  /** Set once a connection has its subscriptions. */
  private courier: Courier | undefined;
  private isStopping = false;

  constructor(private readonly options: PublisherOptions) {
    const { config, brokers, log } = options;
    this.statusTopic = statusTopic(config.site.id, config.agentId);
    this.link = new BrokerLink({
      brokers,
      log,
      clientOptions: () => ({
        clientId: clientId(config.site.id, config.agentId),
        will: { topic: this.statusTopic, payload: Buffer.from(this.status('offline')), qos: 1, retain: true },
      }),
      onConnect: (connection) => void this.begin(connection),
    });
  }

  get problem(): string | undefined {
    const { problem, refusal } = this.link;
    return problem ? `No connection to the broker ${problem}` : refusal;
  }

  start(): void {
    this.link.start();
  }

  publish(console: string, { kind, payload }: ConsoleMessage, sequence?: number): void {
    if (this.courier) this.send(this.topic(console, kind), JSON.stringify(payload), this.courier.trackLive(sequence));
  }

  greet(): void {
    for (const [console, values] of this.options.consoles) {
      for (const message of SENT_AGAIN.flatMap((kind) => values.get(kind) ?? [])) this.publish(console, message);
      for (const payload of values.openAlarms()) this.publish(console, { kind: 'alarm', payload });
    }
  }

  stop(): Promise<void> {
    this.isStopping = true;
    this.courier?.stop();
    return this.link.stop((connection) => connection.leave(this.statusTopic, this.status('offline'), true));
  }

  private async begin(connection: Connection): Promise<void> {
    const { config } = this.options;
    // The embedded broker denies the agent nothing.
    const hidesDenials = config.mqtt !== undefined && connection.client.options.protocolVersion !== 5;
    const topics = config.consoles.flatMap(({ id }) => LEAVES.map((leaf) => this.topic(id, leaf)));
    await Promise.all([
      this.takeCommands(connection),
      hidesDenials && connection.proveByEcho([this.statusTopic, ...topics]),
    ]);
    if (!connection.isOpen || this.isStopping) return;
    this.drain(connection);
    this.announce(connection);
    this.greet();
  }

  private send(topic: string, json: string, receipt?: Receipt): void {
    this.link.connection?.send(topic, json, { qos: 1, ...receipt });
  }

  private announce(connection: Connection): void {
    const onRefused = (): void => void setTimeout(() => this.announce(connection), ANNOUNCE_AGAIN_MS).unref();
    if (!this.isStopping) connection.send(this.statusTopic, this.status('online'), { qos: 1, retain: true, onRefused });
  }

  private drain(connection: Connection): void {
    const { outbox, config, isHeld } = this.options;
    const courier = new Courier({
      outbox,
      isHeld,
      channel: 'json',
      drainPerSecond: config.outbox.drainPerSecond,
      sendHistory: ({ kind, payload }, receipt) => {
        const json = JSON.stringify({ ...payload, kind, historical: true });
        this.send(this.topic(payload.console, 'history'), json, receipt);
      },
    });
    this.courier = courier;
    courier.start();
    void connection.closed.then(() => {
      courier.stop();
      this.courier = undefined;
    });
  }

  private async takeCommands(connection: Connection): Promise<void> {
    const { config, onCommand } = this.options;
    if (config.commands.allow.length === 0) return;
    const consoles = new Map(config.consoles.map(({ id }) => [this.topic(id, 'command'), id]));
    connection.client.on('message', (topic, payload, { retain }) => {
      const console = consoles.get(topic);
      if (console !== undefined) onCommand({ console, via: 'mqtt', ...readJsonCommand(payload, retain) });
    });
    await connection.subscribe([...consoles.keys()]);
  }

  private topic(console: string, leaf: string): string {
    return consoleTopic(this.options.config.site.id, console, leaf);
  }

  private status(state: AgentStatus['state']): string {
    const { agentId, consoles } = this.options.config;
    const described = consoles.flatMap(({ id, name, area }) => ((name ?? area) ? { id, name, area } : []));
    const status: AgentStatus = {
      schema: SCHEMA,
      agent: agentId,
      state,
      consoles: consoles.map(({ id }) => id),
      consoleDetails: described.length > 0 ? described : undefined,
    };
    return JSON.stringify(status);
  }
}

export function readJsonCommand(payload: Uint8Array, retained: boolean): { command: unknown } | { refusal: string } {
  const refusal = packetRefusal(payload, retained);
  if (refusal !== undefined) return { refusal };
  const command = parseJson(z.unknown(), payload, MAX_COMMAND_BYTES);
  return command === undefined
    ? { refusal: 'It is not JSON. Send an object with "action" and "time", as UTF-8.' }
    : { command };
}
