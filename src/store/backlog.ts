import type { BacklogFile, Write } from './backlog-file.js';

/** For each kind of transaction, so that hours of voice windows cannot crowd out one withdrawal of consent. */
const MOST_WRITES = 10_000;
/** What people said and did, and what holds a level up. The rest is too bulky to set room aside for. */
const OUTLASTS_A_RESTART =
  /\b(operator_records|entries|alarms|notifications|action_log|sign_ins|upsets|presence|levels)\b/;

type Writes = readonly Write[];

const kindOf = (writes: Writes): string => writes[0]?.sql ?? '';
const outlasts = (writes: Writes): boolean => OUTLASTS_A_RESTART.test(kindOf(writes));

/** The transactions that the disk or a lock refused, oldest first. They go in before anything newer does. */
export class Backlog {
  private readonly waiting = new Map<string | symbol, Writes>();
  private readonly countsByKind = new Map<string, number>();

  constructor(private readonly file?: BacklogFile) {
    for (const writes of file?.left ?? []) this.put(Symbol(), writes);
  }

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  /** It takes the place of an earlier one that replaced the same `row`. */
  add(writes: Writes, row?: string): void {
    const key = row ?? Symbol();
    this.remove(key);
    if (writes.length === 0 || (this.countsByKind.get(kindOf(writes)) ?? 0) >= MOST_WRITES) return;
    this.put(key, writes);
    if (outlasts(writes)) this.copyToFile();
  }

  /** Hands over each in turn, until one is not taken. */
  drain(take: (writes: Writes) => boolean): void {
    let isFileStale = false;
    for (const [key, writes] of this.waiting) {
      if (!take(writes)) break;
      this.remove(key);
      isFileStale ||= outlasts(writes);
    }
    if (isFileStale) this.copyToFile();
  }

  private put(key: string | symbol, writes: Writes): void {
    this.waiting.set(key, writes);
    this.count(writes, writes.length);
  }

  private remove(key: string | symbol): void {
    const writes = this.waiting.get(key);
    if (writes) this.count(writes, -writes.length);
    this.waiting.delete(key);
  }

  private count(writes: Writes, change: number): void {
    this.countsByKind.set(kindOf(writes), (this.countsByKind.get(kindOf(writes)) ?? 0) + change);
  }

  private copyToFile(): void {
    this.file?.replace([...this.waiting.values()].filter(outlasts));
  }
}
