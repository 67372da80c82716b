import type { Timeline } from './timeline.js';

/** Gives a new list, with a value for each time. It is quickest when they are in order. */
type Figure = (timesH: readonly number[]) => number[];

export interface Lapses {
  /** In a 10-minute reaction test. */
  readonly lapses: number[];
  /** From a model whose lapses also set the level: the KSS that calls for the same level. */
  readonly lapsesKss?: number[];
}

/** What a model says of one person. Each figure is asked for on its own, since many callers need only one. */
export interface Run {
  /** On the Karolinska scale, before clipping to 1-9. */
  readonly kss: Figure;
  /** The model's own output, unless that is `kss`. */
  readonly score?: Figure;
  readonly lapses?: (timesH: readonly number[]) => Lapses;
}

export const atEach =
  (valueAt: (timeH: number) => number): Figure =>
  (timesH) =>
    timesH.map((timeH) => valueAt(timeH));

export const atOne =
  (figure: Figure) =>
  (timeH: number): number =>
    figure([timeH])[0]!;

export interface ScheduleModel {
  readonly description: string;
  /** The unit of `score`. */
  readonly unit: string;
  readonly higherIsWorse: boolean;
  readonly source: string;
  /** True where the form or the constants are Midwatch's own, so no publication stands behind them. */
  readonly ours: boolean;
  run(timeline: Timeline): Run;
}
