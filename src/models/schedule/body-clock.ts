import { MS_PER_HOUR } from '../time.js';
import type { OffsetPart } from '../zone-rules.js';
import { decay } from './decay.js';
import { indexByStart, modulo, type TimeIndex } from './spans.js';

/** After travel the body closes 30% of the remaining gap each day (Ingre 2014). Night work does not move it. */
const ADAPTATION_PER_HOUR = -Math.log(0.7) / 24;
/** By then what is left of any gap is under a millisecond. */
const ADAPTED_AFTER_H = 50 * 24;

/** From `startH` the body's offset from UTC closes on `targetH`, from `gapH` short of it. */
interface Leg {
  readonly startH: number;
  readonly targetH: number;
  readonly gapH: number;
}

const gapLeftH = ({ startH, gapH }: Leg, timeH: number): number =>
  gapH === 0 || timeH - startH > ADAPTED_AFTER_H ? 0 : gapH * decay(ADAPTATION_PER_HOUR * (timeH - startH));

/**
 * Body time in hours. It never jumps, and its value modulo 24 is the time of day that the body believes in, on the
 * scale of an intermediate chronotype. It starts adapted to the first offset and follows the rest, the short way round.
 */
export class BodyClock {
  private readonly legs: Leg[] = [];
  /** When each leg after the first starts. */
  private readonly changes: TimeIndex;

  constructor(
    parts: readonly OffsetPart[],
    private readonly delayH: number,
  ) {
    for (const { startMs, offsetMs } of parts) {
      const [startH, offsetH, last] = [startMs / MS_PER_HOUR, offsetMs / MS_PER_HOUR, this.legs.at(-1)];
      const reachedH = last ? last.targetH - gapLeftH(last, startH) : offsetH;
      const gapH = modulo(offsetH - reachedH + 12, 24) - 12;
      this.legs.push({ startH, targetH: reachedH + gapH, gapH });
    }
    this.changes = indexByStart(this.legs.slice(1));
  }

  at(timeH: number): number {
    const leg = this.legs[this.changes.at(timeH) + 1]!;
    return timeH + (leg.targetH - gapLeftH(leg, timeH)) - this.delayH;
  }

  atEach(timesH: readonly number[]): number[] {
    const bodyH = timesH.slice();
    for (let at = 0; at < timesH.length; at++) bodyH[at] = this.at(timesH[at]!);
    return bodyH;
  }

  /** The moment at which the clock shows `bodyH`. Each pass cuts the error to a fifth or less. */
  whenAt(bodyH: number): number {
    let timeH = bodyH;
    for (let pass = 0, errorH = 1; pass < 12 && errorH !== 0; pass++) {
      errorH = bodyH - this.at(timeH);
      timeH += errorH;
    }
    return timeH;
  }

  /** Puts the daily `rhythm` at `count` evenly spaced times into `values`. */
  sampleRhythm(peakH: number, startH: number, stepH: number, count: number, values: number[]): void {
    const fade = decay(ADAPTATION_PER_HOUR * stepH);
    for (let step = 0; step < count; ) {
      const index = this.changes.at(startH + step * stepH) + 1;
      const leg = this.legs[index]!;
      const untilH = index + 1 < this.legs.length ? this.legs[index + 1]!.startH : Infinity;
      const offsetH = leg.targetH - this.delayH;
      for (let gapH = gapLeftH(leg, startH + step * stepH); step < count; step++, gapH *= fade) {
        const timeH = startH + step * stepH;
        if (timeH >= untilH) break;
        values[step] = rhythm(timeH + offsetH - gapH, peakH);
      }
    }
  }
}

const COSINE_STEPS = 8192;
const COSINES = Float64Array.from({ length: COSINE_STEPS + 2 }, (_, step) =>
  Math.cos((2 * Math.PI * step) / COSINE_STEPS),
);

/** A cosine of body time that is 1 at `peakH`. Every step of every model needs one, so it is tabled, to 1e-7. */
export function rhythm(bodyH: number, peakH: number, periodH = 24): number {
  const turns = (bodyH - peakH) * (1 / periodH);
  const position = (turns - Math.floor(turns)) * COSINE_STEPS;
  const step = position | 0;
  return COSINES[step]! + (position - step) * (COSINES[step + 1]! - COSINES[step]!);
}

export type BodyClockPhase = 'high' | 'falling' | 'low' | 'rising';

/** Names the part of the three-process model's daily rhythm, whose trough is near 04:00. */
export function phaseOf(bodyH: number): BodyClockPhase {
  const hour = modulo(bodyH, 24);
  if (hour >= 21 || hour < 2) return 'falling';
  if (hour < 7) return 'low';
  return hour < 12 ? 'rising' : 'high';
}

const SKEWED_HARMONICS = [0.97, 0.22, 0.07, 0.03, 0.001];

/** The skewed sine of the two-process family, which rises through zero at `riseH`. */
export function skewedRhythm(bodyH: number, riseH: number): number {
  const angle = (2 * Math.PI * modulo(bodyH - riseH, 24)) / 24;
  const twiceCosine = 2 * Math.cos(angle);
  // Each harmonic follows from the two below it.
  let [below, harmonic, total] = [0, Math.sin(angle), 0];
  for (const weight of SKEWED_HARMONICS) {
    total += weight * harmonic;
    [below, harmonic] = [harmonic, twiceCosine * harmonic - below];
  }
  return total;
}
