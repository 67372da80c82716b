import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { Directory } from '../../../models/directory.js';
import { byName } from '../../../models/names.js';
import type { RoomUpdate, Setup, Tile } from '../../board/view.js';
import { ApiError, api } from '../shared/api.js';
import type { SiteClock } from '../shared/clock.js';

/** An update is due three times a second. */
const LOST_AFTER_MS = 5000;
const RETRY_MS = 1000;

/** The room as this page last heard of it. Its clocks run on while the server is out of reach. */
export interface LiveRoom
  extends Pick<RoomUpdate, 'tiles' | 'nowMs' | 'uptimeMs' | 'brokerProblem' | 'isOverfull' | 'entryRevision'> {
  /** The site's time at the last update, while there has been none since. */
  readonly lostSinceMs: number | null;
  readonly directory: Directory;
}

export interface Board extends Setup {
  readonly clock: SiteClock;
}

export const BoardContext = createContext<Board>(undefined as never);
export const useBoard = (): Board => useContext(BoardContext);

export const DirectoryContext = createContext(new Directory());
/** Looks up the names that are shown in place of ids. */
export const useDirectory = (): Directory => useContext(DirectoryContext);

/** Undefined until the first update. Tiles are in order of name, and one that has not changed stays the same object. */
export function useLiveRoom(onSignedOut: () => void): LiveRoom | undefined {
  const [room, setRoom] = useState<LiveRoom>();
  useEffect(() => {
    let isWanted = true;
    void (async () => {
      const tiles = new Map<string, Tile>();
      let last: { room: LiveRoom; atMs: number } | undefined;
      let cursor = '';
      let directory = new Directory();
      while (isWanted) {
        try {
          const update = await api<RoomUpdate>(`/api/room?cursor=${cursor}`, undefined, LOST_AFTER_MS);
          if (update.isWhole) tiles.clear();
          for (const tile of update.tiles) tiles.set(tile.console, tile);
          const sorted = [...tiles.values()].sort((a, b) => byName(a.console, b.console));
          cursor = update.cursor;
          if (update.listing) directory = new Directory([update.listing]);
          last = { room: { ...update, tiles: sorted, directory, lostSinceMs: null }, atMs: Date.now() };
          setRoom(last.room);
        } catch (error) {
          if (!isWanted) return;
          if (error instanceof ApiError && error.status === 401) return onSignedOut();
          if (last) setRoom(lost(last.room, Date.now() - last.atMs));
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    })();
    return () => {
      isWanted = false;
    };
  }, [onSignedOut]);
  return room;
}

/** Changes when an agent comes or goes, and with it what the agents can answer. */
export const liveAgents = ({ tiles, lostSinceMs }: LiveRoom): string =>
  lostSinceMs === null ? [...new Set(tiles.flatMap(({ agent, staleness }) => (staleness ? [] : agent)))].join() : '';

const lost = (room: LiveRoom, forMs: number): LiveRoom => ({
  ...room,
  nowMs: room.nowMs + forMs,
  uptimeMs: room.uptimeMs + forMs,
  lostSinceMs: room.nowMs,
});
