import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { CONSOLE_TAKEN } from '../../messages/command.js';
import { CONSENT_KINDS, type OperatorRecord, withConsent } from '../../messages/record.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../../models/time.js';
import { waitFor } from '../../mqtt/wait-for.js';
import { keptOfCamera } from '../../store/records/kept-of-camera.js';
import type { WebContext } from '../context.js';
import { pageZone } from '../page-zone.js';
import { readBody } from '../security.js';
import { checkInRoutes } from './check-in-routes.js';
import { sayIfUnknown } from './known-operator.js';
import { consoleChoices, ownEstimates } from './own-estimates.js';
import { CONSOLE_ACTIONS, type ConsoleOutcome, type KeptView, type Me, type SiteView } from './views.js';

const SHARED_WITHIN_MS = 1000;
/** An older sign-in was probably forgotten in an earlier shift. */
const SIGN_IN_AGAIN_AFTER_MS = 14 * MS_PER_HOUR;

/** The agent judges whether the console is free, because what the page shows may be seconds old. */
const COMMANDS = {
  'sign-in': { action: 'sign-in', ifFree: true },
  'take-over': { action: 'sign-in' },
  join: { action: 'sign-in', join: true },
  'sign-out': { action: 'sign-out' },
} as const;

const signInSchema = z.strictObject({ id: z.string().max(256), pin: z.string().max(256) });
const pinSchema = z.strictObject({ pin: z.string(), newPin: z.string() });
const consoleSchema = z.strictObject({ console: z.string(), action: z.enum(CONSOLE_ACTIONS) });
const consentSchema = z.strictObject({ kind: z.enum(CONSENT_KINDS), given: z.boolean() });

/** The routes under /operator/api/. None takes a person's id but sign-in, so none can be asked about someone else. */
export function mountOperatorPage(app: Hono, context: WebContext): void {
  const { sessions, records, room, site, now } = context;
  const ownRecord = (c: Context): OperatorRecord => records.of(sessions.require(c, 'operator'));
  // The short wait spares the page a warning that the broker has yet to hear.
  const save = (record: OperatorRecord): Promise<boolean> => {
    records.merge(record);
    return waitFor(() => context.isShared(record.operator), SHARED_WITHIN_MS);
  };
  const api = new Hono();
  api.post('/check-in', sayIfUnknown(context));

  api.get('/site', (c) =>
    c.json({ id: site.id, zone: pageZone(site.timezone), banner: context.banner ?? null } satisfies SiteView),
  );

  api.post('/sign-in', async (c) => {
    const { id, pin } = await readBody(c, signInSchema);
    return c.json(viewOf(records.of(await sessions.signIn(c, 'operator', id, pin.trim())), context));
  });

  api.post('/pin', async (c) => {
    const { operator } = ownRecord(c);
    const { pin, newPin } = await readBody(c, pinSchema);
    if (!(await sessions.accounts.verify('operator', operator, pin.trim())))
      throw new InputError('That is not your present PIN. After several tries, wait a minute.');
    await sessions.changeSecret(c, 'operator', operator, newPin.trim());
    return c.json({});
  });

  api.post('/lock', (c) => {
    sessions.end(c, 'operator');
    return c.json({});
  });

  api.get('/me', (c) => c.json(viewOf(ownRecord(c), context)));

  api.get('/consoles', (c) => c.json(consoleChoices(room, ownRecord(c).operator)));

  api.post('/console', async (c) => {
    const { operator } = ownRecord(c);
    const { console, action } = await readBody(c, consoleSchema);
    if (!room.consoles.has(console)) throw new InputError('No agent has reported a console of that name.');
    const result = await context.sendCommand(console, { ...COMMANDS[action], operator, by: operator });
    if (result.outcome === 'refused' && result.reason.includes(CONSOLE_TAKEN))
      return c.json({ isTaken: true } satisfies ConsoleOutcome);
    if (result.outcome !== 'accepted')
      throw new HTTPException(result.outcome === 'refused' ? 409 : 504, { message: result.reason });
    return c.json({ isTaken: false } satisfies ConsoleOutcome);
  });

  api.post('/consent', async (c) => {
    const { operator } = ownRecord(c);
    const { kind, given } = await readBody(c, consentSchema);
    await save(withConsent(records.of(operator), kind, given, now()));
    return c.json({});
  });

  api.route('/', checkInRoutes(context, { ownRecord, save }));

  api.get('/kept', async (c) => {
    const { operator, checkIns } = ownRecord(c);
    const checkInsKeptDays = records.retention.keepCheckInsMs / MS_PER_DAY;
    const { data, complete } = await context.queries.kept(operator);
    return c.json({
      checkIns,
      checkInsKeptDays,
      kinds: [...data.kinds, ...(context.camera ? keptOfCamera(context.database, operator, checkInsKeptDays) : [])],
      listedForVoice: data.listedForVoice || (complete ? false : null),
      isHeld: data.heldBy.length > 0,
      isComplete: complete,
    } satisfies KeptView);
  });

  app.route('/operator/api', api);
}

function viewOf(record: OperatorRecord, { room, isShared, camera, now, directory }: WebContext): Me {
  const { operator, voiceConsent, cameraConsent, checkIns, signIns } = record;
  return {
    operator,
    name: directory().person(operator).name,
    consoles: directory().listing.consoles.filter(({ name }) => name),
    nowMs: now(),
    estimates: ownEstimates(room, operator),
    signedInAt: signIns
      .filter(({ startMs, endMs }) => endMs === null && now() - startMs < SIGN_IN_AGAIN_AFTER_MS)
      .map(({ console }) => console),
    consent: { voice: voiceConsent?.given ?? null, camera: cameraConsent?.given ?? null },
    offersCamera: camera !== undefined,
    lastCheckInMs: checkIns.at(-1)?.timeMs ?? null,
    isShared: isShared(operator),
  };
}
