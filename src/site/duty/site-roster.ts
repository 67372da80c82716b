import type { Config } from '../../config/schema.js';
import type { ConsoleRoster } from '../../messages/shared-duty.js';
import { consoleKey } from '../../models/names.js';
import { type Interval, overlaps } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import { MIN_HISTORY_MS, MIN_NEWCOMER_HISTORY_MS } from '../../roster/roster-index.js';
import type { DutyParts } from './duty-parts.js';
import { hasConsole } from './placement.js';

// What the rosters of all agents say of a person. Who is at a console is a matter for its own agent's roster alone.

export type RosterParts = Pick<DutyParts, 'config' | 'plan' | 'records'>;

/** Also for a console that has left this agent's config, until another agent writes for it. */
export const isOwnRoster = (config: Config, { agent, console }: ConsoleRoster): boolean =>
  agent === config.agentId || hasConsole(config, console);

/** As other agents' files have them. */
export const filedElsewhere = ({ config, records }: RosterParts, operator: string): ConsoleRoster[] =>
  records.of(operator).rosters.filter((roster) => !isOwnRoster(config, roster));

/** Less what supervisors have taken away. What they have added is in this agent's own roster, wherever it is. */
export const otherRosters = (parts: RosterParts, operator: string): ConsoleRoster[] =>
  filedElsewhere(parts, operator).map((roster) => ({
    ...roster,
    shifts: parts.plan.roster.keptOf(operator, roster.shifts),
  }));

export const shiftsIn = ({ console, shifts }: ConsoleRoster, operator: string): Shift[] =>
  shifts.map(({ place = console, ...times }) => ({ ...times, operator, console: place ?? undefined }));

/** In order of start. One that several rosters have comes once. */
export function shiftsOf(parts: RosterParts, operator: string, span: Interval): Shift[] {
  const own = parts.plan.roster.shiftsOf(operator, span);
  const others = otherRosters(parts, operator).flatMap((roster) =>
    shiftsIn({ ...roster, shifts: roster.shifts.filter((shift) => overlaps(shift, span)) }, operator),
  );
  if (others.length === 0) return own;
  const byTimes = new Map([...others, ...own].map((shift) => [`${shift.startMs} ${shift.endMs}`, shift]));
  return [...byTimes.values()].sort((a, b) => a.startMs - b.startMs);
}

/** Whether any roster says if this person is on or off at `timeMs`. */
export const isCovered = (parts: RosterParts, operator: string, timeMs: number): boolean =>
  parts.plan.roster.covers(operator, timeMs) || isKnownElsewhere(parts, operator, timeMs, 0);

/** Another agent can supply a person's history, but cannot make up for this agent's roster being missing or expired. */
export function rosterDoubt(parts: RosterParts, operator: string, timeMs: number): string | undefined {
  if (parts.plan.lookAlikesOf(operator).length > 0) return 'may also go by another id';
  const { roster } = parts.plan;
  const doubt = roster.doubtAbout(operator, timeMs);
  const coverage = roster.roster?.coverage;
  const isSound = coverage !== undefined && coverage.startMs + MIN_HISTORY_MS <= timeMs && timeMs < coverage.endMs;
  // They may be a new id there too.
  return doubt && isSound && isKnownElsewhere(parts, operator, timeMs, MIN_NEWCOMER_HISTORY_MS) ? undefined : doubt;
}

const isKnownElsewhere = (parts: RosterParts, operator: string, timeMs: number, historyMs: number): boolean =>
  filedElsewhere(parts, operator).some(
    ({ shifts, knownUntilMs }) => (shifts[0]?.startMs ?? Infinity) + historyMs <= timeMs && timeMs < knownUntilMs,
  );

export const isSamePlace = (a: string | undefined, b: string | undefined): boolean =>
  consoleKey(a ?? '') === consoleKey(b ?? '');
