// A made-up centre in which no two people work alike.
import { seededRandom } from '../../testkit/reference/signals.mjs';

const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];
const CREW = 4;
const SHORTEST_REST_MS = 8 * HOUR_MS;

const unitRandom =
  (seed, random = seededRandom(seed)) =>
  () =>
    (random() + 1) / 2;

/** Each console has its own crew, handover time and length of shift. Runs of duty vary, and some shifts run over. */
export function makeShifts(consoles, firstMs, days) {
  const random = unitRandom(1);
  const below = (count) => Math.floor(random() * count);
  const shifts = [];
  for (let desk = 1; desk <= consoles; desk++) {
    const perDay = desk % 5 === 0 ? 3 : 2;
    const crew = Array.from({ length: CREW }, (_, index) => ({ id: `op-${desk}-${index + 1}`, offMs: below(100) }));
    const runs = [];
    const handoverMs = firstMs + 5 * HOUR_MS + below(12) * 15 * MINUTE_MS;
    for (let slot = 0; slot < days * perDay; slot++) {
      const startMs = handoverMs + (slot * DAY_MS) / perDay;
      const run = runs[slot % perDay];
      if (!(run?.left > 0 && startMs - run.person.offMs >= SHORTEST_REST_MS)) {
        const free = crew.filter((person) => !runs.some((other) => other.person === person));
        runs[slot % perDay] = { person: free.sort((a, b) => a.offMs - b.offMs)[0], left: 2 + below(4) };
      }
      const { person } = runs[slot % perDay];
      runs[slot % perDay].left--;
      person.offMs = startMs + DAY_MS / perDay + (random() < 0.1 ? (1 + below(4)) * 15 * MINUTE_MS : 0);
      shifts.push({ operator: person.id, console: `desk-${desk}`, startMs, endMs: person.offMs });
    }
  }
  return shifts;
}

export function rosterCsv(shifts) {
  const stamp = (timeMs) => `${new Date(timeMs).toISOString().slice(0, 16)}Z`;
  const rows = shifts.map((shift) => [shift.operator, stamp(shift.startMs), stamp(shift.endMs), shift.console]);
  return ['operator,start,end,console', ...rows].join('\n');
}

/** One in each shift, with a rating, the last sleep and a reaction test. In order of time. */
export function makeCheckIns(shifts) {
  const random = unitRandom(2);
  const minutes = (least, most) => Math.round(least + random() * (most - least)) * MINUTE_MS;
  return shifts
    .map(({ operator, startMs }) => {
      const wokeMs = startMs - minutes(60, 120);
      const checkIn = {
        id: `c${startMs}`,
        timeMs: startMs + minutes(0, 420),
        kss: 2 + Math.floor(random() * 6.1),
        sleep: { startMs: wokeMs - minutes(290, 420), endMs: wokeMs },
        earlierSleeps: [],
        caffeine: null,
        reaction: { device: 'mouse', meanSpeed: 3 + random(), lapses: 0, falseStarts: 0, validStimuli: 50, score: 1 },
      };
      return { operator, checkIn };
    })
    .sort((a, b) => a.checkIn.timeMs - b.checkIn.timeMs);
}
