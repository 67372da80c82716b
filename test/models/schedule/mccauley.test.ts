import { expect, it } from 'vitest';
import { seededRandom, shuffled } from '../../../src/models/learning/random.js';
import { integrate } from '../../../src/models/schedule/integrate.js';
import { KSS_CONSTANTS, LAPSE_CONSTANTS, McCauley } from '../../../src/models/schedule/models/mccauley.js';
import { planTimeline } from '../../../src/models/schedule/predict.js';

const HOUR_MS = 3_600_000;
const FROM_MS = Date.UTC(2027, 2, 8);

/** All four equations as the paper writes them, through the general solver. */
function plainlySolved(timeline, { floor, alphaWake, alphaSleep, criticalWakeH, xi, muWake, rested }) {
  const etaSleep = (0.0126 * criticalWakeH) / (24 - criticalWakeH);
  const pace = timeline.sleepPace;
  const valueAt = integrate(timeline.sleep.split(timeline), rested, (state, timeH, { inside: asleep }, slope) => {
    const [q, u, h, kappa] = [state[0], state[1], state[2], state[3]];
    const circadian = Math.sin((2 * Math.PI * (timeline.clock.at(timeH) - 21.2)) / 24);
    slope[0] = asleep
      ? pace * (-alphaSleep * (q - 0.26 * (u - 1 / etaSleep)) + xi * kappa * (circadian - 1.5))
      : -alphaWake * (q - 0.26 * u) + xi * kappa * (circadian + muWake);
    slope[1] = asleep ? pace * (1 - etaSleep * (u - 1.31 * xi * q)) : 0.0126 * (u - 1.31 * xi * q);
    slope[2] = -1.37 * (h - (asleep ? 0.71 * q : 0));
    slope[3] = 0.49 * kappa * (asleep ? -pace : 1 - kappa);
  });
  return (timeH) => ({ steady: floor + valueAt(timeH, 0), inertia: xi * valueAt(timeH, 2) });
}

it.each([1, 2, 3, 4])('follows the published equations through naps and travel, asked in any order (%i)', (seed) => {
  const random = seededRandom(seed);
  const daily = (mostHours) =>
    Array.from({ length: 14 }, (_, day) => {
      const startMs = FROM_MS + 24 * (day + random()) * HOUR_MS;
      return { startMs, endMs: startMs + mostHours * random() * HOUR_MS };
    });
  const { timeline } = planTimeline({
    timezone: 'America/Chicago',
    zoneChanges: [{ timeMs: FROM_MS + 200 * HOUR_MS, timezone: 'Asia/Tokyo' }],
    duties: daily(16),
    extraSleep: daily(2),
    profile: { sleepNeedHours: 4 + 8 * random() },
    fromMs: FROM_MS,
    toMs: FROM_MS + 336 * HOUR_MS,
  });
  const constants = seed % 2 ? LAPSE_CONSTANTS : KSS_CONSTANTS;
  const [model, expectedAt] = [new McCauley(timeline, constants), plainlySolved(timeline, constants)];
  const timesH = Array.from({ length: 900 }, (_, step) => FROM_MS / HOUR_MS + 0.37 * step);
  const asked = [...timesH, ...shuffled(timesH, random)];
  const found = model.atEach(asked);
  const errors = asked.flatMap((timeH, at) => {
    const { steady, inertia } = expectedAt(timeH);
    return [found.steady[at] - steady, found.withInertia[at] - steady - inertia];
  });
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.001);
});
