import { defer, distinctUntilChanged, endWith, filter, map, type OperatorFunction } from 'rxjs';
import { sameParts } from '../../models/last-result.js';
import { MS_PER_SECOND } from '../../models/time.js';
import type { Cue, TickCue } from './cues.js';

/** Inside the promised 30 s, with room for a late timer. */
const REPORT_EVERY_MS = 20 * MS_PER_SECOND;

/** Periods are aligned to the clock, so a restart does not move them. A step back in time starts a new one too. */
export const periodOf = (timeMs: number, periodMs = REPORT_EVERY_MS): number => Math.floor(timeMs / periodMs);

/** Drops a value unless some part of its basis differs from that of the last one let through. */
export const whenChanged = <Value>(basisOf: (value: Value) => readonly unknown[]): OperatorFunction<Value, Value> =>
  distinctUntilChanged(sameParts, basisOf);

/** Live speech closes a window every 1.5 s, and now and then a few together. Only a backlog of calls gives more. */
const MOST_IN_A_TICK = { tick: 1, command: 1, fault: 1, window: 4, end: Infinity };

/**
 * Emits the current tick whenever an estimate is due: every 20 s, on a command, on any change in what the estimate
 * rests on, on new speech, and at the end. After one has gone out for a tick, only new speech gets another, and the
 * rest waits for the next tick. That has one in any case, for histories that keep one value for each time.
 */
export const cadence = (): OperatorFunction<Cue, TickCue> => (cues$) =>
  defer(() => {
    let tick: TickCue | undefined;
    let sentInTick = 0;
    let isDue = false;
    return cues$.pipe(
      endWith({ kind: 'end' } as const),
      map((cue) => {
        if (cue.kind === 'tick') {
          isDue ||= !tick || sentInTick > 1 || !sameParts(groundsOf(tick), groundsOf(cue));
          if (cue.timeMs !== tick?.timeMs) sentInTick = 0;
          tick = cue;
        } else if (cue.kind === 'end') isDue ||= sentInTick === 0;
        else isDue ||= cue.kind === 'command' ? !!cue.reply?.accepted : cue.kind === 'window';
        if (!tick || !isDue || sentInTick >= MOST_IN_A_TICK[cue.kind]) return undefined;
        isDue = false;
        sentInTick++;
        return tick;
      }),
      filter((due) => due !== undefined),
    );
  });

const groundsOf = ({ timeMs, basis }: TickCue): unknown[] => [
  periodOf(timeMs),
  basis.attendance,
  basis.faults,
  ...basis.plan,
];
