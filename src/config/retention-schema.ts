import { z } from 'zod';
import { durationMs } from '../files/fields.js';

const kept = (
  shortest: string,
  usual: string,
  what: string,
  longest = '1095d',
): z.ZodPrefault<z.ZodType<number, string>> => durationMs(shortest, longest).prefault(usual).describe(what);

export const retentionSchema = z
  .strictObject({
    checkIns: kept('2d', '90d', "Operators' answers and reaction tests."),
    history: kept('1d', '90d', 'Past estimates, for the board and its reports.'),
    duty: kept('14d', '190d', 'Sign-ins, observed duty and past shifts. Hours rules cannot look further back.'),
    shifts: kept(
      '14d',
      '400d',
      "Summaries of shifts, and supervisors' entries: absences, cover, deviations and so on.",
      '3653d',
    ),
    actionLog: kept('1d', '190d', 'Alarm events and commands.'),
    voice: kept('2d', '2d', 'Markers and embeddings of single windows of speech.'),
    voiceBaseline: kept('14d', '365d', "What was learned of a person's rested voice."),
  })
  .describe('How long personal data is kept. `shifts` can be up to 10 years, and the rest up to 3.');

/** In milliseconds. */
export type Retention = z.output<typeof retentionSchema>;
