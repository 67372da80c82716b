import { parseJson } from '../../files/parse-json.js';
import type { Logger } from '../../log.js';
import type { Current } from '../../messages/queries/answers.js';
import { ConsoleWatch } from './console-watch.js';
import { MAX_PAYLOAD_BYTES, PAYLOADS, type Payloads, statusPayload } from './payloads.js';

export const MOST_CONSOLES = 5000;
const RETIRED = { state: 'offline', consoles: [], consoleDetails: [] } as const;

/** Every console of the site, as the broker tells of them. */
export class Room {
  readonly consoles = new Map<string, ConsoleWatch>();
  readonly agents = new Map<string, 'online' | 'offline'>();
  /** The ids of consoles that changed or went. Whoever shows them empties it. */
  readonly changed = new Set<string>();
  /** True once a console has been left out for want of room. */
  isOverfull = false;

  constructor(
    /** Undefined when the site's clock is simulated. */
    private readonly now: (() => number) | undefined,
    private readonly log: Logger,
  ) {}

  /** `ageMs` is how long the agent held it before sending. */
  noteMessage(id: string, kind: keyof Payloads, json: unknown, ageMs = 0): void {
    const payload = PAYLOADS[kind].safeParse(json).data;
    const watch = payload || kind === 'estimate' ? this.watch(id) : undefined;
    if (!payload) this.log.debug({ console: id, kind }, 'Unreadable message');
    if (!watch) return;
    if (kind === 'estimate') {
      if (payload) watch.noteEstimate(payload as Payloads['estimate'], this.now?.(), ageMs);
      else watch.distrust('unreadable');
    } else if (payload) Object.assign(watch, { [kind]: payload });
    if (kind === 'health' && watch.health) {
      watch.agent = watch.health.agent;
      // Had its status been lost, a report would otherwise leave this agent out and call itself complete.
      if (!this.agents.has(watch.agent)) this.noteAgent(watch.agent, 'online');
    }
  }

  /** Fills in what was said before the board was listening. What has been heard since is newer, and stands. */
  noteCurrent({ consoles }: Current, askedAgoMs: number): void {
    for (const { console, messages, trend } of consoles) {
      const watch = this.consoles.get(console);
      if (!watch || watch.staleness === 'agent-offline' || watch.staleness === 'broker-lost') continue;
      const isWaiting = watch.staleness === 'waiting';
      for (const { kind, payload, ageMs } of messages) {
        if (isWaiting || !watch[kind]) this.noteMessage(console, kind, payload, ageMs + askedAgoMs);
      }
      const theirs = PAYLOADS.estimate.safeParse(messages.find(({ kind }) => kind === 'estimate')?.payload).data;
      if (theirs?.operator === watch.estimate?.operator) watch.backfillTrend(trend);
      this.changed.add(console);
    }
  }

  /** An empty status is how a retired agent is cleared from the broker, and its consoles go with it. */
  noteStatus(agent: string, bytes: Buffer): void {
    const status = bytes.length === 0 ? RETIRED : parseJson(statusPayload, bytes, MAX_PAYLOAD_BYTES);
    if (!status) return;
    if (bytes.length === 0) this.agents.delete(agent);
    else this.noteAgent(agent, status.state);
    const listed = new Set<string>(status.consoles);
    for (const watch of this.consoles.values()) {
      if (watch.agent !== agent || listed.has(watch.id)) continue;
      this.consoles.delete(watch.id);
      this.changed.add(watch.id);
    }
    const details = new Map(status.consoleDetails?.map((each) => [each.id, each]));
    for (const id of listed) {
      const watch = this.watch(id);
      if (!watch) continue;
      if (status.state === 'online') {
        watch.agent = agent;
        if (watch.staleness === 'agent-offline') watch.distrust('waiting');
      } else if ((watch.agent ?? agent) === agent) {
        // Otherwise the console has moved, and this is its old agent.
        watch.agent = agent;
        watch.distrust('agent-offline');
      }
      if (watch.agent === agent) watch.details = details.get(id);
    }
  }

  noteBroker(isConnected: boolean): void {
    for (const watch of this.consoles.values()) {
      watch.distrust(isConnected ? 'waiting' : 'broker-lost');
      this.changed.add(watch.id);
    }
  }

  private noteAgent(agent: string, state: 'online' | 'offline'): void {
    if (this.agents.size < MOST_CONSOLES || this.agents.has(agent)) this.agents.set(agent, state);
  }

  private watch(id: string): ConsoleWatch | undefined {
    if (!this.consoles.has(id)) {
      if (this.consoles.size >= MOST_CONSOLES || id.length > 256) {
        this.isOverfull = true;
        return undefined;
      }
      this.consoles.set(id, new ConsoleWatch(id));
    }
    this.changed.add(id);
    return this.consoles.get(id);
  }
}
