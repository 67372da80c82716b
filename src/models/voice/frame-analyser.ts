import { FILTERBANK_FRAME_SAMPLES } from './filterbank.js';
import { PITCH_FRAME_SAMPLES, pitchHz } from './pitch.js';
import { RadioBand } from './radio-band.js';
import { spectralShape } from './spectral-shape.js';
import { SAMPLE_RATE_HZ } from './window.js';

export const FRAME_MS = 10;
export const FRAME_SAMPLES = (SAMPLE_RATE_HZ * FRAME_MS) / 1000;

/** Ten milliseconds of audio, described from the 50 ms around them. */
export interface Frame {
  /** Counts from the start of the unbroken audio. */
  readonly index: number;
  /** In the radio band, against full scale. */
  readonly levelDb: number;
  /** Null unless the frame is voiced. */
  readonly voice: Voice | null;
}

export interface Voice {
  /** Pitch above 1 Hz. */
  readonly semitones: number;
  readonly shape: readonly number[];
}

// A larger step between frames is another sound, or an octave error.
const MAX_PITCH_STEP_SEMITONES = 1.5;

export const continuesVoice = (earlier: Frame, later: Frame): boolean =>
  earlier.voice !== null &&
  later.voice !== null &&
  later.index === earlier.index + 1 &&
  Math.abs(later.voice.semitones - earlier.voice.semitones) <= MAX_PITCH_STEP_SEMITONES;

const LEVEL_WEIGHTS = [0.05, 0.25, 0.4, 0.25, 0.05];
const SPAN_FRAMES = LEVEL_WEIGHTS.length;
const LOOK_AHEAD_FRAMES = (SPAN_FRAMES - 1) / 2;
const BAND_FRAME_SAMPLES = FRAME_SAMPLES / 2;
// About the rounding noise of 16-bit audio.
const SILENCE_DB = -100;
const ABOVE_FLOOR_DB = 4;
const FLOOR_STEP_FRAMES = 25;
const FLOOR_STEPS = 8;

/** Describes unbroken audio frame by frame. Only what stands above the noise floor pays for a Fourier transform. */
export class FrameAnalyser {
  private readonly radioBand = new RadioBand();
  private readonly wide = new Float32Array(SPAN_FRAMES * FRAME_SAMPLES);
  private readonly band = new Float64Array(SPAN_FRAMES * BAND_FRAME_SAMPLES);
  private readonly newestBand = this.band.subarray(-BAND_FRAME_SAMPLES);
  private readonly energies = new Float64Array(SPAN_FRAMES);
  /** The lowest level in each quarter of the last two seconds. Starts low, since audio may begin mid-word. */
  private readonly minimaDb = new Float64Array(FLOOR_STEPS).fill(SILENCE_DB);
  private index = -LOOK_AHEAD_FRAMES - 1;
  private previousHz = 0;

  /** Takes FRAME_SAMPLES finite samples and returns the frame whose surroundings they complete. */
  push(block: Float32Array): Frame | null {
    const { wide, band } = this;
    wide.copyWithin(0, FRAME_SAMPLES).set(block, wide.length - FRAME_SAMPLES);
    band.copyWithin(0, BAND_FRAME_SAMPLES);
    this.radioBand.filter(block, this.newestBand);
    const levelDb = this.nextLevelDb();
    const index = ++this.index;
    if (index < 0) return null;

    const audible = levelDb > this.nextFloorDb(levelDb) + ABOVE_FLOOR_DB;
    const hz = audible ? pitchHz(band, (band.length - PITCH_FRAME_SAMPLES) / 2, this.previousHz) : 0;
    this.previousHz = hz;
    if (hz === 0) return { index, levelDb, voice: null };
    const shape = spectralShape(wide, (wide.length - FILTERBANK_FRAME_SAMPLES) / 2);
    return { index, levelDb, voice: { semitones: 12 * Math.log2(hz), shape } };
  }

  private nextLevelDb(): number {
    const { energies, newestBand } = this;
    let energy = 0;
    for (let i = 0; i < BAND_FRAME_SAMPLES; i++) energy += newestBand[i]! * newestBand[i]!;
    let power = 0;
    for (let i = 0; i < SPAN_FRAMES; i++) {
      energies[i] = i + 1 < SPAN_FRAMES ? energies[i + 1]! : energy / BAND_FRAME_SAMPLES;
      power += LEVEL_WEIGHTS[i]! * energies[i]!;
    }
    return Math.max(SILENCE_DB, 10 * Math.log10(power));
  }

  private nextFloorDb(levelDb: number): number {
    const { minimaDb, index } = this;
    const step = Math.floor(index / FLOOR_STEP_FRAMES) % FLOOR_STEPS;
    if (index % FLOOR_STEP_FRAMES === 0 || levelDb < minimaDb[step]!) minimaDb[step] = levelDb;
    let floorDb = levelDb;
    for (let i = 0; i < FLOOR_STEPS; i++) floorDb = Math.min(floorDb, minimaDb[i]!);
    return floorDb;
  }
}
