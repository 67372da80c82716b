import { createHash } from 'node:crypto';
import type { Database } from '../database.js';

export interface DisplaySession {
  readonly id: string;
  readonly stamp: string;
}

/** A copy of the state must not be enough to sign in. */
const digestOf = (token: string): string => createHash('sha256').update(token).digest('base64');

/** The sign-ins of wall displays, which nobody is there to repeat after a restart. */
export class DisplaySessions {
  /** Written through, so that a full disk stops no sign-in or sign-out. */
  private readonly byDigest: Map<string, DisplaySession>;

  constructor(private readonly database: Database) {
    const rows = database.all<DisplaySession & { digest: string }>('SELECT * FROM display_sessions ORDER BY rowid');
    this.byDigest = new Map(rows.map(({ digest, ...session }) => [digest, session]));
  }

  get(token: string): DisplaySession | undefined {
    return this.byDigest.get(digestOf(token));
  }

  /** Ends the account's oldest, where it would have more than `most`. */
  add(token: string, { id, stamp }: DisplaySession, most: number): void {
    const own = [...this.byDigest].filter(([, session]) => session.id === id);
    for (const [digest] of own.slice(0, 1 - most)) this.remove(digest);
    this.byDigest.set(digestOf(token), { id, stamp });
    this.database.write('INSERT INTO display_sessions VALUES (?, ?, ?)', digestOf(token), id, stamp);
  }

  delete(token: string): void {
    this.remove(digestOf(token));
  }

  private remove(digest: string): void {
    if (this.byDigest.delete(digest)) this.database.write('DELETE FROM display_sessions WHERE digest = ?', digest);
  }
}
