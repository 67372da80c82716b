import { z } from 'zod';
import { ALARM_STATES } from '../models/alarm-state.js';
import type { FaultCode } from './faults.js';
import { count, name, type PayloadOf, prose, time } from './fields.js';
import { headerSchema, stampSchema } from './header.js';

export type PersonAlarm = 'fatigue' | 'short-sleep' | 'check-in' | 'hours';
export type AlarmType = PersonAlarm | 'severe-forecast' | 'voice' | 'hours-soon' | FaultCode;

/** The action log has them all. */
export const MOST_NOTES = 3;

const state = z.enum(ALARM_STATES);

export const alarmEventSchema = stampSchema
  .extend({
    id: z.string().describe('Names this change of state, so that a repeat can be told'),
    alarm: name.describe(
      'Names the alarm in commands. It is the type, then the operator, console or agent, as in fatigue/op-17',
    ),
    type: name.describe("What kind of alarm it is. A fault's type is its code"),
    severity: z.enum(['alarm', 'notice']).describe('alarm or notice'),
    priority: z.enum(['high', 'medium', 'low']).describe('high, medium or low'),
    operator: name.nullable().describe('Whom it concerns'),
    state: state.describe('The state it has entered'),
    stateCode: count.describe(ALARM_STATES.map((state, code) => `${code} ${state}`).join(', ')),
    previousState: state.describe('The state it has left'),
    condition: z.boolean().describe('Whether its condition holds. This is after its delays'),
    since: time.describe('When it last left normal'),
    shelvedUntil: time.nullable().describe('When its shelving ends'),
    message: prose.describe('What is wrong'),
    response: prose.describe('What the supervisor should do'),
    by: name.nullable().describe('Who acted, if a person did'),
    note: prose.nullable().describe('Their note'),
    acknowledgedBy: name.optional().describe('Who acknowledged it, for as long as it is acknowledged'),
    notes: z
      .array(z.object({ by: name.nullable().describe('Who wrote it'), note: prose.describe('The note') }))
      .max(MOST_NOTES)
      .optional()
      .describe(`The last ${MOST_NOTES} notes since it left normal, oldest first`),
  })
  .describe("One change of an alarm's state");

export const alarmListSchema = headerSchema
  .extend({
    alarms: z
      .array(alarmEventSchema)
      .describe(
        'The latest event of every alarm and notice that is not normal, as a JSON array. An hours alarm has its present figure',
      ),
  })
  .describe('The open alarms, for a subscriber that joins late');

/** Part of the estimate, for a SCADA that binds values or does its own alarming. */
export const alarmTagsSchema = z.object({
  alarmCount: count.describe('Alarms that stand. Shelved ones are not counted'),
  unacknowledgedCount: count.describe('Alarms that wait for an acknowledgement'),
  noticeCount: count.describe('Notices that stand. Suppressed ones are not counted'),
  fatigueCondition: z
    .boolean()
    .nullable()
    .describe('The plain condition of the fatigue alarm. Plain means with no delay or deadband'),
  shortSleepCondition: z.boolean().nullable().describe('The plain condition of the short-sleep alarm'),
  hoursCondition: z.boolean().nullable().describe('The plain condition of the hours alarm'),
  faultCondition: z.boolean().describe('The plain condition of the fault alarms'),
});

export type AlarmEvent = PayloadOf<typeof alarmEventSchema>;
export type AlarmList = PayloadOf<typeof alarmListSchema>;
export type AlarmTags = PayloadOf<typeof alarmTagsSchema>;
export type AlarmPriority = AlarmEvent['priority'];
