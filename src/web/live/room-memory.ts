import { formatUtc } from '../../files/time-text.js';
import type { Logger } from '../../log.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { ActionLog } from '../../store/action-log.js';
import { BoardStore, type Sightings } from '../../store/board-store.js';
import type { Database } from '../../store/database.js';
import type { RecordStore } from '../../store/records/record-store.js';
import { scopesAskedBy } from '../../store/records/removals.js';
import type { ConsoleWatch, IsErased } from './console-watch.js';
import { PAYLOADS } from './payloads.js';
import type { Room } from './room.js';

const SAVE_EVERY_MS = MS_PER_SECOND / 2;
/** An estimate at the same level is not worth a write to the disk every 20 s. */
const RENEW_AFTER_MS = 5 * MS_PER_MINUTE;
/** A fault's message may name people, and is filed under nobody, so an erasure would miss it. */
const FAULT_NOT_KEPT = "Its details are in the agent's log.";

/** Keeps the room on disk, so that no restart of the board or the broker makes a console or an alarm vanish. */
export class RoomMemory {
  private readonly store: BoardStore;
  /** What each console's rows say, short of what is not worth a write. */
  private readonly saved = new Map<string, string>();

  constructor(
    private readonly room: Room,
    private readonly database: Database,
    private readonly records: RecordStore,
    private readonly log: Logger,
  ) {
    this.store = new BoardStore(database);
  }

  /** Fills the room with what was known, as stale, and follows it until `signal` aborts. */
  start(signal: AbortSignal): void {
    this.recall();
    const timer = setInterval(() => this.save(), SAVE_EVERY_MS);
    // The rows on disk go with the rest of the person's.
    const erasures = this.records.changes$.subscribe((change) => {
      if (scopesAskedBy(change).includes('all')) this.room.forget(this.isErased);
    });
    signal.addEventListener('abort', () => {
      clearInterval(timer);
      erasures.unsubscribe();
      this.save({ isLast: true });
    });
  }

  /** Takes consoles and their alarms off this board, and logs each. */
  retire(watches: readonly ConsoleWatch[], { by, note }: { by: string; note: string }, timeMs: number): void {
    const actions = new ActionLog(this.database);
    const entry = { time: formatUtc(timeMs), action: 'retire', by, note, accepted: true, reason: null };
    this.database.transaction(() => {
      for (const { id: console, alarms } of watches) {
        for (const { alarm, operator } of [{ alarm: null, operator: null }, ...(alarms?.alarms ?? [])])
          actions.add({ timeMs, console, operator, kind: 'command', entry: { ...entry, console, alarm } });
      }
    });
    for (const { id } of watches) this.room.retire(id);
    this.log.warn({ consoles: watches.map(({ id }) => id), by }, 'Consoles retired from the board');
    this.save();
  }

  private readonly isErased: IsErased = (operator, time) =>
    operator !== null && Date.parse(time) <= (this.records.of(operator).erasedAtMs ?? -Infinity);

  private recall(): void {
    const { room, store } = this;
    for (const { console, agent, details, isRetired } of store.consoles()) {
      if (isRetired) {
        room.retired.add(console);
        continue;
      }
      const [reading, ...others] = store.sightings(console, 'readings');
      const alarms = store.sightings(console, 'alarms');
      const estimate = PAYLOADS.estimate.safeParse(reading?.payload).data;
      const people = [reading, ...others].map((person) => person?.payload);
      room.recall(console, agent ?? undefined)?.recall({
        details: details === null ? undefined : JSON.parse(details),
        estimate,
        crew: estimate && PAYLOADS.crew.safeParse({ ...estimate, people }).data,
        alarms: {
          time: formatUtc(alarms[0]?.timeMs ?? 0),
          alarms: alarms.flatMap(({ payload }) => PAYLOADS.alarms.shape.alarms.element.safeParse(payload).data ?? []),
        },
        ageMs: Math.max(0, Date.now() - (reading?.timeMs ?? 0)),
      });
    }
    room.forget(this.isErased);
    room.unsaved.clear();
  }

  private save({ isLast = false } = {}): void {
    const { room, store, saved } = this;
    const writes = [...(isLast ? new Set([...room.unsaved, ...room.consoles.keys()]) : room.unsaved)].flatMap((id) => {
      const watch = room.consoles.get(id);
      const details = watch?.details ? JSON.stringify(watch.details) : null;
      const row = { console: id, agent: watch?.agent ?? null, details, isRetired: room.retired.has(id) };
      const sightings = watch && this.sightingsOf(watch);
      const heard = Math.floor((watch?.heardAtMs ?? 0) / (isLast || watch?.staleness ? 1 : RENEW_AFTER_MS));
      const gist = JSON.stringify([
        row,
        heard,
        watch?.people.map(({ operator, level }) => [operator, level]),
        sightings?.alarms.map(({ payload }) => payload),
      ]);
      if (saved.get(id) === gist) return [];
      saved.set(id, gist);
      return () => (watch || row.isRetired ? store.save(row, sightings) : store.remove(id));
    });
    room.unsaved.clear();
    if (writes.length === 0) return;
    this.database.transaction(() => {
      for (const write of writes) write();
    });
  }

  /** An agent that has yet to hear of an erasure may still send what it covers. */
  private sightingsOf({ estimate, people, alarms, heardAtMs = 0 }: ConsoleWatch): Sightings {
    const heardMs = Date.now() - (performance.now() - heardAtMs);
    return {
      readings: people
        .filter(({ operator }) => !this.isErased(operator, estimate?.time ?? ''))
        .map((payload) => ({ operator: payload.operator, timeMs: heardMs, payload })),
      alarms: (alarms?.alarms ?? [])
        .filter(({ operator, since }) => !this.isErased(operator, since))
        .map((alarm) => ({
          operator: alarm.operator,
          timeMs: Date.parse(alarms?.time ?? ''),
          payload: alarm.operator === null ? { ...alarm, message: FAULT_NOT_KEPT } : alarm,
        })),
    };
  }
}
