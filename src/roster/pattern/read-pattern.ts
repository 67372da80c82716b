import type { RosterSettings } from '../../config/roster-schema.js';
import { InputError, ProblemsError } from '../../errors.js';
import { type Place, quoted } from '../../files/tables/problem-list.js';
import { absenceOf, type Duties, ShiftCodes } from '../../files/tables/shift-codes.js';
import { hoursOn } from '../../files/tables/shift-hours.js';
import { wallDayOf } from '../../files/tables/zone-clock.js';
import { byLine, YamlFile } from '../../files/yaml-file.js';
import { LONGEST_NAME } from '../../models/directory.js';
import { PersonMap } from '../../models/names.js';
import { type Interval, MS_PER_DAY } from '../../models/time.js';
import type { RosterDraft } from '../roster-draft.js';
import { type Pattern, patternSchema } from './pattern-schema.js';

const MAX_DAYS = 20 * 366;

/** What is worked on one day, and the line that says so. */
interface Assignment {
  readonly duties: Duties;
  readonly place: Place;
  readonly console?: string;
}

interface Override extends Assignment {
  readonly firstMs: number;
  readonly lastMs: number;
  readonly replaces: boolean;
}

interface Member {
  readonly operator: string;
  readonly console?: string;
  readonly overrides: Override[];
  readonly assignmentOn: (dayMs: number) => Assignment;
}

type PlaceOf = (...path: PropertyKey[]) => Place;

const codeRemedy = (code: string): string =>
  `Give its hours under codes, in the form "${code}: 06:00-18:00" or "${code}: off".`;

/** Codes of one letter may run together, also in groups: "DDNN ----". Longer ones stand apart. */
const cycleCodes = (cycle: string, codes: ShiftCodes): string[] =>
  cycle.split(/[\s,]+/).flatMap((word) => (codes.find(word) && !/^-+$/.test(word) ? [word] : [...word]));

function crewMembers(pattern: Pattern, codes: ShiftCodes, placeOf: PlaceOf, draft: RosterDraft): PersonMap<Member> {
  const members = new PersonMap<Member>();
  const crews = Object.entries(pattern.crews);
  for (const [index, [name, crew]] of crews.entries()) {
    const place = placeOf('crews', name);
    draft.problems.attempt(place, () => {
      const text = crew.cycle ?? pattern.cycle ?? pattern.pattern?.cycle;
      if (text === undefined)
        throw new InputError('There is no cycle. Give a pattern such as dupont, or a cycle such as DDNN----.');
      const usualOffset = crew.cycle !== undefined || index === 0 ? 0 : pattern.pattern?.crewOffsetsDays[index];
      const offsetDays = crew.offsetDays ?? usualOffset;
      if (offsetDays === undefined) {
        throw new InputError(
          `The crew ${quoted(name)} needs offsetDays: how many days after start it begins the cycle.`,
        );
      }
      const cyclePlace = crew.cycle ? place : placeOf(pattern.cycle ? 'cycle' : 'pattern');
      const cycle = cycleCodes(text, codes).map(
        (code) => draft.problems.attempt(cyclePlace, () => codes.get(code)) ?? [],
      );
      const assignmentOn = (dayMs: number): Assignment => {
        const duties = cycle.at(((dayMs - pattern.start) / MS_PER_DAY - offsetDays) % cycle.length) ?? [];
        return { duties, place };
      };
      for (const operator of crew.operators.map(draft.names.spell)) {
        if (members.has(operator))
          draft.problems.add(place, `${quoted(operator)} is listed twice. Keep each operator in one crew.`);
        draft.describe(operator, { crew: name.slice(0, LONGEST_NAME) || undefined });
        members.set(operator, { operator, console: crew.console, overrides: [], assignmentOn });
      }
    });
  }
  return members;
}

function attachOverrides(
  pattern: Pattern,
  members: PersonMap<Member>,
  codes: ShiftCodes,
  placeOf: PlaceOf,
  draft: RosterDraft,
): void {
  for (const [index, { operator, date, until = date, shift, add, console }] of pattern.overrides.entries()) {
    const place = placeOf('overrides', index);
    draft.problems.attempt(place, () => {
      const member = members.get(draft.names.spell(operator));
      if (!member)
        throw new InputError(
          `${quoted(operator)} is in no crew. Correct the id, or add a relief crew with cycle: "-".`,
        );
      const code = shift ?? add;
      if (code === undefined || (shift && add))
        throw new InputError('Give either shift, to replace the day, or add, to work more.');
      if (until < date) throw new InputError('until is before date. Correct one of them.');
      if (date < pattern.start || date > (pattern.until ?? Infinity)) {
        draft.warnings.add(place, "This override begins outside the roster's start and until, where it has no effect.");
      }
      member.overrides.push({
        firstMs: date,
        lastMs: until,
        replaces: add === undefined,
        duties: codes.get(code),
        place,
        console,
      });
    });
  }
}

/** Of several overrides that replace one day, the last in the file wins. */
function assignmentsOn(dayMs: number, { overrides, assignmentOn }: Member): Assignment[] {
  const today = overrides.filter(({ firstMs, lastMs }) => firstMs <= dayMs && dayMs <= lastMs);
  return [
    today.findLast(({ replaces }) => replaces) ?? assignmentOn(dayMs),
    ...today.filter(({ replaces }) => !replaces),
  ];
}

/** Expands a YAML file of a cycle, crews and overrides. One without `until` is expanded over `span`. */
export async function readPattern(settings: RosterSettings, span: Interval, draft: RosterDraft): Promise<void> {
  const yaml = await YamlFile.read(settings.file);
  const { value: pattern, problems } = yaml.validate(patternSchema);
  if (pattern === undefined) throw new ProblemsError(byLine(problems));
  const placeOf: PlaceOf = (...path) => ({ line: yaml.locate({ path, message: '' }).line });
  if (pattern.pattern && pattern.cycle) draft.problems.add(placeOf('cycle'), 'Give a pattern or a cycle, not both.');
  if ((pattern.until ?? Infinity) < pattern.start)
    draft.problems.add(placeOf('until'), 'until is before start. Correct one of them.');

  const codes = new ShiftCodes(codeRemedy, { ...pattern.codes, ...settings.codes });
  const members = crewMembers(pattern, codes, placeOf, draft);
  attachOverrides(pattern, members, codes, placeOf, draft);

  // Two days on either side take in every shift that overlaps the span, in any zone.
  const firstMs = pattern.until ? pattern.start : Math.max(pattern.start, wallDayOf(span.startMs) - 2 * MS_PER_DAY);
  const lastMs = pattern.until ?? span.endMs + 2 * MS_PER_DAY;
  if (lastMs - firstMs > MAX_DAYS * MS_PER_DAY) {
    draft.refuse(
      'The pattern would be expanded over more than the limit of 20 years. Leave out until, or ask for a shorter period.',
    );
  }
  for (const member of members.values()) {
    const { operator } = member;
    draft.listDays({}, operator, pattern.start, pattern.until ?? Infinity);
    for (let dayMs = firstMs; dayMs <= lastMs; dayMs += MS_PER_DAY) {
      for (const { duties, place, console = member.console } of assignmentsOn(dayMs, member)) {
        draft.problems.attempt(place, () => {
          if (absenceOf(duties)) draft.addAbsence(operator, absenceOf(duties), draft.wholeDays(dayMs));
          for (const hours of duties)
            draft.addShift(place, { operator, console, ...hoursOn(dayMs, hours, draft.generatingClock(place)) });
        });
      }
    }
  }
}
