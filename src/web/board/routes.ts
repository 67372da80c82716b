import { setTimeout as sleep } from 'node:timers/promises';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { type Interval, MS_PER_DAY, MS_PER_MINUTE } from '../../models/time.js';
import { zonedIso } from '../../models/zones.js';
import type { Merged } from '../../mqtt/queries/query-client.js';
import type { WebContext } from '../context.js';
import { pageZone } from '../page-zone.js';
import { checked, readBody } from '../security.js';
import { type BoardEnv, mountEntryRoutes, obeyed } from './entry-routes.js';
import { Feed } from './feed.js';
import { reportRoutes } from './report-routes.js';
import { type ForPeriod, isRetirable, type RoomUpdate, type Setup } from './view.js';

/** The server paces the page, because a browser slows the timers of a tab that is out of sight. */
const PACE_MS = 300;
const HISTORY_MS = 28 * MS_PER_DAY;
const LONGEST_COVER_HOURS = 48;
export const HOW_TO_ADD_SUPERVISOR = 'Add one with "midwatch account add NAME --supervisor -c FILE".';

const signInSchema = z.object({ id: z.string().max(128), password: z.string().max(128) });
const alarmActionSchema = z.looseObject({
  console: z.string(),
  action: z.enum(['acknowledge', 'shelve', 'unshelve', 'note']),
  // Without a name, an acknowledgement would take in alarms that the supervisor has not yet seen.
  alarm: z.string(),
});
const retireSchema = z.object({
  console: z.string(),
  isWholeAgent: z.boolean().default(false),
  note: z.string().trim().min(1, 'give the reason').max(1000),
});

export interface BoardOptions {
  readonly brokerProblem: () => string | null;
  /** Nobody real is shown, so operators' PINs do not close the board. */
  readonly isSimulated: boolean;
}

/** The routes under /api/. The page itself is src/web/page/board/, which is served at /. */
export function mountBoard(app: Hono, context: WebContext, { brokerProblem, isSimulated }: BoardOptions): void {
  const { site, settings, levels, banner, sessions, room, queries, now } = context;
  const feed = new Feed(room, context.directory);
  const api = new Hono<BoardEnv>();

  // Only loopback may go without TLS. Where operators sign in, an open board would show each of them the others.
  const isOpen = (): boolean => !settings.certFile && (isSimulated || sessions.accounts.list().length === 0);

  function periodOf(c: Context, longestHours: number): Interval {
    const hours = z.coerce.number<string>().min(0.25).max(longestHours);
    const asked = checked(z.object({ start: z.iso.datetime({ local: true, offset: true }), hours }), c.req.query());
    const startMs = zonedIso(asked.start, site.timezone).toMillis();
    return { startMs, endMs: startMs + Math.round(asked.hours * 60) * MS_PER_MINUTE };
  }

  async function about<Data>(
    period: Interval,
    ask: (period: Interval) => Promise<Merged<Data>>,
  ): Promise<ForPeriod<Data>> {
    const askedAtMs = now();
    return { ...(await ask(period)), period, askedAtMs };
  }

  api.post('/sign-in', async (c) => {
    const { id, password } = await readBody(c, signInSchema);
    const role = sessions.accounts.stamp('display', id.trim()) ? 'display' : 'supervisor';
    return c.json({ [role]: await sessions.signIn(c, role, id, password) });
  });
  api.post('/sign-out', (c) => {
    sessions.end(c, 'supervisor');
    sessions.end(c, 'display');
    return c.json({});
  });
  api.use(async (c, next) => {
    const supervisor = sessions.who(c, 'supervisor') ?? null;
    const isDisplay = supervisor === null && sessions.who(c, 'display') !== undefined;
    // By method, so that no route can be added without it.
    if (isDisplay && !['GET', 'HEAD'].includes(c.req.method))
      throw new HTTPException(403, { message: "A display's account can only look. Sign in as a supervisor." });
    if (supervisor === null && !isDisplay && !isOpen()) {
      const message = sessions.accounts.hasSupervisors()
        ? 'Sign in as a supervisor.'
        : `The board needs a supervisor's account, and there is none. ${HOW_TO_ADD_SUPERVISOR}`;
      throw new HTTPException(401, { message });
    }
    c.set('supervisor', supervisor);
    await next();
  });

  const entryRevision = mountEntryRoutes(api, context);
  api.get('/setup', (c) => {
    const display = c.get('supervisor') === null ? sessions.who(c, 'display') : undefined;
    if (display !== undefined) sessions.giveCookie(c, 'display');
    return c.json({
      site,
      zone: pageZone(site.timezone),
      levels,
      banner: banner ?? null,
      supervisor: display ?? c.get('supervisor'),
      isReadOnly: display !== undefined,
    } satisfies Setup);
  });
  api.get('/room', async (c) => {
    const cursor = c.req.query('cursor');
    if (cursor) await sleep(PACE_MS);
    const state = {
      nowMs: now(),
      uptimeMs: performance.now(),
      isOverfull: room.isOverfull,
      entryRevision: entryRevision(),
    };
    return c.json({ ...feed.since(cursor), ...state, brokerProblem: brokerProblem() } satisfies RoomUpdate);
  });
  api.get('/timeline', async (c) => {
    // A day further than the chart shows, so that a duty which crosses its edge comes whole.
    const range = { startMs: Math.max(0, now() - HISTORY_MS), endMs: now() + 2 * MS_PER_DAY };
    return c.json(await queries.timeline(c.req.query('operator') ?? '', range));
  });
  api.get('/learning', async (c) => c.json(await queries.learning()));
  api.get('/cover', async (c) => {
    const period = periodOf(c, LONGEST_COVER_HOURS);
    const asked = { console: c.req.query('console') || undefined, for: c.req.query('for') || undefined };
    return c.json(await about(period, (span) => queries.cover({ ...span, ...asked })));
  });
  api.route('/', reportRoutes(context));
  api.post('/alarm', async (c) => {
    const { console, ...request } = await readBody(c, alarmActionSchema);
    if (!room.consoles.has(console)) throw new HTTPException(404, { message: 'There is no such console.' });
    const command = { ...request, by: c.get('supervisor') ?? 'board' };
    try {
      await obeyed(c, context, console, command);
    } catch (error) {
      // Refused, as when a colleague was quicker. The note still counts.
      const isRefused = error instanceof HTTPException && error.status === 409;
      if (!isRefused || !request.note || request.action === 'note') throw error;
      const { alarm, note } = request;
      await obeyed(c, context, console, { action: 'note', alarm, note, by: command.by }).catch(() => {
        throw error;
      });
      return c.json({ onlyNoted: `Your note is saved, and nothing else was done. ${error.message}` });
    }
    return c.json({});
  });
  api.post('/retire', async (c) => {
    const { console, isWholeAgent, note } = await readBody(c, retireSchema);
    const named = room.consoles.get(console);
    if (!named) throw new HTTPException(404, { message: 'There is no such console.' });
    if (!isRetirable(named.staleness) || brokerProblem() !== null)
      throw new HTTPException(409, { message: 'Only a console that is stale while the broker is up can be retired.' });
    const watches = [...room.consoles.values()].filter(
      (watch) => watch === named || (isWholeAgent && watch.agent === named.agent && isRetirable(watch.staleness)),
    );
    context.memory.retire(watches, { by: c.get('supervisor') ?? 'board', note }, now());
    return c.json({});
  });
  app.route('/api', api);
}
