import { z } from 'zod';
import { commandSchema } from './command.js';
import { CONSOLE_SCHEMAS } from './console.js';
import { version } from './header.js';
import { agentStatusSchema } from './health.js';
import { webhookSchema } from './notification.js';
import { ANSWER_SCHEMAS } from './queries/answers.js';
import { querySchema } from './queries/requests.js';
import { askSchema, partSchema } from './queries/wire.js';
import { recordSchema } from './record-schema.js';

const backlogEntry = (kind: 'estimate' | 'alarm'): z.ZodType =>
  z.object({
    ...CONSOLE_SCHEMAS[kind].shape,
    kind: z.literal(kind).describe('The topic that it missed'),
    historical: z.literal(true).describe('It is not the current value'),
  });

const PUBLISHED: Readonly<Record<string, z.ZodType>> = {
  ...CONSOLE_SCHEMAS,
  history: z
    .union([backlogEntry('estimate'), backlogEntry('alarm')])
    .describe('An estimate or alarm event from an outage, with kind (estimate or alarm) and historical: true'),
  status: agentStatusSchema,
  command: commandSchema,
  ask: z
    .union(querySchema.options.map((query) => query.safeExtend(askSchema.shape).describe(query.description ?? '')))
    .describe('A query to every agent of a site'),
  part: partSchema.safeExtend({ schema: version }).describe(partSchema.description ?? ''),
  ...Object.fromEntries(Object.entries(ANSWER_SCHEMAS).map(([query, answer]) => [`${query}Answer`, answer])),
  record: recordSchema.extend({ schema: version }).describe(recordSchema.description ?? ''),
  webhook: webhookSchema,
};

/** Every payload and command, under `definitions`. It allows further keys in what agents send, as readers should. */
export function messagesJsonSchema(): object {
  const definitions = Object.entries(PUBLISHED).map(([name, schema]) => {
    const { $schema, ...definition } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: tidy });
    return [name, definition];
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: "Midwatch's MQTT messages",
    description: 'Check a payload against its own definition, such as #/definitions/estimate.',
    definitions: Object.fromEntries(definitions),
  };
}

/** Drops a pattern that only repeats a time's format, or has Unicode classes, which many validators cannot read. */
function tidy({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.format === 'date-time' || /\\p\{/i.test(jsonSchema.pattern ?? '')) delete jsonSchema.pattern;
}
