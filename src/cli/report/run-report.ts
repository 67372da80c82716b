import { loadBoardConfig } from '../../config/board-config.js';
import { checkedPeriod, REPORT_FORMATS, type ReportFormat } from '../../reports/history/formats.js';
import { cautionsOf, whyIncomplete } from '../../reports/history/notes.js';
import { LocalTime } from '../../reports/local-time.js';
import { warn } from '../planning/output.js';
import { gather } from './gather.js';
import { deliver, formatFor, type Options, refuseIfUnheard, timeOf } from './output.js';

export async function runReport(
  options: Options & { from: string; to: string; format?: ReportFormat },
  nowMs = Date.now(),
): Promise<void> {
  const config = await loadBoardConfig(options.config);
  const format = formatFor(options, config, options.format);
  const period = checkedPeriod(timeOf('--from', options.from, config), timeOf('--to', options.to, config));
  const { history } = await gather(options.config, config, { period, nowMs });
  refuseIfUnheard(history);
  for (const problem of [...whyIncomplete(history), ...cautionsOf(history, new LocalTime(config.site.timezone))])
    warn(problem);
  await deliver(options, REPORT_FORMATS[format].write(history));
}
