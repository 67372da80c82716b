import { clamp } from '../clamp.js';
import { median } from '../statistics.js';
import { EmbeddingMean } from './embedding-mean.js';
import {
  type HeldAdjustment,
  normaliseVoice,
  type OwnReference,
  pointsFor,
  scoreAgainst,
  type TrackedSpeech,
  type VoiceReading,
  type Yardstick,
} from './normalisation.js';
import { MIN_WINDOWS, type Reference } from './reference.js';
import { alongAxis, type SleepyAxis } from './sleepy-axis.js';
import {
  freshWindows,
  type LatestSpeech,
  MIN_AXIS_WINDOWS,
  measuresOf,
  smoothVoice,
  type TrackedWindow,
  type VoiceMeasures,
} from './smoothing.js';
import type { VoiceBlock } from './voice-block.js';
import { type BetweenDaySds, POPULATION_SDS } from './voice-index.js';
import { type MeasuredWindow, speechSecondsIn, windowsIn } from './window.js';

export const PROTOTYPE_WINDOWS = windowsIn(180);
export const BLOCK_WINDOWS = windowsIn(60);

export interface TrackerSettings {
  readonly speechExpiresMs: number;
  readonly sds?: BetweenDaySds;
  /** Without one, the markers score alone. */
  readonly axis?: SleepyAxis;
  /** Without one, the reference is the first 3 minutes of speech. */
  readonly baseline?: Reference;
}

/** One person's voice over one shift on one audio setup. The same windows always give the same readings. */
export class VoiceTracker {
  /** The last two blocks. */
  private recent: TrackedWindow[] = [];
  /** The first 3 minutes, without their embeddings. */
  private opening: TrackedWindow[] = [];
  /** What speech is measured against, and how many of this shift's windows went into it. */
  private reference: VoiceMeasures | null;
  private referenceWindows = 0;
  private shiftEmbedding = new EmbeddingMean();
  /** How many windows had come when the shift's prototype took its last embedding. */
  private shiftEmbeddingUntil = 0;
  private windows = 0;
  private adjustment = 0;
  private signs: readonly string[] = [];

  constructor(private readonly settings: TrackerSettings) {
    const { baseline, axis } = settings;
    this.reference = baseline ? measuresOfBaseline(baseline, axis) : null;
  }

  /** Returns the block that this window completes. Such blocks share no window with each other or their reference. */
  add({ endMs, markers, embedding }: MeasuredWindow): VoiceBlock | undefined {
    const { baseline, axis } = this.settings;
    const window = { endMs, markers, embedding, sleepyAxis: alongAxis(embedding, axis) };
    this.windows++;
    if (this.recent.push(window) > 2 * BLOCK_WINDOWS) this.recent.shift();
    if (this.windows <= PROTOTYPE_WINDOWS) this.opening.push({ ...window, embedding: null });
    // If the encoder was down for the first minutes, its prototype comes from the first speech that it did see.
    if (this.windows <= PROTOTYPE_WINDOWS || this.shiftEmbedding.count < MIN_WINDOWS) {
      this.shiftEmbedding.add(embedding);
      this.shiftEmbeddingUntil = this.windows;
    }
    if (!baseline && this.referenceWindows < PROTOTYPE_WINDOWS) this.growReference();
    this.adjust(endMs);
    const isClear = baseline !== undefined || this.windows > PROTOTYPE_WINDOWS;
    return isClear && this.windows % BLOCK_WINDOWS === 0 ? (this.read(endMs).block ?? undefined) : undefined;
  }

  speech(): TrackedSpeech {
    return { ...this.latestSpeech(), ...this.held(), against: this.ownReference(), windows: this.windows };
  }

  read(nowMs: number): VoiceReading {
    const speech = this.speech();
    return normaliseVoice(speech, smoothVoice(speech, nowMs));
  }

  held(): HeldAdjustment {
    return { adjustment: this.adjustment, signs: this.adjustment > 0 ? [...this.signs] : [] };
  }

