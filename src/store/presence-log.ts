import { LONGEST_BREAK_MS } from '../models/duty.js';
import { isSamePerson } from '../models/names.js';
import type { Interval } from '../models/time.js';
import type { Database } from './database.js';

/** `presumed` stands for a console's named operator until they are first heard, where no roster says who is on. */
export type PresenceKind = 'speech' | 'presumed';

export interface Presence extends Interval {
  readonly operator: string;
  readonly console: string;
  readonly kind: PresenceKind;
}

type OpenPresence = Omit<Presence, 'endMs'> & { endMs: number };

/** Who was observed at which console, and when. Held in memory and written through. */
export class PresenceLog {
  private spans: OpenPresence[];
  private byOperator = new Map<string, OpenPresence[]>();
  private byConsole = new Map<string, OpenPresence[]>();

  constructor(private readonly database: Database) {
    this.spans = database.all('SELECT operator, console, kind, start_ms AS startMs, end_ms AS endMs FROM presence');
    this.reindex();
  }

  /** Extends the span that `seen` continues, or opens a new one. */
  record(seen: Presence): void {
    let span = this.byOperator
      .get(seen.operator)
      ?.findLast(
        ({ console, kind, startMs, endMs }) =>
          console === seen.console &&
          kind === seen.kind &&
          startMs <= seen.startMs &&
          seen.startMs - endMs <= LONGEST_BREAK_MS,
      );
    if (span) span.endMs = Math.max(span.endMs, seen.endMs);
    else {
      span = { ...seen };
      this.spans.push(span);
      this.index(span);
    }
    const { operator, console, kind, startMs, endMs } = span;
    this.database.write('REPLACE INTO presence VALUES (?, ?, ?, ?, ?)', operator, console, kind, startMs, endMs);
  }

  ofOperator(operator: string, asOfMs: number): Presence[] {
    return knownAt(this.byOperator.get(operator), asOfMs);
  }

  /** The spans that were most recently extended at a console: several when speech could have been anyone's. */
  latestAt(console: string, asOfMs: number): Presence[] {
    const spans = knownAt(this.byConsole.get(console), asOfMs);
    const latestMs = Math.max(...spans.map(({ endMs }) => endMs));
    return spans.filter(({ endMs }) => endMs === latestMs);
  }

  /** From memory only. */
  forgetBefore(timeMs: number): void {
    this.spans = this.spans.filter(({ endMs }) => endMs >= timeMs);
    this.reindex();
  }

  /** From memory only. */
  forget(operator: string): void {
    this.spans = this.spans.filter((span) => !isSamePerson(span.operator, operator));
    this.reindex();
  }

  private reindex(): void {
    this.byOperator = new Map();
    this.byConsole = new Map();
    for (const span of this.spans) this.index(span);
  }

  private index(span: OpenPresence): void {
    this.byOperator.set(span.operator, [...(this.byOperator.get(span.operator) ?? []), span]);
    this.byConsole.set(span.console, [...(this.byConsole.get(span.console) ?? []), span]);
  }
}

/** The state can hold times after `asOfMs`, in a replay or after the clock has stepped back. */
const knownAt = (spans: readonly Presence[] = [], asOfMs: number): Presence[] =>
  spans
    .filter(({ startMs }) => startMs <= asOfMs)
    .map((span) => (span.endMs > asOfMs ? { ...span, endMs: asOfMs } : span));
