import { stands } from '../../messages/entries.js';
import type { AlarmEpisode } from '../../messages/queries/report.js';
import { cutTo, without } from '../../models/bands.js';
import { clamp } from '../../models/clamp.js';
import { summarise, totalMs } from '../../models/level-time.js';
import { LEVELS, type Level } from '../../models/levels.js';
import { byName } from '../../models/names.js';
import { contains, type Interval, MS_PER_MINUTE, overlaps } from '../../models/time.js';
import { zonedTime } from '../../models/zones.js';
import type { SiteHistory } from './site-history.js';
import type { Excess, WorkedShift } from './worked-shifts.js';

const COUNTS = [
  'shifts',
  'plannedMs',
  'workedMs',
  'unplannedMs',
  'minutesWithoutData',
  'excesses',
  'uncovered',
  'alarms',
  'unanswered',
  'mitigations',
] as const;

/** Only what lies within the period counts, so that the totals of one period and the next add up. */
export type Totals = Record<(typeof COUNTS)[number] | Level, number> & { readonly responsesMs: number[] };

/** A share of the totals that belongs to one person in one month. */
export interface Share extends Partial<Totals> {
  /** Like 2027-01. */
  readonly month: string;
  readonly operator: string;
  readonly crew: string | null;
}

/** Until it was acknowledged or shelved, whichever came first. */
export function responseMs({ raisedMs, acknowledgedMs, shelvedMs }: AlarmEpisode): number | null {
  const answeredMs = Math.min(acknowledgedMs ?? Infinity, shelvedMs ?? Infinity);
  return answeredMs === Infinity ? null : Math.max(0, answeredMs - raisedMs);
}

export const excessesIn = ({ shifts, period }: SiteHistory): { shift: WorkedShift; excess: Excess }[] =>
  shifts.flatMap((shift) =>
    shift.findings.filter((excess) => overlaps(excess, period)).map((excess) => ({ shift, excess })),
  );

function monthsOf({ past, site }: SiteHistory): (Interval & { month: string })[] {
  const months = [];
  for (let first = zonedTime(past.startMs, site.timezone).startOf('month'); first.toMillis() < past.endMs; ) {
    const next = first.plus({ months: 1 }).startOf('month');
    months.push({ month: first.toFormat('yyyy-MM'), startMs: first.toMillis(), endMs: next.toMillis() });
    first = next;
  }
  return cutTo(months, past);
}

export function sharesOf(history: SiteHistory): Share[] {
  const { past } = history;
  const months = monthsOf(history);
  const inPast = (timeMs: number): number => clamp(timeMs, past.startMs, past.endMs - 1);
  const at = (operator: string, timeMs: number): Share => ({
    month: months.find((month) => contains(month, inPast(timeMs)))?.month ?? '',
    operator,
    crew: history.crewOf(operator, timeMs),
  });
  const ofShifts = history.shifts.flatMap((shift) =>
    months
      .filter((month) => overlaps(month, shift.extent))
      .map((month): Share => {
        const [planned, worked] = [cutTo(shift.planned, month), cutTo(shift.worked, month)];
        const { minutesAt, minutesWithoutData } = summarise(cutTo(shift.levels, month), cutTo(shift.gaps, month));
        return {
          month: month.month,
          operator: shift.operator,
          crew: shift.crew,
          shifts: Number(worked.length > 0 && contains(month, inPast(shift.startMs))),
          plannedMs: totalMs(planned),
          workedMs: totalMs(worked),
          unplannedMs: totalMs(without(worked, planned)),
          minutesWithoutData,
          ...minutesAt,
        };
      }),
  );
  const ofExcesses = excessesIn(history).map(({ shift, excess }) => ({
    ...at(shift.operator, excess.startMs),
    excesses: 1,
    uncovered: Number(excess.uncovered.length > 0),
  }));
  const ofAlarms = history.alarms.flatMap((alarm) => {
    if (alarm.severity !== 'alarm' || alarm.operator === null || !contains(history.period, alarm.raisedMs)) return [];
    const tookMs = responseMs(alarm);
    return {
      ...at(alarm.operator, alarm.raisedMs),
      alarms: 1,
      unanswered: Number(tookMs === null),
      responsesMs: tookMs === null ? [] : [tookMs],
    };
  });
  const ofMitigations = history.entries
    .filter((entry) => entry.kind === 'mitigation' && stands(entry) && contains(history.period, entry.startMs))
    .map(({ operator, startMs }) => ({ ...at(operator, startMs), mitigations: 1 }));
  return [...ofShifts, ...ofExcesses, ...ofAlarms, ...ofMitigations];
}

export function totalOf(shares: readonly Share[]): Totals {
  const keys = [...COUNTS, ...LEVELS];
  const sums = keys.map((key) => [key, shares.reduce((total, share) => total + (share[key] ?? 0), 0)]);
  return { ...Object.fromEntries(sums), responsesMs: shares.flatMap(({ responsesMs = [] }) => responsesMs) };
}

/** One row for each key, in order. It carries the month, person and crew of one of its shares. */
export function totalsBy(shares: readonly Share[], keyOf: (share: Share) => string): (Share & Totals)[] {
  const groups = new Map<string, Share[]>();
  for (const share of shares) {
    const group = groups.get(keyOf(share)) ?? [];
    if (group.push(share) === 1) groups.set(keyOf(share), group);
  }
  return [...groups]
    .sort(([a], [b]) => byName(a, b))
    .map(([, group]) => ({ ...(group.at(-1) as Share), ...totalOf(group) }));
}

export const minutesIn = (lengthMs: number): number => Math.round(lengthMs / MS_PER_MINUTE);
