import { InputError } from '../../errors.js';
import { type Interval, MS_PER_DAY } from '../time.js';
import { isTimezone } from '../zones.js';
import { SCHEDULE_MODEL_NAMES, type ScheduleModelName } from './catalogue.js';
import { CHRONOTYPES, DEFAULT_SLEEP_PROFILE, SLEEP_PROFILE_LIMITS, type SleepProfile } from './profile.js';

const LONGEST_RANGE_DAYS = 1830;
const LARGEST_DOSE_MG = 1000;

export interface ScheduleRequest {
  /** The IANA zone that the person lives in, until the first of `zoneChanges`. */
  readonly timezone: string;
  /** Arrivals in other zones. */
  readonly zoneChanges?: readonly { readonly timeMs: number; readonly timezone: string }[];
  /** In any order; they may overlap. */
  readonly duties: readonly Interval[];
  /** The duties known in advance, if not all were. Nobody naps or lies in for the others. */
  readonly foreseenDuties?: readonly Interval[];
  /** A row with equal start and end records a night without sleep. */
  readonly reportedSleep?: readonly Interval[];
  /** Planned naps, added to the other sleep. Any part during duty or the commute is dropped. */
  readonly extraSleep?: readonly Interval[];
  /** Times known to have been spent awake. Any other sleep in them is dropped. */
  readonly awake?: readonly Interval[];
  /** Only the `unified` model responds to it. */
  readonly caffeine?: readonly { readonly timeMs: number; readonly doseMg: number }[];
  readonly profile?: Partial<SleepProfile>;
  readonly model?: ScheduleModelName;
  readonly fromMs: number;
  readonly toMs: number;
}

function refuse(message: string): never {
  throw new InputError(message);
}

const runsForwards = ({ startMs, endMs }: Interval): boolean => Number.isFinite(endMs - startMs) && startMs <= endMs;

/** Refuses a request that would give a meaningless answer. */
export function checkRequest(request: ScheduleRequest): void {
  const { fromMs, toMs, model, zoneChanges = [], caffeine = [] } = request;
  if (!runsForwards({ startMs: fromMs, endMs: toMs })) refuse('A prediction must end at or after its start.');
  if (toMs - fromMs > LONGEST_RANGE_DAYS * MS_PER_DAY)
    refuse(`A prediction covers at most ${LONGEST_RANGE_DAYS} days. Ask for a shorter period.`);
  if (model !== undefined && !SCHEDULE_MODEL_NAMES.includes(model))
    refuse(`"${model}" is not a model. Use one of ${SCHEDULE_MODEL_NAMES.join(', ')}.`);
  for (const { timezone } of [request, ...zoneChanges]) {
    if (!isTimezone(timezone)) refuse(`"${timezone}" is not a time zone. Use an IANA name such as Asia/Tokyo.`);
  }
  for (const key of ['duties', 'foreseenDuties', 'reportedSleep', 'extraSleep', 'awake'] as const) {
    if (!(request[key] ?? []).every(runsForwards)) refuse(`Each of ${key} must end at or after its start.`);
  }
  if (![...zoneChanges, ...caffeine].every(({ timeMs }) => Number.isFinite(timeMs)))
    refuse('Each zone change and dose of caffeine needs a time.');
  if (!caffeine.every(({ doseMg }) => doseMg >= 0 && doseMg <= LARGEST_DOSE_MG))
    refuse(`A dose of caffeine must be from 0 to ${LARGEST_DOSE_MG} mg.`);
}

/** Fills in the defaults, and refuses values that no person has. */
export function completeProfile({
  commuteMinutes = DEFAULT_SLEEP_PROFILE.commuteMinutes,
  chronotype = DEFAULT_SLEEP_PROFILE.chronotype,
  sleepNeedHours = DEFAULT_SLEEP_PROFILE.sleepNeedHours,
  napsBeforeFirstNight,
}: Partial<SleepProfile> = {}): SleepProfile {
  const profile = { commuteMinutes, chronotype, sleepNeedHours, napsBeforeFirstNight };
  for (const key of ['commuteMinutes', 'sleepNeedHours'] as const) {
    const { min, max } = SLEEP_PROFILE_LIMITS[key];
    if (!(profile[key] >= min && profile[key] <= max))
      refuse(`${key} must be from ${min} to ${max}, not ${profile[key]}.`);
  }
  if (!CHRONOTYPES.includes(chronotype))
    refuse(`"${chronotype}" is not a chronotype. Use one of ${CHRONOTYPES.join(', ')}.`);
  return profile;
}
