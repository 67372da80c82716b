import {
  concatMap,
  distinctUntilChanged,
  EMPTY,
  filter,
  ignoreElements,
  map,
  merge,
  type Observable,
  skip,
  startWith,
  switchMap,
  tap,
  timer,
} from 'rxjs';
import type { FaultList } from '../messages/faults.js';
import { type Interval, MS_PER_DAY, MS_PER_MINUTE } from '../models/time.js';
import type { DutyParts } from '../site/duty/duty-parts.js';
import { openAccounts } from '../store/accounts/accounts.js';
import { fileChanges } from './file-changes.js';

const CHECK_EVERY_MS = 5000;

/** Reloads the roster and the sleep log when they change, and checks the ids that turn up. Emits nothing and never ends. */
export function keepPlanFresh(
  { config, plan, faults }: Pick<DutyParts, 'config' | 'plan'> & { faults: FaultList },
  span: () => Interval,
  /** The roster's, from just before it was loaded. */
  loadedFingerprint?: string,
): Observable<never> {
  // A new date, whether by midnight or by a step of the clock, moves an endless pattern's horizon on.
  const newDate$ = timer(0, CHECK_EVERY_MS).pipe(
    map(() => Math.floor(span().endMs / MS_PER_DAY)),
    distinctUntilChanged(),
    skip(1),
    filter(() => !plan.filed.roster?.isWhole || faults.has('roster')),
  );
  // A refused file is tried again, as it may only have been busy.
  const roster$ = config.roster
    ? merge(fileChanges(config.roster.file, faults.has('roster') ? undefined : loadedFingerprint), newDate$).pipe(
        switchMap(() =>
          timer(MS_PER_MINUTE, MS_PER_MINUTE).pipe(
            map(() => true),
            startWith(false),
          ),
        ),
        concatMap(async (isRetry) => {
          if (!isRetry || faults.has('roster')) await plan.reloadRoster(span(), { acceptShrunk: isRetry });
        }),
      )
    : EMPTY;
  const sleepLog$ = config.sleepLog
    ? fileChanges(config.sleepLog.file).pipe(concatMap(() => plan.reloadSleepLog()))
    : EMPTY;
  const accounts = config.web && openAccounts(config);
  const ids$ = timer(0, CHECK_EVERY_MS).pipe(tap(() => plan.checkIds(accounts?.operators())));
  return merge(roster$, sleepLog$, ids$).pipe(ignoreElements());
}
