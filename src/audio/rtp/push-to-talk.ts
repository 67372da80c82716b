import { MS_PER_MINUTE } from '../../models/time.js';
import type { Withheld } from '../events.js';
import { decodePcm } from '../pcm.js';
import { durationMs } from '../samples.js';
import type { Content } from './content-reader.js';
import type { RtpPacket } from './packet.js';
import { type PayloadFormat, tickCount } from './payload.js';

export interface KeyingSettings {
  readonly ed137: 'auto' | 'require' | 'ignore';
  readonly pttId?: number | undefined;
}

/** A connection sends keep-alives several times a second. */
const CONNECTION_OVER_MS = MS_PER_MINUTE;
/** Between transmissions a position may send silence or hiss. */
const QUIETEST_SOUND = 10 ** (-35 / 10);
const NEVER_KEYED =
  "it came with the operator's push-to-talk off. Tap the stream towards the radio, or set ed137: ignore if only the operator is on it.";

function hasSound({ payload }: RtpPacket, { pcm: encoding, channels }: PayloadFormat): boolean {
  if (!encoding) return false;
  const samples = decodePcm(payload, { encoding, channels, channel: 0 });
  return samples.reduce((sum, sample) => sum + sample ** 2, 0) > QUIETEST_SOUND * samples.length;
}

/** Selects the operator's transmissions by ED-137, and keeps account of the sound that it turns away. */
export class Keying {
  /** The latest stream to have carried ED-137. */
  stream: string | undefined;
  /** The stream on which the operator last keyed up, and when that last sent anything. */
  private own: { readonly stream: string; atMs: number } | undefined;
  private withheld: Withheld | undefined;

  constructor(private readonly settings: KeyingSettings) {}

  /** Whether the packet is the operator's. */
  admits(packet: RtpPacket, content: Content, stream: string, nowMs: number): boolean {
    const { ed137, pttId } = this.settings;
    const { pushToTalk } = packet;
    if (ed137 === 'ignore') return true;
    if (!pushToTalk) return ed137 === 'auto' && pttId === undefined && stream !== this.stream;
    this.stream = stream;
    const isOwn = pushToTalk.keyed && pushToTalk.id === (pttId ?? pushToTalk.id);
    if (isOwn || stream === this.own?.stream) this.own = { stream, atMs: nowMs };
    if (isOwn || typeof content === 'string' || !(pushToTalk.keyed || hasSound(packet, content))) return isOwn;
    this.withheld = {
      lengthMs: (this.withheld?.lengthMs ?? 0) + durationMs(tickCount(packet, content), content.clockHz),
      cause: pushToTalk.keyed
        ? `it was keyed with PTT id ${pushToTalk.id}, and pttId is ${pttId}. A radio may give a new id at each connection. Correct pttId, or remove it and name the position with sender.`
        : NEVER_KEYED,
      isNewLine: nowMs - (this.own?.atMs ?? -Infinity) > CONNECTION_OVER_MS,
    };
    return false;
  }

  /** What has been turned away since the last call. */
  takeWithheld(): Withheld | undefined {
    const { withheld } = this;
    this.withheld = undefined;
    return withheld;
  }
}
