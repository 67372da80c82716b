import { describe, expect, it } from 'vitest';
import { levelCode, levelFrom } from '../../../src/models/levels.js';
import { levelReasons, scheduleReasons } from '../../../src/models/reasons.js';
import { floorOf } from '../../../src/models/schedule/short-sleep.js';
import { daily, dupont, hours, predictWeeks } from '../../../src/studies/schedule/made-up-weeks.js';
import { series } from '../../../src/studies/statistics.js';

const LEVELS = { elevated: 6, high: 7, severe: 8, hysteresis: 0.3 };
const signsOf = (point) => ({ ...point, floor: floorOf(point) });
const levelAt = (point) => levelFrom(signsOf(point), LEVELS);
const codeAt = (point) => levelCode(levelAt(point));

const ROSTERS = {
  DuPont: dupont(-2, 3)
    .filter(({ startH }) => startH < 400)
    .map(({ startH, endH }) => hours(startH, endH)),
  steady: series(-8, 9).flatMap((week) => daily(168 * week + 23, 168 * week + 31, 5)),
};

describe.each(Object.entries(ROSTERS))('each of four %s nights', (_, duties) => {
  const ordinary = predictWeeks({ duties });
  const midnights = [24, 48, 72, 96];

  it('is at least elevated at 05:00, and never severe', () => {
    for (const hour of midnights) {
      expect(['elevated', 'high']).toContain(levelAt(ordinary.at(hour + 5)));
      expect(ordinary.through(hour, hour + 7).map(levelAt)).not.toContain('severe');
    }
  });

  it('reads over a point worse after 2 h of sleep, and at least high', () => {
    for (const hour of midnights) {
      const start = hour === 24 ? 5 : hour - 15;
      const short = predictWeeks({ duties, reportedSleep: [hours(start, start + 2)] }).at(hour + 5);
      expect(short.kss).toBeGreaterThan(ordinary.at(hour + 5).kss + 1);
      expect(['high', 'severe']).toContain(levelAt(short));
    }
  });

  it('is at least high when held over to the afternoon, and far above the afternoon after sleep', () => {
    for (const hour of midnights) {
      const heldOver = predictWeeks({ duties: [...duties, hours(hour + 5, hour + 16)] }).at(hour + 15);
      expect(['high', 'severe']).toContain(levelAt(heldOver));
      expect(heldOver.kss).toBeGreaterThan(ordinary.at(hour + 15).kss + 1.5);
    }
  });
});

it.each(series(48, 8, 3))(
  'reads 30 h awake at hour %d as at least high, and worse than an ordinary shift then',
  (hour) => {
    const request = { duties: [hours(hour - 8, hour + 1)] };
    const sleepless = { ...request, reportedSleep: [hours(hour - 38, hour - 30)], awake: [hours(hour - 30, hour + 1)] };
    const [ordinary, point] = [request, sleepless].map((each) => predictWeeks(each).at(hour));
    expect(point.hoursAwake).toBeCloseTo(30);
    expect(['high', 'severe']).toContain(levelAt(point));
    expect(codeAt(point)).toBeGreaterThan(codeAt(ordinary));
  },
);

it.each([
  ['a logged nap', { duties: [hours(22, 40)], reportedSleep: [hours(-1, 7), hours(16, 17)] }],
  ['a quick return', { duties: [hours(6, 14), hours(22, 40)] }],
  ['a habit of napping', { duties: [hours(22, 40)], profile: { napsBeforeFirstNight: true } }],
  ['a very quick return', { duties: [hours(8, 16), hours(24, 40)] }],
])('reads a night held over as at least high through the afternoon after %s', (_, request) => {
  const codes = predictWeeks(request).through(37, 39).map(codeAt);
  expect(Math.min(...codes)).toBeGreaterThanOrEqual(levelCode('high'));
});

it('raises the level through a fortnight of 4 h nights by lapses, as ratings level off, and says so', () => {
  const weeks = predictWeeks({ reportedSleep: daily(27, 31, 14) });
  const afternoon = (day) => weeks.through(24 * day + 12, 24 * day + 17);
  expect(series(1, 14).flatMap(afternoon).map(levelAt)).not.toContain('normal');
  expect([3, 14].map((day) => [...new Set(afternoon(day).map(levelAt))])).toEqual([['elevated'], ['high']]);
  expect(levelReasons(signsOf(weeks.at(24 * 14 + 15)), LEVELS)).toEqual(['high from predicted lapses']);
});

it('says where sleep is assumed, and only there', () => {
  const duties = daily(22, 30, 9);
  const reasonsWith = (days) =>
    scheduleReasons(predictWeeks({ duties, reportedSleep: daily(224 - 24 * days, 229 - 24 * days, days) }).at(219));
  const aboutSleep = (days) => reasonsWith(days).filter((reason) => !reason.startsWith('body clock'));
  expect([0, 1, 8].map((days) => aboutSleep(days).map((reason) => reason.endsWith('(assumed)')))).toEqual([
    [true, true, true],
    [false, false, true],
    [false, false, false],
  ]);
});
