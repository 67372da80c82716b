import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type Config, levelsSchema } from '../config/schema.js';
import { isLoopback, type WebSettings } from '../config/web-schema.js';
import { InputError, messageOf } from '../errors.js';
import type { Logger } from '../log.js';
import type { Listing } from '../models/directory.js';
import type { LevelThresholds } from '../models/levels.js';
import type { Brokers } from '../mqtt/broker-link.js';
import { readCredentials } from '../mqtt/credentials.js';
import { openAccounts } from '../store/accounts/accounts.js';
import { DisplaySessions } from '../store/accounts/display-sessions.js';
import type { Database } from '../store/database.js';
import type { RecordStore } from '../store/records/record-store.js';
import { mountAssets } from './assets.js';
import { HOW_TO_ADD_SUPERVISOR, mountBoard } from './board/routes.js';
import type { WebContext } from './context.js';
import { Room } from './live/room.js';
import { RoomMemory } from './live/room-memory.js';
import { siteDirectory } from './live/site-directory.js';
import { type OwnConsoles, SiteLink } from './live/site-link.js';
import { mountOperatorPage } from './operator/routes.js';
import { applySecurity, hostFor } from './security.js';
import { Sessions } from './sessions.js';

export interface WebOptions {
  readonly site: WebContext['site'];
  readonly settings: WebSettings;
  /** Holds accounts.json, unless the settings name another file. */
  readonly stateDir: string;
  readonly brokers: Brokers;
  /** The state of this process: an agent's, or the board's own. */
  readonly database: Database;
  /** Kept in step with the broker by the caller. */
  readonly records: RecordStore;
  readonly isShared: WebContext['isShared'];
  /** Left out for a board with no agent behind it. */
  readonly ownConsoles?: OwnConsoles;
  /** The names in this machine's own config and roster. */
  readonly listing?: () => Listing;
  readonly knows?: WebContext['knows'];
  readonly camera?: Config['camera'];
  readonly log: Logger;
  /** Where the charts draw their lines. The levels themselves come from the agents. */
  readonly levels?: LevelThresholds;
  /** Shown at the top of every page. */
  readonly banner?: string;
  readonly now?: () => number;
  /** A demonstration: on loopback its board needs no sign-in, and its clock is not used to tell late messages. */
  readonly simulated?: boolean;
}

export interface Web {
  readonly url: string;
  stop(): Promise<void>;
}

/** Serves both pages. It knows only what the broker has told it, and starts whether or not the broker is there. */
export async function startWeb(options: WebOptions): Promise<Web> {
  const { site, settings, brokers, log, banner, now = Date.now, levels = levelsSchema.parse({}) } = options;
  const { cert, key } = await readCredentials(settings);
  const certificate = cert ? new X509Certificate(String(cert)) : undefined;
  if (!isLoopback(settings.address) && !certificate) {
    throw new InputError(`web.address ${settings.address} needs TLS. Add web.certFile and web.keyFile.`);
  }
  const accounts = openAccounts({ stateDir: options.stateDir, web: settings }, options.records.names);
  if (!isLoopback(settings.address) && !accounts.hasSupervisors()) {
    throw new InputError(`web.address ${settings.address} needs a supervisor's account. ${HOW_TO_ADD_SUPERVISOR}`);
  }

  const { simulated = false } = options;
  const room = new Room(simulated ? undefined : now, log);
  const siteLink = new SiteLink(site.id, room, brokers, log);
  const memory = new RoomMemory(room, options.database, options.records, log);
  const stopping = new AbortController();
  const context: WebContext = {
    site,
    settings,
    stateDir: options.stateDir,
    database: options.database,
    records: options.records,
    isShared: options.isShared,
    knows: options.knows,
    camera: options.camera,
    levels,
    banner,
    now,
    room,
    memory,
    directory: siteDirectory(options.listing ?? (() => ({})), options.records, room),
    brokers,
    log,
    ownConsoles: options.ownConsoles?.ids ?? [],
    sendCommand: (console, command) => siteLink.sendCommand(console, command, options.ownConsoles),
    sendAnonymousCommand: (console, command) => siteLink.sendCommand(console, command),
    queries: siteLink.queries,
    sessions: new Sessions(certificate !== undefined, accounts, new DisplaySessions(options.database)),
    signal: stopping.signal,
  };

  const app = new Hono();
  applySecurity(app, certificate);
  await mountAssets(app);
  mountBoard(app, context, { brokerProblem: () => siteLink.problem, isSimulated: simulated });
  mountOperatorPage(app, context);
  if (context.camera) (await import('./camera/routes.js')).mountCameraRoutes(app, context);
  app.notFound((c) => c.json({ error: 'There is nothing at this address.' }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (error instanceof InputError) return c.json({ error: error.message }, 400);
    log.error({ err: error, path: c.req.path }, 'A request failed');
    return c.json({ error: "This failed in Midwatch itself. The server's log has the cause." }, 500);
  });

  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = certificate ? createTlsServer({ cert, key }, listener) : createServer(listener);
  memory.start(stopping.signal);
  try {
    await once(server.listen(settings.port, settings.address), 'listening');
  } catch (error) {
    stopping.abort();
    throw new InputError(`The board cannot start (${messageOf(error)}). Change web.port or web.address.`);
  }
  siteLink.link.start();
  const host = hostFor(settings.address, certificate);
  return {
    url: `${certificate ? 'https' : 'http'}://${host}:${(server.address() as AddressInfo).port}`,
    async stop(): Promise<void> {
      stopping.abort();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.all([closed, siteLink.link.stop()]);
    },
  };
}
