import { type Entry, mergeEntries, type PersonEntry, stands } from '../../messages/entries.js';
import { distinct } from '../../messages/queries/merge.js';
import type { ActionTaken, AgentReport, AlarmEpisode } from '../../messages/queries/report.js';
import { byStart, cutTo } from '../../models/bands.js';
import { byName, PersonMap, personKey, usualSpellings } from '../../models/names.js';
import { groupBy } from '../../models/statistics.js';
import { type Interval, mergeIntervals } from '../../models/time.js';
import { type WorkedShift, workedShifts } from './worked-shifts.js';

/** An agent that gave no answer. */
export interface MissingAgent {
  readonly agent: string;
  readonly reason: string;
  readonly consoles: readonly string[];
}

/** What the agents said about a period. One agent may have answered in several pieces. */
export interface Gathered {
  readonly site: { readonly id: string; readonly timezone: string };
  readonly period: Interval;
  readonly answers: readonly AgentReport[];
  readonly missing: readonly MissingAgent[];
  /** Why there may be agents that were not even heard of. */
  readonly doubt?: string;
  /** For the consoles of an agent that gave no answer. */
  readonly listedName?: (console: string) => string | undefined;
}

export interface ConsoleHistory {
  readonly console: string;
  readonly agent: string;
  readonly gaps: readonly Interval[];
}

/** The site's past with each thing in it once, whichever agents told of it. */
export interface SiteHistory extends Gathered {
  readonly isComplete: boolean;
  /** The agents' time. Every state is as of then. */
  readonly asOfMs: number;
  /** The part of the period that has happened. */
  readonly past: Interval;
  readonly shifts: readonly WorkedShift[];
  readonly consoles: readonly ConsoleHistory[];
  readonly alarms: readonly AlarmEpisode[];
  readonly actions: readonly ActionTaken[];
  /** Those that touch the period, with any that were undone. */
  readonly entries: readonly PersonEntry[];
  nameOf(operator: string): string;
  /** As it was in their shift nearest that time. */
  crewOf(operator: string, timeMs: number): string | null;
  consoleName(console: string): string;
}

/** A mitigation may have no length. */
export const touches = (entry: Entry, { startMs, endMs }: Interval): boolean =>
  entry.startMs < endMs && (entry.endMs > startMs || entry.startMs >= startMs);

export function siteHistory(gathered: Gathered, nowMs: number): SiteHistory {
  const { answers, period } = gathered;
  const all = <Item>(itemsOf: (answer: AgentReport) => readonly Item[]): Item[] => answers.flatMap(itemsOf);
  const asOfMs = answers.length > 0 ? Math.max(...answers.map((answer) => answer.nowMs)) : nowMs;
  const named = [...all(({ people }) => people), ...all(({ duties }) => duties)];
  const spell = usualSpellings(named.map(({ operator }) => operator));
  const names = new PersonMap(
    named.flatMap(({ operator, name }) => (name === operator ? [] : [[operator, name] as const])),
  );
  const crews = new PersonMap(
    named.flatMap(({ operator, crew }) => (crew === null ? [] : [[operator, crew] as const])),
  );
  const nameOf = (operator: string): string => names.get(operator) ?? spell(operator);

  const entries = byPerson(
    all((answer) => answer.entries.map(({ operator, entry }) => ({ ...entry, operator: spell(operator) }))),
  );
  for (const [key, own] of entries) entries.set(key, mergeEntries(own));
  const shiftsOf = new PersonMap<WorkedShift[]>();
  for (const [key, duties] of byPerson(all(({ duties }) => duties))) {
    const shifts = workedShifts(duties, entries.get(key)?.filter(stands) ?? [], asOfMs);
    shiftsOf.set(
      key,
      shifts.map((shift) => ({ ...shift, operator: spell(shift.operator), name: nameOf(shift.operator) })),
    );
  }
  const consoles = all((answer) => answer.consoles);
  const consoleNames = new Map(
    consoles.flatMap(({ console, name }) => (name === console ? [] : [[console, name] as const])),
  );
  const missing = [...gathered.missing, ...unheardOf(gathered)];
  return {
    ...gathered,
    missing,
    isComplete: answers.length > 0 && missing.length === 0 && gathered.doubt === undefined,
    asOfMs,
    past: { startMs: period.startMs, endMs: Math.max(period.startMs, Math.min(period.endMs, asOfMs)) },
    shifts: [...shiftsOf.values()]
      .flat()
      .filter(({ extent }) => extent.startMs < period.endMs && extent.endMs > period.startMs)
      .sort((a, b) => byStart(a, b) || byName(a.consoles[0] ?? '', b.consoles[0] ?? '') || byName(a.name, b.name)),
    consoles: joinedConsoles(answers),
    alarms: distinct(
      all(({ alarms }) => alarms),
      ({ alarm, console, raisedMs }) => `${raisedMs} ${console} ${alarm}`,
    ).sort((a, b) => a.raisedMs - b.raisedMs),
    actions: all(({ actions }) => actions).sort((a, b) => a.timeMs - b.timeMs),
    entries: [...entries.values()]
      .flat()
      .filter((entry) => touches(entry, period))
      .sort(byStart),
    nameOf,
    crewOf(operator, timeMs) {
      const shifts = shiftsOf.get(operator);
      return (
        (shifts?.findLast(({ extent }) => extent.startMs <= timeMs) ?? shifts?.[0])?.crew ?? crews.get(operator) ?? null
      );
    },
    consoleName: (console) => consoleNames.get(console) ?? gathered.listedName?.(console) ?? console,
  };
}

function byPerson<Item extends { readonly operator: string }>(items: readonly Item[]): Map<string, Item[]> {
  return groupBy(items, ({ operator }) => personKey(operator));
}

/** A console that has moved between agents has a gap only where none of them gave estimates. */
function joinedConsoles(answers: readonly AgentReport[]): ConsoleHistory[] {
  const told = answers.flatMap(({ consoles }) => consoles);
  return distinct(told, ({ console }) => console)
    .map(({ console, agent }) => {
      const own = told.filter((each) => each.console === console);
      const byAgent = distinct(own, (each) => each.agent).map((first) =>
        mergeIntervals(own.flatMap((each) => (each.agent === first.agent ? each.gaps : []))),
      );
      return { console, agent, gaps: byAgent.reduce((common, gaps) => gaps.flatMap((gap) => cutTo(common, gap))) };
    })
    .sort((a, b) => byName(a.console, b.console));
}

/** Agents that the others know of, and of which the broker has no status. */
function unheardOf({ answers, missing }: Gathered): MissingAgent[] {
  const accounted = new Set([
    ...answers.flatMap(({ consoles }) => consoles.map(({ console }) => console)),
    ...missing.flatMap(({ consoles }) => consoles),
  ]);
  const asked = new Set([...answers, ...missing].map(({ agent }) => agent));
  const lost = answers
    .flatMap(({ otherConsoles }) => otherConsoles)
    .filter(({ agent, console }) => !accounted.has(console) && !asked.has(agent));
  return distinct(lost, ({ agent }) => agent).map(({ agent }) => ({
    agent,
    reason: 'It could not be reached.',
    consoles: [...new Set(lost.flatMap((each) => (each.agent === agent ? each.console : [])))].sort(byName),
  }));
}
