import { setImmediate } from 'node:timers/promises';
import type { ConsoleMessage } from '../../messages/console.js';
import type { FaultList } from '../../messages/faults.js';
import { Latest } from '../../messages/latest.js';
import {
  type Answers,
  CURRENT_KINDS,
  type Current,
  type DutyBand,
  type Timeline,
} from '../../messages/queries/answers.js';
import { mergeDuties, unknownTimeline } from '../../messages/queries/merge.js';
import type { Query } from '../../messages/queries/requests.js';
import { byStart, cutTo } from '../../models/bands.js';
import { clamp } from '../../models/clamp.js';
import { staysIn } from '../../models/level-time.js';
import { type Interval, MS_PER_HOUR } from '../../models/time.js';
import { episodesIn } from '../../store/alarm-log.js';
import { History } from '../../store/history.js';
import { buildForecast } from '../console/forecast.js';
import { FORECAST_MS } from '../duty/person-schedule.js';
import { HISTORY_MS } from '../duty/roster-history.js';
import { shiftsOf } from '../duty/site-roster.js';
import { learningHindrance } from '../learning/hindrance.js';
import type { SiteLearning } from '../learning/site-learning.js';
import type { People } from '../people/people.js';
import type { Assessment } from '../people/person.js';
import { Summaries } from '../summaries/summaries.js';
import { coverFor } from './cover.js';
import { keptAbout } from './kept.js';
import { type ReportParts, reportOn, withFinalFigures } from './report.js';
import { staffingIn } from './staffing.js';

const TREND_MS = 3 * MS_PER_HOUR;

export interface AnswerParts extends ReportParts {
  readonly people: People;
  readonly faults: FaultList;
  readonly learning: Pick<SiteLearning, 'statuses'>;
}

/** What one agent knows, as answers. Long ones pause between consoles or people, so that the estimates stay on time. */
export class Answerer {
  readonly history: History;
  private readonly latest = new Latest();
  private readonly consoles: readonly string[];

  constructor(
    private readonly parts: AnswerParts,
    private readonly now: () => number,
  ) {
    this.history = new History(parts.database);
    this.consoles = parts.config.consoles.map(({ id }) => id);
  }

  note(message: ConsoleMessage): void {
    this.latest.note(message);
    const { kind, payload } = message;
    // The estimate of a shared console is for one person, and its crew message follows with them all.
    if (kind === 'estimate' ? payload.people <= 1 : kind === 'crew' && payload.people.length > 1) {
      this.history.add(payload.console, Date.parse(payload.time), this.latest.peopleAt(payload.console));
    }
  }

  async answer(query: Query): Promise<Answers[Query['query']]> {
    if (query.query === 'current') return this.current();
    if (query.query === 'learning') {
      const { learning, config } = this.parts;
      const about = { agent: config.agentId, hindrance: learningHindrance(this.parts) };
      return { standings: learning.statuses().map((status) => ({ ...about, ...status })) };
    }
    if (query.query === 'kept') return keptAbout(this.parts, query.operator);
    if (query.query === 'cover') {
      const present = new Set(this.consoles.flatMap((id) => this.latest.peopleAt(id).map(({ operator }) => operator)));
      return coverFor(this.parts, query, this.now(), (id) => present.has(id));
    }
    const range = { startMs: query.startMs, endMs: query.endMs };
    if (query.query === 'staffing') return staffingIn(this.parts, range);
    if (query.query === 'report') return reportOn(this.parts, this.history, range, this.now());
    return this.timeline(this.parts.plan.spelling(query.operator), range);
  }

  private async current(): Promise<Current> {
    const consoles = [];
    for (const console of this.consoles) {
      await setImmediate();
      const messages = CURRENT_KINDS.flatMap((kind) => {
        const held = this.latest.get(console, kind);
        return held ? { kind, ...held } : [];
      });
      const operator = this.latest.get(console, 'estimate')?.payload.operator;
      const range = { startMs: this.now() - TREND_MS, endMs: this.now() };
      const points = operator ? this.history.of('operator', operator, range) : [];
      const trend = points.flatMap(({ peakMs, kss }) => (kss === null ? [] : { timeMs: peakMs, kss }));
      consoles.push({ console, messages, trend });
    }
    return { consoles };
  }

  private staysOf(operator: string, points: Timeline['points'], range: Interval): Timeline['shifts'] {
    const stays = [...new Set(points.map(({ console }) => console))].flatMap((console) => {
      const own = points.filter((point) => point.console === console);
      const heard = this.history.spellsAt(console, range);
      return staysIn(own, heard).map((stay) => ({ ...stay, operator, console }));
    });
    return stays.sort(byStart);
  }

  private async timeline(operator: string, range: Interval): Promise<Timeline> {
    const { parts } = this;
    const points = this.history.of('operator', operator, range);
    const alarms = await episodesIn(parts.database, range, operator);
    const worked = await new Summaries(parts, this.history).duties(range, this.now(), operator);
    const last = points.at(-1);
    const past = {
      points,
      reasons: last ? this.history.reasonsOf(last) : null,
      shifts: this.staysOf(operator, points, range),
      alarms: withFinalFigures(alarms, worked),
    };
    const unknown = { ...unknownTimeline(operator, this.now()), ...past, known: points.length > 0 };
    if (!parts.plan.knows(operator) || parts.faults.has('clock')) return unknown;

    const { console, assessment } = this.assess(operator);
    const { timeMs, outlook } = assessment;
    const forecast = buildForecast(parts, console ?? '', timeMs, assessment);
    const fromMs = clamp(range.startMs, timeMs - HISTORY_MS, timeMs);
    // These are the roster's and the sleep log's. Sleep reported in a check-in is the operator's own business.
    const { sleeps } = outlook.predictWith([], fromMs);
    const as = (kind: DutyBand['kind'], spans: readonly Interval[]): DutyBand[] =>
      spans.map(({ startMs, endMs }) => ({ startMs, endMs, kind }));
    const duties = mergeDuties([
      ...as('rostered', shiftsOf(parts, operator, range)),
      ...as('observed', outlook.evidencedDuties),
      ...as('assumed', outlook.duties),
    ]);
    return {
      ...unknown,
      known: true,
      nowMs: timeMs,
      console: console ?? null,
      duties: cutTo(duties, range),
      sleeps: cutTo(sleeps, { startMs: range.startMs, endMs: Math.min(range.endMs, timeMs + FORECAST_MS) }),
      forecast: forecast.points.map(({ time, ...point }) => ({ ...point, timeMs: Date.parse(time) })),
      forecastQuality: forecast.quality,
      hoursLimits: forecast.hoursLimits?.map(({ time, ...limit }) => ({ ...limit, timeMs: Date.parse(time) })) ?? null,
      hoursRulesShortOfHistory: [...forecast.hoursRulesShortOfHistory],
    };
  }

  private consoleOf(operator: string): string | undefined {
    return this.consoles.find((id) => this.latest.peopleAt(id).some((person) => person.operator === operator));
  }

  /** Someone at work is assessed as of their console's last estimate, so that the two agree. */
  private assess(operator: string): { console: string | undefined; assessment: Assessment } {
    const console = this.consoleOf(operator);
    const time = console && this.latest.get(console, 'estimate')?.payload.time;
    return {
      console,
      assessment: this.parts.people.get(operator).assess(time ? Date.parse(time) : this.now(), console),
    };
  }
}
