import type { BodyClock } from './body-clock.js';
import { indexByStart, lengthOf, type Span, type SpanSet, type TimeIndex } from './spans.js';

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

/** An unbroken stretch of sleep or of waking. */
export interface Episode extends Span {
  readonly asleep: boolean;
}

/** The state some hours into an episode, from that at its start. */
export type Advance<State> = (state: State, hours: number, episode: Episode) => State;

/** A timeline, cut into episodes. */
export class Episodes {
  private readonly starts: TimeIndex;

  constructor(readonly all: readonly Episode[]) {
    this.starts = indexByStart(this.all);
  }

  indexAt(timeH: number): number {
    return Math.max(0, this.starts.at(timeH));
  }

  /** The state at the start of each. */
  statesFrom<State>(initial: State, advance: Advance<State>): State[] {
    const states = [initial];
    for (const episode of this.all) states.push(advance(states[states.length - 1]!, lengthOf(episode), episode));
    return states;
  }
}

export const episodesOf = (timeline: Timeline): Episodes =>
  new Episodes(timeline.sleep.split(timeline).map(({ startH, endH, inside }) => ({ startH, endH, asleep: inside })));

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

/** Runs a model that has a closed form within an episode. */
export function solveByEpisode<State>(
  timeline: Timeline,
  initial: State,
  advance: Advance<State>,
): (timeH: number) => State {
  const episodes = episodesOf(timeline);
  const states = episodes.statesFrom(initial, advance);
  return (timeH) => {
    const index = episodes.indexAt(timeH);
    const episode = episodes.all[index]!;
    return advance(states[index]!, timeH - episode.startH, episode);
  };
}
