import { without } from '../../models/bands.js';
import { evidencedDuties } from '../../models/duty.js';
import { isSamePerson } from '../../models/names.js';
import { contains, type Interval, MS_PER_HOUR, mergeIntervals, overlaps } from '../../models/time.js';
import type { Shift } from '../../roster/roster.js';
import { instant } from '../../roster/roster-index.js';
import { isMove, type PersonSignIn } from '../../store/sign-in-log.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { observedDuty } from '../duty/person-schedule.js';
import { placeOf } from '../duty/placement.js';
import { filedElsewhere, shiftsIn, shiftsOf } from '../duty/site-roster.js';
import { EARLY_ARRIVAL_MS } from '../duty/staffing.js';

export interface WorkedDuty {
  /** The roster with its changes. */
  readonly rostered: readonly Shift[];
  /** Signed in or heard. */
  readonly observed: readonly Interval[];
  /** With what is still rostered after now. */
  readonly worked: readonly Interval[];
}

/** As the roster files have it, before any supervisor's change. One that several files have comes from each. */
export const plannedShifts = (parts: DutyParts, operator: string, span: Interval): Shift[] => [
  ...parts.plan.filed.shiftsOf(operator, span),
  ...filedElsewhere(parts, operator)
    .flatMap((roster) => shiftsIn(roster, operator))
    .filter((shift) => overlaps(shift, span)),
];

/** The duty that hours limits count live, less the rostered time that a sign-in or sign-out shows was not worked. */
export function workedDuty(parts: DutyParts, operator: string, span: Interval, nowMs: number): WorkedDuty {
  const rostered = shiftsOf(parts, operator, span);
  const observed = mergeIntervals(observedDuty(parts, operator, nowMs));
  const signInsAt = takeOvers(parts, nowMs);
  const ownSignIns = parts.signIns.ofOperator(operator, nowMs);
  const stayed: Interval[] = [];
  for (const shift of rostered) {
    const away = afterLeaving(parts, shift, ownSignIns).concat(coveredByAnother(parts, shift, signInsAt));
    if (away.length === 0) stayed.push(shift);
    else stayed.push(...without([shift], away));
  }
  return {
    rostered,
    observed,
    worked: mergeIntervals(evidencedDuties(stayed, observed)).filter(({ startMs, endMs }) => endMs > startMs),
  };
}

/** From a sign-out that no sign-in followed. Being relieved is a sign-out too. */
function afterLeaving({ config }: DutyParts, shift: Shift, signIns: readonly PersonSignIn[]): Interval[] {
  const last = signIns.findLast(({ startMs }) => startMs < shift.endMs);
  if (!last?.signedOut || last.endMs === null || !contains(shift, last.endMs)) return [];
  const isSecondConsole =
    (last.console !== (shift.console ?? last.console) && !isMove(last)) ||
    config.consoles.filter(({ operator }) => operator === shift.operator).length > 1;
  return isSecondConsole ? [] : [{ startMs: last.endMs, endMs: shift.endMs }];
}

/** Someone who was not due took the console just before the shift, so its owner was never on duty there. */
function coveredByAnother(parts: DutyParts, shift: Shift, signInsAt: (console: string) => PersonSignIn[]): Interval[] {
  const console = placeOf(parts, shift);
  if (console === undefined) return [];
  return signInsAt(console)
    .filter(({ startMs }) => shift.startMs - EARLY_ARRIVAL_MS <= startMs && startMs <= shift.startMs)
    .filter(
      ({ operator, startMs }) =>
        !isSamePerson(operator, shift.operator) &&
        shiftsOf(parts, operator, instant(startMs)).length === 0 &&
        !shiftsOf(parts, operator, instant(shift.startMs)).some((own) => placeOf(parts, own) === console),
    )
    .map(({ startMs, endMs }) => ({
      startMs,
      // Cover that ends with the hand-over leaves no minutes for the owner to have worked.
      endMs: endMs === null || endMs > shift.endMs - MS_PER_HOUR ? shift.endMs : endMs,
    }));
}

/** The sign-ins that took over each console, looked up once. */
function takeOvers({ signIns }: DutyParts, nowMs: number): (console: string) => PersonSignIn[] {
  const found = new Map<string, PersonSignIn[]>();
  return (console) => {
    const here =
      found.get(console) ??
      signIns
        .peopleAt(console)
        .flatMap((operator) => signIns.ofOperator(operator, nowMs))
        .filter((signIn) => signIn.console === console && isMove(signIn));
    found.set(console, here);
    return here;
  };
}
