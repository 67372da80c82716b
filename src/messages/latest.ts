import type { ConsoleMessage, ConsolePayload, Crew, MessageKind } from './console.js';

interface Held {
  readonly payload: object;
  readonly wallMs: number;
  readonly monotonicMs: number;
}

/** The last message of each kind from each of this agent's consoles. */
export class Latest {
  /** By kind, then by console. */
  private readonly held = new Map<MessageKind, Map<string, Held>>();

  note({ kind, payload }: ConsoleMessage): void {
    const ofKind = this.held.get(kind) ?? new Map<string, Held>();
    ofKind.delete(payload.console);
    ofKind.set(payload.console, { payload, wallMs: Date.now(), monotonicMs: performance.now() });
    this.held.set(kind, ofKind);
  }

  /** The age runs from when it was noted, because the messages of a replay carry times that are not the wall clock's. */
  get<Kind extends MessageKind>(
    console: string,
    kind: Kind,
  ): { payload: ConsolePayload<Kind>; ageMs: number } | undefined {
    const held = this.held.get(kind)?.get(console);
    if (!held) return undefined;
    // The monotonic clock stands still during a suspend, and the wall clock can step back.
    const ageMs = Math.max(Date.now() - held.wallMs, Math.round(performance.now() - held.monotonicMs));
    return { payload: held.payload as ConsolePayload<Kind>, ageMs };
  }

  /** One from each console, the newest last. */
  all<Kind extends MessageKind>(kind: Kind): ConsolePayload<Kind>[] {
    return [...(this.held.get(kind)?.values() ?? [])].map(({ payload }) => payload as ConsolePayload<Kind>);
  }

  /** Everyone at the console in its last estimate. */
  peopleAt(console: string): readonly Omit<Crew['people'][number], 'shiftEnd'>[] {
    const estimate = this.get(console, 'estimate')?.payload;
    if (!estimate) return [];
    return estimate.people > 1 ? (this.get(console, 'crew')?.payload.people ?? []) : [estimate];
  }
}
