import { setImmediate } from 'node:timers/promises';
import { filter, firstValueFrom, interval, NEVER, type Observable, Subject, Subscription, timestamp } from 'rxjs';
import type { Config, ConsoleSettings } from './config/schema.js';
import { modelOf } from './inference/catalogue.js';
import { Embedder, type EmbedderStatus, type EmbedResult } from './inference/embedder.js';
import type { Stream } from './inference/messages.js';
import { modelFolder } from './inference/model-folder.js';
import type { Logger } from './log.js';
import type { AlarmEvent } from './messages/alarm.js';
import type { CommandDelivery } from './messages/command.js';
import type { ConsoleMessage, DeliveryCounts } from './messages/console.js';
import { consoleTopic, type Publication } from './messages/topics.js';
import type { Names } from './models/names.js';
import { MS_PER_SECOND } from './models/time.js';
import type { Brokers } from './mqtt/broker-link.js';
import { Delivery } from './mqtt/delivery.js';
import { startQueryService } from './mqtt/queries/service.js';
import { RecordSync } from './mqtt/record-sync.js';
import { siteConsoles } from './mqtt/site-consoles.js';
import { waitFor } from './mqtt/wait-for.js';
import { type Notifying, startNotifying } from './notify/start-notifying.js';
import { obeyInMemory } from './site/housekeeping.js';
import type { RetrainingParts } from './site/learning/retraining.js';
import { buildParts, type SharedParts } from './site/parts.js';
import { Answerer } from './site/queries/answerer.js';
import type { Tick } from './site/tick.js';
import type { Database } from './store/database.js';
import { startDataCare } from './store/records/data-care.js';
import { keepDutyShared } from './streams/keep-duty-shared.js';
import { startHousekeeping } from './streams/keep-house.js';
import { type ConsoleInputs, consolePipeline } from './streams/pipeline.js';
import { recordsProblem } from './streams/records-problem.js';
import { WAITING, waitingPipeline } from './streams/waiting-pipeline.js';
import type { WebOptions } from './web/server.js';

export type AgentMessage = ConsoleMessage & Publication;

/** What a crash can lose of the history. */
const SAVE_HISTORY_EVERY_MS = 30 * MS_PER_SECOND;

/** A start that gets the operators' records this soon is not worth a fault. */
const QUIET_WAIT_MS = 3 * MS_PER_SECOND;

export const NOTHING_TO_DELIVER: DeliveryCounts = {
  brokerOutages: 0,
  outboxEstimates: 0,
  outboxAlarms: 0,
  droppedEstimates: 0,
};

/** What a demo changes about the pages. */
export type PageOptions = Pick<WebOptions, 'banner' | 'simulated'>;

export interface Addresses {
  readonly brokerUrl: string;
  readonly boardUrl?: string;
}

export interface Connected extends Addresses {
  /** True until the operators' records have been read, or no broker can be reached. */
  readonly isAwaitingRecords: () => boolean;
}

/** What a live run, a demo and a replay share. Constructing it starts nothing. */
export class Agent {
  readonly parts: SharedParts;
  readonly subscriptions = new Subscription();
  /** Every console's messages. */
  readonly messages$ = new Subject<AgentMessage>();
  private readonly commands$ = new Subject<CommandDelivery>();
  private readonly services: { stop(): Promise<void> }[] = [];
  private delivery: Delivery | undefined;
  private readonly embedder: Embedder;
  private readonly embedding = new Set<Promise<EmbedResult>>();
  private encoder$: Observable<EmbedderStatus> = NEVER;

  constructor(
    private readonly config: Config,
    readonly database: Database,
    names: Names,
    private readonly log: Logger,
  ) {
    this.embedder = new Embedder({
      modelFolder: modelFolder(),
      queueLimit: config.voice.queueLimit,
      model: modelOf(config.encoder),
    });
    const keepAlarm = (payload: AlarmEvent): void => this.delivery?.keep({ kind: 'alarm', payload });
    this.parts = buildParts({ config, database, names, graphId: this.embedder.graphId, log, keepAlarm });
  }

