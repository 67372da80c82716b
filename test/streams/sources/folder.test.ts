import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FolderWatch } from '../../../src/audio/calls/folder-watch.js';
import { latestStretch } from '../../../src/audio/calls/stretches.js';
import { CallStore } from '../../../src/store/call-store.js';
import { Database } from '../../../src/store/database.js';
import { type FolderSourceOptions, folderSource } from '../../../src/streams/sources/folder.js';
import { chunk, joined, signal, tone, wav } from '../../audio/support.js';
import { scratchFolder } from '../../support/folders.js';
import { eventually, listen } from './support.js';

const HOUR = 3_600_000;
// Never on the stroke of an hour, which marks an hourly file.
const BASE_MS = Math.floor(Date.now() / 60_000) * 60_000 - HOUR + 7000;
const stamp = (minute: number) => new Date(BASE_MS + 60_000 * minute).toISOString().replace(/\D/g, '').slice(0, 14);
const call = (hz: number, seconds = 0.5, options = {}) => wav(signal(16_000, seconds, tone(hz)), options);

function watch(path: string, options: Partial<FolderSourceOptions> = {}, stateDir = scratchFolder()) {
  const database = Database.open(stateDir);
  const defaults = { channel: 0, timezone: 'UTC', maxAge: 12 * HOUR, settleFor: 40, noDataAfter: HOUR };
  const feed = listen(
    folderSource({ path, ...defaults, store: new CallStore(database, 'desk-1'), settled: async () => {}, ...options }),
  );
  feed.subscription.add(() => database.close());
  onTestFinished(() => feed.subscription.unsubscribe());
  return {
    ...feed,
    minutes: () => feed.chunks().flatMap(({ afterGap, startMs }) => (afterGap ? (startMs - BASE_MS) / 60_000 : [])),
    /** Waits for enough polls that anything settled has been played. */
    async rest() {
      const idles = () => feed.events.filter(({ kind }) => kind === 'idle').length;
      const seen = idles();
      await eventually(() => expect(idles()).toBeGreaterThan(seen + 12));
    },
  };
}

test("this console's recent calls play in order, each at its own time, and are left as they were", async () => {
  const bext = Buffer.alloc(602);
  bext.write(new Date(BASE_MS + 120_000).toISOString().replace('T', '').slice(0, 18), 320);
  const path = scratchFolder({
    [`a_desk1_${stamp(4)}.WAV`]: call(400),
    'b_desk1_.wav': call(300, 0.5, { before: [chunk('bext', bext)] }),
    'c_desk1_.wav': call(200),
    [`d_desk10_${stamp(5)}.wav`]: call(500),
    [`e_desk1_${stamp(-720)}.wav`]: call(600),
    [`f_desk1_${stamp(6)}.wav.part`]: call(700),
    [`f_desk1_${stamp(6)}.json`]: '{}',
  });
  mkdirSync(join(path, 'day'));
  writeFileSync(join(path, 'day', `g_DESK1_${stamp(1)}.wav`), call(800));
  const plain = join(path, 'c_desk1_.wav');
  utimesSync(plain, new Date(), new Date(BASE_MS + 180_500));
  const { ctimeMs } = statSync(plain);

  const feed = watch(path, { match: '*_desk1_*' });
  await feed.untilRuns(4);
  await feed.rest();
  expect(feed.minutes()).toEqual([1, 2, 3, 4]);
  expect(feed.faults()).toEqual([]);
  expect([statSync(plain).ctimeMs, readFileSync(plain)]).toEqual([ctimeMs, call(200)]);
});

test('no call is scored twice after a restart, a rename or a copy, but the same sound at another time is', async () => {
  const path = scratchFolder({ [`${stamp(1)}.wav`]: call(200), 'plain.wav': call(300) });
  const stateDir = scratchFolder();
  const first = watch(path, {}, stateDir);
  await first.untilRuns(2);
  await first.rest();
  first.subscription.unsubscribe();

  renameSync(join(path, `${stamp(1)}.wav`), join(path, `${stamp(2)}.wav`));
  copyFileSync(join(path, `${stamp(2)}.wav`), join(path, 'backup.wav'));
  copyFileSync(join(path, 'plain.wav'), join(path, 'plain copy.wav'));
  writeFileSync(join(path, `${stamp(3)}.wav`), call(200));
  const second = watch(path, {}, stateDir);
  await second.untilRuns(1);
  await second.rest();
  expect(second.minutes()).toEqual([3]);
});

