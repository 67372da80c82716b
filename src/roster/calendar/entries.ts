import { quoted } from '../../files/tables/problem-list.js';
import { tidyCell } from '../../files/tables/sheet.js';
import { absenceNamed, type Duties } from '../../files/tables/shift-codes.js';
import type { RosterDraft } from '../roster-draft.js';
import { type EventTime, eventTimes } from './event-times.js';
import { type CalendarEvent, timingOf } from './events.js';
import { operatorIn, type Summary } from './summary.js';

/** An event that is in force, with whom and what it is for. */
export interface Entry {
  readonly event: CalendarEvent;
  readonly operators: readonly string[];
  readonly console: string;
  /** What its title says, if that is a code or a word for leave. */
  readonly duties?: Duties;
  /** The repeats that another event moves or cancels. */
  readonly replaced?: readonly EventTime[];
}

const recurrenceIdOf = (event: CalendarEvent): unknown => timingOf(event, 'recurrence-id')[0]?.value;
const isException = (event: CalendarEvent): boolean => recurrenceIdOf(event) !== undefined;

/** A feed may hold several revisions of one event. The highest SEQUENCE is the one in force. */
function latestRevisions(events: readonly CalendarEvent[]): CalendarEvent[] {
  const keyOf = (event: CalendarEvent): string => `${event.uid}\n${recurrenceIdOf(event)}`;
  const latest = new Map<string, number>();
  for (const event of events.filter(({ uid, sequence }) => uid && sequence > 0)) {
    latest.set(keyOf(event), Math.max(latest.get(keyOf(event)) ?? 0, event.sequence));
  }
  return events.filter((event) => event.sequence >= (latest.get(keyOf(event)) ?? 0));
}

function replacedByUid(events: readonly CalendarEvent[], draft: RosterDraft): Map<string, EventTime[]> {
  const replaced = new Map<string, EventTime[]>();
  for (const event of events.filter(isException)) {
    const times = replaced.get(event.uid) ?? [];
    draft.problems.attempt(event, () => times.push(...eventTimes(event, 'recurrence-id', draft)));
    replaced.set(event.uid, times);
  }
  return replaced;
}

const nameOf = ({ calendar }: CalendarEvent): string =>
  tidyCell(String(calendar.getFirstPropertyValue('x-wr-calname') ?? calendar.getFirstPropertyValue('name') ?? ''));

const PERSON = /^(\p{Lu}[\p{Ll}'’-]+( \p{Lu}[\p{L}'’-]+){1,2}|\S+@\S+)$/u;
const GROUP =
  /room|desk|rost|rota|team|shift|schedul|control|crew|calend|kalend|plan|op(s|erat)|duty|call|dispatch|cent|unit|site|group/i;

/** A calendar that bears a person's name, with single words for titles, more likely lists their shifts than other people. */
function checkTitlesArePeople(entries: readonly Entry[], draft: RosterDraft): void {
  const [first] = entries;
  const name = first ? nameOf(first.event) : '';
  const mayBeShift = (title: string): boolean =>
    /^\p{L}(\p{L}*|\d)$/u.test(title) && !name.includes(title) && !draft.names.isListed(title);
  const namesNobody = ({ event }: Entry): boolean => event.attendees.length === 0 && mayBeShift(event.summary);
  if (!first || !PERSON.test(name) || GROUP.test(name) || !entries.every(namesNobody)) return;
  draft.problems.add(
    first.event,
    `In the calendar ${quoted(name)}, ${quoted(first.event.summary)} could be a person or a kind of shift. Set roster.calendarOperator in the config if it is one person's, or else list the people under operators.`,
  );
}

/** Settles revisions, cancellations and exceptions among one calendar's events, and whom each is for. */
export function entriesOf(
  revisions: readonly CalendarEvent[],
  calendarOperator: string | undefined,
  summaryOf: (text: string) => Summary,
  draft: RosterDraft,
): Entry[] {
  const events = latestRevisions(revisions);
  const replaced = replacedByUid(events, draft);
  const masters = new Map(
    events.filter((event) => replaced.has(event.uid) && !isException(event)).map((event) => [event.uid, event]),
  );
  const masterOf = (event: CalendarEvent): CalendarEvent => (isException(event) && masters.get(event.uid)) || event;
  // An exception may give only what changed.
  const titled = (event: CalendarEvent): CalendarEvent => (event.summary ? event : masterOf(event));
  const live = events.filter((event) => !event.isCancelled && !masterOf(event).isCancelled);
  // Where most events name nobody, as in "Night shift", the calendar is one person's, and bears their name.
  const nameless = live
    .map(titled)
    .filter(({ attendees, summary }) => attendees.length + summaryOf(summary).names.length === 0);
  const owner = calendarOperator ?? (nameless[0] && nameless.length * 2 > live.length ? nameOf(nameless[0]) : '');

  const entries = live.flatMap((event) => {
    const { attendees, summary: text, location } = titled(event);
    const summary = summaryOf(text);
    const named = (): readonly string[] => (attendees.length > 0 ? attendees : [operatorIn(summary, text)]);
    const operators = owner ? [owner] : draft.problems.attempt(event, named);
    if (operators === undefined) return [];
    const namesAbsence = owner && summary.names.some((part) => part.split(' ').some(absenceNamed));
    if (!summary.duties && (namesAbsence || (event.isOutOfOffice && !summary.saysWork))) {
      draft.problems.add(
        event,
        `${quoted(text)} ${namesAbsence ? '' : 'is shown as out of office, so it '}may be an absence or a duty. Title it leave, sick or shift, or define the whole title under roster.codes in the config.`,
      );
    }
    const gone = isException(event) ? undefined : replaced.get(event.uid);
    return { event, operators, console: event.location || location, duties: summary.duties, replaced: gone };
  });
  if (!owner) checkTitlesArePeople(entries, draft);
  return entries;
}
