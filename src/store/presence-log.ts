import { LONGEST_BREAK_MS } from '../models/duty.js';
import { byText, isSamePerson } from '../models/names.js';
import type { Interval } from '../models/time.js';
import { append } from '../roster/roster-index.js';
import type { Database } from './database.js';
import { keepInLists } from './keep-in-lists.js';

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
  private readonly byOperator = new Map<string, OpenPresence[]>();
  /** In order of end, because every tick asks for the last. */
  private readonly byConsole = new Map<string, OpenPresence[]>();

  constructor(private readonly database: Database) {
    const sql = 'SELECT operator, console, kind, start_ms AS startMs, end_ms AS endMs FROM presence';
    for (const span of database.all<OpenPresence>(sql)) this.index(span);
    for (const spans of this.byConsole.values()) spans.sort(byEnd);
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
      this.index(span);
    }
    this.byConsole.get(span.console)?.sort(byEnd);
    const { operator, console, kind, startMs, endMs } = span;
    this.database.write('REPLACE INTO presence VALUES (?, ?, ?, ?, ?)', operator, console, kind, startMs, endMs);
  }

  ofOperator(operator: string, asOfMs: number): Presence[] {
    return knownAt(this.byOperator.get(operator), asOfMs);
  }

  /** The spans that were most recently extended at a console: several when speech could have been anyone's. */
  latestAt(console: string, asOfMs: number): Presence[] {
    const spans = this.byConsole.get(console) ?? [];
    const latestMs = Math.min(asOfMs, spans.findLast(({ startMs }) => startMs <= asOfMs)?.endMs ?? Infinity);
    return knownAt(spans.slice(spans.findLastIndex(({ endMs }) => endMs < latestMs) + 1), asOfMs);
  }

  /** From memory only. */
  forgetBefore(timeMs: number): void {
    this.keepOnly(({ endMs }) => endMs >= timeMs);
  }

  /** From memory only. */
  forget(operator: string): void {
    this.keepOnly((span) => !isSamePerson(span.operator, operator));
  }

  private keepOnly(isKept: (span: Presence) => boolean): void {
    for (const index of [this.byOperator, this.byConsole]) keepInLists(index, isKept);
  }

  private index(span: OpenPresence): void {
    append(this.byOperator, span.operator, span);
    append(this.byConsole, span.console, span);
  }
}

const byEnd = (a: Presence, b: Presence): number => a.endMs - b.endMs || byText(a.operator, b.operator);

/** The state can hold times after `asOfMs`, in a replay or after the clock has stepped back. */
const knownAt = (spans: readonly Presence[] = [], asOfMs: number): Presence[] =>
  spans
    .filter(({ startMs }) => startMs <= asOfMs)
    .map((span) => (span.endMs > asOfMs ? { ...span, endMs: asOfMs } : span));
