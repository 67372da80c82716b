import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, it } from 'vitest';
import { checkHours, nextHoursLimit } from '../../../src/models/hours/check-hours.js';
import { bearingOn } from '../../../src/models/hours/reach.js';
import type { HoursRule, HoursRules, Restart, ShiftFilter, TimeOfDay } from '../../../src/models/hours/rules.js';
import { hoursRulesSchema } from '../../../src/roster/hours-rules/rules-schema.js';
import { at, HOUR, timezone } from './rosters.js';

// The oracle marks each hour as worked or not, and counts afresh at every one of them. All its times are hour numbers.
const HOURS = 700;
const range = (from: number, to: number) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
const calendars = ['2026-03-01', '2026-10-25'].map((day) => ({
  originMs: at(day),
  clock: range(0, HOURS).map((hour) => DateTime.fromMillis(at(day) + hour * HOUR, { zone: timezone })),
}));

const hours = (min: number, max: number) => fc.integer({ min, max }).map((count) => `${count}h`);
const small = (min: number, max: number) => fc.integer({ min, max });
const filter = { nightsOnly: fc.boolean(), longerThan: hours(0, 12) };
const optional = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });
const restart = optional(fc.record({ rest: hours(8, 36), afterDayShifts: small(0, 2) }));
const timeOfDay = (from: string[], to: string[]) =>
  fc
    .tuple(
      fc.record({ from: fc.constantFrom(...from), to: fc.constantFrom(...to) }),
      fc.oneof(fc.record({ atLeast: hours(1, 5), mostly: fc.boolean() }), fc.constant({ mostly: true })),
    )
    .map(([times, share]) => ({ ...times, ...share }));
const LIMITS = {
  'hours-in-window': {
    limit: hours(4, 40),
    window: hours(41, 120),
    restart,
  },
  'weekly-average': { limit: hours(20, 60), window: fc.constantFrom('7d', '14d') },
  'hours-in-set': { limit: hours(10, 50), rest: hours(12, 36), ifNights: small(0, 2) },
  'shift-length': { limit: hours(6, 16), nightsOnly: fc.boolean() },
  'shifts-in-set': {
    limit: small(1, 3),
    rest: hours(12, 36),
    ...filter,
    ifShifts: optional(fc.record({ count: small(1, 2), longerThan: hours(4, 12) })),
  },
  'shifts-in-days': { limit: small(1, 3), days: small(2, 7), ...filter },
  'rest-between-shifts': {
    minimum: hours(6, 16),
    aroundNights: fc.boolean(),
    afterLongerThan: hours(0, 12),
    afterDayShift: fc.boolean(),
    before: optional(fc.record(filter)),
    splitWithin: optional(hours(8, 30)),
  },
  'rest-after-hours': { minimum: hours(12, 36), worked: hours(4, 40), window: hours(41, 120), restart },
  'rest-after-set': { minimum: hours(25, 48), rest: hours(10, 24), ifNights: small(0, 2), ifWorked: hours(0, 30) },
  'long-rest': { rest: hours(12, 36), window: hours(48, 120) },
};

const scenario = (kind: string, limits: object) =>
  fc.record({
    calendar: fc.constantFrom(0, 1),
    steps: fc.array(fc.tuple(fc.oneof(small(-3, 16), small(10, 40)), small(1, 16)), { maxLength: 10, size: 'max' }),
    handover: small(0, 1),
    outage: fc.tuple(small(0, 200), small(0, 200)),
    rule: fc.record({
      kind: fc.constant(kind),
      applies: fc.constantFrom('always', 'always', 'normal', 'outage'),
      ...limits,
    }),
    night: timeOfDay(['22:00', '00:00'], ['05:00', '06:00']),
    day: optional(timeOfDay(['07:00'], ['16:00'])),
  });

type Scenario = ReturnType<typeof scenario> extends fc.Arbitrary<infer Value> ? Value : never;

function build({ calendar, steps, handover, outage, rule, night, day }: Scenario) {
  const { originMs, clock } = calendars[calendar]!;
  const toMs = (from: number, to: number) => ({ startMs: originMs + from * HOUR, endMs: originMs + to * HOUR });
  let hour = 40;
  const spans = steps.map(([gap, length]) => {
    hour += gap + length;
    return [hour - length, hour] as const;
  });
  return {
    rules: hoursRulesSchema.parse({
      name: 'n',
      night,
      day,
      rules: [{ id: 'r', description: 'd', citation: 'c', mark: 'confirmed', ...rule }],
    }),
    duties: spans.map(([from, to]) => toMs(from, to)).reverse(),
    options: { timezone, handoverMs: handover * HOUR, outages: [toMs(...outage)] },
    toHour: (timeMs: number) => (timeMs - originMs) / HOUR,
    world: { spans, clock, handover, outage },
  };
}

