import { type Interval, mergeIntervals, overlaps } from './time.js';

export const byStart = (a: Interval, b: Interval): number => a.startMs - b.startMs;

/** Its index among bands in order of start, or their length. */
export function firstStartingFrom(bands: readonly Interval[], timeMs: number): number {
  let [low, high] = [0, bands.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((bands[middle]?.startMs ?? Infinity) < timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The bands that touch `range`, cut to it. */
export const cutTo = <Band extends Interval>(bands: readonly Band[], range: Interval): Band[] =>
  bands
    .filter((band) => overlaps(band, range))
    .map((band) =>
      band.startMs >= range.startMs && band.endMs <= range.endMs
        ? band
        : { ...band, startMs: Math.max(band.startMs, range.startMs), endMs: Math.min(band.endMs, range.endMs) },
    )
    .filter(({ startMs, endMs }) => endMs > startMs);

/** What is left of the bands outside `holes`. */
export function without<Band extends Interval>(bands: readonly Band[], holes: readonly Interval[]): Band[] {
  const merged = mergeIntervals(holes);
  const left: Band[] = [];
  for (const band of bands) {
    let { startMs } = band;
    for (let index = Math.max(0, firstStartingFrom(merged, startMs) - 1); index < merged.length; index++) {
      const hole = merged[index]!;
      if (hole.startMs >= band.endMs) break;
      if (hole.startMs > startMs) left.push({ ...band, startMs, endMs: hole.startMs });
      startMs = Math.max(startMs, hole.endMs);
    }
    if (startMs < band.endMs) left.push(startMs === band.startMs ? band : { ...band, startMs });
  }
  return left;
}

/** Like `mergeIntervals`, with the bands that make up each. */
export function inRuns<Band extends Interval>(
  bands: readonly Band[],
  bridgeMs: number,
): (Interval & { members: Band[] })[] {
  const runs = mergeIntervals(bands, bridgeMs).map(({ startMs, endMs }) => ({ startMs, endMs, members: [] as Band[] }));
  let index = 0;
  for (const band of bands.toSorted(byStart)) {
    if (band.startMs > (runs[index]?.endMs ?? Infinity) + bridgeMs) index++;
    runs[index]?.members.push(band);
  }
  return runs;
}
