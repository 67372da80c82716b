import type { Reading, ScheduleModel } from './model.js';
import type { SleepPlan } from './sleep-plan.js';
import type { Timeline } from './timeline.js';

/** A model's reading, with the variance of `kss` between people whose habits differ. */
export type MixedReading = Reading & { readonly habitVariance?: number };

/** The mean of two readings. Like them, it may work out a figure only when that is read. */
class Mix implements MixedReading {
  constructor(
    private readonly usual: Reading,
    private readonly other: Reading,
    private readonly share: number,
  ) {}

  private mean(usual: number, other: number): number {
    return usual + this.share * (other - usual);
  }

  get score(): number {
    return this.mean(this.usual.score, this.other.score);
  }

  get kss(): number {
    return this.mean(this.usual.kss, this.other.kss);
  }

  get lapses(): number | null {
    const { lapses } = this.usual;
    return lapses === null ? null : this.mean(lapses, this.other.lapses!);
  }

  get lapsesKss(): number | undefined {
    const { lapsesKss } = this.usual;
    return lapsesKss === undefined ? undefined : this.mean(lapsesKss, this.other.lapsesKss!);
  }

  get habitVariance(): number {
    const gap = this.other.kss - this.usual.kss;
    return this.share * (1 - this.share) * gap * gap;
  }
}

/** Runs a model for each habit that the plan leaves open. */
export function runForMix(
  model: ScheduleModel,
  timeline: Timeline,
  { others }: SleepPlan,
): (timeH: number) => MixedReading {
  const usualAt = model.run(timeline);
  if (!others) return usualAt;
  const otherAt = model.run({ ...timeline, sleep: others.sleep });
  return (timeH) => new Mix(usualAt(timeH), otherAt(timeH), others.shareAt(timeH));
}
