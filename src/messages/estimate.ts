import { z } from 'zod';
import { alarmTagsSchema } from './alarm.js';
import {
  amount,
  amountOrNull,
  count,
  kss,
  level,
  name,
  type PayloadOf,
  prose,
  quality,
  time,
  total,
} from './fields.js';
import { headerSchema } from './header.js';

const score = z.number().nullable();

export const estimateSchema = headerSchema
  .extend({
    id: z.string().describe('The same live and in history, so that a repeat can be told'),
    heartbeat: total.describe('Rises with every estimate. It begins anew at each start'),
    operator: name.nullable().describe('The most tired person on duty here'),
    quality: quality.describe(
      'good, uncertain or bad. It is uncertain with no roster, an expired one or under 48 h of it, doubt about who is on duty, an unreadable sleep log or a clock jump. It is bad with nobody on duty, or a clock that is not set',
    ),
    level: level.describe(
      'unknown, normal, elevated, high or severe. Normal needs good quality, and does not mean fit for duty. Predicted lapses, 26 h awake, a sleepy rating or short reported sleep can put it above the level of kss',
    ),
    levelCode: count.describe('1 normal, 2 elevated, 3 high, 4 severe; unknown is 0 in JSON and null in Sparkplug'),
    kss: kss.describe('Sleepiness from 1 (alert) to 9 (fighting sleep)'),
    kssLow: kss.describe('Lower end of the 80% interval'),
    kssHigh: kss.describe('Upper end of the 80% interval'),
    rosterKss: amountOrNull('KSS').describe(
      'Sleepiness from the planned roster alone. Null where the roster does not cover the person',
    ),
    scheduleKss: amountOrNull('KSS').describe('Sleepiness from the roster, observed duty and reported sleep'),
    sleepBasis: z.enum(['assumed', 'reported']).nullable().describe('Whether the last sleep is assumed or reported'),
    hoursAwake: amountOrNull('h').describe('Time since the last sleep'),
    lapses: score.describe('Predicted lapses in a 10-minute reaction test. Not every schedule model gives them'),
    sleepDebtHours: amountOrNull('h').describe('Sleep needed less sleep had, over seven days'),
    chanceKss7: score.describe('Chance of a rating of 7 or more, from 0 to 1'),
    inertia: amountOrNull('KSS').describe('Grogginess after waking; kss holds only a milder morning sleepiness'),
    minutesToHigh: amountOrNull('min').describe(
      'Time until the level is forecast to be high. It is 0 from high up, and null if predicted sleep comes first',
    ),
    minutesToHoursLimit: amountOrNull('min').describe(
      'Time until an hours limit is reached. That is by staying on, and 0 once one is passed',
    ),
    minutesSinceSpeech: amountOrNull('min').describe('Time since the operator was last heard'),
    voiceState: z
      .enum(['off', 'no-data', 'insufficient', 'learning', 'scoring', 'path-changed', 'failed'])
      .describe(
        'off, no-data, insufficient, learning, scoring, path-changed or failed. In turn: no consent, audio or known speaker; a dead feed; too little recent speech; no reference yet; voiceIndex is current; the audio sounds different; the encoder is down',
      ),
    voiceReference: z
      .enum(['shift', 'baseline'])
      .nullable()
      .describe('What the voice is compared with: shift or baseline'),
    voiceWindows: count.describe('Speech windows accepted this shift'),
    voiceRejectedWindows: count.describe("Speech windows dropped this shift as someone else's"),
    voiceSpeakerCheck: z
      .enum(['off', 'coarse', 'full'])
      .describe('off, coarse (a similar voice can pass) or full (a speaker encoder)'),
    voiceIndex: amountOrNull('SD').describe('How far the voice has moved the sleepy way'),
    voiceDrift: score.describe('Cosine distance from the reference voice; not a measure of fatigue'),
    voiceAdjustment: amount('KSS').describe('What the voice adds to kss; not validated. From 0 to 1'),
    checkInAdjustment: amount('KSS').describe('What check-ins add to kss'),
    learnedAdjustment: amount('KSS').describe(
      'How far above scheduleKss a voice model that passed its test puts kss. From 0 to 2',
    ),
    reactionSpeedPercent: amountOrNull('%').describe('Reaction speed predicted from the voice, against the usual'),
    vocalFatigue: score.describe('Tiredness of the voice itself, from 0 to 1. It does not move kss'),
    voiceModelScore: score.describe('The output of the model named in modelFile, proven or not'),
    people: count.describe('People on duty here'),
    upset: z.boolean().describe('An upset has been declared'),
    reasons: prose.describe('Why, in words. They are for people, not for parsing'),
    ...alarmTagsSchema.shape,
  })
  .describe('How sleepy the person at a console probably is, on the Karolinska Sleepiness Scale (KSS)');

export const crewMemberSchema = estimateSchema
  .pick({
    quality: true,
    level: true,
    levelCode: true,
    kss: true,
    kssLow: true,
    kssHigh: true,
    rosterKss: true,
    scheduleKss: true,
    checkInAdjustment: true,
    minutesToHigh: true,
    reasons: true,
  })
  .extend({
    operator: name.nullable().describe('The person'),
    shiftEnd: time.nullable().describe('When their shift ends, by the roster. Null in overtime, or with no roster'),
  });

export const crewSchema = headerSchema
  .extend({ people: z.array(crewMemberSchema).describe('The most tired first, with fields as in the estimate') })
  .describe('Each person at a shared console');

export type Estimate = PayloadOf<typeof estimateSchema>;
export type Crew = PayloadOf<typeof crewSchema>;
export type VoiceState = Estimate['voiceState'];
