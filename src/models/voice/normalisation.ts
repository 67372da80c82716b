import { dot } from '../vectors.js';
import { normalised } from './embedding-mean.js';
import { joinedScore } from './joined-index.js';
import { MIN_WINDOWS, type Reference } from './reference.js';
import type { SleepyAxis } from './sleepy-axis.js';
import type { LatestSpeech, SmoothedVoice, VoiceMeasures } from './smoothing.js';
import type { VoiceBlock } from './voice-block.js';
import { adjustmentFor, type BetweenDaySds, markerChanges, scoreVoice, type VoiceScore } from './voice-index.js';

/** In SDs. With the axis no second block has to agree, and this holds the false alarms down in its place. */
const AXIS_MARGIN = 0.5;

/** What only new speech can move. */
export interface HeldAdjustment {
  /** KSS points, 0 to 1. */
  readonly adjustment: number;
  /** What lies behind an adjustment above 0, strongest first. */
  readonly signs: string[];
}

/** A reference's measures, and how far unchanged speech lies from them. */
export interface Yardstick extends VoiceMeasures {
  readonly sds: BetweenDaySds;
  readonly sleepyAxis?: SleepyAxis;
}

/** The same person's earlier speech on the same audio setup. */
export interface OwnReference extends Yardstick, Pick<Reference, 'embedding'> {
  readonly kind: VoiceBlock['reference'];
  /** The mean embedding of this shift's first minutes, and how many windows have come since. */
  readonly shiftStart: { readonly embedding: Float64Array | null; readonly windowsSince: number };
  /** Spoken on this setup in this shift. */
  readonly speechSeconds: number;
}

/** All that a reading is made from. */
export interface TrackedSpeech extends LatestSpeech, HeldAdjustment {
  readonly against: OwnReference | null;
  readonly windows: number;
  /** The audio setup has changed, and rested hours have not confirmed a reference for it yet. */
  readonly provisional?: boolean;
}

export type VoiceReading<Speech = TrackedSpeech> = Omit<Speech, keyof LatestSpeech | 'against'> & {
  readonly state: 'insufficient' | 'learning' | 'path-changed' | 'scoring';
  readonly reference: OwnReference['kind'] | null;
  readonly index: number | null;
  readonly drift: number | null;
  /** Null unless it is scoring. */
  readonly block: VoiceBlock | null;
};

/** Recording normalisation: the smoothed voice less the person's own reference, so that only change is left. */
export function normaliseVoice<Speech extends TrackedSpeech>(
  speech: Speech,
  smoothed: SmoothedVoice | null,
): VoiceReading<Speech> {
  const { latest: _latest, expiresMs: _expiresMs, against, ...known } = speech;
  const block = smoothed && against && changeFrom(against, smoothed);
  const waiting = smoothed && !against ? 'learning' : 'insufficient';
  return {
    ...known,
    state: block ? 'scoring' : speech.provisional && !against ? 'path-changed' : waiting,
    reference: against?.kind ?? null,
    index: block?.index ?? null,
    // Between unit vectors, half the squared difference is the cosine distance.
    drift: block?.embedding ? dot(block.embedding, block.embedding) / 2 : null,
    block,
  } as VoiceReading<Speech>;
}

/** `axis` is the change along it, where both sides have a place on it. Otherwise the markers score alone. */
export function scoreAgainst(heard: VoiceMeasures, reference: Yardstick): (VoiceScore & { axis?: number }) | null {
  const byMarkers = scoreVoice(heard.markers, reference.markers, reference.sds);
  if (!heard.axis || !reference.axis || !reference.sleepyAxis) return byMarkers;
  const units = heard.axis.units - reference.axis.units;
  const change = { units, windows: heard.axis.windows, referenceWindows: reference.axis.windows };
  const { index, signs } = joinedScore(change, byMarkers, reference.sleepyAxis);
  return { index, signs, axis: units };
}

/** KSS points for what `scoreAgainst` gave. */
export const pointsFor = ({ index, axis }: VoiceScore & { axis?: number }): number =>
  adjustmentFor(axis === undefined ? index : index - AXIS_MARGIN);

function changeFrom(reference: OwnReference, { markers, axis, embedding, ...span }: SmoothedVoice): VoiceBlock | null {
  const { kind, shiftStart, speechSeconds } = reference;
  const score = scoreAgainst({ markers, axis }, reference);
  // A baseline from another encoder has no place on the axis.
  if (score?.axis === undefined && span.windows < MIN_WINDOWS) return null;
  return {
    ...span,
    speechSeconds,
    reference: kind,
    markers: markerChanges(markers, reference.markers),
    axis: score?.axis,
    index: score?.index ?? null,
    embedding: normalised(embedding, reference.embedding),
    shiftEmbedding: span.windows <= shiftStart.windowsSince ? normalised(embedding, shiftStart.embedding) : null,
  };
}
