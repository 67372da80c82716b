import type { RosterSettings } from '../config/roster-schema.js';
import { parseSheets } from '../files/tables/parse-sheets.js';
import { decodeText, readBytes } from '../files/tables/read-file.js';
import { readSheets } from './read-sheets.js';
import type { Roster, RosterContext } from './roster.js';
import { RosterDraft } from './roster-draft.js';

const SNIFF_BYTES = 64;

/** Calendars fold their lines by bytes, even in the middle of a character. */
const withWholeCharacters = (bytes: Buffer): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(/\r?\n[ \t](?=[\x80-\xbf])/g, ''), 'latin1');

/** Reads a list, grid, calendar or pattern. Throws a ProblemsError with everything that is wrong with it. */
export async function readRoster(
  settings: RosterSettings,
  { timezone, span, names, onRead }: RosterContext,
): Promise<Roster> {
  const { file } = settings;
  const draft = new RosterDraft(file, timezone, names, onRead);
  if (/\.ya?ml$/i.test(file)) {
    const { readPattern } = await import('./pattern/read-pattern.js');
    await readPattern(settings, span, draft);
    return draft.finish();
  }
  const bytes = await readBytes(file);
  if (/\.i(cs|cal)$/i.test(file) || /^\s*BEGIN:VCALENDAR/i.test(decodeText(bytes.subarray(0, SNIFF_BYTES)))) {
    const { readCalendar } = await import('./calendar/read-calendar.js');
    readCalendar(decodeText(withWholeCharacters(bytes)), settings, span, draft);
    return draft.finish();
  }
  readSheets(await parseSheets(file, bytes, settings.sheet), settings, draft);
  return { ...draft.finish(), isWhole: true };
}
