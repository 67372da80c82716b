import { map } from 'rxjs';
import { it } from 'vitest';
import { cadence } from '../../../src/streams/operators/cadence.js';
import { marbles } from '../../support/marbles.js';

const tick = (seconds: number, changes = {}) => ({
  kind: 'tick',
  timeMs: seconds * 1000,
  basis: { plan: ['roster'], console: ['op-17'], ...changes },
});
/** A digit is a tick at that second. */
const CUES = {
  ...Array.from({ length: 10 }, (_, second) => tick(second)),
  w: { kind: 'window' },
  f: { kind: 'fault' },
  y: { kind: 'command', reply: { accepted: true } },
  n: { kind: 'command', reply: { accepted: false } },
  T: tick(20),
  P: tick(3, { plan: ['new roster'] }),
  A: tick(3, { console: ['op-18'] }),
  F: tick(3, { console: ['op-17', 'feed'] }),
};
const SECONDS = { ...Array.from({ length: 10 }, (_, second) => second), T: 20 };

it.each([
  ['at the first tick and as each 20 s period begins', '1-2-3-T', '1-----T'],
  ['when the clock steps back into another period', 'T-1-2', 'T-1--'],
  ['at once for a window', '1-2-w-3', '1---2--'],
  ['at once for windows that follow an estimate, and again with the next tick', '1-w-w-2-3', '1-1-1-2--'],
  ['only a few times in a tick for a backlog of windows', '1wwwww2-3', '1111--2--'],
  ['with the next tick for a command that follows an estimate', '1-y-2-3', '1---2--'],
  ['with the first tick for a window before it', 'w-1-2', '--1--'],
  ['for a command that was carried out, and no other', '1-2-n-f-y', '1-------2'],
  ['when the plan changes', '1-2-P', '1---3'],
  ['when the people change', '1-2-A', '1---3'],
  ['when a fault begins', '1-2-F', '1---3'],
  ['at the end', '1-2-|', '1---(2|)'],
  ['at the end, unless it has just been', '1-2-w-|', '1---2-|'],
])('makes an estimate due %s', (_when, cues, due) => {
  marbles(({ cold, expectObservable }) => {
    expectObservable(
      cold(cues, CUES).pipe(
        cadence(),
        map(({ timeMs }) => timeMs / 1000),
      ),
    ).toBe(due, SECONDS);
  });
});
