import { setImmediate } from 'node:timers/promises';
import type { AgentReport, AlarmEpisode, DutySummary } from '../../messages/queries/report.js';
import { byStart, cutTo } from '../../models/bands.js';
import { rulesShortOfHistory } from '../../models/hours/check-hours.js';
import { caveatOf } from '../../models/hours/wording.js';
import { consoleTotals, gapsIn, type PlacedSpan, staysIn } from '../../models/level-time.js';
import { isSamePerson } from '../../models/names.js';
import { contains, type Interval, MS_PER_DAY, MS_PER_MINUTE, overlaps } from '../../models/time.js';
import { actionsIn } from '../../store/alarm-log.js';
import type { Database } from '../../store/database.js';
import type { History } from '../../store/history.js';
import { otherRosters } from '../duty/site-roster.js';
import { Summaries } from '../summaries/summaries.js';
import type { SummaryParts } from '../summaries/summarise-duty.js';

export type ReportParts = SummaryParts & { readonly database: Database };

/** All that one agent knows of `range`. */
export async function reportOn(
  parts: ReportParts,
  history: History,
  range: Interval,
  nowMs: number,
): Promise<AgentReport> {
  const { config, plan, records, database } = parts;
  const summaries = new Summaries(parts, history);
  const past = { startMs: range.startMs, endMs: Math.max(range.startMs, Math.min(range.endMs, nowMs)) };
  const duties = await summaries.duties(range, nowMs);
  const stays = staysByConsole(history, duties, past);
  const consoles = [];
  for (const console of summaries.consolesIn(range, nowMs)) {
    await setImmediate();
    const heard = summaries.uptime(console, past, nowMs);
    const gaps = gapsIn([past], heard);
    const people = [...(stays.get(console) ?? [])];
    const shifts = people.flatMap(([operator, spans]) =>
      staysIn(spans, heard).map((stay) => ({ ...stay, operator, console })),
    );
    consoles.push({
      console,
      name: plan.directory.console(console).name,
      agent: config.agentId,
      ...consoleTotals(
        people.flatMap(([, spans]) => spans),
        past,
        gaps,
      ),
      gaps,
      shifts: shifts.sort(byStart),
    });
  }
  const alarms = range.startMs <= nowMs ? await summaries.alarms(range) : [];
  const actions = actionsIn(database, range);
  // A shift that touches the range is given whole, with what was recorded for it.
  const entries = parts.entries.during({
    startMs: range.startMs - 2 * MS_PER_DAY,
    endMs: range.endMs + 2 * MS_PER_DAY,
  });
  const concerned = new Set([...alarms, ...actions, ...entries].flatMap(({ operator }) => operator ?? []));
  const keptFromMs = summaries.keptFromMs(nowMs);
  return {
    agent: config.agentId,
    nowMs,
    keptFromMs,
    logFromMs: nowMs - config.retention.actionLog,
    consoles,
    otherConsoles: otherConsolesIn(parts, range),
    people: [...concerned].map((operator) => {
      const { name, crew = null } = plan.directory.person(operator);
      return { operator, name, crew };
    }),
    duties: duties.map((duty) => withPresentName(parts, duty)),
    entries: entries.map(({ operator, ...entry }) => ({ operator, entry })),
    alarms: withFinalFigures(alarms, duties),
    actions,
    rules: rulesOf(parts, Math.max(range.startMs, keptFromMs)),
    erasuresMs: [
      ...new Set(
        records
          .all()
          .flatMap(({ erasedAtMs }) => (erasedAtMs !== null && erasedAtMs > range.startMs ? erasedAtMs : [])),
      ),
    ],
    holds: config.legalHolds.map(({ operator = null }) => operator),
  };
}

/** An hours alarm is raised with the figure of that moment, which grows for as long as the person stays. */
export function withFinalFigures(alarms: readonly AlarmEpisode[], duties: readonly DutySummary[]): AlarmEpisode[] {
  const findings = duties
    .flatMap(({ operator, findings }) => findings.map((finding) => ({ ...finding, operator })))
    .sort(byStart);
  return alarms.map((alarm) => {
    if (alarm.type !== 'hours') return alarm;
    const { raisedMs, clearedMs, operator } = alarm;
    // It is raised in the minute after the limit is passed, by when the person may have left.
    const messages = findings
      .filter(({ startMs, endMs }) => endMs + MS_PER_MINUTE >= raisedMs && startMs <= (clearedMs ?? Infinity))
      .filter((finding) => isSamePerson(finding.operator, operator))
      .map(({ message }) => message);
    return messages.length > 0 ? { ...alarm, message: [...new Set(messages)].join(' ') } : alarm;
  });
}

/** A name may be corrected, while the crew stays the one that they were in then. */
function withPresentName({ plan }: ReportParts, duty: DutySummary): DutySummary {
  const { name, crew = null } = plan.directory.person(duty.operator);
  return { ...duty, name: name === duty.operator ? duty.name : name, crew: duty.crew ?? crew };
}

/** By console, then by person. Where the range cuts off a stretch's peak, the history has that of the rest. */
function staysByConsole(
  history: History,
  duties: readonly DutySummary[],
  range: Interval,
): Map<string, Map<string, PlacedSpan[]>> {
  const consoles = new Map<string, Map<string, PlacedSpan[]>>();
  for (const { operator, levels } of duties) {
    for (const span of cutTo(levels, range)) {
      const people = consoles.get(span.console) ?? new Map<string, PlacedSpan[]>();
      const spans = people.get(operator) ?? [];
      consoles.set(span.console, people.set(operator, spans));
      if (contains(range, span.peakMs)) spans.push(span);
      else
        spans.push(
          { ...span, kss: null },
          ...history.of('operator', operator, span).filter(({ console }) => console === span.console),
        );
    }
  }
  return consoles;
}

/** The records tell of an agent that is down, even after the broker has forgotten it. */
function otherConsolesIn(parts: ReportParts, range: Interval): AgentReport['otherConsoles'] {
  const rosters = parts.records
    .all()
    .flatMap(({ operator }) => otherRosters(parts, operator))
    .filter(({ shifts }) => shifts.some((shift) => overlaps(shift, range)));
  return [...new Map(rosters.map(({ agent, console }) => [console, { agent, console }])).values()];
}

function rulesOf({ plan: { hours, roster } }: ReportParts, fromMs: number): AgentReport['rules'] {
  if (!hours) return null;
  // Shifts from before the roster's oldest were checked in their day, with the duty that was known then.
  const historyMs = fromMs - (roster.roster?.coverage.startMs ?? fromMs);
  return {
    name: hours.rules.name,
    caveat: caveatOf(hours.rules) ?? null,
    shortOfHistory: historyMs < -MS_PER_DAY ? [] : rulesShortOfHistory(hours.rules, historyMs).map(({ id }) => id),
  };
}
