import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { clamp } from '../clamp.js';
import { dot, meanVector, pairwise, thinned } from '../vectors.js';
import { directionOf } from './embedding-mean.js';
import { DEFAULT_STRANGER_LIMIT, type VoiceMeasure, type Voiceprint } from './voiceprint.js';
import type { Whitening } from './whitening.js';

const MIN_EXAMPLES = 10;
const MOST_COMPARED = 100;
/** Lets 2% of strangers' speech through, among the fitted readers when each was left out of the fit. */
const LIKENESS_AT_LIMIT = 0.46;
/** The second voice's weight against the first's. Nine in ten single readers stay below 0.2, and pairs above 0.37. */
const SECOND_VOICE = 0.35;
/** Among few examples chance alone gives a second weight. No fitted reader's passed this, in 10 or 20 examples. */
const secondVoiceByChance = (examples: number): number => 2.2 / Math.sqrt(examples);

/**
 * Examples that lie `remoteness` times as far from the average voice as is usual (squared) came by a noisy or unfamiliar
 * line, which makes strangers on it this much alike. It lies between what fitted and unfitted channels gave.
 */
const likenessOfLine = (remoteness: number): number => clamp((remoteness - 1.3) / 9, 0, 0.3);

/** Compares voices after the variation within one voice has been shrunk. */
export class WhitenedVoices implements VoiceMeasure {
  constructor(private readonly whitening: Whitening) {}

  /**
   * Likeness is how far an embedding lies along the line from the average voice (0) to this person's (1). A cosine
   * would do as well on a familiar channel, but passes more strangers on an unfamiliar one that they share.
   */
  voiceprintFrom(examples: readonly Float32Array[]): Voiceprint | undefined {
    const { whitening } = this;
    const offsets = this.offsets(examples);
    if (offsets.length < MIN_EXAMPLES) return undefined;
    const half = (first: number): Float64Array => meanVector(offsets.filter((_, i) => i % 2 === first));
    const [evenOffset, oddOffset] = [half(0), half(1)];
    const [even, odd] = [whitening.whiten(evenOffset), whitening.whiten(oddOffset)];
    const shared = likenessOfLine(dot(evenOffset, oddOffset) / whitening.fitted.usualSquaredOffset);
    // From separate halves, since the chance errors of one mean would add to its length.
    const squaredLength = dot(even, odd);
    if (!(squaredLength > 0)) return undefined;
    // Whitened twice, so that no window needs whitening at all.
    const line = whitening.whiten(meanVector([even, odd]));
    return {
      strangeness(embedding) {
        const offset = whitening.offset(embedding);
        if (!offset) return null;
        const likeness = (dot(offset, line) / squaredLength - shared) / (1 - shared);
        return 1 + ((DEFAULT_STRANGER_LIMIT - 1) * (1 - likeness)) / (1 - LIKENESS_AT_LIMIT);
      },
    };
  }

  /** Each voice gives the table of cosines between examples one large eigenvalue, however the turns are ordered. */
  holdsSeveralVoices(examples: readonly Float32Array[]): boolean {
    const offsets = thinned(this.offsets(examples), MOST_COMPARED);
    const directions = offsets.flatMap((offset) => directionOf(this.whitening.whiten(offset)) ?? []);
    if (directions.length < MIN_EXAMPLES) return false;
    const cosines = new Matrix(pairwise(directions, (a, b) => (a === b ? 0 : dot(a, b))));
    const { realEigenvalues } = new EigenvalueDecomposition(cosines, { assumeSymmetric: true });
    const [first, second] = realEigenvalues.toSorted((a, b) => b - a);
    return second! > Math.max(SECOND_VOICE, secondVoiceByChance(directions.length)) * first!;
  }

  private offsets(examples: readonly Float32Array[]): Float64Array[] {
    return examples.flatMap((example) => this.whitening.offset(example) ?? []);
  }
}
