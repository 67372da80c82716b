import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextHoursLimit } from '../../src/models/hours/check-hours.js';
import { loadHoursRules } from '../../src/roster/hours-rules/load-rules.js';
import { PersonHours } from '../../src/site/people/person-hours.js';
import { at, firstNight, openSite } from '../support/desk.js';
import { checkIn, record } from '../support/records.js';

const [QUARTER, HOUR] = [900_000, 3_600_000];
const timezone = 'Europe/London';
const firstMs = Date.UTC(2027, 2, 22);

const anyDuties = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 4, max: 56 })), { minLength: 8, maxLength: 8 })
  .map((steps) => {
    let endMs = firstMs;
    return steps.map(([rest, length]) => {
      const startMs = endMs + rest * QUARTER;
      endMs = startMs + length * QUARTER;
      return { startMs, endMs };
    });
  });

it.each(['us-pipeline', 'us-air-traffic'])(
  'names the next limit of %s as if it were looked for each minute',
  async (name) => {
    const rules = await loadHoursRules(name);
    const policy = { rules, warnBeforeMs: 0, optionsFor: () => ({ timezone }) };
    const isSame = fc.property(anyDuties, (duties) => {
      const hours = new PersonHours('op-17');
      const { startMs, endMs } = duties[6];
      for (let nowMs = startMs; nowMs < endMs + HOUR; nowMs += 41 * 60_000) {
        const { ifStaying } = hours.status(policy, duties, nowMs, true);
        expect(ifStaying).toEqual(nextHoursLimit(rules, duties, nowMs, { timezone }));
      }
    });
    fc.assert(isSame, { seed: 1, numRuns: 25 });
  },
);

it("keeps a person's prediction while it is used, lets it go when it is not, and then gives the same figures", async () => {
  const { site } = await openSite({}, { 'roster.csv': firstNight() });
  site.records.merge(record({ checkIns: [checkIn(at('12 10:00'), 8)] }));
  const assess = (time: string) => site.people.get('op-17').assess(at(time));
  const first = assess('12 10:30');
  site.people.dropIdlePredictions();
  expect(assess('12 14:00').outlook.worked).toBe(first.outlook.worked);
  site.people.dropIdlePredictions();
  site.people.dropIdlePredictions();
  const again = assess('12 10:30');
  expect(again.outlook.worked).not.toBe(first.outlook.worked);
  expect([again.kss, again.checkInAdjustment, again.point]).toEqual([first.kss, first.checkInAdjustment, first.point]);
});
