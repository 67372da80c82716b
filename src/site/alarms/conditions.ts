import type { AlarmSettings } from '../../config/alarm-schema.js';
import { formatLocal } from '../../files/time-text.js';
import type { AlarmType } from '../../messages/alarm.js';
import type { Fault } from '../../messages/faults.js';
import { isUnplannedFatigue, isVoiceChanged } from '../../models/alarm-conditions.js';
import { awakeKss, worstKss } from '../../models/levels.js';
import { isAlarmingSleep, isShortOfPlan } from '../../models/schedule/short-sleep.js';
import { contains, type Interval, MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { DutyParts } from '../duty/duty-parts.js';
import type { Assessment } from '../people/person.js';

const SCAN_STEP_MS = 15 * MS_PER_MINUTE;
/** A prediction can be read this far back. */
const LOOK_BACK_MS = 23 * MS_PER_HOUR;

export interface Condition {
  readonly type: AlarmType;
  /** The operator, console or agent that it is about. */
  readonly subject: string;
  readonly operator: string | null;
  /** `isOpen` applies the deadband. Undefined is unknown. */
  holds(isOpen: boolean): boolean | undefined;
  readonly message: string;
  /** When its latest cause came. A later one is announced even if the alarm is acknowledged or shelved. */
  readonly causeMs?: number;
  /** Its message follows a growing figure or a time to come. Any other stays as it was raised. */
  readonly isReworded?: boolean;
}

const about = (operator: string, type: AlarmType, holds: Condition['holds'], message: string): Condition => ({
  type,
  subject: operator,
  operator,
  holds,
  message,
});

export const faultCondition = ({ code, message }: Fault, subject: string): Condition => ({
  type: code,
  subject,
  operator: null,
  holds: () => true,
  message,
});

/** What may need a response for one person on duty. */
export function personConditions(assessment: Assessment, settings: AlarmSettings): Condition[] {
  const { operator, alarmKss, rosterKss, hoursUnrested, heldVoice, hours } = assessment;
  const kss = Math.max(alarmKss, awakeKss(hoursUnrested));
  const awake = kss > alarmKss ? ` About ${Math.floor(hoursUnrested)} h awake counts as ${kss}.` : '';
  const planned =
    rosterKss === null ? 'with no roster to compare' : `where the roster predicts ${rosterKss.toFixed(1)}`;
  const exceeded = hours?.exceeded.find(({ deviation }) => !deviation);
  return [
    about(
      operator,
      'fatigue',
      (isOpen) => isUnplannedFatigue({ alarmKss: kss, rosterKss }, settings, isOpen),
      `Estimated sleepiness is ${alarmKss.toFixed(1)}, ${planned}.${awake}`,
    ),
    about(operator, 'short-sleep', () => hasShortSleep(assessment), 'The sleep log shows too little sleep.'),
    checkInCondition(assessment),
    { ...about(operator, 'hours', () => hours && exceeded !== undefined, exceeded?.message ?? ''), isReworded: true },
    about(
      operator,
      'voice',
      (isOpen) => isVoiceChanged(heldVoice?.adjustment ?? 0, isOpen),
      'Speech has changed in the way that tired speech does.',
    ),
  ];
}

/** Its words do not repeat the answer, or say which question it was. */
export function checkInCondition(assessment: Assessment, { withSleep = true } = {}): Condition {
  const { operator, checkIns, timeMs } = assessment;
  const standing = checkIns.concerns
    .filter((concern) => concern.alarms && contains(concern, timeMs))
    // The sleep log's own alarm has said it already.
    .filter(({ kind }) => kind !== 'sleep' || (withSleep && !hasShortSleep(assessment)));
  const mistakes = standing.filter(({ kind }) => kind === 'mistake').length;
  const message =
    mistakes > 0 && mistakes === standing.length
      ? 'The operator has marked a check-in as a mistake. Confirm that with them.'
      : `A check-in calls for a word with the operator.${mistakes > 0 ? ' Another is marked as a mistake.' : ''}`;
  return {
    ...about(operator, 'check-in', () => standing.length > 0, message),
    causeMs: Math.max(0, ...standing.map(({ startMs }) => startMs)),
  };
}

/** Also tested at the start of the shift, so that the alarm does not clear as the short night slides out of the 24 h. */
function hasShortSleep({ outlook: { planned, worked, shiftStartMs }, timeMs }: Assessment): boolean {
  return [Math.max(shiftStartMs, timeMs - LOOK_BACK_MS), timeMs].some((atMs) => {
    const { sleepBasis, sleepLast24Hours, reportedBeforeDutyHours } = worked.at(atMs);
    if (isAlarmingSleep(reportedBeforeDutyHours ?? Infinity)) return true;
    return (
      sleepBasis === 'reported' && isShortOfPlan(sleepLast24Hours, planned.at(atMs).sleepLast24Hours - sleepLast24Hours)
    );
  });
}

/** Notices of what is coming for one person in `duty`, which is under way or soon to start. */
export function lookAheadConditions(
  assessment: Assessment,
  duty: Interval,
  { config, plan }: Pick<DutyParts, 'config' | 'plan'>,
): Condition[] {
  const { operator, timeMs, hours, outlook } = assessment;
  const clock = (atMs: number): string => formatLocal(atMs, config.site.timezone, 'ccc HH:mm');
  const conditions: Condition[] = [];
  const foretell = (type: AlarmType, atMs: number, message: string): void =>
    void conditions.push({ ...about(operator, type, () => true, message), isReworded: atMs > timeMs });

  const after = (atMs: number): number => (Math.floor(atMs / SCAN_STEP_MS) + 1) * SCAN_STEP_MS;
  // The duty's own start and end are tried too, as they need not lie on a step.
  for (let stepMs = Math.max(timeMs, duty.startMs); stepMs <= after(duty.endMs - 1); stepMs = after(stepMs)) {
    const atMs = Math.min(stepMs, duty.endMs);
    const { alarmKss, lapsesKss, hoursUnrested } = assessment.project(atMs);
    if (worstKss({ kss: alarmKss, lapsesKss, hoursUnrested }) < config.levels.severe) continue;
    foretell('severe-forecast', atMs, `Severe sleepiness is predicted on duty from ${clock(atMs)}.`);
    break;
  }

  // A shift that ends on time just short of a limit is normal, so staying on only matters once it has begun.
  const limits = [...(hours?.planned ?? []), ...(outlook.beyondRoster && hours?.ifStaying ? [hours.ifStaying] : [])];
  const soon = limits.find(({ atMs, deviation }) => !deviation && atMs - timeMs <= (plan.hours?.warnBeforeMs ?? 0));
  if (soon) foretell('hours-soon', soon.atMs, `From ${clock(soon.atMs)}: ${soon.message}`);
  return conditions;
}
