import { z } from 'zod';
import { InputError } from '../errors.js';
import { durationMs, parsedText, port } from '../files/fields.js';
import { compileTimePattern } from '../files/name-times.js';
import { parseTimezone } from '../files/time-text.js';

const channelNumber = z.int().min(0).max(63);
const channelCount = z.int().min(1).max(64);
const sampleRate = z.int().min(8000).max(192_000);
const ipAddress = z.ipv4('not an IPv4 address. Write it like 192.168.1.20.');

// These messages never repeat the address, because it may hold a password.
const streamUrl = parsedText((text) => {
  const url = URL.parse(text);
  if (url && text.includes('@')) {
    throw new InputError('holds a login. Use username and passwordFile instead, and write any other "@" as %40.');
  }
  if (url?.hostname && /^(rtsp|https?):$/.test(url.protocol)) return url.href;
  throw new InputError(
    'not a stream address. Write it like rtsp://192.168.1.20/desk1 (or http://, https://), with no login.',
  );
});

/** What one RTP payload type holds. */
export const rtpFormat = z.object({
  encoding: z.enum(['L16', 'L24', 'PCMU', 'PCMA', 'G722', 'opus']),
  payloadType: z.int().min(0).max(127),
  sampleRate,
  channels: channelCount,
});
export type RtpEncoding = z.output<typeof rtpFormat>['encoding'];

export const radioIds = z.array(z.int().min(1)).min(1).max(100).optional();

const legs = {
  speakers: z
    .enum(['own', 'shared'])
    .default('own')
    .describe("Use shared where many speak on the channel. Only an enrolled operator's turns then count."),
  channel: channelNumber.default(0).describe("The channel with the operator's own voice, counted from 0."),
  receiveChannel: channelNumber
    .optional()
    .describe("The channel with the other side's voice. While that one talks, the operator's channel is not scored."),
};

const liveFeed = {
  ...legs,
  channels: channelCount.optional().describe('Channels in the stream. The default is the fewest that hold both legs.'),
  sampleRate: sampleRate.default(16_000).describe('Samples a second.'),
  noDataAfter: durationMs('1s', '10m').prefault('10s').describe('Restart the feed after this long with no samples.'),
};

export const audioSchema = z
  .discriminatedUnion('type', [
    z.strictObject({
      type: z.literal('device'),
      device: z.string().min(1).default('default').describe('An ALSA device name, as `arecord -L` lists them.'),
      recorder: z.enum(['arecord', 'sox']).default('arecord').describe('The program that reads the device.'),
      ...liveFeed,
      sampleRate: liveFeed.sampleRate.describe(
        'Samples a second to ask for. A card that lacks it is read at its nearest.',
      ),
    }),
    z.strictObject({
      type: z.literal('command'),
      command: z
        .array(z.string())
        .min(1)
        .describe('A program that writes raw PCM to stdout, and its arguments: [parec, --raw]. No shell is used.'),
      encoding: z
        .enum(['s16le', 's16be', 's24le', 's32le', 'f32le', 'mulaw', 'alaw'])
        .default('s16le')
        .describe('The form of each sample.'),
      ...liveFeed,
    }),
    z.strictObject({
      type: z.literal('file'),
      path: z.string().min(1).describe('The recording.'),
      start: z.string().optional().describe('When the recording began, such as 2027-01-05T02:00. The default is now.'),
      ...legs,
    }),
    z.strictObject({
      type: z.literal('rtp'),
      sdpFile: z
        .string()
        .min(1)
        .optional()
        .describe("The stream's SDP file, in place of address, port and the four keys of its encoding."),
      address: ipAddress
        .optional()
        .describe("This machine's address that the stream is sent to, or a multicast group."),
      port: port.optional().describe('The UDP port, such as 5004.'),
      interface: z.string().min(1).optional().describe('The interface on which to join a group, by name or address.'),
      sender: ipAddress.optional().describe('Packets from any other address are ignored.'),
      ssrc: z.int().min(0).max(0xffff_ffff).optional().describe('Packets of any other stream are ignored.'),
      encoding: rtpFormat.shape.encoding.optional().describe('Needed for a dynamic payload type.'),
      payloadType: rtpFormat.shape.payloadType
        .optional()
        .describe('The one with that encoding. The default is any from 96 up.'),
      sampleRate: sampleRate.optional().describe('Samples a second in that encoding. Needed for L16 and L24.'),
      channels: channelCount.optional().describe('Channels in that encoding. The default is 1.'),
      ...legs,
      ed137: z
        .enum(['auto', 'require', 'ignore'])
        .default('auto')
        .describe('ED-137 push-to-talk selects the transmissions. With auto, it does so where the packets carry it.'),
      pttId: z.int().min(0).max(63).optional().describe("This position's ED-137 PTT id, where several share a radio."),
      noDataAfter: durationMs('1s', '7d')
        .optional()
        .describe('The line is dead after this long with no packet. By default that is learnt from how it behaves.'),
    }),
    z.strictObject({
      type: z.literal('url'),
      url: streamUrl.describe('A live stream for ffmpeg to decode, at rtsp://, http:// or https://.'),
      username: z.string().min(1).optional().describe('The login at the server.'),
      passwordFile: z.string().min(1).optional().describe('A file that holds only the password.'),
      caFile: z
        .string()
        .min(1)
        .optional()
        .describe('The CA of an https server, as PEM. The default is the public CAs.'),
      ...legs,
      reconnectAfter: durationMs('1s', '1h')
        .prefault('30s')
        .describe("A quiet RTSP line is opened afresh after this long. Keep it under the server's session timeout."),
      noDataAfter: durationMs('1s', '7d')
        .optional()
        .describe('The line is dead after this long with no audio. By default that is learnt from how it behaves.'),
    }),
    z.strictObject({
      type: z.literal('folder'),
      path: z.string().min(1).describe('Where a recorder drops one file for each call. It is only ever read.'),
      match: z.string().min(1).max(200).optional().describe('The names of this console\'s calls, such as "*_desk1_*".'),
      timePattern: parsedText((text) => compileTimePattern(text) && text)
        .optional()
        .describe("How names give a call's start, such as dd-MM-yyyy_HHmmss. The usual forms need none."),
      timezone: parsedText(parseTimezone)
        .optional()
        .describe("The zone of the recorder's times. The default is the site's."),
      ...legs,
      sideFiles: z
        .enum(['trunk-recorder'])
        .optional()
        .describe('Go by the JSON beside each call, and hear only the radios in radioIds, here or of an operator.'),
      radioIds: radioIds.describe("The console's own radio ids, which stand for whoever is at it."),
      settleFor: durationMs('1s', '10m').prefault('4s').describe('A file is complete once unchanged for this long.'),
      maxAge: durationMs('1m', '7d').prefault('12h').describe('Older calls are skipped.'),
      noDataAfter: durationMs('1s', '7d').prefault('4h').describe('The feed is dead after this long with no call.'),
    }),
  ])
  .describe("Where the console's audio comes from, such as { type: device, device: default }.");

export type AudioSettings = z.output<typeof audioSchema>;
export type AudioOfType<Type extends AudioSettings['type']> = Extract<AudioSettings, { type: Type }>;
