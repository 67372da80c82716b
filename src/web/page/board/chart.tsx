import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { entryTitle } from '../../../messages/entry-kinds.js';
import type { Timeline } from '../../../messages/queries/answers.js';
import { cutTo } from '../../../models/bands.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../../models/time.js';
import { useEntries } from './entries.js';
import { periodText } from './entry-list.js';
import { useSize } from './hooks.js';
import { useBoard, useDirectory } from './live-room.js';
import { kssText } from './marks.js';
import { intervalText } from './tile.js';

const MARGIN = { left: 28, right: 68, top: 22, bottom: 88 };
const LANE_HEIGHT = 18;
const ENTRY_LANE_BELOW = 32;
const LEAST_ENTRY_PIXELS = 6;
const LEAST_TICK_PIXELS = 56;
/** Every time zone's hours start on one of these. */
const TICK_SEARCH_MS = 15 * MS_PER_MINUTE;

interface Sample {
  readonly timeMs: number;
  readonly kss: number | null;
  readonly kssLow: number | null;
  readonly kssHigh: number | null;
  readonly scheduleKss?: number | null;
}

/** Unbroken stretches, so that no line is drawn across time without an estimate. */
function runsOf(samples: readonly Sample[], longestStepMs: number): Sample[][] {
  const runs: Sample[][] = [];
  for (const [index, sample] of samples.entries()) {
    const before = samples[index - 1];
    if (sample.kss === null) continue;
    if (before?.kss && sample.timeMs - before.timeMs <= longestStepMs) runs.at(-1)?.push(sample);
    else runs.push([sample]);
  }
  return runs;
}

