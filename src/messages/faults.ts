import type { Logger } from '../log.js';

export type FaultCode =
  | 'feed'
  | 'no-speech'
  | 'encoder'
  | 'overload'
  | 'several-voices'
  | 'unrecognised'
  | 'learning'
  | 'voice-model'
  | 'roster'
  | 'roster-ending'
  | 'roster-expired'
  | 'roster-clash'
  | 'roster-console'
  | 'sleep-log'
  | 'operator-ids'
  | 'state'
  | 'erasure'
  | 'broker'
  | 'outbox'
  | 'notify'
  | 'records'
  | 'waiting'
  | 'clock'
  | 'clock-jump'
  | 'pipeline';

export interface Fault {
  readonly code: FaultCode;
  /** The cause, then the remedy. */
  readonly message: string;
}

/** The faults that stand now. Each is logged once when it begins or changes, and once when it ends. */
export class FaultList {
  private readonly messages = new Map<FaultCode, string>();
  private standing: readonly Fault[] = [];

  constructor(private readonly log: Logger) {}

  /** An undefined message ends the fault. */
  set(code: FaultCode, message: string | undefined): void {
    if (message === this.messages.get(code)) return;
    if (message === undefined) {
      this.messages.delete(code);
      this.log.info({ fault: code }, 'Fault cleared');
    } else {
      this.messages.set(code, message);
      this.log.warn({ fault: code }, message);
    }
    this.standing = [...this.messages].map(([code, message]) => ({ code, message }));
  }

  has(code: FaultCode): boolean {
    return this.messages.has(code);
  }

  /** The same object until a fault begins, changes or ends. */
  list(): readonly Fault[] {
    return this.standing;
  }
}
