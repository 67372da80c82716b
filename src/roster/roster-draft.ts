import { InputError } from '../errors.js';
import { fileProblem, type Place, ProblemList, quoted } from '../files/tables/problem-list.js';
import type { AbsenceKind } from '../files/tables/shift-codes.js';
import { formatDay, formatWall, type WallClock, wallDayOf, type ZoneClock } from '../files/tables/zone-clock.js';
import { ZoneNames } from '../files/tables/zone-names.js';
import { counted } from '../files/text.js';
import { firstDetails, type PersonDetails } from '../models/directory.js';
import { byText, consoleKey, Names, PersonMap, type Speller, usualSpellings } from '../models/names.js';
import { groupBy } from '../models/statistics.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR } from '../models/time.js';
import { joinAbsences } from './absences.js';
import { ListedDays } from './listed-days.js';
import { doubtsAboutIds, isVacancy } from './operator-ids.js';
import type { Absence, Roster, Shift } from './roster.js';

/** Above a 24 h duty with handovers on the night the clocks go back, and below any shift whose end date is a day out. */
const MAX_SHIFT_HOURS = 28;
const MAX_SHIFTS = 1_000_000;
const LONGEST_LIKELY_LULL_DAYS = 21;

/** By start, operator and end. Many start together, and it is quicker to sort those apart. */
function inOrder(shifts: readonly Shift[]): Shift[] {
  const sorted: Shift[] = [];
  for (const [, together] of [...groupBy(shifts, ({ startMs }) => startMs)].sort((a, b) => a[0] - b[0])) {
    for (const shift of together.sort((a, b) => byText(a.operator, b.operator) || a.endMs - b.endMs))
      sorted.push(shift);
  }
  return sorted;
}

/** Collects what any kind of roster file says, and applies the checks that all kinds share. */
export class RosterDraft {
  readonly problems: ProblemList;
  readonly warnings: ProblemList;
  readonly zones: ZoneNames;
  readonly #shifts: (Shift & { operator: string; console?: string })[] = [];
  /** Where the file has each shift. */
  readonly #places: Place[] = [];
  #placesByShift?: ReadonlyMap<Shift, Place | undefined>;
  readonly #absences: Absence[] = [];
  readonly #days: ListedDays;
  readonly #details = new PersonMap<PersonDetails>();

  constructor(
    readonly file: string,
    timezone: string,
    readonly names = new Names(),
    readonly onRead: (reading: string) => void = () => {},
  ) {
    this.problems = new ProblemList(file);
    this.warnings = new ProblemList(file);
    this.zones = new ZoneNames(timezone);
    this.#days = new ListedDays(this.clock);
  }

  get clock(): ZoneClock {
    return this.zones.site;
  }

  /** For times that a rule makes and nobody typed, which nobody can correct when the clocks skip or repeat them. */
  generatingClock(place: Place, clock = this.clock): WallClock {
    return {
      momentOf: (wallMs) => {
        if (clock.isSkippedOrRepeated(wallMs)) {
          this.warnings.add(
            place,
            `The clocks change at ${formatWall(wallMs)}. It was read as the time before the change.`,
          );
        }
        return clock.lenientMomentOf(wallMs);
      },
    };
  }

  /** Records that the roster speaks for these days, on duty or off. `lastMs` may be Infinity. */
  listDays(place: Place, operator: string, firstMs: number, lastMs = firstMs): void {
    this.listDaysOff(place, operator, firstMs, lastMs);
    this.#days.markPlanned(firstMs, lastMs);
  }

  /** Records one person's days off, which do not show that anyone else's are planned. */
  listDaysOff(place: Place, operator: string, firstMs: number, lastMs = firstMs): void {
    this.#days.add(place, this.names.spell(operator), firstMs, lastMs);
  }

  /** The whole days from one wall time to another, both included. */
  wholeDays(firstMs: number, lastMs = firstMs): Interval {
    return { startMs: this.clock.lenientMomentOf(firstMs), endMs: this.clock.lenientMomentOf(lastMs + MS_PER_DAY) };
  }

