import type { RosterSettings } from '../../config/roster-schema.js';
import { InputError } from '../../errors.js';
import { remembering } from '../../files/remembering.js';
import { quoted } from '../../files/tables/problem-list.js';
import { absenceOf, ShiftCodes } from '../../files/tables/shift-codes.js';
import { hoursOn } from '../../files/tables/shift-hours.js';
import { wallDayOf } from '../../files/tables/zone-clock.js';
import { PersonMap } from '../../models/names.js';
import { type Interval, MS_PER_DAY } from '../../models/time.js';
import type { RosterDraft } from '../roster-draft.js';
import { type Entry, entriesOf } from './entries.js';
import { type EventTime, momentOf } from './event-times.js';
import { parseCalendars } from './events.js';
import { type Occurrences, occurrencesOf } from './occurrences.js';
import { Recurrences } from './recurrence.js';
import { parseSummary } from './summary.js';

const MAX_ALL_DAY_DAYS = 3 * 366;

function daysOf({ endOf }: Occurrences, start: EventTime): number[] {
  const length = (endOf(start).wallMs - start.wallMs) / MS_PER_DAY;
  if (length < 0 || length > MAX_ALL_DAY_DAYS)
    throw new InputError('The event ends before it starts, or lasts years. Check its dates.');
  return Array.from({ length: Math.max(1, length) }, (_, day) => start.wallMs + day * MS_PER_DAY);
}

/** Turns entries into the draft's days and shifts. All leave must be added before any duty. */
class CalendarDays {
  /** The whole days of leave of each operator. Leave for part of a day removes no shift. */
  readonly #leave = new PersonMap<Set<number>>();

  constructor(
    private readonly settings: RosterSettings,
    private readonly draft: RosterDraft,
  ) {}

  addLeave({ event, operators, duties }: Entry, occurrences: Occurrences): void {
    const days = occurrences.starts.flatMap((start) => (start.isDate ? daysOf(occurrences, start) : []));
    for (const operator of operators.map(this.draft.names.spell)) {
      const own = this.#leave.get(operator) ?? new Set();
      this.#leave.set(operator, own);
      this.draft.listDaysOff(event, operator, wallDayOf(occurrences.first.wallMs));
      for (const start of occurrences.starts.filter(({ isDate }) => !isDate)) {
        const period = { startMs: momentOf(start), endMs: momentOf(occurrences.endOf(start)) };
        this.draft.addAbsence(operator, absenceOf(duties), period);
      }
      for (const dayMs of days) {
        this.draft.addAbsence(operator, absenceOf(duties), this.draft.wholeDays(dayMs));
        own.add(dayMs);
        // Leave that comes round without end does not make the roster last.
        if (occurrences.runsUntilMs === undefined) this.draft.listDaysOff(event, operator, dayMs);
      }
    }
  }

  addDuty(entry: Entry, occurrences: Occurrences): void {
    const { draft } = this;
    const { event, operators, console } = entry;
    const dayOf = (timeMs: number): number => wallDayOf(draft.clock.wallOf(timeMs));
    const intervals: Interval[] = [];
    for (const start of occurrences.starts) intervals.push(...this.#intervalsOf(entry, occurrences, start));
    const { first, repeats, runsUntilMs } = occurrences;
    const firstDayMs = first.isDate ? first.wallMs : dayOf(momentOf(first));
    for (const operator of operators.map(draft.names.spell)) {
      draft.listDays(event, operator, firstDayMs, runsUntilMs ?? firstDayMs);
      // Leave is laid over a series. A shift entered for that very day may be a call-out, and stands.
      const leave = repeats ? this.#leave.get(operator) : undefined;
      for (const { startMs, endMs } of intervals) {
        if (leave?.has(dayOf(startMs))) continue;
        draft.addShift(event, { operator, startMs, endMs, console });
      }
    }
  }

  /** An all-day event has the hours of its code on each of its days. */
  #intervalsOf({ event, duties }: Entry, occurrences: Occurrences, start: EventTime): Interval[] {
    if (!start.isDate) return [{ startMs: momentOf(start), endMs: momentOf(occurrences.endOf(start)) }];
    if (duties === undefined) {
      throw new InputError(
        `The all-day event ${quoted(event.summary)} is neither leave nor a known shift code. Give it times, title it like "op-17: leave" or "op-17: 06:00-18:00", or define its code under roster.codes in the config.`,
      );
    }
    const clock = this.draft.generatingClock(event);
    return daysOf(occurrences, start).flatMap((dayMs) =>
      duties.map((hours) => hoursOn(dayMs, hours, clock, this.settings.nightsFiledUnder)),
    );
  }
}

/** Reads an iCalendar file. A series without end is expanded over `span`. */
export function readCalendar(text: string, settings: RosterSettings, span: Interval, draft: RosterDraft): void {
  const codes = new ShiftCodes(() => 'Define it under roster.codes in the config.', settings.codes);
  const summaryOf = remembering((title) => parseSummary(title, codes, settings.calendarTitle));
  const entries = parseCalendars(text, draft).flatMap((events) =>
    entriesOf(events, settings.calendarOperator, summaryOf, draft),
  );
  const isLeave = ({ duties }: Entry): boolean => duties?.length === 0;
  const context = { span, draft, recurrences: new Recurrences((message) => draft.refuse(message)) };
  const days = new CalendarDays(settings, draft);
  for (const entry of entries.sort((a, b) => Number(isLeave(b)) - Number(isLeave(a)))) {
    draft.problems.attempt(entry.event, () => {
      const occurrences = occurrencesOf(entry.event, entry.replaced ?? [], context);
      if (isLeave(entry)) days.addLeave(entry, occurrences);
      else days.addDuty(entry, occurrences);
    });
  }
}
