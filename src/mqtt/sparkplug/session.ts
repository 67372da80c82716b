import type { ConsoleMessage } from '../../messages/console.js';
import type { OutboxEntry } from '../../store/outbox.js';
import type { Connection } from '../connection.js';
import { Courier, type Receipt } from '../courier.js';
import type { PublisherOptions } from '../publisher.js';
import { encodePayload, type Metric } from './codec.js';
import { REBIRTH } from './command-metrics.js';
import { Device, GOOD } from './device.js';
import { type MessageType, nodeName, sparkplugTopic } from './topics.js';

const SEQ_WRAPS_AT = 256;
const UPKEEP_EVERY_MS = 1000;

export const bdSeqMetric = (bdSeq: number): Metric => ({ name: 'bdSeq', type: 'Int64', value: bdSeq });

const undescribed = ({ properties: { documentation, ...properties } = {}, ...metric }: Metric): Metric => ({
  ...metric,
  properties,
});

interface Message {
  readonly topic: string;
  readonly payload: Buffer;
}

/** What an edge node publishes between its birth and its death. */
export class Session {
  private readonly devices: ReadonlyMap<string, Device>;
  private readonly courier: Courier;
  private timer: NodeJS.Timeout | undefined;
  private seq = 0;
  private hasEnded = false;
  /** A host discards the data of a device whose birth it has not had. */
  private births: 'sent' | 'lost' | 'too-large' = 'sent';
  private birthsUnconfirmed = { count: 0 };
  /** A flood of requests gets one rebirth a second, and the last request is never left unanswered. */
  private rebirth: 'allowed' | 'done' | 'wanted' = 'allowed';
  /** No data may go between a request and its births, so what comes meanwhile follows them. */
  private readonly afterBirths: (() => void)[] = [];

  constructor(
    private readonly options: PublisherOptions,
    private readonly connection: Connection,
    private readonly bdSeq: number,
  ) {
    const { config, consoles, outbox, isHeld } = options;
    this.devices = new Map([...consoles].map(([id, values]) => [id, new Device(values, config.commands.allow)]));
    this.courier = new Courier({
      outbox,
      channel: 'sparkplug',
      drainPerSecond: config.outbox.drainPerSecond,
      isHeld: () => isHeld() || this.rebirth === 'wanted' || this.births === 'too-large',
      sendHistory: (entry, receipt) => this.sendHistory(entry, receipt),
    });
  }

  /** Publishes the births, and then what waits in the outbox. */
  start(): void {
    this.sendBirths();
    this.courier.start();
    this.timer = setInterval(() => this.upkeep(), UPKEEP_EVERY_MS);
  }

  publish(console: string, message: ConsoleMessage, sequence: number | undefined): void {
    if (this.rebirth === 'wanted') {
      this.afterBirths.push(() => this.publish(console, message, sequence));
      return;
    }
    const metrics = this.devices.get(console)?.report(message) ?? [];
    this.sendData(console, metrics, () => this.courier.trackLive(sequence));
  }

  askRebirth(): void {
    if (this.rebirth === 'allowed') this.sendBirths();
    this.rebirth = this.rebirth === 'allowed' ? 'done' : 'wanted';
  }

  end(): void {
    this.hasEnded = true;
    this.courier.stop();
    clearInterval(this.timer);
  }

  private upkeep(): void {
    const wanted = this.rebirth === 'wanted' || this.births === 'too-large';
    this.rebirth = 'allowed';
    if (wanted) this.askRebirth();
    for (const publish of this.afterBirths.splice(0)) publish();
    for (const [id, device] of this.devices) this.sendData(id, device.changes());
  }

  /** All or none. A birth that is too large for the broker goes without its descriptions. */
  private sendBirths(): void {
    const node = [
      { ...bdSeqMetric(this.bdSeq), properties: GOOD },
      { name: REBIRTH, type: 'Boolean', value: false, properties: GOOD },
    ] as const;
    this.seq = 0;
    const births = [this.message('NBIRTH', undefined, node)];
    for (const [id, device] of this.devices) {
      const { seq } = this;
      let birth = this.message('DBIRTH', id, device.birth());
      if (this.connection.sizeProblem(birth.topic, birth.payload)) {
        this.seq = seq;
        birth = this.message('DBIRTH', id, device.birth().map(undescribed));
      }
      const problem = this.connection.sizeProblem(birth.topic, birth.payload);
      if (problem) {
        this.connection.refusals.noteOversize(birth.topic, problem);
        this.births = 'too-large';
        return;
      }
      births.push(birth);
    }
    this.births = 'sent';
    const unconfirmed = { count: births.length };
    this.birthsUnconfirmed = unconfirmed;
    const onConfirmed = (): void => void unconfirmed.count--;
    const onRefused = (): void => {
      if (this.birthsUnconfirmed === unconfirmed) this.births = 'lost';
    };
    for (const { topic, payload } of births) this.connection.send(topic, payload, { qos: 0, onConfirmed, onRefused });
  }

  /** A console that has left the config has had no birth, so its entries go out as JSON alone. */
  private sendHistory(entry: OutboxEntry, receipt: Receipt): void {
    const { console } = entry.payload;
    const device = this.devices.get(console);
    if (device) this.sendData(console, device.history(entry), () => receipt);
    else receipt.onConfirmed();
  }

  private sendData(device: string, metrics: readonly Metric[], track?: () => Receipt | undefined): void {
    if (metrics.length === 0 || this.births === 'too-large') return;
    const receipt = track?.();
    const unconfirmed = this.birthsUnconfirmed;
    const onConfirmed = (): void => {
      if (unconfirmed.count === 0) receipt?.onConfirmed();
      else receipt?.onRefused();
      // Something gets through again, so the births may too.
      if (this.births === 'lost' && !this.hasEnded) this.askRebirth();
    };
    const { seq } = this;
    const { topic, payload } = this.message('DDATA', device, metrics);
    // A gap in the numbers would have the host ask for one rebirth after another.
    if (this.connection.sizeProblem(topic, payload)) this.seq = seq;
    this.connection.send(topic, payload, { qos: 0, onConfirmed, onRefused: receipt?.onRefused });
  }

  /** Live metrics get the time of sending, because hosts discard a value that seems older than the birth before it. */
  private message(type: MessageType, device: string | undefined, metrics: readonly Metric[]): Message {
    const timeMs = Date.now();
    const payload = encodePayload({ timeMs, seq: this.seq, metrics: metrics.map((metric) => ({ timeMs, ...metric })) });
    this.seq = (this.seq + 1) % SEQ_WRAPS_AT;
    return { topic: sparkplugTopic(nodeName(this.options.config), type, device), payload };
  }
}
