import { FRAME_MS, FRAME_SAMPLES, FrameAnalyser, type Voice } from './frame-analyser.js';
import type { SpeechFrame } from './markers.js';
import { DETECTOR_MEMORY_FRAMES, type FrameSpan, SpeechDetector } from './speech-detector.js';
import type { SpeechActivity } from './window.js';

// The margin covers the frames that the analyser and the detector look ahead.
const RING_FRAMES = DETECTOR_MEMORY_FRAMES + 8;
/** A longer stretch without speech ends the turn. */
const MAX_PAUSE_FRAMES = 80;
const REPORT_AFTER_FRAMES = 150;

/** Makes pieces from frames of speech. */
export interface Cutter<Piece> {
  /** `samples` are overwritten later. */
  add(frame: SpeechFrame, samples: Float32Array): Piece | null;
  /** The next frame will not follow on from the last. */
  pause?(): Piece | null;
}

/**
 * Finds the speech in one channel of 16 kHz audio and has it cut into pieces. Events come in order of `endMs`. All work
 * is done on a fixed 10 ms grid, so they do not depend on how the samples were chunked.
 */
export class SpeechFinder<Piece> {
  private readonly samples = new Float32Array(RING_FRAMES * FRAME_SAMPLES);
  private readonly blocks = Array.from({ length: RING_FRAMES }, (_, slot) =>
    this.samples.subarray(slot * FRAME_SAMPLES, (slot + 1) * FRAME_SAMPLES),
  );
  // Not a list of frames, which would last long enough to burden the collector, even on a silent line.
  private readonly levelsDb = new Float64Array(RING_FRAMES);
  private readonly voices: (Voice | null)[] = [];
  private stretch: Stretch | undefined;
  private turn = 0;
  private readonly events: (Piece | SpeechActivity)[] = [];

  constructor(private readonly cutter: Cutter<Piece>) {}

  push(chunk: { startMs: number; afterGap: boolean; samples: Float32Array }): (Piece | SpeechActivity)[] {
    if (chunk.afterGap || !this.stretch) {
      this.closeTurn();
      this.stretch = new Stretch(Math.round(chunk.startMs));
    }
    const { stretch } = this;
    const { samples } = chunk;
    for (let read = 0; read < samples.length; ) {
      const block = this.blocks[Math.floor(stretch.sampleCount / FRAME_SAMPLES) % RING_FRAMES]!;
      const filled = stretch.sampleCount % FRAME_SAMPLES;
      const count = Math.min(FRAME_SAMPLES - filled, samples.length - read);
      copyFinite(samples, read, block, filled, count);
      read += count;
      stretch.sampleCount += count;
      if (filled + count === FRAME_SAMPLES) this.analyse(stretch, block);
    }
    return this.events.splice(0);
  }

  /** Closes the open turn. Speech that has not filled a window is kept, to be joined to the next turn. */
  flush(): (Piece | SpeechActivity)[] {
    this.closeTurn();
    return this.events.splice(0);
  }

  private analyse(stretch: Stretch, block: Float32Array): void {
    const frame = stretch.analyser.push(block);
    if (!frame) return;
    this.levelsDb[frame.index % RING_FRAMES] = frame.levelDb;
    this.voices[frame.index % RING_FRAMES] = frame.voice;
    stretch.analysedTo = frame.index + 1;
    this.take(stretch);
    for (const span of stretch.detector.push(frame)) this.extendSpeech(stretch, span);
    if (stretch.analysedTo - stretch.reportedTo >= REPORT_AFTER_FRAMES) this.report(stretch);
    if (stretch.analysedTo - stretch.takenTo === DETECTOR_MEMORY_FRAMES) this.pause(stretch);
  }

  private closeTurn(): void {
    const { stretch } = this;
    if (!stretch) return;
    for (const span of stretch.detector.flush()) this.extendSpeech(stretch, span);
    this.pause(stretch);
    stretch.speechTo = stretch.takenTo;
    this.turn++;
  }

  private extendSpeech(stretch: Stretch, { from, to }: FrameSpan): void {
    if (from > stretch.takenTo) {
      this.pause(stretch);
      if (from - stretch.takenTo > MAX_PAUSE_FRAMES) this.turn++;
      stretch.takenTo = stretch.reportedTo = from;
    }
    stretch.speechTo = Math.max(stretch.speechTo, to);
    this.take(stretch);
  }

  /** Passes on as much of the speech as has arrived. */
  private take(stretch: Stretch): void {
    while (stretch.takenTo < Math.min(stretch.speechTo, stretch.analysedTo)) {
      const index = stretch.takenTo++;
      const slot = index % RING_FRAMES;
      const levelDb = this.levelsDb[slot]!;
      const voice = this.voices[slot]!;
      const frame = { index, levelDb, voice, startMs: stretch.timeMs(index), turn: this.turn };
      const piece = this.cutter.add(frame, this.blocks[slot]!);
      if (!piece) continue;
      this.report(stretch);
      this.events.push(piece);
    }
  }

  private pause(stretch: Stretch): void {
    this.report(stretch);
    const piece = this.cutter.pause?.();
    if (piece) this.events.push(piece);
  }

  private report(stretch: Stretch): void {
    const { reportedTo, takenTo } = stretch;
    if (reportedTo === takenTo) return;
    this.events.push({ kind: 'speech', startMs: stretch.timeMs(reportedTo), endMs: stretch.timeMs(takenTo) });
    stretch.reportedTo = takenTo;
  }
}

/** One NaN would stay in the filters for ever. */
function copyFinite(source: Float32Array, from: number, target: Float32Array, to: number, count: number): void {
  for (let i = 0; i < count; i++) {
    const sample = source[from + i]!;
    target[to + i] = Number.isFinite(sample) ? sample : 0;
  }
}

/** Audio between two gaps. Each position is the index of the first frame that has not reached that stage. */
class Stretch {
  readonly analyser = new FrameAnalyser();
  readonly detector = new SpeechDetector();
  sampleCount = 0;
  analysedTo = 0;
  speechTo = 0;
  takenTo = 0;
  reportedTo = 0;

  constructor(private readonly startMs: number) {}

  timeMs(frameIndex: number): number {
    return this.startMs + frameIndex * FRAME_MS;
  }
}
