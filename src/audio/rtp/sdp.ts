import { isIPv4 } from 'node:net';
import { type MediaDescription, parse, parsePayloads, type SessionDescription } from 'sdp-transform';
import { type AudioOfType, rtpFormat } from '../../config/audio-schema.js';
import { fileErrorCause, InputError } from '../../errors.js';
import { readLimited } from '../../files/read-limited.js';
import { decodeText } from '../../files/tables/read-file.js';
import { counted, printable } from '../../files/text.js';
import { legChannels } from '../leg-gate.js';
import { type DeclaredFormat, FIRST_DYNAMIC_TYPE, formatOf, STATIC_FORMATS } from './payload.js';
import type { RtpLine } from './receiver.js';

type Settings = AudioOfType<'rtp'>;

export interface ResolvedLine {
  readonly line: Settings & RtpLine;
  /** How the SDP file was read. */
  readonly reading: readonly string[];
}

const MAX_FILE_MIB = 1;
/** Comfort noise, key presses and ED-137 keep-alives. */
const NOT_AUDIO = /^(CN|telephone-event|R2S)$/i;
const STATIC_NAMES: Readonly<Record<number, string>> = {
  3: 'GSM',
  4: 'G723',
  13: 'CN',
  14: 'MPA',
  18: 'G729',
  19: 'CN',
};

/** The lines that matter, and a sign that the parser has understood one. It passes over the rest without a word. */
const VITAL_LINES: readonly [start: RegExp, example: string, isRead: (alone: SessionDescription) => unknown][] = [
  [/^m ?=/i, 'm=audio 5004 RTP/AVP 96', ({ media }) => media[0]?.protocol],
  [/^c ?=/i, 'c=IN IP4 239.69.0.1/32', ({ connection }) => connection],
  [/^a ?= ?rtpmap/i, 'a=rtpmap:96 L24/48000/2', (alone) => (alone as unknown as MediaDescription).rtp?.[0]?.rate],
  [/^a ?= ?source-filter/i, 'a=source-filter: incl IN IP4 239.69.0.1 192.168.1.20', (alone) => alone.sourceFilter],
];

function parseSession(text: string): SessionDescription {
  const lines = text.split(/\r\n|\r|\n/).map((line) => line.trim().replace(/\s+/g, ' '));
  for (const [index, line] of lines.entries()) {
    const [, example, isRead] = VITAL_LINES.find(([start]) => start.test(line)) ?? [];
    if (isRead && !isRead(parse(line)))
      throw new InputError(`line ${index + 1} cannot be read. Write it like ${example}.`);
  }
  if (lines.filter((line) => line === 'v=0').length > 1) {
    throw new InputError("it holds several sessions. Keep the one for the operator's stream.");
  }
  return parse(lines.join('\n'));
}

const addressOf = (media: MediaDescription, session: SessionDescription): string | undefined =>
  (media.connection ?? session.connection)?.ip.toString().split('/')[0];

function chooseStream(session: SessionDescription, { address, port }: Settings): MediaDescription {
  const audio = session.media.filter(({ type }) => /^audio$/i.test(type));
  if (audio.length === 0) throw new InputError("it describes no audio. Give the sender's SDP, with its m=audio line.");
  // Port 0 marks a stream that was turned down. RTSP gives it to every stream.
  const open = audio.filter((media) => media.port !== 0);
  const offered = open.length > 0 ? open : audio;
  if (offered.length === 1) return offered[0]!;
  const onPort = offered.filter((media) => media.port === (port ?? media.port));
  const atAddress = onPort.filter((media) => addressOf(media, session) === address);
  const fitting = atAddress.length > 0 ? atAddress : onPort;
  // The same audio over two networks (RFC 7104).
  const copies =
    session.groups
      ?.find(({ type }) => type === 'DUP')
      ?.mids.toString()
      .split(' ') ?? [];
  if (fitting[0] && (fitting.length === 1 || fitting.every(({ mid }) => copies.includes(`${mid}`)))) return fitting[0];
  const list = offered.map((media) => `${addressOf(media, session)}:${media.port}`).join(', ');
  throw new InputError(`it has ${offered.length} audio streams (${list}). Name the operator's with port or address.`);
}

interface Offer {
  readonly text: string;
  readonly format?: DeclaredFormat;
}

