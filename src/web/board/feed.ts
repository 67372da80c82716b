import { randomUUID } from 'node:crypto';
import type { Directory } from '../../models/directory.js';
import { MS_PER_HOUR } from '../../models/time.js';
import type { ConsoleWatch } from '../live/console-watch.js';
import type { Room } from '../live/room.js';
import type { RoomUpdate, Tile } from './view.js';

const AHEAD_MS = 4.5 * MS_PER_HOUR;
/** More than the schedule moves between two forecasts. */
const OUT_OF_STEP_KSS = 0.35;

/** Numbers the room's changes, so that each page fetches what it lacks at its own pace and nothing queues for it. */
export class Feed {
  private readonly tiles = new Map<string, { revision: number; tile: Tile }>();
  private revision = 0;
  /** A new one makes every page start afresh: after a restart, or when a console has gone. */
  private epoch = randomUUID();

  private named?: { revision: number; directory: Directory };

  constructor(
    private readonly room: Room,
    private readonly directory?: () => Directory,
  ) {}

  since(cursor = ''): Pick<RoomUpdate, 'cursor' | 'isWhole' | 'tiles' | 'listing'> {
    this.takeChanges();
    const [epoch, revision] = cursor.split(':');
    const seen = epoch === this.epoch ? Number(revision) || 0 : 0;
    return {
      cursor: `${this.epoch}:${this.revision}`,
      isWhole: seen === 0,
      listing: this.named && this.named.revision > seen ? this.named.directory.listing : undefined,
      tiles: [...this.tiles.values()].filter((held) => held.revision > seen).map(({ tile }) => tile),
    };
  }

  private takeChanges(): void {
    const { consoles, changed } = this.room;
    const revision = ++this.revision;
    const directory = this.directory?.();
    if (directory && directory !== this.named?.directory) this.named = { revision, directory };
    for (const [id, watch] of consoles) {
      // An estimate expires without any message to say so.
      if (changed.has(id) || this.tiles.get(id)?.tile.staleness !== (watch.staleness ?? null)) {
        this.tiles.set(id, { revision, tile: tileOf(watch) });
      }
    }
    for (const id of changed) if (!consoles.has(id) && this.tiles.delete(id)) this.epoch = randomUUID();
    changed.clear();
  }
}

function tileOf(watch: ConsoleWatch): Tile {
  const { estimate } = watch;
  const isStale = watch.staleness !== undefined || watch.recalled.has('alarms');
  return {
    console: watch.id,
    agent: watch.agent ?? null,
    staleness: watch.staleness ?? null,
    heardAtMs: watch.heardAtMs ?? null,
    clockAheadMs: watch.clockAheadMs,
    estimate: estimate ?? null,
    others: watch.staleness || !watch.recalled.has('crew') ? watch.people.slice(1) : [],
    past: watch.trend.map(({ timeMs, kss }) => [timeMs, kss]),
    ...outlookOf(watch),
    alarms: watch.alarms?.alarms.map((alarm) => ({ ...alarm, isStale })) ?? [],
    faults: watch.health?.detail ?? '',
  };
}

function outlookOf({ estimate, forecast }: ConsoleWatch): Pick<Tile, 'ahead' | 'dutyEndMs' | 'next'> {
  const unknown = { ahead: [], dutyEndMs: null, next: null };
  if (!estimate || !forecast?.operator) return unknown;
  const nowMs = Date.parse(estimate.time);
  const points = forecast.points.filter(({ timeMs }) => timeMs > nowMs);
  if (estimate.operator === null) {
    const { operator, dueTime } = forecast;
    return dueTime ? { ...unknown, next: { operator, startMs: Date.parse(dueTime) } } : unknown;
  }
  if (estimate.operator !== forecast.operator) return unknown;
  // A forecast from before a check-in would show the raised estimate as falling.
  const isInStep = Math.abs((forecast.points[0]?.kss ?? 0) - (estimate.kss ?? 0)) < OUT_OF_STEP_KSS;
  const untilMs = Math.min(nowMs + AHEAD_MS, points.find(({ awake }) => !awake)?.timeMs ?? Infinity);
  // Once it has passed they are in overtime, and nobody knows when that will end.
  const endMs = Date.parse(forecast.shiftEnd ?? '');
  return {
    ahead: points.flatMap(({ timeMs, kss }) =>
      isInStep && timeMs < untilMs && kss !== null ? [[timeMs, kss] as const] : [],
    ),
    dutyEndMs: endMs > nowMs ? endMs : null,
    next: null,
  };
}
