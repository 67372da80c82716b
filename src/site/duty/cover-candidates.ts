import { sleepProfileOf } from '../../config/operator-profile.js';
import { byStart, cutTo, without } from '../../models/bands.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { ALL_TIME, type Interval, MS_PER_DAY, MS_PER_HOUR, mergeIntervals, overlaps } from '../../models/time.js';
import type { Person } from '../../roster/planning/person.js';
import type { RosterIndex } from '../../roster/roster-index.js';
import type { DutyParts } from './duty-parts.js';
import { type KnownDuty, PersonSchedule } from './person-schedule.js';
import { absencesElsewhere } from './shared-listing.js';
import { holds } from './sign-ins.js';
import { shiftsOf } from './site-roster.js';

/** The longest of the usual shifts, as an early guess would offer someone rest that they will not get. */
const ASSUMED_SHIFT_MS = 12 * MS_PER_HOUR;
const END_ASSUMED = 'at work now outside the roster, so their rest is assumed';

/** A person as cover is ranked: with every agent's roster, the duty that any has seen, and any that is still going on. */
export function candidateFor(
  parts: DutyParts,
  roster: RosterIndex,
  operator: string,
  shift: Interval,
  { nowMs, isAtConsole }: { readonly nowMs: number; readonly isAtConsole: boolean },
): Person {
  const { config, plan, signIns } = parts;
  const known = shiftsOf(parts, operator, ALL_TIME);
  const later =
    roster === plan.roster
      ? []
      : roster.shiftsOf(operator, ALL_TIME).filter((own) => !known.some((each) => overlaps(each, own)));
  const rostered = [...known, ...later];
  const atWork = isAtConsole || signIns.ofOperator(operator, nowMs).some((signIn) => holds(parts, signIn, nowMs));
  const duty = new PersonSchedule(operator, parts).duty(nowMs, { atWork });
  const ahead = cutTo(atWork ? dutyStillToCome(duty, rostered, nowMs) : [], { startMs: 0, endMs: shift.startMs });
  const unrostered = without(mergeIntervals([...duty.evidencedDuties, ...ahead]), rostered);
  const isRestAssumed = ahead.some(({ endMs }) => shift.startMs - endMs < MS_PER_DAY);
  return {
    operator,
    details: plan.directory.person(operator),
    duties: [...rostered, ...unrostered].sort(byStart),
    absences: [...roster.absencesOf(operator), ...absencesElsewhere(parts, operator)],
    reportedSleep: plan.sleepLog.get(operator),
    profile: sleepProfileOf(config, operator),
    roster: {
      covers: (id, timeMs) => roster.covers(id, timeMs),
      doubtAbout: (id, timeMs) => roster.doubtAbout(id, timeMs) ?? (isRestAssumed ? END_ASSUMED : undefined),
    },
  };
}

/** For someone at work now. Nothing, if the roster says when they finish or they are only handing over. */
function dutyStillToCome(
  { duties, shiftStartMs }: KnownDuty,
  rostered: readonly Interval[],
  nowMs: number,
): Interval[] {
  const endMs = duties.find((duty) => duty.endMs > nowMs)?.endMs ?? nowMs;
  const isRostered = rostered.some((duty) => overlaps(duty, { startMs: nowMs, endMs: nowMs + LONGEST_BREAK_MS }));
  if (isRostered || endMs - nowMs < MS_PER_HOUR) return [];
  return [{ startMs: shiftStartMs, endMs: Math.max(endMs, shiftStartMs + ASSUMED_SHIFT_MS) }];
}
