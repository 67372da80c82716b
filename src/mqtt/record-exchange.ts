import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../files/parse-json.js';
import type { Logger } from '../log.js';
import { echoTopic, markerTopic, PRIVATE_ROOT, recordsTopic, recordTopic } from '../messages/private-topics.js';
import { covers, emptyRecord, mergeRecords, type OperatorRecord } from '../messages/record.js';
import { recordSchema } from '../messages/record-schema.js';
import { PersonMap } from '../models/names.js';
import type { RecordStore } from '../store/records/record-store.js';
import type { BrokerFacts, Connection } from './connection.js';
import { RetainedReader, TOPICS_A_READING } from './retained-reader.js';
import { waitFor } from './wait-for.js';

const LARGEST_RECORD_BYTES = 1_000_000;
/** Every agent sees the same stale copy. After a random wait, most find that another has already mended it. */
const LONGEST_REPAIR_WAIT_MS = 500;
const ASK_AGAIN_MS = 500;
const SWEEP_EVERY_MS = 5000;

export interface ExchangeParts {
  readonly site: string;
  readonly brokers: BrokerFacts;
  readonly store: RecordStore;
  readonly people?: () => readonly string[];
  readonly log: Logger;
}

/**
 * What follows the reading of a topic. An offer replaces any difference, so that what has expired here leaves the broker
 * too. A repair only adds, so that two agents with different retention cannot answer each other for ever.
 */
type Errand = 'read' | 'repair' | 'offer';

/**
 * Keeps a store and the broker in step over one connection. Whoever knows more than the broker tells it. A wildcard
 * brings what it can, but may miss any record: so everyone known here is also asked for by their own topic, and so is
 * every topic just before it is written.
 */
export class RecordExchange {
  private readonly reader: RetainedReader;
  /** A topic is named after one spelling of an id, so a person may have several copies. By spelling. */
  private readonly atBroker = new PersonMap<Map<string, OperatorRecord>>();
  /** Spellings whose topics have been read, whether or not they held anything. */
  private readonly read = new Set<string>();
  /** By spelling, oldest first. */
  private readonly errands = new Map<string, Errand>();
  private readonly repairs = new PersonMap<NodeJS.Timeout>();
  private readonly refusedWrites = new Set<string>();
  private readonly invalidTopics = new Set<string>();
  private hasHeardEcho = false;
  private isListed = false;
  private isCaughtUp = false;
  private wake = (): void => {};

  constructor(
    private readonly parts: ExchangeParts,
    private readonly connection: Connection,
    private readonly nonce: string,
  ) {
    this.reader = new RetainedReader(connection, markerTopic(parts.site, nonce));
  }

  /** Resolves when the connection has ended, with the remedy if that is because records do not get through. */
  async run(onCaughtUp: () => void): Promise<string | undefined> {
    const { connection, parts } = this;
    connection.client.on('message', (topic, payload) => this.receive(topic, payload));
    const sweeps = setInterval(() => this.isCaughtUp && this.sweep(), SWEEP_EVERY_MS);
    void connection.closed.then(() => {
      for (const timer of [sweeps, ...this.repairs.values()]) clearTimeout(timer);
      this.wake();
    });
    this.isListed = await this.reader.follow([`${recordsTopic(parts.site)}/+`]);
    if (await this.persist(() => this.hearEcho())) {
      this.sweep();
      while (await this.runErrands()) {
        if (this.isCaughtUp) await this.nextErrand();
        else {
          this.isCaughtUp = true;
          for (const operator of [...this.spellingsAtBroker(), ...this.storedIds()]) this.offer(operator);
          onCaughtUp();
        }
      }
    }
    if (!connection.isOpen) return undefined;
    const denial = `${connection.url} does not pass on check-ins, withdrawals or erasures. Let this client read and write ${PRIVATE_ROOT}/${parts.site}/#. At an embedded broker, run it as the agent's user.`;
    connection.drop(denial);
    return denial;
  }

  isShared(operator: string): boolean {
    const isRead = this.read.has(operator) || this.atBroker.has(operator) || this.isListed;
    return this.connection.isOpen && this.isCaughtUp && isRead && this.copiesBehind(operator).length === 0;
  }

  offer(operator: string): void {
    if (!this.isCaughtUp) return;
    for (const copy of this.brokerCopies(operator)) {
      if (!isDeepStrictEqual(this.parts.store.of(copy.operator), copy)) this.addErrand(copy.operator, 'offer');
    }
  }

  /** A broker may grant a subscription and then pass nothing on, which would look like an absence of records. */
  private hearEcho(): Promise<boolean> {
    this.connection.send(echoTopic(this.parts.site, this.nonce), '', { qos: 1 });
    return waitFor(() => this.hasHeardEcho || !this.connection.isOpen, ASK_AGAIN_MS);
  }

  /** False when `attempt` has kept failing for as long as a broker is given. */
  private async persist(attempt: () => Promise<boolean>): Promise<boolean> {
    let endMs: number | undefined;
    while (this.connection.isOpen) {
      if (await attempt()) return this.connection.isOpen;
      endMs ??= performance.now() + this.parts.brokers.timeoutMs;
      if (performance.now() > endMs) break;
      await sleep(ASK_AGAIN_MS, undefined, { ref: false });
    }
    return false;
  }

  private sweep(): void {
    const { people, store } = this.parts;
    const ids = [...(people?.() ?? []), ...this.storedIds()].flatMap((id) => [id, ...store.names.idsOf(id)]);
    // Without the whole list, a record under another letter case is found only by asking for it.
    const spellings = this.isListed ? ids : ids.flatMap((id) => [id, id.toLowerCase(), id.toUpperCase()]);
    for (const id of spellings) if (!this.read.has(id)) this.addErrand(id, 'read');
    for (const id of this.refusedWrites) this.offer(id);
    this.refusedWrites.clear();
  }

