import { randomUUID } from 'node:crypto';
import { type BoardConfig, loadBoardConfig } from '../../config/board-config.js';
import { InputError } from '../../errors.js';
import { suggest } from '../../files/describe-issue.js';
import { parseJson } from '../../files/parse-json.js';
import { printable } from '../../files/text.js';
import { formatUtc } from '../../files/time-text.js';
import {
  type Command,
  type CommandReply,
  commandReplySchema,
  commandSchema,
  TIME_KEYS,
} from '../../messages/command.js';
import { consoleTopic } from '../../messages/topics.js';
import { type Action, ENTRY_ACTIONS } from '../../models/actions.js';
import { consoleSpeller } from '../../models/names.js';
import type { Connection } from '../../mqtt/connection.js';
import { MAX_PACKET_BYTES } from '../../mqtt/packet-limit.js';
import { waitFor } from '../../mqtt/wait-for.js';
import { loginName } from '../login-name.js';
import { timeOf } from '../report/output.js';
import { type SiteQueries, withSite } from '../report/site-queries.js';

const REPLY_WITHIN_MS = 10_000;
/** These mean the same at whichever console they are recorded. */
const ANYWHERE: readonly Action[] = ['absence', 'swap', 'deviation', 'mitigation', 'undo'];

/** The other flags are the command's own keys. */
type Options = { readonly config: string; readonly console?: string } & Readonly<Record<string, unknown>>;

/** Sends one command through the broker, and waits for the agent's reply. */
export async function sendCommand(action: Action, { config: file, console: typed, ...flags }: Options): Promise<void> {
  const config = await loadBoardConfig(file);
  const command = commandOf(action, flags, config);
  const reply = await withSite(config, (site) => {
    if (!site.connection || site.problem) throw new InputError(`Not sent: no agent can be reached. ${site.problem}`);
    return exchange(site.connection, config, consoleFor(action, typed, site, config), command);
  });
  if (!reply) {
    throw new InputError(
      `The agent did not reply, so this may not have been done. Check that its commands.allow lists ${action}, and the broker's ACL.`,
    );
  }
  if (!reply.accepted) throw new InputError(`The agent refused: ${printable(reply.reason ?? '')}`);
  const isEntry = action !== 'undo' && ENTRY_ACTIONS.some((each) => each === action);
  console.log(isEntry ? `Recorded as entry ${command.id}` : 'Done.');
}

const flagOf = (key: PropertyKey = ''): string =>
  `--${String(key).replace(/[A-Z]/, (upper) => `-${upper.toLowerCase()}`)}`;

function momentOf(flag: string, text: string, config: BoardConfig): string {
  const timeMs = timeOf(flag, text, config);
  // Leave "to the 7th" may or may not take in that day, or that night.
  if (!/\d[T ]+\d/.test(text)) throw new InputError(`${flag}: give the time of day too, as in ${text.trim()}T06:00.`);
  return formatUtc(timeMs);
}

function commandOf(action: Action, flags: Readonly<Record<string, unknown>>, config: BoardConfig): Command {
  const times = TIME_KEYS.flatMap((key) =>
    typeof flags[key] === 'string' ? [[key, momentOf(flagOf(key), flags[key], config)]] : [],
  );
  const stamp = { action, id: randomUUID(), time: formatUtc(Date.now()), by: flags.by ?? loginName() };
  const { data, error } = commandSchema.safeParse(
    { ...flags, ...Object.fromEntries(times), ...stamp },
    { error: ({ input }) => (input === undefined ? 'is missing' : undefined) },
  );
  if (data) return data;
  const problems = error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => `${flagOf(key)}: ${action} does not take it`)
      : `${flagOf(issue.path[0])}: ${issue.message}`,
  );
  throw new InputError(problems.join('\n'));
}

function consoleFor(action: Action, typed: string | undefined, site: SiteQueries, config: BoardConfig): string {
  const all = [...site.agents.keys()].flatMap((agent) => site.consolesOf(agent));
  const live = [...site.agents].flatMap(([agent, state]) => (state === 'online' ? site.consolesOf(agent) : []));
  if (live.length === 0) throw new InputError('Not sent: no agent is running.');
  if (typed === undefined) {
    if (all.length > 1 && !ANYWHERE.includes(action)) throw new InputError(`Give --console: one of ${all.join(', ')}.`);
    return config.consoles?.find(({ id }) => live.includes(id))?.id ?? (live[0] as string);
  }
  const console = consoleSpeller(all.map((id) => ({ id })))(typed);
  if (!all.includes(console))
    throw new InputError(`--console: no agent has "${printable(typed)}". ${suggest(typed, all)}`);
  if (!live.includes(console)) throw new InputError(`Not sent: the agent of ${console} is offline.`);
  return console;
}

async function exchange(
  connection: Connection,
  { site }: BoardConfig,
  console: string,
  command: Command,
): Promise<CommandReply | undefined> {
  const replyTopic = consoleTopic(site.id, console, 'reply');
  let reply: CommandReply | undefined;
  connection.client.on('message', (topic, payload) => {
    const heard = topic === replyTopic ? parseJson(commandReplySchema, payload, MAX_PACKET_BYTES) : undefined;
    if (heard?.id === command.id) reply = heard;
  });
  await connection.subscribe([replyTopic]);
  const sent = JSON.stringify({ ...command, time: formatUtc(Date.now()) });
  connection.send(consoleTopic(site.id, console, 'command'), sent, { qos: 1 });
  await waitFor(() => reply !== undefined, REPLY_WITHIN_MS);
  return reply;
}
