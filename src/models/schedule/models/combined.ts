import { rhythm } from '../body-clock.js';
import { decay } from '../decay.js';
import type { ScheduleModel } from '../model.js';
import { Episodes, type Timeline } from '../timeline.js';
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
/** One for each term of a `Rating`, from bench/schedule-fit.mjs. */
export const RATING_WEIGHTS = [10.83, -0.62, 0.163, 0.785, 1.913];

const ADAPTS_IN_SLEEP_H = 24;
const USUAL_MID_SLEEP_H = 3;

/** A weighted sum of five terms: 1, the three-process homeostat, a daily cosine and sine, and morning sleepiness. */
export class Rating {
  /** At the start of each episode. */
  private readonly levels: number[];
  private readonly delaysH = [0];

  constructor(
    private readonly timeline: Timeline,
    private readonly shape: RatingShape,
    private readonly episodes = new Episodes(timeline),
  ) {
    this.levels = [restedLevel(timeline)];
    for (let episode = 0; episode < episodes.count; episode++) {
      const hours = episodes.lengthH(episode);
      const asleep = episodes.isAsleep(episode);
      this.levels.push(homeostatAfter(this.levels[episode]!, hours, asleep, timeline.sleepPace));
      this.delaysH.push(asleep ? this.delayAsleep(episode, hours) : this.delaysH[episode]!);
    }
  }

  atEach(timesH: readonly number[], weights: readonly number[]): number[] {
    const { episodes } = this;
    const { clock, sleepPace } = this.timeline;
    const { morningH } = this.shape;
    const values = clock.atEach(timesH);
    for (let at = 0; at < timesH.length; ) {
      const episode = episodes.at(timesH[at]!);
      const startH = episodes.startH(episode);
      const asleep = episodes.isAsleep(episode);
      const level = this.levels[episode]!;
      const delayH = this.delaysH[episode]!;
      for (const end = episodes.leftAt(episode, timesH, at); at < end; at++) {
        const hours = timesH[at]! - startH;
        const bodyH = values[at]! - (asleep ? this.delayAsleep(episode, hours) : delayH);
        const morning = asleep || hours > 6 * morningH ? 0 : decay((hours * hours) / (morningH * morningH));
        const daily = weights[2]! * rhythm(bodyH, 0) + weights[3]! * rhythm(bodyH, 6);
        const homeostat = homeostatAfter(level, hours, asleep, sleepPace);
        values[at] = weights[0]! + weights[1]! * homeostat + daily + weights[4]! * morning;
      }
    }
    return values;
  }

  private delayAsleep(episode: number, hours: number): number {
    const middleBodyH = this.timeline.clock.at(this.episodes.startH(episode) + hours / 2);
    const targetH = this.shape.mostShiftH * rhythm(middleBodyH, USUAL_MID_SLEEP_H + 6);
    return targetH + (this.delaysH[episode]! - targetH) * decay(hours / ADAPTS_IN_SLEEP_H);
  }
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
    const episodes = new Episodes(timeline);
    const rating = new Rating(timeline, RATING_SHAPE, episodes);
    const chronic = new McCauley(timeline, LAPSE_CONSTANTS, episodes);
    return {
      kss: (timesH) => rating.atEach(timesH, RATING_WEIGHTS),
      lapses(timesH) {
        const { steady, withInertia } = chronic.atEach(timesH);
        for (let at = 0; at < steady.length; at++) steady[at] = lapsesAsKss(steady[at]!);
        return { lapses: withInertia, lapsesKss: steady };
      },
    };
  },
};
