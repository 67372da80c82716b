import { ALL_TIME, type Interval, MS_PER_DAY, MS_PER_HOUR } from '../time.js';
import { partsByOffset } from '../zone-rules.js';
import { zoneRules } from '../zones.js';
import { findExcesses } from './excesses.js';
import { bearingOn } from './reach.js';
import { restDueAfter } from './rest-due.js';
import type { Deviation, HoursOptions, HoursRule, HoursRules, Mark } from './rules.js';
import { appliesTo, type Shift, toShifts } from './shifts.js';
import { endsThatBelong } from './time-of-day.js';
import { termsOf } from './wording.js';

/** How long a person is imagined to stay on. */
const STAY_MS = MS_PER_DAY;

/** A limit, and the moment from which it is exceeded. */
export interface HoursLimit {
  readonly ruleId: string;
  readonly description: string;
  readonly citation: string;
  readonly mark: Mark;
  readonly atMs: number;
  /** A maximum, or for a rule on rest a minimum. */
  readonly limit: number;
  readonly unit: 'hours' | 'shifts';
  readonly deviation: Deviation | null;
  readonly message: string;
}

/** One shift that exceeds one limit. */
export interface HoursFinding extends HoursLimit {
  /** The end of the shift. Limits bind on duty, so a later shift that is still over has a finding of its own. */
  readonly untilMs: number;
  /** The shift, with its breaks joined up and without the handover. */
  readonly duty: Interval;
  /** Reached by `untilMs`. */
  readonly value: number;
}

/**
 * Every limit that one person's duties exceed, earliest first: all, or those that stand at some time in `period`, its
 * end included. Time outside `duties` counts as time off.
 */
export function checkHours(
  rules: HoursRules,
  duties: readonly Interval[],
  options: HoursOptions,
  period = ALL_TIME,
): HoursFinding[] {
  const shifts = toShifts(rules, bearingOn(rules, duties, options, period), options);
  const findings = rules.rules.flatMap((rule) => {
    const excesses = findExcesses(rule, shifts).filter(
      ({ shift, atMs }) => shift.endMs > period.startMs && atMs <= period.endMs,
    );
    if (excesses.length === 0) return [];
    const { subject, unit, limitText } = termsOf(rule);
    const describe = limitDescriber(rule, options);
    return excesses.map(({ shift: { duty }, atMs, value }) =>
      Object.assign(
        // A deviation is written for the rostered times, so it need not cover the handover.
        describe(
          atMs,
          { startMs: Math.max(atMs, duty.startMs), endMs: duty.endMs },
          `${subject(value)} exceeds the configured limit of ${limitText}`,
        ),
        { untilMs: duty.endMs, duty, value: inUnit(value, unit) },
      ),
    );
  });
  return findings.sort((a, b) => a.atMs - b.atMs);
}

/**
 * The first limit that someone on duty at `nowMs` would pass by staying on, if there is one within a day. That includes
 * cutting short the rest before their next shift. Limits that are already exceeded are left to `checkHours`.
 */
