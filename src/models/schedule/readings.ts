import { clamp } from '../clamp.js';
import type { Lapses, Run } from './model.js';
import { KSS_SD } from './uncertainty.js';

/** A model's runs for one person: with the usual habits and, where habits differ, with the others. */
export interface Runs {
  readonly usual: Run;
  readonly others?: { readonly run: Run; shareAt(timeH: number): number };
}

/** In place, from `usual` towards `other`. */
function mix(usual: number[], other: readonly number[] | undefined, shares: readonly number[]): number[] {
  if (other) for (let at = 0; at < usual.length; at++) usual[at]! += shares[at]! * (other[at]! - usual[at]!);
  return usual;
}

function keepWithin(values: number[], min: number, max: number): number[] {
  for (let at = 0; at < values.length; at++) values[at] = clamp(values[at]!, min, max);
  return values;
}

/**
 * The figures of a `SchedulePoint` that come from the model, at many times: one loop for each is several times faster
 * than a point for each time. They are worked out when first read. Where habits differ, each is the mean over people.
 */
export class Readings {
  private readonly shares: readonly number[];
  private rated: { readonly kss: number[]; readonly usual: number[]; readonly other?: number[] } | undefined;
  private counted: Partial<Lapses> | undefined;

  constructor(
    private readonly runs: Runs,
    private readonly timesH: readonly number[],
  ) {
    const { others } = runs;
    this.shares = others ? timesH.map((timeH) => others.shareAt(timeH)) : [];
  }

  private rate(): NonNullable<Readings['rated']> {
    const usual = this.runs.usual.kss(this.timesH);
    const other = this.runs.others?.run.kss(this.timesH);
    this.rated = { kss: keepWithin(mix(usual.slice(), other, this.shares), 1, 9), usual, other };
    return this.rated;
  }

  private count(): Partial<Lapses> {
    const usual = this.runs.usual.lapses?.(this.timesH);
    const other = this.runs.others?.run.lapses?.(this.timesH);
    this.counted = {
      lapses: usual && keepWithin(mix(usual.lapses, other?.lapses, this.shares), 0, Infinity),
      lapsesKss: usual?.lapsesKss && keepWithin(mix(usual.lapsesKss, other?.lapsesKss, this.shares), 1, 9),
    };
    return this.counted;
  }

  get kss(): readonly number[] {
    return (this.rated ?? this.rate()).kss;
  }

  get kssSd(): readonly number[] {
    const { usual, other } = this.rated ?? this.rate();
    return usual.map((kss, at) => {
      const gap = other ? other[at]! - kss : 0;
      const share = other ? this.shares[at]! : 0;
      return Math.sqrt(KSS_SD * KSS_SD + share * (1 - share) * gap * gap);
    });
  }

  /** Undefined from a model that does not predict them. */
  get lapses(): readonly number[] | undefined {
    return (this.counted ?? this.count()).lapses;
  }

  get lapsesKss(): readonly number[] {
    return (this.counted ?? this.count()).lapsesKss ?? this.timesH.map(() => 1);
  }

  get score(): readonly number[] {
    const { usual, others } = this.runs;
    if (usual.score) return mix(usual.score(this.timesH), others?.run.score?.(this.timesH), this.shares);
    const rated = this.rated ?? this.rate();
    return mix(rated.usual.slice(), rated.other, this.shares);
  }
}
