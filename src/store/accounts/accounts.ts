import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type KnownIds, namesIn } from '../../config/known-ids.js';
import { InputError } from '../../errors.js';
import { Names, personKey } from '../../models/names.js';
import { type Account, type Role, readAccounts, writeAccounts } from './accounts-file.js';
import { Throttle } from './throttle.js';

/** By the memory that a hash takes; `p` makes up the time. */
const SCRYPT_COSTS = { 16: { N: 2 ** 14, r: 8, p: 5 }, 32: { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 } };
/** glibc gives a block of this size back at once. It would keep a smaller one for good, in each of four threads. */
const SCRYPT_MIB = 32;
const HASH_BYTES = 32;
const SALT_BYTES = 16;
const LONGEST_TEXT = 128;
const SHORTEST_SECRET: Readonly<Record<Role, number>> = { operator: 6, supervisor: 10, display: 10 };
const MOST_WAITING = 32;

export const SECRET_NAMES: Readonly<Record<Role, string>> = {
  operator: 'PIN',
  supervisor: 'password',
  display: 'password',
};

const hash = (secret: string, salt: string, scryptMib: Account['scryptMib'] = SCRYPT_MIB): Promise<Buffer> =>
  new Promise((resolve, reject) =>
    scrypt(secret.normalize('NFKC'), salt, HASH_BYTES, SCRYPT_COSTS[scryptMib], (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );

export const openAccounts = (
  config: KnownIds & { stateDir: string; web?: { accountsFile?: string } },
  names = namesIn(config),
): Accounts => Accounts.open(config.web?.accountsFile ?? join(config.stateDir, 'accounts.json'), names);

/** Who may sign in to the pages. A change to the file takes effect at once. */
export class Accounts {
  private accounts: readonly Account[] = [];
  private fileVersion = '';
  private readonly throttle = new Throttle();
  /** One hash at a time, so that sign-ins cannot take the threads that read audio. */
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  private constructor(
    readonly file: string,
    private readonly names: Names,
  ) {}

  /** Throws an InputError if the file is there and cannot be read. */
  static open(file: string, names = new Names()): Accounts {
    const accounts = new Accounts(file, names);
    accounts.accounts = readAccounts(file);
    return accounts;
  }

  /** False also while `waitMs` is above 0. An unknown id takes as long as a known one, but for a hash from 0.1.0. */
  async verify(role: Role, id: string, secret: string): Promise<boolean> {
    if (Math.max(id.length, secret.length) > LONGEST_TEXT) return false;
    if (this.waitMs(role, id) > 0 || this.waiting >= MOST_WAITING) return false;
    this.throttle.count(this.keyOf(role, id));
    const account = this.find(role, id);
    const given = await this.inTurn(() => hash(secret, account?.salt ?? '', account?.scryptMib));
    if (!account || !timingSafeEqual(given, Buffer.from(account.scrypt, 'base64'))) return false;
    this.throttle.clear(this.keyOf(role, id));
    return true;
  }

  /** How long until this id may try again, after several wrong secrets. */
  waitMs(role: Role, id: string): number {
    return this.throttle.waitMs(this.keyOf(role, id));
  }

  /** Changes with the secret and is undefined after removal, so a session that keeps it can end with its account. */
  stamp(role: Role, id: string): string | undefined {
    return this.find(role, id)?.salt;
  }

  /** The id as the config spells it, or else as its account does. */
  spelling(role: Role, typed: string): string {
    const id = typed.trim();
    return this.personOf(role, this.find(role, id)?.id ?? id);
  }

  hasSupervisors(): boolean {
    return this.list().some(({ role }) => role === 'supervisor');
  }

  operators(): string[] {
    return this.list().flatMap(({ role, id }) => (role === 'operator' ? id : []));
  }

  list(): { role: Role; id: string }[] {
    return this.current().map(({ role, id }) => ({ role, id }));
  }

  /** Adds the account, or gives it a new secret. */
  async add(role: Role, id: string, secret: string): Promise<void> {
    if (id === '' || id !== id.trim() || id.length > LONGEST_TEXT)
      throw new InputError(`An id has 1 to ${LONGEST_TEXT} characters, with no space at either end.`);
    const rival = role === 'display' ? 'supervisor' : 'display';
    if (role !== 'operator' && this.find(rival, id))
      throw new InputError(`That is the name of a ${rival}, and both sign in on one form. Choose another.`);
    checkSecret(role, secret);
    const salt = randomBytes(SALT_BYTES).toString('base64');
    const hashed = (await hash(secret, salt)).toString('base64');
    const account: Account = { role, id, addedAtMs: Date.now(), salt, scrypt: hashed, scryptMib: SCRYPT_MIB };
    writeAccounts(this.file, [...this.others(role, id), account]);
  }

  /** False when there was no such account, or it was added after `addedByMs`. */
  remove(role: Role, id: string, addedByMs = Infinity): boolean {
    const goes = (account: Account): boolean => this.isFor(account, role, id) && account.addedAtMs <= addedByMs;
    if (!this.current().some(goes)) return false;
    writeAccounts(
      this.file,
      readAccounts(this.file).filter((account) => !goes(account)),
    );
    return true;
  }

  /** Only operators have aliases. */
  private personOf(role: Role, id: string): string {
    return role === 'operator' ? this.names.spell(id) : id;
  }

  /** The same for every spelling of an id: a tablet's keyboard capitalises. */
  private keyOf(role: Role, id: string): string {
    return `${role} ${personKey(this.personOf(role, id))}`;
  }

  private isFor(account: Account, role: Role, id: string): boolean {
    return this.keyOf(account.role, account.id) === this.keyOf(role, id);
  }

  private others(role: Role, id: string): Account[] {
    return readAccounts(this.file).filter((account) => !this.isFor(account, role, id));
  }

  /** Where an alias has joined two accounts, the one whose secret was set last. */
  private find(role: Role, id: string): Account | undefined {
    return this.current().findLast((account) => this.isFor(account, role, id));
  }

  private current(): readonly Account[] {
    try {
      const stats = statSync(this.file, { throwIfNoEntry: false });
      const version = `${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
      if (version !== this.fileVersion) this.accounts = readAccounts(this.file);
      this.fileVersion = version;
    } catch {
      // The last good accounts stay in force: to have no supervisors would open a board on loopback to everyone.
    }
    return this.accounts;
  }

  private inTurn(work: () => Promise<Buffer>): Promise<Buffer> {
    this.waiting++;
    const result = this.queue.then(work, work).finally(() => this.waiting--);
    this.queue = result;
    return result;
  }
}

function checkSecret(role: Role, secret: string): void {
  const name = SECRET_NAMES[role];
  if (secret.length < SHORTEST_SECRET[role] || secret.length > LONGEST_TEXT)
    throw new InputError(`A ${name} has ${SHORTEST_SECRET[role]} to ${LONGEST_TEXT} characters. Choose another.`);
  if (role === 'operator' && !/^\d+$/.test(secret))
    throw new InputError('A PIN has only the digits 0 to 9, because a tablet shows a number pad for it.');
  if (new Set(secret).size === 1 || '01234567890 09876543210'.includes(secret))
    throw new InputError(`That ${name} is among the first that anyone would guess. Choose another.`);
}
