import { InputError } from '../../errors.js';
import {
  ANSWER_SCHEMAS,
  type Answers,
  type Cover,
  type Current,
  type Learning,
  type Timeline,
} from '../../messages/queries/answers.js';
import { type Kept, mergeKept } from '../../messages/queries/kept.js';
import { mergeCovers, mergeTimelines } from '../../messages/queries/merge.js';
import type { AgentReport } from '../../messages/queries/report.js';
import { problemsOf, type Query, querySchema } from '../../messages/queries/requests.js';
import { mergeStaffing, type SiteStaffing } from '../../messages/queries/staffing.js';
import { type Reply, TOO_LARGE } from '../../messages/queries/wire.js';
import { type Interval, MS_PER_DAY, MS_PER_SECOND } from '../../models/time.js';
import type { BrokerLink } from '../broker-link.js';
import { BrokerAsker } from './broker-asker.js';

const TIMEOUT_MS = 10 * MS_PER_SECOND;
/** Cover runs the models for everyone in the roster, and a report reads every console's history. */
const LONG_TIMEOUTS = 3;
const SHORTEST_PIECE_MS = MS_PER_DAY;

/** What the agents said, merged. Show `missing` wherever `data` is shown. */
export interface Merged<Data> {
  readonly data: Data;
  /** True when there is at least one agent, and every one answered. */
  readonly complete: boolean;
  readonly missing: readonly { readonly agent: string; readonly reason: string }[];
}

export interface QueryClientOptions {
  readonly site: string;
  readonly link: Pick<BrokerLink, 'connection'>;
  /** Kept up to date by its owner. An offline agent is listed as missing, and not waited for. */
  readonly agents: ReadonlyMap<string, 'online' | 'offline'>;
  readonly timeoutMs?: number;
}

/** Asks every agent of a site. It rejects only with an InputError, for a query that is not valid. */
export class QueryClient {
  private readonly asker: BrokerAsker;

  constructor(private readonly options: QueryClientOptions) {
    this.asker = new BrokerAsker(options.site, options.link);
  }

  timeline(operator: string, range: Interval): Promise<Merged<Timeline>> {
    return this.ask({ query: 'timeline', operator, ...timesOf(range) }, (all) => mergeTimelines(operator, all));
  }

  /** `console` leaves out the unqualified, and `for` the person whose shift it was. */
  cover(shift: Interval & { readonly console?: string; readonly for?: string }): Promise<Merged<Cover>> {
    return this.ask({ query: 'cover', ...timesOf(shift), console: shift.console, for: shift.for }, mergeCovers);
  }

  staffing(range: Interval): Promise<Merged<SiteStaffing>> {
    return this.ask({ query: 'staffing', ...timesOf(range) }, mergeStaffing);
  }

  /** An agent whose answer is too large for the broker's packets is asked for each half, and so gives several. */
  async report(range: Interval, agents?: readonly string[]): Promise<Merged<AgentReport[]>> {
    const whole = await this.ask({ query: 'report', ...timesOf(range) }, (all) => all, agents);
    const tooLarge = whole.missing.flatMap(({ agent, reason }) => (reason === TOO_LARGE ? agent : []));
    if (tooLarge.length === 0 || range.endMs - range.startMs <= SHORTEST_PIECE_MS) return whole;
    const middleMs = Math.floor((range.startMs + range.endMs) / 2);
    const first = await this.report({ ...range, endMs: middleMs }, tooLarge);
    const halves = [
      first,
      await this.report(
        { ...range, startMs: middleMs },
        tooLarge.filter((agent) => !first.missing.some((gone) => gone.agent === agent)),
      ),
    ];
    const missing = [
      ...whole.missing.filter(({ agent }) => !tooLarge.includes(agent)),
      ...halves.flatMap((half) => half.missing),
    ];
    return { data: [whole, ...halves].flatMap(({ data }) => data), complete: missing.length === 0, missing };
  }

  learning(): Promise<Merged<Learning>> {
    return this.ask({ query: 'learning' }, (all) => ({ standings: all.flatMap(({ standings }) => standings) }));
  }

  kept(operator: string): Promise<Merged<Kept>> {
    return this.ask({ query: 'kept', operator }, mergeKept);
  }

  current(agents: readonly string[]): Promise<Merged<Current>> {
    return this.ask({ query: 'current' }, (all) => ({ consoles: all.flatMap(({ consoles }) => consoles) }), agents);
  }

  private async ask<Asked extends Query, Data>(
    query: Asked,
    merge: (answers: Answers[Asked['query']][]) => Data,
    agents: readonly string[] = [...this.options.agents.keys()],
  ): Promise<Merged<Data>> {
    const { error } = querySchema.safeParse(query);
    if (error) throw new InputError(`This ${query.query} cannot be asked for: ${problemsOf(error)}.`);
    const { timeoutMs = TIMEOUT_MS } = this.options;
    const online = agents.filter((agent) => this.options.agents.get(agent) === 'online');
    const isLong = query.query === 'cover' || query.query === 'report';
    const replies = await this.asker.ask(query, online, (isLong ? LONG_TIMEOUTS : 1) * timeoutMs);
    const answers: Answers[Asked['query']][] = [];
    const missing = [];
    for (const agent of agents.toSorted()) {
      const reply: Reply = replies.get(agent) ?? { refusal: 'It is offline.' };
      const answer = 'answer' in reply && ANSWER_SCHEMAS[query.query].safeParse(reply.answer).data;
      if (answer) answers.push(answer as Answers[Asked['query']]);
      else if ('refusal' in reply) missing.push({ agent, reason: reply.refusal });
      else missing.push({ agent, reason: 'Its answer could not be read. Run the same version of Midwatch on both.' });
    }
    return { data: merge(answers), complete: answers.length > 0 && missing.length === 0, missing };
  }
}

const timesOf = ({ startMs, endMs }: Interval): Interval => ({
  startMs: Math.floor(startMs),
  endMs: Math.floor(endMs),
});
