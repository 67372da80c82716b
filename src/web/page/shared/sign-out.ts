import { COOKIE_PATHS, LONGEST_COOKIE_SECONDS, signedOutCookie } from '../../session-cookies.js';
import { api } from './api.js';

const ROUTES = { supervisor: '/api/sign-out', operator: '/operator/api/lock' };

/** Holds at once for this browser, whether or not the server can be reached. */
export function signOut(role: keyof typeof ROUTES): void {
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore would not have finished before the next request.
  document.cookie = `${signedOutCookie(location.port)}=1; path=${COOKIE_PATHS[role]}; max-age=${LONGEST_COOKIE_SECONDS}; samesite=strict`;
  api(ROUTES[role], {}).catch(() => {});
}
