import { z } from 'zod';
import { durationMs, optionalFile, port, topicId } from '../files/fields.js';

const TLS_SCHEMES = ['mqtts:', 'wss:'];
const SCHEMES = ['mqtt:', 'ws:', ...TLS_SCHEMES];
const MOST_BROKERS = 16;

// These messages never repeat the URL, because it may hold a password.
function brokerUrlProblem(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url?.hostname || !SCHEMES.includes(url.protocol)) {
    return 'not a broker address. Write it like mqtt://127.0.0.1:1883 (or mqtts://, ws://, wss://).';
  }
  return url.username || url.password ? 'holds a login. Use username and passwordFile instead.' : undefined;
}

const brokerUrls = z.union([z.string(), z.array(z.string()).min(1).max(MOST_BROKERS)]).transform((given, context) =>
  [given].flat().map((text, index) => {
    const message = brokerUrlProblem(text);
    if (message === undefined) return new URL(text).href;
    context.addIssue({ code: 'custom', message, input: text, path: Array.isArray(given) ? [index] : [] });
    return z.NEVER;
  }),
);

const sparkplugSchema = z
  .strictObject({
    groupId: topicId.optional().describe("The default is the site's id."),
    nodeId: topicId.optional().describe('Unique within the group. The default is agentId.'),
    primaryHostId: z
      .string()
      .regex(/^[^+/#\p{Cc}]{1,256}$/u, 'must be 1 to 256 characters with no "+", "/" or "#".')
      .optional()
      .describe('Data waits in the outbox while this host application is offline.'),
  })
  .describe('Also publish as a Sparkplug B edge node. For example { groupId: plant, nodeId: desk-1 }.');

export const mqttSchema = z
  .strictObject({
    url: brokerUrls.describe('The broker, such as mqtt://127.0.0.1:1883, or a list of brokers to try in turn.'),
    username: z.string().min(1).optional().describe('The login at the broker.'),
    passwordFile: optionalFile('A file that holds only the password.'),
    caFile: optionalFile("The CA that signed the broker's certificate, as PEM. The default is the public CAs."),
    certFile: optionalFile("This agent's client certificate, as PEM."),
    keyFile: optionalFile('The private key of the client certificate, as PEM.'),
    keyPassphraseFile: optionalFile("A file that holds only the key's passphrase, if it has one."),
    timeout: durationMs('1s', '30s').prefault('10s').describe('A broker that is silent for this long is given up.'),
    mqtt5: z
      .boolean()
      .default(true)
      .describe(
        'Use MQTT 5 where the broker has it, as it then tells its limits and what it denies. Sparkplug uses 3.1.1.',
      ),
    sparkplug: sparkplugSchema.optional(),
  })
  .superRefine((settings, context) => {
    const problem = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    const { url, caFile, certFile, keyFile, keyPassphraseFile } = settings;
    if (certFile && !keyFile) problem('certFile', 'needs a keyFile beside it.');
    if (keyFile && !certFile) problem('keyFile', 'needs a certFile beside it.');
    if (keyPassphraseFile && !keyFile) problem('keyPassphraseFile', 'needs a keyFile beside it.');
    if ((caFile || certFile) && !url.every((text) => TLS_SCHEMES.some((scheme) => text.startsWith(scheme)))) {
      problem('url', 'is not encrypted, although certificates are given. Use mqtts:// or wss://.');
    }
  })
  .describe('The broker to publish to. Leave it out for the embedded broker, on loopback.');

export const embeddedBrokerSchema = z
  .strictObject({ port: port.default(1883).describe('The TCP port.') })
  .describe('The broker that the agent runs on 127.0.0.1 when there is no mqtt section.');

export const outboxSchema = z
  .strictObject({
    maxEstimates: z
      .int()
      .min(1)
      .max(50_000_000)
      .optional()
      .describe('Beyond this the oldest are dropped. The default is 100000 for each console, up to 2000000.'),
    maxAlarms: z.int().min(10).max(10_000_000).default(100_000).describe('Alarm events. 80% of this is a fault.'),
    drainPerSecond: z.int().min(10).max(20_000).default(2000).describe('The most backlog messages sent in a second.'),
  })
  .describe('What waits on disk until the broker confirms it.');

export type MqttSettings = z.output<typeof mqttSchema>;