test('a half-copied file waits, and one that grows later gives only what is new', async () => {
  const [whole, streamed] = [call(200, 1), call(300, 1, { declaredBytes: 2 ** 32 - 1 })];
  const path = scratchFolder({
    [`${stamp(1)}.wav`]: whole.subarray(0, 32_044),
    [`${stamp(2)}.wav`]: streamed.subarray(0, 32_044),
  });
  const feed = watch(path, { settleFor: 400 });
  await feed.untilRuns(1);
  expect(feed.minutes()).toEqual([2]);
  appendFileSync(join(path, `${stamp(1)}.wav`), whole.subarray(32_044));
  appendFileSync(join(path, `${stamp(2)}.wav`), streamed.subarray(32_044));
  await feed.untilRuns(3);
  expect(feed.minutes().sort()).toEqual([1, 2, 2 + 0.5 / 60]);
  expect([feed.samples().length, feed.faults()]).toEqual([32_000, []]);
});

test('among many calls that have been heard, the latest and the oldest are both taken up when they grow', async () => {
  const path = scratchFolder();
  const nameOf = (index: number) => `call-${index}.wav`;
  for (let index = 0; index < 200; index++) {
    writeFileSync(join(path, nameOf(index)), 'heard');
    utimesSync(join(path, nameOf(index)), 1e9 + index, 1e9 + index);
  }
  const folder = new FolderWatch({ path, hasSideFiles: false, isOld: () => false });
  let nowMs = 0;
  const scan = async () => {
    nowMs += 2000;
    const files = await folder.scan(nowMs, new AbortController().signal);
    for (const file of files) file.state = 'done';
    return files.map(({ name }) => name);
  };
  expect([(await scan()).length, await scan()]).toEqual([200, []]);
  for (const index of [0, 199]) appendFileSync(join(path, nameOf(index)), ' and more');
  expect(await scan()).toEqual([nameOf(199)]);
  expect([await scan(), await scan(), await scan(), await scan()].flat()).toEqual([nameOf(0)]);
});

test('a backlog goes a second at a time as the pipeline allows, and a restart takes up where it stopped', async () => {
  const [path, stateDir] = [scratchFolder({ [`${stamp(1)}.wav`]: call(200, 3) }), scratchFolder()];
  let catchUp = () => {};
  const first = watch(path, { settled: () => new Promise((resolve) => (catchUp = resolve)) }, stateDir);
  await first.untilSamples(1);
  await sleep(100);
  const heard = first.samples().length;
  expect(heard).toBeLessThanOrEqual(16_000);
  first.subscription.unsubscribe();
  catchUp();

  const second = watch(path, {}, stateDir);
  await second.untilRuns(1);
  await second.rest();
  expect(second.samples()).toEqual(signal(16_000, 3, tone(200)).subarray(heard));
});

test.each([
  [`${stamp(1)}.wav`, call(200).subarray(0, 30), 'is truncated'],
  [`${stamp(1)}.wav`, call(200).subarray(0, 9000), 'is truncated at'],
  [`${stamp(300)}.wav`, call(200), 'in the future'],
  ['01-02-2097_14-15-00.wav', call(200), 'ambiguous'],
])('a bad file is a fault, and the next call plays (%#)', async (name, bytes, cause) => {
  const path = scratchFolder({ [name]: bytes });
  const feed = watch(path);
  await feed.untilFaults(2);
  expect(feed.faults()[1]).toContain(cause);
  writeFileSync(join(path, `${stamp(2)}.wav`), call(300));
  await feed.rest();
  expect(feed.minutes().at(-1)).toBe(2);
});

test('a share that vanishes is a fault until it is back, and nothing is repeated', async () => {
  const path = join(scratchFolder(), 'share');
  mkdirSync(path);
  writeFileSync(join(path, `${stamp(1)}.wav`), call(200));
  const feed = watch(path);
  await feed.untilRuns(1);
  await feed.rest();
  renameSync(path, `${path}-away`);
  await feed.untilFaults(1);
  expect(feed.faults()[0]).toMatch(/cannot be read: no such file.*mounted/);
  writeFileSync(join(`${path}-away`, `${stamp(2)}.wav`), call(300));
  renameSync(`${path}-away`, path);
  await feed.rest();
  expect(feed.minutes()).toEqual([1, 2]);
});

