import { describe, expect, it } from 'vitest';
import { Directory } from '../../src/models/directory.js';
import { Calendar } from '../../src/reports/calendar.js';
import { forecastReport } from '../../src/reports/forecast-report.js';
import { LocalTime } from '../../src/reports/local-time.js';
import { type Person, peopleOf } from '../../src/roster/planning/person.js';
import { crewOf, days, hours, METHOD, WITH_RULES } from '../roster/planning/support.js';

const reportOn = (people: Person[], period = days(0, 10), method = METHOD) =>
  forecastReport({ people, method, period, sources: ['<b>.csv'], cautions: [] });

describe('forecastReport', () => {
  it('keeps names as text, and asks for nothing outside itself', () => {
    const page = reportOn(crewOf({ '"><script src=x>': '--DDDNNN--' }), days(0, 10), WITH_RULES);
    expect(page).toContain('&#60;script src=x&#62;');
    expect(page).not.toMatch(/<script|<b>\.csv|<link|<img|url\(|https?:|NaN|undefined/);
  });

  it('puts each shift under the day it starts, and marks the days that it cannot vouch for', () => {
    const row = /<th scope="row">op-17<\/th>(.*)<\/tr>/.exec(reportOn(crewOf({ 'op-17': 'D--DN-' }), days(0, 7)))![1]!;
    const classes = [...row.matchAll(/<td(?: class="(.*?)")?>/g)].map(([, names]) => names ?? '');
    expect(classes).toEqual(['unknown uncertain', 'uncertain', '', 'normal', 'elevated', '', 'uncertain']);
  });

  it('tells an excess, no excess and no check apart', () => {
    const [long, short] = ['--DDDDDD--', '--DD------'].map((line) => crewOf({ 'op-17': line }));
    expect(reportOn(long!, days(0, 10), WITH_RULES)).toContain('72 h in 7 days exceeds the configured limit of 65 h');
    expect(reportOn(short!, days(0, 10), WITH_RULES)).toContain('No shift was found to exceed');
    expect(reportOn(long!)).toContain('Not checked');
  });

  it('says once that figures are recalled, until the site confirms them', () => {
    const crew = crewOf({ 'op-17': '--DDDDDDD-' });
    expect(reportOn(crew, days(0, 10), WITH_RULES).match(/recalled/g)).toHaveLength(1);
    const hours = { ...WITH_RULES.hours, rules: { ...WITH_RULES.hours.rules, confirmedBySite: true } };
    expect(reportOn(crew, days(0, 10), { ...WITH_RULES, hours })).not.toContain('recalled');
  });

  it('speaks of waking periods when there is only a sleep log', () => {
    const page = reportOn(peopleOf({ sleepLog: new Map([['op-17', [hours(0, 23, 31)]]]) }), days(0, 3));
    expect(page).toMatch(/Worst waking periods.*Reported sleep/s);
  });

  it('shows the most affected of a large crew, and says so', () => {
    const lines = Object.fromEntries(
      Array.from({ length: 45 }, (_, index) => [`op-${index}`, index < 44 ? '--D-' : '--N-']),
    );
    const page = reportOn(crewOf(lines), days(0, 4));
    expect(page.match(/<figure>/g)).toHaveLength(24);
    expect(page).toContain('<figcaption>op-44,');
    expect(page).toContain('Shown: the 40 of 45 people');
  });
});

describe('Calendar', () => {
  it('keeps to local days when the clocks change', () => {
    const period = { startMs: Date.parse('2027-03-13T06:00Z'), endMs: Date.parse('2027-03-16T05:00Z') };
    const calendar = new Calendar(period, new LocalTime('America/Chicago'));
    expect(calendar.columns.map(({ startMs, endMs }) => (endMs - startMs) / 3_600_000)).toEqual([24, 23, 24]);
    expect(calendar.columnOf(Date.parse('2027-03-15T05:00Z'))).toBe(2);
  });

  it('cuts a year into weeks', () => {
    expect(new Calendar(days(0, 365), new LocalTime('UTC')).columns).toHaveLength(53);
  });
});

it('lists everyone who is over a limit, by name, with each shift once', () => {
  const lines = Object.fromEntries(Array.from({ length: 45 }, (_, index) => [`op-${index}`, 'DDDDDDD--']));
  const directory = new Directory([{ operators: [{ id: 'op-44', name: 'Zed <i>' }] }]);
  const page = reportOn(crewOf(lines, { directory }), days(0, 9), WITH_RULES);
  const rows = /<div class="findings">.*?<\/div>/s.exec(page)[0].match(/<tr><td.*/g);
  expect(rows).toHaveLength(45);
  expect(rows.at(-1)).toMatch(/Zed &#60;i&#62; \(op-44\).*84 h in 7 days/);
  expect(rows.at(-1).match(/(?<=<span>).*?(?=<)/g)).toEqual([
    'Sat 2027-01-09 06:00 (72 h)',
    'Sun 2027-01-10 06:00 (84 h)',
  ]);
});
