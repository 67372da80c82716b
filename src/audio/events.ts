/** Sound that a source has turned away since its last event. With no speech beside it, it shows a wrong setting. */
export interface Withheld {
  readonly lengthMs: number;
  /** The cause, then the remedy. It completes "There was sound but no speech: ...". */
  readonly cause: string;
  /** The source has changed since the operator was last heard, so that speech is no proof that it works. */
  readonly isNewLine?: boolean;
}

/** Mono samples at 16 kHz, finite and within -1 to 1. */
export interface AudioChunk {
  readonly kind: 'audio';
  /** Time of the first sample, from the count of samples since the last gap. May be fractional. */
  readonly startMs: number;
  /** True when this chunk does not continue the one before it, as the first never does. */
  readonly afterGap: boolean;
  readonly samples: Float32Array;
  /** Set where a recorder says whose own radio it came from. */
  readonly operator?: string | undefined;
  readonly withheld?: Withheld;
}

/** The feed is not delivering audio. The next chunk ends the fault. */
export interface FeedFault {
  readonly kind: 'fault';
  /** The cause, then the remedy. */
  readonly message: string;
}

/** The feed is alive but has nothing to play, like a radio between transmissions. It ends a fault and closes the turn. */
export interface FeedIdle {
  readonly kind: 'idle';
  readonly withheld?: Withheld;
}

export type AudioEvent = AudioChunk | FeedFault | FeedIdle;
