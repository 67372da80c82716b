import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { parsePacket } from '../../src/audio/rtp/packet.js';
import { rtpSource } from '../../src/streams/sources/rtp.js';
import { ed137, packetsOf, rtcp, rtp, WIDEBAND } from '../audio/rtp-support.js';
import { agreementDb, decoded, saved } from '../audio/support.js';
import { eventually, freeRtpPort, listen, udpSocket } from '../streams/sources/support.js';
import { monoSpeech, stereoSpeech } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/folders.js';
import { tshark } from '../support/tshark.js';

const run = promisify(execFile);

test.each([
  ['pcm_mulaw', 8000, 1, {}],
  ['pcm_alaw', 8000, 1, {}],
  ['pcm_s16be', 44_100, 2, { channel: 1 }],
  ['pcm_s24be', 48_000, 2, { encoding: 'L24', sampleRate: 48_000, channels: 2, channel: 1 }],
] as const)('%s from ffmpeg arrives as the same file would be read', async (codec, rateHz, channels, settings) => {
  const file = join(scratchFolder(), 'sent.wav');
  const source = channels === 1 ? monoSpeech() : stereoSpeech();
  await run('ffmpeg', ['-i', source, '-t', '2', '-ar', `${rateHz}`, '-c:a', codec.replace('be', 'le'), file]);
  const port = await freeRtpPort();
  const feed = listen(rtpSource({ address: '127.0.0.1', port, channel: 0, ed137: 'auto', ...settings }));
  await setImmediate();
  await run('ffmpeg', ['-re', '-i', file, '-c:a', codec, '-f', 'rtp', `rtp://127.0.0.1:${port}`]);
  await feed.untilSamples(32_000);
  await eventually(() => expect(feed.events.at(-1)).toEqual({ kind: 'idle' }));
  expect(agreementDb(feed.samples(), (await decoded(file, channels - 1)).samples)).toBeGreaterThan(90);
  expect([feed.faults(), feed.chunks().filter(({ afterGap }) => afterGap).length]).toEqual([[], 1]);
});

/** Two seconds from ffmpeg, heard through the SDP file that it writes or through `typed` settings. */
async function fromFfmpeg(source: string, coding: string, settings: object, typed?: object) {
  const [sdpFile, port] = [join(scratchFolder(), 'sent.sdp'), await freeRtpPort()];
  const output = [...coding.split(' '), '-f', 'rtp', '-sdp_file', sdpFile];
  const url = `${coding.includes('srtp') ? 'srtp' : 'rtp'}://127.0.0.1:${port}`;
  if (!typed) await run('ffmpeg', ['-i', source, '-t', '0.02', ...output, url]);
  const line = typed ? { address: '127.0.0.1', port, ...typed } : { sdpFile };
  const feed = listen(rtpSource({ ...line, channel: 0, ed137: 'auto', ...settings }));
  const socket = await udpSocket();
  await eventually(() => {
    socket.send(rtcp(200), port + 1, '127.0.0.1');
    expect(feed.events).toContainEqual({ kind: 'idle' });
  });
  await run('ffmpeg', ['-readrate', '4', '-i', source, '-t', '2', ...output, url]);
  return feed;
}

// The delay is that of each codec's filters, in samples.
test.each([
  ['G.722 with no settings', '-c:a g722', 0, {}, 22, 20],
  ['G.722 by SDP', '-c:a g722', 0, undefined, 22, 20],
  ['mono Opus', '-c:a libopus -b:a 64k', 0, { encoding: 'opus' }, 104, 15],
  ['the right leg of Opus by SDP', '-c:a libopus -b:a 128k -ar 48000', 1, undefined, 104, 15],
  ['the right leg of L24 by SDP', '-c:a pcm_s24be -ar 48000', 1, undefined, 0, 30],
  ['the right leg of G.711 by SDP', '-c:a pcm_mulaw', 1, undefined, 0, 90],
] as const)('%s arrives from ffmpeg', async (_, coding, channel, typed, delay, leastDb) => {
  const source = channel === 0 ? monoSpeech() : stereoSpeech();
  const feed = await fromFfmpeg(source, coding, { channel }, typed);
  await feed.untilSamples(28_000 + delay);
  const sent = (await decoded(source, channel)).samples.subarray(0, 28_000);
  expect(agreementDb(feed.samples().subarray(delay), sent)).toBeGreaterThan(leastDb);
  expect([feed.faults(), feed.chunks().filter(({ afterGap }) => afterGap).length]).toEqual([[], 1]);
});

