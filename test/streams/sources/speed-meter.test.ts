import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SpeedMeter } from '../../../src/streams/sources/speed-meter.js';

const BYTES_PER_MS = 32;

/** A feed that writes every `everyMs`, each write being held up by `delayMs` without overtaking another. */
function metered(speed: number, everyMs: number, forMs: number, delayMs = (_write: number) => 0) {
  const meter = new SpeedMeter(BYTES_PER_MS, 0);
  for (let write = 0, nowMs = 0; nowMs < forMs; write++) {
    nowMs = Math.max(nowMs, write * everyMs + delayMs(write));
    meter.add(speed * everyMs * BYTES_PER_MS, nowMs);
  }
  return meter;
}

test.each([3, 6, 2, 48 / 44.1, 44.1 / 48, 1 / 2, 1 / 3])('a feed at %f times its rate is found out', (speed) => {
  expect(metered(speed, 125, 5000, (write) => (write * 7) % 20).wrongSpeed / speed).toBeCloseTo(1, 1);
  expect(metered(speed, 125, 3000).isTrusted).toBe(false);
});

test('a feed that keeps time is not blamed for large writes, jitter or a hold-up', () => {
  const holdUp = fc.record({ write: fc.nat(60), forMs: fc.nat(8000) });
  fc.assert(
    fc.property(fc.constantFrom(20, 125, 2000), holdUp, fc.infiniteStream(fc.nat(80)), (everyMs, held, jitter) => {
      const delayMs = (write: number) => jitter.next().value + (write === held.write ? held.forMs : 0);
      expect(metered(1, everyMs, 60_000, delayMs)).toMatchObject({ wrongSpeed: undefined, isTrusted: true });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a program that writes as fast as it can is held back at once, and not blamed', () => {
  expect(metered(500, 4, 20)).toMatchObject({ wrongSpeed: undefined, isOnTrial: false });
});

test('a fast feed is found out though its first read is late', () => {
  expect(metered(6, 125, 8000, (write) => (write === 0 ? 1000 : 0)).wrongSpeed).toBeCloseTo(6, 1);
});
