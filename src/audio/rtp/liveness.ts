import { MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';

/** Longer than any pause that the markers count. After this long without audio the transmission is over. */
export const LONGEST_PAUSE_MS = 2000;
/** Until a line has sent something, a wrong address and a quiet operator look the same. */
const NEVER_HEARD_LIMIT_MS = 5 * MS_PER_MINUTE;
/** An operator may be silent for an hour or two. */
const QUIET_LINE_LIMIT_MS = 4 * MS_PER_HOUR;
const STEADY_LINE_LIMIT_MS = 10 * MS_PER_SECOND;
const MISSED_KEEP_ALIVES = 4;
const LONGEST_KEEP_ALIVE_SPACING_MS = 30 * MS_PER_SECOND;
/** Longer than the comfort noise and reports that trail a transmission. */
const KEEP_ALIVE_PROOF_MS = 10 * MS_PER_SECOND;
/** Longer than a transmission. */
const STREAMING_PROOF_MS = 10 * MS_PER_MINUTE;

/**
 * Learns how long a line may be silent. One that has shown that it sends all the time, be it audio or keep-alives, is
 * dead within seconds of stopping. Any other may be a push-to-talk line between transmissions.
 */
export class Liveness {
  private lastMs: number;
  private hasHeard = false;
  private isSteady = false;
  private spacingMs = 0;
  private audioSinceMs = 0;
  private audioAtMs = -Infinity;
  private quietSinceMs = 0;

  constructor(
    startMs: number,
    private readonly fixedLimitMs: number | undefined,
  ) {
    this.lastMs = startMs;
  }

  hear(what: 'audio' | 'keep-alive' | 'goodbye', nowMs: number): void {
    const spacingMs = nowMs - this.lastMs;
    if (!this.hasHeard || spacingMs > LONGEST_KEEP_ALIVE_SPACING_MS || what === 'goodbye') {
      this.isSteady = false;
      this.spacingMs = 0;
      this.quietSinceMs = nowMs;
    } else this.spacingMs = Math.max(this.spacingMs, spacingMs);
    this.hasHeard = true;
    this.lastMs = nowMs;
    if (what === 'audio') {
      if (nowMs - this.audioAtMs > LONGEST_PAUSE_MS) this.audioSinceMs = nowMs;
      this.audioAtMs = this.quietSinceMs = nowMs;
      this.isSteady ||= nowMs - this.audioSinceMs >= STREAMING_PROOF_MS;
    } else this.isSteady ||= nowMs - this.quietSinceMs >= KEEP_ALIVE_PROOF_MS;
  }

  /** The limit that the silence has passed, if it has. */
  overdueMs(nowMs: number): number | undefined {
    const limitMs = this.fixedLimitMs ?? this.learntLimitMs();
    return nowMs - this.lastMs > limitMs ? limitMs : undefined;
  }

  private learntLimitMs(): number {
    if (this.isSteady) return Math.max(STEADY_LINE_LIMIT_MS, MISSED_KEEP_ALIVES * this.spacingMs);
    return this.hasHeard ? QUIET_LINE_LIMIT_MS : NEVER_HEARD_LIMIT_MS;
  }
}
