/** Like `Interval`, in the hours that every model's equations use. */
export interface Span {
  readonly startH: number;
  readonly endH: number;
}

export const lengthOf = (span: Span): number => span.endH - span.startH;

export const middleOf = (span: Span): number => (span.startH + span.endH) / 2;

export const modulo = (value: number, period: number): number => value - period * Math.floor(value / period);

/** Finds the last of some sorted times that is at or before a given one: its index, or -1. */
export class TimeIndex {
  private readonly times: readonly number[];
  /** The last answer. Look-ups nearly always run in order of time, so the next is usually this or one more. */
  private index = -1;

  constructor(sortedTimes: readonly number[]) {
    this.times = [-Infinity].concat(sortedTimes, Infinity);
  }

  at(timeH: number): number {
    const { times, index } = this;
    return times[index + 1]! <= timeH && timeH < times[index + 2]! ? index : this.search(timeH);
  }

  private search(timeH: number): number {
    const { times, index } = this;
    if (index + 3 < times.length && times[index + 2]! <= timeH && timeH < times[index + 3]!) return ++this.index;
    let low = 0;
    let high = times.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (times[middle]! <= timeH) low = middle;
      else high = middle;
    }
    this.index = low - 1;
    return this.index;
  }
}

export const indexByStart = (spans: readonly Span[]): TimeIndex => new TimeIndex(spans.map((span) => span.startH));

/** In order, with those that touch joined up. */
export function unionOf(spans: readonly Span[]): Span[] {
  const merged: { startH: number; endH: number }[] = [];
  const isSorted = spans.every((span, index) => index === 0 || spans[index - 1]!.startH <= span.startH);
  for (const { startH, endH } of isSorted ? spans : spans.toSorted((a, b) => a.startH - b.startH)) {
    const last = merged.at(-1);
    if (last && startH <= last.endH) last.endH = Math.max(last.endH, endH);
    else merged.push({ startH, endH });
  }
  return merged;
}

/** A set of times: the union of some spans, with quick look-ups. */
export class SpanSet {
  readonly spans: readonly Span[];
  private readonly starts: TimeIndex;
  private readonly hoursBeforeSpan: number[] = [];

  constructor(spans: readonly Span[]) {
    this.spans = unionOf(spans);
    this.starts = indexByStart(this.spans);
    let total = 0;
    for (const span of this.spans) {
      this.hoursBeforeSpan.push(total);
      total += lengthOf(span);
    }
  }

  /** The span in progress at `timeH`, or else the latest before it. */
  latest(timeH: number): Span | undefined {
    const index = this.starts.at(timeH);
    return index < 0 ? undefined : this.spans[index];
  }

  /** When the first span after `timeH` starts, or Infinity. */
  nextStartH(timeH: number): number {
    return this.spans[this.starts.at(timeH) + 1]?.startH ?? Infinity;
  }

  has(timeH: number): boolean {
    return timeH < (this.latest(timeH)?.endH ?? -Infinity);
  }

  private hoursBefore(timeH: number, starts = this.starts): number {
    const index = starts.at(timeH);
    if (index < 0) return 0;
    const span = this.spans[index]!;
    return this.hoursBeforeSpan[index]! + Math.min(timeH, span.endH) - span.startH;
  }

  hoursBetween(startH: number, endH: number): number {
    return this.hoursBefore(endH) - this.hoursBefore(startH);
  }

  /** Hours of the set in the `windowH` before any time. It keeps its own place, so a sweep through time is quick. */
  trailingHours(windowH: number): (timeH: number) => number {
    const windowStarts = indexByStart(this.spans);
    return (timeH) => this.hoursBefore(timeH) - this.hoursBefore(timeH - windowH, windowStarts);
  }

  /** The parts of `within` that lie outside the set. */
  gaps(within: Span): Span[] {
    const gaps: Span[] = [];
    let startH = Math.max(within.startH, this.latest(within.startH)?.endH ?? -Infinity);
    for (let index = this.starts.at(within.startH) + 1; startH < within.endH; index++) {
      const next = this.spans[index];
      gaps.push({ startH, endH: Math.min(within.endH, next?.startH ?? Infinity) });
      startH = next?.endH ?? Infinity;
    }
    return gaps;
  }

  /** The same for several. */
  outside(spans: readonly Span[]): readonly Span[] {
    return this.spans.length === 0
      ? spans.filter((span) => lengthOf(span) > 0)
      : spans.flatMap((span) => this.gaps(span));
  }

  /** All of `within`, cut at each edge of the set. */
  split(within: Span): (Span & { readonly inside: boolean })[] {
    const parts = [];
    let startH = within.startH;
    for (const gap of this.gaps(within)) {
      if (gap.startH > startH) parts.push({ startH, endH: gap.startH, inside: true });
      parts.push({ startH: gap.startH, endH: gap.endH, inside: false });
      startH = gap.endH;
    }
    if (startH < within.endH) parts.push({ startH, endH: within.endH, inside: true });
    return parts;
  }
}
