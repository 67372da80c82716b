import { contains, type Interval, MS_PER_DAY, mergeIntervals } from '../time.js';
import { type OffsetPart, partsByOffset } from '../zone-rules.js';
import { zoneRules } from '../zones.js';
import type { HoursOptions, HoursRule, HoursRules, ShiftFilter, TimeOfDay } from './rules.js';
import { endsThatBelong } from './time-of-day.js';

/** One spell of work as the rules count it: breaks included, and from the start of the handover if that counts. */
export interface Shift extends Interval {
  /** Without the handover. */
  readonly duty: Interval;
  /** Infinity for the first shift that is known. */
  readonly restBeforeMs: number;
  /** The local calendar day on which the duty starts, counted from 1970. */
  readonly day: number;
  /** When it became a night. Infinity if it is not one. */
  readonly nightFromMs: number;
  /** The same for a day shift. */
  readonly dayFromMs: number;
  readonly inOutage: boolean;
}

export const isNight = (shift: Shift): boolean => shift.nightFromMs <= shift.endMs;

export const isDay = (shift: Shift): boolean => shift.dayFromMs <= shift.endMs;

export const lengthMs = ({ startMs, endMs }: Interval): number => endMs - startMs;

export const appliesTo = ({ applies }: HoursRule, shift: Shift): boolean =>
  applies === 'always' || shift.inOutage === (applies === 'outage');

/** From when `shift` is of the sort that a rule counts. Infinity if it is not. */
export function countsFromMs({ nightsOnly, longerThanMs }: ShiftFilter, shift: Shift): number {
  if (lengthMs(shift.duty) <= longerThanMs) return Infinity;
  return Math.max(shift.duty.startMs + longerThanMs, nightsOnly ? shift.nightFromMs : -Infinity);
}

function belongsFromMs(parts: readonly OffsetPart[], timeOfDay: TimeOfDay): number {
  const dutyEndMs = parts[parts.length - 1]!.endMs;
  return endsThatBelong(parts, timeOfDay).find(({ endMs }) => dutyEndMs < endMs)?.startMs ?? Infinity;
}

/** Duties in any order, overlapping or split by breaks, as separate shifts in order. */
export function toShifts(rules: HoursRules, duties: readonly Interval[], options: HoursOptions): Shift[] {
  if (!duties.every((duty) => Number.isFinite(lengthMs(duty)) && lengthMs(duty) >= 0)) {
    throw new RangeError('Every duty needs a finite startMs, and a finite endMs that is not before it.');
  }
  const handoverMs = rules.countsHandover ? (options.handoverMs ?? 0) : 0;
  const zone = zoneRules(options.timezone);
  const worked = duties.filter((duty) => lengthMs(duty) > 0);
  return mergeIntervals(worked, Math.max(rules.longestBreakMs, handoverMs)).map((duty, index, merged) => {
    const startMs = duty.startMs - handoverMs;
    const parts = partsByOffset(zone, duty);
    const nightFromMs = belongsFromMs(parts, rules.night);
    const notNightFromMs = nightFromMs === Infinity ? duty.startMs : Infinity;
    return {
      startMs,
      endMs: duty.endMs,
      duty,
      restBeforeMs: index === 0 ? Infinity : startMs - merged[index - 1]!.endMs,
      day: Math.floor((duty.startMs + parts[0]!.offsetMs) / MS_PER_DAY),
      nightFromMs,
      dayFromMs: rules.day ? belongsFromMs(parts, rules.day) : notNightFromMs,
      inOutage: options.outages?.some((outage) => contains(outage, duty.startMs)) ?? false,
    };
  });
}

/** One shift on the wrong side of one limit. `value` is in the limit's unit: milliseconds or shifts. */
export interface Excess {
  readonly shift: Shift;
  readonly atMs: number;
  readonly value: number;
  /** Set where the limit binds only because the shift runs long or into the night: when it has done so. */
  readonly bindsFromMs?: number;
}
