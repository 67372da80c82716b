import { basename } from 'node:path';
import { InputError } from '../../errors.js';
import { counted } from '../../files/text.js';
import { parseDurationMs } from '../../files/time-text.js';
import { forecastReport } from '../../reports/forecast-report.js';
import { type ForecastFormat, forecastText } from '../../reports/forecast-text.js';
import { modelsJson, modelsText } from '../../reports/models-text.js';
import { forecastTimes } from '../../roster/planning/forecast.js';
import { Inputs } from './inputs.js';
import type { PlanningOptions } from './options.js';
import { warn, writeOut } from './output.js';
import { flagValue } from './settings.js';
import { writeReport } from './write-report.js';

/** A year for a thousand people at five-minute steps fits. */
const MOST_ROWS = 120_000_000;

export interface ForecastOptions extends PlanningOptions {
  readonly step: string;
  readonly format: ForecastFormat;
  readonly report?: string;
  readonly listModels?: boolean;
}

export async function runForecast(options: ForecastOptions, { printsRows }: { printsRows: boolean }): Promise<void> {
  if (options.listModels) return writeOut([options.format === 'json' ? modelsJson() : modelsText()]);
  const inputs = await Inputs.open(options);
  if (inputs.rosterFile === undefined && inputs.sleepFile === undefined) {
    throw new InputError('There is nothing to forecast from. Give --roster FILE, --sleep FILE or both.');
  }
  if (options.rules !== undefined && inputs.rosterFile === undefined) {
    throw new InputError('Hours limits are checked against a roster. Add --roster FILE.');
  }
  const period = inputs.period();
  if (options.report !== undefined && period.endMs === period.startMs) {
    throw new InputError('A report needs a period. Put --to after --from.');
  }
  const timesMs = flagValue('--step', () => forecastTimes(period, parseDurationMs(options.step)));
  const roster = await inputs.roster(period);
  const people = await inputs.people(roster);
  const rows = people.length * timesMs.length;
  if (rows > MOST_ROWS) {
    throw new InputError(
      `That is ${counted(rows, 'row')}, and the limit is ${counted(MOST_ROWS, 'row')}. Use a longer step, a shorter period or --operator.`,
    );
  }
  const cautions = inputs.cautions(roster, period);
  for (const caution of cautions) warn(caution);
  // Without a roster no duty is known, and finding no excess would be a false all-clear.
  const method = roster ? inputs.method : { ...inputs.method, hours: undefined };
  if (options.report !== undefined) {
    const sources = [inputs.rosterFile, inputs.sleepFile, options.caffeine].flatMap((file) =>
      file ? basename(file) : [],
    );
    await writeReport(options.report, () => forecastReport({ people, method, period, sources, cautions }));
  }
  if (printsRows) await writeOut(forecastText(people, method, timesMs, options.format));
}
