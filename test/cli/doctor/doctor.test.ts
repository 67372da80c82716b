import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEmbeddedBroker } from '../../../src/mqtt/embedded-broker.js';
import { Database } from '../../../src/store/database.js';
import { ed137, interleaved, rtp, to16Bit } from '../../audio/rtp-support.js';
import { signal, tone, wav } from '../../audio/support.js';
import { freeRtpPort, udpSocket } from '../../streams/sources/support.js';
import { midwatch } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { freePort, rosterAroundNow, subscribe, writeConfig } from '../../support/service.js';
import { syntheticSpeech } from '../../support/synthetic-speech.js';

const SPEECH = syntheticSpeech({ seconds: 8 });
const ON_THE_RIGHT = to16Bit(interleaved(new Float32Array(SPEECH.length), SPEECH));

const doctor = (folder: string, settings: object) =>
  midwatch(['doctor', '-c', writeConfig(folder, settings), '--listen', '2s'], { MIDWATCH_MODEL_DIR: folder });

test('a sound setup passes beside a running agent, and shows every channel', async () => {
  const broker = await startEmbeddedBroker(0);
  onTestFinished(broker.stop);
  const other = await subscribe(broker.url);
  const folder = scratchFolder({
    'roster.csv': rosterAroundNow('op-17', ''),
    'desk.raw': new Uint8Array(ON_THE_RIGHT.buffer),
    'call.wav': wav(ON_THE_RIGHT, { channels: 2 }),
  });
  const state = Database.open(join(folder, 'state'));
  onTestFinished(() => state.close());
  const { code, stdout } = await doctor(folder, {
    mqtt: { url: broker.url },
    roster: { file: 'roster.csv' },
    consoles: [
      {
        id: 'desk-1',
        operator: 'op-17',
        audio: { type: 'command', command: ['cat', 'desk.raw'], channel: 1, receiveChannel: 0 },
      },
      { id: 'desk-2', operator: 'op-17', audio: { type: 'folder', path: '.' } },
    ],
  });
  expect(stdout).toMatch(/^ok +config and roster.*^ok +state.*^ok +broker mqtt:.*without TLS/ms);
  expect(stdout).toMatch(/ok +audio at desk-1: [\d.]+ s of speech.*0 +receive +silent.*1 +operator +-\d+ dBFS/s);
  expect(stdout).toMatch(/WARN +audio at desk-2: there is speech on channel 1 but none on 0.*\n.*1 call;/);
  expect([code, other.received]).toEqual([0, []]);
});

test('each failure has its remedy, none stops the other checks, and the exit code is 2', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'taken'), '');
  const [silentPort, unkeyedPort, socket] = [await freeRtpPort(), await freeRtpPort(), await udpSocket()];
  const keepAlives = setInterval(
    () => socket.send(rtp({ type: 123, extension: ed137('revised', 0) }), unkeyedPort, '127.0.0.1'),
    100,
  );
  onTestFinished(() => clearInterval(keepAlives));
  const stalePort = await freeRtpPort();
  const keyed = rtp({ type: 8, extension: ed137('revised', 1, { id: 9 }), payload: Buffer.alloc(160, 0xd5) });
  const transmission = setInterval(() => socket.send(keyed, stalePort, '127.0.0.1'), 20);
  onTestFinished(() => clearInterval(transmission));
  writeFileSync(join(folder, 'tone.wav'), wav(to16Bit(signal(16_000, 3, tone(1000)))));
  const { code, stdout } = await doctor(folder, {
    stateDir: 'taken/state',
    mqtt: { url: `mqtt://127.0.0.1:${await freePort()}` },
    roster: { file: 'absent.csv' },
    operators: [{ id: 'op-17', voice: true }],
    consoles: [
      { id: 'a', audio: { type: 'command', command: ['no-such-recorder'] } },
      { id: 'b', audio: { type: 'rtp', address: '127.0.0.1', port: silentPort } },
      { id: 'c', audio: { type: 'rtp', address: '127.0.0.1', port: unkeyedPort } },
      { id: 'd', audio: { type: 'folder', path: 'absent' } },
      { id: 'e', audio: { type: 'rtp', address: '127.0.0.1', port: stalePort, pttId: 2 } },
      { id: 'f', audio: { type: 'file', path: 'tone.wav' } },
    ],
  });
  for (const line of [
    /FAIL +config and roster.*\n.*absent.csv/,
    /FAIL +voice model.*models download/,
    /FAIL +state.*Change stateDir/,
    /FAIL +broker.*nothing listens there/,
    /FAIL +audio at a.*not found/,
    /FAIL +audio at b: nothing arrived/,
    /WARN +audio at c: the line is alive, but push-to-talk was never on/,
    /FAIL +audio at d.*mounted/,
    /WARN +audio at e: .*keyed with PTT id 9, and pttId is 2/,
    /WARN +audio at f: there was sound but no speech: it was a steady tone/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect([code, existsSync(join(folder, 'state'))]).toEqual([2, false]);
});

test("with side files, only the listed radios' speech counts, and a call without any names those that spoke", async () => {
  const time = Math.floor(Date.now() / 1000) - 20;
  const folder = scratchFolder({
    'call.wav': wav(to16Bit(SPEECH)),
    'call.json': JSON.stringify({
      srcList: [
        { src: 5, time, pos: 0 },
        { src: 7, time: time + 9, pos: 6 },
      ],
    }),
  });
  const audio = { type: 'folder', path: '.', sideFiles: 'trunk-recorder' };
  const consoles = [7, 8].map((radio) => ({ id: `desk-${radio}`, audio: { ...audio, radioIds: [radio] } }));
  const { stdout } = await doctor(folder, { mqtt: { url: `mqtt://127.0.0.1:${await freePort()}` }, consoles });
  expect(stdout).toMatch(/ok +audio at desk-7: 1\.\d s of speech/);
  expect(stdout).toMatch(/WARN +audio at desk-8: only radio 5, 7 spoke/);
});
