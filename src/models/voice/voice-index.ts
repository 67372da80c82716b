import { clamp, within } from '../clamp.js';
import { mean } from '../statistics.js';
import type { MarkerName, MarkerSample } from './window.js';

interface Marker {
  /** The way it moves in a sleepy speaker. */
  readonly direction: 1 | -1;
  /** With fewer observations it is left out. */
  readonly minCount: number;
  readonly sign: string;
}

const MARKERS: Readonly<Record<MarkerName, Marker>> = {
  syllableInterval: { direction: 1, minCount: 30, sign: 'speech slower than usual' },
  pauseLength: { direction: 1, minCount: 5, sign: 'pauses longer than usual' },
  pitchRange: { direction: -1, minCount: 200, sign: 'pitch flatter than usual' },
  pitchMovement: { direction: -1, minCount: 200, sign: 'pitch moving less than usual' },
  articulation: { direction: -1, minCount: 200, sign: 'speech less crisp than usual' },
};
export const MARKER_NAMES = Object.keys(MARKERS) as MarkerName[];

/** How far 60 s of speech ordinarily lies from the same speaker on another day. */
export interface BetweenDaySds {
  /** Of each marker's natural log. */
  readonly markers: Readonly<Record<MarkerName, number>>;
  /** Of the mean of the standardised markers. */
  readonly mean: number;
}

/** Printed by bench/voice-markers.mjs. Measure them again after any change to the detector or the markers. */
export const POPULATION_SDS: BetweenDaySds = {
  markers: {
    syllableInterval: 0.037,
    pauseLength: 0.062,
    pitchRange: 0.082,
    pitchMovement: 0.056,
    articulation: 0.043,
  },
  mean: 0.71,
};

const MIN_MARKERS = 3;
/** No single marker may carry the index. */
const MAX_SCORE = 4;
const SIGN_SCORE = 1;

/** Each marker's natural log over some speech. One that was seen too seldom is left out. */
export type MarkerProfile = Readonly<Partial<Record<MarkerName, number>>>;

export function markerProfile(samples: readonly MarkerSample[]): MarkerProfile {
  const profile: Partial<Record<MarkerName, number>> = {};
  for (const name of MARKER_NAMES) {
    let total = 0;
    let count = 0;
    for (const sample of samples) {
      const tally = sample[name];
      if (!tally || !Number.isFinite(tally[0]) || !Number.isFinite(tally[1])) continue;
      total += tally[0];
      count += tally[1];
    }
    if (count >= MARKERS[name].minCount && total > 0) profile[name] = Math.log(total / count);
  }
  return profile;
}

const sharedMarkers = (a: MarkerProfile, b: MarkerProfile): MarkerName[] =>
  MARKER_NAMES.filter((name) => name in a && name in b);

/** How far each marker that both profiles have lies from the reference. */
export const markerChanges = (profile: MarkerProfile, reference: MarkerProfile): MarkerProfile =>
  Object.fromEntries(sharedMarkers(profile, reference).map((name) => [name, profile[name]! - reference[name]!]));

export interface VoiceScore {
  /** In SDs between days; positive is the sleepy direction. */
  readonly index: number;
  /** The markers that stand out in that direction, strongest first. */
  readonly signs: readonly string[];
}

/** Null when the two profiles have too few markers in common. */
export function scoreVoice(profile: MarkerProfile, reference: MarkerProfile, sds: BetweenDaySds): VoiceScore | null {
  const shared = sharedMarkers(profile, reference);
  if (shared.length < MIN_MARKERS) return null;
  const scores = shared
    .map((name) => {
      const { direction, sign } = MARKERS[name];
      const score = (direction * (profile[name]! - reference[name]!)) / sds.markers[name];
      return { sign, score: within(score, MAX_SCORE) };
    })
    .sort((a, b) => b.score - a.score);
  return {
    index: mean(scores.map(({ score }) => score)) / sds.mean,
    signs: scores.filter(({ score }, rank) => rank === 0 || score >= SIGN_SCORE).map(({ sign }) => sign),
  };
}

/** KSS points for an index. The size is an assumption: no speech with real fatigue labels stands behind it. */
export const adjustmentFor = (index: number): number => clamp((index - 1) / 2, 0, 1);
