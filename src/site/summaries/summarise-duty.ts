import type { DutySummary, KeptFinding } from '../../messages/queries/report.js';
import { cutTo, without } from '../../models/bands.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { checkHours } from '../../models/hours/check-hours.js';
import type { PlacedSpan } from '../../models/level-time.js';
import { type Interval, MS_PER_DAY, mergeIntervals, overlaps } from '../../models/time.js';
import type { Stores } from '../../store/stores.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { observedDuty } from '../duty/person-schedule.js';
import { consolesOf, hasConsole } from '../duty/placement.js';
import { HISTORY_MS } from '../duty/roster-history.js';
import { isCovered, shiftsOf } from '../duty/site-roster.js';
import { plannedShifts, workedDuty } from './worked-duty.js';

export type SummaryParts = DutyParts & Pick<Stores, 'entries'>;

/** What is to be summarised for one person. */
export interface OpenTime {
  readonly fromMs: number;
  readonly nowMs: number;
  /** Settled or erased, and so not to be worked out again. */
  readonly closed: readonly Interval[];
  readonly levels: readonly PlacedSpan[];
  /** Only shifts that touch it are wanted. */
  readonly range: Interval;
}

/** Each of the person's shifts that ends after `fromMs` and has begun, as all that is known now says. */
export function summariseDuty(parts: SummaryParts, operator: string, open: OpenTime): DutySummary[] {
  const { config, plan } = parts;
  const { fromMs, nowMs, closed } = open;
  const known = { startMs: fromMs - HISTORY_MS, endMs: nowMs + 2 * MS_PER_DAY };
  if (!hasDutyNear(parts, operator, open)) return [];
  const duty = workedDuty(parts, operator, known, nowMs);
  const planned = without(plannedShifts(parts, operator, known), closed);
  const worked = without(cutTo(duty.worked, { ...known, endMs: nowMs }), closed);
  const levels = without(open.levels, closed);
  const shifts = mergeIntervals([...planned, ...worked, ...levels], LONGEST_BREAK_MS).filter(
    ({ startMs, endMs }) => endMs > fromMs && startMs < nowMs,
  );
  const wanted = shifts.filter((shift) => overlaps(shift, open.range));
  if (!wanted[0]) return [];
  const findings = findingsOf(parts, operator, duty.worked, { startMs: wanted[0].startMs, endMs: nowMs });
  const { name, crew = null } = plan.directory.person(operator);
  return wanted.map((shift) => {
    const within = <Span extends Interval>(spans: readonly Span[]): Span[] => cutTo(spans, shift);
    const due = within([...planned, ...duty.rostered]);
    const [done, heard] = [within(worked), within(levels)];
    const seenAt = [
      ...heard,
      ...parts.signIns
        .ofOperator(operator, nowMs)
        .filter(({ startMs }) => done.some((span) => overlaps(span, { startMs, endMs: startMs + 1 }))),
    ].map(({ console }) => console);
    const dueAt = due.flatMap((each) => each.console ?? []);
    return {
      ...shift,
      operator,
      name,
      crew,
      consoles: [...new Set([...seenAt, ...dueAt])],
      isOwn:
        heard.length > 0 ||
        seenAt.some((console) => hasConsole(config, console)) ||
        due.some((each) => consolesOf(parts, each).length > 0),
      planned: mergeIntervals(within(planned)),
      worked: done,
      observed: mergeIntervals(done.flatMap((span) => cutTo(duty.observed, span))),
      levels: heard,
      limitsChecked: plan.hours !== undefined && isCovered(parts, operator, shift.startMs),
      findings: findings.filter((finding) => shifts.find((each) => overlaps(each, finding)) === shift),
    };
  });
}

/** A quick look, as most people are off during any one shift. */
function hasDutyNear(parts: SummaryParts, operator: string, { range, levels, nowMs }: OpenTime): boolean {
  const near = { startMs: range.startMs - 2 * LONGEST_BREAK_MS, endMs: range.endMs + 2 * LONGEST_BREAK_MS };
  const rostered = [...plannedShifts(parts, operator, near), ...shiftsOf(parts, operator, near)];
  return [...rostered, ...levels, ...observedDuty(parts, operator, nowMs)].some((span) => overlaps(span, near));
}

function findingsOf(
  parts: SummaryParts,
  operator: string,
  worked: readonly Interval[],
  period: Interval,
): KeptFinding[] {
  const { hours } = parts.plan;
  if (!hours) return [];
  return checkHours(hours.rules, worked, { ...hours.optionsFor(operator), deviations: [] }, period).map(
    ({ atMs, duty, ruleId, limit, value, unit, message }) => ({
      startMs: Math.max(atMs, duty.startMs),
      endMs: duty.endMs,
      rule: ruleId,
      limit,
      value,
      unit,
      message,
      deviations: [],
    }),
  );
}

/** Adds the config's deviations, which may be written long after the shift. One that has left the config stays. */
export function withDeviations(
  { plan, entries }: SummaryParts,
  summary: DutySummary,
  earlier: readonly KeptFinding[] = [],
): DutySummary {
  if (summary.findings.length === 0) return summary;
  const recorded = entries.of(summary.operator, summary).filter(({ kind }) => kind === 'deviation');
  const configured = (plan.hours?.optionsFor(summary.operator).deviations ?? []).filter(
    ({ startMs, endMs }) => !recorded.some((entry) => entry.startMs === startMs && entry.endMs === endMs),
  );
  const findings = summary.findings.map((finding) => {
    const deviations = configured
      .filter((deviation) => overlaps(deviation, finding) && (deviation.ruleIds?.includes(finding.rule) ?? true))
      .map(({ startMs, endMs, reason }) => ({ startMs, endMs, reason }));
    const before = [finding, ...earlier].filter((other) => other.rule === finding.rule && overlaps(other, finding));
    return { ...finding, deviations: deviations.length > 0 ? deviations : before.flatMap((other) => other.deviations) };
  });
  return { ...summary, findings };
}
