import { operatorsIn } from '../../config/known-ids.js';
import type { Config } from '../../config/schema.js';
import { formatProblem, InputError, messageOf } from '../../errors.js';
import type { Logger } from '../../log.js';
import type { PersonEntry } from '../../messages/entries.js';
import type { FaultList } from '../../messages/faults.js';
import { sharedDetails } from '../../messages/shared-duty.js';
import type { Directory } from '../../models/directory.js';
import { lastResult } from '../../models/last-result.js';
import { lookAlikes } from '../../models/look-alikes.js';
import { isSamePerson, type Speller, speller } from '../../models/names.js';
import { type Interval, MS_PER_DAY } from '../../models/time.js';
import { directoryOf } from '../../roster/directory-of.js';
import { type HoursPolicy, loadHoursPolicy } from '../../roster/hours-rules/policy.js';
import { readRoster } from '../../roster/read-roster.js';
import { readSleepLog } from '../../roster/read-sleep-log.js';
import { respellLog, respellRoster } from '../../roster/respell.js';
import type { Roster } from '../../roster/roster.js';
import { RosterIndex } from '../../roster/roster-index.js';
import type { SleepLog } from '../../store/sleep-store.js';
import type { Stores } from '../../store/stores.js';
import { ChangedRoster, withDeviations } from './changed-roster.js';
import { checkIds, type IdCheck } from './id-check.js';
import { extended, looksCutShort, widen, withHistory } from './roster-history.js';

/** Enough to see what one more shift does to the shifts and the limits that follow it. */
const ROOM_AFTER_MS = 21 * MS_PER_DAY;

export interface PlanParts extends Pick<Stores, 'rosters' | 'sleeps' | 'records' | 'voices' | 'entries'> {
  readonly config: Config;
  readonly faults: FaultList;
  readonly log: Logger;
}

interface InForce {
  readonly roster: ChangedRoster;
  readonly hours: HoursPolicy | undefined;
}

/** The roster and the sleep log in force. A file that cannot be read leaves the last good one standing. */
export class Plan {
  /** As the files have it. Agents share this, and each lays the entries over it. */
  filed: RosterIndex;
  sleepLog: SleepLog;
  private configuredHours: HoursPolicy | undefined;
  private readonly lastInForce = lastResult<InForce>();
  private inFile: Pick<Roster, 'coverage' | 'operators'> | undefined;
  private accounts: readonly string[] = [];
  private ids: IdCheck | undefined;
  private readonly lastCheck = lastResult<IdCheck>();
  private readonly lastSpeller = lastResult<Speller>();
  private readonly lastDirectory = lastResult<Directory>();

  constructor(private readonly parts: PlanParts) {
    this.filed = new RosterIndex(parts.config.roster && parts.rosters.read());
    this.sleepLog = parts.config.sleepLog ? parts.sleeps.read() : new Map();
  }

  /** People's and consoles' names and other details. */
  get directory(): Directory {
    const { config, records } = this.parts;
    const { roster } = this.filed;
    return this.lastDirectory([roster?.people], () =>
      directoryOf(config, roster, (id) =>
        sharedDetails({ listings: records.of(id).listings.filter(({ agent }) => agent !== config.agentId) }),
      ),
    );
  }

  /** The file's roster with supervisors' changes over it. It is the same object until either changes. */
  get roster(): ChangedRoster {
    return this.withEntries().roster;
  }

  /** With the deviations that supervisors have recorded. */
  get hours(): HoursPolicy | undefined {
    return this.withEntries().hours;
  }

  /** `roster`, or a copy that goes further, where an endless pattern or calendar is not yet laid out well past `timeMs`. */
  async rosterReaching(timeMs: number): Promise<RosterIndex> {
    const { roster } = this.filed;
    if (!roster || this.inFile?.coverage.endMs !== Infinity || timeMs + ROOM_AFTER_MS <= roster.coverage.endMs)
      return this.roster;
    const span = { startMs: timeMs, endMs: timeMs };
    // A file that has just broken has its fault, and the days beyond stay unknown.
    const later = await this.readRoster(span).catch(() => undefined);
    if (later?.coverage.endMs !== Infinity) return this.roster;
    return this.withChanges(new RosterIndex(extended(roster, later, widen(span).endMs)), this.entriesInForce());
  }

  /** Reads the files for a run over `span`. Throws their problems. */
  async load(span: Interval): Promise<void> {
    const roster = await this.readRoster(span);
    if (roster) this.adopt(roster, span);
    await this.readSleepLog();
    await this.readHoursRules();
    this.checkIds();
  }

  /** Like `load`, but what was saved by an earlier run keeps the service going when the file is broken. */
  async loadOrKeep(span: Interval): Promise<void> {
    if (this.parts.config.roster ? !this.filed.roster : this.sleepLog.size === 0) return this.load(span);
    await this.reloadRoster(span, { acceptShrunk: true });
    await this.reloadSleepLog();
    await this.readHoursRules();
  }

  /** A file that has only lost many shifts needs `acceptShrunk`. */
  async reloadRoster(span: Interval, { acceptShrunk }: { acceptShrunk: boolean }): Promise<void> {
    await this.keepingLastGood('roster', async () => {
      const roster = await this.readRoster(span);
      if (!roster) return;
      if (!acceptShrunk && looksCutShort(roster, this.filed.roster)) {
        throw new InputError(
          `${this.parts.config.roster?.file} has lost many of its shifts and may be half-written. It is taken once it has stayed so for a minute.`,
        );
      }
      this.adopt(roster, span);
    });
  }

  reloadSleepLog(): Promise<void> {
    return this.keepingLastGood('sleep-log', () => this.readSleepLog());
  }

