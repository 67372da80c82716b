import { MS_PER_SECOND } from '../models/time.js';
import type { Channel, Outbox, OutboxEntry } from '../store/outbox.js';

const BATCH_EVERY_MS = 100;
/** Asking an empty outbox ten times a second was a third of a quiet console's CPU. */
const IDLE_EVERY_MS = 1000;
const FIRST_BATCH = 8;
/** How long a current value may have to queue behind the backlog on a slow link. */
const QUEUEING_LIMIT_MS = 250;
const RETRY_REFUSED_MS = 5000;

/** Call one of these when the broker has answered. */
export interface Receipt {
  readonly onConfirmed: () => void;
  readonly onRefused: () => void;
}

export interface CourierOptions {
  readonly outbox: Outbox;
  readonly channel: Channel;
  readonly drainPerSecond: number;
  readonly isHeld: () => boolean;
  readonly sendHistory: (entry: OutboxEntry, receipt: Receipt) => void;
}

/**
 * Carries the outbox over one connection, oldest first. One batch is under way at a time, and batches shrink on a slow
 * link, so the backlog takes only the room that current values leave.
 */
export class Courier {
  private readonly sentLive = new Set<number>();
  private timer: NodeJS.Timeout | undefined;
  private isIdle = false;
  private position = 0;
  private underWay = 0;
  private batchSize = FIRST_BATCH;
  private quickestMs = Infinity;
  private pausedUntilMs = 0;

  constructor(private readonly options: CourierOptions) {}

  start(): void {
    this.timer = this.lookAfter(BATCH_EVERY_MS);
  }

  /** Keeps an entry that is going out as a current value from going as history too. */
  trackLive(sequence: number | undefined): Receipt | undefined {
    if (sequence === undefined) return undefined;
    this.sentLive.add(sequence);
    return this.receipt(sequence, () => this.sentLive.delete(sequence));
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  /** A refused entry stays owed, and after a pause the backlog starts again from its oldest alone, as it may be a repeat. */
  private receipt(sequence: number, onAnswer: () => void): Receipt {
    return {
      onConfirmed: () => {
        this.options.outbox.confirm(this.options.channel, sequence);
        onAnswer();
      },
      onRefused: () => {
        onAnswer();
        this.pausedUntilMs = performance.now() + RETRY_REFUSED_MS;
        this.position = 0;
        this.batchSize = 1;
      },
    };
  }

  private lookAfter(delayMs: number): NodeJS.Timeout {
    return setTimeout(() => {
      this.timer = this.lookAfter(this.isIdle ? IDLE_EVERY_MS : BATCH_EVERY_MS);
      this.sendBatch();
    }, delayMs);
  }

  private sendBatch(): void {
    if (this.underWay > 0 || this.options.isHeld() || performance.now() < this.pausedUntilMs) return;
    const { outbox, channel, drainPerSecond, sendHistory } = this.options;
    this.batchSize = Math.min(this.batchSize, Math.floor((drainPerSecond * BATCH_EVERY_MS) / MS_PER_SECOND));
    const owed = outbox.owed(channel, this.position, this.batchSize);
    this.isIdle = owed.length === 0;
    this.position = owed.at(-1)?.sequence ?? this.position;
    const batch = owed.filter(({ sequence }) => !this.sentLive.has(sequence) && !outbox.isConfirmed(channel, sequence));
    const sentAtMs = performance.now();
    this.underWay = batch.length;
    const onAnswer = (): void => {
      if (--this.underWay > 0) return;
      this.resize(performance.now() - sentAtMs);
      outbox.settle();
    };
    for (const entry of batch) sendHistory(entry, this.receipt(entry.sequence, onAnswer));
  }

  private resize(tookMs: number): void {
    this.quickestMs = Math.min(this.quickestMs, tookMs);
    const queuedMs = tookMs - this.quickestMs;
    if (queuedMs < QUEUEING_LIMIT_MS / 2) this.batchSize *= 2;
    else if (queuedMs > QUEUEING_LIMIT_MS) this.batchSize = Math.ceil(this.batchSize / 2);
  }
}
