import ICAL from 'ical.js';
import { InputError, messageOf } from '../../errors.js';
import { counted } from '../../files/text.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { floatingTime } from './event-times.js';

const MAX_STEPS = 500_000;
const MAX_COUNT = 10_000;
const MAX_INTERVAL = 1000;
const FREQUENCIES = ['DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'];

class PastTheEnd extends Error {}

/** Expands recurrence rules in wall time, within one budget of work for the whole file. */
export class Recurrences {
  readonly #expanded = new Map<string, readonly number[]>();
  #steps = 0;

  constructor(private readonly refuse: (message: string) => never) {}

  /** The starts from `firstWallMs`, which is always one of them, up to `lastWallMs`. A crew's many equal rules are expanded once. */
  starts(rule: Readonly<Record<string, unknown>>, firstWallMs: number, lastWallMs: number): readonly number[] {
    const key = JSON.stringify([rule, firstWallMs, lastWallMs]);
    const starts = this.#expanded.get(key) ?? this.#expand(rule, firstWallMs, lastWallMs);
    this.#expanded.set(key, starts);
    return starts;
  }

  #expand(
    { until: _, count, ...rule }: Readonly<Record<string, unknown>>,
    firstWallMs: number,
    lastWallMs: number,
  ): number[] {
    if (!FREQUENCIES.includes(String(rule.freq)))
      throw new InputError('A shift can repeat DAILY, WEEKLY, MONTHLY or YEARLY. Change FREQ in its RRULE.');
    // The library passes over these, except for a weekday's place in one month.
    const isWithinMonth =
      rule.freq === 'MONTHLY' || (rule.freq === 'YEARLY' && [rule.bymonth ?? []].flat().length === 1);
    const followsPosition = isWithinMonth && rule.byday !== undefined && rule.bymonthday === undefined;
    const part =
      rule.byweekno !== undefined ? 'BYWEEKNO' : rule.bysetpos !== undefined && !followsPosition && 'BYSETPOS';
    if (part)
      throw new InputError(`${part} is not supported in this RRULE. Name the days with BYDAY alone, or with RDATE.`);
    if (Number(count) > MAX_COUNT) {
      throw new InputError(
        `COUNT is over the limit of ${counted(MAX_COUNT, 'repeat')}. Leave it out for a series without end.`,
      );
    }
    // The library crosses an interval one day at a time.
    if (Number(rule.interval) > MAX_INTERVAL)
      throw new InputError(`INTERVAL is over the limit of ${MAX_INTERVAL}. Correct it.`);
    const step = (time: ICAL.Time): void => {
      if (time.toUnixTime() * MS_PER_SECOND > lastWallMs) throw new PastTheEnd();
      if (++this.#steps > MAX_STEPS) {
        this.refuse(`The recurrences are over the limit of ${counted(MAX_STEPS, 'repeat')}. Export a shorter period.`);
      }
    };
    // The library looks for ever for a day that never comes, such as 30 February. It calls this for each day it tries.
    class BoundedIterator extends ICAL.RecurIterator {
      override check_contracting_rules(): boolean {
        step(this.last);
        return super.check_contracting_rules();
      }
    }
    const starts = [firstWallMs];
    try {
      const iterator = new BoundedIterator({ rule: new ICAL.Recur(rule), dtstart: floatingTime(firstWallMs) });
      while (starts.length < Number(count ?? Infinity)) {
        const time: ICAL.Time | null = iterator.next();
        if (!time) break;
        const wallMs = time.toUnixTime() * MS_PER_SECOND;
        if (wallMs > firstWallMs && wallMs <= lastWallMs) starts.push(wallMs);
      }
    } catch (error) {
      if (error instanceof InputError) throw error;
      if (!(error instanceof PastTheEnd))
        throw new InputError(`The RRULE is not valid: ${messageOf(error)}. Correct it.`);
    }
    return starts;
  }
}
