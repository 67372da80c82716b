import { createSocket } from 'node:dgram';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../testkit/free-port.mjs';
import { seededRandom } from '../../testkit/reference/signals.mjs';
import { at8kHz, mulawOf, speechOf } from './speech.mjs';

const FIRST_PORT = 26_000;
const PACKET_MS = 20;
const PACKET_SAMPLES = 160;
/** Turns last from 2 to 8 s. */
const MEAN_TURN_PACKETS = 250;
/** 65 dB below full scale. */
export const HISS_PEAK = 0.001;

/** Settings for one RTP console and one consenting operator on each channel, with the embedded broker. */
export async function radioSettings(channels, stateDir) {
  const numbers = Array.from({ length: channels }, (_, number) => number);
  return {
    site: { id: 'bench', timezone: 'UTC' },
    stateDir,
    logLevel: 'error',
    embeddedBroker: { port: await freePort() },
    operators: numbers.map((number) => ({ id: `op-${number}`, voice: true })),
    consoles: numbers.map((number) => ({
      id: `desk-${number}`,
      operator: `op-${number}`,
      audio: { type: 'rtp', address: '127.0.0.1', port: FIRST_PORT + 2 * number },
    })),
  };
}

/** Two minutes of speech with the line's noise, in µ-law. */
export async function radioSpeech(speechFolder, random = seededRandom(3)) {
  return Buffer.from(at8kHz(await speechOf(speechFolder, 120)).map((x) => mulawOf(x + HISS_PEAK * random())));
}

/** Sends G.711 to every channel without a break: speech for `radio.talkShare` of the time, and line noise between. */
export async function startRadio(channels, speechFolder, talkShare) {
  const random = seededRandom(2);
  const share = () => (1 + random()) / 2;
  const hiss = Buffer.from(Array.from({ length: 80_000 }, () => mulawOf(HISS_PEAK * random())));
  const speech = await radioSpeech(speechFolder, random);
  const lines = Array.from({ length: channels }, () => ({
    packetsLeft: 0,
    talking: false,
    position: Math.floor(share() * speech.length),
  }));
  const socket = createSocket('udp4');
  // The first packet holds the 20 ms before it is sent.
  const radio = { audioBeganMs: Date.now() - PACKET_MS, talkShare, stopped: false, stop: () => (radio.stopped = true) };

  function payloadOf(line) {
    if (line.packetsLeft-- <= 0) {
      line.talking = share() < radio.talkShare;
      line.packetsLeft = MEAN_TURN_PACKETS * (1 + 0.6 * random());
    }
    const source = line.talking ? speech : hiss;
    line.position += PACKET_SAMPLES;
    const from = line.position % (source.length - PACKET_SAMPLES);
    return source.subarray(from, from + PACKET_SAMPLES);
  }

  void (async () => {
    for (let index = 0, beganMs = performance.now(); !radio.stopped; index++) {
      const header = Buffer.from('800000000000000000000001', 'hex');
      header.writeUInt16BE(index % 2 ** 16, 2);
      header.writeUInt32BE(PACKET_SAMPLES * index, 4);
      for (const [number, line] of lines.entries())
        socket.send([header, payloadOf(line)], FIRST_PORT + 2 * number, '127.0.0.1');
      await sleep(Math.max(0, beganMs + PACKET_MS * (index + 1) - performance.now()));
    }
    socket.close();
  })();
  return radio;
}
