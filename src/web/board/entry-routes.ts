import { isDeepStrictEqual } from 'node:util';
import type { Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { formatUtc, parseTimeMs } from '../../files/time-text.js';
import { commandSchema, TIME_KEYS } from '../../messages/command.js';
import { ENTRY_ACTIONS } from '../../models/actions.js';
import { isSamePerson, PersonMap } from '../../models/names.js';
import { MS_PER_DAY, MS_PER_MINUTE } from '../../models/time.js';
import { EntryLog } from '../../store/records/entry-log.js';
import type { WebContext } from '../context.js';
import { checked, readBody } from '../security.js';
import { ENTRY_DAYS_BACK, STAFFING_DAYS_AHEAD } from './view.js';

const DUTY_DAYS_AHEAD = 28;

const requestSchema = z.looseObject({ action: z.enum(ENTRY_ACTIONS), operator: z.string() });

export interface BoardEnv {
  readonly Variables: { supervisor: string | null };
}

/** Has an agent carry out a command of the board's, or throws its reason. */
export async function obeyed(
  c: Context<BoardEnv>,
  context: WebContext,
  console: string,
  request: object,
): Promise<void> {
  const send = c.get('supervisor') === null ? context.sendAnonymousCommand : context.sendCommand;
  const result = await send(console, checked(commandSchema, { ...request, time: formatUtc(context.now()) }));
  if (result.outcome === 'accepted') return;
  throw new HTTPException(result.outcome === 'refused' ? 409 : 503, { message: result.reason });
}

/** What supervisors record, and what their forms need. Gives a count that goes up whenever an entry arrives or goes. */
export function mountEntryRoutes(api: Hono<BoardEnv>, context: WebContext): () => number {
  const { records, queries, site, now } = context;
  const log = new EntryLog(context.database, records);
  let revision = 0;
  const changes = records.changes$.subscribe(({ before, after }) => {
    if (!isDeepStrictEqual(before.entries, after.entries)) revision++;
  });
  context.signal.addEventListener('abort', () => changes.unsubscribe());

  api.get('/entries', (c) => {
    const operator = c.req.query('operator');
    const span = { startMs: now() - ENTRY_DAYS_BACK * MS_PER_DAY, endMs: Infinity };
    return c.json(operator ? log.of(operator, span) : log.during(span));
  });
  api.get('/people', (c) => c.json(peopleOf(context)));
  api.get('/duties', async (c) => {
    const range = { startMs: now() - 2 * MS_PER_DAY, endMs: now() + DUTY_DAYS_AHEAD * MS_PER_DAY };
    const { duties, hoursLimits } = (await queries.timeline(c.req.query('operator') ?? '', range)).data;
    return c.json({ duties, hoursLimits });
  });
  api.get('/staffing', async (c) => {
    const startMs = now() - (now() % MS_PER_MINUTE);
    const period = { startMs, endMs: startMs + STAFFING_DAYS_AHEAD * MS_PER_DAY };
    return c.json({ ...(await queries.staffing(period)), period, askedAtMs: now() });
  });
  api.post('/entry', async (c) => {
    const request = await readBody(c, requestSchema);
    // A second try, after the answer to the first was lost.
    if (log.of(request.operator).some(({ id }) => id === request.id)) return c.json({});
    const times = TIME_KEYS.flatMap((key) =>
      typeof request[key] === 'string' ? [[key, formatUtc(parseTimeMs(request[key], site.timezone))]] : [],
    );
    // An open board cannot vouch for the name that is typed.
    const by = c.get('supervisor') ?? (typeof request.by === 'string' ? `${request.by} (not signed in)` : undefined);
    await obeyed(c, context, recorderFor(c, context, request.operator), {
      ...request,
      ...Object.fromEntries(times),
      by,
    });
    return c.json({});
  });
  return () => revision;
}

/** Everyone whom any agent has rostered, listed or seen. */
function peopleOf({ records, room, directory }: WebContext): string[] {
  const ids = [
    ...records.all().flatMap(({ operator, rosters, signIns }) => (rosters.length + signIns.length > 0 ? operator : [])),
    ...[...room.consoles.values()].flatMap(({ estimate }) => estimate?.operator ?? []),
    ...directory().listing.operators.map(({ id }) => id),
  ];
  return [...new PersonMap(ids.map((id) => [id, id])).values()];
}

/** Any agent can record for all. The pages' own needs no `commands.allow`; after that, the person's own knows them best. */
function recorderFor(
  c: Context<BoardEnv>,
  { room, records, ownConsoles, knows }: WebContext,
  operator: string,
): string {
  const rostered = records.of(operator).rosters.map(({ console }) => console);
  const [own] = ownConsoles;
  if (own && c.get('supervisor') !== null && (knows?.(operator) || rostered.length > 0)) return own;
  const live = [...room.consoles.values()].filter(({ staleness }) => !staleness);
  const theirs = live.find(({ id, estimate }) => rostered.includes(id) || isSamePerson(operator, estimate?.operator));
  const console = (theirs ?? live[0])?.id;
  if (console === undefined) throw new HTTPException(503, { message: 'Not recorded: no agent can be reached.' });
  return console;
}
