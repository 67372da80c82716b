import { expect, test } from 'vitest';
import { LegGate } from '../../src/audio/leg-gate.js';
import { SpeechWatch } from '../../src/site/console/speech-watch.js';
import { inPieces } from '../../src/streams/sources/pacing.js';
import { ed137, packetsFrom, receive, to16Bit } from '../audio/rtp-support.js';
import { signal, tone } from '../audio/support.js';
import { openSite } from '../support/desk.js';
import { seededRandom, syntheticSpeech } from '../support/synthetic-speech.js';

const SPEECH = syntheticSpeech({ seconds: 10 });
const random = seededRandom(1);
const hiss = (amplitude: number) => () => amplitude * (2 * random() - 1);
const chunk = (samples: Float32Array) => ({ kind: 'audio', startMs: 0, afterGap: true, samples }) as const;
const tenSeconds = (sampleAt: (seconds: number) => number) => [chunk(signal(16_000, 10, sampleAt))];

/** The fault after ten seconds of events, in which no speech is found, have been repeated for so long. */
function faultAfter(minutes: number, events, watch = new SpeechWatch()) {
  for (let i = 0; i < 6 * minutes; i++) for (const event of events) watch.noteAudio(event);
  return watch.fault(() => true);
}

function proven() {
  const watch = new SpeechWatch();
  watch.noteSpeech(3000);
  return watch;
}

const swapped = new Float32Array(new Int16Array(Buffer.from(to16Bit(SPEECH).buffer).swap16().buffer)).map(
  (sample) => sample / 32_768,
);
const oneMixOnBothLegs = new LegGate().push({ startMs: 0, afterGap: true, tracks: [SPEECH, SPEECH] });

test.each([
  ['loud noise', tenSeconds(hiss(0.8)), /loud noise/],
  ['a test tone', tenSeconds(tone(1000, 0.1)), /steady tone/],
  ['swapped bytes', [chunk(swapped)], /encoding/],
  ['one mix on both legs', oneMixOnBothLegs.flatMap((whole) => [...inPieces(whole, 100)]), /receiveChannel/],
])('%s is named within six minutes', (_, events, cause) => {
  expect(faultAfter(1, events)).toBeUndefined();
  expect(faultAfter(6, events)).toMatch(cause);
});

test.each([
  ['silence', () => 0],
  ['hiss', hiss(0.1)],
  ['hum', tone(50, 0.03)],
  ['a constant offset', () => 0.3],
  ['hiss behind a squelch', (t: number) => (t % 1.3 < 0.8 ? hiss(0.1)() : 0)],
  ['clicks', (t: number) => hiss(t % 0.3 < 0.02 ? 0.5 : 0.001)()],
])('%s is no fault', (_, sampleAt) => {
  expect(faultAfter(15, tenSeconds(sampleAt))).toBeUndefined();
});

test('a line that has given speech is allowed half an hour of clatter, but not of noise', () => {
  const clatter = [chunk(SPEECH)];
  expect(faultAfter(25, clatter, proven())).toBeUndefined();
  expect(faultAfter(35, clatter, proven())).toMatch(/no speech/);
  expect(faultAfter(3, tenSeconds(hiss(0.8)), proven())).toMatch(/loud noise/);
});

const LOUD = Buffer.from(Array.from({ length: 8000 }, (_, i) => (i % 16 < 8 ? 0xa5 : 0x25)));
const keyed = (seconds: number, type: number, id: number, header = {}) =>
  packetsFrom(Buffer.concat(Array(seconds).fill(LOUD)), 800, {
    type: 8,
    packetMs: 100,
    extension: ed137('revised', type, { id }),
    ...header,
  });
const idleEvents = (packets) => receive(packets, { pttId: 2 }).events.filter(({ kind }) => kind === 'idle');

test.each([
  ['a neighbour on the same connection', keyed(600, 1, 9, { atMs: 5000 }), undefined],
  ['a new id on a new connection', keyed(200, 1, 9, { atMs: 5000, ssrc: 2 }), 'PTT id 9, and pttId is 2'],
  ['sound that is never keyed on a new connection', keyed(200, 0, 2, { atMs: 5000, ssrc: 2 }), 'towards the radio'],
])('after the operator was heard, %s', (_, later, cause) => {
  const watch = proven();
  for (const event of idleEvents([...keyed(1, 1, 2), ...later])) watch.noteAudio(event);
  expect(watch.fault(() => true)).toEqual(cause && expect.stringContaining(cause));
});

test.each([
  [true, 'no-speech'],
  [false, ''],
])('a stale pttId shows in health until speech is heard, with consent %s', async (voice, faults) => {
  const { desk } = await openSite({ operators: [{ id: 'op-17', voice }] });
  desk.tick('05 02:00');
  for (const event of idleEvents(keyed(130, 1, 9))) desk.audio(event);
  desk.run('05 02:01', '05 02:03');
  expect(desk.on('health').at(-1)).toMatchObject({ faults, detail: expect.stringContaining(voice ? 'PTT id 9' : '') });
  desk.speak('05 02:03', SPEECH);
  desk.tick('05 02:04');
  expect(desk.on('health').at(-1).faults).toBe('');
});
