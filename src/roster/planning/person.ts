import { InputError } from '../../errors.js';
import type { Directory, PersonDetails } from '../../models/directory.js';
import type { LevelThresholds } from '../../models/levels.js';
import { byName } from '../../models/names.js';
import {
  predictSchedule,
  type ScheduleModelName,
  type SchedulePoint,
  type SchedulePrediction,
  type ScheduleRequest,
  type SleepProfile,
} from '../../models/schedule/predict.js';
import { ALL_TIME, type Interval, MS_PER_HOUR } from '../../models/time.js';
import { directoryOf } from '../directory-of.js';
import type { HoursPolicy } from '../hours-rules/policy.js';
import type { LoggedDose } from '../read-caffeine-log.js';
import type { Absence, Roster, Shift } from '../roster.js';
import { RosterIndex } from '../roster-index.js';

export type Duty = Omit<Shift, 'operator'>;

/** How a site judges its people. */
export interface Method {
  readonly timezone: string;
  readonly model: ScheduleModelName;
  readonly levels: LevelThresholds;
  readonly hours?: Pick<HoursPolicy, 'rules' | 'optionsFor'>;
}

/** All that is known of one person. */
export interface Person {
  readonly operator: string;
  readonly details?: PersonDetails;
  /** In order of start. */
  readonly duties: readonly Duty[];
  readonly absences?: readonly Omit<Absence, 'operator'>[];
  readonly reportedSleep?: readonly Interval[];
  readonly caffeine?: readonly LoggedDose[];
  readonly profile?: Partial<SleepProfile>;
  /** Says when `duties` is the whole story. Without it only reported sleep can be trusted. */
  readonly roster?: Pick<RosterIndex, 'covers' | 'doubtAbout' | 'roster'>;
}

export interface Records {
  readonly roster?: Roster;
  readonly sleepLog?: ReadonlyMap<string, readonly Interval[]>;
  readonly caffeineLog?: ReadonlyMap<string, readonly LoggedDose[]>;
  /** People to include whether or not a record names them. */
  readonly operators?: readonly string[];
  /** The default is what the roster says. */
  readonly directory?: Directory;
  profileOf?(operator: string): Partial<SleepProfile>;
}

const LONGEST_DUTY_HOURS = 48;

export const nameOf = ({ operator, details }: Pick<Person, 'operator' | 'details'>): string =>
  details?.name ?? operator;

/** For lists, where two people may share a name and the id is what a flag takes. */
export const nameAndIdOf = (person: Pick<Person, 'operator' | 'details'>): string =>
  nameOf(person) === person.operator ? person.operator : `${nameOf(person)} (${person.operator})`;

/** Everyone in the roster or the sleep log, in order of name. */
export function peopleOf(records: Records): Person[] {
  const { roster, sleepLog, caffeineLog, operators = [], profileOf, directory = directoryOf({}, roster) } = records;
  const index = roster && new RosterIndex(roster);
  const names = new Set([...(roster?.operators ?? []), ...(sleepLog?.keys() ?? []), ...operators]);
  return [...names].sort(byName).map((operator) => ({
    operator,
    details: directory.person(operator),
    duties: index?.shiftsOf(operator, ALL_TIME) ?? [],
    absences: index?.absencesOf(operator),
    reportedSleep: sleepLog?.get(operator),
    caffeine: caffeineLog?.get(operator),
    profile: profileOf?.(operator),
    roster: index,
  }));
}

export function checkDuty({ startMs, endMs }: Interval): void {
  if (endMs > startMs && endMs - startMs <= LONGEST_DUTY_HOURS * MS_PER_HOUR) return;
  throw new InputError(`A duty must end after it starts, and within ${LONGEST_DUTY_HOURS} h. Check its two times.`);
}

export const withDuty = (person: Person, duty: Duty): Person => ({
  ...person,
  duties: [...person.duties, duty].sort((a, b) => a.startMs - b.startMs),
});

/** A roster does not say when someone travels, so they arrive as the duty starts, with no time to adapt. */
export function zoneChangesOf(duties: readonly Duty[], siteTimezone: string): ScheduleRequest['zoneChanges'] {
  const zoneOf = (duty?: Duty): string => duty?.timezone ?? siteTimezone;
  return duties
    .filter((duty, index) => zoneOf(duty) !== zoneOf(duties[index - 1]))
    .map((duty) => ({ timeMs: duty.startMs, timezone: zoneOf(duty) }));
}

export const predictFor = (
  { duties, reportedSleep, caffeine, profile }: Person,
  { timezone, model }: Method,
  { startMs, endMs }: Interval,
  extraSleep?: readonly Interval[],
): SchedulePrediction =>
  predictSchedule({
    timezone,
    zoneChanges: zoneChangesOf(duties, timezone),
    duties,
    reportedSleep,
    extraSleep,
    caffeine,
    profile,
    model,
    fromMs: startMs,
    toMs: endMs,
  });

/** Why the prediction at `timeMs` cannot be trusted, if there is a reason. */
export function doubtAt({ operator, roster }: Person, timeMs: number, point: SchedulePoint): string | undefined {
  if (roster) return roster.doubtAbout(operator, timeMs);
  return point.sleepBasis === 'reported' ? undefined : 'no roster, and no sleep reported';
}

/** Why the roster cannot be trusted for some of `period`. Its doubts all lie at its two ends. */
export function rosterDoubts({ operator, roster }: Person, { startMs, endMs }: Interval): string[] {
  const doubts = [startMs, endMs - 1].map((timeMs) => (roster ? roster.doubtAbout(operator, timeMs) : 'no roster'));
  return [...new Set(doubts.filter((doubt) => doubt !== undefined))];
}
