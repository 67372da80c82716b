import ICAL from 'ical.js';
import { InputError } from '../../errors.js';
import { wallDayOf } from '../../files/tables/zone-clock.js';
import { type Interval, MS_PER_DAY, MS_PER_SECOND } from '../../models/time.js';
import type { RosterDraft } from '../roster-draft.js';
import { type EventTime, eventTimes, momentOf, parseEventTime } from './event-times.js';
import { type CalendarEvent, timingOf } from './events.js';
import type { Recurrences } from './recurrence.js';

/** A series that ends later than this after the span, as "until 2099" does, is expanded like an endless one. */
const FAR_MS = 2 * 366 * MS_PER_DAY;
/** Ends the search for a COUNT that is never reached. */
const LONGEST_SERIES_MS = 100 * 366 * MS_PER_DAY;
/** Takes in every shift that overlaps the span, in any zone. */
const MARGIN_MS = 2 * MS_PER_DAY;

export interface Occurrences {
  readonly first: EventTime;
  readonly starts: readonly EventTime[];
  readonly repeats: boolean;
  /** Where a series runs on past the span: the wall time of its last day, or Infinity. */
  readonly runsUntilMs?: number;
  readonly endOf: (start: EventTime) => EventTime;
}

function endFinder(event: CalendarEvent, first: EventTime, draft: RosterDraft): Occurrences['endOf'] {
  const [end] = eventTimes(event, 'dtend', draft);
  if (end && end.isDate !== first.isDate)
    throw new InputError('One of DTSTART and DTEND has no time of day. Give it for both.');
  const lasting =
    (lengthMs: number): Occurrences['endOf'] =>
    (start) => ({ ...start, clock: { momentOf: (wallMs) => start.clock.momentOf(wallMs) + lengthMs } });
  const zoneOf = (name: string): string | undefined =>
    timingOf(event, name).map(({ value, tzid }) => (String(value).endsWith('Z') ? 'UTC' : tzid))[0];
  // Two zones change their clocks on different days, so only the length carries over.
  if (end && !end.isDate && zoneOf('dtstart') !== zoneOf('dtend')) return lasting(momentOf(end) - momentOf(first));
  // Each repeat ends at the same time on the clock, so a night is 13 h long when the clocks go back.
  if (end) return ({ wallMs }) => ({ ...end, wallMs: wallMs + end.wallMs - first.wallMs });
  const duration = timingOf(event, 'duration')[0]?.value;
  if (duration === undefined && !first.isDate) throw new InputError('The event has no end. Give it DTEND or DURATION.');
  const text = String(duration ?? 'P1D');
  if (!/^\+?P(?=.)(\d+W)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?$/.test(text)) {
    throw new InputError('DURATION is not a length of time such as PT12H. Correct it.');
  }
  const lengthMs = ICAL.Duration.fromString(text).toSeconds() * MS_PER_SECOND;
  if (first.isDate) return (start) => ({ ...start, wallMs: start.wallMs + lengthMs });
  return lasting(lengthMs);
}

/** When an event happens, without the repeats that EXDATE or one of `replaced` (RECURRENCE-ID values) takes out. */
export function occurrencesOf(
  event: CalendarEvent,
  replaced: readonly EventTime[],
  { span, recurrences, draft }: { span: Interval; recurrences: Recurrences; draft: RosterDraft },
): Occurrences {
  const [first] = eventTimes(event, 'dtstart', draft);
  if (first === undefined) throw new InputError('The event has no start. Give it DTSTART.');

  const rules = timingOf(event, 'rrule').map(({ value }) => value as Record<string, unknown>);
  const endOf = endFinder(event, first, draft);
  let runsUntilMs: number | undefined;

  const expand = (rule: Record<string, unknown>): EventTime[] => {
    const until = rule.until === undefined ? undefined : parseEventTime('until', rule.until, first.clock);
    const lastDayMs = wallDayOf(until?.wallMs ?? Infinity);
    const runsOn = rule.count === undefined && lastDayMs > span.endMs + FAR_MS;
    if (runsOn) runsUntilMs = lastDayMs;
    const lastWallMs = runsOn
      ? span.endMs + MARGIN_MS
      : Math.min(lastDayMs + MARGIN_MS, first.wallMs + LONGEST_SERIES_MS);
    const earliestMs = runsOn ? span.startMs - MARGIN_MS - (endOf(first).wallMs - first.wallMs) : -Infinity;
    const isInTime = (start: EventTime): boolean =>
      until === undefined ||
      (until.isDate ? wallDayOf(start.wallMs) <= until.wallMs : momentOf(start) <= momentOf(until));
    return recurrences
      .starts(rule, first.wallMs, lastWallMs)
      .filter((wallMs) => wallMs >= earliestMs)
      .map((wallMs) => ({ ...first, wallMs }))
      .filter(isInTime);
  };
  // An added date without a time takes the usual one.
  const added = eventTimes(event, 'rdate', draft).map((time) =>
    time.isDate ? { ...first, wallMs: time.wallMs + first.wallMs - wallDayOf(first.wallMs) } : time,
  );

  const removed = [...eventTimes(event, 'exdate', draft), ...replaced];
  const removedDays = new Set(
    removed.filter(({ isDate }) => isDate || first.isDate).map(({ wallMs }) => wallDayOf(wallMs)),
  );
  const removedMoments = new Set(removed.filter(({ isDate }) => !isDate).map(momentOf));
  const starts = [...(rules.length > 0 ? rules.flatMap(expand) : [first]), ...added].filter(
    (start) => !removedDays.has(wallDayOf(start.wallMs)) && !removedMoments.has(momentOf(start)),
  );
  // An added date may be in another zone than DTSTART, and then only the length carries over.
  const endIn = (start: EventTime): EventTime =>
    added.includes(start) && !start.isDate
      ? { ...start, clock: { momentOf: () => momentOf(start) + momentOf(endOf(first)) - momentOf(first) } }
      : endOf(start);
  return { first, starts, repeats: rules.length > 0, runsUntilMs, endOf: endIn };
}
