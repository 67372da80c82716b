import { rhythm } from '../body-clock.js';
import type { ScheduleModel } from '../model.js';
import { type Advance, Episodes, episodesOf, type Timeline } from '../timeline.js';
import { LAPSE_CONSTANTS, McCauley } from './mccauley.js';
import { homeostatAfter, restedLevel } from './three-process.js';

export interface RatingShape {
  /** Morning sleepiness is down to 1/e this long after waking. */
  readonly morningH: number;
  /** How far sleep at the most unusual time moves the rhythm, in the end. */
  readonly mostShiftH: number;
}

/** bench/schedule-fit.mjs fits `morningH`. The shift gives the 1.1 h measured after four nights (Stone 2018). */
export const RATING_SHAPE: RatingShape = { morningH: 1, mostShiftH: 2 };
/** One for each of `ratingTerms`, from bench/schedule-fit.mjs. */
export const RATING_WEIGHTS = [10.83, -0.62, 0.163, 0.785, 1.913];

const ADAPTS_IN_SLEEP_H = 24;
const USUAL_MID_SLEEP_H = 3;

/** What a rating is a weighted sum of: 1, the three-process homeostat, a daily cosine and sine, and morning sleepiness. */
export function ratingTerms(
  timeline: Timeline,
  { morningH, mostShiftH }: RatingShape,
  whole = episodesOf(timeline),
  fromH = -Infinity,
): (timeH: number) => number[] {
  const { clock } = timeline;
  const levelAfter = homeostatAfter(timeline);
  const delayAfter: Advance<number> = (delayH, hours, { asleep, startH }) => {
    if (!asleep) return delayH;
    const targetH = mostShiftH * rhythm(clock(startH + hours / 2), USUAL_MID_SLEEP_H + 6);
    return targetH + (delayH - targetH) * Math.exp(-hours / ADAPTS_IN_SLEEP_H);
  };
  const first = whole.indexAt(fromH);
  const episodes = first === 0 ? whole : new Episodes(whole.all.slice(first));
  const levels = whole.statesFrom(restedLevel(timeline), levelAfter).slice(first);
  const delays = whole.statesFrom(0, delayAfter).slice(first);
  return (timeH) => {
    const index = episodes.indexAt(timeH);
    const episode = episodes.all[index]!;
    const hours = timeH - episode.startH;
    const bodyH = clock(timeH) - (episode.asleep ? delayAfter(delays[index]!, hours, episode) : delays[index]!);
    const morning = episode.asleep || hours > 6 * morningH ? 0 : Math.exp(-((hours / morningH) ** 2));
    return [1, levelAfter(levels[index]!, hours, episode), rhythm(bodyH, 0), rhythm(bodyH, 6), morning];
  };
}

export function weigh(terms: readonly number[], weights: readonly number[]): number {
  let total = 0;
  for (let index = 0; index < terms.length; index++) total += terms[index]! * weights[index]!;
  return total;
}

/** Our choice. It gives 7 on the afternoons after a fortnight of 4 h nights, and about 3 when rested. */
const lapsesAsKss = (lapses: number): number => 7 + 2.5 * Math.log(Math.max(1, lapses) / 19);

export const combined: ScheduleModel = {
  description: 'KSS fitted to ratings by day and night, with McCauley lapses for the debt of past weeks.',
  unit: 'KSS',
  higherIsWorse: true,
  source: 'Midwatch, from Ingre et al. 2014 and McCauley et al. 2024',
  ours: true,
  run(timeline) {
    const episodes = episodesOf(timeline);
    const termsAt = ratingTerms(timeline, RATING_SHAPE, episodes);
    const chronic = new McCauley(timeline, LAPSE_CONSTANTS, episodes);
    return (timeH) => {
      const { steady, inertia } = chronic.at(timeH);
      const kss = weigh(termsAt(timeH), RATING_WEIGHTS);
      return { score: kss, kss, lapses: steady + inertia, lapsesKss: lapsesAsKss(steady) };
    };
  },
  rate(timeline, fromH) {
    const termsAt = ratingTerms(timeline, RATING_SHAPE, episodesOf(timeline), fromH);
    return (timeH) => weigh(termsAt(timeH), RATING_WEIGHTS);
  },
};
