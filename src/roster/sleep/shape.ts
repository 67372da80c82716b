import { InputError } from '../../errors.js';
import { holdsCounts } from '../../files/tables/clock-text.js';
import { SLEEP_TITLES } from '../../files/tables/columns.js';
import { parseLengthMs, plainNumber } from '../../files/tables/length-text.js';
import { fileProblem, quoted } from '../../files/tables/problem-list.js';
import { givesZone } from '../../files/tables/stated-zone.js';
import type { Table, TableShape } from '../../files/tables/table.js';
import { MS_PER_HOUR } from '../../models/time.js';
import { saysYes } from '../unread-columns.js';
import { stageNamed } from './stages.js';

export type Column = keyof typeof SLEEP_TITLES;

/** Each may head either a time of day or a length of time. */
export const EITHER_TITLE = /^(asleep|awake|onset|sleep$)\b/i;
const LONGEST_LIKELY_LENGTH_MS = 16 * MS_PER_HOUR;

function fitAsTime(cells: readonly string[], title: string): number {
  // 240 could be 02:40, but gives way to a column that can only be a time.
  const mayCount = cells.length > 0 && cells.every((cell) => /^[1-9]\d{0,2}$|^0$/.test(cell));
  if (!EITHER_TITLE.test(title)) return cells.length > 0 && holdsCounts(cells) ? 0 : mayCount ? 1 : 2;
  if (cells.every((cell) => plainNumber(cell) !== undefined && !/^([01]\d|2[0-3])[.]?[0-5]\d$/.test(cell))) return -1;
  return cells.every((cell) => (parseLengthMs(cell, 1) ?? Infinity) < LONGEST_LIKELY_LENGTH_MS) ? 1 : 2;
}

const fitAsLength = (cells: readonly string[], title: string): number =>
  !title.includes('%') && cells.some((cell) => parseLengthMs(cell, 1) !== undefined) ? 0 : -1;

export const SLEEP_SHAPE: TableShape<Column> = {
  columns: SLEEP_TITLES,
  needs: [['start', 'end']],
  fits: {
    // A tracker numbers its records with a time stamp or a UUID.
    operator: (cells, title) => (/^id$/i.test(title) && cells.every((cell) => /^[\da-f-]{13,}$/i.test(cell)) ? -1 : 0),
    start: fitAsTime,
    end: fitAsTime,
    stage: (cells, title) => (cells.some(stageNamed) ? 1 : /stage|phase/i.test(title) ? 0 : -1),
    // Sleep alone may head a score.
    asleep: (cells, title) => (/^sleep$/i.test(title) && cells.some(plainNumber) ? -1 : fitAsLength(cells, title)),
    // Beside a time of getting up, Wake time is a time of day.
    awake: (cells, title) =>
      /^wake.?time/i.test(title) && !cells.every((cell) => /^\d{1,3}$/.test(cell) && !/^0\d/.test(cell))
        ? -1
        : fitAsLength(cells, title),
    latency: fitAsLength,
    light: fitAsLength,
    deep: fitAsLength,
    rem: fitAsLength,
  },
};

const hasFigure = (cell: string): boolean => /\d|\//.test(cell);

/** What shows that a column gives one of these. */
const SIGNS = {
  timezone: (cell, title) => givesZone(cell, title) || (/time.?(zone|offset)|\btz\b/i.test(title) && hasFigure(cell)),
  asleep: (cell, title) =>
    /(?<!fall.?|fell.?)asleep|slept|total.?sleep|^sleep$|schlafdauer/i.test(title) && hasFigure(cell),
  stage: (cell) => cell.length > 1 && ['awake', 'in bed'].includes(stageNamed(cell) ?? ''),
} satisfies Partial<Record<Column, (cell: string, title: string) => boolean>>;

/** Yes or 1 under Nap only marks the row as one. */
const givesNap = (cell: string, title: string): boolean =>
  /(?<![a-z])nap(s|ped|ping)?(?![a-z])/i.test(title) &&
  /[1-9]/.test(cell) &&
  !(cell === '1' && /^(is.?)?nap$/i.test(title));

const WITHDRAWN = /^(deleted|removed|excluded|invalid|void(ed)?)$/i;
const YES = /^(y(es)?|t(rue)?|x|1)$/i;

/** Exports have many ways to say never, such as the year 1, and to take one for yes would lose the whole log. */
export function isDeleted(cell: string): boolean {
  if (!saysYes(cell) || /^(f|\\N)$/i.test(cell)) return false;
  if (YES.test(cell) || WITHDRAWN.test(cell) || /\b20\d\d\b/.test(cell)) return true;
  throw new InputError(
    `It is not clear whether ${quoted(cell)} marks this row as deleted. Write yes or no, or list its column under sleepLog.ignoreColumns in the config.`,
  );
}

const withdraws = (cell: string, title: string): boolean =>
  WITHDRAWN.test(cell) ||
  (/^(is.?)?valid$/i.test(title) && /^(no?|false|0)$/i.test(cell)) ||
  (/delet|remov|exclu|invalid|(?<!a)void(?!s)/i.test(title) && YES.test(cell));

/** Refuses a column that is not read, and could change when or how long someone slept. */
export function checkUnreadTitles(table: Table<Column>, file: string): void {
  const header = table.headings.at(-1);
  const titleOf = (column: number): string => header?.cells[column] ?? '';
  const refuseIf = (shows: (cell: string, title: string) => boolean, remedy: string): void => {
    const column = table.otherColumns.find((at) => table.rows.some(({ cells }) => shows(cells[at] ?? '', titleOf(at))));
    if (column === undefined) return;
    const message = `The column ${quoted(titleOf(column))} could change when or how long someone slept. ${remedy}`;
    throw fileProblem(file, message, header?.line);
  };
  for (const name of ['timezone', 'asleep', 'stage'] as const) {
    if (table.title(name)) continue;
    refuseIf(
      SIGNS[name],
      `Title it ${name}, or in the config name it as sleepLog.columns.${name} or under sleepLog.ignoreColumns.`,
    );
  }
  refuseIf(givesNap, 'Give each nap its own row, or list the column under sleepLog.ignoreColumns in the config.');
  refuseIf(
    withdraws,
    'Remove the rows that do not count, mark them with yes in a column titled Deleted, or list the column under sleepLog.ignoreColumns in the config.',
  );
}