  get retraining(): RetrainingParts {
    const { duty, stores, faults } = this.parts;
    return { ...duty, blocks: stores.blocks, models: stores.models, faults, log: this.log };
  }

  /** Starts the encoder if any voice may need it, and resolves once it is ready or known to be unavailable. */
  async startEncoder(): Promise<void> {
    if (!this.config.operators.some(({ voice }) => voice) || !this.config.consoles.some(({ audio }) => audio)) return;
    this.encoder$ = this.embedder.status$;
    this.embedder.start();
    await firstValueFrom(this.encoder$.pipe(filter(({ state }) => state !== 'starting')));
  }

  /** Starts all that goes through the broker: delivery, commands, operators' records, queries and the pages. */
  async connect(now: () => number, pages: PageOptions = {}): Promise<Connected> {
    const { config, database, log, services, messages$ } = this;
    const { duty, faults } = this.parts;
    this.obeyRemovals();
    const delivery = await Delivery.open({ config, database, faults, log, onCommand: this.submit });
    services.push(delivery);
    this.delivery = delivery;
    this.subscriptions.add(messages$.subscribe((message) => delivery.publish(message)));

    const { brokers } = delivery;
    const sync = new RecordSync({
      site: config.site.id,
      clientName: config.agentId,
      brokers,
      store: duty.records,
      people: () => duty.plan.knownIds(),
      log,
    });
    const boardUrl = await this.servePages(brokers, sync, now, pages);
    services.push(sync);
    const answerer = this.startAnswerer(now);
    this.subscriptions.add(recordsProblem(sync, faults).subscribe((problem) => faults.set('records', problem)));
    const consoles$ = config.roster ? siteConsoles(config, brokers, log) : NEVER;
    this.subscriptions.add(
      keepDutyShared({ ...duty, faults }, { caughtUp$: sync.caughtUp$, consoles$ }, now).subscribe(),
    );

    // The records come first: they may hold a withdrawal, or an erasure that takes entries out of the outbox.
    delivery.hold();
    void sync.firstRead.then(() => {
      if (this.subscriptions.closed) return;
      const queries = startQueryService({ config, brokers, log, answer: (query) => answerer.answer(query) });
      services.push(queries);
      delivery.reportFor(queries);
      delivery.release();
    });
    sync.start();
    const isAwaitingRecords = (): boolean => !sync.hasRead && !sync.isUnreachable;
    await waitFor(() => !isAwaitingRecords(), QUIET_WAIT_MS);
    delivery.start();
    return { brokerUrl: delivery.url, boardUrl, isAwaitingRecords };
  }

  /** Resolves once the operators' records have been read, or no broker can be reached. Meanwhile health says so. */
  async awaitRecords({ isAwaitingRecords }: Connected, signal: AbortSignal): Promise<void> {
    if (!isAwaitingRecords()) return;
    const { faults, desk } = this.parts;
    faults.set('waiting', WAITING);
    const waiting = this.config.consoles.map((console) =>
      this.publish(waitingPipeline(desk(console).state, this.commandsFor(console), this.deliveryCounts)),
    );
    await waitFor(() => !isAwaitingRecords() || signal.aborted, Infinity);
    for (const subscription of waiting) subscription.unsubscribe();
    faults.set('waiting', undefined);
  }

  /**
   * Sends alarms to the config's webhooks and mailboxes. It is no part of `connect`, so a replay or a demo sends nothing.
   * Call it after `awaitRecords`, as the records may hold an erasure.
   */
  startNotifying(nowMs$: Observable<number>): Notifying {
    const { config, database, log, messages$ } = this;
    const { duty, faults, alarms } = this.parts;
    const open = config.consoles.flatMap(({ id }) => alarms.openAt(id));
    const notifying = startNotifying({ ...duty, database, faults, log }, { open, messages$, nowMs$ });
    this.services.push(notifying);
    return notifying;
  }

  /** It is no part of `connect`, so a replay or a demo forgets nothing. */
  keepHouse(wallClock$: Observable<Tick>, earliestMs: () => number): void {
    const { database, log } = this;
    const { duty, stores, people, faults } = this.parts;
    const parts = { ...duty, entries: stores.entries, database, people, faults, log };
    this.services.push(startHousekeeping(parts, wallClock$, earliestMs));
  }

