import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { hoursForDuty, MOST_SLEEPS_A_DAY, sleptInDayMs } from '../../../models/check-in/check-in.js';
import { isAlarmingSleep, isShortSleep } from '../../../models/schedule/short-sleep.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, overlaps } from '../../../models/time.js';
import type { SiteClock } from '../shared/clock.js';
import { lengthText } from './sleep-length.js';

interface Times {
  readonly fellAsleep: string;
  readonly woke: string;
}

export interface SleepAnswer extends Times {
  readonly wokeOn: string;
}

const BLANK: Times = { fellAsleep: '', woke: '' };
const STEP_MS = 15 * MS_PER_MINUTE;
/** Lists, because a browser's time field may ask for AM or PM, and a slip there moves a sleep by half a day. */
const TIMES = Array.from({ length: MS_PER_DAY / STEP_MS }, (_, step) =>
  new Date(step * STEP_MS).toISOString().slice(11, 16),
);

/** Wall-clock arithmetic, for the summary only: the server allows for a change of the clocks. */
const dateOf = (timeMs: number): string => new Date(timeMs).toISOString().slice(0, 10);

/** The last time that the clock showed `time`, up to `untilMs`. */
function latestMs(time: string, untilMs: number): number {
  const sameDayMs = Date.parse(`${dateOf(untilMs)}T${time}Z`);
  return sameDayMs > untilMs ? sameDayMs - MS_PER_DAY : sameDayMs;
}

/** People round up the time at which they woke. */
function place(times: Times, wallNowMs: number): Times & Interval {
  const endMs = latestMs(times.woke, wallNowMs + STEP_MS - 1);
  return { ...times, startMs: latestMs(times.fellAsleep, endMs), endMs };
}

interface Props {
  readonly nowMs: number;
  readonly clock: SiteClock;
  /** An empty list says that there was no sleep. */
  readonly onAnswer: (answer: readonly SleepAnswer[] | undefined) => void;
}

export function SleepQuestion({ nowMs, clock, onAnswer }: Props): VNode {
  const [rows, setRows] = useState<readonly Times[]>([BLANK]);
  const wallNowMs = Date.parse(`${clock.field(nowMs)}Z`);
  const sleeps = rows.filter(({ fellAsleep, woke }) => fellAsleep && woke).map((times) => place(times, wallNowMs));
  const hasNotSlept = rows.length === 0;
  const answer =
    hasNotSlept || sleeps.length > 0
      ? sleeps.map(({ fellAsleep, woke, endMs }) => ({ fellAsleep, woke, wokeOn: dateOf(endMs) }))
      : undefined;
  useLayoutEffect(() => onAnswer(answer), [JSON.stringify(answer)]);

  return (
    <section class="panel stack">
      <h2>All your sleep in the last 24 hours, naps included</h2>
      {rows.map((times, index) => (
        <SleepRow key={index} times={times} onChange={(changed) => setRows(rows.with(index, changed))} />
      ))}
      {answer && <Understood sleeps={sleeps} wallNowMs={wallNowMs} />}
      {!hasNotSlept && sleeps.length === rows.length && rows.length < MOST_SLEEPS_A_DAY && (
        <button type="button" onClick={() => setRows([...rows, BLANK])}>
          Add another sleep or nap
        </button>
      )}
      <label class="choice">
        <input type="checkbox" checked={hasNotSlept} onChange={() => setRows(hasNotSlept ? [BLANK] : [])} />I have not
        slept in the last 24 hours
      </label>
      {!answer && <p class="muted small">Once a shift is enough, best at its start.</p>}
    </section>
  );
}

function SleepRow({ times, onChange }: { times: Times; onChange: (times: Times) => void }): VNode {
  const field = (label: string, key: keyof Times): VNode => (
    <label class="field">
      {label}
      <select
        value={times[key]}
        required={(times.fellAsleep || times.woke) !== ''}
        onChange={(event) => onChange({ ...times, [key]: event.currentTarget.value })}
      >
        <option value="">--:--</option>
        {TIMES.map((time) => (
          <option key={time}>{time}</option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="row">
      {field('Fell asleep', 'fellAsleep')}
      {field('Woke up', 'woke')}
    </div>
  );
}

function effectOf(hours: number, hoursBeforeDuty: number): string {
  if (isAlarmingSleep(hours)) return 'That sets off an alarm.';
  if (isShortSleep(hours)) return 'That keeps your level above normal, and may alarm.';
  return isShortSleep(hoursBeforeDuty) ? 'Without the end of the earlier sleep that is short, so it may alarm.' : '';
}

function Understood({ sleeps, wallNowMs }: { sleeps: readonly (Times & Interval)[]; wallNowMs: number }): VNode {
  if (sleeps.some((a) => sleeps.some((b) => a !== b && overlaps(a, b))))
    return <p role="status">Two of those sleeps overlap.</p>;
  const day = (timeMs: number): string =>
    ['today', 'yesterday'][Math.floor(wallNowMs / MS_PER_DAY) - Math.floor(Math.min(timeMs, wallNowMs) / MS_PER_DAY)] ??
    'two days ago';
  const spans = sleeps
    .toSorted((a, b) => a.startMs - b.startMs)
    .map(({ fellAsleep, woke, startMs, endMs }) => `${fellAsleep} ${day(startMs)} to ${woke} ${day(endMs)}`);
  const sleptMs = sleptInDayMs(sleeps, wallNowMs);
  return (
    <p role="status">
      {sleeps.length > 0 ? (
        <>
          Understood as <b>{lengthText(sleptMs)}</b> of sleep in the last 24 h: {spans.join(', ')}, and{' '}
          <b>no other sleep</b>.
        </>
      ) : (
        'Understood as no sleep at all.'
      )}{' '}
      {effectOf(sleptMs / MS_PER_HOUR, hoursForDuty(sleeps, wallNowMs, wallNowMs))}
    </p>
  );
}
