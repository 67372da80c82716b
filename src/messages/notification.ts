import { z } from 'zod';
import { alarmEventSchema } from './alarm.js';
import { count, name, type PayloadOf, prose, time } from './fields.js';
import { version } from './header.js';

const { priority, state } = alarmEventSchema.shape;

const notifiedAlarmSchema = z.object({
  kind: z
    .enum(['fatigue', 'hours', 'fault'])
    .describe('fatigue, hours or fault. The short-sleep and check-in alarms are sent as fatigue'),
  priority,
  state: state.describe('Its state now'),
  console: name.describe('Where it stands now'),
  consoleName: name.describe("The console's display name, or else its id"),
  operator: name.nullable().describe('Whom it concerns'),
  operatorName: name.nullable().describe('Their display name, or else their id'),
  raised: time.describe('When it began to wait for an acknowledgement'),
  minutesAgo: count.describe('How long ago that was'),
  message: prose.describe('What is wrong, as far as may leave the site'),
});

const notificationSchema = z.object({
  schema: version,
  id: z.string().describe('The same in a repeat of this notification. It is also the Idempotency-Key header'),
  time: time.describe('When it was sent'),
  site: name.describe('The site'),
  agent: name.describe('The agent that sent it'),
  destination: name.describe('The id of its item in notify'),
  alarm: notifiedAlarmSchema.nullable().describe('The alarm. It is null in a trial'),
});

export const webhookSchema = z
  .object({
    text: z.string().describe('The notification in words. Characters that chat reads as markup are made full-width'),
    midwatch: notificationSchema.optional().describe('Only with format: json'),
  })
  .describe('The body that is posted to a webhook. With format: teams, the text is in an Adaptive Card instead');

export type Notification = PayloadOf<typeof notificationSchema>;
export type NotifiedAlarm = PayloadOf<typeof notifiedAlarmSchema>;
export type WebhookBody = PayloadOf<typeof webhookSchema>;
