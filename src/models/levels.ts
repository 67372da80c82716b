/** In the order of `levelCode`. */
export const LEVELS = ['unknown', 'normal', 'elevated', 'high', 'severe'] as const;
export type Level = (typeof LEVELS)[number];
export type Quality = 'good' | 'uncertain' | 'bad';

/** The KSS at which each level starts, and how far below that it is left again. */
export interface LevelThresholds {
  readonly elevated: number;
  readonly high: number;
  readonly severe: number;
  readonly hysteresis: number;
}

/** What a level rests on. */
export interface Signs {
  readonly kss: number;
  /** Predicted lapses of attention, as the KSS that calls for the same level. */
  readonly lapsesKss: number;
  readonly hoursUnrested: number;
  /** Where the person has reported something that keeps the level off `normal`. */
  readonly floor: 'check-in' | 'sleep-log' | undefined;
}

const ROUNDING_SLACK = 1e-9;

export const levelCode = (level: Level): number => LEVELS.indexOf(level);

/** A level is entered at its threshold at once, and held until `kss` is more than the hysteresis below it. */
export function levelOf(kss: number, thresholds: LevelThresholds, previous: Level = 'unknown'): Level {
  const reached = (level: Level, threshold: number): boolean =>
    kss >= threshold - ROUNDING_SLACK ||
    (kss >= threshold - thresholds.hysteresis - ROUNDING_SLACK && levelCode(previous) >= levelCode(level));
  if (reached('severe', thresholds.severe)) return 'severe';
  if (reached('high', thresholds.high)) return 'high';
  return reached('elevated', thresholds.elevated) ? 'elevated' : 'normal';
}

/** Longer than any ordinary first night. Ratings and lapses both ease on the next afternoon, but the person is no fitter. */
export const awakeKss = (hoursUnrested: number): number => (hoursUnrested >= 26 ? 7 : 1);

/** Ratings level off under long sleep loss while lapses go on rising, so the worst sign sets the level. */
export const worstKss = ({ kss, lapsesKss, hoursUnrested }: Omit<Signs, 'floor'>): number =>
  Math.round(10 * Math.max(kss, lapsesKss, awakeKss(hoursUnrested))) / 10;

/** The level of every estimate, forecast and plan. Someone who has reported being sleepy, or short of sleep, is never `normal`. */
export function levelFrom(signs: Signs, thresholds: LevelThresholds, previous?: Level): Level {
  const level = levelOf(worstKss(signs), thresholds, previous);
  return signs.floor && level === 'normal' ? 'elevated' : level;
}

/** No false all-clear: `normal` needs good quality, while a higher level stands on any evidence. */
export const publishedLevel = (level: Level, quality: Quality): Level =>
  level === 'normal' && quality !== 'good' ? 'unknown' : level;
