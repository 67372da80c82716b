import { z } from 'zod';
import { amount, amountOrNull, count, name, type PayloadOf, prose, total } from './fields.js';
import { headerSchema, version } from './header.js';

const deliveryCountsSchema = z.object({
  brokerOutages: total.describe('Outages of the JSON connection since the agent started'),
  outboxEstimates: total.describe('Estimates that the broker has not confirmed yet'),
  outboxAlarms: total.describe('Alarm events that the broker has not confirmed yet'),
  droppedEstimates: total.describe('Estimates lost to a full outbox or disk'),
});

export const healthSchema = headerSchema
  .extend({
    agent: name.describe('The agent that serves this console'),
    status: z.enum(['ok', 'fault']).describe('ok or fault'),
    faultCount: count.describe('Faults that stand'),
    faults: prose.describe('Their codes, with commas between'),
    detail: prose.describe('Their causes and remedies'),
    audio: z
      .enum(['none', 'no-data', 'idle', 'silent', 'clipping', 'ok'])
      .describe('State of the audio feed. A push-to-talk line is idle between calls, and silent means digital silence'),
    audioLevelDb: amountOrNull('dBFS').describe('Level of the audio feed. It is taken over 5 s'),
    encoder: z.enum(['off', 'starting', 'ready', 'missing', 'failed']).describe('State of the voice encoder'),
    droppedWindows: total.describe('Speech windows shed under load'),
    hopSeconds: amount('s').describe('Speech between two embeddings; above 1.5 under load'),
    ...deliveryCountsSchema.shape,
  })
  .describe("A console's feed, encoder, faults and delivery");

export const agentStatusSchema = z
  .object({
    schema: version,
    agent: name.describe("The agent's id"),
    state: z.enum(['online', 'offline']).describe('Offline on stopping, and as the will'),
    consoles: z.array(name).describe('The consoles that it serves'),
    consoleDetails: z
      .array(
        z.object({
          id: name.describe('The console'),
          name: name.optional().describe('Its display name'),
          area: name.optional().describe('The part of the site that it belongs to'),
        }),
      )
      .optional()
      .describe('For those that have a name or an area'),
  })
  .describe('Whether an agent is connected. It is retained');

export type Health = PayloadOf<typeof healthSchema>;
export type DeliveryCounts = PayloadOf<typeof deliveryCountsSchema>;
export type FeedState = Health['audio'];
export type AgentStatus = PayloadOf<typeof agentStatusSchema>;
