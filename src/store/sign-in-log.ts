import { mergeSignIns, type SignIn } from '../messages/shared-duty.js';
import { isSamePerson, PersonMap } from '../models/names.js';
import type { Database } from './database.js';
import { keepInLists } from './keep-in-lists.js';
import type { RecordStore } from './records/record-store.js';

export type PersonSignIn = SignIn & { readonly operator: string };

type Row = Omit<PersonSignIn, 'signedOut' | 'joined'> & Record<'signedOut' | 'joined', 0 | 1>;

/** The sign-ins at this agent's consoles, written through, joined with those that the records bring from others. */
export class SignInLog {
  private readonly own = new PersonMap<PersonSignIn[]>();
  /** In order of end, because every tick asks which are open. */
  private readonly byConsole = new Map<string, PersonSignIn[]>();
  private readonly known = new PersonMap<{ shared: readonly SignIn[]; all: PersonSignIn[] }>();

  constructor(
    private readonly database: Database,
    private readonly records: RecordStore,
  ) {
    const sql =
      'SELECT operator, console, start_ms AS startMs, end_ms AS endMs, signed_out AS signedOut, joined FROM sign_ins ORDER BY start_ms';
    for (const row of database.all<Row>(sql))
      this.remember({ ...row, signedOut: row.signedOut === 1, joined: row.joined === 1 });
  }

  /** Adds a sign-in at one of this agent's consoles. */
  add(signIn: PersonSignIn): void {
    this.write(signIn);
    this.share(signIn.operator);
  }

  /** At any agent's console. */
  end({ operator, ...signIn }: PersonSignIn, timeMs: number, signedOut = false): void {
    const ended = { ...signIn, endMs: Math.max(timeMs, signIn.startMs), signedOut };
    if (this.own.get(operator)?.some((own) => isSame(own, ended))) this.write({ ...ended, operator });
    else this.records.add(operator, { signIns: [ended] });
    this.share(operator);
  }

  /** Brings the table and the person's record up to date with each other. The record keeps only the latest. */
  share(operator: string): void {
    const all = this.everyOneOf(operator);
    for (const own of [...(this.own.get(operator) ?? [])]) {
      const known = all.find((signIn) => isSame(signIn, own)) ?? own;
      if (known.endMs !== own.endMs || known.signedOut !== own.signedOut)
        this.write({ ...known, operator: own.operator });
    }
    this.records.add(operator, { signIns: all.map(({ operator: _, ...signIn }) => signIn) });
  }

  /** Oldest first, at every console of the site. */
  ofOperator(operator: string, asOfMs: number): PersonSignIn[] {
    const all = this.everyOneOf(operator);
    return all.slice(0, all.findLastIndex(({ startMs }) => startMs <= asOfMs) + 1);
  }

  /** Those that nobody had ended by `timeMs`, though they may have lapsed. Oldest first. */
  openAt(console: string, timeMs: number): PersonSignIn[] {
    const isOpenHere = (signIn: SignIn): boolean => isOpen(signIn, timeMs) && signIn.console === console;
    const here = this.byConsole.get(console) ?? [];
    const unended = here.slice(here.findLastIndex((signIn) => endOf(signIn) <= timeMs) + 1);
    return peopleIn(unended.filter(isOpenHere))
      .flatMap((operator) => this.everyOneOf(operator).filter(isOpenHere))
      .sort((a, b) => a.startMs - b.startMs);
  }

  /** Everyone who has signed in at that console of this agent. */
  peopleAt(console: string): string[] {
    return peopleIn(this.byConsole.get(console) ?? []);
  }

  /** Those of this agent at which the person has signed in. */
  ownConsolesOf(operator: string): string[] {
    return this.own.get(operator)?.map(({ console }) => console) ?? [];
  }

  /** From memory only. */
  forget(operator: string): void {
    this.keepOnly((signIn) => !isSamePerson(signIn.operator, operator));
  }

  /** From memory only. */
  forgetBefore(timeMs: number): void {
    this.keepOnly(({ startMs }) => startMs >= timeMs);
  }

  private keepOnly(isKept: (signIn: PersonSignIn) => boolean): void {
    for (const index of [this.own, this.byConsole]) keepInLists(index, isKept);
    this.known.clear();
  }

  private everyOneOf(operator: string): PersonSignIn[] {
    const shared = this.records.of(operator).signIns;
    const known = this.known.get(operator);
    if (known?.shared === shared && (known.all[0]?.operator ?? operator) === operator) return known.all;
    const merged = mergeSignIns([...(this.own.get(operator) ?? []), ...shared]);
    const all = endedByMoves(merged).map((signIn) => ({ ...signIn, operator }));
    this.known.set(operator, { shared, all });
    return all;
  }

  private write(signIn: PersonSignIn): void {
    this.remember(signIn);
    const { operator, console, startMs, endMs, signedOut, joined } = signIn;
    const sql = 'REPLACE INTO sign_ins VALUES (?, ?, ?, ?, ?, ?)';
    this.database.write(sql, operator, console, startMs, endMs, Number(signedOut), Number(joined));
  }

  private remember(signIn: PersonSignIn): void {
    const { operator, console } = signIn;
    const own = this.own.get(operator) ?? [];
    const here = this.byConsole.get(console) ?? [];
    const earlier = own.findLast((other) => isSame(other, signIn));
    if (earlier) for (const list of [own, here]) list.splice(list.lastIndexOf(earlier), 1);
    own.push(signIn);
    here.splice(here.findLastIndex((other) => endOf(other) <= endOf(signIn)) + 1, 0, signIn);
    this.own.set(operator, own);
    this.byConsole.set(console, here);
    this.known.delete(operator);
  }
}

const isSame = (a: SignIn, b: SignIn): boolean => a.startMs === b.startMs && a.console === b.console;

const endOf = ({ endMs }: SignIn): number => endMs ?? Infinity;

const peopleIn = (signIns: readonly PersonSignIn[]): string[] =>
  signIns.length > 0 ? [...new PersonMap(signIns.map(({ operator }) => [operator, operator])).values()] : [];

export const isOpen = (signIn: SignIn, timeMs: number): boolean => signIn.startMs <= timeMs && timeMs < endOf(signIn);

/** It took the person from every other console. One of no length only marks that they left. */
export const isMove = ({ joined, startMs, endMs }: SignIn): boolean => !joined && endMs !== startMs;

/** A move made during an outage could not end the sign-ins that its agent had not heard of. */
function endedByMoves(signIns: readonly SignIn[]): SignIn[] {
  const moves = signIns.filter(isMove);
  return signIns.map((signIn) => {
    const movedMs = moves.find(({ startMs }) => startMs > signIn.startMs)?.startMs ?? Infinity;
    return movedMs < (signIn.endMs ?? Infinity) ? { ...signIn, endMs: movedMs } : signIn;
  });
}
