import { clamp } from '../clamp.js';
import type { Lapses, Run } from './model.js';
import { KSS_SD } from './uncertainty.js';

/** A model's runs for one person: with the usual habits and, where habits differ, with the others. */
export interface Runs {
  readonly usual: Run;
  readonly others?: { readonly run: Run; shareAt(timeH: number): number };
}

interface Rated {
  readonly kss: readonly number[];
  readonly kssSd: readonly number[];
  readonly unclipped: readonly number[];
}

// Lists of fractions are made by `slice` and a loop. With `map`, each starts as whole numbers and is slowly converted.

/**
 * The figures of a `SchedulePoint` that come from the model, at many times: one loop for each is several times faster
 * than a point for each time. They are worked out when first read. Where habits differ, each is the mean over people.
 */
export class Readings {
  /** Of people whose habits are not the usual ones. */
  private readonly shares: number[];
  private rated: Rated | undefined;
  private counted: Partial<Lapses> | undefined;

  constructor(
    private readonly runs: Runs,
    private readonly timesH: readonly number[],
  ) {
    this.shares = timesH.slice();
    for (let at = 0; at < timesH.length; at++) this.shares[at] = runs.others?.shareAt(timesH[at]!) ?? 0;
  }

  /** In place. */
  private mix(usual: number[], other: readonly number[] = usual, min = -Infinity, max = Infinity): number[] {
    const { shares } = this;
    for (let at = 0; at < usual.length; at++) {
      usual[at] = clamp(usual[at]! + shares[at]! * (other[at]! - usual[at]!), min, max);
    }
    return usual;
  }

  private rate(): Rated {
    const { runs, timesH, shares } = this;
    const usual = runs.usual.kss(timesH);
    const other = runs.others?.run.kss(timesH) ?? usual;
    const kss = usual.slice();
    const kssSd = usual.slice();
    for (let at = 0; at < usual.length; at++) {
      const gap = other[at]! - usual[at]!;
      usual[at]! += shares[at]! * gap;
      kss[at] = clamp(usual[at]!, 1, 9);
      kssSd[at] = Math.sqrt(KSS_SD * KSS_SD + shares[at]! * (1 - shares[at]!) * gap * gap);
    }
    this.rated = { kss, kssSd, unclipped: usual };
    return this.rated;
  }

  private count(): Partial<Lapses> {
    const usual = this.runs.usual.lapses?.(this.timesH);
    const other = this.runs.others?.run.lapses?.(this.timesH);
    this.counted = {
      lapses: usual && this.mix(usual.lapses, other?.lapses, 0, Infinity),
      lapsesKss: usual?.lapsesKss && this.mix(usual.lapsesKss, other?.lapsesKss, 1, 9),
    };
    return this.counted;
  }

  get kss(): readonly number[] {
    return (this.rated ?? this.rate()).kss;
  }

  get kssSd(): readonly number[] {
    return (this.rated ?? this.rate()).kssSd;
  }

  /** Undefined from a model that does not predict them. */
  get lapses(): readonly number[] | undefined {
    return (this.counted ?? this.count()).lapses;
  }

  get lapsesKss(): readonly number[] {
    return (this.counted ?? this.count()).lapsesKss ?? this.timesH.slice().fill(1);
  }

  get score(): readonly number[] {
    const { usual, others } = this.runs;
    if (!usual.score) return (this.rated ?? this.rate()).unclipped;
    return this.mix(usual.score(this.timesH), others?.run.score?.(this.timesH));
  }
}