  /** Without a `kind` it is a day off, of which nothing is kept. */
  addAbsence(operator: string, kind: AbsenceKind | undefined, { startMs, endMs }: Interval): void {
    if (endMs < startMs) throw new InputError('The absence ends before it starts. Correct the dates.');
    if (kind && !isVacancy(operator))
      this.#absences.push({ operator: this.names.spell(operator), kind, startMs, endMs });
  }

  /** People change crews, so a later row wins. An empty cell says nothing. */
  describe(operator: string, details: PersonDetails): void {
    if (!Object.values(details).some(Boolean)) return;
    const id = this.names.spell(operator);
    this.#details.set(id, firstDetails([details, this.#details.get(id)]));
  }

  /** Whether a sheet that has been read names this person. */
  lists(id: string): boolean {
    return this.#days.people.has(this.names.spell(id));
  }

  /** Throws an InputError if the shift cannot be meant. */
  addShift(place: Place, { operator: written, startMs, endMs, console, timezone }: Shift): void {
    const hours = (endMs - startMs) / MS_PER_HOUR;
    if (hours < 0)
      throw new InputError("The shift ends before it starts. For a night, give the end the next day's date.");
    if (hours === 0) throw new InputError('The shift ends as it starts. Correct the end, or mark the day as off.');
    if (hours > MAX_SHIFT_HOURS) {
      throw new InputError(
        `The shift lasts ${Math.round(hours)} h, over the limit of ${MAX_SHIFT_HOURS} h. Check its dates.`,
      );
    }
    const operator = this.names.spell(written);
    // Whole literals, as a key that is added later takes more room.
    const shift = console ? { operator, startMs, endMs, console } : { operator, startMs, endMs };
    this.#shifts.push(timezone ? { ...shift, timezone } : shift);
    if (this.#places.push(place) > MAX_SHIFTS) {
      this.refuse(
        `The roster is over the limit of ${counted(MAX_SHIFTS, 'shift')}. Use fewer people or a shorter period.`,
      );
    }
    this.listDays(place, operator, wallDayOf(this.clock.wallOf(startMs)));
  }

  /** Stops reading at once, where going on would take too long. */
  refuse(message: string, line?: number): never {
    throw fileProblem(this.file, message, line);
  }