test('a folder that gets no calls does not look healthy for ever', async () => {
  const feed = watch(scratchFolder(), { noDataAfter: 200 });
  await feed.untilFaults(1);
  expect(feed.faults()[0]).toContain('No call has arrived');
});

describe('a call in two formats', () => {
  const fixture = (format: string) => readFileSync(new URL(`../../audio/fixtures/tones.${format}`, import.meta.url));
  const original = call(200, 1);

  test.each([
    ['beside it', `${stamp(1)}.wav`, `${stamp(1)}.mp3`],
    ['with no time in its name', 'call 7.wav', 'Call 7.wav.mp3'],
    ['under another name, in another folder', `desk_${stamp(1)}.wav`, `lossy/${stamp(1)}_16k.mp3`],
    ['before its cleaning', `${stamp(1)}.wav`, `${stamp(1)}.raw.wav`],
  ])('is scored once when the copy comes %s, after a restart and without the original', async (_, name, copy) => {
    const [path, stateDir] = [scratchFolder({ [name]: original }), scratchFolder()];
    utimesSync(join(path, name), new Date(), new Date(BASE_MS + 61_000));
    const first = watch(path, {}, stateDir);
    await first.untilRuns(1);
    await first.rest();
    first.subscription.unsubscribe();

    rmSync(join(path, name));
    mkdirSync(join(path, 'lossy'));
    // Without its summary frame the MP3 is a little longer, as lossy copies are.
    writeFileSync(join(path, copy), fixture('mp3').subarray(-288 * 30));
    const second = watch(path, {}, stateDir);
    await second.rest();
    expect([second.chunks(), second.faults()]).toEqual([[], []]);
  });

  test('is heard from the better one, while other calls of that second or that name are heard too', async () => {
    const path = scratchFolder({
      [`${stamp(1)}.opus`]: fixture('opus'),
      [`${stamp(1)}.wav`]: original,
      [`${stamp(2)}_a.wav`]: call(300, 1),
      [`${stamp(2)}_b.wav`]: call(400, 1),
      [`${stamp(3)}_a.wav`]: call(500, 0.2),
      [`${stamp(3)}_b.flac`]: fixture('flac'),
    });
    const feed = watch(path);
    await feed.untilRuns(5);
    await feed.rest();
    expect(feed.minutes()).toEqual([1, 2, 2, 3, 3]);
    expect(feed.samples().subarray(0, 16_000)).toEqual(signal(16_000, 1, tone(200)));
  });
});

describe('a file that a recorder adds each transmission to', () => {
  const nameAt = (timeMs: number) => `${new Date(timeMs).toISOString().replace(/\D/g, '').slice(0, 14)}.wav`;
  const startOf = (periodMs: number) => (Math.floor(Date.now() / periodMs) - 1) * periodMs;

  /** Writes beside the file and renames, so that the audio and its time arrive together. */
  function grow(path: string, seconds: number, writtenMs: number) {
    writeFileSync(`${path}.part`, call(200, seconds));
    utimesSync(`${path}.part`, new Date(), new Date(writtenMs));
    renameSync(`${path}.part`, path);
  }

  test.each([
    ['hour', HOUR, 12 * HOUR],
    ['day', 24 * HOUR, 24 * HOUR],
  ])('has the speech of its %s dated when it was spoken, through a restart', async (_, periodMs, maxAge) => {
    const [path, stateDir, startMs] = [scratchFolder(), scratchFolder(), startOf(periodMs)];
    const spokenMs = [0.2, 0.5, 0.9].map((share) => startMs + share * periodMs);
    const heardMs = [];
    for (const [index, timeMs] of spokenMs.entries()) {
      grow(join(path, nameAt(startMs)), index + 1, timeMs + 1000);
      const feed = watch(path, { maxAge }, stateDir);
      await feed.untilSamples(16_000);
      await feed.rest();
      feed.subscription.unsubscribe();
      expect(feed.samples()).toHaveLength(16_000);
      heardMs.push(feed.chunks()[0].startMs);
    }
    expect(heardMs).toEqual(spokenMs);
  });

  test('is dated so too when it is named for its first transmission', async () => {
    const path = scratchFolder();
    grow(join(path, `${stamp(1)}.wav`), 1, BASE_MS + 61_000);
    const feed = watch(path);
    await feed.untilRuns(1);
    grow(join(path, `${stamp(1)}.wav`), 2, BASE_MS + 40 * 60_000 + 1000);
    await feed.untilRuns(2);
    expect(feed.minutes()).toEqual([1, 40]);
  });

  test('gives only its last two minutes when the rest may be from any hour', () => {
    const file = { startMs: 0, lengthMs: 30 * 60_000, modifiedMs: 20 * HOUR, periodMs: 24 * HOUR };
    expect(latestStretch(file, undefined)).toMatchObject({ fromMs: 28 * 60_000, originMs: 19.5 * HOUR });
  });
});

