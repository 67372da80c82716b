import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { TLSSocket } from 'node:tls';
import mqtt, { ErrorWithReasonCode, type IClientOptions, type MqttClient, ReasonCodes } from 'mqtt';
import { AnsweredSends } from './answered-sends.js';
import { connectionProblem } from './connection-problem.js';
import { Echoes } from './echoes.js';
import { limitPackets, MAX_PACKET_BYTES, packetBytes } from './packet-limit.js';
import { denied, notSubscribed, Refusals, tooLarge, unproven } from './refusals.js';
import { Unanswered } from './unanswered.js';

/** A broker gives up after one and a half of these, well inside an estimate's 90 s of validity. */
const KEEPALIVE_SECONDS = 20;
/** Several times the greeting of the largest agent. */
const MOST_UNCONFIRMED = 20_000;
const FAREWELL_LIMIT_MS = 2000;
const SUBSCRIBE_AGAIN_MS = 5000;
/** The most that some brokers take. */
export const FILTERS_A_SUBSCRIBE = 8;
/** MQTT's highest. By default Mosquitto sends 20 at a time, queues 1,000 more and drops the rest. */
const RECEIVE_MAXIMUM = 65_535;
/** How MQTT 3.1.1 and MQTT 5 each turn down a version of the protocol. */
const WRONG_VERSION_CODES = [1, 132];
const REASONS: Record<number, string> = ReasonCodes;
/** In a SUBACK, this code and all above it. */
const REFUSED = 0x80;
const TOO_LONG = `it sent a message of over ${MAX_PACKET_BYTES} bytes. Limit its packet size, and clear the message if it is retained.`;

export interface SendOptions {
  readonly qos: 0 | 1;
  readonly retain?: boolean;
  readonly onConfirmed?: (() => void) | undefined;
  /** When it is too large, an MQTT 5 broker says so, or an echo that was asked for stays away. */
  readonly onRefused?: (() => void) | undefined;
}

export interface BrokerFacts {
  readonly timeoutMs: number;
  /** By URL, as announced to any connection of this process. Only MQTT 5 is told, and Sparkplug uses 3.1.1. */
  readonly packetLimits?: Map<string, number>;
}

export const inGroupsOf = <Item>(size: number, items: readonly Item[]): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

/** One attempt to reach one broker. It knows what the broker has confirmed, and closes when the broker goes quiet. */
export class Connection {
  /** Resolves with whether the broker let it in. */
  readonly opened: Promise<boolean>;
  /** Resolves when it has closed, with the cause and the remedy. */
  readonly closed: Promise<string>;
  readonly refusals = new Refusals();
  readonly unanswered: Unanswered;
  refusedVersion = false;
  private readonly sends: AnsweredSends;
  private readonly refusedFilters = new Set<string>();
  private readonly echoes: Echoes;
  private readonly packetLimits: Map<string, number>;
  /** Ends the promises that wait for an answer. */
  private readonly onClosed = new Set<() => void>();
  private problem: string | undefined;

  /** Starts the attempt. `opened` tells how it went. */
  static dial(url: string, options: IClientOptions, facts: BrokerFacts): Connection {
    const client = mqtt.connect(url, {
      keepalive: KEEPALIVE_SECONDS,
      connectTimeout: facts.timeoutMs,
      reconnectPeriod: 0,
      queueQoSZero: false,
      // The cache is a buffer for each of 65,536 numbers: 11 MB.
      writeCache: false,
      // A frame may hold several packets, and is read whole before any is seen.
      wsOptions: { maxPayload: 4 * MAX_PACKET_BYTES },
      ...(options.protocolVersion === 5 && {
        properties: { maximumPacketSize: MAX_PACKET_BYTES, receiveMaximum: RECEIVE_MAXIMUM },
      }),
      ...options,
    });
    if (client.stream instanceof Socket) client.stream.setNoDelay();
    return new Connection(url, client, facts);
  }

  private constructor(
    readonly url: string,
    readonly client: MqttClient,
    { timeoutMs, packetLimits = new Map() }: BrokerFacts,
  ) {
    this.packetLimits = packetLimits;
    this.unanswered = new Unanswered(timeoutMs, () => this.drop(connectionProblem(new Error('timeout'))));
    this.sends = new AnsweredSends(client);
    this.echoes = new Echoes(timeoutMs / 2);
    limitPackets(client.stream, () => this.drop(TOO_LONG));
    let awaitingTls = client.stream instanceof TLSSocket;
    this.onDialled(() => {
      awaitingTls = false;
    });
    const fail = (error: Error): void => {
      this.refusedVersion ||= error instanceof ErrorWithReasonCode && WRONG_VERSION_CODES.includes(error.code);
      this.drop(connectionProblem(error, awaitingTls));
    };
    client.once('connect', ({ properties }) => {
      if (client.options.protocolVersion === 5) packetLimits.set(url, properties?.maximumPacketSize ?? Infinity);
    });
    client.on('message', (topic, payload, { retain }) => retain || this.echoes.hear(topic, payload));
    client.on('disconnect', ({ reasonCode = 0 }) => fail(new Error(`closed: ${REASONS[reasonCode]}`)));
    client.on('error', fail);
    client.stream.on('error', fail);
    this.closed = new Promise((resolve) => {
      client.once('close', () => {
        this.unanswered.stop();
        fail(new Error('closed'));
        client.end(true);
        this.echoes.stop();
        for (const giveUp of this.onClosed) giveUp();
        resolve(this.problem ?? '');
      });
    });
    this.opened = this.outcome((settle) => client.once('connect', () => settle(true)));
  }