  finish(): Roster {
    this.#checkSheetsAgree();
    this.#checkIds();
    this.problems.throwIfAny();
    if (this.#days.people.size === 0)
      this.refuse('The roster lists nobody. Add shifts, or save the file again if it was cut off.');
    const spell = usualSpellings([...this.#shifts.map(({ operator }) => operator), ...this.#days.people.keys()]);
    const operators = [...new Set([...this.#days.people.keys()].map(spell))].sort();
    const shifts = this.#distinctShifts(spell);
    const coverage = this.#days.coverage(shifts);
    const fromTheStart = new Set(this.#days.peopleSoonAfter(coverage.startMs).map(spell));
    const newcomers = operators.filter((id) => !fromTheStart.has(id));
    const absences = joinAbsences(this.#absences.map((absence) => ({ ...absence, operator: spell(absence.operator) })));
    this.#warnOfDutyDuring(absences);
    const openShifts = this.#shifts
      .filter(({ operator }) => !this.#days.people.has(operator))
      .map(({ startMs, endMs, console }) => ({ startMs, endMs, ...(console && { console }) }))
      .sort((a, b) => a.startMs - b.startMs);
    const people = operators.flatMap((id) => (this.#details.has(id) ? { id, ...this.#details.get(id) } : []));
    return { shifts, absences, openShifts, operators, people, newcomers, coverage, warnings: this.warnings.list() };
  }

  /** It may be a call-out, so it stands. */
  #warnOfDutyDuring(absences: readonly Absence[]): void {
    const byPerson = groupBy(absences, ({ operator }) => operator);
    for (const shift of this.#shifts) {
      const { operator, startMs } = shift;
      if (!byPerson.get(operator)?.some((absence) => absence.startMs <= startMs && startMs < absence.endMs)) continue;
      this.warnings.add(
        this.#placeOf(shift),
        `${quoted(operator)} has this shift on a day of leave. It counts as duty.`,
      );
    }
  }

  #checkIds(): void {
    for (const [id, { firstPlace }] of this.#days.people) {
      if (!isVacancy(id)) continue;
      this.#days.people.delete(id);
      this.warnings.add(firstPlace, `${quoted(id)} is not a person, so these shifts count as open.`);
    }
    for (const [id, doubt] of doubtsAboutIds([...this.#days.people.keys()], this.names)) {
      this.problems.add(this.#days.people.get(id)?.firstPlace ?? {}, doubt);
    }
  }

  /** Sorted, with each id in one spelling, and without repeated rows. */
  #distinctShifts(spellOperator: Speller): Shift[] {
    const spellConsole = usualSpellings(
      this.#shifts.map(({ console }) => console ?? ''),
      consoleKey,
    );
    const staffed = this.#shifts.filter(({ operator }) => this.#days.people.has(operator));
    for (const shift of staffed) {
      shift.operator = spellOperator(shift.operator);
      if (shift.console) shift.console = spellConsole(shift.console);
    }
    /** By operator, then by console. */
    const latest = new Map<string, Map<string | undefined, Shift>>();
    let busyUntilMs = Infinity;
    return inOrder(staffed).filter((shift) => {
      const { operator, console, startMs, endMs } = shift;
      const own = latest.get(operator) ?? new Map<string | undefined, Shift>();
      const before = own.get(console);
      if (before?.startMs === startMs && before.endMs === endMs) return false;
      if (before && before.endMs > startMs) {
        this.warnings.add(this.#placeOf(shift), `${quoted(operator)} has two shifts that overlap. Both count as duty.`);
      }
      if (startMs - busyUntilMs > LONGEST_LIKELY_LULL_DAYS * MS_PER_DAY) {
        const days = Math.floor((startMs - busyUntilMs) / MS_PER_DAY);
        this.warnings.add(
          this.#placeOf(shift),
          `Nobody works in the ${days} days before this shift, so they count as days off. Check its date.`,
        );
      }
      latest.set(operator, own.set(console, shift));
      busyUntilMs = endMs;
      return true;
    });
  }

  #placeOf(shift: Shift): Place {
    this.#placesByShift ??= new Map(this.#shifts.map((each, at) => [each, this.#places[at]]));
    return this.#placesByShift.get(shift) ?? {};
  }

  /** A sheet for each month may be joined; a draft and a final version of one month may not. */
  #checkSheetsAgree(): void {
    const shared = this.#shifts.filter(
      ({ operator }) => (this.#days.people.get(operator)?.sheets.size ?? 0) > 1 && !isVacancy(operator),
    );
    const keyOf = (shift: Shift, sheet = this.#placeOf(shift).sheet): string =>
      [sheet, shift.operator, shift.startMs, shift.endMs].join('\n');
    const versions = new Set(shared.map((shift) => keyOf(shift)));
    for (const shift of shared) {
      const startDayMs = wallDayOf(this.clock.wallOf(shift.startMs));
      const endDayMs = wallDayOf(this.clock.wallOf(shift.endMs - 1));
      for (const [sheet, { firstMs, lastMs }] of this.#days.people.get(shift.operator)?.sheets ?? []) {
        if (sheet === undefined || startDayMs < firstMs || endDayMs > lastMs || versions.has(keyOf(shift, sheet)))
          continue;
        this.problems.add(
          this.#placeOf(shift),
          `The sheet ${quoted(sheet)} also lists ${quoted(shift.operator)} around ${formatDay(startDayMs)}, without this shift. Hide the sheet that does not apply, or set roster.sheet in the config.`,
        );
        return;
      }
    }
  }
}
