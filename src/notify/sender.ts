import { backOffMs } from '../models/back-off.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../models/time.js';

const RETRY = { firstMs: 5 * MS_PER_SECOND, longestMs: 2 * MS_PER_MINUTE };

export interface Errand {
  readonly id: string;
  /** Resolves to why it failed, or to undefined. It never rejects. */
  run(signal: AbortSignal): Promise<string | undefined>;
}

/** Works through what is owed to one destination, one message at a time. It waits ever longer while that fails. */
export class Sender {
  /** Why the latest attempt failed. It stands until nothing is owed. */
  problem: string | undefined;
  private attempt: { readonly controller: AbortController; readonly done: Promise<void> } | undefined;
  /** Ids, the longest ago first. They go last, so that a message that is always refused holds up no other. */
  private refused: string[] = [];
  private failures = 0;
  private failedMs = -Infinity;
  private nowMs = 0;
  private isStopped = false;

  /** `owed` gives the most urgent first. */
  constructor(private readonly owed: () => Errand[]) {}

  tick(nowMs: number): void {
    this.nowMs = nowMs;
    if (this.attempt || this.isStopped) return;
    const owed = this.owed();
    this.refused = this.refused.filter((refused) => owed.some(({ id }) => id === refused));
    const [next] = owed.toSorted((a, b) => this.refused.indexOf(a.id) - this.refused.indexOf(b.id));
    if (!next) [this.problem, this.failures] = [undefined, 0];
    else if (!this.isWaiting(next)) this.start(next);
  }

  /** Resolves when no attempt is under way. */
  async settled(): Promise<void> {
    while (this.attempt) await this.attempt.done;
  }

  /** An attempt gets `graceMs` to end, as one that is cut off may be sent twice. */
  async stop(graceMs: number): Promise<void> {
    this.isStopped = true;
    const timer = setTimeout(() => this.attempt?.controller.abort(), graceMs);
    await this.settled();
    clearTimeout(timer);
  }

  /** A new message is always tried at once. A clock that has stepped back ends the wait. */
  private isWaiting({ id }: Errand): boolean {
    const waitedMs = this.nowMs - this.failedMs;
    return (
      this.refused.includes(id) && this.failures > 0 && waitedMs >= 0 && waitedMs < backOffMs(RETRY, this.failures - 1)
    );
  }

  private start({ id, run }: Errand): void {
    const controller = new AbortController();
    const done = run(controller.signal).then((problem) => {
      this.attempt = undefined;
      this.failures = problem === undefined ? 0 : this.failures + 1;
      if (problem !== undefined) {
        [this.problem, this.failedMs] = [problem, this.nowMs];
        this.refused = [...this.refused.filter((refused) => refused !== id), id];
      }
      this.tick(this.nowMs);
    });
    this.attempt = { controller, done };
  }
}