/** One person's estimate and its band, past and forecast, over their duty and sleep and what supervisors recorded. */
export function Chart({ timeline, range }: { timeline: Timeline; range: Interval }): JSX.Element {
  const { clock, levels } = useBoard();
  const { person } = useDirectory();
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const [pointerMs, setPointerMs] = useState<number>();
  const { startMs, endMs } = range;
  const [right, floor] = [width - MARGIN.right, height - MARGIN.bottom];
  const pixelsPerMs = (right - MARGIN.left) / (endMs - startMs);
  const x = (timeMs: number): number => MARGIN.left + (timeMs - startMs) * pixelsPerMs;
  const y = (kss: number): number => floor - ((kss - 1) / 8) * (floor - MARGIN.top);

  const ticks = useMemo(() => {
    const everyHours = [2, 3, 6, 12, 24, 48].find((hours) => hours * MS_PER_HOUR * pixelsPerMs >= LEAST_TICK_PIXELS);
    const found = [];
    for (let atMs = Math.ceil(startMs / TICK_SEARCH_MS) * TICK_SEARCH_MS; atMs < endMs; atMs += TICK_SEARCH_MS) {
      const { weekday, day, hour, minute } = clock.parts(atMs);
      if (minute !== '00' || (24 * Number(day) + Number(hour)) % (everyHours ?? 96) !== 0) continue;
      found.push({ atMs, isDay: hour === '00', text: hour === '00' ? `${weekday} ${Number(day)}` : `${hour}:00` });
    }
    return found;
  }, [clock, startMs, endMs, pixelsPerMs]);

  const isShown = ({ timeMs }: Sample): boolean => timeMs >= startMs && timeMs <= endMs;
  const past = timeline.points.map((point) => ({ ...point, timeMs: point.peakMs })).filter(isShown);
  const ahead = timeline.forecast.filter(isShown);
  const path = (run: readonly Sample[], key: Exclude<keyof Sample, 'timeMs'>): string =>
    run.map((sample) => `${x(sample.timeMs).toFixed(1)},${y(sample[key] ?? 1).toFixed(1)}`).join(' ');
  const curves = (kind: string, runs: Sample[][]): JSX.Element[] =>
    runs.map((run) => (
      <g key={run[0]?.timeMs} class={kind}>
        <polygon class="band" points={`${path(run, 'kssHigh')} ${path(run.toReversed(), 'kssLow')}`} />
        {kind === 'past' && <polyline class="schedule" points={path(run, 'scheduleKss')} />}
        <polyline class="estimate" points={path([...run, ...run.slice(-1)], 'kss')} />
      </g>
    ));
  const lane = [
    ...timeline.duties.map((duty) => ({ ...duty, kind: `duty ${duty.kind}`, text: DUTY_TEXTS[duty.kind] })),
    ...timeline.sleeps.map((sleep) => ({ ...sleep, kind: 'sleep', text: `Sleep, ${sleep.basis}` })),
  ].map((band) => ({ ...band, whole: band }));
  // Sleep is predicted a day ahead and no further.
  const timesText = (band: Interval & { kind: string }): string =>
    band.kind === 'sleep' && band.endMs >= timeline.nowMs + MS_PER_DAY
      ? `from ${clock.dayAndTime(band.startMs)}`
      : clock.span(band);
  const entries = (useEntries(timeline.operator).result ?? [])
    .filter((entry) => !entry.undone && entry.startMs < endMs && entry.endMs >= startMs)
    .map((entry) => {
      const left = x(Math.max(entry.startMs, startMs));
      return { entry, left, span: Math.max(LEAST_ENTRY_PIXELS, x(Math.min(entry.endMs, endMs)) - left) };
    })
    // The short ones are drawn last, on top.
    .sort((a, b) => b.span - a.span);
  const labelled: [from: number, to: number][] = [];
  const hasRoom = (from: number, text: string): boolean => {
    const to = from + text.length * 7;
    return to < width && !labelled.some((other) => from < other[1] && other[0] < to) && labelled.push([from, to]) > 0;
  };
  const labels = entries.toReversed().filter(({ entry, left }) => hasRoom(left, `${entryTitle(entry)} `));
  const pointed: Sample | undefined =
    pointerMs === undefined
      ? undefined
      : [...past, ...ahead]
          .filter(({ kss, timeMs }) => kss !== null && Math.abs(timeMs - pointerMs) < MS_PER_HOUR)
          .sort((a, b) => Math.abs(a.timeMs - pointerMs) - Math.abs(b.timeMs - pointerMs))[0];

  return (
    <figure class="chart">
      <div ref={ref}>
        {width > 0 && (
          <svg
            width={width}
            height={height}
            role="img"
            aria-label={`Estimate and forecast for ${person(timeline.operator).name}, over duty and sleep`}
            onPointerMove={({ offsetX }) => setPointerMs(startMs + (offsetX - MARGIN.left) / pixelsPerMs)}
            onPointerLeave={() => setPointerMs(undefined)}
          >
            <rect
              class="paper"
              x={MARGIN.left}
              width={right - MARGIN.left}
              y={MARGIN.top}
              height={floor - MARGIN.top}
            />
            {ticks.map(({ atMs, isDay, text }) => (
              <g key={atMs} class={isDay ? 'day' : undefined}>
                <path class="tick" d={`M${x(atMs)},${floor + 62}V${isDay ? MARGIN.top : floor + 56}`} />
                <text x={x(atMs)} y={floor + 77} text-anchor="middle">
                  {text}
                </text>
              </g>
            ))}
            {cutTo(lane, range).map((band) => {
              const [left, span] = [x(band.startMs), x(band.endMs) - x(band.startMs)];
              const text = [band.text, band.text.split(/,| /)[0] ?? ''].find(({ length }) => length * 7 < span);
              return (
                <g key={`${band.kind} ${band.startMs}`} class={band.kind}>
                  <title>{`${band.text}: ${timesText(band.whole)}`}</title>
                  <rect class="wash" x={left} width={span} y={MARGIN.top} height={floor - MARGIN.top} />
                  <rect class="lane" x={left} width={span} y={floor + 8} height={LANE_HEIGHT} />
                  <text x={left + span / 2} y={floor + 21} text-anchor="middle">
                    {text}
                  </text>
                </g>
              );
            })}
            {entries.map(({ entry, left, span }) => (
              <g key={`${entry.id} ${entry.kind} ${entry.startMs}`} class={`entry ${entry.kind}`}>
                <title>{`${entryTitle(entry)}: ${periodText(clock, entry)}${entry.note ? `. ${entry.note}` : ''}`}</title>
                <rect x={left} width={span} y={floor + ENTRY_LANE_BELOW} height={8} />
                {entry.kind === 'mitigation' && <path d={`M${left},${MARGIN.top}V${floor + ENTRY_LANE_BELOW}`} />}
                {labels.some((label) => label.entry === entry) && (
                  <text x={left} y={floor + ENTRY_LANE_BELOW + 21}>
                    {entryTitle(entry)}
                  </text>
                )}
              </g>
            ))}
            {[1, 3, 5, 7, 9].map((kss) => (
              <text key={kss} x={MARGIN.left - 8} y={y(kss) + 4} text-anchor="end">
                {kss}
              </text>
            ))}
            {(['elevated', 'high', 'severe'] as const).map((level) => (
              <g key={level}>
                <path class={`limit-line at-${level}`} d={`M${MARGIN.left},${y(levels[level])}H${right}`} />
                <text x={right + 6} y={y(levels[level]) + 4}>
                  {level}
                </text>
              </g>
            ))}
            <path class="tick" d={`M${MARGIN.left},${MARGIN.top}V${floor}H${right}`} />
            {curves('past', runsOf(past, 11 * MS_PER_MINUTE))}
            {curves('ahead', runsOf(ahead, 30 * MS_PER_MINUTE))}
            <path class="now" d={`M${x(timeline.nowMs)},${MARGIN.top - 4}V${floor + 6}`} />
            <text x={x(timeline.nowMs)} y={MARGIN.top - 9} text-anchor="middle">
              now
            </text>
            {pointed && <circle cx={x(pointed.timeMs)} cy={y(pointed.kss ?? 1)} r={5} />}
          </svg>
        )}
      </div>
      <figcaption>
        <span class="key estimate">Estimate</span>
        <span class="key forecast">Forecast{timeline.forecastQuality === 'good' ? '' : ' (uncertain)'}</span>
        <span class="key schedule">Schedule alone</span>
        <span class="key band">80% interval</span>
        {pointed && (
          <b>
            {clock.dayAndTime(pointed.timeMs)}: {intervalText(pointed)}
            {pointed.scheduleKss && `, schedule ${kssText(pointed.scheduleKss)}`}
          </b>
        )}
      </figcaption>
    </figure>
  );
}

const DUTY_TEXTS = { rostered: 'Duty', observed: 'Observed duty', assumed: 'Assumed duty' };
