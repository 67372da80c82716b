import { z } from 'zod';
import { topicId } from '../../files/fields.js';
import { clamp } from '../../models/clamp.js';
import { SCHEMA } from '../header.js';
import { QUERY_ROOT } from '../private-topics.js';

export const MAX_ASK_BYTES = 4096;
const MOST_PART_CHARACTERS = 150_000;
/** A character of JSON is at most three bytes long, or two when escaped again. */
const MOST_BYTES_A_CHARACTER = 3;
/** A part's topic and its other keys. */
const AROUND_PART_BYTES = 1500;
const MOST_PARTS = 100;

export const TOO_LARGE = 'The answer is too large. Ask for a shorter range.';

/** What one agent says to one query. */
export type Reply = { readonly answer: unknown } | { readonly refusal: string };

export const askTopic = (site: string): string => `${QUERY_ROOT}/${site}/ask`;

/** The agent's id is in the topic, so that an ACL can stop one agent from answering for another. */
export const answerTopic = (site: string, client: string, agent: string): string =>
  `${QUERY_ROOT}/${site}/answer/${client}/${agent}`;

export const askSchema = z.looseObject({
  id: z.string().min(1).max(128).describe('Comes back in each part of the answer'),
  client: topicId.describe("A name for the answer's topic"),
  agents: z.array(z.string()).optional().describe('Only these answer. The default is all'),
});

export const partSchema = z
  .object({
    id: z.string().describe("The ask's id"),
    part: z.int().min(1).describe('Its place, from 1'),
    parts: z.int().max(MOST_PARTS).describe('How many there are'),
    json: z.string().describe('Joined in order, these are a JSON object with an answer or a refusal'),
  })
  .refine(({ part, parts }) => part <= parts)
  .describe("One part of an agent's reply to a query");

export const replySchema = z.union([z.object({ refusal: z.string() }), z.object({ answer: z.looseObject({}) })]);

/** The messages that carry a reply. Their `json` texts, joined in order, are the reply. */
export function partsOf(id: string, reply: Reply, maxPacketBytes = Infinity): z.output<typeof partSchema>[] {
  const fitting = Math.floor((maxPacketBytes - AROUND_PART_BYTES) / MOST_BYTES_A_CHARACTER);
  const characters = clamp(fitting, 1, MOST_PART_CHARACTERS);
  const json = JSON.stringify(reply);
  const parts = Math.ceil(json.length / characters);
  if (parts > MOST_PARTS) return partsOf(id, { refusal: TOO_LARGE });
  return Array.from({ length: parts }, (_, index) => ({
    schema: SCHEMA,
    id,
    part: index + 1,
    parts,
    json: json.slice(index * characters, (index + 1) * characters),
  }));
}
