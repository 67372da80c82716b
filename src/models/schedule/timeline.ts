import type { BodyClock } from './body-clock.js';
import { type Span, type SpanSet, TimeIndex } from './spans.js';

export interface CaffeineDose {
  readonly timeH: number;
  readonly doseMg: number;
}

/** All that a model may know of one person. It opens at a sleep onset, with the person rested. */
export interface Timeline extends Span {
  readonly sleep: SpanSet;
  readonly duties: SpanSet;
  readonly clock: BodyClock;
  /** In order of time. */
  readonly caffeine: readonly CaffeineDose[];
  /** How fast sleep restores, against the 8 h sleeper that the published constants describe. */
  readonly sleepPace: number;
  /** Light at the eye through the waking episode that starts at `wakeH`. */
  luxFrom(wakeH: number): number;
}

/** Ordinary indoor light. */
export const ROOM_LUX = 150;

/** A timeline's unbroken stretches of sleep and of waking, by number, so that a prediction holds no object for each. */
export class Episodes {
  readonly count: number;
  private readonly cuts: readonly number[];
  private readonly index: TimeIndex;
  private readonly firstAsleep: number;

  constructor(timeline: Timeline) {
    this.cuts = timeline.sleep.cutsIn(timeline);
    this.count = this.cuts.length - 1;
    this.index = new TimeIndex(this.cuts);
    this.firstAsleep = timeline.sleep.has(timeline.startH) ? 0 : 1;
  }

  at(timeH: number): number {
    return Math.max(0, Math.min(this.count - 1, this.index.at(timeH)));
  }

  /** Where the times from `first` on leave `episode`. */
  leftAt(episode: number, timesH: readonly number[], first: number): number {
    const startH = this.cuts[episode]!;
    const endH = this.cuts[episode + 1]!;
    let at = first + 1;
    while (at < timesH.length && timesH[at]! >= startH && timesH[at]! < endH) at++;
    return at;
  }

  startH(episode: number): number {
    return this.cuts[episode]!;
  }

  lengthH(episode: number): number {
    return this.cuts[episode + 1]! - this.cuts[episode]!;
  }

  isAsleep(episode: number): boolean {
    return (episode & 1) === this.firstAsleep;
  }
}

/** Hours since the last sleep, and 0 during one. */
export const hoursAwakeAt = (timeline: Timeline, timeH: number): number =>
  Math.max(0, timeH - (timeline.sleep.latest(timeH)?.endH ?? timeline.startH));

/** Less sleep than this in all is a nap, which takes the edge off sleepiness but does not end a long day. */
const RESTING_SLEEP_HOURS = 3;

/** Like `hoursAwakeAt`, but naps only pause the count. */
export function hoursUnrestedAt({ sleep, startH }: Timeline, timeH: number): number {
  let nappedH = 0;
  for (let last = sleep.latest(timeH); last; last = sleep.latest(last.startH - 1e-6)) {
    const lengthH = last.endH - last.startH;
    if (nappedH + lengthH >= RESTING_SLEEP_HOURS) return Math.max(0, timeH - last.endH - nappedH);
    nappedH += lengthH;
  }
  return Math.max(0, timeH - startH - nappedH);
}

/** Runs a model that has a closed form: `advance` gives the state some hours into an episode, from that at its start. */
export function solveByEpisode<State>(
  timeline: Timeline,
  initial: State,
  advance: (state: State, hours: number, asleep: boolean) => State,
): (timeH: number) => State {
  const episodes = new Episodes(timeline);
  const states = [initial];
  for (let episode = 0; episode < episodes.count; episode++) {
    states.push(advance(states[episode]!, episodes.lengthH(episode), episodes.isAsleep(episode)));
  }
  return (timeH) => {
    const episode = episodes.at(timeH);
    return advance(states[episode]!, timeH - episodes.startH(episode), episodes.isAsleep(episode));
  };
}
