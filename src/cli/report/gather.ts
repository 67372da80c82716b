import type { BoardConfig } from '../../config/board-config.js';
import { loadConfig } from '../../config/load-config.js';
import type { Timeline } from '../../messages/queries/answers.js';
import { distinct, mergeTimelines } from '../../messages/queries/merge.js';
import type { AgentReport } from '../../messages/queries/report.js';
import type { Interval } from '../../models/time.js';
import { type SiteHistory, siteHistory } from '../../reports/history/site-history.js';
import { hasState } from '../../store/state-file.js';
import { withSite } from './site-queries.js';

export interface Asked {
  readonly period: Interval;
  /** Asks for this person's timeline too. */
  readonly person?: { readonly operator: string; readonly range: Interval };
  /** Used only for an agent that is stopped. One that runs answers by its own clock. */
  readonly nowMs: number;
}

/** Asks every agent on the broker. If the config's own gives no answer, its state is read instead. */
export async function gather(
  file: string,
  config: BoardConfig,
  { period, person, nowMs }: Asked,
): Promise<{ history: SiteHistory; timeline: Timeline }> {
  const { report, timeline, consolesOf, listedName, problem } = await withSite(config, async (site) => ({
    ...site,
    report: await site.queries.report(period),
    timeline: person && (await site.queries.timeline(person.operator, person.range)),
  }));
  const timelines = timeline && report.data.length > 0 ? [timeline.data] : [];
  let answers = report.data;
  let missing = distinct([...report.missing, ...(timeline?.missing ?? [])], ({ agent }) => agent);
  const own = config.consoles && (await loadConfig(file));
  const isUnheard = (agent: string): boolean =>
    missing.some((gone) => gone.agent === agent) || !answers.some((answer) => answer.agent === agent);
  if (own && isUnheard(own.agentId)) {
    const isOthers = ({ agent }: { agent: string }): boolean => agent !== own.agentId;
    if (hasState(own.stateDir)) {
      const { withStateAnswerer } = await import('./state-answerer.js');
      await withStateAnswerer(own, nowMs, async (answerer) => {
        answers = [...answers.filter(isOthers), (await answerer.answer({ query: 'report', ...period })) as AgentReport];
        if (person)
          timelines.push(
            (await answerer.answer({ query: 'timeline', operator: person.operator, ...person.range })) as Timeline,
          );
      });
      missing = missing.filter(isOthers);
    } else if (missing.every(isOthers))
      missing.push({ agent: own.agentId, reason: `It is not running, and there is no state in ${own.stateDir}.` });
  }
  const gathered = {
    site: config.site,
    period,
    answers,
    listedName,
    missing: missing.map((gone) => ({
      ...gone,
      consoles: own && gone.agent === own.agentId ? own.consoles.map(({ id }) => id) : consolesOf(gone.agent),
    })),
    // An embedded broker stops with its agent, so its absence is no news.
    doubt: problem && (config.mqtt || !own) ? `No other agent could be asked. ${problem}` : undefined,
  };
  return { history: siteHistory(gathered, nowMs), timeline: mergeTimelines(person?.operator ?? '', timelines) };
}