  watch(console: ConsoleSettings, inputs: ConsoleInputs): void {
    const own$ = consolePipeline(inputs, this.parts.desk(console), {
      commands$: this.commandsFor(console).pipe(timestamp()),
      encoder$: this.encoder$,
      embed: (samples, stream) => this.embed(samples, stream),
      deliveryCounts: this.deliveryCounts,
    });
    this.subscriptions.add(this.publish(own$));
  }

  own(service: { stop(): Promise<void> }): void {
    this.services.push(service);
  }

  /** Resolves when every window so far has gone all the way through. */
  async settled(): Promise<void> {
    await Promise.all(this.embedding);
    await setImmediate();
    // On a shared channel, those were turns, and the windows made of them follow.
    if (this.embedding.size === 0) return;
    await Promise.all(this.embedding);
    await setImmediate();
  }

  async stop(): Promise<void> {
    this.subscriptions.unsubscribe();
    await this.embedder.stop();
    for (const service of this.services.toReversed()) await service.stop();
  }

  embed(samples: Float32Array, stream?: Stream): Promise<EmbedResult> {
    const result = this.embedder.embed(samples, stream);
    this.embedding.add(result);
    return result.finally(() => this.embedding.delete(result));
  }

  /** Carries out erasures and withdrawals, in memory and on the disk. */
  private obeyRemovals(): void {
    const { config, database, log, services } = this;
    const { duty, faults, people, alarms } = this.parts;
    const { records } = duty;
    this.subscriptions.add(records.changes$.subscribe((change) => obeyInMemory({ ...duty, people, alarms }, change)));
    const care = startDataCare({ ...config, database, records, log });
    services.push(care);
    this.subscriptions.add(interval(MS_PER_SECOND).subscribe(() => faults.set('erasure', care.problem)));
  }

  /** Resolves to the board's address, if the config asks for pages. */
  private async servePages(
    brokers: Brokers,
    { isShared }: RecordSync,
    now: () => number,
    pages: PageOptions,
  ): Promise<string | undefined> {
    const { config, database, log, messages$ } = this;
    if (!config.web) return undefined;
    const { plan, records } = this.parts.duty;
    const { startWeb } = await import('./web/server.js');
    const ownConsoles = { ids: config.consoles.map(({ id }) => id), submit: this.submit, messages$ };
    const knows = (operator: string): boolean => plan.knows(plan.spelling(operator));
    const parts = { brokers, database, records, isShared, ownConsoles, knows, log, now };
    const web = await startWeb({
      ...config,
      ...pages,
      ...parts,
      settings: config.web,
      listing: () => plan.directory.listing,
    });
    this.services.push(web);
    return web.url;
  }

  /** Keeps the history that queries are answered from. */
  private startAnswerer(now: () => number): Answerer {
    const { database, services, messages$ } = this;
    const { duty, faults, people, learning } = this.parts;
    const answerer = new Answerer(
      { ...duty, entries: this.parts.stores.entries, database, people, faults, learning },
      now,
    );
    this.subscriptions.add(messages$.subscribe((message) => answerer.note(message)));
    this.subscriptions.add(interval(SAVE_HISTORY_EVERY_MS).subscribe(() => answerer.history.save()));
    services.push({ stop: async () => answerer.history.save() });
    return answerer;
  }

  private readonly submit = (command: CommandDelivery): void => this.commands$.next(command);

  private readonly deliveryCounts = (): DeliveryCounts => this.delivery?.counts() ?? NOTHING_TO_DELIVER;

  private commandsFor({ id }: ConsoleSettings): Observable<CommandDelivery> {
    return this.commands$.pipe(filter((delivery) => delivery.console === id));
  }

  private publish(own$: Observable<ConsoleMessage>): Subscription {
    const topicOf = ({ kind, payload }: ConsoleMessage): string =>
      consoleTopic(this.config.site.id, payload.console, kind);
    return own$.subscribe((message) => this.messages$.next({ ...message, topic: topicOf(message) }));
  }
}
