import { planTimeline } from '../../models/schedule/predict.js';
import type { SpanSet } from '../../models/schedule/spans.js';
import { mean } from '../../models/statistics.js';
import { type Interval, MS_PER_HOUR } from '../../models/time.js';
import type { Section } from '../section.js';
import { series } from '../statistics.js';
import { daily, hours, timeMsAt } from './made-up-weeks.js';
import type { FieldMean } from './night-data.js';

/** Hours of sleep between two hours, on average over people whose habits differ. */
function meanSleep(duties: readonly Interval[], from: number, to: number): number {
  const [fromMs, toMs] = [timeMsAt(from), timeMsAt(to)];
  const { plan, timeline } = planTimeline({ timezone: 'UTC', duties, fromMs, toMs });
  const slept = (sleep: SpanSet): number => sleep.hoursBetween(fromMs / MS_PER_HOUR, toMs / MS_PER_HOUR);
  const share = plan.others?.shareAt(toMs / MS_PER_HOUR) ?? 0;
  return (1 - share) * slept(timeline.sleep) + share * slept((plan.others ?? plan).sleep);
}

/** Between the second and third of four like shifts. */
const between = (start: number, end: number) => (): number => meanSleep(daily(start, end, 4), end + 24, start + 48);

/** Two afternoons, two early shifts, then a night that starts on the day of the second. */
const TWO_TWO_ONE = [hours(39, 47), hours(62, 70), hours(79, 87), hours(102, 110), hours(118, 126)];
const rotation =
  (from: number, to: number, nights = 1) =>
  (): number =>
    meanSleep(TWO_TWO_ONE, from, to) / nights;

/** Between two 8 h duties, for a break that begins at each hour. */
const inShortBreaks = (): number[] =>
  series(48, 24).map((start) => meanSleep([hours(start - 8, start), hours(start + 12, start + 20)], start, start + 12));

/** The abstracts give no shift times, so these are assumed. */
const PREDICTIONS: Readonly<Record<string, () => number>> = {
  'between night shifts': between(21, 31.5),
  'between day shifts': between(7, 15.5),
  'evening shift to day shift': () => meanSleep([hours(13, 21.5), hours(31, 39.5)], 21.5, 31),
  'between 12 h night shifts': between(19, 31),
  'between 12 h day shifts': between(7, 19),
  '2-2-1: before afternoon shifts': rotation(12, 62, 2),
  '2-2-1: before early morning shifts': rotation(70, 102, 2),
  '2-2-1: before the midnight shift': rotation(110, 118),
  'straight early shifts (start before 08:00)': between(6, 14),
  '2-2-1: before the first afternoon shift': rotation(12, 39),
  'morning shift to night shift (the 90% who slept)': () => meanSleep(TWO_TWO_ONE, 110, 118) / 0.9,
  '12 h break at the worst time of day': () => Math.min(...inShortBreaks()),
  '12 h break at the best time of day': () => Math.max(...inShortBreaks()),
  'steady 13 h night driving': between(23, 36),
  'steady 10 h day driving': between(7, 17),
};

export function fieldSleepSection(figures: readonly FieldMean[]): Section {
  const rows = figures.flatMap(({ study, situation, value }) => {
    const predicted = PREDICTIONS[situation]?.();
    return predicted === undefined
      ? []
      : { study, situation, published: value, predicted, miss: Math.abs(predicted - value) };
  });
  return {
    id: 'fieldSleep',
    title: 'Predicted sleep against field studies',
    note:
      'Hours of sleep, for the mix of people, with shift times assumed. The rules were written with all these ' +
      'figures in view, so the agreement is in-sample.',
    columns: [
      { key: 'study', label: 'Study' },
      { key: 'situation', label: 'Situation' },
      { key: 'published', label: 'Published', digits: 1 },
      { key: 'predicted', label: 'Predicted', digits: 1 },
      { key: 'miss', label: 'Miss', digits: 2 },
    ],
    rows: [...rows, { study: 'Mean', situation: '', miss: mean(rows.map(({ miss }) => miss)) }],
  };
}
