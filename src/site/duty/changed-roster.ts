import { changesRoster, type PersonEntry, stands } from '../../messages/entries.js';
import { byStart, cutTo, without } from '../../models/bands.js';
import type { ConsoleDetails, Listed } from '../../models/directory.js';
import type { Deviation } from '../../models/hours/rules.js';
import { consoleSpeller, looseConsoleKey, PersonMap } from '../../models/names.js';
import { type Interval, MS_PER_HOUR, mergeIntervals, overlaps } from '../../models/time.js';
import { joinAbsences } from '../../roster/absences.js';
import type { HoursPolicy } from '../../roster/hours-rules/policy.js';
import type { OpenShift, Roster, Shift } from '../../roster/roster.js';
import { append, RosterIndex } from '../../roster/roster-index.js';

// How supervisors' entries lie over the roster file and the hours rules. The file itself is never touched.

/** Enough to sleep differently for it. Duty recorded later counts as unplanned, so recording it clears no fatigue alarm. */
const NOTICE_MS = 8 * MS_PER_HOUR;
const NO_ROSTER: Roster = { shifts: [], operators: [], coverage: { startMs: 0, endMs: 0 }, warnings: [] };

const addsDuty = (entry: PersonEntry): entry is PersonEntry & { console: string | null } => 'console' in entry;

/** Each person's standing changes, oldest first. Within one swap, a shift is given up before another is taken. */
function changesByPerson(entries: readonly PersonEntry[]): PersonMap<PersonEntry[]> {
  const changes = entries.filter((entry) => stands(entry) && changesRoster(entry));
  return byPerson(changes.sort((a, b) => a.atMs - b.atMs || Number(addsDuty(a)) - Number(addsDuty(b))));
}

function byPerson(entries: readonly PersonEntry[]): PersonMap<PersonEntry[]> {
  const people = new PersonMap<PersonEntry[]>();
  for (const entry of entries) append(people, entry.operator, entry);
  return people;
}

/** For its period, an entry takes the place of what the file and earlier entries say of that person. */
export function withChanges(roster: Roster, entries: readonly PersonEntry[]): Roster {
  const changes = changesByPerson(entries);
  if (changes.size === 0) return roster;
  const added = [...changes.values()].flatMap((own) =>
    own.flatMap((entry, index): Shift[] => {
      if (!addsDuty(entry)) return [];
      const { operator, startMs, endMs, console } = entry;
      return without([{ operator, startMs, endMs, console: console ?? undefined }], own.slice(index + 1));
    }),
  );
  const placesPeople = roster.shifts.some(({ console }) => console !== undefined);
  const kept: Shift[] = [];
  const vacated: OpenShift[] = [];
  const bySpelling = new Map<string, readonly PersonEntry[]>();
  for (const shift of roster.shifts) {
    if (!bySpelling.has(shift.operator)) bySpelling.set(shift.operator, changes.get(shift.operator) ?? []);
    const own = bySpelling.get(shift.operator)?.filter((entry) => overlaps(entry, shift));
    if (!own?.length) {
      kept.push(shift);
      continue;
    }
    kept.push(...without([shift], own));
    // Duty away from a console, such as training, needs no cover.
    if (placesPeople && shift.console === undefined) continue;
    const { operator, ...open } = shift;
    vacated.push(...mergeIntervals(own.filter((entry) => !addsDuty(entry))).flatMap((away) => cutTo([open], away)));
  }
  const absences = [...changes.values()]
    .flat()
    .flatMap(({ operator, startMs, endMs, ...entry }) =>
      entry.kind === 'absence' ? { operator, startMs, endMs, kind: entry.type } : [],
    );
  return {
    ...roster,
    shifts: [...kept, ...added].sort(byStart),
    absences: joinAbsences([...(roster.absences ?? []), ...absences]),
    openShifts: unfilled([...(roster.openShifts ?? []), ...vacated], added),
  };
}

