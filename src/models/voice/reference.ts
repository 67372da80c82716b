import { EmbeddingMean } from './embedding-mean.js';
import { type BetweenDaySds, type MarkerProfile, markerProfile } from './voice-index.js';
import { type MeasuredWindow, windowsIn } from './window.js';

/** Less speech than this says too little to be scored, or to be a prototype. */
export const MIN_WINDOWS = windowsIn(30);

/** The rested speech that later speech is measured against. */
export interface Reference {
  readonly markers: MarkerProfile;
  /** The prototype, at unit length. */
  readonly embedding: Float64Array | null;
  /** Each pooled day's prototype, for a baseline of several. */
  readonly days?: readonly (Float32Array | null)[];
  /** The person's own, where enough days are known. */
  readonly sds?: BetweenDaySds;
}

export const referenceFrom = (windows: readonly MeasuredWindow[]): Reference => ({
  markers: markerProfile(windows.map(({ markers }) => markers)),
  embedding: new EmbeddingMean(windows.map(({ embedding }) => embedding)).direction(MIN_WINDOWS),
});
