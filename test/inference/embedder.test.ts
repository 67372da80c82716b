import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { filter, firstValueFrom } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { modelPaths } from '../../src/inference/catalogue.js';
import { Embedder, type EmbedderStatus } from '../../src/inference/embedder.js';
import REFERENCE from '../../testkit/reference/fixtures/small.json' with { type: 'json' };
import { SIGNALS } from '../../testkit/reference/signals.mjs';
import { smallModel, smallWeights } from '../../testkit/reference/small-model.mjs';
import { largestDifference } from '../../testkit/reference/vectors.mjs';
import { scratchFolder } from '../support/folders.js';
import { installSmall, MODEL } from './support.js';

/** An embedder, with the processes it starts and the states it reports. Its timers move only when told to. */
function watched(modelFolder: string, { queueLimit = 8, model = MODEL } = {}) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const children: ChildProcess[] = [];
  const onChild = (event: unknown) => children.push((event as { process: ChildProcess }).process);
  subscribe('child_process', onChild);
  const embedder = new Embedder({ modelFolder, queueLimit, model });
  const states: string[] = [];
  embedder.status$.subscribe(({ state }) => states.push(state));
  onTestFinished(async () => {
    await embedder.stop();
    unsubscribe('child_process', onChild);
    vi.useRealTimers();
  });
  const until = (state: EmbedderStatus['state']) =>
    firstValueFrom(embedder.status$.pipe(filter((status) => status.state === state)));
  const kill = (signal: NodeJS.Signals) => {
    const child = children.at(-1)!;
    child.kill(signal);
    return once(child, 'exit');
  };
  return { embedder, children, states, until, kill };
}

async function ready() {
  const watch = watched(await installSmall());
  watch.embedder.start();
  await watch.until('ready');
  return watch;
}

const outcomes = (results) => results.map((result) => (typeof result === 'string' ? result : 'embedded')).join();
const hasEnded = (child: ChildProcess) => child.exitCode !== null || child.signalCode !== null;

test('windows sent while it starts wait, and each gets its own embedding', async () => {
  const { embedder, children, states } = watched(await installSmall());
  expect(children).toEqual([]);
  embedder.start();
  const names = Object.keys(SIGNALS);
  const results = await Promise.all(names.map((name) => embedder.embed(SIGNALS[name])));
  for (const [index, name] of names.entries()) {
    expect(results[index]).toBeInstanceOf(Float32Array);
    expect(largestDifference(results[index], REFERENCE[name])).toBeLessThan(1e-4);
  }
  expect(await embedder.embed(new Float32Array(100))).toBe('unavailable');
  expect(states).toEqual(['starting', 'ready']);
});

test('a full queue drops its oldest waiting window, not the one being worked on', async () => {
  const { embedder, until } = watched(await installSmall(), { queueLimit: 2 });
  embedder.start();
  await until('ready');
  const results = await Promise.all(Array.from({ length: 5 }, () => embedder.embed(SIGNALS.vowels)));
  expect(outcomes(results)).toBe('embedded,dropped,dropped,embedded,embedded');
});

test.each([
  [64, 'embedded,dropped,embedded'],
  [Infinity, 'embedded,embedded,embedded'],
])('with a queue of %d, windows around a stall of 11 s are %s', async (queueLimit, outcome) => {
  const { embedder, until } = watched(await installSmall(), { queueLimit });
  embedder.start();
  await until('ready');
  const early = [embedder.embed(SIGNALS.vowels), embedder.embed(SIGNALS.vowels)];
  vi.advanceTimersByTime(11_000);
  expect(outcomes(await Promise.all([...early, embedder.embed(SIGNALS.vowels)]))).toBe(outcome);
});

test('a console that floods the queue does not cost another its window', async () => {
  const { embedder, until } = watched(await installSmall(), { queueLimit: 2 });
  embedder.start();
  await until('ready');
  const sent = [...'abaaa'].map((console) => embedder.embed(SIGNALS.vowels, { console, speaker: '' }));
  expect(outcomes(await Promise.all(sent))).toBe('embedded,embedded,dropped,dropped,embedded');
});

test('a missing model is reported once with its remedy, and picked up when it is installed', async () => {
  const folder = scratchFolder();
  const { embedder, children, states, until } = watched(folder);
  const early = embedder.embed(SIGNALS.vowels);
  embedder.start();
  expect(await until('missing')).toMatchObject({ message: expect.stringContaining('midwatch models download') });
  expect([await early, await embedder.embed(SIGNALS.vowels)]).toEqual(['unavailable', 'unavailable']);
  vi.advanceTimersByTime(60_000);
  expect(children).toEqual([]);

  await installSmall({ folder });
  vi.advanceTimersByTime(2000);
  await until('ready');
  expect(states).toEqual(['starting', 'missing', 'ready']);
});

test('a damaged graph is refused at load, and used once it is mended', async () => {
  const folder = await installSmall();
  appendFileSync(modelPaths(folder, MODEL).graph, 'x');
  const { embedder, until } = watched(folder);
  embedder.start();
  expect(await until('failed')).toMatchObject({ message: expect.stringMatching(/is damaged.*models download/) });
  await installSmall({ folder });
  vi.advanceTimersByTime(1000);
  await until('ready');
  expect(await embedder.embed(SIGNALS.vowels)).toHaveLength(32);
});

test('a model that gives NaN fails, and passes nothing on', async () => {
  const weights = smallWeights((name, values) => name === 'encoder.layer_norm.bias' && values.fill(Number.NaN));
  const model = smallModel(weights);
  const { embedder, until } = watched(await installSmall({ weights, model }), { model });
  embedder.start();
  expect(await embedder.embed(SIGNALS.vowels)).toBe('unavailable');
  expect(await until('failed')).toMatchObject({ message: expect.stringContaining('no finite embedding') });
});

