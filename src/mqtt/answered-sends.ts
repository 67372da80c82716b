import { ErrorWithReasonCode, type MqttClient } from 'mqtt';

const PING_AFTER_MS = 20;

type OnAnswer = (denial?: Error) => void;

/** Publishes on one client, and calls back when the broker has read each message, at either QoS. */
export class AnsweredSends {
  /** An MQTT 5 broker may cut off a client that has more QoS 1 messages under way than it allows. */
  private freeSlots = Infinity;
  private readonly awaitingSlot: (() => void)[] = [];
  /** QoS 0 has no receipt, but the answer to a later ping shows that the broker has read everything before it. */
  private readonly awaitingPing: OnAnswer[] = [];
  private readonly awaitingPong: OnAnswer[][] = [];
  private pingTimer: NodeJS.Timeout | undefined;

  constructor(private readonly client: MqttClient) {
    client.once('connect', ({ properties }) => {
      this.freeSlots = properties?.receiveMaximum ?? Infinity;
    });
    client.on('packetsend', ({ cmd }) => {
      if (cmd === 'pingreq') this.awaitingPong.push(this.awaitingPing.splice(0));
    });
    client.on('packetreceive', ({ cmd }) => {
      if (cmd === 'pingresp') for (const onAnswer of this.awaitingPong.shift() ?? []) onAnswer();
    });
    client.once('close', () => clearTimeout(this.pingTimer));
  }

  publish(topic: string, payload: string | Buffer, options: { qos: 0 | 1; retain: boolean }, onAnswer: OnAnswer): void {
    if (options.qos === 0) {
      this.client.publish(topic, payload, options, () => {});
      this.awaitPong(onAnswer);
      return;
    }
    const start = (): void =>
      void this.client.publish(topic, payload, options, (error) => {
        if (error && !(error instanceof ErrorWithReasonCode)) return;
        this.freeSlots++;
        this.awaitingSlot.shift()?.();
        onAnswer(error);
      });
    if (this.freeSlots-- > 0) start();
    else this.awaitingSlot.push(start);
  }

  private awaitPong(onAnswer: OnAnswer): void {
    this.awaitingPing.push(onAnswer);
    this.pingTimer ??= setTimeout(() => {
      this.pingTimer = undefined;
      this.client.sendPing();
    }, PING_AFTER_MS);
  }
}
