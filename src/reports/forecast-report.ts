import { counted, fixed, printable } from '../files/text.js';
import type { HoursRule } from '../models/hours/rules.js';
import { caveatOf, isUnchecked } from '../models/hours/wording.js';
import { round } from '../models/rounding.js';
import { SCHEDULE_MODELS } from '../models/schedule/catalogue.js';
import { completeProfile } from '../models/schedule/request.js';
import type { Interval } from '../models/time.js';
import { type Method, nameAndIdOf, nameOf, type Person } from '../roster/planning/person.js';
import { Calendar } from './calendar.js';
import { type CrewDigest, digestCrew, mostAffected, type PersonDigest } from './crew-digest.js';
import { heatMap } from './heat-map.js';
import { type Html, html, page } from './html.js';
import { LocalTime } from './local-time.js';
import { personChart } from './person-chart.js';
import { type Column, findingsList, list, PLANNING_STYLE } from './planning-page.js';

const MOST_PEOPLE_LISTED = 40;
const MOST_CHARTS = 24;
const MOST_DAYS_A_CHART = 14;

export interface ReportRequest {
  readonly people: readonly Person[];
  readonly method: Method;
  readonly period: Interval;
  /** The names of the files that it rests on. */
  readonly sources: readonly string[];
  readonly cautions: readonly string[];
}

/** A sleep log alone has no shifts, so its report is about time awake. */
const WORDS = {
  roster: { shift: 'shift', during: 'on duty' },
  sleepLog: { shift: 'waking period', during: 'awake' },
};

interface Context extends ReportRequest {
  readonly crew: CrewDigest;
  readonly calendar: Calendar;
  readonly local: LocalTime;
  readonly words: (typeof WORDS)['roster'];
}

const whole = (value: number | null): string => (value === null ? '-' : Math.round(value).toLocaleString('en-GB'));

const selectionNote = (shown: number, of: number): string =>
  shown < of
    ? ` Shown: the ${shown} of ${counted(of, 'person', 'people')} with the most hours at high or worse. Use --operator to report on others.`
    : '';

function summary({ crew: { totals, people }, method, period, local, sources, cautions, words }: Context): Html {
  const share = totals.dutyHours > 0 ? `${fixed((100 * totals.hoursHigh) / totals.dutyHours)}%` : '-';
  const figures = [
    [whole(totals.shiftsHigh), `of ${counted(totals.shifts, words.shift)} reach high or worse`],
    [share, `of ${whole(totals.dutyHours)} hours ${words.during} are at high or worse`],
    [fixed(totals.peakKss), `is the highest KSS ${words.during}`],
    method.hours
      ? [
          whole(totals.limitsExceeded),
          `${totals.limitsExceeded === 1 ? 'time' : 'times'} a shift exceeds a configured limit`,
        ]
      : ['Not checked', 'hours limits'],
  ];
  return html`<p>${counted(people.length, 'person', 'people')}, ${local.full(period.startMs)} to ${local.full(period.endMs)} (${method.timezone}). From ${printable(sources.join(', '))}.</p>
<p>Sleepiness is predicted on the Karolinska Sleepiness Scale (KSS), from 1 (extremely alert) to 9 (fighting sleep). It describes an average person on this schedule, and does not show that anyone is fit or unfit for duty.</p>
<div class="figures">${figures.map(([value = '', label = '']) => html`<div><b>${value}</b>${label}</div>`)}</div>
${cautions.map((caution) => html`<p class="caution">${printable(caution)}</p>`)}`;
}

function crewSection({ crew, calendar, method, words }: Context): Html {
  const shown = mostAffected(crew.people, MOST_PEOPLE_LISTED);
  const column = calendar.daysPerColumn === 1 ? 'on that day' : `in the ${calendar.daysPerColumn} days from that date`;
  return html`<h2>Crew heat map</h2>
<p>Each cell is the highest KSS in a ${words.shift} that starts ${column}.${selectionNote(shown.length, crew.people.length)}</p>
${heatMap(shown, calendar, method)}`;
}

function worstSection({ crew: { worstShifts }, local, words }: Context): Html {
  const columns: Column<(typeof worstShifts)[number]>[] = [
    ['Operator', (shift) => printable(nameOf(shift))],
    ['When', (shift) => local.span(shift), 'whole'],
    ['Peak', ({ level, peakKss }) => html`<span class="badge ${level}">${fixed(peakKss)} ${level}</span>`],
    ['At', ({ peakTimeMs }) => local.clock(peakTimeMs)],
    ['Hours high', ({ hoursHigh }) => fixed(hoursHigh), 'number'],
    ['Why', ({ reasons }) => reasons.join('; ')],
  ];
  const body =
    worstShifts.length > 0
      ? html`<p>The highest peaks, shared out so that no one person fills the list.</p>${list(columns, worstShifts)}`
      : html`<p>No ${words.shift} is known in this period.</p>`;
  return html`<h2>Worst ${words.shift}s</h2>${body}`;
}