export function nextHoursLimit(
  rules: HoursRules,
  allDuties: readonly Interval[],
  nowMs: number,
  options: HoursOptions,
): HoursLimit | undefined {
  const duties = bearingOn(rules, allDuties, options, { startMs: nowMs, endMs: nowMs + STAY_MS });
  const begun = duties.filter(({ startMs }) => startMs <= nowMs);
  const stayingUntil = (endMs: number): Shift[] => toShifts(rules, [...begun, { startMs: nowMs, endMs }], options);
  const next = toShifts(rules, duties, options).find(({ duty }) => duty.startMs > nowMs + rules.longestBreakMs);
  const passedIn = (shifts: readonly Shift[]): { rule: HoursRule; atMs: number }[] =>
    rules.rules.flatMap((rule) => {
      const passed = findExcesses(rule, shifts).map(({ atMs, bindsFromMs }) => Math.max(atMs, bindsFromMs ?? atMs));
      return [...passed, next ? cutsRestFromMs(rule, shifts, next) : Infinity].map((atMs) => ({ rule, atMs }));
    });
  const wholeStay = stayingUntil(nowMs + STAY_MS);
  const { duty } = wholeStay.at(-1)!;
  const plannedEndMs = Math.max(nowMs, ...begun.map(({ endMs }) => endMs));
  // A shift that must lie mostly in the night or the day stops doing so, so each stay up to then is tried as well.
  const shorterStays = [rules.night, rules.day]
    .flatMap((timeOfDay) =>
      timeOfDay?.mostly ? endsThatBelong(partsByOffset(zoneRules(options.timezone), duty), timeOfDay) : [],
    )
    .filter(({ endMs }) => endMs > plannedEndMs && endMs <= duty.endMs)
    .flatMap(({ endMs }) =>
      passedIn(stayingUntil(endMs - 1)).filter(({ atMs }) => atMs > duty.startMs && atMs < endMs),
    );
  const candidates = [...passedIn(wholeStay), ...shorterStays];
  const [first] = candidates
    .filter(({ atMs }) => atMs >= nowMs && atMs < nowMs + STAY_MS)
    .sort((a, b) => a.atMs - b.atMs);
  if (!first) return undefined;
  const { rule, atMs } = first;
  const sentence = `Staying on exceeds the configured limit of ${termsOf(rule).limitText}`;
  return limitDescriber(rule, options)(atMs, { startMs: atMs, endMs: atMs + 1 }, sentence);
}

/** The rules that look further back than `historyMs`. With so little known they can miss an excess. */
export function rulesShortOfHistory(rules: HoursRules, historyMs: number): HoursRule[] {
  return rules.rules.filter((rule) => historyMs < historyNeededMs(rule));
}

function historyNeededMs(rule: HoursRule): number {
  if ('windowMs' in rule) return rule.windowMs;
  if (rule.kind === 'shifts-in-days') return rule.days * MS_PER_DAY;
  if (rule.kind === 'shifts-in-set') return rule.limit * MS_PER_DAY;
  // A set of 12 h shifts takes twice as long as the hours worked in it.
  if (rule.kind === 'hours-in-set') return 2 * rule.limitMs;
  if (rule.kind === 'rest-after-set') return rule.minimumMs + Math.max(rule.ifNights * MS_PER_DAY, 2 * rule.ifWorkedMs);
  return MS_PER_DAY;
}

/** From when staying on in the last of `shifts` leaves too little rest before `next`. */
function cutsRestFromMs(rule: HoursRule, shifts: readonly Shift[], next: Shift): number {
  if ((rule.kind !== 'rest-between-shifts' && rule.kind !== 'rest-after-hours') || !appliesTo(rule, next)) {
    return Infinity;
  }
  // The next shift is planned, so what it will be is known already.
  const { byEarlierMs, byNextMs, splitUntilMs } = restDueAfter(rule, shifts)(shifts.length - 1, next);
  if (byNextMs === Infinity || next.endMs <= splitUntilMs) return Infinity;
  return Math.max(next.startMs - rule.minimumMs, byEarlierMs);
}

const inUnit = (value: number, unit: HoursLimit['unit']): number => (unit === 'hours' ? value / MS_PER_HOUR : value);

/** A deviation counts only if it covers all of `over`: work that outlasts the approval was not approved. */
function limitDescriber(
  rule: HoursRule,
  { deviations = [] }: HoursOptions,
): (atMs: number, over: Interval, sentence: string) => HoursLimit {
  const { id: ruleId, description, citation, mark } = rule;
  const { limit, unit } = termsOf(rule);
  const ending = ` (${ruleId}).`;
  const forRule = deviations.filter(({ ruleIds }) => ruleIds?.includes(ruleId) ?? true);
  return (atMs, over, sentence) => {
    const deviation = forRule.find(({ startMs, endMs }) => startMs <= over.startMs && over.endMs <= endMs) ?? null;
    const message = `${sentence}${ending}${deviation ? ' A deviation is recorded.' : ''}`;
    return { ruleId, description, citation, mark, atMs, limit: inUnit(limit, unit), unit, deviation, message };
  };
}