function oracle(rules: HoursRules, { spans, clock, handover, outage }: ReturnType<typeof build>['world']) {
  const rule: HoursRule = rules.rules[0]!;
  const listed = range(0, HOURS).map((hour) => spans.some(([from, to]) => from <= hour && hour < to));
  const onDuty = listed.map(
    (is, hour) =>
      is ||
      [
        [1, 1],
        [1, 2],
        [2, 1],
      ].some(([back, on]) => listed[hour - back!] && listed[hour + on!]),
  );
  const worked = onDuty.map((is, hour) => is || onDuty[hour + handover]);
  const workedIn = (from: number, to: number) => range(from, to).filter((hour) => worked[hour]).length * HOUR;
  const belongs = ({ fromMs, toMs, atLeastMs, mostly }: TimeOfDay, from: number, end: number) => {
    const sinceOpening = (hour: number) => (hour + 24 - fromMs / HOUR) % 24;
    const within = range(from, end).filter(
      (hour) => sinceOpening(clock[hour]!.hour) < sinceOpening(toMs / HOUR),
    ).length;
    return within * HOUR >= atLeastMs && (!mostly || 2 * within > end - from);
  };
  const shifts = range(1, HOURS)
    .filter((hour) => onDuty[hour] && !onDuty[hour - 1])
    .map((from) => {
      const [start, end] = [from - handover, onDuty.indexOf(false, from)];
      const last = worked.lastIndexOf(true, start - 1);
      const night = belongs(rules.night, from, end);
      return {
        from,
        start,
        end,
        night,
        day: rules.day ? belongs(rules.day, from, end) : !night,
        lengthMs: (end - from) * HOUR,
        restMs: last < 0 ? Infinity : (start - last - 1) * HOUR,
      };
    });
  type Shift = (typeof shifts)[number];
  const setUpTo = (index: number, restMs: number) =>
    shifts.slice(
      shifts.findLastIndex((shift, other) => other <= index && shift.restMs >= restMs),
      index + 1,
    );
  const nightsIn = (set: Shift[]) => set.filter(({ night }) => night).length;
  const counts = (by: ShiftFilter) => (shift: Shift) =>
    shift.lengthMs > by.longerThanMs && (shift.night || !by.nightsOnly);
  const above = (value: number, limit: number, unit = HOUR) => (value > limit ? value / unit : undefined);

  function workedInWindow({ restart, windowMs }: { restart?: Restart; windowMs: number }, index: number, now: number) {
    const restarted = shifts.findLast(({ restMs }, other) => {
      if (!restart || other === 0 || other > index || restMs < restart.restMs) return false;
      const lastOfSet = setUpTo(other - 1, restart.restMs)
        .reverse()
        .slice(0, restart.afterDayShifts);
      return lastOfSet.length === restart.afterDayShifts && lastOfSet.every(({ day }) => day);
    });
    return workedIn(Math.max(restarted?.start ?? 0, now - windowMs / HOUR), now);
  }

  /** The value at the end of an hour of a shift, if it is beyond the limit. */
  function excess(index: number, now: number): number | undefined {
    const [before, shift] = [shifts[index - 1], shifts[index]!];
    switch (rule.kind) {
      case 'hours-in-window':
        return above(workedInWindow(rule, index, now), rule.limitMs);
      case 'rest-after-hours': {
        const reached = (earlier: Shift) =>
          range(earlier.start, earlier.end).some(
            (hour) => workedInWindow(rule, shifts.indexOf(earlier), hour + 1) >= rule.workedMs,
          );
        return setUpTo(index, rule.minimumMs).slice(0, -1).some(reached) ? shift.restMs / HOUR : undefined;
      }
      case 'weekly-average':
        return above((workedIn(now - rule.windowMs / HOUR, now) * 168 * HOUR) / rule.windowMs, rule.limitMs);
      case 'hours-in-set': {
        const set = setUpTo(index, rule.restMs);
        return nightsIn(set) >= rule.ifNights ? above(workedIn(set[0]!.start, now), rule.limitMs) : undefined;
      }
      case 'shift-length':
        return shift.night || !rule.nightsOnly ? above(workedIn(shift.start, now), rule.limitMs) : undefined;
      case 'shifts-in-set': {
        const set = setUpTo(index, rule.restMs);
        const { count = 0, longerThanMs = 0 } = rule.ifShifts ?? {};
        const binds = counts(rule)(shift) && set.filter(({ lengthMs }) => lengthMs > longerThanMs).length >= count;
        return binds ? above(set.filter(counts(rule)).length, rule.limit, 1) : undefined;
      }
      case 'shifts-in-days': {
        const recent = shifts
          .slice(0, index + 1)
          .filter(({ from }) => clock[shift.from]!.ordinal - clock[from]!.ordinal < rule.days);
        return counts(rule)(shift) ? above(recent.filter(counts(rule)).length, rule.limit, 1) : undefined;
      }
      case 'rest-between-shifts': {
        const binds =
          before &&
          before.lengthMs > rule.afterLongerThanMs &&
          (!rule.aroundNights || before.night || shift.night) &&
          (!rule.afterDayShift || before.day) &&
          counts(rule.before)(shift) &&
          (now - setUpTo(index, rule.minimumMs)[0]!.start) * HOUR > rule.splitWithinMs;
        return binds && shift.restMs < rule.minimumMs ? shift.restMs / HOUR : undefined;
      }
      case 'rest-after-set': {
        if (!before || shift.restMs < rule.restMs || shift.restMs >= rule.minimumMs) return undefined;
        const set = setUpTo(index - 1, rule.restMs);
        return nightsIn(set) >= rule.ifNights && workedIn(set[0]!.start, before.end) >= rule.ifWorkedMs
          ? shift.restMs / HOUR
          : undefined;
      }
      case 'long-rest': {
        const window = range(now - rule.windowMs / HOUR, now).map((hour) => (worked[hour] ? 'x' : '-'));
        return window.join('').includes('-'.repeat(rule.restMs / HOUR))
          ? undefined
          : now - setUpTo(index, rule.restMs)[0]!.start;
      }
    }
  }

  return shifts.flatMap(({ from, start, end }, index) => {
    const mode = outage[0] <= from && from < outage[1] ? 'outage' : 'normal';
    const first = range(start, end).find((hour) => excess(index, hour + 1) !== undefined);
    return first !== undefined && ['always', mode].includes(rule.applies) ? [[first, end, excess(index, end)]] : [];
  });
}

