import { z } from 'zod';
import { crewMemberSchema, estimateSchema } from './estimate.js';
import { kss, level, name, type PayloadOf, prose, quality, time } from './fields.js';
import { headerSchema } from './header.js';

export const forecastLimitSchema = z.object({
  status: z
    .enum(['exceeded', 'planned', 'if-staying'])
    .describe('The roster as it stands passes a planned limit, and only staying on passes an if-staying one'),
  rule: name.describe("The rule's id"),
  time: time.describe('When the limit is passed'),
  deviation: z.boolean().describe('An approved exception covers it'),
  message: prose.describe('The limit, in words'),
});

export const forecastPointSchema = z.object({
  time: time.describe('The moment forecast'),
  awake: z.boolean().describe('False during predicted sleep'),
  onDuty: z.boolean().describe('Whether they are at work then'),
  level: level.describe('As in the estimate'),
  kss: kss.describe('Sleepiness. Null during predicted sleep'),
  kssLow: estimateSchema.shape.kssLow,
  kssHigh: estimateSchema.shape.kssHigh,
});

export const forecastSchema = headerSchema
  .extend({
    operator: name.nullable().describe('Whose forecast it is'),
    quality: quality.describe('As in the estimate'),
    model: z.string().describe('The schedule model'),
    dueTime: time.nullable().describe('When the roster next puts them at this console, while it is empty'),
    shiftEnd: crewMemberSchema.shape.shiftEnd,
    peakKss: kss.describe('The highest sleepiness among the points on duty'),
    peakTime: time.nullable().describe('When that is'),
    hoursLimits: z
      .array(forecastLimitSchema)
      .nullable()
      .describe('Limits on hours. Null with no rules, or no roster that covers the person'),
    hoursRulesShortOfHistory: z
      .array(name)
      .describe('Rules that look further back than the roster goes, and so may miss an excess'),
    points: z.array(forecastPointSchema).describe('Now, then each half hour. A shift may start or end between two'),
  })
  .describe('The next 24 h of the person at a console or, at an empty one, of whoever is next due');

export type Forecast = PayloadOf<typeof forecastSchema>;
export type ForecastLimit = PayloadOf<typeof forecastLimitSchema>;
export type ForecastPoint = PayloadOf<typeof forecastPointSchema>;
