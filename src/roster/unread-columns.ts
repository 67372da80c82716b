import { InputError } from '../errors.js';
import { parseClockTime } from '../files/tables/clock-text.js';
import { parseLengthMs } from '../files/tables/length-text.js';
import { quoted } from '../files/tables/problem-list.js';
import type { Row } from '../files/tables/sheet.js';
import { absenceNamed } from '../files/tables/shift-codes.js';
import { givesZone } from '../files/tables/stated-zone.js';
import { isBlank, type Table } from '../files/tables/table.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../models/time.js';

/** Whether a cell in a column of flags or amounts says that something applies. */
export const saysYes = (cell: string): boolean => !isBlank(cell) && !/^(no?|false|nein|[0.,:]+)$/i.test(cell);

const isTime = (cell: string): boolean => parseClockTime(cell.split(/[ T](?=\d)/).at(-1) ?? '') !== undefined;

/** A paid handover or a clock change adds up to an hour, and more than a day is a total for several. */
function isLongerThan(cell: string, dutyMs: number): boolean {
  const lengthMs = parseLengthMs(cell, MS_PER_HOUR) ?? 0;
  return lengthMs > dutyMs + MS_PER_HOUR && lengthMs <= MS_PER_DAY;
}

const OTHER_WORKER_TITLE =
  /(?<![a-z])(covered|cover$|replaced|substitut|sub$|relief|relieved by|stand.?in$|backfill|filled by)/i;

const OVERTIME_TITLE = /(?<![a-z])(overtime|ot(?![a-z])|double.?time|holdover|extra hours|überstunden)/i;
const HOURS_TITLE = /^(total )?((actual|worked) )?(hours|hrs)( worked)?( total)?$/i;

/** What a cell must hold, under each kind of title, to change a duty. */
const SIGNS: readonly (readonly [title: RegExp, holds: (cell: string, dutyMs: number) => boolean])[] = [
  [/(?<![a-z])(start|end|finish|in|out|until|till|arriv\w*|left|depart\w*|stayed|relieved)(?![a-z])/i, isTime],
  [OTHER_WORKER_TITLE, saysYes],
  [OVERTIME_TITLE, saysYes],
  [
    /(?<![a-z])(swap|trade|trainee|held|extended|extension hours|call.?(out|back)|sick|absen|leave|cancel|void|delet|declin|no.?show|status|repeat|recur)/i,
    saysYes,
  ],
  [
    /^(actual|new|second|covering) (assignee|employee|operator|controller|dispatcher|staff)|^(operator|employee) ?2$/i,
    saysYes,
  ],
  [/^(worked|attended|active)$/i, (cell) => /^(no?|false|0)$/i.test(cell)],
  [HOURS_TITLE, isLongerThan],
];
const HARMLESS_TITLE =
  /break|meal|lunch|rate|pay|cost|balance|eligib|allow|employ\w* ?(status|type|start|end)|marital|week|period|covering( for)?$/i;
const CHANGE_NOTE =
  /^((shift )?cancell?ed|declined|rejected|denied|unavailable|no.show|(called( in)?|off) sick)\b|\b(covered by|(swapped|traded) (with|to)|held over|stay(ed|s)? (un)?till?)\b/i;

/** For a cell beside a grid's row, where totals of leave or hours are usual and change nothing. Overtime may be in no day's cell. */
export const tellsOfChange = (cell: string, title: string): boolean =>
  CHANGE_NOTE.test(cell) ||
  (OVERTIME_TITLE.test(title) && !HARMLESS_TITLE.test(title) && saysYes(cell)) ||
  (OTHER_WORKER_TITLE.test(title) && saysYes(cell) && !/^[\d.,:]+$/.test(cell));

/** Gives a check that refuses a row of duty if a column that is not read could change who works it, or when. */
export function unreadColumnCheck({
  headings,
  otherColumns,
  rows,
}: Table<never>): (row: Row, dutyMs: number, timezone?: string) => void {
  const isOverADay = (cell = ''): boolean => (parseLengthMs(cell, MS_PER_HOUR) ?? 0) > MS_PER_DAY;
  // A total of overtime, or of the row's own hours, may hold duty that the times leave out.
  const isHarmlessTotal = (title: string, column: number): boolean =>
    /total/i.test(title) &&
    (HOURS_TITLE.test(title) ? rows.some(({ cells }) => isOverADay(cells[column])) : !OVERTIME_TITLE.test(title));
  const columns = otherColumns
    .map((column) => ({ column, title: headings.at(-1)?.cells[column] ?? '' }))
    .filter(({ title, column }) => !HARMLESS_TITLE.test(title) && !isHarmlessTotal(title, column))
    .map((each) => ({ ...each, signs: SIGNS.filter(([title]) => title.test(each.title)) }));
  return (row, dutyMs, timezone) => {
    for (const { column, title, signs } of columns) {
      const cell = row.cells[column] ?? '';
      if ((givesZone(cell, title) || (/time.?zone/i.test(title) && saysYes(cell))) && cell !== timezone) {
        throw new InputError(
          `The column ${quoted(title)} gives a zone. If the times are in it, title it timezone; if not, list the title under roster.ignoreColumns in the config.`,
        );
      }
      if (!signs.some(([, holds]) => holds(cell, dutyMs)) && !absenceNamed(cell) && !CHANGE_NOTE.test(cell)) continue;
      throw new InputError(
        `The column ${quoted(title)} could change who works this shift, or when. Put that in the row's operator, times or status; if they already say it, list the title under roster.ignoreColumns in the config.`,
      );
    }
  };
}