  private addErrand(spelling: string, errand: Errand): void {
    if ((this.errands.get(spelling) ?? 'read') === 'read' || errand === 'offer') this.errands.set(spelling, errand);
    this.wake();
  }

  private async nextErrand(): Promise<void> {
    if (this.errands.size > 0 || !this.connection.isOpen) return;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
    });
  }

  /** A few at a time, so that neither the reading nor the writing can overflow a queue at the broker. */
  private async runErrands(): Promise<boolean> {
    let atOnce = TOPICS_A_READING;
    const attempt = async (): Promise<boolean> => {
      const spellings = [...this.errands.keys()].slice(0, atOnce);
      if (!(await this.reader.read(spellings.map((id) => recordTopic(this.parts.site, id))))) {
        atOnce = Math.ceil(atOnce / 5);
        return false;
      }
      for (const spelling of spellings) {
        const errand = this.errands.get(spelling);
        this.errands.delete(spelling);
        this.read.add(spelling);
        if (errand !== 'read') this.write(spelling, errand === 'repair');
      }
      return true;
    };
    while (this.errands.size > 0) if (!(await this.persist(attempt))) return false;
    return this.connection.isOpen;
  }

  private receive(topic: string, payload: Buffer): void {
    const { site, store, log } = this.parts;
    if (topic === echoTopic(site, this.nonce)) this.hasHeardEcho = true;
    if (!topic.startsWith(`${recordsTopic(site)}/`)) return;
    const spelling = Buffer.from(topic.slice(topic.lastIndexOf('/') + 1), 'base64url').toString();
    const own = store.of(spelling);
    // Most are this machine's own words coming back, which need no second check and no second copy.
    const isOwn = payload.length > 0 && own.erasedAtMs === null && payload.toString() === payloadOf(own);
    const record = isOwn ? own : this.recordIn(payload, spelling);
    if (record && topic === recordTopic(site, record.operator)) {
      const { operator } = record;
      const copies = this.atBroker.get(operator) ?? new Map<string, OperatorRecord>();
      if (isDeepStrictEqual(copies.get(operator), record)) return;
      this.atBroker.set(operator, copies.set(operator, record));
      this.read.add(operator);
      if (!isOwn) store.merge(record);
      if (this.isCaughtUp && !this.isShared(operator)) this.repairSoon(operator);
    } else if (payload.length > 0 && !this.invalidTopics.has(topic)) {
      this.invalidTopics.add(topic);
      log.warn('Ignored a message that is not a valid operator record');
    }
  }

  private recordIn(payload: Buffer, spelling: string): OperatorRecord | undefined {
    if (payload.length > 0) return parseJson(recordSchema, payload, LARGEST_RECORD_BYTES);
    return this.atBroker.get(spelling)?.has(spelling) ? emptyRecord(spelling) : undefined;
  }

  private repairSoon(operator: string): void {
    if (this.repairs.has(operator)) return;
    const repair = (): void => {
      this.repairs.delete(operator);
      for (const copy of this.copiesBehind(operator)) this.addErrand(copy.operator, 'repair');
    };
    this.repairs.set(operator, setTimeout(repair, Math.random() * LONGEST_REPAIR_WAIT_MS).unref());
  }

  private storedIds(): string[] {
    return this.parts.store.all().map(({ operator }) => operator);
  }

  private spellingsAtBroker(): string[] {
    return [...this.atBroker.values()].flatMap((copies) => [...copies.keys()]);
  }

  /** All are kept up to date, or an erasure would leave one standing. A new topic is opened only where there is none. */
  private brokerCopies(operator: string): OperatorRecord[] {
    const [id, ...aliases] = this.parts.store.names.idsOf(operator);
    const underAliases = aliases.flatMap((alias) => [...(this.atBroker.get(alias)?.values() ?? [])]);
    return [...(this.atBroker.get(id)?.values() ?? [emptyRecord(id)]), ...underAliases];
  }

  private copiesBehind(operator: string): OperatorRecord[] {
    return this.brokerCopies(operator).filter((copy) => !covers(copy, this.parts.store.lasting(operator)));
  }

  private write(spelling: string, onlyAdds: boolean): void {
    const copy = this.atBroker.get(spelling)?.get(spelling) ?? emptyRecord(spelling);
    const own = this.parts.store.of(spelling);
    if (onlyAdds ? covers(copy, own) : isDeepStrictEqual(own, copy)) return;
    const record = onlyAdds ? mergeRecords(copy, own) : own;
    const topic = recordTopic(this.parts.site, spelling);
    const onRefused = (): void => void this.refusedWrites.add(spelling);
    if (this.connection.sizeProblem(topic, payloadOf(record))) {
      // A withdrawal gets through even when the rest cannot.
      const { voiceConsent, cameraConsent, erasedAtMs } = record;
      const choices = { ...emptyRecord(spelling), voiceConsent, cameraConsent, erasedAtMs };
      if (!covers(copy, choices)) this.connection.send(topic, payloadOf(choices), { qos: 1, retain: true });
    }
    this.connection.send(topic, payloadOf(record), { qos: 1, retain: true, onRefused });
  }
}

const payloadOf = (record: OperatorRecord): string =>
  isDeepStrictEqual(record, emptyRecord(record.operator)) ? '' : JSON.stringify({ schema: 1, ...record });
