import { rhythm } from '../body-clock.js';
import { decay } from '../decay.js';
import type { Reading, ScheduleModel } from '../model.js';
import { Episodes, type Timeline } from '../timeline.js';
import { type Impairment, LAPSE_CONSTANTS, McCauley } from './mccauley.js';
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
      this.levels.push(this.levelAfter(episode, episodes.lengthH(episode)));
      this.delaysH.push(this.delayAfter(episode, episodes.lengthH(episode)));
    }
  }

  at(timeH: number, weights: readonly number[]): number {
    const { episodes } = this;
    const episode = episodes.at(timeH);
    const hours = timeH - episodes.startH(episode);
    const bodyH = this.timeline.clock(timeH) - this.delayAfter(episode, hours);
    const mornings = hours / this.shape.morningH;
    const morning = episodes.isAsleep(episode) || mornings > 6 ? 0 : decay(mornings * mornings);
    const daily = weights[2]! * rhythm(bodyH, 0) + weights[3]! * rhythm(bodyH, 6);
    return weights[0]! + weights[1]! * this.levelAfter(episode, hours) + daily + weights[4]! * morning;
  }

  private levelAfter(episode: number, hours: number): number {
    return homeostatAfter(this.levels[episode]!, hours, this.episodes.isAsleep(episode), this.timeline.sleepPace);
  }

  private delayAfter(episode: number, hours: number): number {
    const delayH = this.delaysH[episode]!;
    if (!this.episodes.isAsleep(episode)) return delayH;
    const middleBodyH = this.timeline.clock(this.episodes.startH(episode) + hours / 2);
    const targetH = this.shape.mostShiftH * rhythm(middleBodyH, USUAL_MID_SLEEP_H + 6);
    return targetH + (delayH - targetH) * decay(hours / ADAPTS_IN_SLEEP_H);
  }
}

/** Our choice. It gives 7 on the afternoons after a fortnight of 4 h nights, and about 3 when rested. */
const lapsesAsKss = (lapses: number): number => 7 + 2.5 * Math.log(Math.max(1, lapses) / 19);

/** Lapses take most of the time, and much that is asked needs none, so they are solved only when they are read. */
class CombinedReading implements Reading {
  private known: Impairment | undefined;

  constructor(
    readonly kss: number,
    private readonly chronic: McCauley,
    private readonly timeH: number,
  ) {}

  private get impairment(): Impairment {
    this.known ??= this.chronic.at(this.timeH);
    return this.known;
  }

  get score(): number {
    return this.kss;
  }

  get lapses(): number {
    return this.impairment.steady + this.impairment.inertia;
  }

  get lapsesKss(): number {
    return lapsesAsKss(this.impairment.steady);
  }
}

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
    return (timeH) => new CombinedReading(rating.at(timeH, RATING_WEIGHTS), chronic, timeH);
  },
};
