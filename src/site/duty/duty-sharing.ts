import { isDeepStrictEqual } from 'node:util';
import { laterThan } from '../../messages/record.js';
import { type ConsoleRoster, distinctShifts } from '../../messages/shared-duty.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import type { DutyParts } from './duty-parts.js';
import { DUTIES_AHEAD_MS } from './person-schedule.js';
import { hasConsole, type PlacementParts, placeOf, shiftsDueAt } from './placement.js';
import { HISTORY_MS } from './roster-history.js';
import { shareListing } from './shared-listing.js';
import { finishedSignIns } from './sign-ins.js';
import { filedElsewhere, isCovered, isOwnRoster, isSamePlace, shiftsIn, shiftsOf } from './site-roster.js';

/** The shared part of a roster moves on in steps of this, so that an unchanged one is sent only so often. */
const HORIZON_STEP_MS = 7 * MS_PER_DAY;
const OVERTIME_STEP_MS = 5 * MS_PER_MINUTE;
/** With no roster all duty is observed, and a whole site would be sending at the finer step. */
const UNROSTERED_STEP_MS = 30 * MS_PER_MINUTE;

const sharedSpan = (nowMs: number): Interval => ({
  startMs: nowMs - HISTORY_MS,
  endMs: Math.ceil((nowMs + DUTIES_AHEAD_MS) / HORIZON_STEP_MS) * HORIZON_STEP_MS,
});

/** Supervisors' changes travel as entries, so that they apply, and can be undone, while this agent is down. */
const asFiled = ({ config, plan }: DutyParts): PlacementParts => ({ config, plan: { roster: plan.filed } });

/** Everyone who works at this agent's consoles, with those consoles. Those who are on duty soonest come first. */
export function peopleHere(parts: DutyParts, nowMs: number): Map<string, Set<string>> {
  const { config, signIns } = parts;
  const people = new Map<string, { awayMs: number; consoles: Set<string> }>();
  const seat = (operator: string, console: string, awayMs: number): void => {
    const person = people.get(operator) ?? { awayMs, consoles: new Set<string>() };
    person.awayMs = Math.min(person.awayMs, awayMs);
    person.consoles.add(console);
    people.set(operator, person);
  };
  for (const console of config.consoles) {
    for (const { operator, startMs } of shiftsDueAt(asFiled(parts), console, sharedSpan(nowMs)))
      seat(operator, console.id, Math.abs(startMs - nowMs));
    for (const operator of [...signIns.peopleAt(console.id), ...(console.operator ? [console.operator] : [])])
      seat(parts.plan.spelling(operator), console.id, MS_PER_DAY);
  }
  return new Map([...people].sort(([, a], [, b]) => a.awayMs - b.awayMs).map(([id, { consoles }]) => [id, consoles]));
}

/** Makes the person's record say what this agent knows of their duty. `consoles` are those here at which they work. */
export function shareDuty(parts: DutyParts, operator: string, consoles: Iterable<string>, nowMs: number): void {
  parts.signIns.share(operator);
  shareRoster(parts, operator, [...consoles].sort(), nowMs);
  shareListing(parts, operator, nowMs);
  shareObservedDuty(parts, operator, nowMs);
}

/** Speech goes in steps while it lasts. A sign-in speaks for itself until it is over. */
export function shareObservedDuty(parts: DutyParts, operator: string, nowMs: number): void {
  const { records, presence } = parts;
  const heard = presence.ofOperator(operator, nowMs).map(({ startMs, endMs }) => {
    const isFine = nowMs - endMs > MS_PER_HOUR || isCovered(parts, operator, endMs);
    return { startMs, endMs: endMs - (endMs % (isFine ? OVERTIME_STEP_MS : UNROSTERED_STEP_MS)) };
  });
  const fromMs = records.dutyKeptAfterMs(operator, nowMs);
  const accountedFor = [...shiftsOf(parts, operator, sharedSpan(nowMs)), ...records.of(operator).observedDuty];
  const observedDuty = [...heard, ...finishedSignIns(parts, operator, nowMs)].filter(
    ({ startMs, endMs }) =>
      endMs > Math.max(startMs, fromMs) &&
      !accountedFor.some((duty) => duty.startMs <= Math.max(startMs, fromMs) && endMs <= duty.endMs),
  );
  if (observedDuty.length > 0) records.add(operator, { observedDuty });
}

function shareRoster(parts: DutyParts, operator: string, consoles: readonly string[], nowMs: number): void {
  const { config, plan, records } = parts;
  const span = sharedSpan(nowMs);
  const fromMs = Math.max(span.startMs, records.dutyKeptAfterMs(operator, nowMs));
  const knownUntilMs = Math.min(span.endMs, plan.roster.roster?.coverage.endMs ?? 0);
  const wanted = shiftsByConsole(parts, operator, consoles, { ...span, startMs: fromMs });
  const { rosters, erasedAtMs } = records.of(operator);
  const written = rosters.filter((roster) => isOwnRoster(config, roster));

  const changed = [...new Set([...consoles, ...written.map(({ console }) => console)])].flatMap((console) => {
    const before = written.find((roster) => roster.console === console);
    const shiftsBefore = before?.shifts.filter(({ endMs }) => endMs > fromMs) ?? [];
    const shifts = distinctShifts(
      (wanted.get(console) ?? []).map(({ startMs, endMs, console: place, timezone }) => ({
        startMs,
        endMs,
        ...(place === console ? {} : { place: place ?? null }),
        ...(timezone === undefined ? {} : { timezone }),
      })),
    );
    const isAsFarAhead =
      shifts.length === 0 || (before?.knownUntilMs === knownUntilMs && before.agent === config.agentId);
    if (isAsFarAhead && isDeepStrictEqual(shifts, shiftsBefore)) return [];
    const stampMs = laterThan([before?.stampMs, erasedAtMs], nowMs);
    return { console, stampMs, agent: config.agentId, knownUntilMs, shifts } satisfies ConsoleRoster;
  });
  if (changed.length > 0) records.add(operator, { rosters: changed });
}

/**
 * Each shift is listed once, however many agents read the same file: under its own console or, where that does not
 * list it, under the first by name of the consoles whose roster has it.
 */
function shiftsByConsole(
  parts: DutyParts,
  operator: string,
  consoles: readonly string[],
  span: Interval,
): Map<string, Shift[]> {
  const [first] = consoles;
  const byConsole = new Map(consoles.map((console): [string, Shift[]] => [console, []]));
  if (first === undefined) return byConsole;
  const listed = filedElsewhere(parts, operator).flatMap((roster) =>
    shiftsIn(roster, operator).filter(({ console }) => console === roster.console || roster.console < first),
  );
  for (const own of parts.plan.filed.shiftsOf(operator, span)) {
    const shift = { ...own, console: placeOf(parts, own) };
    const { startMs, endMs, console } = shift;
    if (console !== undefined && hasConsole(parts.config, console)) byConsole.get(console)?.push(shift);
    else if (
      !listed.some((other) => other.startMs === startMs && other.endMs === endMs && isSamePlace(other.console, console))
    )
      byConsole.get(first)?.push(shift);
  }
  return byConsole;
}