it.each(Object.entries(LIMITS))('agrees with counting hour by hour, for %s', (kind, limits) => {
  let found = 0;
  fc.assert(
    fc.property(scenario(kind, limits), (given) => {
      const { rules, duties, options, toHour, world } = build(given);
      const findings = checkHours(rules, duties, options);
      found += findings.length;
      expect(findings.map(({ atMs, untilMs, value }) => [toHour(atMs), toHour(untilMs), value])).toEqual(
        oracle(rules, world),
      );
    }),
    { seed: 755, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(10);
});

it.each(Object.entries(LIMITS))('foretells the moment at which overtime brings a finding, for %s', (kind, limits) => {
  fc.assert(
    fc.property(scenario(kind, limits), (given) => {
      const { rules, duties, options } = build(given);
      fc.pre(duties.length > 0);
      const nowMs = Math.max(...duties.map(({ endMs }) => endMs));
      const isOverAt = (endMs: number) =>
        checkHours(rules, [...duties, { startMs: nowMs, endMs }], options).some(({ untilMs }) => untilMs === endMs);
      const firstOver = range(0, 24)
        .map((hour) => nowMs + hour * HOUR)
        .find((timeMs) => isOverAt(timeMs + 1));
      fc.pre(!isOverAt(nowMs));
      expect(nextHoursLimit(rules, duties, nowMs, options)?.atMs).toBe(firstOver);
    }),
    { seed: 755, numRuns: 100 },
  );
});

it.each(Object.entries(LIMITS))('finds the same from only the duty within reach, for %s', (kind, limits) => {
  fc.assert(
    fc.property(scenario(kind, limits), fc.nat(), (given, chosen) => {
      const { rules, duties, options } = build(given);
      fc.pre(duties.length > 0);
      const duty = duties[chosen % duties.length]!;
      const all = checkHours(rules, duties, options);
      expect(checkHours(rules, duties, options, duty)).toEqual(
        all.filter(({ atMs, untilMs }) => untilMs > duty.startMs && atMs <= duty.endMs),
      );
      const others = duties.filter((other) => other !== duty);
      const lastMs = Math.max(duty.endMs, ...bearingOn(rules, others, options, duty).map(({ endMs }) => endMs));
      const isBeyond = ({ untilMs }) => untilMs > lastMs;
      expect(checkHours(rules, others, options).filter(isBeyond)).toEqual(all.filter(isBeyond));
    }),
    { seed: 755, numRuns: 150 },
  );
});
