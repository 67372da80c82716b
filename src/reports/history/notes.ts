import { counted } from '../../files/text.js';
import { distinct } from '../../messages/queries/merge.js';
import { personKey } from '../../models/names.js';
import type { LocalTime } from '../local-time.js';
import type { SiteHistory } from './site-history.js';

/** What was not heard. These come first in every form of a report. */
export function whyIncomplete({ missing, doubt, answers, consoleName }: SiteHistory): string[] {
  const agents = missing.map(({ agent, reason, consoles }) => {
    const places = consoles.length > 0 ? ` (${consoles.map(consoleName).join(', ')})` : '';
    return `Agent ${agent}${places} gave no answer. ${reason}`;
  });
  const lacking = missing.length > 0 ? ['Levels, alarms and shifts at those consoles may be missing.'] : [];
  return [
    ...agents,
    ...lacking,
    ...(doubt ? [doubt] : answers.length + missing.length === 0 ? ['There is no agent to ask.'] : []),
  ];
}

/** What the agents that answered cannot vouch for. */
export function cautionsOf({ answers, period, shifts }: SiteHistory, local: LocalTime): string[] {
  const agents = distinct(answers, ({ agent }) => agent);
  const isChecked = answers.some(({ rules }) => rules) || shifts.some(({ limitsChecked }) => limitsChecked);
  const unchecked = shifts.filter(({ limitsChecked, worked }) => !limitsChecked && worked.length > 0).length;
  const short = [...new Set(answers.flatMap(({ rules }) => rules?.shortOfHistory ?? []))];
  const logFromMs = Math.max(...agents.map((agent) => (agent.logFromMs > agent.keptFromMs ? agent.logFromMs : 0)));
  const erasures = new Set(answers.flatMap(({ erasuresMs }) => erasuresMs.map((timeMs) => local.stamp(timeMs))));
  const holds = new Set(agents.map((agent) => JSON.stringify(agent.holds.map((id) => id && personKey(id)).sort())));
  return [
    ...agents
      .filter(({ keptFromMs }) => keptFromMs > period.startMs)
      .map(
        ({ agent, keptFromMs }) =>
          `Agent ${agent} has no records from before ${local.stamp(keptFromMs)}: it had not started, or they are no longer kept.`,
      ),
    logFromMs > period.startMs &&
      `Check-in alarms, notices, faults and commands from before ${local.stamp(logFromMs)} are no longer kept${agents.some((agent) => agent.holds.length > 0) ? ', unless under a legal hold' : ''}.`,
    erasures.size > 0 &&
      `Someone's records were erased (${[...erasures].join(', ')}), so their shifts before then are left out.`,
    answers.length > 0 && !isChecked && 'No hours rules are configured, so no limit was checked.',
    isChecked &&
      unchecked > 0 &&
      `${counted(unchecked, 'shift')} had no roster or no hours rules, so an excess may be missed.`,
    short.length > 0 &&
      `These limits count duty from before the roster begins, so an excess may be missed: ${short.join(', ')}.`,
    holds.size > 1 && `The agents' legal holds differ. Give legalHolds the same entries in every config.`,
  ].filter((caution) => caution !== false);
}

/** How the figures are to be read. */
export function footnotesOf({ answers }: SiteHistory): string[] {
  const rules = answers.flatMap((answer) => answer.rules ?? []);
  const names = [...new Set(rules.map(({ name }) => name))];
  return [
    'Planned is the roster before any change by a supervisor. Worked is the roster with those changes, corrected by sign-ins, sign-outs and overtime that was heard; where there is no such sign, the roster is assumed. Breaks count as duty.',
    "Levels are estimates of sleepiness (KSS, 1 to 9), not measurements, and not a judgement of anyone's fitness or work.",
    ...(names.length > 0
      ? [
          `Limits are those configured at the time of each shift; now they are ${names.join(' and ')}. Finding no excess is no proof of compliance.`,
        ]
      : []),
    ...new Set(rules.flatMap(({ caveat }) => caveat ?? [])),
  ];
}
