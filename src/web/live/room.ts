import { parseJson } from '../../files/parse-json.js';
import type { Logger } from '../../log.js';
import type { Current } from '../../messages/queries/answers.js';
import { ConsoleWatch, type IsErased } from './console-watch.js';
import { MAX_PAYLOAD_BYTES, PAYLOADS, type Payloads, statusPayload } from './payloads.js';

export const MOST_CONSOLES = 5000;
const CLEARED = { state: 'offline', consoles: [], consoleDetails: [] } as const;

/** Every console of the site, as the broker tells of them. */
export class Room {
  readonly consoles = new Map<string, ConsoleWatch>();
  readonly agents = new Map<string, 'online' | 'offline'>();
  /** The ids of consoles that changed or went. Whoever shows them empties it. */
  readonly changed = new Set<string>();
  /** The same, for whoever saves them. */
  readonly unsaved = new Set<string>();
  /** Consoles that a supervisor has taken off the board. An offline agent's retained status does not bring them back. */
  readonly retired = new Set<string>();
  /** Agents of which the broker has said nothing on this connection. One without persistence forgets the dead. */
  private readonly unheard = new Set<string>();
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
    if (payload) watch.recalled.delete(kind);
    if (kind === 'health' && watch.health) {
      watch.agent = watch.health.agent;
      // Had its status been lost, a report would otherwise leave this agent out and call itself complete.
      if (!this.agents.has(watch.agent) || this.unheard.has(watch.agent)) this.noteAgent(watch.agent, 'online');
    }
  }

  /** Fills in what was said before the board was listening. What has been heard since is newer, and stands. */
  noteCurrent({ consoles }: Current, askedAgoMs: number): void {
    for (const { console, messages, trend } of consoles) {
      const watch = this.consoles.get(console);
      if (!watch || watch.staleness === 'agent-offline' || watch.staleness === 'broker-lost') continue;
      const isWaiting = watch.staleness === 'waiting';
      for (const { kind, payload, ageMs } of messages) {
        if (isWaiting || !watch[kind] || watch.recalled.has(kind))
          this.noteMessage(console, kind, payload, ageMs + askedAgoMs);
      }
      const theirs = PAYLOADS.estimate.safeParse(messages.find(({ kind }) => kind === 'estimate')?.payload).data;
      if (theirs?.operator === watch.estimate?.operator) watch.backfillTrend(trend);
      this.changed.add(console);
    }
  }

  /** An empty status is how an agent is cleared from the broker, and its consoles go with it. */
  noteStatus(agent: string, bytes: Buffer): void {
    const status = bytes.length === 0 ? CLEARED : parseJson(statusPayload, bytes, MAX_PAYLOAD_BYTES);
    if (!status) return;
    const listed = new Set<string>(status.consoles.filter((id) => status.state === 'online' || !this.retired.has(id)));
    if (bytes.length === 0 || (listed.size === 0 && status.consoles.length > 0)) this.agents.delete(agent);
    else this.noteAgent(agent, status.state);
    for (const watch of this.consoles.values()) {
      if (watch.agent !== agent || listed.has(watch.id)) continue;
      this.log.info({ console: watch.id, agent }, 'A console has left the board, as its agent no longer lists it');
      this.consoles.delete(watch.id);
      this.touch(watch.id);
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
    for (const agent of this.agents.keys()) this.unheard.add(agent);
    for (const watch of this.consoles.values()) {
      watch.distrust(isConnected ? 'waiting' : 'broker-lost');
      this.touch(watch.id);
    }
  }

  /** The broker has had time to send what it retains, so an agent with no status is not connected to it. */
  noteStatusesEnded(): void {
    for (const agent of this.unheard) if (this.agents.has(agent)) this.agents.set(agent, 'offline');
    for (const watch of this.consoles.values()) {
      if (watch.staleness === 'waiting' && this.unheard.has(watch.agent ?? '')) watch.distrust('agent-offline');
    }
  }

  /** Makes room for a console that was known before a restart. */
  recall(id: string, agent: string | undefined): ConsoleWatch | undefined {
    const watch = this.watch(id);
    if (!watch || agent === undefined) return watch;
    watch.agent = agent;
    this.noteAgent(agent, 'offline');
    this.unheard.add(agent);
    return watch;
  }

  /** An offline agent goes with its last console, so that reports no longer lack it. */
  retire(id: string): void {
    const agent = this.consoles.get(id)?.agent ?? '';
    this.consoles.delete(id);
    this.retired.add(id);
    this.touch(id);
    const hasOthers = [...this.consoles.values()].some((watch) => watch.agent === agent);
    if (!hasOthers && this.agents.get(agent) === 'offline') this.agents.delete(agent);
  }

  forget(isErased: IsErased): void {
    for (const watch of this.consoles.values()) {
      watch.forget(isErased);
      this.touch(watch.id);
    }
  }

  private touch(id: string): void {
    this.changed.add(id);
    this.unsaved.add(id);
  }

  private noteAgent(agent: string, state: 'online' | 'offline'): void {
    this.unheard.delete(agent);
    if (this.agents.size < MOST_CONSOLES || this.agents.has(agent)) this.agents.set(agent, state);
  }

  private watch(id: string): ConsoleWatch | undefined {
    if (!this.consoles.has(id)) {
      if (this.consoles.size >= MOST_CONSOLES || id.length > 256) {
        this.isOverfull = true;
        return undefined;
      }
      this.consoles.set(id, new ConsoleWatch(id));
      this.retired.delete(id);
    }
    this.touch(id);
    return this.consoles.get(id);
  }
}
