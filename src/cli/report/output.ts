import { writeFile } from 'node:fs/promises';
import { extname, resolve } from 'node:path';
import type { BoardConfig } from '../../config/board-config.js';
import { fileErrorCause, InputError } from '../../errors.js';
import { printable } from '../../files/text.js';
import { parseTimeMs } from '../../files/time-text.js';
import type { ReportFormat } from '../../reports/history/formats.js';
import { whyIncomplete } from '../../reports/history/notes.js';
import type { SiteHistory } from '../../reports/history/site-history.js';
import { writeOut } from '../planning/output.js';
import { flagValue } from '../planning/settings.js';

const FORMAT_OF_ENDING: Readonly<Record<string, ReportFormat>> = {
  '.html': 'html',
  '.htm': 'html',
  '.csv': 'csv',
  '.json': 'json',
  '.jsonl': 'json',
  '.ndjson': 'json',
};

export interface Options {
  readonly config: string;
  readonly out?: string;
}

export const timeOf = (flag: string, text: string, { site }: BoardConfig): number =>
  flagValue(flag, () => parseTimeMs(text, site.timezone));

export function refuseIfUnheard(history: SiteHistory): void {
  if (history.answers.length === 0)
    throw new InputError(`There is nothing to report from. ${whyIncomplete(history).map(printable).join(' ')}`);
}

/** Checks the name first, so that a slip cannot overwrite the roster or the config. */
export function formatFor({ out }: Options, { roster, sleepLog }: BoardConfig, asked?: ReportFormat): ReportFormat {
  if (out === undefined) return asked ?? 'html';
  const format = FORMAT_OF_ENDING[extname(out).toLowerCase()];
  if (!format || format !== (asked ?? format))
    throw new InputError(`--out: give a name that ends in ${asked ? `.${asked}` : '.html, .csv or .json'}.`);
  if ([roster?.file, sleepLog?.file].includes(resolve(out)))
    throw new InputError(`--out: the config reads ${out}. Give another name.`);
  return format;
}

export async function deliver({ out }: Options, text: string): Promise<void> {
  if (out === undefined) return writeOut([text]);
  await writeFile(out, text, { mode: 0o600 }).catch((error: unknown) => {
    throw new InputError(`The report could not be written to ${out}: ${fileErrorCause(error)}.`);
  });
  console.error(`Wrote ${out}`);
}
