import type { ConsoleSettings } from '../../config/schema.js';
import type { Interval } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import type { RosterIndex } from '../../roster/roster-index.js';
import type { DutyParts } from './duty-parts.js';

// Where this agent's roster and config put people.

export type PlacementParts = Pick<DutyParts, 'config'> & { readonly plan: { readonly roster: RosterIndex } };

/** The shifts that the roster alone puts at a console. */
export function shiftsPlacedAt({ config, plan }: PlacementParts, console: ConsoleSettings, span: Interval): Shift[] {
  const isOpenTo = (shift: Shift): boolean =>
    console.operator === undefined && !config.consoles.some(({ operator }) => operator === shift.operator);
  return plan.roster.shiftsAt(console.id, span).filter((shift) => shift.console !== undefined || isOpenTo(shift));
}

/** Those, and the shifts of the console's named operator, in order. */
export function shiftsDueAt(parts: PlacementParts, console: ConsoleSettings, span: Interval): Shift[] {
  if (console.operator === undefined) return shiftsPlacedAt(parts, console, span);
  const own = parts.plan.roster.shiftsOf(console.operator, span);
  return [...new Set([...own, ...shiftsPlacedAt(parts, console, span)])].sort((a, b) => a.startMs - b.startMs);
}

/** Those at which a shift is due. */
export function consolesOf(parts: PlacementParts, shift: Shift): ConsoleSettings[] {
  const own = parts.config.consoles.filter(({ id, operator }) => id === shift.console || operator === shift.operator);
  return own.length > 0 || isPlaced(parts, shift) ? own : openConsoles(parts);
}

/** A supervisor names the console even where the roster file does not. */
const isPlaced = ({ plan }: PlacementParts, { console }: Shift): boolean =>
  plan.roster.placesPeople || console !== undefined;

/** Those that take their operator from the roster. */
export const openConsoles = ({ config }: PlacementParts): ConsoleSettings[] =>
  config.consoles.filter(({ operator }) => operator === undefined);

/** The console that a shift names or, in a roster that names none, the only one that it can mean. */
export function placeOf(parts: PlacementParts, shift: Shift): string | undefined {
  if (isPlaced(parts, shift)) return shift.console;
  const [only, another] = openConsoles(parts);
  const isNamed = parts.config.consoles.some(({ operator }) => operator === shift.operator);
  return another || isNamed ? undefined : only?.id;
}