function readOffer(media: MediaDescription, payloadType: number): Offer[] {
  const standard = STATIC_FORMATS.get(payloadType);
  const maps = media.rtp.filter(({ payload }) => payload === payloadType);
  if (new Set(maps.map((map) => JSON.stringify(map))).size > 1) {
    throw new InputError(`payload type ${payloadType} has several a=rtpmap lines. Keep the right one.`);
  }
  const [map] = maps;
  const name = `${map?.codec ?? standard?.encoding ?? STATIC_NAMES[payloadType] ?? ''}`;
  if (NOT_AUDIO.test(name)) return [];
  const encoding = rtpFormat.shape.encoding.options.find((known) => known.toUpperCase() === name.toUpperCase());
  const unnamed = payloadType >= FIRST_DYNAMIC_TYPE ? 'has no a=rtpmap line' : 'is an old codec';
  if (!encoding) return [{ text: `payload type ${payloadType} ${name ? `is ${name}` : unnamed}, and cannot be read` }];
  const { data: format } = rtpFormat.safeParse({
    encoding,
    payloadType,
    sampleRate: map ? map.rate : standard?.clockHz,
    channels: map ? (map.encoding ?? 1) : standard?.channels,
  });
  if (!format || (encoding === 'G722' && format.channels !== 1)) {
    return [{ text: `payload type ${payloadType} is ${encoding} at a rate or with channels that cannot be read` }];
  }
  const { pcm, rateHz, channels } = formatOf(encoding, format.sampleRate, format.channels);
  const layout = pcm ? `, ${rateHz} Hz, ${counted(channels, 'channel')}` : '';
  return [{ text: `payload type ${payloadType} is ${encoding}${layout}`, format }];
}

function senderOf(media: MediaDescription, session: SessionDescription): string | undefined {
  const filter = media.sourceFilter ?? session.sourceFilter;
  if (!filter) return undefined;
  const { filterMode, destAddress, srcList } = filter;
  if (destAddress !== '*' && `${destAddress}`.split('/')[0] !== addressOf(media, session)) return undefined;
  if (filterMode === 'incl' && isIPv4(`${srcList}`)) return srcList;
  throw new InputError('its a=source-filter does not name one IPv4 sender. Set sender beside sdpFile.');
}

/** Keys that the config gives beside `sdpFile` overrule the file. */
export function readSdp(text: string, settings: Settings): ResolvedLine {
  const session = parseSession(text);
  const media = chooseStream(session, settings);
  if (/SAVP/i.test(media.protocol)) {
    throw new InputError(
      'the stream is encrypted, and Midwatch cannot read SRTP. Have the sender give it a plain RTP copy.',
    );
  }
  if (!/^RTP\/AVPF?$/i.test(media.protocol)) {
    throw new InputError(`the stream comes by ${media.protocol}. Have it sent as RTP over UDP.`);
  }
  const { address = addressOf(media, session), port = media.port, sender = senderOf(media, session) } = settings;
  if (!(port > 0 && port <= 0xffff)) throw new InputError('it gives no usable port. Set port beside sdpFile.');
  if (address === undefined || !isIPv4(address)) {
    throw new InputError('it gives no IPv4 address to listen on. Set address beside sdpFile.');
  }
  const offers = parsePayloads(`${media.payloads ?? ''}`).flatMap((type) => readOffer(media, type));
  const formats = offers.flatMap(({ format }) => format ?? []);
  if (formats.length === 0 || media.payloads === undefined) {
    const causes = media.payloads === undefined ? '' : offers.map(({ text }) => text).join('; ');
    throw new InputError(`${causes || 'it names no codec'}. Have it send G.711, G.722, Opus, L16 or L24.`);
  }
  const most = Math.max(...formats.map((each) => formatOf(each.encoding!, each.sampleRate, each.channels).channels));
  const missing = legChannels(settings).find((channel) => channel >= most);
  if (missing !== undefined)
    throw new InputError(`there is no channel ${missing} among ${most}. They are counted from 0.`);
  const receive = settings.receiveChannel === undefined ? '' : `, and the other side on ${settings.receiveChannel}`;
  return {
    line: { ...settings, address, port, sender, formats, channels: most },
    reading: [
      `RTP at ${address}:${port} from ${sender ?? 'any sender'}`,
      ...offers.map(({ text }) => text),
      ...(most > 1 ? [`the operator is taken to be on channel ${settings.channel}${receive}`] : []),
      ...(media.crypto ? ['encryption is offered, and must stay off'] : []),
    ],
  };
}

/** The line that a console's settings describe, with or without an SDP file. */
export async function resolveLine(settings: Settings): Promise<ResolvedLine> {
  const { sdpFile, address, port } = settings;
  if (sdpFile === undefined) {
    if (address === undefined || port === undefined) throw new InputError('Give address and port, or sdpFile.');
    return { line: { ...settings, address, port }, reading: [] };
  }
  const bytes = await readLimited(sdpFile, MAX_FILE_MIB).catch((error) => {
    throw new InputError(`${sdpFile} cannot be read: ${fileErrorCause(error)}.`);
  });
  try {
    return readSdp(decodeText(bytes), settings);
  } catch (error) {
    throw error instanceof InputError ? new InputError(printable(`${sdpFile}: ${error.message}`)) : error;
  }
}
