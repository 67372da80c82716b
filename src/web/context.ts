import type { Config } from '../config/schema.js';
import type { WebSettings } from '../config/web-schema.js';
import type { Logger } from '../log.js';
import type { Directory } from '../models/directory.js';
import type { LevelThresholds } from '../models/levels.js';
import type { Brokers } from '../mqtt/broker-link.js';
import type { QueryClient } from '../mqtt/queries/query-client.js';
import type { Database } from '../store/database.js';
import type { RecordStore } from '../store/records/record-store.js';
import type { Room } from './live/room.js';
import type { RoomMemory } from './live/room-memory.js';
import type { CommandRequest, CommandResult } from './live/site-link.js';
import type { Sessions } from './sessions.js';

/** What the routes of both pages work with. */
export interface WebContext {
  readonly site: { readonly id: string; readonly timezone: string };
  readonly settings: WebSettings;
  readonly stateDir: string;
  readonly database: Database;
  readonly records: RecordStore;
  /** Whether the broker holds all that `records` knows about this person. */
  readonly isShared: (operator: string) => boolean;
  /** Whether the agent that serves the pages knows this person. A board has to ask the agents. */
  readonly knows?: (operator: string) => boolean;
  readonly camera: Config['camera'];
  readonly levels: LevelThresholds;
  readonly banner: string | undefined;
  /** The site's time, which a demo may speed up. */
  readonly now: () => number;
  readonly room: Room;
  readonly memory: RoomMemory;
  /** People's and consoles' names and other details, over the whole site. */
  readonly directory: () => Directory;
  /** Those of the agent that serves the pages. */
  readonly ownConsoles: readonly string[];
  /** For someone who is signed in. This agent's own consoles obey them without `commands.allow`. */
  readonly sendCommand: (console: string, command: CommandRequest) => Promise<CommandResult>;
  /** For a board that asks nobody to sign in, which any local program can use. */
  readonly sendAnonymousCommand: WebContext['sendCommand'];
  readonly queries: QueryClient;
  readonly sessions: Sessions;
  readonly brokers: Brokers;
  /** Aborts when the server stops. */
  readonly signal: AbortSignal;
  readonly log: Logger;
}
