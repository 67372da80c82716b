import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { type CommandSourceOptions, commandSource } from '../../../src/streams/sources/command.js';
import { signal, tone } from '../../audio/support.js';
import { REPOSITORY, scratchFolder } from '../../support/folders.js';
import { eventually, isRunning, listen } from './support.js';

const FORMAT = { encoding: 'f32le', sampleRateHz: 16_000, channels: 1, channel: 0, noDataAfterMs: 10_000 } as const;

const run = (command: string[], options: Partial<CommandSourceOptions> = {}) =>
  listen(commandSource({ command, cwd: scratchFolder(), ...FORMAT, ...options }));

const pidsIn = (cwd: string) => readFileSync(join(cwd, 'pids'), 'utf8').trim().split(/\s+/).map(Number);

test('an unthrottled command is paced at real time, and loses nothing when it exits early', async () => {
  const audio = signal(16_000, 1.5, tone(440));
  const beganMs = Date.now();
  const feed = run(['cat', 'audio'], {
    cwd: scratchFolder({ audio: new Uint8Array(audio.buffer) }),
    noDataAfterMs: 800,
  });
  await feed.untilFaults(1);
  expect(Date.now() - beganMs).toBeGreaterThan(1350);
  expect(feed.samples()).toEqual(audio);
  expect(feed.faults()[0]).toContain('cat exited with code 0');

  const [first, ...later] = feed.chunks();
  expect(first!.afterGap).toBe(true);
  expect(first!.startMs).toBeGreaterThanOrEqual(beganMs - 130);
  let samples = first!.samples.length;
  for (const chunk of later) {
    expect(chunk).toMatchObject({ afterGap: false, startMs: first!.startMs + samples / 16 });
    samples += chunk.samples.length;
  }
});

test('a live command at another rate is a fault that gives the rate, and stays one after its restart', async () => {
  const at48k = `let sent = 0;
    const began = performance.now();
    setInterval(() => {
      const due = 48 * Math.floor(performance.now() - began);
      process.stdout.write(Buffer.alloc(4 * (due - sent)));
      sent = due;
    }, 20);`;
  const cwd = scratchFolder();
  const feed = run(['sh', '-c', 'echo $$ >> pids; exec "$0" -e "$1"', process.execPath, at48k], { cwd });
  await feed.untilFaults(1);
  expect(feed.faults()[0]).toMatch(/delivers about (4[6-9]|50)000 samples a second, not 16000.*Set sampleRate/);
  await eventually(() => expect(pidsIn(cwd)).toHaveLength(2));
  await sleep(700);
  expect(feed.events.at(-1).kind).toBe('fault');
});

test('an endless writer is held back by the pipe', async () => {
  const cwd = scratchFolder();
  const feed = run(['sh', '-c', 'head -c 8000000 /dev/zero; echo $$ > pids'], { cwd });
  await feed.untilSamples(8000);
  expect(() => pidsIn(cwd)).toThrow('ENOENT');
});

test('the chosen channel is resampled to its last sample', async () => {
  const audio = Buffer.from('ff80'.repeat(800), 'hex');
  const feed = run(['cat', 'audio'], {
    cwd: scratchFolder({ audio }),
    encoding: 'mulaw',
    sampleRateHz: 8000,
    channels: 2,
    channel: 1,
  });
  await feed.untilFaults(1);
  expect(feed.samples()).toHaveLength(1600);
  expect(feed.samples()[800]).toBeCloseTo(32124 / 32768, 5);
});

test('an exit is a fault with the last of stderr and no password, then audio resumes after a gap', async () => {
  const feed = run(['sh', '-c', 'head -c 640 /dev/zero; echo "rtsp://me:secret@radio refused" >&2; exit 3']);
  await feed.untilRuns(2);
  expect(feed.events.slice(0, 3).map(({ kind }) => kind)).toEqual(['audio', 'fault', 'audio']);
  expect(feed.faults()[0]).toContain('exited with code 3, saying "rtsp://radio refused". Run it');
});

test.each([
  ['a missing program', ['midwatch-absent'], {}, /midwatch-absent cannot start: the program was not found/],
  ['a missing folder', ['cat'], { cwd: '/midwatch-absent' }, /folder \/midwatch-absent does not exist/],
  ['a missing channel', ['cat'], { channel: 1 }, /no channel 1/],
  ['a closed output', ['sh', '-c', 'exec sleep 30 >&-'], {}, /closed its output/],
])('%s is a fault, and the source goes on', async (_, command, options, message) => {
  const feed = run(command, options);
  await feed.untilFaults(1);
  expect(feed.faults()[0]).toMatch(message);
  expect(feed.subscription.closed).toBe(false);
});

test('a silent command is ended and started again', async () => {
  const cwd = scratchFolder();
  const feed = run(['sh', '-c', 'echo $$ >> pids; exec sleep 30'], { cwd, noDataAfterMs: 300 });
  await eventually(() => expect(pidsIn(cwd)).toHaveLength(2));
  expect(feed.faults()[0]).toContain('gave no audio for 0.3 s');
  expect(isRunning(pidsIn(cwd)[0]!)).toBe(false);
});

const STUBBORN = 'trap "" TERM; sleep 30 & a=$!; setsid sleep 30 & echo $$ $a $! > pids; head -c 640 /dev/zero;';

test.each([
  ['ignores SIGTERM', `${STUBBORN} wait`],
  ['is stopped', `${STUBBORN} kill -STOP $$`],
  ['has left an orphan', 'sleep 30 & echo $! > pids; head -c 640 /dev/zero'],
])('unsubscribing leaves no process of a command that %s', async (_, script) => {
  const cwd = scratchFolder();
  const feed = run(['sh', '-c', script], { cwd });
  await feed.untilSamples(1);
  expect(pidsIn(cwd).every(isRunning)).toBe(true);
  feed.subscription.unsubscribe();
  await eventually(() => expect(pidsIn(cwd).filter(isRunning)).toEqual([]));
});

test.each(['feed.unsubscribe()', 'process.exit()'])('after %s Node ends, and leaves no process', async (ending) => {
  const cwd = scratchFolder();
  const options = { ...FORMAT, command: ['sh', '-c', `${STUBBORN} wait`], cwd, noDataAfterMs: 600_000 };
  const script = `
    import { commandSource } from './dist/streams/sources/command.js';
    const feed = commandSource(${JSON.stringify(options)}).subscribe(() => setTimeout(() => ${ending}, 50));`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    cwd: REPOSITORY,
    timeout: 20_000,
  });
  await eventually(() => expect(pidsIn(cwd).filter(isRunning)).toEqual([]));
});
