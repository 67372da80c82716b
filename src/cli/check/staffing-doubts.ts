import type { SoundSections } from '../../config/cross-checks.js';
import { type Finding, suggest } from '../../files/describe-issue.js';
import { counted } from '../../files/text.js';
import { round } from '../../models/rounding.js';
import { sum } from '../../models/statistics.js';
import type { Interval } from '../../models/time.js';
import { LocalTime } from '../../reports/local-time.js';
import { someSpans } from '../../reports/some-spans.js';
import { directoryOf } from '../../roster/directory-of.js';
import { hasLeftBy, isQualifiedFor } from '../../roster/eligibility.js';
import { hoursOf } from '../../roster/planning/assess.js';
import type { Roster } from '../../roster/roster.js';
import { RosterIndex } from '../../roster/roster-index.js';
import { staffingOf } from '../../roster/unstaffed.js';

const GAPS_LISTED = 3;

const withIds = <Item extends { readonly id?: string }>(items: readonly Item[] = []): (Item & { id: string })[] =>
  items.filter((item): item is Item & { id: string } => item.id !== undefined);

/** Consoles that the roster leaves empty in `ahead`, or gives to someone who has left or is not qualified. */
export function* staffingDoubts(
  roster: Roster,
  sound: SoundSections,
  timezone: string,
  ahead: Interval,
): Generator<Finding> {
  const { consoles = [] } = sound;
  const directory = directoryOf({ operators: withIds(sound.operators), consoles: withIds(consoles) }, roster);
  const parts = { roster: new RosterIndex(roster), directory, timezone };
  const local = new LocalTime(timezone);
  const placed = [...new Set(roster.shifts.flatMap((shift) => shift.console ?? []))];
  for (const [index, { id, operator, staffed }] of consoles.entries()) {
    if (id === undefined) continue;
    const path = ['consoles', index, 'id'];
    const { known, unstaffed } = staffingOf(parts, { id, operator, staffed }, ahead);
    if (operator === undefined && staffed?.length !== 0 && placed.length > 0 && !placed.includes(id)) {
      yield { path, message: `the roster puts nobody at "${id}". ${suggest(id, placed)}` };
    } else if (known && unstaffed.length > 0) {
      const hours = round(sum(unstaffed.map(hoursOf)), 1);
      yield {
        path,
        message: `"${id}" is unstaffed ${counted(unstaffed.length, 'time')} before ${local.stamp(known.endMs)}, for ${hours} h in all: ${someSpans(unstaffed, local, GAPS_LISTED)}.`,
      };
    }
  }
  const named = new Set<string>();
  for (const { operator, console, startMs, endMs } of roster.shifts) {
    if (endMs <= ahead.startMs || named.has(operator)) continue;
    const person = directory.person(operator);
    const doubt = hasLeftBy(person, startMs, timezone)
      ? `after their last day, ${person.until}`
      : console !== undefined &&
        !isQualifiedFor(person, console) &&
        `at "${console}", which is not among their consoles`;
    if (!doubt) continue;
    named.add(operator);
    yield { path: ['roster'], message: `"${operator}" is rostered on ${local.full(startMs)} ${doubt}.` };
  }
}