describe('side files', () => {
  const radios = new Map([
    [700, {}],
    [717, { operator: 'op-17' }],
  ]);
  const BASE_S = BASE_MS / 1000;
  const side = (...sources: [src: unknown, seconds: number, pos: unknown][]) =>
    JSON.stringify({
      talkgroup: 9131,
      srcList: sources.map(([src, seconds, pos]) => ({ src, time: BASE_S + seconds, pos, tag: '' })),
    });

  test("give only the listed radios' stretches, each at its own time, and once", async () => {
    const files = {
      'call_1.wav': call(200, 5),
      'call_1.raw.wav': call(201, 4.9),
      'call_1.json': side([9001, 0, 0], [717, 30, 1], [-1, 31, 2], ['700', 60, '3.00'], [700, 90, 4]),
      'call_2.wav': 'not even opened',
      'call_2.json': `\ufeff${side([9001, 120, 0])}`,
    };
    const feed = watch(scratchFolder(files), { radios });
    await feed.untilRuns(3);
    await feed.rest();
    const runs = feed.chunks().filter(({ afterGap }) => afterGap);
    expect(runs.map(({ startMs, operator }) => [startMs - BASE_MS, operator])).toEqual([
      [30_100, 'op-17'],
      [60_100, undefined],
      [90_000, undefined],
    ]);
    const whole = signal(16_000, 5, tone(200));
    expect(feed.samples()).toEqual(joined([whole.subarray(17_600, 30_400), whole.subarray(49_600)]));
    expect(feed.faults()).toEqual([]);
  });

  test('are waited for, without a fault', async () => {
    const path = scratchFolder({ 'call.wav': call(200) });
    const feed = watch(path, { radios, settleFor: 400 });
    await eventually(() => expect(feed.events.length).toBeGreaterThan(3));
    writeFileSync(join(path, 'call.json'), side([717, 60, 0]));
    await feed.untilRuns(1);
    expect([feed.minutes(), feed.faults()]).toEqual([[1], []]);
  });

  test.each([
    [undefined, 'cannot be read: no such file'],
    ['', 'is damaged'],
    [side([717, 60, 0]).slice(0, -9), 'is damaged'],
    ['{"talkgroup": 9131}', 'is damaged'],
    [side([717, 60, null]), 'is damaged'],
    [side([717, 60, 0.4], [9001, 61, 0.1]), 'is damaged'],
    [side([717, 60, 0], [9001, 90, 20]), 'shorter than its side file says'],
    [side([717, 9000, 0]), 'in the future, by its side file'],
  ])('that are missing or damaged are a fault, and the call waits for a sound one (%#)', async (json, cause) => {
    const path = scratchFolder({ 'call.wav': call(200), ...(json === undefined ? {} : { 'call.json': json }) });
    const feed = watch(path, { radios });
    await feed.untilFaults(1);
    expect([feed.faults()[0], feed.chunks()]).toEqual([expect.stringContaining(cause), []]);
    writeFileSync(join(path, 'call.json'), side([717, 60, 0]));
    await feed.untilRuns(1);
    expect(feed.minutes()).toEqual([1]);
  });

  test("that only ever name others' radios do not look healthy for ever", async () => {
    const path = scratchFolder({ 'call.wav': call(200), 'call.json': side([9001, 60, 0]) });
    const feed = watch(path, { radios, noDataAfter: 200 });
    await feed.untilFaults(1);
    expect(feed.faults()[0]).toMatch(/No call from a listed radio.*radioIds/);
  });
});
