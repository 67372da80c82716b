import type { Config, ConsoleSettings } from '../../config/schema.js';
import { onceEach } from '../../models/last-result.js';
import type { Interval } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import type { RosterIndex } from '../../roster/roster-index.js';
import type { DutyParts } from './duty-parts.js';

// Where this agent's roster and config put people.

export type PlacementParts = Pick<DutyParts, 'config'> & { readonly plan: { readonly roster: RosterIndex } };

/** A centre has hundreds of consoles, and these are looked up for every shift. */
const indexOf = onceEach((consoles: Config['consoles']) => ({
  byId: new Map(consoles.map((console) => [console.id, console])),
  named: consoles.filter(({ operator }) => operator !== undefined),
  open: consoles.filter(({ operator }) => operator === undefined),
}));

export const hasConsole = ({ consoles }: Pick<Config, 'consoles'>, console: string): boolean =>
  indexOf(consoles).byId.has(console);

const consolesNaming = ({ config }: PlacementParts, { operator }: Shift): ConsoleSettings[] =>
  indexOf(config.consoles).named.filter((console) => console.operator === operator);

/** The shifts that the roster alone puts at a console. */
export function shiftsPlacedAt(parts: PlacementParts, console: ConsoleSettings, span: Interval): Shift[] {
  const isOpenTo = (shift: Shift): boolean =>
    console.operator === undefined && consolesNaming(parts, shift).length === 0;
  return parts.plan.roster.shiftsAt(console.id, span).filter((shift) => shift.console !== undefined || isOpenTo(shift));
}

/** Those, and the shifts of the console's named operator, in order. */
export function shiftsDueAt(parts: PlacementParts, console: ConsoleSettings, span: Interval): Shift[] {
  if (console.operator === undefined) return shiftsPlacedAt(parts, console, span);
  const own = parts.plan.roster.shiftsOf(console.operator, span);
  return [...new Set([...own, ...shiftsPlacedAt(parts, console, span)])].sort((a, b) => a.startMs - b.startMs);
}

/** Those at which a shift is due. */
export function consolesOf(parts: PlacementParts, shift: Shift): readonly ConsoleSettings[] {
  const placed = indexOf(parts.config.consoles).byId.get(shift.console ?? '');
  const own = consolesNaming(parts, shift);
  if (placed && !own.includes(placed)) own.push(placed);
  return own.length > 0 || isPlaced(parts, shift) ? own : openConsoles(parts);
}

/** A supervisor names the console even where the roster file does not. */
const isPlaced = ({ plan }: PlacementParts, { console }: Shift): boolean =>
  plan.roster.placesPeople || console !== undefined;

/** Those that take their operator from the roster. */
export const openConsoles = ({ config }: PlacementParts): readonly ConsoleSettings[] => indexOf(config.consoles).open;

/** The console that a shift names or, in a roster that names none, the only one that it can mean. */
export function placeOf(parts: PlacementParts, shift: Shift): string | undefined {
  if (isPlaced(parts, shift)) return shift.console;
  const [only, another] = openConsoles(parts);
  return another || consolesNaming(parts, shift).length > 0 ? undefined : only?.id;
}
