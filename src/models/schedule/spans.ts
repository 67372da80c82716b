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
  /** The last answer. Look-ups nearly always run in order of time, so the next is a step or two from it. */
  private index = -1;

  constructor(private readonly sortedTimes: readonly number[]) {}

  at(timeH: number): number {
    const times = this.sortedTimes;
    let { index } = this;
    while (index + 1 < times.length && times[index + 1]! <= timeH) index++;
    while (index >= 0 && times[index]! > timeH) index--;
    this.index = index;
    return index;
  }
}

export const indexByStart = (spans: readonly Pick<Span, 'startH'>[]): TimeIndex =>
  new TimeIndex(spans.map((span) => span.startH));

/** The start and end of each in turn, in order, with those that touch joined up. */
function edgesOf(spans: readonly Span[]): number[] {
  const edges: number[] = [];
  for (const { startH, endH } of spans) {
    const last = edges.length - 1;
    if (last < 0 || startH > edges[last]!) edges.push(startH, endH);
    else if (startH >= edges[last - 1]!) edges[last] = Math.max(edges[last]!, endH);
    else return edgesOf(spans.toSorted((a, b) => a.startH - b.startH));
  }
  return edges;
}

/** A set of times: the union of some spans, with quick look-ups. Bare numbers take a fifth of the memory of spans. */
export class SpanSet {
  /** Starts are at even places, and ends at odd ones. */
  private readonly edges: readonly number[];
  private readonly index: TimeIndex;
  private readonly hoursBeforeSpan = [0];

  constructor(spans: readonly Span[]) {
    this.edges = edgesOf(spans);
    this.index = new TimeIndex(this.edges);
  }

  /** In order and whole: all, or those that touch `within`. */
  spans(within?: Span): Span[] {
    const spans: Span[] = [];
    const first = within ? (this.index.at(within.startH) + 1) & ~1 : 0;
    const end = within ? this.index.at(within.endH) + 1 : this.edges.length;
    for (let start = first; start < end; start += 2) spans.push(this.spanFrom(start));
    return spans;
  }

  private spanFrom(start: number): Span {
    return { startH: this.edges[start]!, endH: this.edges[start + 1]! };
  }

  /** The span in progress at `timeH`, or else the latest before it. */
  latest(timeH: number): Span | undefined {
    const edge = this.index.at(timeH);
    return edge < 0 ? undefined : this.spanFrom(edge & ~1);
  }

  /** When the first span after `timeH` starts, or Infinity. */
  nextStartH(timeH: number): number {
    const next = (this.index.at(timeH) + 2) & ~1;
    return next < this.edges.length ? this.edges[next]! : Infinity;
  }

  has(timeH: number): boolean {
    return (this.index.at(timeH) & 1) === 0;
  }

  private hoursBefore(timeH: number, index = this.index): number {
    const { edges, hoursBeforeSpan: totals } = this;
    const span = index.at(timeH) >> 1;
    if (span < 0) return 0;
    for (let last = totals.length - 1; last < span; last++) {
      totals.push(totals[last]! + (edges[2 * last + 1]! - edges[2 * last]!));
    }
    return totals[span]! + Math.min(timeH, edges[2 * span + 1]!) - edges[2 * span]!;
  }

  hoursBetween(startH: number, endH: number): number {
    return this.hoursBefore(endH) - this.hoursBefore(startH);
  }

  /** Hours of the set in the `windowH` before any time. It keeps its own place, so a sweep through time is quick. */
  trailingHours(windowH: number): (timeH: number) => number {
    const windowStart = new TimeIndex(this.edges);
    return (timeH) => this.hoursBefore(timeH) - this.hoursBefore(timeH - windowH, windowStart);
  }

  /** The first part of the time from `fromH` on that lies outside the set. */
  gapFrom(fromH: number): Span {
    const edge = this.index.at(fromH);
    return { startH: edge & 1 ? fromH : this.edges[edge + 1]!, endH: this.nextStartH(fromH) };
  }

  /** The parts of `spans` that lie outside the set. */
  outside(spans: readonly Span[]): Span[] {
    if (this.edges.length === 0) return spans.filter((span) => lengthOf(span) > 0);
    const parts: Span[] = [];
    for (const { startH, endH } of spans) {
      for (let gap = this.gapFrom(startH); gap.startH < endH; gap = this.gapFrom(gap.endH)) {
        parts.push({ startH: gap.startH, endH: Math.min(endH, gap.endH) });
      }
    }
    return parts;
  }

  /** The two ends of `within`, and each edge of the set between them. */
  cutsIn({ startH, endH }: Span): number[] {
    const between = this.edges.slice(this.index.at(startH) + 1, this.index.at(endH) + 1);
    return [startH].concat(between, between.at(-1) === endH ? [] : [endH]);
  }

  /** All of `within`, cut at each edge of the set. */
  split(within: Span): (Span & { readonly inside: boolean })[] {
    const cuts = this.cutsIn(within);
    return cuts
      .slice(1)
      .map((endH, index) => ({ startH: cuts[index]!, endH, inside: this.has(cuts[index]!) }))
      .filter((part) => lengthOf(part) > 0);
  }
}
