import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mergeRecords, withConsent, withErasure } from '../../src/messages/record.js';
import { MOST_ENTRIES } from '../../src/messages/record-schema.js';
import { distinctShifts } from '../../src/messages/shared-duty.js';
import { Database } from '../../src/store/database.js';
import { RecordStore } from '../../src/store/records/record-store.js';
import { scratchFolder } from '../support/folders.js';
import { checkIn, DAY, newStore, record } from '../support/records.js';

const time = fc.integer({ min: 1, max: 12 });
const plain = { noNullPrototype: true };
const desk = fc.constantFrom('d1', 'd2');
const few = (fields) => fc.array(fc.record(fields, plain), { maxLength: 3 });
const sharedDuty = {
  signIns: few({ console: desk, startMs: time, endMs: fc.option(time), signedOut: fc.boolean(), joined: fc.boolean() }),
  rosters: few({
    console: desk,
    stampMs: time,
    agent: fc.constantFrom('a', 'b'),
    knownUntilMs: time,
    shifts: few({ startMs: time, endMs: time }).map(distinctShifts),
  }),
  held: few({
    console: desk,
    stampMs: time,
    timeMs: time,
    level: fc.constantFrom('normal', 'high'),
    voiceAdjustment: fc.constantFrom(0, 0.5),
    shortSleep: fc.boolean(),
  }),
  listings: few({
    agent: fc.constantFrom('a', 'b'),
    stampMs: time,
    name: fc.constantFrom('Ann', 'Bo'),
    absences: few({ startMs: time, endMs: time, kind: fc.constant('sick') }),
  }),
};
const records = fc
  .record({
    voiceConsent: fc.option(fc.record({ given: fc.boolean(), timeMs: time }, { noNullPrototype: true })),
    cameraConsent: fc.option(fc.record({ given: fc.boolean(), timeMs: time }, { noNullPrototype: true })),
    erasedAtMs: fc.option(time, { freq: 2 }),
    ...sharedDuty,
    entries: fc.array(
      fc
        .tuple(time, fc.option(fc.record({ by: fc.constantFrom('a', 'b'), atMs: time }, plain)))
        .map(([atMs, undone]) => ({ kind: 'swap-out', id: `${atMs}`, startMs: 2, endMs: 7, by: 'a', atMs, undone })),
      { maxLength: 3 },
    ),
    checkIns: fc.array(
      fc
        .tuple(
          time,
          fc.integer({ min: 1, max: 3 }),
          fc.record(
            { mistakenAtMs: time, earlierSleeps: fc.constant([]) },
            { requiredKeys: [], noNullPrototype: true },
          ),
        )
        .map(([at, kss, more]) => ({ ...checkIn(at, kss), ...more })),
    ),
    observedDuty: fc.array(fc.tuple(time, time).map(([startMs, ms]) => ({ startMs, endMs: startMs + (ms % 3) }))),
  })
  .map((parts) => mergeRecords(record(parts), record(parts)));
const options = { seed: 5, numRuns: 1000 };
const FAR_FUTURE = Date.UTC(2999, 0);

describe('merging', () => {
  it('gives one result whatever the order, the grouping and the repeats', () => {
    const laws = fc.property(records, records, records, (a, b, c) => {
      const both = mergeRecords(a, b);
      expect(mergeRecords(b, a)).toEqual(both);
      expect(mergeRecords(both, b)).toEqual(both);
      expect(mergeRecords(both, c)).toEqual(mergeRecords(a, mergeRecords(b, c)));
    });
    fc.assert(laws, options);
  });

  it('never brings back what was erased', () => {
    const stays = fc.property(records, records, (a, b) => {
      const known = mergeRecords(a, b);
      const after = [withErasure(known, 1), a, b].reduce(mergeRecords, known);
      expect(after).toMatchObject({ checkIns: [], observedDuty: [], signIns: [], rosters: [], held: [], entries: [] });
      expect(after.listings).toEqual([]);
      expect(after.voiceConsent?.given).toBe(known.voiceConsent ? false : undefined);
    });
    fc.assert(stays, options);
  });

  it('lets a withdrawal win a tie', () => {
    const [yes, no] = [true, false].map((given) => record({ voiceConsent: { given, timeMs: 5 } }));
    expect(mergeRecords(yes, no).voiceConsent).toEqual({ given: false, timeMs: 5 });
  });

  it('keeps what came after an erasure that the other copy had not heard of', () => {
    const unaware = record({ checkIns: [checkIn(4), checkIn(6)], observedDuty: [{ startMs: 1, endMs: 9 }] });
    expect(mergeRecords(unaware, record({ erasedAtMs: 5 }))).toMatchObject({
      checkIns: [checkIn(6)],
      observedDuty: [{ startMs: 5, endMs: 9 }],
    });
  });

  it('keeps the parts of a check-in that an agent of the first release sends back without', () => {
    const whole = record({ checkIns: [{ ...checkIn(5), earlierSleeps: [{ startMs: 1, endMs: 2 }], mistakenAtMs: 6 }] });
    expect(mergeRecords(record({ checkIns: [checkIn(5)] }), whole)).toEqual(whole);
  });

  it('keeps the newest entries, in a record that fits one packet', () => {
    const long = 1 / 3 + 1e14;
    const full = (from: number) =>
      record({
        checkIns: Array.from({ length: MOST_ENTRIES }, (_, index) => ({
          id: 'i'.repeat(64),
          timeMs: 1e14 + from + index,
          kss: 10 / 3,
          sleep: { startMs: long, endMs: long },
          earlierSleeps: Array(3).fill({ startMs: long, endMs: long }),
          mistakenAtMs: long,
          caffeine: { timeMs: long, doseMg: 1 / 3 },
          reaction: {
            device: 'd'.repeat(64),
            meanSpeed: 1 / 3,
            lapses: 1e4,
            falseStarts: 1e4,
            validStimuli: 1e4,
            score: 1 / 3,
          },
        })),
        observedDuty: Array.from({ length: MOST_ENTRIES }, (_, index) => ({
          startMs: long + index,
          endMs: long + index,
        })),
      });
    const merged = mergeRecords(full(0), full(10));
    expect(merged.checkIns).toEqual(full(10).checkIns);
    expect(JSON.stringify(merged).length).toBeLessThan(850_000);
  });
});