const SRTP = `-srtp_out_suite AES_CM_128_HMAC_SHA1_80 -srtp_out_params ${'A'.repeat(40)}`;

test.each([
  ['SRTP', monoSpeech, `-ar 8000 -c:a pcm_alaw -packetsize 200 ${SRTP}`, {}, /cannot read SRTP/],
  ['Opus in SRTP', monoSpeech, `-c:a libopus ${SRTP}`, { encoding: 'opus' }, /cannot read SRTP/],
  ['stereo G.711', stereoSpeech, '-c:a pcm_mulaw -payload_type 0', {}, /encoding: PCMU, channels: 2/],
] as const)('%s from ffmpeg is a fault, and none of it is played', async (_, source, coding, typed, cause) => {
  const feed = await fromFfmpeg(source(), coding, {}, typed);
  await feed.untilFaults(1);
  expect([feed.faults(), feed.chunks()]).toEqual([[expect.stringMatching(cause)], []]);
});

test.each([
  ['original', 'ed137'],
  ['revised', 'ed137a'],
] as const)('Wireshark reads the %s ED-137 packets as Midwatch does', (profile, dissector) => {
  const packets = [0, 1, 2, 3, 4].map((type) =>
    rtp({
      type: 8,
      sequence: type,
      extension: ed137(profile, type, { id: 9 + type }),
      payload: Buffer.alloc(160, 0xd5),
    }),
  );
  const dump = saved(packets.map((bytes) => `0000 ${bytes.toString('hex').replace(/../g, '$& ')}\n`).join(''));
  execFileSync('text2pcap', ['-q', '-u', '5004,5004', dump, `${dump}.pcap`], { stdio: 'pipe' });
  const fields = ['ptt_type', 'ptt_id', 'squ'].map((field) => `rtp.ext.${dissector}.${field}`);
  const rows = tshark(`${dump}.pcap`, fields, '-d', 'udp.port==5004,rtp').map((row) => row.map(Number));
  expect(rows).toEqual([0, 1, 2, 3, 4].map((type) => [type, 9 + type, 0]));
  expect(packets.map(parsePacket)).toMatchObject(
    rows.map(([type, id]) => ({ pushToTalk: { keyed: [1, 3, 4].includes(type!), id }, payload: { length: 160 } })),
  );
});

test('two groups on one port never mix', async () => {
  const port = await freeRtpPort();
  const groups = ['239.255.77.1', '239.255.77.2', '232.255.77.3'];
  const feeds = groups.map((address) =>
    listen(rtpSource({ address, port, interface: 'lo', sender: '127.0.0.1', channel: 0, ed137: 'auto', ...WIDEBAND })),
  );
  // Bound to loopback with no hops, so nothing leaves the machine.
  const socket = await udpSocket();
  socket.setMulticastInterface('127.0.0.1');
  socket.setMulticastTTL(0);
  await setImmediate();
  for (const [index, group] of groups.entries()) {
    for (const { bytes } of packetsOf(new Float32Array(6400).fill((index + 1) / 8))) socket.send(bytes, port, group);
  }
  await Promise.all(feeds.map((feed) => feed.untilSamples(6400)));
  expect(feeds.map((feed) => [...new Set(feed.samples())])).toEqual([[1 / 8], [2 / 8], [3 / 8]]);
});
