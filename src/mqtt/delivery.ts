import type { Config } from '../config/schema.js';
import type { Logger } from '../log.js';
import type { CommandDelivery } from '../messages/command.js';
import type { ConsoleMessage, DeliveryCounts } from '../messages/console.js';
import type { FaultList } from '../messages/faults.js';
import type { Database } from '../store/database.js';
import { type KeptMessage, Outbox } from '../store/outbox.js';
import { OWN_USER, offerKey, ownKey } from './broker-key.js';
import { type Brokers, embeddedBrokerAt, readBrokers } from './broker-link.js';
import { CurrentValues, namesNobody } from './current-values.js';
import type { EmbeddedBroker } from './embedded-broker.js';
import { JsonPublisher } from './json-publisher.js';
import type { Publisher } from './publisher.js';
import type { EdgeNode } from './sparkplug/edge-node.js';

const UPKEEP_EVERY_MS = 1000;
/** Long enough to reach the next broker of a list, or to hear from a primary host. */
const FAULT_AFTER_MS = 3000;
/** More than a day at the fastest rate, which is one a second. */
const ESTIMATES_PER_CONSOLE = 100_000;
const MOST_ESTIMATES = 2_000_000;
const NEARLY_FULL = 0.8;
const MOST_UNSAVED_ALARMS = 10_000;

export interface DeliveryOptions {
  readonly config: Config;
  readonly database: Database;
  readonly faults: FaultList;
  readonly log: Logger;
  readonly onCommand: (delivery: CommandDelivery) => void;
}

/** Takes the consoles' messages to the broker, as JSON and as Sparkplug B, and brings commands back. */
export class Delivery {
  private readonly outbox: Outbox;
  private readonly consoles: ReadonlyMap<string, CurrentValues>;
  private readonly json: JsonPublisher;
  private readonly publishers: Publisher[];
  /** Alarm events that the disk refused, to be offered again. */
  private readonly unsavedAlarms: KeptMessage[] = [];
  private unsavedEstimates = 0;
  private isHeld = false;
  private readonly otherLinks: { readonly refusal: string | undefined }[] = [];
  private troubleSinceMs: number | undefined;
  private upkeepTimer: NodeJS.Timeout | undefined;
  private stopping: Promise<void> | undefined;

  private constructor(
    private readonly options: DeliveryOptions,
    readonly brokers: Brokers,
    Sparkplug: typeof EdgeNode | undefined,
    private readonly embedded?: Pick<EmbeddedBroker, 'stop'>,
  ) {
    const { config, database, log } = options;
    const { maxEstimates, maxAlarms } = config.outbox;
    const estimate = maxEstimates ?? Math.min(ESTIMATES_PER_CONSOLE * config.consoles.length, MOST_ESTIMATES);
    const sparkplug = Sparkplug !== undefined;
    this.outbox = new Outbox(database, { limits: { estimate, alarm: maxAlarms }, sparkplug });
    const isHeld = (): boolean => this.isHeld;
    this.consoles = new Map(config.consoles.map(({ id }) => [id, new CurrentValues(id, isHeld)]));
    const onCommand = (delivery: CommandDelivery): void => {
      if (!this.stopping) options.onCommand(delivery);
    };
    const shared = { config, brokers, outbox: this.outbox, consoles: this.consoles, onCommand, isHeld, log };
    this.json = new JsonPublisher(shared);
    this.publishers = [this.json];
    if (Sparkplug) this.publishers.push(new Sparkplug({ ...shared, log: log.child({ link: 'sparkplug' }) }, database));
  }

  /** Reads the secrets, or starts the embedded broker when the config names no other. Connects to nothing yet. */
  static async open(options: DeliveryOptions): Promise<Delivery> {
    const { mqtt, embeddedBroker, stateDir } = options.config;
    if (mqtt) {
      const sparkplug = mqtt.sparkplug && (await import('./sparkplug/edge-node.js'));
      return new Delivery(options, await readBrokers(mqtt), sparkplug?.EdgeNode);
    }
    const { startEmbeddedBroker } = await import('./embedded-broker.js');
    const key = ownKey(stateDir);
    const { url, stop } = await startEmbeddedBroker(embeddedBroker.port, key);
    const withdrawKey = offerKey(url, key);
    const brokers = {
      ...embeddedBrokerAt(new URL(url).port, stateDir),
      credentials: { username: OWN_USER, password: key },
    };
    return new Delivery(options, brokers, undefined, {
      stop(): Promise<void> {
        withdrawKey();
        return stop();
      },
    });
  }

