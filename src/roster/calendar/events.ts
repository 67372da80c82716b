import ICAL from 'ical.js';
import { InputError, messageOf } from '../../errors.js';
import { detached, remembering } from '../../files/remembering.js';
import { type Place, quoted } from '../../files/tables/problem-list.js';
import { tidyCell } from '../../files/tables/sheet.js';
import { isSamePerson } from '../../models/names.js';
import type { RosterDraft } from '../roster-draft.js';

/** One value of a property that says when an event happens. */
export interface TimingValue {
  readonly name: string;
  /** As ical.js spells it. */
  readonly value: unknown;
  /** Empty without TZID. */
  readonly tzid: string;
}

/** The little that a roster needs of a VEVENT. A year for a large site has 200,000 of them. */
export interface CalendarEvent extends Place {
  readonly uid: string;
  readonly sequence: number;
  readonly isCancelled: boolean;
  /** Shown so in Outlook, whatever its title. */
  readonly isOutOfOffice: boolean;
  readonly summary: string;
  readonly location: string;
  /** Without rooms, onlookers, and those who declined or handed it on. */
  readonly attendees: readonly string[];
  readonly timing: readonly TimingValue[];
  /** The calendar without its events, for its name and zones. */
  readonly calendar: ICAL.Component;
}

type Property = [name: string, parameters: Record<string, unknown>, type: string, ...values: unknown[]];

const TIMING = new Set(['dtstart', 'dtend', 'duration', 'rrule', 'rdate', 'exdate', 'recurrence-id']);
const CALENDAR_END = /(?<=^END:VCALENDAR)$/im;
const EVENT = /^BEGIN:VEVENT$[\s\S]*?(?:\nEND:VEVENT$|(?![\s\S]))/gim;
const NOBODY: readonly string[] = [];

export const timingOf = (event: CalendarEvent, name: string): TimingValue[] =>
  event.timing.filter((each) => each.name === name);

function parseComponent(text: string): [name: string, properties: Property[]] {
  try {
    const parsed = ICAL.parse(text);
    if (typeof parsed[0] === 'string') return parsed;
    throw new Error('something other than one calendar stands here');
  } catch (error) {
    throw new InputError(`This is not a valid calendar: ${messageOf(error).slice(0, 200)}. Export it again.`);
  }
}

/** Outlook marks a cancelled or declined meeting in its title only. */
const CALLED_OFF =
  /^[[(]?(cancell?ed|declined|abgesagt|abgelehnt|annulée?|cancelad[oa]|geannuleerd)( event)? ?([:\])]|- )|([[(]cancell?ed[\])]|(:| -) cancell?ed)$/i;

const addressOf = (value: unknown): string => String(value).replace(/^mailto:/i, '');

function attendeesIn(properties: readonly Property[]): string[] {
  const invited = properties.filter(
    ([name, { cutype, role }]) =>
      name === 'attendee' && !/^(room|resource)$/i.test(String(cutype)) && !/^non-participant$/i.test(String(role)),
  );
  const addresses = invited.map(([, , , address]) => addressOf(address).toLowerCase());
  return invited.flatMap(([, { cn, partstat, 'delegated-to': delegates }, , address]) => {
    if (/^declined$/i.test(String(partstat))) return [];
    const name = tidyCell(addressOf(cn || address));
    if (!delegates && !/^delegated$/i.test(String(partstat))) return [name];
    if ([delegates].flat().every((each) => addresses.includes(addressOf(each).toLowerCase()))) return [];
    throw new InputError(
      `${quoted(name)} has handed this shift on. Add whoever works it as an attendee, and as DELEGATED-TO.`,
    );
  });
}

/** `shared` gives one copy of each text, as a large calendar repeats a few names and times. */
function parseEvent(
  text: string,
  line: number,
  calendar: ICAL.Component,
  shared: (text: string) => string,
): CalendarEvent {
  const [, properties] = parseComponent(text);
  if (properties.some(([name]) => name === 'exrule'))
    throw new InputError('EXRULE is not supported. List the days left out with EXDATE.');
  if (properties.some(([name, { range }]) => name === 'recurrence-id' && range)) {
    throw new InputError('RANGE=THISANDFUTURE is not supported. End the series, and begin a new one.');
  }
  const textOf = (wanted: string): string => tidyCell(String(properties.find(([name]) => name === wanted)?.[3] ?? ''));
  const attendees = attendeesIn(properties);
  const summary = shared(textOf('summary'));
  const namesDecliner = ([name, { partstat, cn }]: Property): boolean =>
    name === 'attendee' &&
    /^declined$/i.test(`${partstat}`) &&
    summary.split(/: | - /).some((part) => isSamePerson(part, `${cn}`));
  if (attendees.length === 0 && properties.some(namesDecliner)) {
    throw new InputError('The event is titled with someone who has declined it. Name whoever works it, or cancel it.');
  }
  const timing: TimingValue[] = [];
  for (const [name, { tzid = '' }, , ...values] of properties.filter((property) => TIMING.has(property[0]))) {
    for (const value of values)
      timing.push({
        name: shared(name),
        value: typeof value === 'string' ? shared(value) : value,
        tzid: shared(String(tzid)),
      });
  }
  return {
    line,
    uid: textOf('uid'),
    sequence: Number(textOf('sequence')) || 0,
    isCancelled:
      /^cancell?ed$/i.test(textOf('status')) ||
      /^cancel$/i.test(String(calendar.getFirstPropertyValue('method'))) ||
      CALLED_OFF.test(summary),
    isOutOfOffice: /^oof$/i.test(textOf('x-microsoft-cdo-busystatus')),
    summary,
    location: shared(textOf('location')),
    attendees: attendees.length > 0 ? attendees : NOBODY,
    timing: timing.slice(),
    calendar,
  };
}

/** The events of each calendar in a file. They are parsed one by one, so that each problem has its line. */
export function parseCalendars(fileText: string, draft: RosterDraft): CalendarEvent[][] {
  // A space before a folded line is part of the text.
  const text = fileText
    .replace(/\r+\n?/g, '\n')
    .replace(/(?<![ \t])[ \t]+$(?!\n[ \t])/gm, '')
    .trimEnd();
  if (!/END:VCALENDAR$/i.test(text.slice(-100))) {
    draft.refuse('The file is empty or does not end with END:VCALENDAR, so it looks cut off. Export it again.');
  }
  const shared = remembering(detached);
  let line = 1;
  return text.split(CALENDAR_END).map((part) => {
    let nextBreak = part.indexOf('\n');
    const lineAt = (index: number): number => {
      for (; nextBreak >= 0 && nextBreak < index; line++) nextBreak = part.indexOf('\n', nextBreak + 1);
      return line;
    };
    const events: CalendarEvent[] = [];
    draft.problems.attempt({ line }, () => {
      const calendar = new ICAL.Component(parseComponent(part.replace(EVENT, '').trim()));
      for (const { 0: eventText, index } of part.matchAll(EVENT)) {
        draft.problems.attempt({ line: lineAt(index) }, () =>
          events.push(parseEvent(eventText, line, calendar, shared)),
        );
      }
    });
    lineAt(part.length);
    return events;
  });
}
