import { holdOn, type LegalHolds } from '../../config/legal-hold-schema.js';
import { messageOf } from '../../errors.js';
import type { Logger } from '../../log.js';
import { type OperatorRecord, withErasure } from '../../messages/record.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { openAccounts } from '../accounts/accounts.js';
import type { Database } from '../database.js';
import { closeRequest, erasureRequests, logErasure } from './erasure-requests.js';
import { putAside } from './held-records.js';
import type { RecordStore } from './record-store.js';
import { carryOutRemovals, owedRemovals, removalsOf, scopesAskedBy } from './removals.js';
import { keepWithdrawals, keptWithdrawals, type StatePlaces } from './withdrawal-files.js';

const LOOK_EVERY_MS = MS_PER_SECOND / 2;
const RETRY_AFTER_MS = MS_PER_MINUTE / 2;
/** Rewriting the state holds up the estimates, and an operator can ask for it again and again. */
const MOST_SHARE_OF_TIME = 0.1;

export interface DataCareOptions extends StatePlaces {
  readonly database: Database;
  readonly records: RecordStore;
  readonly web?: { readonly accountsFile?: string };
  readonly legalHolds?: LegalHolds;
  readonly log: Logger;
}

export interface DataCare {
  /** Why an erasure or a withdrawal has not been carried out on this machine, or would not outlast a restore. */
  readonly problem: string | undefined;
  stop(): Promise<void>;
}

/** Makes this machine's disk obey erasures and withdrawals: once before it returns, and from then on. */
export function startDataCare(options: DataCareOptions): DataCare {
  const { database, records, legalHolds = [], log } = options;
  let problem: string | undefined;
  let isDue = true;
  let notBeforeMs = 0;
  let keepingProblem: string | undefined;

  /** Apart from the deleting, so that neither waits for the other or fails with it. */
  const keep = (changed: readonly OperatorRecord[]): void => {
    try {
      keepWithdrawals(
        options,
        (keepingProblem ? records.all() : changed).flatMap((record) => removalsOf(record, records.names)),
      );
      keepingProblem = undefined;
    } catch (error) {
      if (!keepingProblem) log.error(messageOf(error));
      keepingProblem = messageOf(error);
    }
  };

  const look = (): void => {
    const beganMs = performance.now();
    if (keepingProblem) keep([]);
    if (beganMs < notBeforeMs) return;
    try {
      const requests = erasureRequests(options.stateDir);
      for (const { operator, timeMs } of requests) {
        // A second erasure would also delete what has been gathered since the first.
        if (records.of(operator).erasedAtMs !== timeMs) records.merge(withErasure(records.of(operator), timeMs));
      }
      if (isDue && removeWhatIsOwed(options))
        notBeforeMs = beganMs + (performance.now() - beganMs) / MOST_SHARE_OF_TIME;
      for (const request of requests) closeRequest(request);
      [isDue, problem] = [false, undefined];
    } catch (error) {
      problem = `An erasure or a withdrawal has not been carried out. ${messageOf(error)}`;
      notBeforeMs = performance.now() + RETRY_AFTER_MS;
      log.error(problem);
    }
  };

  const shedding = records.changes$.subscribe((change) => {
    if (holdOn(legalHolds, records.names, change.after.operator)) putAside(database, change);
  });
  for (const record of keptWithdrawals(options)) records.merge(record);
  keep(records.all());
  let soon: NodeJS.Immediate | undefined;
  const changes = records.changes$.subscribe((change) => {
    if (scopesAskedBy(change).length === 0) return;
    keep([change.after]);
    isDue = true;
    // Not within the change, so that all who hold data in memory have dropped it, and a burst is one rewrite.
    clearImmediate(soon);
    soon = setImmediate(look);
  });
  look();
  const timer = setInterval(look, LOOK_EVERY_MS);
  return {
    get problem() {
      return problem ?? keepingProblem;
    },
    async stop(): Promise<void> {
      notBeforeMs = 0;
      look();
      changes.unsubscribe();
      shedding.unsubscribe();
      clearImmediate(soon);
      clearInterval(timer);
    },
  };
}

/** False when there was nothing. */
function removeWhatIsOwed(options: DataCareOptions): boolean {
  const { database, records, log } = options;
  const owed = owedRemovals(database, records, options.legalHolds);
  if (owed.length === 0) return false;
  for (const { operator, scope, askedAtMs } of owed) {
    if (scope === 'all') openAccounts(options, records.names).remove('operator', operator, askedAtMs);
  }
  carryOutRemovals(database, owed);
  const erasures = new Set(owed.flatMap(({ scope, askedAtMs }) => (scope === 'all' ? askedAtMs : [])));
  for (const _ of erasures) logErasure(database, Date.now(), { reason: 'carried out on this machine' });
  log.info({ scopes: owed.map(({ scope }) => scope) }, 'Personal data removed');
  return true;
}
