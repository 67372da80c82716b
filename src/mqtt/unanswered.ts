/** Silence is counted in timer ticks, so that a pause of this process is not blamed on the broker. */
const CHECKS_PER_TIMEOUT = 10;

/** The packets that a broker has yet to answer on one connection. It tells when none has been answered for too long. */
export class Unanswered {
  count = 0;
  private readonly largest = { sent: 0, answered: 0 };
  private silentChecks = 0;
  private watchdog: NodeJS.Timeout | undefined;

  constructor(
    private readonly timeoutMs: number,
    private readonly onSilence: () => void,
  ) {}

  /** The largest packet sent, if the broker has answered none as large. It may be why the broker hung up. */
  get suspectBytes(): number {
    const { sent, answered } = this.largest;
    return sent > answered ? sent : 0;
  }

  /** Call the result when the answer comes. */
  add(bytes = 0): () => void {
    const { largest } = this;
    this.count++;
    largest.sent = Math.max(largest.sent, bytes);
    this.watchdog ??= setInterval(() => this.check(), this.timeoutMs / CHECKS_PER_TIMEOUT);
    return () => {
      this.count--;
      this.silentChecks = 0;
      largest.answered = Math.max(largest.answered, bytes);
    };
  }

  stop(): void {
    clearInterval(this.watchdog);
    this.watchdog = undefined;
  }

  private check(): void {
    if (this.count === 0) this.stop();
    else if (++this.silentChecks > CHECKS_PER_TIMEOUT) this.onSilence();
  }
}
