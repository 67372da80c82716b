import { z } from 'zod';
import { checkInSchema } from './check-in.js';
import { entrySchema, MOST_SHARED_ENTRIES } from './entries.js';
import { interval, timeMs } from './record-times.js';
import { sharedDutySchema } from './shared-duty.js';

/** Of check-ins, and of spells of duty. The newest stay, and a full record fits one MQTT packet of 1 MB. */
export const MOST_ENTRIES = 1000;

const consent = z
  .object({
    given: z.boolean().describe('False is a withdrawal'),
    timeMs: timeMs.describe('When they chose'),
    withdrawnAtMs: timeMs
      .optional()
      .describe('A withdrawal before this consent, so that an agent which missed both still deletes what it learned'),
  })
  .nullable();

/** Unknown keys are dropped and not refused, so that a withdrawal from a newer version is still obeyed. */
export const recordSchema = z
  .object({
    operator: z.string().min(1).max(128).describe('The person'),
    voiceConsent: consent.describe('Their choice on voice analysis. Null until they have chosen on their own page'),
    cameraConsent: consent.default(null).describe('The same for the camera'),
    erasedAtMs: timeMs.nullable().describe('All that came before this is erased'),
    checkIns: z.array(checkInSchema).max(MOST_ENTRIES).describe(`The last ${MOST_ENTRIES}, oldest first`),
    observedDuty: z
      .array(interval)
      .max(MOST_ENTRIES)
      .describe('Duty outside the roster that one agent saw, for the others'),
    ...sharedDutySchema.shape,
    entries: z
      .array(entrySchema)
      .max(MOST_SHARED_ENTRIES)
      .default([])
      .describe(
        `The last ${MOST_SHARED_ENTRIES} changes of roster, deviations and mitigations that supervisors recorded`,
      ),
  })
  .describe('What every agent and board of a site must know about one person. It is retained, and not for a SCADA');
