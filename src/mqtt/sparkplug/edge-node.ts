import type { ConsoleMessage } from '../../messages/console.js';
import { clientId } from '../../messages/topics.js';
import { BirthCounter } from '../../store/birth-counter.js';
import type { Database } from '../../store/database.js';
import { BrokerLink } from '../broker-link.js';
import type { Connection } from '../connection.js';
import type { Publisher, PublisherOptions } from '../publisher.js';
import { encodePayload } from './codec.js';
import { asksForRebirth, readDeviceCommand } from './commands.js';
import { PrimaryHost } from './primary-host.js';
import { bdSeqMetric, Session } from './session.js';
import { type NodeName, nodeName, sparkplugTopic, stateTopic } from './topics.js';

/** A Sparkplug B 3.0 edge node whose devices are the consoles. It decides when a session begins and ends. */
export class EdgeNode implements Publisher {
  private readonly link: BrokerLink;
  private readonly name: NodeName;
  private readonly hostId: string | undefined;
  private bdSeq = 0;
  private session: Session | undefined;
  /** The connection on which the death has been sent, so that nothing may follow it. */
  private left: Connection | undefined;

  constructor(
    private readonly options: PublisherOptions,
    database: Database,
  ) {
    const { config, brokers, log } = options;
    this.name = nodeName(config);
    this.hostId = config.mqtt?.sparkplug?.primaryHostId;
    const births = new BirthCounter(database, `${this.name.groupId}/${this.name.nodeId}`);
    this.link = new BrokerLink({
      brokers,
      log,
      clientOptions: () => {
        this.bdSeq = births.next;
        const will = {
          topic: sparkplugTopic(this.name, 'NDEATH'),
          payload: this.death(),
          qos: 1,
          retain: false,
        } as const;
        return {
          clientId: `${clientId(config.site.id, config.agentId)}.sparkplug`,
          protocolVersion: 4,
          clean: true,
          will,
        };
      },
      onAttempt: (connection) => connection.onDialled(() => births.advance()),
      onConnect: (connection) => void this.listen(connection),
    });
  }

  get problem(): string | undefined {
    // `left` lasts through the moves from broker to broker, so that they make one fault.
    if (this.hostId !== undefined && !this.session && (this.link.connection || this.left)) {
      return `The Sparkplug primary host "${this.hostId}" is offline, so its data waits in the outbox. Start it, or correct primaryHostId.`;
    }
    const { problem, refusal } = this.link;
    return problem ? `No Sparkplug connection to the broker ${problem}` : refusal;
  }

  start(): void {
    this.link.start();
  }

  publish(console: string, message: ConsoleMessage, sequence?: number): void {
    this.session?.publish(console, message, sequence);
  }

  greet(): void {
    this.session?.askRebirth();
  }

  stop(): Promise<void> {
    return this.link.stop((connection) => this.leave(connection));
  }

  private async listen(connection: Connection): Promise<void> {
    const { config, brokers, onCommand } = this.options;
    void connection.closed.then(() => this.end());
    await connection.proveByEcho([
      ...(['NBIRTH', 'NDEATH'] as const).map((type) => sparkplugTopic(this.name, type)),
      ...config.consoles.flatMap(({ id }) =>
        (['DBIRTH', 'DDATA'] as const).map((type) => sparkplugTopic(this.name, type, id)),
      ),
    ]);
    const handlers = new Map<string, (payload: Buffer, retained: boolean) => void>();
    handlers.set(sparkplugTopic(this.name, 'NCMD'), (payload, retained) => {
      if (asksForRebirth(payload, retained)) this.session?.askRebirth();
    });
    for (const { id } of config.consoles) {
      handlers.set(sparkplugTopic(this.name, 'DCMD', id), (payload, retained) => {
        const read = readDeviceCommand(payload, retained);
        if (read) onCommand({ console: id, via: 'sparkplug', ...read });
      });
    }
    if (this.hostId !== undefined) {
      const host = new PrimaryHost();
      handlers.set(stateTopic(this.hostId), (payload) => {
        host.note(payload);
        if (host.online) this.begin(connection);
        else if (this.session) void this.leave(connection);
      });
      const search = setTimeout(() => {
        if (!host.online && brokers.urls.length > 1) void this.leave(connection);
      }, brokers.timeoutMs);
      void connection.closed.then(() => clearTimeout(search));
    }
    connection.client.on('message', (topic, payload, { retain }) => handlers.get(topic)?.(payload, retain));
    await connection.subscribe([...handlers.keys()]);
    if (this.hostId === undefined) this.begin(connection);
  }

  private begin(connection: Connection): void {
    if (this.left === connection || !connection.isOpen) return;
    this.left = undefined;
    if (this.session) return;
    this.session = new Session(this.options, connection, this.bdSeq);
    this.session.start();
  }

  private end(): void {
    this.session?.end();
    this.session = undefined;
  }

  private async leave(connection: Connection): Promise<void> {
    if (this.left === connection) return;
    this.left = connection;
    this.end();
    await connection.leave(sparkplugTopic(this.name, 'NDEATH'), this.death(), false);
  }

  private death(): Buffer {
    const timeMs = Date.now();
    return encodePayload({ timeMs, metrics: [{ ...bdSeqMetric(this.bdSeq), timeMs }] });
  }
}
