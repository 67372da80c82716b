import { messageOf } from '../../errors.js';
import { decodePcm } from '../pcm.js';
import { type Codec, openCodec } from './codecs.js';
import type { Inspected } from './inspector.js';
import type { PayloadFormat } from './payload.js';

export interface Decoded extends Inspected {
  /** The chosen channels, if it held audio that could be decoded. */
  readonly tracks?: readonly Float32Array[] | undefined;
}

interface Job {
  decoded: Decoded;
  /** Undefined once it is done. */
  work?: Promise<void> | undefined;
}

const REOPEN_AFTER_MS = 5000;

/** Decodes packets and hands them on in order: PCM at once, and the rest when their codec has answered. */
export class Decoding {
  private readonly jobs: Job[] = [];
  private readonly codecs = new Map<PayloadFormat, { codec: Codec; failedAtMs?: number }>();

  constructor(
    private readonly channels: readonly number[],
    private readonly deliver: (decoded: Decoded) => void,
  ) {}

  get oldestMs(): number {
    return this.jobs[0]?.decoded.arrival.monotonicMs ?? Infinity;
  }

  add({ arrival, link, problem }: Inspected): void {
    const { content, packet } = arrival;
    const format = typeof content === 'string' || problem ? undefined : content;
    const tracks = format && this.decodeNow(packet.payload, format);
    const job: Job = { decoded: { arrival, link, problem, tracks }, work: undefined };
    this.jobs.push(job);
    if (format && !tracks) job.work = this.decodeLater(job, format);
    this.drain();
  }

  async settle(): Promise<void> {
    await Promise.all(this.jobs.map(({ work }) => work));
  }

  close(): void {
    this.jobs.length = 0;
    for (const { codec } of this.codecs.values()) codec.close();
    this.codecs.clear();
  }

  private decodeNow(payload: Buffer, { pcm: encoding, channels }: PayloadFormat): Float32Array[] | undefined {
    return encoding && this.channels.map((channel) => decodePcm(payload, { encoding, channels, channel }));
  }

  private async decodeLater(job: Job, format: PayloadFormat): Promise<void> {
    const { packet, monotonicMs } = job.decoded.arrival;
    let open = this.codecs.get(format);
    if (!open || monotonicMs - (open.failedAtMs ?? Infinity) > REOPEN_AFTER_MS) {
      open?.codec.close();
      open = { codec: openCodec(format) };
      this.codecs.set(format, open);
    }
    try {
      const all = await open.codec.decode(packet.payload);
      job.decoded = all
        ? { ...job.decoded, tracks: this.channels.map((channel) => all[channel]!) }
        : { ...job.decoded, problem: `has packets that cannot be decoded as ${format.encoding}. Check encoding.` };
    } catch (error) {
      open.failedAtMs ??= monotonicMs;
      job.decoded = { ...job.decoded, problem: messageOf(error) };
    }
    job.work = undefined;
    this.drain();
  }

  private drain(): void {
    while (this.jobs[0] && !this.jobs[0].work) this.deliver(this.jobs.shift()!.decoded);
  }
}
