import { firstStartingFrom } from '../models/bands.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, overlaps } from '../models/time.js';
import type { Absence, Roster, Shift } from './roster.js';

/**
 * A new id may be a new name for someone with a run of nights behind them. Five unseen nights hide 1.0 KSS on the first
 * shift and under 0.4 after a week, when weekly limits on hours can be counted too.
 */
export const MIN_NEWCOMER_HISTORY_MS = 7 * MS_PER_DAY;
/** With less history than this, a person looks more rested than they may be. */
export const MIN_HISTORY_MS = 48 * MS_PER_HOUR;
const SHORT_HISTORY = 'under 48 h of roster history';
export const NEW_ID = 'a new id, with too little history of its own';
const UNPLACED = '';

/** The roster, arranged for the questions that the agent asks every second. */
export class RosterIndex {
  /** False when no shift names a console. */
  readonly placesPeople: boolean;
  private readonly shifts: readonly Shift[];
  private readonly byOperator = new Map<string, Shift[]>();
  private readonly byConsole = new Map<string, Shift[]>();
  private readonly newcomers: ReadonlySet<string>;
  private longestShiftMs = 0;

  constructor(readonly roster?: Roster) {
    for (const operator of roster?.operators ?? []) this.byOperator.set(operator, []);
    this.shifts = roster?.shifts ?? [];
    for (const shift of this.shifts) {
      append(this.byOperator, shift.operator, shift);
      append(this.byConsole, shift.console ?? UNPLACED, shift);
      this.longestShiftMs = Math.max(this.longestShiftMs, shift.endMs - shift.startMs);
    }
    this.newcomers = new Set(roster?.newcomers);
    this.placesPeople = [...this.byConsole.keys()].some((console) => console !== UNPLACED);
  }

  shiftsOf(operator: string, span: Interval): Shift[] {
    return this.during(this.byOperator.get(operator), span);
  }

  /** A roster that names no console at all applies to every console. */
  shiftsAt(console: string, span: Interval): Shift[] {
    return this.during(this.byConsole.get(this.placesPeople ? console : UNPLACED), span);
  }

  shiftsDuring(span: Interval): Shift[] {
    return this.during(this.shifts, span);
  }

  /** Also of those who have shifts and are no longer listed. */
  ids(): string[] {
    return [...this.byOperator.keys()];
  }

  absencesOf(operator: string): Absence[] {
    return this.roster?.absences?.filter((absence) => absence.operator === operator) ?? [];
  }

  /** Whether the roster says if this person is on or off at `timeMs`. */
  covers(operator: string, timeMs: number): boolean {
    const doubt = this.doubtAbout(operator, timeMs);
    return doubt === undefined || doubt === SHORT_HISTORY || doubt === NEW_ID;
  }

  /** Why a prediction for this person cannot be trusted at `timeMs`, if there is a reason. */
  doubtAbout(operator: string, timeMs: number): string | undefined {
    if (!this.roster) return 'no roster';
    const { startMs, endMs } = this.roster.coverage;
    if (timeMs >= endMs) return 'roster expired';
    if (timeMs < startMs) return 'roster has not begun';
    if (!this.byOperator.has(operator)) return 'not in the roster';
    const firstShiftMs = this.byOperator.get(operator)?.[0]?.startMs ?? Infinity;
    const isNew = this.newcomers.has(operator) && firstShiftMs - startMs >= MIN_HISTORY_MS;
    if (isNew && timeMs - firstShiftMs < MIN_NEWCOMER_HISTORY_MS) return NEW_ID;
    return timeMs - startMs < MIN_HISTORY_MS ? SHORT_HISTORY : undefined;
  }

  private during(shifts: readonly Shift[] = [], span: Interval): Shift[] {
    const first = firstStartingFrom(shifts, span.startMs - this.longestShiftMs);
    return shifts.slice(first, firstStartingFrom(shifts, span.endMs)).filter((shift) => overlaps(shift, span));
  }
}

/** The span that holds just this moment. */
export const instant = (timeMs: number): Interval => ({ startMs: timeMs, endMs: timeMs + 1 });

export function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
