import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSdp } from '../../src/audio/rtp/sdp.js';
import { checkSetup } from '../../src/cli/check/check-setup.js';
import { InputError } from '../../src/errors.js';
import { scratchFolder } from '../support/folders.js';
import { writeConfig } from '../support/service.js';
import { packetsFrom, receive } from './rtp-support.js';

const sdp = (...lines: string[]) => ['v=0', 'o=- 1 1 IN IP4 192.0.2.9', 's=Desk 1', ...lines, ''].join('\r\n');
const read = (text: string, settings = {}) =>
  readSdp(text, { type: 'rtp', speakers: 'own', channel: 0, ed137: 'auto', ...settings });

const AES67 = sdp(
  'c=IN IP4 239.69.0.1/32',
  't=0 0',
  'a=keywds:Dante',
  'm=audio 5004 RTP/AVP 97',
  'i=2 channels: Mic, Speaker',
  'a=recvonly',
  'a=rtpmap:97 L24/48000/2',
  'a=source-filter: incl IN IP4 239.69.0.1 192.0.2.9',
  'a=ptime:1',
  'a=ts-refclk:ptp=IEEE1588-2008:00-00-00-FF-FE-00-00-01:0',
  'a=mediaclk:direct=0',
);
const INTERCOM = sdp(
  'c=IN IP4 192.0.2.5',
  'm=video 9078 RTP/AVP 96',
  'a=rtpmap:96 H264/90000',
  'm=audio 7078 RTP/AVP 96 9 8 18 97 98 101',
  'a=rtpmap:96 OPUS/48000/2',
  'a=fmtp:96 useinbandfec=1',
  'a=rtpmap:9 G722/8000',
  'a=rtpmap:97 L16/16000',
  'a=rtpmap:98 CN/16000',
  'a=rtpmap:101 telephone-event/8000',
);
const leg = (port: number, address: string, ...more: string[]) => [
  `m=audio ${port} RTP/AVP 0`,
  `c=IN IP4 ${address}`,
  ...more,
];
const TWO_LEGS = sdp(...leg(6000, '192.0.2.5'), ...leg(6002, '192.0.2.5'));

test('an AES67 device gives its group, sender and format', () => {
  expect(read(AES67, { channel: 1 }).line).toMatchObject({
    address: '239.69.0.1',
    port: 5004,
    sender: '192.0.2.9',
    formats: [{ encoding: 'L24', payloadType: 97, sampleRate: 48_000, channels: 2 }],
  });
});

test('each codec of a SIP offer is followed, and the one that cannot be is named', () => {
  const { line, reading } = read(INTERCOM);
  expect(reading).toEqual([
    'RTP at 192.0.2.5:7078 from any sender',
    'payload type 96 is opus',
    'payload type 9 is G722',
    'payload type 8 is PCMA, 8000 Hz, 1 channel',
    'payload type 18 is G729, and cannot be read',
    'payload type 97 is L16, 16000 Hz, 1 channel',
    'the operator is taken to be on channel 0',
  ]);
  expect(receive(packetsFrom(Buffer.alloc(32_000), 640, { type: 97, clockHz: 16_000 }), line).samples).toHaveLength(
    16_000,
  );
});

test.each([
  ['a typed port', TWO_LEGS, { port: 6002 }, '192.0.2.5:6002'],
  [
    'a typed address',
    sdp(...leg(6000, '239.1.1.1'), ...leg(6000, '239.1.1.2')),
    { address: '239.1.1.2' },
    '239.1.1.2:6000',
  ],
  ['the stream that was not turned down', sdp(...leg(0, '192.0.2.5'), ...leg(6002, '192.0.2.5')), {}, '192.0.2.5:6002'],
  [
    'the first of two copies',
    sdp('a=group:DUP 1 2', ...leg(5004, '239.1.1.1', 'a=mid:1'), ...leg(5004, '239.2.1.1', 'a=mid:2')),
    {},
    '239.1.1.1:5004',
  ],
  ["the stream's own address", sdp('c=IN IP4 192.0.2.1', ...leg(6000, '192.0.2.5')), {}, '192.0.2.5:6000'],
  [
    'what is typed beside an RTSP description',
    sdp(...leg(0, '0.0.0.0')),
    { address: '192.0.2.7', port: 5004 },
    '192.0.2.7:5004',
  ],
])('%s is chosen', (_, text, settings, endpoint) => {
  const { address, port } = read(text, settings).line;
  expect(`${address}:${port}`).toBe(endpoint);
});

test('a file reads the same however it was pasted', () => {
  for (const pasted of [
    `SDP:\n${AES67}`,
    AES67.replaceAll('\r\n', '\r'),
    AES67.replaceAll('\r\n', ' \n\n\t').replaceAll(' ', '  '),
  ]) {
    expect(read(pasted)).toEqual(read(AES67));
  }
});

test.each([
  ['hello', /no audio/],
  [AES67.replace('RTP/AVP', 'RTP/SAVP'), /SRTP/],
  [AES67.replace('RTP/AVP', 'TCP/RTP/AVP'), /over UDP/],
  [AES67.replace('L24', 'AM824'), /97 is AM824/],
  [AES67.replace('48000', '48'), /at a rate/],
  [AES67.replace('rtpmap:97', 'rtpmap:96'), /no a=rtpmap/],
  [AES67.replace('/48000/2', ''), /line 10 cannot be read/],
  [AES67.replace('IN IP4 239.69.0.1/32', 'IN IP6 ff0e::1'), /no IPv4 address/],
  [AES67.replace('c=IN IP4', 'c=IP4'), /line 4 cannot be read/],
  [AES67.replace('5004', '0'), /Set port/],
  [AES67.replace('incl', 'excl'), /Set sender/],
  [AES67.replace(' 97\r', '\r'), /no codec/],
  [AES67 + AES67, /several sessions/],
  [TWO_LEGS, /2 audio streams \(192.0.2.5:6000, 192.0.2.5:6002\)/],
])('an unusable or unclear file is refused with its cause: %#', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test('damage gives a reading or a refusal, never a crash', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(AES67, INTERCOM),
      fc.nat(330),
      fc.nat(30),
      fc.string({ maxLength: 3 }),
      (text, at, cut, put) => {
        try {
          expect(read(text.slice(0, at) + put + text.slice(at + cut)).line.port).toBeGreaterThan(0);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});

test('check says how each file was read, and finds what only the files show', async () => {
  const folder = scratchFolder({ 'a.sdp': Buffer.from(`\ufeff${AES67}`, 'utf16le') });
  const consoles = [{}, { channel: 1 }, { channel: 1 }, { channel: 2 }, { sdpFile: 'absent.sdp' }].map(
    (settings, i) => ({
      id: `desk-${i}`,
      audio: { type: 'rtp', sdpFile: 'a.sdp', ...settings },
    }),
  );
  const readings: unknown[] = [];
  const { problems } = await checkSetup(writeConfig(folder, { consoles }), 0, false, (...reading) =>
    readings.push(reading),
  );
  expect(readings[0]).toEqual([join(folder, 'a.sdp'), read(AES67).reading]);
  expect(problems.map(({ message }) => message)).toEqual(
    [/would also carry the voice at "desk-1"/, /no channel 2 among 2/, /absent.sdp cannot be read/].map((cause) =>
      expect.stringMatching(cause),
    ),
  );
});