describe('the store', () => {
  it('keeps its lists until it changes, tells each change once, and survives a restart', () => {
    const folder = scratchFolder();
    const database = Database.open(folder);
    const store = new RecordStore(database, { keepCheckInsMs: DAY });
    const changes = [];
    store.changes$.subscribe((change) => changes.push(change));
    const before = store.of('op-17');
    expect(store.of('op-17').checkIns).toBe(before.checkIns);
    store.merge(record({ checkIns: [checkIn(5)] }));
    const after = store.of('op-17');
    store.merge(record({ checkIns: [checkIn(5)] }));
    expect(store.of('op-17').checkIns).toBe(after.checkIns);
    expect(changes).toEqual([{ before, after }]);
    database.close();

    const reopened = Database.open(folder);
    expect(new RecordStore(reopened, { keepCheckInsMs: DAY }).of('op-17')).toEqual(after);
    reopened.close();
  });

  it('lets no time far in the future block a later choice, check-in or erasure', () => {
    const store = newStore();
    const now = Date.now();
    store.merge(record({ erasedAtMs: FAR_FUTURE, voiceConsent: { given: true, timeMs: FAR_FUTURE + DAY } }));
    for (const given of [false, true, false]) {
      store.merge(withConsent(store.of('op-17'), 'voice', given, now));
      expect(store.of('op-17').voiceConsent?.given).toBe(given);
    }
    store.merge({ ...store.of('op-17'), checkIns: [checkIn(now), checkIn(FAR_FUTURE + 2 * DAY)] });
    const other = newStore();
    other.merge(store.of('op-17'));
    expect(other.of('op-17').checkIns).toHaveLength(2);
    store.merge(withErasure(store.of('op-17'), now));
    other.merge(store.of('op-17'));
    expect(other.of('op-17').checkIns).toEqual([]);
  });

  it('takes nothing from before an erasure, even from a copy that knows of it', () => {
    const store = newStore();
    store.merge(record({ erasedAtMs: 5, checkIns: [checkIn(4)], observedDuty: [{ startMs: 1, endMs: 3 }] }));
    expect(store.of('op-17')).toEqual(record({ erasedAtMs: 5 }));
  });

  it('forgets old entries for good, and never a withdrawal', () => {
    const store = newStore(DAY);
    const voiceConsent = { given: false, timeMs: 1 };
    const old = record({
      voiceConsent,
      checkIns: [checkIn(DAY), checkIn(9 * DAY)],
      observedDuty: [{ startMs: 1, endMs: 2 }],
    });
    store.merge(old);
    store.forgetOld(9.5 * DAY);
    store.merge(old);
    expect(store.of('op-17')).toEqual(record({ voiceConsent, checkIns: [checkIn(9 * DAY)] }));
  });

  it.each([
    { checkIns: [checkIn(5, 10)] },
    { erasedAtMs: Number.MAX_SAFE_INTEGER },
    { observedDuty: [{ startMs: 2, endMs: 1 }] },
    { operator: '' },
  ])('refuses %j', (parts) => {
    const store = newStore();
    expect(() => store.merge(record(parts))).toThrow();
    expect(store.all()).toEqual([]);
  });
});
