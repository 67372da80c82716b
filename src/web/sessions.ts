import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND } from '../models/time.js';
import { type Accounts, SECRET_NAMES } from '../store/accounts/accounts.js';
import { ROLES, type Role } from '../store/accounts/accounts-file.js';
import type { DisplaySessions } from '../store/accounts/display-sessions.js';
import { COOKIE_PATHS, LONGEST_COOKIE_SECONDS, signedOutCookie } from './session-cookies.js';

/** An open board keeps its session in use. An operator's browser is often shared. */
const RULES = {
  supervisor: { idleMs: MS_PER_HOUR, longestMs: 30 * MS_PER_DAY },
  operator: { idleMs: 5 * MS_PER_MINUTE, longestMs: 16 * MS_PER_HOUR },
} as const;
const MOST_FOR_ONE_PERSON = 20;
const MOST_FOR_ONE_DISPLAY_ACCOUNT = 200;

interface Session {
  readonly role: Role;
  readonly id: string;
  /** Of the account at the start, so that a new secret or a removal ends the session. */
  readonly stamp: string;
  readonly startedMs: number;
  usedMs: number;
}

/** Who is signed in, by cookie. Each role has its own. A restart ends all but the displays'. */
export class Sessions {
  private readonly byToken = new Map<string, Session>();

  constructor(
    private readonly isSecure: boolean,
    readonly accounts: Accounts,
    private readonly displays: DisplaySessions,
  ) {}

  /** Gives the id as the account spells it, or answers 401 or 429. */
  async signIn(c: Context, role: Role, typedId: string, secret: string): Promise<string> {
    const id = this.accounts.spelling(role, typedId);
    const waitSeconds = Math.ceil(this.accounts.waitMs(role, id) / MS_PER_SECOND);
    if (waitSeconds > 0)
      throw new HTTPException(429, { message: `Too many wrong tries. Try again in ${waitSeconds} s.` });
    if (!(await this.accounts.verify(role, id, secret)))
      throw new HTTPException(401, { message: `That id and ${SECRET_NAMES[role]} do not match.` });
    this.start(c, role, id);
    return id;
  }

  /** Ends the person's other sessions, and carries this one on. */
  async changeSecret(c: Context, role: Role, id: string, secret: string): Promise<void> {
    await this.accounts.add(role, id, secret);
    this.start(c, role, id);
  }

  private start(c: Context, role: Role, id: string): void {
    // One browser has one sign-in on a page.
    for (const other of ROLES.filter((other) => COOKIE_PATHS[other] === COOKIE_PATHS[role])) this.end(c, other);
    if (hasSignedOut(c)) deleteCookie(c, signedOutCookie(portOf(c)), { path: COOKIE_PATHS[role] });
    const token = randomBytes(32).toString('base64url');
    const stamp = this.accounts.stamp(role, id) ?? '';
    if (role === 'display') this.displays.add(token, { id, stamp }, MOST_FOR_ONE_DISPLAY_ACCOUNT);
    else {
      const own = [...this.byToken].filter(([, session]) => session.role === role && session.id === id);
      for (const [old] of own.slice(0, 1 - MOST_FOR_ONE_PERSON)) this.byToken.delete(old);
      this.byToken.set(token, { role, id, stamp, startedMs: performance.now(), usedMs: performance.now() });
    }
    this.giveCookie(c, role, token);
  }

  /** A display's outlasts a restart of its browser, and is given again at each load so that it never runs out. */
  giveCookie(c: Context, role: Role, token = tokenOf(c, role)): void {
    setCookie(c, cookieName(c, role), token, {
      path: COOKIE_PATHS[role],
      httpOnly: true,
      sameSite: 'Strict',
      secure: this.isSecure,
      maxAge: role === 'display' ? LONGEST_COOKIE_SECONDS : undefined,
    });
  }

  /** The id of whoever is signed in to that role. Asking counts as use. */
  who(c: Context, role: Role): string | undefined {
    if (hasSignedOut(c)) this.end(c, role);
    if (role === 'display') {
      const display = this.displays.get(tokenOf(c, role));
      return display && display.stamp === this.accounts.stamp(role, display.id) ? display.id : undefined;
    }
    const session = this.byToken.get(tokenOf(c, role));
    if (session?.role !== role || session.stamp !== this.accounts.stamp(role, session.id)) return undefined;
    const nowMs = performance.now();
    if (nowMs - session.usedMs > RULES[role].idleMs || nowMs - session.startedMs > RULES[role].longestMs)
      return undefined;
    session.usedMs = nowMs;
    return session.id;
  }

  /** As `who`, but answers 401 for nobody. */
  require(c: Context, role: Role): string {
    const id = this.who(c, role);
    if (id === undefined) throw new HTTPException(401, { message: 'Sign in first.' });
    return id;
  }

  /** The cookie is left, and opens nothing. To delete it, a late answer could take the next person's. */
  end(c: Context, role: Role): void {
    (role === 'display' ? this.displays : this.byToken).delete(tokenOf(c, role));
  }
}

const portOf = (c: Context): string => new URL(c.req.url).port;
/** Browsers share cookies among a host's ports, and two servers may run on one host. */
const cookieName = (c: Context, role: Role): string => `midwatch-${role}-${portOf(c)}`;
const tokenOf = (c: Context, role: Role): string => getCookie(c, cookieName(c, role)) ?? '';
const hasSignedOut = (c: Context): boolean => getCookie(c, signedOutCookie(portOf(c))) !== undefined;
