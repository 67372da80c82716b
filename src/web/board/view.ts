import type { Listing } from '../../models/directory.js';
import type { LevelThresholds } from '../../models/levels.js';
import type { Interval } from '../../models/time.js';
import type { ZoneRules } from '../../models/zone-rules.js';
import type { Merged } from '../../mqtt/queries/query-client.js';
import type { Staleness } from '../live/console-watch.js';
import type { Payloads } from '../live/payloads.js';

// What the server sends the board's page. Both sides compile against it.

export const ENTRY_DAYS_BACK = 28;
export const STAFFING_DAYS_AHEAD = 14;

/** A stale one is as it was last heard. */
export type Alarm = Payloads['alarms']['alarms'][number] & { readonly isStale: boolean };
export type Estimate = Payloads['estimate'];
export type Person = Payloads['crew']['people'][number];
export type TrendPoint = readonly [timeMs: number, kss: number];

/** One console. */
export interface Tile {
  readonly console: string;
  readonly agent: string | null;
  readonly staleness: Staleness | null;
  /** On the clock of `RoomUpdate.uptimeMs`. */
  readonly heardAtMs: number | null;
  readonly clockAheadMs: number;
  readonly estimate: Estimate | null;
  /** Those who share the console with the person whom the estimate is for. */
  readonly others: readonly Person[];
  readonly past: readonly TrendPoint[];
  readonly ahead: readonly TrendPoint[];
  /** Of the person whom the estimate is for. Null when no roster says. */
  readonly dutyEndMs: number | null;
  /** Who is next due at an empty console. */
  readonly next: { readonly operator: string; readonly startMs: number } | null;
  readonly alarms: readonly Alarm[];
  readonly faults: string;
}

/** With no broker every console is stale, which says nothing about any of them. */
export const isRetirable = (staleness: Staleness | null | undefined): boolean =>
  Boolean(staleness) && staleness !== 'broker-lost';

export interface RoomUpdate {
  /** Send it back to get only what has changed since. */
  readonly cursor: string;
  /** True when `tiles` is every console, and not just those that changed. */
  readonly isWhole: boolean;
  readonly tiles: readonly Tile[];
  /** Everyone's names and details, where they have changed. */
  readonly listing?: Listing;
  readonly nowMs: number;
  readonly uptimeMs: number;
  readonly brokerProblem: string | null;
  readonly isOverfull: boolean;
  /** Changes when a supervisor's entry arrives or goes. */
  readonly entryRevision: number;
}

export interface Setup {
  readonly site: { readonly id: string; readonly timezone: string };
  readonly zone: ZoneRules;
  readonly levels: LevelThresholds;
  readonly banner: string | null;
  /** Null on a board that needs no sign-in. */
  readonly supervisor: string | null;
  /** A wall display's account, which `supervisor` then names. */
  readonly isReadOnly: boolean;
}

/** The answer to a question about a period, with the period as the server understood it. */
export type ForPeriod<Data> = Merged<Data> & { readonly period: Interval; readonly askedAtMs: number };

/** A report, as HTML that is safe to put in the page. */
export interface ReportView {
  readonly period: Interval;
  readonly markup: string;
}
