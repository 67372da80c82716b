import { MS_PER_HOUR } from '../time.js';
import type { OffsetPart } from '../zone-rules.js';
import { decay } from './decay.js';
import { modulo, TimeIndex } from './spans.js';

/** After travel the body closes 30% of the remaining gap each day (Ingre 2014). Night work does not move it. */
const ADAPTATION_PER_HOUR = -Math.log(0.7) / 24;
/** By then what is left of any gap is under a millisecond. */
const ADAPTED_AFTER_H = 50 * 24;

/**
 * Body time in hours. It never jumps, and its value modulo 24 is the time of day that the body believes in,
 * on the scale of an intermediate chronotype.
 */
export type BodyClock = (timeH: number) => number;

/** From `startH` the body's offset from UTC closes on `targetH`, from `gapH` short of it. */
interface Leg {
  readonly startH: number;
  readonly targetH: number;
  readonly gapH: number;
}

const offsetOn = ({ startH, targetH, gapH }: Leg, timeH: number): number =>
  gapH === 0 || timeH - startH > ADAPTED_AFTER_H
    ? targetH
    : targetH - gapH * decay(ADAPTATION_PER_HOUR * (timeH - startH));

/** A body clock that starts adapted to the first offset and follows each later one, the short way round. */
export function followOffsets(parts: readonly OffsetPart[], delayH: number): BodyClock {
  const legs: Leg[] = [];
  for (const { startMs, offsetMs } of parts) {
    const [timeH, offsetH] = [startMs / MS_PER_HOUR, offsetMs / MS_PER_HOUR];
    const reachedH = legs.length === 0 ? offsetH : offsetOn(legs.at(-1)!, timeH);
    const gapH = modulo(offsetH - reachedH + 12, 24) - 12;
    legs.push({ startH: timeH, targetH: reachedH + gapH, gapH });
  }
  const starts = new TimeIndex(legs.map((leg) => leg.startH));
  return (timeH) => timeH + offsetOn(legs[Math.max(0, starts.at(timeH))]!, timeH) - delayH;
}

/** The moment at which the clock shows `bodyH`. Each pass cuts the error to a fifth or less. */
export function timeAtBodyHour(clock: BodyClock, bodyH: number): number {
  let timeH = bodyH;
  for (let pass = 0, errorH = 1; pass < 12 && errorH !== 0; pass++) {
    errorH = bodyH - clock(timeH);
    timeH += errorH;
  }
  return timeH;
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
