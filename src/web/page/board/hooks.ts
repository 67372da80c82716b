import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, api } from '../shared/api.js';

const ASK_AGAIN_MS = 2000;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The size of the element that takes the ref, in pixels. */
export function useSize<Target extends Element>(): [RefObject<Target | null>, Size] {
  const ref = useRef<Target>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

export interface Fetched<Result> {
  readonly result?: Result;
  readonly problem?: string;
}

/**
 * Fetches `path`, if there is one, and again when `version` changes or the server did not answer, one request at a time.
 * An answer for another path is never given.
 */
export function useFetched<Result>(path: string | undefined, version: unknown = ''): Fetched<Result> {
  const [state, setState] = useState<Fetched<Result> & { path?: string; version?: unknown; isUnanswered?: boolean }>(
    {},
  );
  const underWay = useRef<string | undefined>(undefined);
  useEffect(() => {
    if (path === undefined || underWay.current === path) return;
    if (state.path === path && state.version === version) {
      const timer = state.isUnanswered
        ? setTimeout(setState, ASK_AGAIN_MS, { path, problem: state.problem })
        : undefined;
      return () => clearTimeout(timer);
    }
    underWay.current = path;
    const settle = (outcome: typeof state): void => {
      if (underWay.current !== path) return;
      underWay.current = undefined;
      setState({ ...outcome, path, version });
    };
    api<Result>(path).then(
      (result) => settle({ result }),
      (error: ApiError) => settle({ problem: error.message, isUnanswered: error.status === 0 }),
    );
    return undefined;
  }, [path, version, state]);
  return state.path === path ? state : {};
}

/** A choice that this browser remembers. */
export function useChoice<Value extends string>(key: string, values: readonly Value[]): [Value, (to: string) => void] {
  const [stored, setStored] = useState(() => localStorage.getItem(`midwatch-${key}`));
  const choose = (value: string): void => {
    localStorage.setItem(`midwatch-${key}`, value);
    setStored(value);
  };
  return [values.find((value) => value === stored) ?? (values[0] as Value), choose];
}

/** What follows the "#" of the address, such as `view=cover`. */
export function useRoute(): URLSearchParams {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return new URLSearchParams(hash.slice(1));
}

export const linkTo = (route: Record<string, string>): string => `#${new URLSearchParams(route)}`;
