/** What an ED-137 header extension says about the transmitter. */
export interface PushToTalk {
  /** True while one person at a position is talking: not off, coupled, a test, muted or summed. */
  readonly keyed: boolean;
  readonly id: number;
}

export interface RtpPacket {
  readonly kind: 'rtp';
  readonly marker: boolean;
  readonly payloadType: number;
  readonly sequence: number;
  readonly timestamp: number;
  readonly ssrc: number;
  readonly pushToTalk: PushToTalk | undefined;
  readonly payload: Buffer;
}

export interface RtcpPacket {
  readonly kind: 'rtcp';
  readonly ssrc: number;
  readonly fromListener: boolean;
  /** The sender says that it is leaving. */
  readonly goodbye: boolean;
}

const VERSION = 2;
const HEADER_BYTES = 12;
const WORD_BYTES = 4;
/** A jumbo frame. It bounds what one packet can cost. */
const MAX_PACKET_BYTES = 9000;
const RTCP_TYPES = { first: 200, listenerReport: 201, goodbye: 203, last: 207 };
const ED137_PROFILES = { original: 0x0067, revised: 0x0167 };
/** Normal, priority and emergency. */
const OPERATOR_PTT_TYPES = [1, 3, 4];
const MUTED_OR_SUMMED = 0x0030;

/** Reads a datagram as RFC 3550 lays it out. Undefined for anything else. */
export function parsePacket(bytes: Buffer): RtpPacket | RtcpPacket | undefined {
  if (bytes.length < 2 * WORD_BYTES || bytes.length > MAX_PACKET_BYTES || bytes[0]! >> 6 !== VERSION) return undefined;
  const flags = bytes[0]!;
  const type = bytes[1]!;
  if (type >= RTCP_TYPES.first && type <= RTCP_TYPES.last) return parseRtcp(bytes);

  let start = HEADER_BYTES + WORD_BYTES * (flags & 0x0f);
  let pushToTalk: PushToTalk | undefined;
  if (flags & 0x10) {
    if (start + WORD_BYTES > bytes.length) return undefined;
    const extension = bytes.subarray(start, start + WORD_BYTES * (1 + bytes.readUInt16BE(start + 2)));
    start += WORD_BYTES * (1 + extension.readUInt16BE(2));
    pushToTalk = parsePushToTalk(extension);
  }
  const end = bytes.length - (flags & 0x20 ? bytes.at(-1)! : 0);
  if (start > end) return undefined;
  return {
    kind: 'rtp',
    marker: type >= 0x80,
    payloadType: type & 0x7f,
    sequence: bytes.readUInt16BE(2),
    timestamp: bytes.readUInt32BE(4),
    ssrc: bytes.readUInt32BE(8),
    pushToTalk,
    payload: bytes.subarray(start, end),
  };
}

function parsePushToTalk(extension: Buffer): PushToTalk | undefined {
  const profile = extension.readUInt16BE(0);
  if (profile !== ED137_PROFILES.original && profile !== ED137_PROFILES.revised) return undefined;
  const bits = extension.length >= 2 * WORD_BYTES ? extension.readUInt16BE(WORD_BYTES) : 0;
  const keyed = OPERATOR_PTT_TYPES.includes(bits >> 13);
  return profile === ED137_PROFILES.original
    ? { keyed, id: (bits >> 8) & 0x0f }
    : { keyed: keyed && (bits & MUTED_OR_SUMMED) === 0, id: (bits >> 6) & 0x3f };
}

/** Several reports share one datagram, and their lengths must add up to it. */
function parseRtcp(bytes: Buffer): RtcpPacket | undefined {
  let goodbye = false;
  let at = 0;
  for (; at + WORD_BYTES <= bytes.length; at += WORD_BYTES * (1 + bytes.readUInt16BE(at + 2))) {
    goodbye ||= bytes[at + 1] === RTCP_TYPES.goodbye;
  }
  if (at !== bytes.length) return undefined;
  return { kind: 'rtcp', ssrc: bytes.readUInt32BE(4), fromListener: bytes[1] === RTCP_TYPES.listenerReport, goodbye };
}
