import { wallDayOf } from '../files/tables/zone-clock.js';
import { printable } from '../files/text.js';
import { formatLocal } from '../files/time-text.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR } from '../models/time.js';
import { hoursOf, within } from '../roster/planning/assess.js';
import { type ForecastRow, forecastRows } from '../roster/planning/forecast.js';
import { type Method, nameOf, type Person, predictFor } from '../roster/planning/person.js';
import { type Axis, type Band, DUTY_COLOUR, drawChart, type Line, SLEEP_COLOUR } from './chart.js';
import type { Html } from './html.js';
import type { LocalTime } from './local-time.js';

const POINTS_ACROSS = 600;
const MOST_TICKS = 15;
export const REPORTED_SLEEP_COLOUR = '#b9c6e0';
export const KSS_AXIS: Axis = {
  label: 'Sleepiness (KSS)',
  min: 0.9,
  max: 9.1,
  ticks: [1, 3, 5, 7, 9].map((value) => ({ value, label: `${value}` })),
};

export function timeAxis(window: Interval, local: LocalTime): Axis {
  const stepMs = ([1, 3, 6, 12].find((hours) => hoursOf(window) / hours <= MOST_TICKS) ?? 24) * MS_PER_HOUR;
  const ticks = [];
  for (let wallMs = wallDayOf(local.wallOf(window.startMs)); wallMs <= local.wallOf(window.endMs); wallMs += stepMs) {
    const value = local.lenientMomentOf(wallMs);
    const label = formatLocal(value, local.timezone, wallMs % MS_PER_DAY === 0 ? 'ccc d' : 'HH:mm');
    if (value >= window.startMs) ticks.push({ value, label });
  }
  const label = stepMs === MS_PER_DAY ? 'Each tick is the midnight that starts the day' : '';
  return { label, min: window.startMs, max: window.endMs, ticks };
}

export function personChart(person: Person, method: Method, window: Interval, local: LocalTime): Html {
  const prediction = predictFor(person, method, window);
  const stepMs = (window.endMs - window.startMs) / POINTS_ACROSS;
  const grid = Array.from({ length: POINTS_ACROSS + 1 }, (_, step) => Math.round(window.startMs + step * stepMs));
  // The lines run right up to each sleep, which is where they peak.
  const edges = within(prediction.sleeps, window).flatMap(({ startMs, endMs }) => [startMs - 1, startMs, endMs]);
  const timesMs = [...grid, ...edges].sort((a, b) => a - b);
  const samples = Array.from(forecastRows(person, method, timesMs), (row) => ({
    row,
    kss: prediction.peek(row.timeMs).kss,
  }));
  // Rows are rounded to tenths, which would draw as steps.
  const trace = (value: (row: ForecastRow) => number | null): Line['points'] =>
    samples.map(({ row, kss }) => {
      const rounded = value(row);
      if (rounded === null || row.kss === null) return [row.timeMs, null];
      return [row.timeMs, rounded === 1 || rounded === 9 ? rounded : rounded + kss - row.kss];
    });
  const lines: Line[] = [
    {
      label: '80% interval',
      colour: '#9dc3df',
      points: [...trace((row) => row.kssLow), [window.endMs, null], ...trace((row) => row.kssHigh)],
    },
    { label: 'Predicted', colour: '#0b4f86', points: trace((row) => (row.quality === 'good' ? row.kss : null)) },
    {
      label: 'Uncertain',
      colour: '#7b8492',
      style: 'dashed',
      points: trace((row) => (row.quality === 'good' ? null : row.kss)),
    },
    {
      label: 'High',
      colour: '#c2410c',
      style: 'dashed',
      points: [window.startMs, window.endMs].map((timeMs) => [timeMs, method.levels.high]),
    },
  ];
  const band = (label: string, colour: string, spans: readonly Interval[]): Band => ({
    label,
    colour,
    spans: within(spans, window).map(({ startMs, endMs }) => [startMs, endMs]),
  });
  const sleeps = (basis: string): Interval[] => prediction.sleeps.filter((sleep) => sleep.basis === basis);
  const bands = [
    band('Duty', DUTY_COLOUR, person.duties),
    band('Assumed sleep', SLEEP_COLOUR, sleeps('assumed')),
    band('Reported sleep', REPORTED_SLEEP_COLOUR, sleeps('reported')),
  ];
  const day = (timeMs: number): string => formatLocal(timeMs, local.timezone, 'd LLL yyyy');
  return drawChart({
    title: `${printable(nameOf(person))}, ${[...new Set([day(window.startMs), day(window.endMs - 1)])].join(' to ')}`,
    x: timeAxis(window, local),
    y: KSS_AXIS,
    bands: bands.filter(({ spans }) => spans.length > 0),
    lines: lines.filter(({ points }) => points.some(([, value]) => value !== null)),
  });
}
