/** Each column's name in code, and the titles that people give it, the best first. Earlier columns choose first. */
export type ColumnTitles<Name extends string> = Readonly<Record<Name, readonly string[]>>;

const titles = (text: string): string[] => text.split(', ');

export const OPERATOR_TITLES = titles(
  'operator, operator id, employee id, employee number, employee no, emp id, staff id, staff number, staff no, ' +
    'person id, person number, personnel number, badge, operator name, employee, employee name, staff, staff name, ' +
    'staff member, team member, crew member, assigned to, assignee, person, controller, dispatcher, worker, ' +
    'personalnummer, mitarbeiter, opérateur, operador, full name, name, member, subject name, subject, participant, user, who, nom, ' +
    'nombre, naam, last name, surname, family name, nachname, id',
);
export const GIVEN_NAME_TITLES = titles('first name, forename, given name, vorname, prénom, voornaam');
export const FAMILY_NAME_TITLES = titles('last name, surname, family name, nachname, apellido, apellidos, achternaam');
/** Each means one part of a name where a column beside it holds the other. */
export const NAME_TITLES = titles('name, nom, nombre, naam');
export const DATE_TITLES = titles(
  'date, start date, shift start date, shift date, work date, from date, date from, datum, fecha, start, from, day',
);
const END_DATE_TITLES = titles('end date, shift end date, finish date, to date, date to, end, to');
const START_TITLES = titles(
  'start time, start, shift start, shift start time, start date time, starts, starts at, start at, scheduled start, ' +
    'begin, begins, begin time, from, time from, in, time in, clock in, sign on, on duty, beginn, von, début, inicio, ' +
    'actual start, actual start time',
);
export const END_TITLES = titles(
  'end time, end, shift end, shift end time, end date time, ends, ends at, end at, scheduled end, finish, finish time, ' +
    'stop, stop time, to, time to, until, out, time out, clock out, sign off, off duty, ende, bis, fin, einde, ' +
    'actual end, actual end time',
);
export const TIMEZONE_TITLES = titles(
  'time zone, tz, cycle time zone, shift time zone, time zone name, utc offset, zeitzone',
);

const titlesLike = (forms: string, words: string): string[] =>
  titles(forms).flatMap((form) =>
    titles(words).flatMap((word) => [word, `${word} time`].map((title) => form.replace('_', title))),
  );

const ACTUAL = 'actual _, _ actual, worked _';
const CLOCKED = `${ACTUAL}, clock _, punch _, time _, _`;
const EXTRA = '_ 2, second _, ot _, overtime _, call-out _, extra _';

export const ROSTER_TITLES = {
  operator: OPERATOR_TITLES,
  start: START_TITLES,
  end: END_TITLES,
  date: DATE_TITLES,
  endDate: END_DATE_TITLES,
  code: titles(
    'shift code, duty code, code, shift, shift type, duty, shift time, shift times, times, schicht, pay code',
  ),
  console: titles('console, console id, desk, position, workstation, station, post'),
  timezone: TIMEZONE_TITLES,
  status: titles('status, shift status, state, attendance'),
  coveredBy: titles(
    'covered by, worked by, swapped with, swap with, swapped to, traded with, traded to, replaced by, replacement, ' +
      'substitute, reassigned to, taken by, picked up by, vertretung',
  ),
  absence: titles('time off reason, time off type, time off, leave type, absence type, absence reason, absence'),
  open: titles('open, open shift, is open, unassigned, open slots'),
  actualStart: [...titlesLike(ACTUAL, 'start'), ...titlesLike(CLOCKED, 'in')],
  actualEnd: [...titlesLike(ACTUAL, 'end, finish'), ...titlesLike(CLOCKED, 'out')],
  extraStart: titlesLike(EXTRA, 'start, in, from'),
  extraEnd: titlesLike(EXTRA, 'end, finish, out, to'),
  overtime: titles('overtime, overtime hours, ot, ot hours, ot hrs, extra hours, holdover, überstunden'),
};

/** What a roster may say of a person. These choose among the columns that are left. */
export const PERSON_TITLES = {
  name: titles(
    'display name, full name, operator name, employee name, staff name, controller name, name, nom, nombre, naam, ' +
      'employee, controller, dispatcher, staff member, team member, mitarbeiter, last name, surname, family name, nachname',
  ),
  crew: titles('crew, crew name, shift crew, team, team name, shift team, watch, schichtgruppe, équipe, ploeg'),
  consoles: titles('qualified consoles, consoles, qualified for, qualified on, qualified desks, qualified positions'),
  until: titles('leaving date, last day of work, last working day, termination date, employed until, austritt, until'),
};

const stageTitles = (stages: string): string[] =>
  titlesLike('_, _ sleep, _ sleep duration, _ duration, minutes _ sleep', stages).concat(
    titles(stages).map((stage) => `${stage} sleep time`),
  );

export const SLEEP_TITLES = {
  operator: OPERATOR_TITLES,
  start: titles(
    'sleep start, sleep start time, sleep onset, sleep onset time, fell asleep, asleep, start time, start, bedtime, ' +
      'bedtime start, bed, went to bed, in bed time, lights out, onset, from, begin, start date',
  ),
  end: titles(
    'sleep end, sleep end time, sleep offset, wake onset, wake time, wake up time, final awakening, wake, woke, ' +
      'woke up, wake up, awake, end time, end, bedtime end, got up, out bed time, out of bed, to, until, stop, end date',
  ),
  date: [...titles('night of, in bed date'), ...DATE_TITLES, ...titles('sleep score 7 days, sleep score 4 weeks')],
  endDate: [...END_DATE_TITLES, ...titles('wake date, morning of, out bed date')],
  timezone: TIMEZONE_TITLES,
  stage: titles('sleep stage, stage, state, value, level, type, status, phase'),
  asleep: titles(
    'minutes asleep, hours asleep, time asleep, asleep duration, asleep time, total sleep time, tst, ' +
      'total sleep duration, total sleep, actual sleep time, hours slept, minutes slept, sleep minutes, sleep hours, ' +
      'hours of sleep, asleep, slept, net sleep, sleep duration, sleep length, sleep time, sleep, duration, hours',
  ),
  awake: titles(
    'minutes awake, time awake, awake duration, awake time, total wake time, wake duration, wake minutes, ' +
      'waso, wake after sleep onset, awake, wake time',
  ),
  latency: titles('sleep latency, sleep onset latency, latency, sol, minutes to fall asleep, onset'),
  efficiency: titles('sleep efficiency, efficiency, se'),
  light: stageTitles('light, core, shallow'),
  deep: stageTitles('deep'),
  rem: stageTitles('rem'),
  deleted: titles('deleted, is deleted, deleted at, deleted on'),
};
