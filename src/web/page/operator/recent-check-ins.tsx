import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type CheckIn, isMeant, RATING_STANDS_MS, sleepsOf, sleptInDayMs } from '../../../models/check-in/check-in.js';
import type { Me } from '../../operator/views.js';
import type { SiteClock } from '../shared/clock.js';
import { Problem } from './parts.js';
import { ask, useAction, useAnswer } from './requests.js';
import { lengthText } from './sleep-length.js';

function summaryOf(checkIn: CheckIn): string {
  const { kss, sleep, caffeine, timeMs } = checkIn;
  const slept = sleep && `${lengthText(sleptInDayMs(sleepsOf(checkIn), timeMs))} of sleep`;
  return [kss && `rating ${kss}`, slept, caffeine && 'caffeine'].filter(Boolean).join(', ');
}

/** Those that can still be marked as a mistake. They are folded away, because others can see the screen. */
export function RecentCheckIns({ me, clock }: { me: Me; clock: SiteClock }): VNode | null {
  const [marks, setMarks] = useState(0);
  const { answer: checkIns } = useAnswer<CheckIn[]>('recent-check-ins', `${me.lastCheckInMs} ${marks}`);
  const { isBusy, problem, run } = useAction();
  if (!checkIns?.length) return null;
  const mark = async (id: string): Promise<void> => {
    await ask('mistake', { id });
    setMarks(marks + 1);
  };
  return (
    <details class="panel">
      <summary>Made a slip in a check-in?</summary>
      <div class="stack">
        <p class="muted small">
          A marked check-in stops adding to your estimate, but a level that it held above normal stays so until{' '}
          {lengthText(RATING_STANDS_MS)} after you made it. Your supervisor is told that you marked one, and must
          acknowledge that. It cannot be unmarked: check in again.
        </p>
        {checkIns.toReversed().map((checkIn) => (
          <div class="stack" key={checkIn.id}>
            <p>
              <b>{clock.time(checkIn.timeMs)}</b> {summaryOf(checkIn)}
              {!isMeant(checkIn) && '. Marked as a mistake.'}
            </p>
            {isMeant(checkIn) && (
              <button type="button" disabled={isBusy} onClick={() => run(() => mark(checkIn.id))}>
                Mark as a mistake
              </button>
            )}
          </div>
        ))}
        <Problem text={problem} />
      </div>
    </details>
  );
}
