// What the operator's routes answer. The page shares these types.

import type { CheckIn } from '../../models/check-in/check-in.js';
import type { Level } from '../../models/levels.js';
import type { ZoneRules } from '../../models/zone-rules.js';

export interface SiteView {
  readonly id: string;
  readonly zone: ZoneRules;
  readonly banner: string | null;
}

export interface OwnEstimate {
  readonly console: string;
  /** True when the numbers are old, and must not be shown as current. */
  readonly isStale: boolean;
  readonly level: Level;
  readonly kss: number | null;
  readonly kssLow: number | null;
  readonly kssHigh: number | null;
  readonly reasons: string;
  /** Null when the console reports in full on someone else who shares it. */
  readonly detail: {
    readonly scheduleKss: number | null;
    readonly checkInAdjustment: number | null;
    readonly voiceAdjustment: number | null;
    readonly voiceState: string;
  } | null;
  readonly forecast: readonly { timeMs: number; onDuty: boolean; kss: number | null; level: Level }[];
  /** Null when no roster says. */
  readonly shiftEnd: string | null;
  /** The messages of the alarms and notices about this person that the supervisor is being shown. */
  readonly alarms: readonly string[];
}

export interface Me {
  readonly operator: string;
  readonly name: string;
  /** The display names of the site's consoles. Nobody else's name is sent. */
  readonly consoles: readonly { readonly id: string; readonly name?: string }[];
  readonly nowMs: number;
  /** One for each console that the person is at. */
  readonly estimates: readonly OwnEstimate[];
  /** The consoles at which they have signed in, and are not just rostered. */
  readonly signedInAt: readonly string[];
  /** Null until the person has chosen. */
  readonly consent: { readonly voice: boolean | null; readonly camera: boolean | null };
  readonly offersCamera: boolean;
  readonly lastCheckInMs: number | null;
  /** False while the broker lacks something that the person has entered. */
  readonly isShared: boolean;
}

export const CONSOLE_ACTIONS = ['sign-in', 'take-over', 'join', 'sign-out'] as const;
export type ConsoleAction = (typeof CONSOLE_ACTIONS)[number];

export interface ConsoleOutcome {
  /** True when nothing was done, because the person must first say whether they take over or join. */
  readonly isTaken: boolean;
}

export interface ConsoleChoice {
  readonly id: string;
  readonly isTakenByAnother: boolean;
}

export interface ReactionComparison {
  /** The person's mean speed on this device, once there are enough tests. */
  readonly usualSpeed: number | null;
  readonly verdict: 'slower' | 'usual' | 'faster' | null;
  readonly testsNeeded: number;
}

export interface CheckInReceipt {
  /** In the 24 h before, as the server understood it. */
  readonly sleptMs: number | null;
  readonly comparison: ReactionComparison | null;
}

export interface KeptView {
  readonly checkIns: readonly CheckIn[];
  readonly checkInsKeptDays: number;
  readonly kinds: readonly { readonly holds: string; readonly rows: number; readonly keptDays: number }[];
  /** Null when it may be so on an agent that did not answer. */
  readonly listedForVoice: boolean | null;
  /** A legal hold stops their records from being deleted. */
  readonly isHeld: boolean;
  /** False when an agent did not answer, so that more may be kept than is counted. */
  readonly isComplete: boolean;
}
