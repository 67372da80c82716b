import { type MonoTypeOperatorFunction, Observable } from 'rxjs';

const SLICE_MS = 2;
/** While urgent work waits, the routine kind still gets this much for each of its milliseconds, so that it never stops. */
const ROUTINE_SHARE = 0.2;

type Job = () => void;

const waiting = { urgent: new Set<Job>(), routine: new Set<Job>() };
let owedToRoutineMs = 0;
let isWorking = false;

function workOneSlice(): void {
  const { urgent, routine } = waiting;
  const isUrgent = urgent.size > 0 && (routine.size === 0 || owedToRoutineMs < SLICE_MS);
  const jobs = isUrgent ? urgent : routine;
  const startMs = performance.now();
  for (const job of jobs) {
    jobs.delete(job);
    job();
    if (performance.now() - startMs >= SLICE_MS) break;
  }
  const tookMs = performance.now() - startMs;
  if (routine.size === 0) owedToRoutineMs = 0;
  else if (urgent.size > 0 || isUrgent) owedToRoutineMs += isUrgent ? ROUTINE_SHARE * tookMs : -tookMs;
  isWorking = urgent.size + routine.size > 0;
  if (isWorking) setImmediate(workOneSlice);
}

/**
 * For a clock that many consoles share, and that never ends. Its subscribers get each value in turn, a few
 * milliseconds' work at a time, so that packets, embeddings and messages need not wait for the whole room. One that is
 * still waiting when the next value comes gets only that. Those of an `urgent` clock go before the rest.
 */
export const inSlices =
  <Value>(kind: keyof typeof waiting = 'routine'): MonoTypeOperatorFunction<Value> =>
  (values$) =>
    new Observable((subscriber) => {
      let latest: Value;
      const job: Job = () => subscriber.next(latest);
      return values$.subscribe((value) => {
        latest = value;
        waiting[kind].add(job);
        if (!isWorking) setImmediate(workOneSlice);
        isWorking = true;
      });
    });
