import type { Observable } from 'rxjs';
import type { Logger } from '../log.js';
import type { FaultList } from '../messages/faults.js';
import { MS_PER_MINUTE } from '../models/time.js';
import { ClockGuard } from '../site/clock-guard.js';
import { keepHouse } from '../site/housekeeping.js';
import type { People } from '../site/people/people.js';
import type { SummaryParts } from '../site/summaries/summarise-duty.js';
import type { Tick } from '../site/tick.js';
import type { Database } from '../store/database.js';
import { periodOf, whenChanged } from './operators/cadence.js';

const IDLE_AFTER_MS = 15 * MS_PER_MINUTE;

export interface HouseParts extends SummaryParts {
  readonly database: Database;
  readonly people: People;
  readonly faults: FaultList;
  readonly log: Logger;
}

/**
 * Watches the machine's clock, summarises and forgets once an hour, and lets idle predictions go. `earliestMs` is the
 * time at the console that is furthest behind, as one that plays a recording may be.
 */
export function startHousekeeping(
  parts: HouseParts,
  wallClock$: Observable<Tick>,
  earliestMs: () => number,
): { stop(): Promise<void> } {
  const clockGuard = new ClockGuard(parts.database, parts.faults);
  const stopping = new AbortController();
  let housework = Promise.resolve();
  const subscription = wallClock$.subscribe((tick) => {
    const retentionMs = clockGuard.note(tick);
    if (retentionMs !== undefined)
      housework = housework.then(() =>
        keepHouse(parts, Math.min(retentionMs, earliestMs()), parts.log, stopping.signal),
      );
  });
  subscription.add(
    wallClock$
      .pipe(whenChanged(({ timeMs }) => [periodOf(timeMs, IDLE_AFTER_MS)]))
      .subscribe(() => parts.people.dropIdlePredictions()),
  );
  return {
    stop(): Promise<void> {
      subscription.unsubscribe();
      stopping.abort();
      return housework;
    },
  };
}
