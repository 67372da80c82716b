import { type Interval, MS_PER_DAY } from '../../models/time.js';
import type { DutyParts } from './duty-parts.js';
import { consolesOf, hasConsole } from './placement.js';
import { otherRosters } from './site-roster.js';

const LOOK_AROUND_MS = 7 * MS_PER_DAY;

export interface NearestDuty {
  /** This agent's or another's. */
  readonly console: string;
  /** 0 while it lasts. */
  readonly awayMs: number;
}

/**
 * Where a person is, was last or is next due, whichever is nearest in time. Agents go by the same record, and each
 * prefers its own console in a tie, so two never leave a person to each other.
 */
export function nearestDuty(parts: DutyParts, operator: string, timeMs: number): NearestDuty | undefined {
  const { config, plan, signIns, presence } = parts;
  const span = { startMs: timeMs - LOOK_AROUND_MS, endMs: timeMs + LOOK_AROUND_MS };
  const at = (console: string, { startMs, endMs }: Interval, isSignedIn = false) => ({
    console,
    awayMs: Math.max(0, startMs - timeMs, timeMs - endMs),
    rank: (isSignedIn ? 0 : 2) + (hasConsole(config, console) ? 0 : 1),
  });
  const duties = [
    ...signIns
      .ofOperator(operator, timeMs)
      .filter(({ endMs }) => (endMs ?? timeMs) >= span.startMs)
      .map(({ console, startMs, endMs }) => {
        const lapsesMs = startMs + config.duty.signInLapsesAfter;
        return at(console, { startMs, endMs: Math.min(endMs ?? Infinity, lapsesMs) }, endMs === null);
      }),
    ...presence
      .ofOperator(operator, timeMs)
      .filter(({ console, endMs }) => endMs >= span.startMs && hasConsole(config, console))
      .map((heard) => at(heard.console, heard)),
    ...plan.roster.shiftsOf(operator, span).flatMap((shift) => consolesOf(parts, shift).map(({ id }) => at(id, shift))),
    // A shift with a `place` may be at a console that no agent has.
    ...otherRosters(parts, operator).flatMap(({ console, shifts }) =>
      shifts.flatMap((shift) => (shift.place === undefined ? at(console, shift) : [])),
    ),
  ];
  return duties
    .filter(({ awayMs }) => awayMs <= LOOK_AROUND_MS)
    .sort((a, b) => a.awayMs - b.awayMs || a.rank - b.rank)[0];
}
