import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import type { Me } from '../../operator/views.js';
import { ApiError } from '../shared/api.js';
import { signOut } from '../shared/sign-out.js';
import { ask } from './requests.js';

const REFRESH_EVERY_MS = 2000;
/** A request can hang for much longer than this before it fails. */
const STALE_AFTER_MS = 10_000;
const LOCK_AFTER_MINUTES = 3;
/** Set while this tab has someone signed in, so that a cookie which outlived a lock opens nothing. */
const OPEN_KEY = 'midwatch-operator-open';

export interface Session {
  /** Undefined while nobody is signed in. */
  readonly me: Me | undefined;
  readonly isResuming: boolean;
  readonly isCutOff: boolean;
  /** Why the sign-in form is showing again. */
  readonly farewell: string | undefined;
  begin(me: Me): void;
  refresh(): Promise<void>;
  lock(farewell: string): void;
}

/** Keeps the person's own view fresh, and locks the page when they walk away. `isPaused` keeps a timed test quiet. */
export function useSession(isPaused: boolean): Session {
  const [state, setState] = useState<{ me?: Me; farewell?: string; isResuming?: boolean; isCutOff?: boolean }>({
    isResuming: sessionStorage.getItem(OPEN_KEY) !== null,
  });
  // Answers to requests from before a lock or a sign-in belong to someone else.
  const turn = useRef(0);
  const heardAtMs = useRef(0);
  const isOpen = state.me !== undefined || state.isResuming === true;

  const close = useCallback((farewell: string): void => {
    turn.current++;
    sessionStorage.removeItem(OPEN_KEY);
    setState({ farewell });
  }, []);

  const begin = useCallback((me: Me): void => {
    turn.current++;
    heardAtMs.current = Date.now();
    sessionStorage.setItem(OPEN_KEY, me.operator);
    setState({ me });
  }, []);

  const lock = useCallback(
    (farewell: string): void => {
      close(farewell);
      signOut('operator');
    },
    [close],
  );

  const refresh = useCallback(async (): Promise<void> => {
    const askedIn = turn.current;
    const answer = await ask<Me>('me').catch((error: ApiError) => error);
    if (askedIn !== turn.current) return;
    if (answer instanceof ApiError && answer.status !== 401) setState(({ me }) => ({ me, isCutOff: true }));
    else if (answer instanceof ApiError || answer.operator !== sessionStorage.getItem(OPEN_KEY))
      close('The page has locked. Your sign-in at a console is not affected.');
    else {
      heardAtMs.current = Date.now();
      setState({ me: answer });
    }
  }, [close]);

  useEffect(() => {
    if (!isOpen || isPaused) return;
    heardAtMs.current = Date.now();
    let touchedAtMs = Date.now();
    const touch = (): void => {
      touchedAtMs = Date.now();
    };
    const listening = new AbortController();
    for (const type of ['pointerdown', 'keydown', 'wheel']) addEventListener(type, touch, { signal: listening.signal });
    const timer = setInterval(() => {
      if (Date.now() - touchedAtMs > LOCK_AFTER_MINUTES * 60_000)
        return lock(`The page locked after ${LOCK_AFTER_MINUTES} idle minutes. Your sign-in at a console stands.`);
      if (Date.now() - heardAtMs.current > STALE_AFTER_MS) setState((known) => ({ ...known, isCutOff: true }));
      void refresh();
    }, REFRESH_EVERY_MS);
    void refresh();
    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, [isOpen, isPaused, lock, refresh]);

  const { me, farewell, isResuming = false, isCutOff = false } = state;
  return { me, farewell, isResuming, isCutOff, begin, refresh, lock };
}
