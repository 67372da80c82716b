import { setImmediate } from 'node:timers/promises';
import type { Cover } from '../../messages/queries/answers.js';
import { mergeCovers } from '../../messages/queries/merge.js';
import { barTo, type CoverRequest, rankCover } from '../../roster/planning/cover.js';
import { candidateFor } from '../duty/cover-candidates.js';
import type { DutyParts } from '../duty/duty-parts.js';

/** `isAtConsole` says who is at one of this agent's consoles now. It pauses between people, so that estimates stay on time. */
export async function coverFor(
  parts: DutyParts,
  asked: CoverRequest,
  nowMs: number,
  isAtConsole: (operator: string) => boolean,
): Promise<Cover> {
  const { config, plan } = parts;
  const method = {
    timezone: config.site.timezone,
    model: config.schedule.model,
    levels: config.levels,
    hours: plan.hours,
  };
  const shift = {
    startMs: asked.startMs,
    endMs: asked.endMs,
    console: asked.console,
    for: asked.for && plan.spelling(asked.for),
  };
  const roster = await plan.rosterReaching(shift.endMs);
  const covers: Cover[] = [];
  for (const operator of new Set([...(roster.roster?.operators ?? []), ...config.operators.map(({ id }) => id)])) {
    await setImmediate();
    const person = candidateFor(parts, roster, operator, shift, { nowMs, isAtConsole: isAtConsole(operator) });
    const { ranked, unranked } = rankCover([person], shift, method);
    covers.push({
      limitsChecked: plan.hours !== undefined,
      ranked: ranked.map(({ nextShifts, shift: outlook, limits, ...candidate }) => ({
        ...candidate,
        shift: { ...outlook, reasons: [...outlook.reasons] },
        limits: limits.map(({ ruleId, atMs, message }) => ({ ruleId, atMs, message })),
      })),
      unranked: unranked.map(({ reason }) => ({ operator, reason, binding: reason === barTo(person, shift, method) })),
    });
  }
  return mergeCovers(covers);
}
