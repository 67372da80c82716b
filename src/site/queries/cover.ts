import { setImmediate } from 'node:timers/promises';
import type { Cover } from '../../messages/queries/answers.js';
import { mergeCovers } from '../../messages/queries/merge.js';
import { barTo, type CoverRequest, tryOut, unknownAbout } from '../../roster/planning/cover.js';
import { checkDuty } from '../../roster/planning/person.js';
import { candidateFor } from '../duty/cover-candidates.js';
import type { DutyParts } from '../duty/duty-parts.js';

const PEOPLE_BETWEEN_PAUSES = 10;

/** `isAtConsole` says who is at one of this agent's consoles now. It pauses often, so that estimates stay on time. */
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
  checkDuty(shift);
  const roster = await plan.rosterReaching(shift.endMs);
  const cover: Cover = { limitsChecked: plan.hours !== undefined, ranked: [], unranked: [] };
  const operators = new Set([...(roster.roster?.operators ?? []), ...config.operators.map(({ id }) => id)]);
  for (const [index, operator] of [...operators].entries()) {
    if (index % PEOPLE_BETWEEN_PAUSES === 0) await setImmediate();
    const person = candidateFor(parts, roster, operator, shift, { nowMs, isAtConsole: isAtConsole(operator) });
    const bar = barTo(person, shift, method);
    const reason = bar ?? unknownAbout(person, shift);
    if (reason) {
      cover.unranked.push({ operator, reason, binding: bar !== undefined });
      continue;
    }
    const { nextShifts, shift: outlook, limits, ...merits } = tryOut(person, shift, method);
    cover.ranked.push({
      rank: 0,
      ...merits,
      shift: { ...outlook, reasons: [...outlook.reasons] },
      limits: limits.map(({ ruleId, atMs, message }) => ({ ruleId, atMs, message })),
    });
  }
  return mergeCovers([cover]);
}
