import { MS_PER_SECOND } from '../../models/time.js';

const SPAN_MS = 1500;
/** A hold-up makes one span slow and the next fast. Only a wrong rate makes so many alike. */
const SPANS = 3;
const ALIKE = 1.1;
/** Half the step from 44.1 to 48 kHz, the nearest two rates in use. */
const TOLERANCE = 0.04;
/** For this long a feed is read as fast as it writes, since one that is held back cannot show that it is fast. */
const TRIAL_MS = 10 * MS_PER_SECOND;
/** 192 kHz taken for 16. Anything faster is not live, and is played as a file would be. */
const FASTEST_LIVE = 12;
const FIRST_BURST_BYTES = 128 * 1024;

const isRight = (speed: number): boolean => Math.abs(speed - 1) <= TOLERANCE;

/** Measures how fast a live feed's bytes come, as a multiple of what its format says. */
export class SpeedMeter {
  /** Set once the feed has been steadily too fast or too slow. */
  wrongSpeed: number | undefined;
  /** It has kept time, or can no longer be expected to show it. */
  isTrusted = false;
  isOnTrial = true;
  private firstMs: number | undefined;
  private totalBytes = 0;
  private span = { startMs: 0, bytes: 0 };
  private speeds: number[] = [];

  constructor(
    private readonly bytesPerMs: number,
    private readonly startedMs: number,
  ) {}

  add(bytes: number, nowMs: number): void {
    if (this.firstMs === undefined) this.firstMs = this.span.startMs = nowMs;
    else this.span.bytes += bytes;
    this.totalBytes += bytes;
    // From the program's start, as a busy agent finds a backlog at its first read.
    const liveBytes = FIRST_BURST_BYTES + FASTEST_LIVE * this.bytesPerMs * (nowMs - this.startedMs);
    this.isOnTrial &&= nowMs - this.firstMs < TRIAL_MS && this.totalBytes <= liveBytes;
    this.isTrusted ||= !this.isOnTrial;
    // From one arrival to another, so that it does not matter how large they are.
    const spanMs = nowMs - this.span.startMs;
    if (spanMs < SPAN_MS) return;
    this.judge(this.span.bytes / this.bytesPerMs / spanMs);
    this.span = { startMs: nowMs, bytes: 0 };
  }

  private judge(speed: number): void {
    this.speeds = [...this.speeds, speed].slice(-SPANS);
    this.isTrusted ||= isRight(speed);
    const [least, most] = [Math.min(...this.speeds), Math.max(...this.speeds)];
    // After its trial, a fast feed is only catching up.
    const isOff = most < 1 - TOLERANCE || (this.isOnTrial && least > 1 + TOLERANCE);
    if (this.speeds.length === SPANS && isOff && most < ALIKE * least) this.wrongSpeed ??= (least + most) / 2;
  }
}
