import { rhythm } from '../body-clock.js';
import { kssLine } from '../kss-scale.js';
import { atEach, type ScheduleModel } from '../model.js';
import { indexByStart, lengthOf, type Span } from '../spans.js';
import type { Timeline } from '../timeline.js';

/** This model counts in minutes, and is defined by steps of one. */
export const FULL_RESERVOIR = 2880;
export const BEDTIME_RESERVOIR = 2400;
export const USE_PER_MINUTE = 0.5;
const PEAK_BODY_H = 18;
const MINUTES_TO_SETTLE = 5;
const INERTIA_MINUTES = 120;

interface Form {
  readonly debtPerUnit: number;
  readonly greatestIntensity: number;
  readonly capacityAdapts: boolean;
}

const ORIGINAL: Form = { debtPerUnit: 0.0026564, greatestIntensity: 4.4, capacityAdapts: false };
export const REVISED: Form = { debtPerUnit: 0.00312, greatestIntensity: 3.4, capacityAdapts: true };

export const arousal = (bodyH: number): number => rhythm(bodyH, PEAK_BODY_H) + 0.5 * rhythm(bodyH, PEAK_BODY_H + 3, 12);

export const sleepIntensity = (form: Form, debt: number, circadian: number): number =>
  Math.min(form.greatestIntensity, debt - 0.55 * circadian);

/** Sleep taken in debt shrinks the reservoir, so recovery from a week of short nights is slow. */
export const capacityChange = (capacity: number, debt: number): number =>
  0.22 * (1 - debt / 0.5) + 0.0015 * (FULL_RESERVOIR - capacity);

export const effectiveness = (level: number, circadian: number): number =>
  (100 * level) / FULL_RESERVOIR + circadian * (7 + (5 * (FULL_RESERVOIR - level)) / FULL_RESERVOIR);

/** Effectiveness before sleep inertia, and the inertia to add to it. */
function solve(timeline: Timeline, form: Form): (timeH: number) => { steady: number; inertia: number } {
  let level = BEDTIME_RESERVOIR;
  let capacity = FULL_RESERVOIR;
  let intensity = 0;
  const levelsAsleep = (episode: Span): Float64Array => {
    const minutes = lengthOf(episode) * 60;
    const levels = new Float64Array(Math.ceil(minutes) + 2).fill(level);
    for (let minute = 0; minute < minutes; minute++) {
      const restoring = timeline.sleepPace * Math.min(1, minutes - minute);
      const debt = form.debtPerUnit * (capacity - level);
      intensity = sleepIntensity(form, debt, arousal(timeline.clock.at(episode.startH + minute / 60)));
      if (minute >= MINUTES_TO_SETTLE) level = Math.min(capacity, level + restoring * intensity);
      if (form.capacityAdapts)
        capacity = Math.min(FULL_RESERVOIR, capacity + restoring * capacityChange(capacity, debt));
      levels[minute + 1] = level;
    }
    return levels;
  };
  const episodes = timeline.sleep.split(timeline).map((episode) => {
    const start = { ...episode, level, intensity };
    if (!episode.inside) level = Math.max(0, level - USE_PER_MINUTE * 60 * lengthOf(episode));
    return { ...start, levels: episode.inside ? levelsAsleep(episode) : undefined };
  });
  const starts = indexByStart(episodes);

  return (timeH) => {
    const episode = episodes[Math.max(0, starts.at(timeH))]!;
    const minutes = (timeH - episode.startH) * 60;
    const now = episode.levels?.[Math.round(minutes)] ?? Math.max(0, episode.level - USE_PER_MINUTE * minutes);
    const groggy = !episode.levels && minutes > 0 && minutes <= INERTIA_MINUTES && episode.intensity > 0;
    return {
      steady: effectiveness(now, arousal(timeline.clock.at(timeH))),
      inertia: groggy ? -5 * Math.exp((-0.04 * minutes) / episode.intensity) : 0,
    };
  };
}

/** The two forms agree on an ordinary day and on one lost night. */
const toKss = kssLine(95.1, 67.85);

const modelOf = (form: Form, description: string): ScheduleModel => ({
  description,
  unit: '% effectiveness',
  higherIsWorse: false,
  source: 'Hursh et al. 2004',
  ours: false,
  run(timeline) {
    const partsAt = solve(timeline, form);
    const score = (timeH: number): number => {
      const { steady, inertia } = partsAt(timeH);
      return steady + inertia;
    };
    return { score: atEach(score), kss: atEach((timeH) => toKss(partsAt(timeH).steady)) };
  },
});

export const reservoir = modelOf(
  REVISED,
  'A reservoir that waking drains and sleep refills, revised so that short sleep shrinks it.',
);

export const reservoirOriginal = modelOf(ORIGINAL, 'The same reservoir with a fixed capacity.');
