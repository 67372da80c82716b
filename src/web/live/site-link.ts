import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Observable } from 'rxjs';
import { z } from 'zod';
import { parseJson } from '../../files/parse-json.js';
import { formatUtc } from '../../files/time-text.js';
import type { Logger } from '../../log.js';
import type { CommandDelivery, commandSchema } from '../../messages/command.js';
import type { ConsoleMessage } from '../../messages/console.js';
import { clientId, consoleTopic, statusTopic } from '../../messages/topics.js';
import { BrokerLink, type Brokers } from '../../mqtt/broker-link.js';
import type { Connection } from '../../mqtt/connection.js';
import { QueryClient } from '../../mqtt/queries/query-client.js';
import { MAX_PAYLOAD_BYTES, PAYLOADS, type Payloads, replyPayload } from './payloads.js';
import type { Room } from './room.js';

const REPLY_WITHIN_MS = 4000;
/** MQTT.js gives up after one and a half of these, so a broker that has gone silent is noticed in 8 s. */
const KEEPALIVE_SECONDS = 5;
/** Lets the retained statuses all arrive, and an agent that has just started open its connection for queries. */
const CATCH_UP_AFTER_MS = 500;
const STATUSES_WITHIN_MS = 2000;

type Unstamped<Command> = Command extends unknown ? Omit<Command, 'time'> : never;
export type CommandRequest = Unstamped<z.input<typeof commandSchema>>;

/** `reason` is for people: the cause and the remedy. */
export type CommandResult =
  { readonly outcome: 'accepted' } | { readonly outcome: 'refused' | 'no-reply' | 'not-sent'; readonly reason: string };

/** The consoles of the agent that serves these pages, which are reached without the broker. */
export interface OwnConsoles {
  readonly ids: readonly string[];
  readonly submit: (delivery: CommandDelivery) => void;
  readonly messages$: Observable<ConsoleMessage>;
}

type Reply = z.output<typeof replyPayload>;

const HOW_TO_ALLOW = (action: string): string =>
  `Sign in on that agent's own pages, or add ${action} to commands.allow in its config`;

/** The pages' connection to the broker: the site's messages in, and commands out. */
export class SiteLink {
  readonly link: BrokerLink;
  readonly queries: QueryClient;
  private readonly newcomers = new Set<string>();
  /** Agents that have replied to a command. */
  private readonly replying = new Set<string | undefined>();
  private readonly awaitingReply = new Map<string, (reply: Reply) => void>();

  constructor(
    private readonly site: string,
    private readonly room: Room,
    brokers: Brokers,
    log: Logger,
  ) {
    const id = clientId(site, `board-${randomUUID().slice(0, 8)}`);
    this.link = new BrokerLink({
      brokers,
      log,
      clientOptions: () => ({ clientId: id, keepalive: KEEPALIVE_SECONDS }),
      onConnect: (connection) => this.listen(connection),
    });
    this.queries = new QueryClient({ site, link: this.link, agents: room.agents });
  }

  /** Null while connected, with every subscription granted. */
  get problem(): string | null {
    return this.link.connection
      ? (this.link.connection.refusedSubscription ?? null)
      : (this.link.problem ?? 'Connecting.');
  }

  /** Through the broker, unless the console is one of `own`. */
  async sendCommand(console: string, request: CommandRequest, own?: OwnConsoles): Promise<CommandResult> {
    const { connection } = this.link;
    const direct = own?.ids.includes(console) ? own : undefined;
    if (!direct && !connection)
      return { outcome: 'not-sent', reason: 'Not sent: there is no connection to the broker.' };
    const watch = this.room.consoles.get(console);
    if (!direct && watch?.staleness === 'agent-offline')
      return { outcome: 'not-sent', reason: "Not sent: this console's agent is offline. Try again when it is back." };
    const command = { ...request, id: request.id ?? randomUUID(), time: formatUtc(Date.now()) };
    const key = `${console}/${command.id}`;
    const replies = direct?.messages$.subscribe(
      ({ kind, payload }) => kind === 'reply' && this.noteReply(payload.console, payload),
    );
    let timer: NodeJS.Timeout | undefined;
    const reply = await new Promise<Reply | undefined>((resolve) => {
      this.awaitingReply.set(key, resolve);
      timer = setTimeout(() => resolve(undefined), REPLY_WITHIN_MS);
      if (direct) direct.submit({ console, via: 'page', command });
      else connection?.send(consoleTopic(this.site, console, 'command'), JSON.stringify(command), { qos: 1 });
    });
    clearTimeout(timer);
    replies?.unsubscribe();
    this.awaitingReply.delete(key);
    if (reply) this.replying.add(watch?.agent);
    if (reply?.accepted) return { outcome: 'accepted' };
    if (reply) {
      const remedy = reply.reason?.includes('commands.allow') ? ` ${HOW_TO_ALLOW(request.action)}.` : '';
      return { outcome: 'refused', reason: `The agent refused: ${reply.reason?.replace(/\.$/, '')}.${remedy}` };
    }
    // An agent that allows no command does not listen for any.
    const mayBeDeaf = !direct && !watch?.staleness && !this.replying.has(watch?.agent);
    const remedy = mayBeDeaf
      ? `If it is running, it takes no commands from here. ${HOW_TO_ALLOW(request.action)}, and check the broker's ACL`
      : 'Check that it is running';
    return { outcome: 'no-reply', reason: `The agent did not reply, so this may not have been done. ${remedy}.` };
  }

  private noteReply(console: string, reply: Reply | undefined): void {
    if (reply?.id) this.awaitingReply.get(`${console}/${reply.id}`)?.(reply);
  }

  /** Asks each agent that comes into view for what it last said, instead of waiting for it to say it again. */
  private noteStatus(agent: string, bytes: Buffer): void {
    const { room, newcomers, queries } = this;
    room.noteStatus(agent, bytes);
    if (room.agents.get(agent) !== 'online') return;
    const catchUp = async (): Promise<void> => {
      const agents = [...newcomers];
      newcomers.clear();
      const askedAtMs = performance.now();
      const { data } = await queries.current(agents);
      room.noteCurrent(data, performance.now() - askedAtMs);
    };
    if (newcomers.size === 0) setTimeout(catchUp, CATCH_UP_AFTER_MS).unref();
    newcomers.add(agent);
  }

  private listen(connection: Connection): void {
    const { room, site } = this;
    room.noteBroker(true);
    void connection.closed.then(() => room.noteBroker(false));
    connection.client.on('message', (topic, bytes, { retain }) => {
      const [, , console = '', leaf = ''] = topic.split('/');
      if (topic === statusTopic(site, leaf)) this.noteStatus(leaf, bytes);
      // A retained message may be of any age.
      else if (retain || topic !== consoleTopic(site, console, leaf)) return;
      else if (Object.hasOwn(PAYLOADS, leaf)) {
        room.noteMessage(console, leaf as keyof Payloads, parseJson(z.unknown(), bytes, MAX_PAYLOAD_BYTES));
      } else if (leaf === 'reply') this.noteReply(console, parseJson(replyPayload, bytes, MAX_PAYLOAD_BYTES));
    });
    // At QoS 1 a broker sends a few at a time and drops what overflows its queue, which a large site's burst would.
    const leaves = [...Object.keys(PAYLOADS), 'reply'];
    const topics = [statusTopic(site, '+'), ...leaves.map((leaf) => consoleTopic(site, '+', leaf))];
    void connection.subscribe(topics, 0).then(async () => {
      await sleep(STATUSES_WITHIN_MS, undefined, { ref: false });
      if (this.link.connection === connection) room.noteStatusesEnded();
    });
  }
}
