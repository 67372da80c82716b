import { InputError } from '../../errors.js';
import { LONGEST_REPORT_DAYS } from '../../messages/queries/requests.js';
import { type Interval, MS_PER_DAY } from '../../models/time.js';
import { reportCsv } from './report-csv.js';
import { reportJson } from './report-json.js';
import { reportPage } from './report-page.js';

export const REPORT_FORMATS = {
  html: { mediaType: 'text/html', write: reportPage },
  csv: { mediaType: 'text/csv', write: reportCsv },
  json: { mediaType: 'application/x-ndjson', write: reportJson },
} as const;

export type ReportFormat = keyof typeof REPORT_FORMATS;

export function checkedPeriod(startMs: number, endMs: number): Interval {
  if (endMs <= startMs)
    throw new InputError(
      'The end of the period must be after its start. A date alone means the midnight that begins it.',
    );
  if (endMs - startMs > LONGEST_REPORT_DAYS * MS_PER_DAY)
    throw new InputError('A report covers up to a year. Ask for one year at a time.');
  return { startMs, endMs };
}
