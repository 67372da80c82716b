import { type MonoTypeOperatorFunction, Observable, type Subscriber } from 'rxjs';

const SLICE_MS = 2;

/**
 * For a clock that many consoles share, and that never ends. Its subscribers get each value in turn, a few
 * milliseconds' work at a time, so that packets, embeddings and messages need not wait for the whole room. One that is
 * still waiting when the next value comes gets only that.
 */
export const inSlices =
  <Value>(): MonoTypeOperatorFunction<Value> =>
  (values$) => {
    const waiting = new Map<Subscriber<Value>, Value>();
    let isWorking = false;
    function workOneSlice(): void {
      const endMs = performance.now() + SLICE_MS;
      for (const [subscriber, value] of waiting) {
        waiting.delete(subscriber);
        subscriber.next(value);
        if (performance.now() >= endMs) break;
      }
      isWorking = waiting.size > 0;
      if (isWorking) setImmediate(workOneSlice);
    }
    return new Observable((subscriber) =>
      values$.subscribe((value) => {
        waiting.set(subscriber, value);
        if (!isWorking) setImmediate(workOneSlice);
        isWorking = true;
      }),
    );
  };
