import { basename } from 'node:path';
import { InputError } from '../../errors.js';
import { jsonText } from '../../files/text.js';
import { type Interval, mergeIntervals, overlaps } from '../../models/time.js';
import { comparisonReport } from '../../reports/comparison-report.js';
import { adviceText, comparisonText, jsonLines } from '../../reports/what-if-text.js';
import { adviseForDuty } from '../../roster/planning/advise.js';
import { compareRosters } from '../../roster/planning/compare.js';
import { nameAndIdOf, type Person } from '../../roster/planning/person.js';
import type { Roster } from '../../roster/roster.js';
import { Inputs } from './inputs.js';
import type { PlanningOptions } from './options.js';
import { warn, writeOut } from './output.js';
import { writeReport } from './write-report.js';

export interface WhatIfOptions extends PlanningOptions {
  readonly format: 'table' | 'json';
  readonly dose?: string;
  readonly report?: string;
}

export async function runCompare(beforeFile: string, afterFile: string, options: WhatIfOptions): Promise<void> {
  const inputs = await Inputs.open(options);
  const period = inputs.period();
  if (period.endMs === period.startMs) throw new InputError('--to must be after --from.');
  const cautions: string[] = [];
  const read = async (file: string): Promise<Roster> => {
    const roster = await inputs.readRoster(file, period);
    if (!overlaps(roster.coverage, period)) {
      throw new InputError(`${inputs.coverageText(roster, file)} Give a period that both rosters cover.`);
    }
    cautions.push(...inputs.cautions(roster, period, file));
    return roster;
  };
  const [before, after] = [await read(beforeFile), await read(afterFile)];
  for (const caution of cautions) warn(caution);
  const comparison = compareRosters(
    await inputs.people(before, after.operators),
    await inputs.people(after, before.operators),
    inputs.method,
    period,
    inputs.settings,
  );
  if (options.report !== undefined) {
    const files = { before: basename(beforeFile), after: basename(afterFile) };
    await writeReport(options.report, () =>
      comparisonReport({ comparison, method: inputs.method, period, files, cautions }),
    );
  }
  const { people, overall, ...summary } = comparison;
  await writeOut(
    options.format === 'json'
      ? jsonLines([...people, { operator: null, ...overall, ...summary }])
      : [comparisonText(comparison, inputs.method, period)],
  );
}

export async function runAdvise(options: WhatIfOptions): Promise<void> {
  const inputs = await Inputs.open(options);
  const fromMs = inputs.time('from');
  const stated = options.to === undefined ? undefined : inputs.period();
  const roster = await inputs.roster(stated ?? { startMs: fromMs, endMs: fromMs });
  const nameless = roster === undefined && inputs.sleepFile === undefined;
  const [person, another] = await inputs.people(roster, nameless ? (inputs.wanted ?? ['operator']) : []);
  if (!person || another) throw new InputError('Advice is for one person. Name them with --operator ID.');
  const duty = stated ?? nextDuty(person, fromMs);
  const doseMg = options.dose === undefined ? undefined : Number(options.dose.replace(/ *mg$/i, ''));
  const advice = adviseForDuty(person, duty, inputs.method, doseMg);
  await writeOut(
    options.format === 'json' ? jsonLines([advice]) : [adviceText(advice, inputs.method, nameAndIdOf(person))],
  );
}

function nextDuty({ operator, duties }: Person, fromMs: number): Interval {
  const duty = mergeIntervals(duties).find(({ endMs }) => endMs > fromMs);
  if (duty) return duty;
  throw new InputError(`No duty of ${jsonText(operator)} is known after --from. Add --to to give the times of one.`);
}