  /** Drops, from memory only, the shifts carried over from earlier files. What the file says now still counts. */
  forget(operator: string): void {
    const { roster } = this.filed;
    if (!roster) return;
    const firstDayMs = this.inFile?.coverage.startMs ?? Date.now() - MS_PER_DAY;
    const shifts = roster.shifts.filter(
      (shift) => !isSamePerson(operator, shift.operator) || shift.startMs >= firstDayMs,
    );
    const isListed = this.inFile?.operators.includes(operator) ?? true;
    const operators = roster.operators.filter((id) => id !== operator || isListed);
    const people = roster.people?.filter(({ id }) => id !== operator || isListed);
    this.filed = new RosterIndex({ ...roster, shifts, operators, people });
  }

  /** The id as this agent spells it. A page's account or another agent may use an alias, or another letter case. */
  spelling(operator: string): string {
    return this.lastSpeller([this.roster], () => speller(this.knownIds()))(this.parts.records.names.spell(operator));
  }

  knows(operator: string): boolean {
    return this.knownIds().includes(operator);
  }

  /** Says why nobody has this id, naming whoever may be meant. */
  whyUnknown(operator: string): string {
    const alike = lookAlikes([...this.knownIds(), operator], this.parts.records.names).find(([id]) => id === operator);
    return `that operator is in neither the config nor the roster${alike ? `: is "${operator}" meant for "${alike[1]}"?` : ''}`;
  }

  /** The ids that may be this person's too, until the config says whether they are. */
  lookAlikesOf(operator: string): readonly string[] {
    if (!this.ids) this.checkIds();
    return this.ids?.lookAlikes.get(operator) ?? [];
  }

  /** They are checked when next needed, so that a burst of records costs one check. */
  noteNewIds(): void {
    this.ids = undefined;
  }

  /** Raises a fault for ids that look alike or are nobody's. `accounts` are the operators who have a PIN. */
  checkIds(accounts = this.accounts): void {
    const { records, voices, faults } = this.parts;
    this.accounts = accounts;
    const current = this.knownIds();
    const shared = records.all().flatMap(({ operator, rosters }) => (rosters.length > 0 ? operator : []));
    const stored = [...records.all().map(({ operator }) => operator), ...voices.operators()];
    this.ids = this.lastCheck([this.filed, this.sleepLog, JSON.stringify([current, accounts, shared, stored])], () => {
      const met = {
        current,
        rostered: [...this.filed.ids(), ...shared],
        sleepLog: [...this.sleepLog.keys()],
      };
      return checkIds({ ...met, accounts, stored }, records.names);
    });
    faults.set('operator-ids', this.ids.problem);
  }

  knownIds(): string[] {
    return [...operatorsIn(this.parts.config), ...(this.roster.roster?.operators ?? [])];
  }

  private withEntries(): InForce {
    const { filed, configuredHours } = this;
    return this.lastInForce([filed, configuredHours, this.parts.records.planRevision], this.layEntries);
  }

  private readonly layEntries = (): InForce => {
    const entries = this.entriesInForce();
    return {
      roster: this.withChanges(this.filed, entries),
      hours: this.configuredHours && withDeviations(this.configuredHours, entries),
    };
  };

  private entriesInForce(): PersonEntry[] {
    const spell = speller([...operatorsIn(this.parts.config), ...this.filed.ids()]);
    return this.parts.entries.inForce().map((entry) => ({ ...entry, operator: spell(entry.operator) }));
  }

  private withChanges(filed: RosterIndex, entries: readonly PersonEntry[]): ChangedRoster {
    return new ChangedRoster(filed, entries, this.parts.config.consoles);
  }

  private async readHoursRules(): Promise<void> {
    const { hours, folder, site } = this.parts.config;
    const { names } = this.parts.records;
    this.configuredHours = hours && (await loadHoursPolicy(hours, { folder, timezone: site.timezone, names }));
  }

  private async readRoster(span: Interval): Promise<Roster | undefined> {
    const {
      config,
      records: { names },
    } = this.parts;
    const read =
      config.roster && (await readRoster(config.roster, { timezone: config.site.timezone, span: widen(span), names }));
    return read && respellRoster(read, config, this.filed.ids());
  }

  private async readSleepLog(): Promise<void> {
    const { config, records } = this.parts;
    if (!config.sleepLog) return;
    const read = await readSleepLog(config.sleepLog, { timezone: config.site.timezone, names: records.names });
    this.sleepLog = respellLog(read, [...this.knownIds(), ...this.filed.ids()]);
    this.parts.sleeps.save(this.sleepLog);
  }

  private adopt(read: Roster, span: Interval): void {
    const { rosters, log } = this.parts;
    for (const warning of read.warnings) log.warn(formatProblem(warning));
    const roster = withHistory(read, this.filed, span);
    rosters.save(roster);
    this.inFile = { coverage: read.coverage, operators: read.operators };
    this.filed = new RosterIndex(roster);
    this.sleepLog = respellLog(this.sleepLog, this.knownIds());
    log.info({ shifts: read.shifts.length, operators: read.operators.length }, 'Roster loaded');
  }

  private async keepingLastGood(code: 'roster' | 'sleep-log', read: () => Promise<void>): Promise<void> {
    try {
      await read();
      this.parts.faults.set(code, undefined);
    } catch (error) {
      if (!(error instanceof InputError))
        this.parts.log.error({ err: error, fault: code }, 'Reading failed in Midwatch itself');
      this.parts.faults.set(code, `The last good version stays in force. ${messageOf(error)}`);
    }
    this.checkIds();
  }
}
