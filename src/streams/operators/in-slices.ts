import { type MonoTypeOperatorFunction, Observable } from 'rxjs';

const SLICE_MS = 2;

/**
 * For a clock that many consoles share, and that never ends. Its subscribers get each value in turn, a few
 * milliseconds' work at a time, so that packets, embeddings and messages need not wait for the whole room.
 */
export const inSlices =
  <Value>(): MonoTypeOperatorFunction<Value> =>
  (values$) => {
    const waiting: (() => void)[] = [];
    function workOneSlice(): void {
      const endMs = performance.now() + SLICE_MS;
      // Each stays in the queue while it runs, so that what it adds starts no second round of slices.
      do {
        waiting[0]?.();
        waiting.shift();
      } while (waiting.length > 0 && performance.now() < endMs);
      if (waiting.length > 0) setImmediate(workOneSlice);
    }
    return new Observable((subscriber) =>
      values$.subscribe((value) => {
        if (waiting.push(() => subscriber.next(value)) === 1) setImmediate(workOneSlice);
      }),
    );
  };