  /** One that can go on from here without changing this one. */
  copy(): VoiceTracker {
    const copy = Object.assign(new VoiceTracker(this.settings), this) as VoiceTracker;
    copy.recent = [...this.recent];
    copy.opening = [...this.opening];
    copy.shiftEmbedding = this.shiftEmbedding.copy();
    return copy;
  }

  /** The markers wait for all 3 minutes. The axis starts from the first 30 s, and takes in what leaves the latest block. */
  private growReference(): void {
    const count = clamp(this.windows - BLOCK_WINDOWS, MIN_WINDOWS, PROTOTYPE_WINDOWS);
    const early = this.windows >= count + MIN_AXIS_WINDOWS ? measuresOf(this.opening.slice(0, count)) : null;
    if (early?.axis) [this.reference, this.referenceWindows] = [early, count];
    else if (this.windows === PROTOTYPE_WINDOWS) {
      [this.reference, this.referenceWindows] = [measuresOf(this.opening), PROTOTYPE_WINDOWS];
    }
  }

  /**
   * The two blocks are counted in speech, whatever its age, so no silence can lower the adjustment by changing what
   * they hold. Expiry decides only whether it may move at all, and keeps old speech from raising it.
   */
  private adjust(nowMs: number): void {
    const speech = this.latestSpeech();
    const unexpired = freshWindows(speech, nowMs);
    const latest = this.score(speech.latest);
    const fresh = unexpired.length === speech.latest.length ? latest : this.score(unexpired);
    const earlier = latest?.axis === undefined ? this.score(this.recent.slice(0, -BLOCK_WINDOWS)) : latest;
    if (!fresh || !latest || !earlier) return;
    this.adjustment = Math.min(latest.points, earlier.points, Math.max(this.adjustment, fresh.points));
    this.signs = latest.signs;
  }

  private latestSpeech(): LatestSpeech {
    const count = this.reference?.axis ? Math.min(BLOCK_WINDOWS, this.windows - this.referenceWindows) : BLOCK_WINDOWS;
    return {
      latest: this.recent.slice(Math.max(0, this.recent.length - count)),
      expiresMs: this.settings.speechExpiresMs,
    };
  }

  private score(windows: readonly TrackedWindow[]): { points: number; signs: readonly string[]; axis?: number } | null {
    const [heard, yardstick] = [measuresOf(windows), this.yardstick()];
    const score = heard && yardstick && scoreAgainst(heard, yardstick);
    if (!score || (score.axis === undefined && windows.length < MIN_WINDOWS)) return null;
    return { points: pointsFor(score), signs: score.signs, axis: score.axis };
  }

  private yardstick(): Yardstick | null {
    const { baseline, sds = POPULATION_SDS, axis } = this.settings;
    const { reference } = this;
    return (
      reference && { markers: reference.markers, axis: reference.axis, sds: baseline?.sds ?? sds, sleepyAxis: axis }
    );
  }

  private ownReference(): OwnReference | null {
    const { baseline } = this.settings;
    const yardstick = this.yardstick();
    if (!yardstick) return null;
    const first = this.windows >= PROTOTYPE_WINDOWS || baseline ? this.shiftEmbedding.direction(MIN_WINDOWS) : null;
    return {
      ...yardstick,
      kind: baseline ? 'baseline' : 'shift',
      embedding: baseline ? baseline.embedding : first,
      shiftStart: { embedding: first, windowsSince: this.windows - this.shiftEmbeddingUntil },
      speechSeconds: speechSecondsIn(this.windows),
    };
  }
}

/** A baseline is taken to hold as much speech as a shift's prototype. The median keeps tired days from moving it. */
export function measuresOfBaseline(
  { markers, embedding, days }: Reference,
  axis: SleepyAxis | undefined,
): VoiceMeasures {
  const places = (days ?? [embedding]).flatMap((day) => alongAxis(day, axis) ?? []);
  return { markers, axis: places.length === 0 ? null : { units: median(places), windows: PROTOTYPE_WINDOWS } };
}
