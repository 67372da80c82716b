import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { InputError } from '../errors.js';
import { Backlog } from './backlog.js';
import { BacklogFile, type SqlValue, type Write } from './backlog-file.js';
import { mayPass, stateProblem } from './state-errors.js';
import { closeSqlite, createFolder, lockFolder, openStateCopy, openStateFile } from './state-file.js';

export type { SqlValue };

/** Only what is refused may succeed later. */
type Outcome = 'saved' | 'refused' | 'failed' | 'nested';

/** How long a write waits for another process's. The agent's wait holds up the estimates. */
const AGENT_WAIT_MS = 250;
const VISITOR_WAIT_MS = 10_000;

/** The agent's SQLite state. A failed write becomes `fault` and never stops the estimates. */
export class Database {
  /** Why the latest write failed, or undefined when it succeeded. */
  fault: string | undefined;
  private readonly statements = new Map<string, StatementSyncInstance>();
  private backlog = new Backlog();
  /** Set while a refused transaction is being written down for later. */
  private deferred: Write[] | undefined;

  private constructor(
    private readonly sqlite: DatabaseSyncInstance,
    private readonly waitMs = 0,
    private readonly lock?: DatabaseSyncInstance,
  ) {}

  /** Opens the state in `folder`, for this process alone, with what the last one could not save. */
  static open(folder: string): Database {
    const lock = lockFolder(folder);
    let database: Database | undefined;
    try {
      database = new Database(openStateFile(folder, AGENT_WAIT_MS), AGENT_WAIT_MS, lock);
      database.backlog = new Backlog(BacklogFile.open(folder));
      // To go on would be to decide without a check-in or a withdrawal that was accepted.
      if (!database.saveBacklog()) throw new InputError(`${folder}: ${database.fault}`);
      return database;
    } catch (error) {
      (database ?? lock).close();
      throw error;
    }
  }

  /** Opens the state for a short write, whether or not an agent is using it. */
  static beside(folder: string): Database {
    createFolder(folder);
    return new Database(openStateFile(folder, VISITOR_WAIT_MS), VISITOR_WAIT_MS);
  }

  /** A copy of the state in `folder` that is thrown away on close; empty when there is none, as are the tables in `leftEmpty`. */
  static throwaway(folder?: string, leftEmpty?: RegExp): Database {
    return new Database(openStateCopy(folder, leftEmpty));
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  iterate<Row>(sql: string, ...values: SqlValue[]): Iterable<Row> {
    return this.prepared(sql).iterate(...values) as Iterable<Row>;
  }

  /** Outside a transaction, it is one of its own. */
  write(sql: string, ...values: SqlValue[]): void {
    if (this.deferred) this.deferred.push({ sql, values });
    else if (this.sqlite.isTransaction) this.prepared(sql).run(...values);
    else this.transaction(() => this.write(sql, ...values));
  }

  /**
   * Commits all the writes in `work` together: now, or once the disk allows. After a refusal `work` is run again, only
   * to list its writes, so it must change nothing else, and its reads may not see them.
   */
  transaction(work: () => void): void {
    if (this.run(work) !== 'refused') return;
    const writes: Write[] = [];
    this.deferred = writes;
    try {
      work();
    } catch (error) {
      this.noteFailure(error);
      return;
    } finally {
      this.deferred = undefined;
    }
    this.backlog.add(writes, this.rowReplacedBy(writes));
  }

  /** Commits all the writes in `work` now, or never. Within a transaction, they share its fate. */
  attempt(work: () => void): boolean {
    return this.run(work) === 'saved';
  }

  /** Makes the writes that were refused, oldest first. False while some are left. */
  saveBacklog(): boolean {
    if (this.backlog.isEmpty) return true;
    // Every write comes here first, and to wait each time for a lock that stands would stall the agent.
    this.sqlite.exec('PRAGMA busy_timeout = 0');
    this.backlog.drain(
      (writes) =>
        this.commit(() => {
          for (const { sql, values } of writes) this.write(sql, ...values);
        }) !== 'refused',
    );
    this.sqlite.exec(`PRAGMA busy_timeout = ${this.waitMs}`);
    return this.backlog.isEmpty;
  }

  close(): void {
    this.saveBacklog();
    closeSqlite(this.sqlite);
    this.lock?.close();
  }

  private run(work: () => void): Outcome {
    if (!this.deferred && !this.sqlite.isTransaction) return this.saveBacklog() ? this.commit(work) : 'refused';
    work();
    return 'nested';
  }

  private commit(work: () => void): Outcome {
    try {
      const changesBefore = this.fault && this.totalChanges();
      this.sqlite.exec('BEGIN IMMEDIATE');
      work();
      this.sqlite.exec('COMMIT');
      // A write that changes nothing succeeds on a full disk too.
      if (this.fault && this.totalChanges() !== changesBefore) this.fault = undefined;
      return 'saved';
    } catch (error) {
      if (this.sqlite.isTransaction) this.sqlite.exec('ROLLBACK');
      this.noteFailure(error);
      return mayPass(error) ? 'refused' : 'failed';
    }
  }

  private noteFailure(error: unknown): void {
    this.fault = `The state in stateDir cannot be saved: ${stateProblem(error)}`;
  }

  /** The table and primary key, if `writes` do nothing but replace one whole row. */
  private rowReplacedBy([write, ...others]: readonly Write[]): string | undefined {
    const [, table] = /^REPLACE INTO (\w+) VALUES \([?, ]+\)$/.exec(write?.sql ?? '') ?? [];
    if (!write || !table || others.length > 0) return undefined;
    try {
      const key = this.all<{ cid: number }>('SELECT cid FROM pragma_table_info(?) WHERE pk', table);
      return key.length > 0 ? JSON.stringify([table, ...key.map(({ cid }) => write.values[cid])]) : undefined;
    } catch {
      // A disk that refuses writes may refuse this too.
      return undefined;
    }
  }

  private totalChanges(): number | undefined {
    return this.all<{ changes: number }>('SELECT total_changes() AS changes')[0]?.changes;
  }

  private prepared(sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
