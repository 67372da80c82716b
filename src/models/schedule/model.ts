import type { Timeline } from './timeline.js';

/** What a model says of one moment. */
export interface Reading {
  /** The model's own output. */
  readonly score: number;
  /** On the Karolinska scale, before clipping to 1-9. */
  readonly kss: number;
  /** Lapses in a 10-minute reaction test, from the models that predict them. */
  readonly lapses: number | null;
  /** From a model whose lapses also set the level: the KSS that calls for the same level. */
  readonly lapsesKss?: number;
}

export interface ScheduleModel {
  readonly description: string;
  /** The unit of `score`. */
  readonly unit: string;
  readonly higherIsWorse: boolean;
  readonly source: string;
  /** True where the form or the constants are Midwatch's own, so no publication stands behind them. */
  readonly ours: boolean;
  run(timeline: Timeline): (timeH: number) => Reading;
}
