import type { PersonEntry } from '../../messages/entries.js';
import { distinct } from '../../messages/queries/merge.js';
import type { DutySummary, KeptFinding } from '../../messages/queries/report.js';
import { byStart, inRuns, without } from '../../models/bands.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { gapsIn } from '../../models/level-time.js';
import { type Interval, MS_PER_MINUTE, mergeIntervals, overlaps } from '../../models/time.js';

/** Agents answer within this of each other. */
const JUST_NOW_MS = 2 * MS_PER_MINUTE;

/** One in the config has only a period and a reason. */
export interface RecordedDeviation extends Interval {
  readonly reason: string;
  readonly approver?: string;
  readonly countermeasures?: string;
  readonly by?: string;
  readonly atMs?: number;
}

export interface Excess extends Omit<KeptFinding, 'deviations'> {
  readonly deviations: readonly RecordedDeviation[];
  /** The time over the limit for which there is no deviation. */
  readonly uncovered: readonly Interval[];
}

/** One person's shift. Its own times are those worked or, if it was not worked, those planned. */
export interface WorkedShift extends Omit<DutySummary, 'findings' | 'isOwn'> {
  /** Takes in all that was planned, worked or estimated. */
  readonly extent: Interval;
  readonly isUnderWay: boolean;
  /** Time worked with no estimate. */
  readonly gaps: readonly Interval[];
  readonly findings: readonly Excess[];
  /** What supervisors recorded for it, and have not undone. */
  readonly entries: readonly PersonEntry[];
}

/** Each of one person's shifts once, from every agent's summaries. An agent at which it was worked knows it best. */
export function workedShifts(
  duties: readonly DutySummary[],
  entries: readonly PersonEntry[],
  asOfMs: number,
): WorkedShift[] {
  return inRuns(duties, LONGEST_BREAK_MS).map(({ members: told, ...extent }) => {
    const best = told.some(({ isOwn }) => isOwn) ? told.filter(({ isOwn }) => isOwn) : told;
    const joined = (key: 'planned' | 'worked' | 'observed'): Interval[] =>
      mergeIntervals(best.flatMap((duty) => duty[key]));
    const [planned, worked] = [joined('planned'), joined('worked')];
    // Until a late entry was made, estimates went out for someone who was not there.
    const away = without(
      entries.filter(({ kind }) => kind === 'absence' || kind === 'swap-out'),
      worked,
    );
    const levels = without(
      best.flatMap((duty) => duty.levels),
      away,
    );
    const times = [worked, planned].find((spans) => spans.length > 0) ?? [extent];
    const endMs = times.at(-1)?.endMs ?? extent.endMs;
    // A ride home comes after the shift.
    const own = entries.filter(
      (entry) =>
        entry.startMs < extent.endMs + (entry.kind === 'mitigation' ? LONGEST_BREAK_MS : 0) &&
        entry.endMs >= extent.startMs + Number(entry.kind !== 'mitigation'),
    );
    const { operator, name } = told[0] as DutySummary;
    return {
      operator,
      name,
      crew: [...best, ...told].find(({ crew }) => crew !== null)?.crew ?? null,
      consoles: [...new Set(best.flatMap(({ consoles }) => consoles))],
      startMs: times[0]?.startMs ?? extent.startMs,
      endMs,
      extent,
      isUnderWay: worked.length > 0 && asOfMs - endMs < JUST_NOW_MS && extent.endMs > asOfMs - JUST_NOW_MS,
      planned,
      worked,
      observed: joined('observed'),
      levels,
      gaps: gapsIn(worked, levels),
      limitsChecked: best.some(({ limitsChecked }) => limitsChecked),
      findings: excessesOf(
        best.flatMap(({ findings }) => findings),
        own,
      ),
      entries: own,
    };
  });
}

/** Where agents differ, the larger excess counts. */
function excessesOf(findings: readonly KeptFinding[], entries: readonly PersonEntry[]): Excess[] {
  const isSame = (a: KeptFinding, b: KeptFinding): boolean => a.rule === b.rule && overlaps(a, b);
  const worstFirst = findings.toSorted((a, b) => Math.abs(b.value - b.limit) - Math.abs(a.value - a.limit));
  return worstFirst
    .filter((finding) => worstFirst.find((other) => other === finding || isSame(finding, other)) === finding)
    .sort(byStart)
    .map((finding) => {
      const configured = findings.flatMap((other) => (isSame(finding, other) ? other.deviations : []));
      const recorded = entries
        .filter((entry) => entry.kind === 'deviation')
        .filter((entry) => overlaps(entry, finding) && (entry.rules?.includes(finding.rule) ?? true));
      const deviations = [...distinct(configured, (deviation) => JSON.stringify(deviation)), ...recorded].sort(byStart);
      return {
        ...finding,
        deviations,
        uncovered: without([{ startMs: finding.startMs, endMs: finding.endMs }], deviations),
      };
    });
}