function limitsSection({ crew: { people, byRule }, method: { hours }, local }: Context): Html {
  if (!hours) return html`<h2>Hours limits</h2><p>Not checked. Give a roster and --rules NAME to check them.</p>`;
  const caveat = caveatOf(hours.rules);
  const sourceOf = (rule: HoursRule): string => {
    if (isUnchecked(rule, hours.rules)) return `${rule.citation} *`;
    return `${rule.citation} (${hours.rules.confirmedBySite ? 'confirmed by the site' : rule.mark})`;
  };
  const rules = list(
    [
      ['Limit', ({ id }) => id, 'whole'],
      ['What it says', ({ description }) => description],
      ['Source', sourceOf],
      ['Shifts over', ({ id }) => whole(byRule.get(id)?.shifts ?? 0), 'number'],
      ['People', ({ id }) => whole(byRule.get(id)?.people ?? 0), 'number'],
    ],
    hours.rules.rules,
  );
  const over = people.flatMap(({ person, limits }) =>
    limits.length > 0 ? { label: nameAndIdOf(person), findings: limits } : [],
  );
  const found =
    over.length > 0
      ? `${counted(over.length, 'person is', 'people are')} over a configured limit, and all are listed.`
      : 'No shift was found to exceed a configured limit.';
  return html`<h2>Hours limits</h2>
<p>Checked against ${hours.rules.name}, on rostered hours only. ${found} This is not a finding on the law.</p>
${over.length > 0 ? findingsList(over, local) : ''}${rules}${caveat ? html`<p class="notes">* ${caveat}</p>` : ''}`;
}

function peopleSection({ crew, calendar, method, local, words }: Context): Html {
  const listed = mostAffected(crew.people, MOST_PEOPLE_LISTED);
  const columns: Column<PersonDigest>[] = [
    ['Operator', ({ person }) => printable(nameAndIdOf(person))],
    [`Hours ${words.during}`, ({ totals }) => whole(totals.dutyHours), 'number'],
    ['Hours at high or worse', ({ totals }) => fixed(totals.hoursHigh), 'number'],
    [`High ${words.shift}s`, ({ totals }) => `${totals.shiftsHigh} of ${totals.shifts}`, 'number'],
    ['Peak KSS', ({ totals }) => fixed(totals.peakKss), 'number'],
    ['Over a limit', ({ totals }) => whole(totals.limitsExceeded), 'number'],
  ];
  const charted = mostAffected(crew.people, MOST_CHARTS);
  const windows = calendar.evenParts(MOST_DAYS_A_CHART);
  const chartsEach = Math.min(windows.length, Math.floor(MOST_CHARTS / charted.length));
  const charts = charted.map(({ person, worstMs = 0 }) => {
    const worst = windows.findIndex(({ endMs }) => endMs >= worstMs);
    const first = Math.max(0, worst - chartsEach + 1);
    return windows.slice(first, first + chartsEach).map((window) => personChart(person, method, window, local));
  });
  const part =
    chartsEach < windows.length
      ? ` The period is too long to draw whole, so each person is shown around their worst ${words.shift}.`
      : '';
  return html`<h2>Totals by person</h2>${listed.length < crew.people.length ? html`<p>${selectionNote(listed.length, crew.people.length)}</p>` : ''}${list(columns, listed)}
<h2>Person by person</h2><p>The lines break during sleep.${part}${selectionNote(charted.length, crew.people.length)}</p>${charts}`;
}

function notesSection({ people, method }: Context): Html {
  const { description, source } = SCHEDULE_MODELS[method.model];
  const habits = new Map<string, number>();
  for (const { profile } of people) {
    const { commuteMinutes, sleepNeedHours, chronotype, napsBeforeFirstNight } = completeProfile(profile);
    const nap = napsBeforeFirstNight === undefined ? 'the usual chance of a' : napsBeforeFirstNight ? 'a' : 'no';
    const text = `a ${commuteMinutes}-minute commute, a need for ${round(sleepNeedHours, 2)} h of sleep, the ${chronotype} chronotype and ${nap} nap before a first night`;
    habits.set(text, (habits.get(text) ?? 0) + 1);
  }
  const [usual = '', count = 0] = [...habits].sort((a, b) => b[1] - a[1])[0] ?? [];
  return html`<h2>What this assumes</h2>
<ul class="notes">
<li>The model is “${method.model}”. ${description} Source: ${source}.</li>
<li>Sleep is predicted from duty, except where a sleep log reports it. ${count === people.length ? 'Everyone has' : `Habits come from the config; ${count} of the ${people.length} people have`} ${usual}.</li>
<li>The roster is worked as written, with no overtime, call-out or second job. Time before it starts counts as days off.</li>
<li>Figures are uncertain outside the roster, in its first 48 hours, and, with no roster, where no sleep is reported. There a low figure is shown as unknown, never as normal.</li>
</ul>
<h2>What it cannot tell you</h2>
<ul class="notes">
<li>Sleep lost to illness, worry, children or a sleep disorder is unseen unless it is reported. “Normal” does not mean fit for duty.</li>
<li>People differ. The 80% interval is the spread of single self-ratings about the prediction, and comes from everyday ratings. The model has met simulated night shifts but no real ones, and the interval is untested at night.</li>
<li>Workload, breaks, light and medicines are not modelled, and the KSS shown holds morning sleepiness but not the deep grogginess just after waking.</li>
<li>Use it to compare schedules and to decide where to look. It is advisory, and is no basis for discipline.</li>
</ul>`;
}

/** A page that needs no other file. Only its list of exceeded limits grows with the people and days that it covers. */
export function forecastReport(request: ReportRequest): string {
  const { people, method, period } = request;
  const local = new LocalTime(method.timezone);
  const calendar = new Calendar(period, local);
  const words = people.some(({ roster }) => roster) ? WORDS.roster : WORDS.sleepLog;
  const context = { ...request, crew: digestCrew(people, method, period, calendar), calendar, local, words };
  const sections = [summary, crewSection, worstSection, limitsSection, peopleSection, notesSection];
  return page('Fatigue forecast', [PLANNING_STYLE, sections.map((section) => section(context))]);
}
