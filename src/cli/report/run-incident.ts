import { loadBoardConfig } from '../../config/board-config.js';
import { namesIn } from '../../config/known-ids.js';
import { InputError } from '../../errors.js';
import { printable } from '../../files/text.js';
import { isSamePerson } from '../../models/names.js';
import { incidentPage, incidentPeriod, timelinePeriod } from '../../reports/history/incident-page.js';
import { whyIncomplete } from '../../reports/history/notes.js';
import { HISTORY_MS } from '../../site/duty/roster-history.js';
import { warn } from '../planning/output.js';
import { gather } from './gather.js';
import { deliver, formatFor, type Options, refuseIfUnheard, timeOf } from './output.js';

export async function runIncident(
  options: Options & { operator: string; at: string },
  nowMs = Date.now(),
): Promise<void> {
  const config = await loadBoardConfig(options.config);
  formatFor(options, config, 'html');
  const atMs = timeOf('--at', options.at, config);
  const operator = namesIn(config).spell(options.operator.trim());
  const person = { operator, range: timelinePeriod(atMs) };
  const { history, timeline } = await gather(options.config, config, { period: incidentPeriod(atMs), person, nowMs });
  refuseIfUnheard(history);
  for (const problem of whyIncomplete(history)) warn(problem);
  if (atMs > history.asOfMs)
    throw new InputError('--at is in the future. For what is to come, use "midwatch forecast".');
  if (!timeline.known && !history.shifts.some((shift) => isSamePerson(operator, shift.operator))) {
    throw new InputError(
      `No agent that answered knows ${printable(operator)}, or has a shift of theirs in that week. Check the id.`,
    );
  }
  const retention = { ...config.retention, duty: Math.min(config.retention.duty, HISTORY_MS) };
  await deliver(options, incidentPage({ operator, atMs, history, timeline, retention }));
}
