import { formatLocal } from '../../files/time-text.js';
import type { FaultList } from '../../messages/faults.js';
import { byName, consoleKey } from '../../models/names.js';
import { type Interval, MS_PER_DAY, overlaps } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import { placeOf } from './placement.js';
import { isSamePlace, otherRosters, type RosterParts, shiftsIn } from './site-roster.js';

/** Time enough to mend a roster. */
const WARN_AHEAD_MS = 3 * MS_PER_DAY;
const MOST_NAMED = 5;

/** Raises a fault when the roster is about to run out at `nowMs`, or has. */
export function checkRosterEnd(
  { config, plan, faults }: RosterParts & { readonly faults: FaultList },
  nowMs: number,
): void {
  const endMs = plan.filed.roster?.coverage.endMs ?? Infinity;
  const warning = (verb: string): string =>
    `The roster ${verb} out at ${formatLocal(endMs, config.site.timezone)}. Extend it: estimates after that are uncertain.`;
  faults.set('roster-ending', nowMs < endMs && endMs - nowMs <= WARN_AHEAD_MS ? warning('runs') : undefined);
  faults.set('roster-expired', nowMs >= endMs ? warning('ran') : undefined);
}

/**
 * Holds this agent's roster against the rest of the site. `siteConsoles` are those of every agent, online or not, and
 * undefined while they are not known. The messages name nobody, because an erasure cannot reach them.
 */
export function checkRoster(
  parts: RosterParts & { readonly faults: FaultList },
  siteConsoles: readonly string[] | undefined,
  nowMs: number,
): void {
  const { config, plan, faults } = parts;
  const span = { startMs: nowMs, endMs: nowMs + WARN_AHEAD_MS };
  const coming = (plan.roster.roster ? plan.roster.shiftsDuring(span) : []).map((shift) => {
    const console = placeOf(parts, shift);
    return console === shift.console ? shift : { ...shift, console };
  });
  const own = new Set(config.consoles.map(({ id }) => id));
  const known = new Set([...own, ...(siteConsoles ?? [])].map(consoleKey));
  const isUnwatched = (console: string): boolean => siteConsoles !== undefined && !known.has(consoleKey(console));

  const clashes = coming
    .filter(({ console }) => console !== undefined && own.has(console))
    .flatMap((shift) =>
      alongside(parts, shift, span).flatMap(({ console, startMs }) => {
        if (console === undefined || isSamePlace(console, shift.console)) return [];
        const from = formatLocal(Math.max(startMs, shift.startMs), config.site.timezone);
        return `${[shift.console ?? '', console].sort(byName).join(' and ')} from ${from}`;
      }),
    );
  faults.set(
    'roster-clash',
    clashes[0] &&
      `Someone is rostered at two consoles at once: ${listOf(clashes)}. Mend the roster. To watch a second console, they join it.`,
  );

  if (siteConsoles === undefined) return;
  const unwatched = coming.flatMap(({ console }) => (console !== undefined && isUnwatched(console) ? console : []));
  faults.set(
    'roster-console',
    unwatched[0] &&
      `No agent has ${listOf(unwatched.sort(byName))}, so nobody is shown the people rostered there. Mend the name, add the console to an agent, or leave it blank for duty away from a console.`,
  );
}

const alongside = (parts: RosterParts, shift: Shift, span: Interval): Shift[] =>
  [
    ...parts.plan.roster.shiftsOf(shift.operator, span),
    ...otherRosters(parts, shift.operator).flatMap((roster) => shiftsIn(roster, shift.operator)),
  ].filter((other) => overlaps(other, shift) && overlaps(other, span));

function listOf(items: readonly string[]): string {
  const distinct = [...new Set(items)];
  const rest = distinct.length - MOST_NAMED;
  return distinct.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
