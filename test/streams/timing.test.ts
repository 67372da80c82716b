import { setImmediate } from 'node:timers/promises';
import { Subject, take } from 'rxjs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { wallClock } from '../../src/streams/clocks.js';
import { inSlices } from '../../src/streams/operators/in-slices.js';
import { startInOrder } from '../../src/streams/operators/start-in-order.js';
import { marbles } from '../support/marbles.js';

it('ticks at once and then as each second turns, and knows that 1970 is no real time', () => {
  marbles(({ expectObservable }) => {
    const tick = (timeMs: number) => ({ timeMs, clockUnset: true });
    expectObservable(wallClock().pipe(take(3)), '400ms ^').toBe('400ms a 599ms b 999ms (c|)', {
      a: tick(0),
      b: tick(1000),
      c: tick(2000),
    });
  });
});

it('starts every job on arrival but gives the results in order', () => {
  marbles(({ cold, expectObservable, flush }) => {
    const started = [];
    const start = (name: string) => {
      started.push([name, source$.scheduler.frame]);
      return cold(name === 'a' ? '-----(x|)' : '(y|)');
    };
    const source$ = cold('a-b|');
    expectObservable(source$.pipe(startInOrder(start))).toBe('-----(xy|)');
    flush();
    expect(started).toEqual([
      ['a', 0],
      ['b', 2],
    ]);
  });
});

it("lets other work run between slow consoles' ticks, and gives one that is behind only the latest", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const ticks$ = new Subject<number>();
  const sliced$ = ticks$.pipe(inSlices());
  const seen = [];
  for (const console of 'abc') {
    sliced$.subscribe((tick) => {
      seen.push(`${console}${tick}`);
      vi.advanceTimersByTime(5);
    });
  }
  ticks$.next(1);
  await setImmediate();
  expect(seen).toEqual(['a1']);
  ticks$.next(2);
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  expect(seen).toEqual(['a1', 'b2', 'c2', 'a2']);
});

it('serves urgent work first, yet leaves routine work a sixth of the time', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const clock$ = new Subject<void>();
  let seen = '';
  for (const letter of `RRR${'u'.repeat(12)}`) {
    clock$.pipe(inSlices(letter === 'u' ? 'urgent' : 'routine')).subscribe(() => {
      seen += letter;
      vi.advanceTimersByTime(2);
    });
  }
  clock$.next();
  for (let turn = 0; turn < 15; turn++) await setImmediate();
  expect(seen).toBe('uuuuuRuuuuuRuuR');
});
