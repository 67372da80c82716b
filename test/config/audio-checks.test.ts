import { expect, test } from 'vitest';
import { readConfig } from '../../src/config/load-config.js';
import { scratchFolder } from '../support/folders.js';
import { writeConfig } from '../support/service.js';

const RTP = { type: 'rtp', address: '127.0.0.1', port: 5004 };

async function problemsWith(...sources: object[]) {
  const consoles = sources.map((audio, index) => ({ id: `desk-${index}`, audio }));
  return (await readConfig(writeConfig(scratchFolder(), { consoles }))).problems.map(({ message }) => message);
}

test.each([
  [[{ type: 'device', receiveChannel: 0 }], /receiveChannel: is also the operator's/],
  [[{ type: 'device', channels: 2, receiveChannel: 2 }], /receiveChannel: there is no channel 2/],
  [[{ ...RTP, address: 'radio' }], /address: not an IPv4 address/],
  [[{ ...RTP, encoding: 'L24' }], /needs sampleRate/],
  [[{ type: 'rtp', port: 5004 }], /address: is missing.*sdpFile/],
  [[{ type: 'rtp', sdpFile: 'desk.sdp', encoding: 'opus' }], /encoding: comes from sdpFile/],
  [[{ ...RTP, encoding: 'G722', channels: 2 }], /must be 1/],
  [[{ ...RTP, payloadType: 97 }], /needs encoding/],
  [[{ ...RTP, interface: 'eth0' }], /only for a multicast/],
  [[RTP, { ...RTP, ssrc: 2 }], /would also carry the voice at "desk-0"/],
  [
    [
      { ...RTP, address: '0.0.0.0' },
      { ...RTP, address: '239.1.1.1' },
    ],
    /would also carry/,
  ],
  [[{ type: 'url', url: 'rtsp://desk:secret@radio/1' }], /^(?!.*secret).*url: holds a login/],
  [[{ type: 'url', url: 'rtsp://desk:se/cret@radio/1' }], /^(?!.*cret).*url: not a stream address/],
  [[{ type: 'url', url: 'rtsp://desk:12/cret@radio/1' }], /^(?!.*cret).*url: holds a login/],
  [[{ type: 'url', url: 'rtsps://radio/1' }], /url: not a stream address/],
  [[{ type: 'url', url: 'http://radio/1', passwordFile: 'password' }], /needs a username/],
  [[{ type: 'url', url: 'http://radio/1', caFile: 'ca.pem' }], /only for an https/],
  [[{ type: 'folder', path: 'calls', timePattern: 'HHmm' }], /timePattern: needs yyyy/],
])('contradictory audio settings are named (%#)', async (sources, problem) => {
  expect(await problemsWith(...sources)).toEqual([expect.stringMatching(problem)]);
});

test('consoles may share a port when something tells them apart', async () => {
  const groups = ['239.1.1.1', '239.1.1.2'].map((address) => ({ ...RTP, address }));
  expect(await problemsWith(...groups, { ...RTP, pttId: 1 }, { ...RTP, pttId: 2 })).toEqual([]);
});

const CALLS = { type: 'folder', path: 'calls', sideFiles: 'trunk-recorder' };

test.each([
  [CALLS, [], /sideFiles: needs radioIds/],
  [{ type: 'folder', path: 'calls', radioIds: [7] }, [], /radioIds: needs sideFiles/],
  [RTP, [[7]], /radioIds: needs a console whose audio is a folder with sideFiles/],
  [CALLS, [[7], [8, 7]], /operators\[1\].radioIds: 7 is already the radio of "op-0"/],
  [{ ...CALLS, radioIds: [7] }, [[7]], /audio.radioIds: 7 is already the radio of "op-0"/],
])('radio ids that would go unused or stand for two people are named (%#)', async (audio, ids, problem) => {
  const operators = ids.map((radioIds, index) => ({ id: `op-${index}`, radioIds }));
  const { problems } = await readConfig(
    writeConfig(scratchFolder(), { operators, consoles: [{ id: 'desk-1', audio }] }),
  );
  expect(problems.map(({ message }) => message)).toEqual([expect.stringMatching(problem)]);
});