/** What is left open. One person fills one place, even where two are open at once. */
function unfilled(open: readonly OpenShift[], added: readonly Shift[]): OpenShift[] {
  const placeOf = ({ console = '' }: OpenShift): string => looseConsoleKey(console);
  const byPlace = new Map<string, OpenShift[]>();
  for (const gap of open) append(byPlace, placeOf(gap), gap);
  for (const shift of added) {
    let spare: Interval[] = [shift];
    // A gap at no console is filled at any.
    for (const gaps of new Set([placeOf(shift), ''].map((place) => byPlace.get(place) ?? []))) {
      for (const gap of gaps.filter((each) => overlaps(each, shift))) {
        gaps.splice(gaps.indexOf(gap), 1, ...without([gap], spare));
        spare = without(spare, [gap]);
      }
    }
  }
  return [...byPlace.values()].flat().sort(byStart);
}

export function withDeviations(policy: HoursPolicy, entries: readonly PersonEntry[]): HoursPolicy {
  const recorded = byPerson(entries.filter(stands));
  const deviationsOf = (operator: string): Deviation[] =>
    (recorded.get(operator) ?? []).flatMap(({ startMs, endMs, ...entry }) =>
      entry.kind === 'deviation' ? { startMs, endMs, ruleIds: entry.rules, reason: entry.reason } : [],
    );
  return {
    ...policy,
    optionsFor(operator) {
      const options = policy.optionsFor(operator);
      return { ...options, deviations: [...(options.deviations ?? []), ...deviationsOf(operator)] };
    },
  };
}

/** The roster in force at an agent. An entry adds or takes away duty, and makes the file no more complete than it was. */
export class ChangedRoster extends RosterIndex {
  override readonly roster: Roster | undefined;
  override readonly placesPeople: boolean;
  private readonly changes: PersonMap<PersonEntry[]>;
  /** Added duty, where the file names no consoles. */
  private readonly placed: readonly Shift[];

  /** Someone from another roster becomes known here by being given duty at one of `consoles`. */
  constructor(
    private readonly filed: RosterIndex,
    recorded: readonly PersonEntry[],
    consoles: readonly Listed<ConsoleDetails>[],
  ) {
    // The agent that recorded it may know the console only as a file spells it.
    const spell = consoleSpeller(consoles);
    const entries = recorded.map((entry) =>
      addsDuty(entry) && entry.console !== null ? { ...entry, console: spell(entry.console) } : entry,
    );
    const changed = withChanges(filed.roster ?? NO_ROSTER, entries);
    super(changed);
    const guests = entries.filter(
      (entry) => stands(entry) && addsDuty(entry) && consoles.some(({ id }) => id === entry.console),
    );
    const operators = [...new Set([...changed.operators, ...guests.map(({ operator }) => operator)])];
    this.roster = filed.roster && { ...changed, operators };
    this.placesPeople = filed.placesPeople;
    this.changes = changesByPerson(entries);
    this.placed = filed.placesPeople ? [] : changed.shifts.filter(({ console }) => console !== undefined);
  }

  override shiftsAt(console: string, span: Interval): Shift[] {
    if (this.placed.length === 0) return super.shiftsAt(console, span);
    const placed = this.placed.filter((shift) => shift.console === console && overlaps(shift, span));
    return [...super.shiftsAt(console, span), ...placed].sort(byStart);
  }

  override doubtAbout(operator: string, timeMs: number): string | undefined {
    return this.filed.doubtAbout(operator, timeMs);
  }

  /** What the entries leave of a person's shifts in another agent's file. */
  keptOf<Duty extends Interval>(operator: string, shifts: readonly Duty[]): readonly Duty[] {
    const own = this.changes.get(operator);
    return own ? without(shifts, own) : shifts;
  }

  /** Without the duty that was given at short notice. */
  foreseenOf(operator: string, shifts: readonly Shift[]): readonly Shift[] {
    const own = this.changes.get(operator);
    return own
      ? without(
          shifts,
          own.filter((entry) => addsDuty(entry) && entry.startMs - entry.atMs < NOTICE_MS),
        )
      : shifts;
  }
}
