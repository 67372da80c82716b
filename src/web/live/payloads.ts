import { z } from 'zod';
import { alarmEventSchema } from '../../messages/alarm.js';
import { commandReplySchema } from '../../messages/command.js';
import { crewMemberSchema, estimateSchema } from '../../messages/estimate.js';
import { name } from '../../messages/fields.js';
import { forecastLimitSchema, forecastPointSchema, forecastSchema } from '../../messages/forecast.js';
import { headerSchema } from '../../messages/header.js';
import { agentStatusSchema, healthSchema } from '../../messages/health.js';

// The board reads only the fields that it uses, and takes any word where a newer agent may have more of them.
// Anyone with the right to publish may have sent a message, so every list is bounded.

/** Several times a forecast, which is the largest message. */
export const MAX_PAYLOAD_BYTES = 256 * 1024;

const header = headerSchema.omit({ console: true });
const person = crewMemberSchema.omit({ levelCode: true }).partial({ shiftEnd: true });
const point = forecastPointSchema.transform((point) => Object.assign(point, { timeMs: Date.parse(point.time) }));
const alarm = alarmEventSchema.pick({
  alarm: true,
  type: true,
  severity: true,
  priority: true,
  operator: true,
  state: true,
  condition: true,
  since: true,
  shelvedUntil: true,
  message: true,
  response: true,
  by: true,
  note: true,
  acknowledgedBy: true,
  notes: true,
});

export const PAYLOADS = {
  estimate: estimateSchema
    .pick({
      voiceAdjustment: true,
      learnedAdjustment: true,
      hoursAwake: true,
      minutesToHoursLimit: true,
      people: true,
      upset: true,
      alarmCount: true,
    })
    .extend({ ...header.shape, ...person.shape, voiceState: name, sleepBasis: name.nullable() }),
  forecast: forecastSchema.pick({ operator: true, quality: true }).extend({
    ...header.shape,
    hoursLimits: z
      .array(forecastLimitSchema.extend({ status: name }))
      .max(100)
      .nullable(),
    hoursRulesShortOfHistory: forecastSchema.shape.hoursRulesShortOfHistory.max(100),
    ...forecastSchema.pick({ dueTime: true, shiftEnd: true }).partial().shape,
    points: z.array(point).max(100),
  }),
  health: healthSchema.pick({ agent: true, faults: true, detail: true }).extend(header.shape),
  crew: header.extend({ people: z.array(person).max(100) }),
  alarms: header.extend({ alarms: z.array(alarm).max(200) }),
};

export const statusPayload = agentStatusSchema
  .pick({ state: true, consoleDetails: true })
  .extend({ consoles: agentStatusSchema.shape.consoles.max(5000) });
export const replyPayload = commandReplySchema.pick({ id: true, accepted: true, reason: true });

export type Payloads = { [Kind in keyof typeof PAYLOADS]: z.output<(typeof PAYLOADS)[Kind]> };
