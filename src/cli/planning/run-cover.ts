import { namesIn, operatorsIn } from '../../config/known-ids.js';
import { InputError } from '../../errors.js';
import { suggest } from '../../files/describe-issue.js';
import { jsonText } from '../../files/text.js';
import { consoleSpeller, isSamePerson, looseConsoleKey } from '../../models/names.js';
import { type Interval, overlaps } from '../../models/time.js';
import { coverText, jsonLines } from '../../reports/what-if-text.js';
import { directoryOf } from '../../roster/directory-of.js';
import { type CoverRequest, rankCover } from '../../roster/planning/cover.js';
import type { Roster } from '../../roster/roster.js';
import { Inputs } from './inputs.js';
import { withLiveDuty } from './live-duty.js';
import { warn, writeOut } from './output.js';
import type { WhatIfOptions } from './run-what-if.js';

export interface CoverOptions extends WhatIfOptions {
  readonly console?: string;
  readonly for?: string;
}

export async function runCover(options: CoverOptions): Promise<void> {
  const inputs = await Inputs.open(options, { keepsState: true });
  const period = inputs.period();
  const roster = await inputs.roster(period);
  if (!roster) throw new InputError('Cover needs a roster. Give --roster FILE, or a config that names one.');
  const shift = requestOf(options, inputs, roster, period);
  const filed = await inputs.people(roster, inputs.configuredOperators);
  const { state } = inputs.recorded;
  const people = inputs.config && state ? await withLiveDuty(filed, inputs.config, state, period) : filed;
  state?.close();
  const ranking = rankCover(people, shift, inputs.method);
  for (const caution of inputs.cautions(roster, shift)) warn(caution);
  const directory = directoryOf(inputs.settings, {
    people: people.map(({ operator, details }) => ({ ...details, id: operator })),
  });
  const rows = [...ranking.ranked, ...ranking.unranked.map((person) => ({ rank: null, ...person }))];
  await writeOut(
    options.format === 'json'
      ? jsonLines(rows.map((row) => ({ ...row, name: directory.person(row.operator).name })))
      : [coverText(ranking, inputs.method, shift, directory)],
  );
}

/** Without --console, it is that of the caller's shift or else of the open shifts then, if there is only one. */
function requestOf(options: CoverOptions, { settings }: Inputs, roster: Roster, period: Interval): CoverRequest {
  const everyone = [...roster.operators, ...operatorsIn(settings)];
  const typed = options.for === undefined ? undefined : namesIn(settings).spell(options.for);
  const caller = everyone.find((id) => isSamePerson(id, typed));
  if (typed !== undefined && caller === undefined)
    throw new InputError(`--for: no file names ${jsonText(typed)}. ${suggest(typed, everyone)}`);

  const { shifts, openShifts = [] } = roster;
  const own = shifts.filter((shift) => shift.operator === caller && overlaps(shift, period));
  const vacant = own.length > 0 ? own : openShifts.filter((shift) => overlaps(shift, period));
  const [only, another] = new Set(vacant.map(({ console }) => console));
  if (options.console === undefined) return { ...period, for: caller, console: another ? undefined : only };

  const directory = directoryOf(settings, roster);
  const known = [
    ...new Set([
      ...directory.listing.consoles.map(({ id }) => id),
      ...[...shifts, ...openShifts].flatMap(({ console }) => console ?? []),
      ...directory.listing.operators.flatMap(({ consoles = [] }) => consoles),
    ]),
  ];
  const typedId = consoleSpeller(settings.consoles)(options.console);
  const console = known.find((id) => looseConsoleKey(id) === looseConsoleKey(typedId));
  if (console === undefined)
    throw new InputError(`--console: no file names ${jsonText(options.console)}. ${suggest(options.console, known)}`);
  return { ...period, for: caller, console };
}
