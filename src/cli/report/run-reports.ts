import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import { type BoardConfig, loadBoardConfig } from '../../config/board-config.js';
import { namesIn } from '../../config/known-ids.js';
import { fileErrorCause, InputError } from '../../errors.js';
import { printable } from '../../files/text.js';
import { parseTimeMs } from '../../files/time-text.js';
import { isSamePerson } from '../../models/names.js';
import { checkedPeriod, REPORT_FORMATS, type ReportFormat } from '../../reports/history/formats.js';
import { incidentPage, incidentPeriod, timelinePeriod } from '../../reports/history/incident-page.js';
import { cautionsOf, whyIncomplete } from '../../reports/history/notes.js';
import type { SiteHistory } from '../../reports/history/site-history.js';
import { LocalTime } from '../../reports/local-time.js';
import { HISTORY_MS } from '../../site/duty/plan.js';
import { warn, writeOut } from '../planning/output.js';
import { flagValue } from '../planning/settings.js';
import { gather } from './gather.js';

const FORMAT_OF_ENDING: Readonly<Record<string, ReportFormat>> = {
  '.html': 'html',
  '.htm': 'html',
  '.csv': 'csv',
  '.json': 'json',
  '.jsonl': 'json',
  '.ndjson': 'json',
};

interface Options {
  readonly config: string;
  readonly out?: string;
}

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

const timeOf = (flag: string, text: string, { site }: BoardConfig): number =>
  flagValue(flag, () => parseTimeMs(text, site.timezone));

function refuseIfUnheard(history: SiteHistory): void {
  if (history.answers.length === 0)
    throw new InputError(`There is nothing to report from. ${whyIncomplete(history).map(printable).join(' ')}`);
}

/** Checks the name first, so that a slip cannot overwrite the roster or the config. */
function formatFor({ out }: Options, { roster, sleepLog }: BoardConfig, asked?: ReportFormat): ReportFormat {
  if (out === undefined) return asked ?? 'html';
  const format = FORMAT_OF_ENDING[extname(out).toLowerCase()];
  if (!format || format !== (asked ?? format))
    throw new InputError(`--out: give a name that ends in ${asked ? `.${asked}` : '.html, .csv or .json'}.`);
  if ([roster?.file, sleepLog?.file].includes(resolve(out)))
    throw new InputError(`--out: the config reads ${out}. Give another name.`);
  return format;
}

async function deliver({ out }: Options, text: string): Promise<void> {
  if (out === undefined) return writeOut([text]);
  await writeFile(out, text, { mode: 0o600 }).catch((error: unknown) => {
    throw new InputError(`The report could not be written to ${out}: ${fileErrorCause(error)}.`);
  });
  console.error(`Wrote ${out}`);
}
