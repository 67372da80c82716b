import { z } from 'zod';
import { calendarDay, displayName, durationMs, parsedText, topicId } from '../files/fields.js';
import { formatDay } from '../files/tables/zone-clock.js';
import { parseTimezone } from '../files/time-text.js';
import { MOST_QUALIFICATIONS } from '../models/directory.js';
import { DEFAULT_SCHEDULE_MODEL, SCHEDULE_MODEL_NAMES } from '../models/schedule/catalogue.js';
import { CHRONOTYPES } from '../models/schedule/profile.js';
import { alarmsSchema, commandsSchema } from './alarm-schema.js';
import { audioSchema, radioIds } from './audio-schema.js';
import { cameraSchema } from './camera-schema.js';
import { encoderSchema } from './encoder-schema.js';
import { hoursSettingsSchema } from './hours-schema.js';
import { learningSchema, modelFileSchema } from './learning-schema.js';
import { legalHoldsSchema } from './legal-hold-schema.js';
import { metricsSchema } from './metrics-schema.js';
import { embeddedBrokerSchema, mqttSchema, outboxSchema } from './mqtt-schema.js';
import { notifySchema } from './notify-schema.js';
import { retentionSchema } from './retention-schema.js';
import { logSettingsSchema, rosterSettingsSchema } from './roster-schema.js';
import { staffedSchema } from './staffed-schema.js';
import { voiceSchema } from './voice-schema.js';
import { webSchema } from './web-schema.js';

const operatorId = z.string().trim().min(1).max(128);
const kss = z.number().min(1).max(9);

const siteSchema = z
  .strictObject({
    id: topicId.describe('Names the site in every topic, such as plant.'),
    timezone: parsedText(parseTimezone).describe('The IANA time zone of the site, such as America/Chicago.'),
  })
  .describe('For example { id: plant, timezone: America/Chicago }.');

const habits = {
  commute: durationMs('0m', '4h').optional().describe('One way, door to desk. The default is 30m.'),
  chronotype: z.enum(CHRONOTYPES).optional().describe('When they naturally sleep. The default is intermediate.'),
  sleepNeed: durationMs('4h', '12h').optional().describe('Each day. The default is 8h.'),
  napsBeforeFirstNight: z
    .boolean()
    .optional()
    .describe('A nap before a run of nights. By default, the mix of people who do and do not.'),
};

const operatorSchema = z.strictObject({
  id: operatorId.describe('It is published, so prefer a pseudonym such as op-17.'),
  name: displayName.optional().describe('What pages and reports call them. SCADA topics keep the id.'),
  aliases: z
    .array(operatorId)
    .max(20)
    .default([])
    .describe('Other ids of this person, in rosters, logs, accounts, commands and what is stored.'),
  crew: displayName.optional().describe('Their crew, such as A.'),
  consoles: z
    .array(displayName)
    .max(MOST_QUALIFICATIONS)
    .optional()
    .describe('The consoles that they are qualified for. Left out, they may be offered as cover for any.'),
  until: calendarDay
    .transform(formatDay)
    .optional()
    .describe('Their last day at the site, such as 2027-06-30. They are not offered as cover after it.'),
  radioIds: radioIds.describe("The ids of this person's own radios, as a recorder's side files give them."),
  voice: z.boolean().default(false).describe('True once this person has agreed to voice analysis.'),
  ...habits,
});

const consoleSchema = z.strictObject({
  id: topicId.describe('Names the console in its topics, such as desk-1.'),
  name: displayName.optional().describe('What pages and reports call it, such as Delayed coker 1.'),
  area: displayName.optional().describe('The part of the site that it belongs to, such as North.'),
  operator: operatorId.optional().describe('Who uses this console. Leave it out to take that from the roster.'),
  staffed: staffedSchema.optional(),
  audio: audioSchema.optional(),
  modelFile: modelFileSchema.describe('A model from "midwatch train", to score this console with.'),
});

export const levelsSchema = z
  .strictObject({
    elevated: kss.default(6).describe('The start of elevated.'),
    high: kss.default(7).describe('The start of high.'),
    severe: kss.default(8).describe('The start of severe.'),
    hysteresis: z.number().min(0).max(1).default(0.3).describe('A level is left this far below where it starts.'),
  })
  .describe('Where each level starts on the Karolinska Sleepiness Scale. Predicted lapses are put on it too.');

export const configSchema = z.strictObject({
  site: siteSchema,
  agentId: topicId.optional().describe("Unique within the site. The default is the first console's id."),
  stateDir: z
    .string()
    .min(1)
    .optional()
    .describe("Where the database goes. The default is systemd's StateDirectory, or ./state."),
  withdrawalsDir: z
    .string()
    .min(1)
    .optional()
    .describe('Keeps withdrawals and erasures safe from a restore. The default is stateDir with -withdrawals added.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).default('info').describe('The log is JSON lines, on stderr.'),
  mqtt: mqttSchema.optional(),
  embeddedBroker: embeddedBrokerSchema.prefault({}),
  outbox: outboxSchema.prefault({}),
  web: webSchema.optional(),
  metrics: metricsSchema.optional(),
  roster: rosterSettingsSchema.optional(),
  sleepLog: logSettingsSchema.optional().describe('Reported sleep, which overrides predicted sleep.'),
  schedule: z
    .strictObject({
      model: z.enum(SCHEDULE_MODEL_NAMES).default(DEFAULT_SCHEDULE_MODEL).describe('What predicts sleepiness.'),
      ...habits,
    })
    .prefault({})
    .describe('The schedule model, and the habits assumed for operators who have none of their own.'),
  operators: z
    .array(operatorSchema)
    .max(5000)
    .default([])
    .describe("People's details. Voice is analysed only for those listed so."),
  consoles: z.array(consoleSchema).min(1).max(1000).describe('One item for each position, such as "- id: desk-1".'),
  hours: hoursSettingsSchema.optional(),
  levels: levelsSchema.prefault({}),
  alarms: alarmsSchema.prefault({}),
  notify: notifySchema,
  commands: commandsSchema.prefault({}),
  retention: retentionSchema.prefault({}),
  legalHolds: legalHoldsSchema,
  checkIns: z
    .strictObject({ personalise: z.boolean().default(true).describe('Learn how each person uses the rating scale.') })
    .prefault({})
    .describe("Operators' own ratings."),
  duty: z
    .strictObject({
      lapseAfter: durationMs('10m', '4h')
        .prefault('1h')
        .describe('Outside rostered hours, a person stays on duty for this long after their last speech.'),
      signInLapsesAfter: durationMs('1h', '24h')
        .prefault('16h')
        .describe('A sign-in is taken as forgotten after this long, unless speech goes on.'),
    })
    .prefault({})
    .describe('How long speech and a sign-in keep a person on duty.'),
  voice: voiceSchema.prefault({}),
  encoder: encoderSchema.prefault({}),
  learning: learningSchema.prefault({}),
  camera: cameraSchema.optional(),
});

type Settings = z.output<typeof configSchema>;

/** The checked config, with absolute paths. */
export type Config = Readonly<Settings & { agentId: string; stateDir: string; folder: string }>;
export type ConsoleSettings = Settings['consoles'][number];

export const configJsonSchema = (): object => z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
