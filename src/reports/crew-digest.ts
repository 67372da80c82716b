import type { HoursFinding } from '../models/hours/check-hours.js';
import { levelCode } from '../models/levels.js';
import type { Interval } from '../models/time.js';
import { addTotals, assessPeriod, type ShiftOutlook, type Totals } from '../roster/planning/assess.js';
import type { Method, Person } from '../roster/planning/person.js';
import type { Calendar } from './calendar.js';

const WORST_SHIFTS = 12;

export type Cell = Pick<ShiftOutlook, 'peakKss' | 'level' | 'quality'>;

export interface PersonDigest {
  readonly person: Person;
  readonly totals: Totals;
  readonly limits: readonly HoursFinding[];
  /** The worst shift that starts in each column of the calendar. */
  readonly cells: readonly (Cell | undefined)[];
  /** When their worst shift peaks. */
  readonly worstMs?: number;
}

/** What a report shows of a crew. It keeps little for each person, so a thousand fit. */
export interface CrewDigest {
  readonly people: readonly PersonDigest[];
  readonly totals: Totals;
  readonly worstShifts: readonly (ShiftOutlook & Pick<Person, 'operator' | 'details'>)[];
  readonly byRule: ReadonlyMap<string, { readonly shifts: number; readonly people: number }>;
}

const worstFirst = (a: ShiftOutlook, b: ShiftOutlook): number =>
  b.peakKss - a.peakKss || b.hoursHigh - a.hoursHigh || a.startMs - b.startMs;

export function digestCrew(crew: readonly Person[], method: Method, period: Interval, calendar: Calendar): CrewDigest {
  let worstShifts: CrewDigest['worstShifts'] = [];
  const byRule = new Map<string, { shifts: number; people: number }>();
  // In a repeating pattern one person could otherwise fill the list.
  const shiftsEach = Math.ceil(WORST_SHIFTS / crew.length);
  const people = crew.map((person): PersonDigest => {
    const { operator, details } = person;
    const { totals, shifts, limits } = assessPeriod(person, method, period);
    const ranked = shifts.toSorted(worstFirst);
    const cells = new Array<Cell | undefined>(calendar.columns.length).fill(undefined);
    for (const { startMs, peakKss, level, quality } of ranked)
      cells[calendar.columnOf(startMs)] ??= { peakKss, level, quality };
    const own = ranked.slice(0, shiftsEach).map((shift) => ({ ...shift, operator, details }));
    worstShifts = [...worstShifts, ...own].sort(worstFirst).slice(0, WORST_SHIFTS);
    for (const id of new Set(limits.map(({ ruleId }) => ruleId))) {
      const { shifts = 0, people = 0 } = byRule.get(id) ?? {};
      byRule.set(id, { shifts: shifts + limits.filter(({ ruleId }) => ruleId === id).length, people: people + 1 });
    }
    return { person, totals, limits, cells, worstMs: ranked[0]?.peakTimeMs };
  });
  const raised = worstShifts.filter(({ level }) => levelCode(level) >= levelCode('elevated'));
  if (raised.length > 0) worstShifts = raised;
  return { people, totals: addTotals(people.map(({ totals }) => totals)), worstShifts, byRule };
}

/** Everyone if they fit, and otherwise those with the most hours at high or worse. The order is kept. */
export function mostAffected(people: readonly PersonDigest[], most: number): readonly PersonDigest[] {
  const ranked = people.toSorted(
    ({ totals: a }, { totals: b }) => b.hoursHigh - a.hoursHigh || (b.peakKss ?? 0) - (a.peakKss ?? 0),
  );
  const kept = new Set(ranked.slice(0, most));
  return people.filter((person) => kept.has(person));
}
