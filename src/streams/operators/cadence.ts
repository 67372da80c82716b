import { distinctUntilChanged, endWith, filter, map, type OperatorFunction, pipe, scan } from 'rxjs';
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

const END = { kind: 'end' } as const;

/** Where the cadence stands after a cue. */
interface Pace {
  readonly tick?: TickCue;
  readonly sentInTick: number;
  /** A due estimate has gone out for this cue, or is waiting for a later one. */
  readonly estimate?: 'sent' | 'waiting';
}

/**
 * Emits the current tick whenever an estimate is due: every 20 s, on a command, on any change in what the estimate
 * rests on, on new speech, and at the end. After one has gone out for a tick, only new speech gets another, and the
 * rest waits for the next tick. That has one in any case, for histories that keep one value for each time.
 */
export const cadence = (): OperatorFunction<Cue, TickCue> =>
  pipe(
    endWith(END),
    scan(paceAfter, { sentInTick: 0 }),
    filter((pace): pace is Required<Pace> => pace.estimate === 'sent'),
    map(({ tick }) => tick),
  );

function paceAfter(pace: Pace, cue: Cue | typeof END): Pace {
  const tick = cue.kind === 'tick' ? cue : pace.tick;
  const sentInTick = tick?.timeMs === pace.tick?.timeMs ? pace.sentInTick : 0;
  if (pace.estimate !== 'waiting' && !callsForEstimate(cue, pace)) return { tick, sentInTick, estimate: undefined };
  if (!tick || sentInTick >= MOST_IN_A_TICK[cue.kind]) return { tick, sentInTick, estimate: 'waiting' };
  return { tick, sentInTick: sentInTick + 1, estimate: 'sent' };
}

function callsForEstimate(cue: Cue | typeof END, { tick, sentInTick }: Pace): boolean {
  if (cue.kind === 'tick') return !tick || sentInTick > 1 || !sameGrounds(tick, cue);
  if (cue.kind === 'command') return cue.reply?.accepted ?? false;
  return cue.kind === 'end' ? sentInTick === 0 : cue.kind === 'window';
}

const sameGrounds = (a: TickCue, b: TickCue): boolean =>
  periodOf(a.timeMs) === periodOf(b.timeMs) &&
  sameParts(a.basis.console, b.basis.console) &&
  sameParts(a.basis.plan, b.basis.plan);