  get isOpen(): boolean {
    return this.problem === undefined;
  }

  get refusedSubscription(): string | undefined {
    const [filter] = this.refusedFilters;
    return filter && notSubscribed(filter);
  }

  get maxPacketBytes(): number {
    return this.packetLimits.get(this.url) ?? Infinity;
  }

  /** Calls back when the transport is up, which is when the CONNECT packet leaves. A WebSocket shows it only by an answer. */
  onDialled(listener: () => void): void {
    const { stream } = this.client;
    if (stream instanceof Socket) stream.once(stream instanceof TLSSocket ? 'secureConnect' : 'connect', listener);
    else this.client.once('packetreceive', listener);
  }

  /** Why this message cannot be sent, if it is over the limit that the broker has announced. */
  sizeProblem(topic: string, payload: string | Buffer): string | undefined {
    const bytes = packetBytes(topic, payload);
    return bytes > this.maxPacketBytes ? tooLarge(topic, bytes, this.maxPacketBytes) : undefined;
  }

  send(topic: string, payload: string | Buffer, { qos, retain = false, onConfirmed, onRefused }: SendOptions): void {
    if (this.unanswered.count >= MOST_UNCONFIRMED) this.drop('it cannot keep up. Check the network and its load.');
    if (!this.isOpen) return;
    const confirm = (): void => {
      this.refusals.clear(topic);
      onConfirmed?.();
    };
    const refuse = (problem: string): void => {
      this.refusals.note(topic, problem);
      onRefused?.();
    };
    const sizeProblem = this.sizeProblem(topic, payload);
    if (sizeProblem) {
      this.refusals.noteOversize(topic, sizeProblem);
      onRefused?.();
      return;
    }
    const onRead =
      this.echoes.expect(topic, payload, (hasArrived) => (hasArrived ? confirm() : refuse(unproven(topic)))) ?? confirm;
    const answered = this.unanswered.add(packetBytes(topic, payload));
    this.sends.publish(topic, payload, { qos, retain }, (denial) => {
      answered();
      if (denial) refuse(denied(topic, denial.message.replace('Publish error: ', '').toLowerCase()));
      else onRead();
    });
  }

  /** Sends at QoS 1, and resolves with whether it was confirmed. */
  deliver(topic: string, payload: string | Buffer, retain = false): Promise<boolean> {
    return this.outcome((settle) =>
      this.send(topic, payload, { qos: 1, retain, onConfirmed: () => settle(true), onRefused: () => settle(false) }),
    );
  }

  /**
   * From now on a message on these topics is confirmed only when it comes back. Under MQTT 3.1.1, and at QoS 0, a
   * broker says nothing of a message that its ACL denies.
   */
  proveByEcho(topics: readonly string[]): Promise<void> {
    this.echoes.watch(topics);
    return this.subscribe(topics, 0);
  }

  /** Resolves on any answer, as a client that may not read must still publish. What is refused is asked for again. */
  async subscribe(filters: readonly string[], qos: 0 | 1 = 1): Promise<void> {
    const insist = async (group: string[]): Promise<void> => {
      if (await this.subscribeOnce(group, qos)) return;
      const again = group.filter((filter) => this.refusedFilters.has(filter));
      if (this.isOpen) setTimeout(() => this.subscribe(again, qos), SUBSCRIBE_AGAIN_MS).unref();
    };
    await Promise.all(inGroupsOf(FILTERS_A_SUBSCRIBE, filters).map(insist));
  }

  /** One packet. Resolves with whether all of it was granted. */
  subscribeOnce(filters: string[], qos: 0 | 1 = 1): Promise<boolean> {
    return this.outcome((settle) => {
      const answered = this.unanswered.add();
      // With `rap`, MQTT 5 marks a retained message even for those who were there when it was sent.
      this.client.subscribe(filters, { qos, rap: true }, (error, _granted, suback) => {
        if (!this.isOpen) return;
        answered();
        for (const [index, filter] of filters.entries()) {
          const isRefused = error && Number(suback?.granted[index] ?? REFUSED) >= REFUSED;
          if (isRefused) this.refusedFilters.add(filter);
          else this.refusedFilters.delete(filter);
        }
        settle(!error);
      });
    });
  }

  async unsubscribe(filters: readonly string[]): Promise<void> {
    const leave = (group: string[]): Promise<boolean> =>
      this.outcome((settle) => {
        const answered = this.unanswered.add();
        this.client.unsubscribe(group, () => {
          answered();
          settle(true);
        });
      });
    await Promise.all(inGroupsOf(FILTERS_A_SUBSCRIBE, filters).map(leave));
  }

  /** Sends the last words itself, because a clean disconnect discards the will. */
  async leave(topic: string, payload: string | Buffer, retain: boolean): Promise<void> {
    const disconnect = (): void => void this.client.end();
    this.send(topic, payload, { qos: 1, retain, onConfirmed: disconnect, onRefused: disconnect });
    await Promise.race([this.closed, sleep(FAREWELL_LIMIT_MS, undefined, { ref: false })]);
    this.drop('it was left.');
  }

  /** Cuts the connection, so that the broker sends the will. */
  drop(problem: string): void {
    this.problem ??= problem;
    this.client.stream.destroy();
  }

  /** False if the connection closes first. */
  private outcome(begin: (settle: (isDone: boolean) => void) => void): Promise<boolean> {
    return new Promise((resolve) => {
      if (!this.isOpen) return resolve(false);
      const giveUp = (): void => resolve(false);
      this.onClosed.add(giveUp);
      begin((isDone) => {
        this.onClosed.delete(giveUp);
        resolve(isDone);
      });
    });
  }
}
