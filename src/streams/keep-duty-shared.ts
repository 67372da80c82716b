import {
  debounceTime,
  exhaustMap,
  filter,
  ignoreElements,
  interval,
  map,
  merge,
  type Observable,
  pipe,
  share,
  startWith,
  takeWhile,
  tap,
  withLatestFrom,
} from 'rxjs';
import { messageOf } from '../errors.js';
import type { FaultList } from '../messages/faults.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../models/time.js';
import type { DutyParts } from '../site/duty/duty-parts.js';
import { checkRoster } from '../site/duty/roster-faults.js';
import { SharingRound } from '../site/duty/sharing-round.js';
import { periodOf, whenChanged } from './operators/cadence.js';
import { contain } from './operators/contain.js';

const STEP_MS = MS_PER_SECOND / 10;
/** Lets the retained statuses all arrive before a console is missed. */
const STATUSES_SETTLE_MS = MS_PER_SECOND;
const FAULT_LINGERS_MS = MS_PER_MINUTE;

export interface SiteNews {
  /** Whether the records have been read from the broker. */
  readonly caughtUp$: Observable<boolean>;
  readonly consoles$: Observable<readonly string[]>;
}

/** Tells the other agents of the duty known here, and checks the roster against theirs. Emits nothing and never ends. */
export function keepDutyShared(
  parts: DutyParts & { readonly faults: FaultList },
  { caughtUp$, consoles$ }: SiteNews,
  now: () => number,
): Observable<never> {
  const { plan, records, faults } = parts;
  const round = new SharingRound(parts);
  let failedAtMs = -Infinity;
  const noteFailure = (error: unknown): void => {
    failedAtMs = now();
    faults.set('pipeline', `Sharing duty with other agents failed: ${messageOf(error)}. Please report it.`);
  };
  const seconds$ = interval(MS_PER_SECOND).pipe(share(), startWith(0));
  const trueTime = pipe(
    filter(() => !faults.has('clock')),
    map(now),
  );
  const changes$ = records.changes$.pipe(tap(({ after }) => round.note(after.operator)));
  const steps$ = interval(STEP_MS).pipe(
    trueTime,
    withLatestFrom(caughtUp$),
    takeWhile(([nowMs, isCaughtUp]) => isCaughtUp && round.step(nowMs)),
    contain({ noteFailure }),
  );
  const sharing$ = merge(changes$, caughtUp$, seconds$).pipe(exhaustMap(() => steps$));
  const checks$ = seconds$.pipe(
    trueTime,
    tap((nowMs) => {
      if (Math.abs(nowMs - failedAtMs) > FAULT_LINGERS_MS) faults.set('pipeline', undefined);
    }),
    withLatestFrom(consoles$.pipe(debounceTime(STATUSES_SETTLE_MS), startWith(undefined))),
    whenChanged(([nowMs, consoles]) => [periodOf(nowMs), consoles, plan.roster]),
    tap(([nowMs, consoles]) => checkRoster(parts, consoles, nowMs)),
    contain({ noteFailure }),
  );
  return merge(sharing$, checks$).pipe(ignoreElements());
}