  /** The broker in use, or the first of the list while none is. */
  get url(): string {
    return this.json.link.connection?.url ?? this.brokers.urls[0] ?? '';
  }

  start(): void {
    this.outbox.prune();
    for (const publisher of this.publishers) publisher.start();
    this.upkeepTimer = setInterval(() => this.upkeep(), UPKEEP_EVERY_MS);
  }

  /** Until `release`, only health and replies go out. Estimates and alarm events wait in the outbox. */
  hold(): void {
    this.isHeld = true;
  }

  release(): void {
    this.isHeld = false;
    for (const publisher of this.publishers) publisher.greet();
  }

  /** What the broker refuses this link becomes the same fault. */
  reportFor(link: { readonly refusal: string | undefined }): void {
    this.otherLinks.push(link);
  }

  /** Stores an alarm event without sending it, so that it can share a transaction with the alarm's state. */
  keep(message: ConsoleMessage): void {
    if (message.kind === 'alarm') this.outbox.add(message);
  }

  publish(message: ConsoleMessage): void {
    const { console } = message.payload;
    const sequence = message.kind === 'estimate' || message.kind === 'alarm' ? this.store(message) : undefined;
    const untold = this.consoles.get(console)?.note(message) ?? [];
    if (this.isHeld && !namesNobody(message.kind)) return;
    for (const publisher of this.publishers) {
      for (const payload of untold) publisher.publish(console, { kind: 'alarm', payload });
      publisher.publish(console, message, sequence);
    }
  }

  counts(): DeliveryCounts {
    const estimates = this.outbox.count('estimate');
    return {
      brokerOutages: this.json.link.outages,
      outboxEstimates: estimates.waiting,
      outboxAlarms: this.outbox.count('alarm').waiting + this.unsavedAlarms.length,
      droppedEstimates: estimates.dropped + this.unsavedEstimates,
    };
  }

  /** Call it before the database is closed, which it needs for the last confirmations. */
  stop(): Promise<void> {
    clearInterval(this.upkeepTimer);
    this.stopping ??= Promise.all(this.publishers.map((publisher) => publisher.stop())).then(() => {
      this.saveProgress();
      return this.embedded?.stop();
    });
    return this.stopping;
  }

  private store(message: KeptMessage): number | undefined {
    const sequence = this.outbox.add(message);
    if (sequence !== undefined) return sequence;
    if (message.kind === 'alarm') {
      if (this.unsavedAlarms.push(message) > MOST_UNSAVED_ALARMS) this.unsavedAlarms.shift();
    } else if (this.isHeld || this.publishers.some(({ problem }) => problem)) this.unsavedEstimates++;
    return undefined;
  }

  private saveProgress(): void {
    this.outbox.settle();
    while (this.unsavedAlarms[0] && this.outbox.add(this.unsavedAlarms[0]) !== undefined) this.unsavedAlarms.shift();
  }

  private upkeep(): void {
    this.saveProgress();
    this.options.faults.set('broker', this.brokerFault());
    this.options.faults.set('outbox', this.outboxFault());
  }

  private brokerFault(): string | undefined {
    const problem =
      this.publishers.find(({ problem }) => problem)?.problem ??
      this.otherLinks.find(({ refusal }) => refusal)?.refusal;
    const nowMs = performance.now();
    this.troubleSinceMs = problem === undefined ? undefined : (this.troubleSinceMs ?? nowMs);
    return nowMs - (this.troubleSinceMs ?? nowMs) >= FAULT_AFTER_MS ? problem : undefined;
  }

  private outboxFault(): string | undefined {
    const { maxAlarms } = this.options.config.outbox;
    const { waiting } = this.outbox.count('alarm');
    if (waiting < NEARLY_FULL * maxAlarms) return undefined;
    const state = waiting < maxAlarms ? 'is nearly full' : 'is full, so the oldest are being lost';
    return `The outbox for alarm events ${state}. Restore the connection, or raise outbox.maxAlarms.`;
  }
}