test.each(['SIGKILL', 'SIGTERM'] as const)(
  'a process ended by %s is a fault until its successor is ready',
  async (signal) => {
    const { embedder, states, until, kill } = await ready();
    const before = await embedder.embed(SIGNALS.vowels);
    const exit = kill(signal);
    const open = [embedder.embed(SIGNALS.vowels), embedder.embed(SIGNALS.vowels)];
    await exit;
    vi.advanceTimersByTime(1500);
    expect(await Promise.all(open)).toEqual(['unavailable', 'unavailable']);
    expect(await until('failed')).toMatchObject({ message: expect.stringContaining(signal) });
    await until('ready');
    expect(await embedder.embed(SIGNALS.vowels)).toEqual(before);
    expect(states).toEqual(['starting', 'ready', 'failed', 'ready']);
  },
);

test('restarts slow down to one in 30 s, and are quick again after a good minute', async () => {
  const { until, kill } = await ready();
  const secondsToRestart = async () => {
    await kill('SIGKILL');
    const killedAtMs = performance.now();
    vi.advanceTimersToNextTimer();
    return (performance.now() - killedAtMs) / 1000;
  };
  for (const seconds of [1, 2, 4, 8, 16, 30, 30]) expect(await secondsToRestart()).toBe(seconds);
  await until('ready');
  vi.advanceTimersByTime(61_000);
  expect(await secondsToRestart()).toBe(1);
});

test('a process that hangs is killed and replaced, and an idle one is left alone', async () => {
  const { embedder, children, states, until } = await ready();
  await embedder.embed(SIGNALS.vowels);
  vi.advanceTimersByTime(290_000);
  children[0]!.kill('SIGSTOP');
  const result = embedder.embed(SIGNALS.vowels);
  vi.advanceTimersByTime(29_000);
  expect(states).toEqual(['starting', 'ready']);
  vi.advanceTimersByTime(2000);
  expect(await result).toBe('unavailable');
  expect(await until('failed')).toMatchObject({ message: expect.stringContaining('no answer for 30 s') });
  await until('ready');
  expect(children.map(hasEnded)).toEqual([true, false]);
});

test('after five quiet minutes the process ends, and the next windows get the same from a new one, with no fault', async () => {
  const { embedder, children, states } = await ready();
  const before = await embedder.embed(SIGNALS.vowels);
  vi.advanceTimersByTime(300_000);
  await once(children[0]!, 'exit');
  vi.advanceTimersByTime(3_600_000);
  expect(await Promise.all([embedder.embed(SIGNALS.vowels), embedder.embed(SIGNALS.vowels)])).toEqual([before, before]);
  expect([states, children.map(hasEnded)]).toEqual([
    ['starting', 'ready'],
    [true, false],
  ]);
});

test('a signal that reaches the process just before the stop is no fault', async () => {
  const { embedder, states, kill } = await ready();
  await kill('SIGTERM');
  await embedder.stop();
  expect(vi.getTimerCount()).toBe(0);
  expect(states).toEqual(['starting', 'ready']);
});

test.each(['starting', 'ready', 'failed'] as const)(
  'a stop while %s leaves no process, timer or open window',
  async (state) => {
    const { embedder, children, until, kill } = watched(await installSmall());
    embedder.start();
    if (state === 'failed') await kill('SIGKILL');
    await until(state);
    const open = embedder.embed(SIGNALS.vowels);
    await embedder.stop();
    expect([await open, await embedder.embed(SIGNALS.vowels)]).toEqual(['unavailable', 'unavailable']);
    expect(children.map(hasEnded)).toEqual([true]);
    expect(vi.getTimerCount()).toBe(0);
  },
);

/** An agent in its own process group. The inference process shares its stderr, so 'close' means that both have ended. */
async function spawnAgent(script: string) {
  const options = { modelFolder: await installSmall(), queueLimit: 1, model: MODEL };
  const source = `
    import { Embedder } from '${new URL('../../dist/inference/embedder.js', import.meta.url)}';
    const embedder = new Embedder(${JSON.stringify(options)});
    embedder.start();
    ${script}`;
  const agent = spawn(process.execPath, ['--input-type=module', '-e', source], { detached: true });
  onTestFinished(() => void agent.kill('SIGKILL'));
  let output = '';
  for (const stream of [agent.stdout, agent.stderr]) stream.on('data', (chunk) => (output += chunk));
  return { agent, ended: once(agent, 'close').then(() => output) };
}

test.each([
  ['starts', ''],
  ['is idle', 'await embedder.embed(new Float32Array(48000));'],
  ['is working', 'await embedder.embed(new Float32Array(48000)); embedder.embed(new Float32Array(48000));'],
])('the process ends quietly when its parent is killed while it %s', async (_, script) => {
  const { agent, ended } = await spawnAgent(`${script} process.kill(process.pid, 'SIGKILL');`);
  expect(await ended).toBe('');
  expect(agent.signalCode).toBe('SIGKILL');
});

test('Ctrl-C on the process group leaves the embedder working until it is stopped', async () => {
  const { agent, ended } = await spawnAgent(`
    await embedder.embed(new Float32Array(48000));
    process.on('SIGINT', async () => {
      console.log(String((await embedder.embed(new Float32Array(48000))).length));
      await embedder.stop();
    });
    embedder.status$.subscribe(({ state }) => console.log(state));`);
  await once(agent.stdout, 'data');
  process.kill(-agent.pid!, 'SIGINT');
  expect(await ended).toBe('ready\n32\n');
  expect(agent.exitCode).toBe(0);
});
