import { z } from 'zod';
import { ALARM_STATES, type AlarmState } from '../models/alarm-state.js';
import type { AlarmList, AlarmType } from './alarm.js';
import { CONSOLE_SCHEMAS } from './console.js';
import type { FaultCode } from './faults.js';

export type Datatype = 'Int32' | 'Int64' | 'Double' | 'Boolean' | 'String' | 'DateTime';

/** A SCADA cannot bind to a list, so Sparkplug also has one state for each type of alarm. */
const ALARM_GROUPS: Readonly<Record<Exclude<AlarmType, FaultCode> | 'feed' | 'other', string>> = {
  fatigue: 'the fatigue alarm',
  'short-sleep': 'the short-sleep alarm',
  'check-in': 'the check-in alarm',
  hours: 'the hours alarm',
  feed: 'the audio feed alarm',
  'severe-forecast': 'the notice of a severe forecast',
  voice: 'the voice notice',
  'hours-soon': 'the notice of a near hours limit',
  other: 'any other fault',
};

const BY_URGENCY: readonly AlarmState[] = [
  'unacknowledged',
  'returned-unacknowledged',
  'acknowledged',
  'active',
  'shelved',
  'suppressed',
];

/** The fields that are tags. A forecast's points and the crew are lists, so they are JSON only. */
const TAGGED = {
  estimate: CONSOLE_SCHEMAS.estimate,
  health: CONSOLE_SCHEMAS.health,
  forecast: CONSOLE_SCHEMAS.forecast.pick({ operator: true, peakKss: true, peakTime: true }),
  alarm: CONSOLE_SCHEMAS.alarm,
  alarms: CONSOLE_SCHEMAS.alarms.pick({ alarms: true }),
  reply: CONSOLE_SCHEMAS.reply,
};

/** What a supervisor's screen needs: who, how tired, how sure, why, what comes, what alarms, and whether it is live. */
export const SCREEN_METRICS: ReadonlySet<string> = new Set([
  'Estimate/validUntil',
  'Estimate/heartbeat',
  'Estimate/operator',
  'Estimate/quality',
  'Estimate/level',
  'Estimate/kss',
  'Estimate/minutesToHigh',
  'Estimate/reasons',
  'Estimate/alarmCount',
  'Estimate/unacknowledgedCount',
  'Command/acknowledgeAll',
]);

type TagKind = keyof typeof TAGGED;

export interface Tag {
  /** The last level of the JSON topic. */
  readonly kind: TagKind;
  /** Undefined for a tag that only Sparkplug has. */
  readonly key?: string;
  readonly metric: string;
  readonly type: Datatype;
  readonly description: string;
  readonly unit?: string | undefined;
  readonly read: (payload: object) => unknown;
}

function datatypeOf(field: z.core.$ZodType): Datatype {
  if (field instanceof z.ZodNullable) return datatypeOf(field.unwrap());
  if (field instanceof z.ZodBoolean) return 'Boolean';
  if (field instanceof z.ZodISODateTime) return 'DateTime';
  if (field instanceof z.ZodLiteral && Number.isInteger(field.value)) return 'Int32';
  if (!(field instanceof z.ZodNumber)) return 'String';
  if (field.format === 'int32') return 'Int32';
  return field.format === 'safeint' ? 'Int64' : 'Double';
}

const tagsOf = (kind: TagKind): Tag[] =>
  Object.entries<z.ZodType>(TAGGED[kind].shape).map(([key, field]) => ({
    kind,
    key,
    metric: `${kind.charAt(0).toUpperCase()}${kind.slice(1)}/${key}`,
    type: datatypeOf(field),
    description: field.description?.split('. ')[0] ?? '',
    unit: field.meta()?.unit as string | undefined,
    read: (payload) => Reflect.get(payload, key),
  }));

const ALARM_STATE_TAGS = Object.entries(ALARM_GROUPS).map(
  ([group, subject]): Tag => ({
    kind: 'alarms',
    metric: `Alarms/${group}`,
    type: 'Int32',
    description: `The most urgent state of ${subject}, coded as Alarm/stateCode`,
    read(payload): number {
      const alarms = (payload as AlarmList).alarms.filter(
        ({ type }) => (type in ALARM_GROUPS ? type : 'other') === group,
      );
      return ALARM_STATES.indexOf(
        BY_URGENCY.find((urgent) => alarms.some(({ state }) => state === urgent)) ?? 'normal',
      );
    },
  }),
);

/** Every value that a console publishes, by the kind of message that carries it. */
export const TAGS: ReadonlyMap<string, readonly Tag[]> = new Map(
  (Object.keys(TAGGED) as TagKind[]).map((kind) => [
    kind,
    [...tagsOf(kind), ...(kind === 'alarms' ? ALARM_STATE_TAGS : [])],
  ]),
);
