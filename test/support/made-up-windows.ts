import fitted from '../../src/models/voice/sleepy-axis.json' with { type: 'json' };
import type { MarkerSample, WindowSound } from '../../src/models/voice/window.js';
import { seededRandom } from './synthetic-speech.js';

const DIMENSION = 48;

/** Every marker moved in its sleepy direction by `change`, in natural logs. */
export const markersAt = (change: number): MarkerSample => ({
  syllableInterval: [1200 * Math.exp(change), 6],
  pauseLength: [400 * Math.exp(change), 1],
  pitchRange: [150 * Math.exp(-change), 80],
  pitchMovement: [30 * Math.exp(-change), 60],
  articulation: [100 * Math.exp(-change), 60],
});

export const MADE_UP_AXIS = { ...fitted, weights: Array.from({ length: DIMENSION }, (_, i) => (i === 0 ? 36 : 0)) };

const RADIO_DB = [-33, -17, -8, -5, -8, -12, -13, -15, -18, -20, -23, -26, -41, -50, -50, -50];
const RADIO: WindowSound = { bandsDb: RADIO_DB, floorDb: -48, pitchSemitones: 85 };

/** Each with how far it moves the embedding. */
const SETUPS = {
  radio: { sound: RADIO, moves: 0 },
  headset: {
    sound: { ...RADIO, bandsDb: RADIO_DB.map((db, band) => db + (band < 12 ? 2 * (band - 6) : 0)) },
    moves: 0.3,
  },
  wideband: { sound: { ...RADIO, bandsDb: RADIO_DB.map((db) => Math.max(db, -22)) }, moves: 0.3 },
  noisy: { sound: { ...RADIO, floorDb: -20 }, moves: 0.3 },
  distorted: { sound: { ...RADIO, floorDb: -12 }, moves: 3 },
};

export interface Speech {
  seconds: number;
  /** Any number but 0 is somebody else. */
  speaker?: number;
  setup?: keyof typeof SETUPS;
  /** 0.1 is plainly tired. */
  tired?: number;
  /** Units along `MADE_UP_AXIS`. The markers do not move. */
  alongAxis?: number;
  rested?: boolean;
  embedded?: boolean;
}

const noiseVector = (random: () => number) => Array.from({ length: DIMENSION }, () => random() - 0.5);

/** Measured windows without any audio behind them, to test the logic alone. The stretches follow each other. */
export function madeUpWindows(startMs: number, ...stretches: Speech[]) {
  const random = seededRandom(startMs / 1000);
  let endMs = startMs;
  return stretches.flatMap(({ seconds, speaker = 0, setup = 'radio', rested = true, embedded = true, ...change }) => {
    const { tired = 0, alongAxis = 0 } = change;
    const { sound, moves } = SETUPS[setup];
    const voice = noiseVector(seededRandom(100 + speaker));
    const line = noiseVector(seededRandom(setup.length));
    return Array.from({ length: seconds / 1.5 }, () => {
      endMs += 1500;
      const values = noiseVector(random).map((said, i) => 5 + said + 2 * voice[i] + moves * line[i]);
      values[0] += alongAxis;
      return {
        endMs,
        markers: markersAt(tired),
        sound,
        rested,
        embedding: embedded ? Float32Array.from(values) : null,
      };
    });
  });
}
