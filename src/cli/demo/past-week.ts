import { NEVER, Subject } from 'rxjs';
import { NOTHING_TO_DELIVER } from '../../agent.js';
import type { Config } from '../../config/schema.js';
import { formatUtc, parseTimeMs } from '../../files/time-text.js';
import { fuse } from '../../models/fusion.js';
import { levelFrom } from '../../models/levels.js';
import { scheduleReasons } from '../../models/reasons.js';
import type { SchedulePrediction } from '../../models/schedule/predict.js';
import { contains, MS_PER_MINUTE } from '../../models/time.js';
import { PersonSchedule } from '../../site/duty/person-schedule.js';
import type { SharedParts } from '../../site/parts.js';
import type { Tick } from '../../site/tick.js';
import { History } from '../../store/history.js';
import { consolePipeline } from '../../streams/pipeline.js';
import type { AgentParts } from '../replay/replay.js';
import { START_MS, TIMEZONE } from './room.js';

type Reading = Parameters<History['add']>[2][number];

const timeOf = (time: string): number => parseTimeMs(time, TIMEZONE);
const WEEK = { startMs: timeOf('2026-12-28T00:00'), endMs: START_MS };
const READING_EVERY_MS = 5 * MS_PER_MINUTE;
const NOBODY: Reading = {
  operator: null,
  level: 'unknown',
  quality: 'bad',
  kss: null,
  kssLow: null,
  kssHigh: null,
  rosterKss: null,
  scheduleKss: null,
  checkInAdjustment: 0,
  reasons: 'nobody on duty',
};

const period = (from: string, to: string) => ({ from: formatUtc(timeOf(from)), to: formatUtc(timeOf(to)) });
const SICK = period('2026-12-30T14:00', '2026-12-30T22:00');
const LATE = period('2026-12-31T18:00', '2026-12-31T22:00');

/** What the supervisor did, in order. A moment with no command only lets the desk's alarms come or go. */
const EVENTS: readonly (readonly [time: string, command?: object])[] = [
  ['2026-12-29T14:20', { action: 'mitigation', operator: 'op-17', type: 'break' }],
  ['2026-12-30T05:10', { action: 'absence', operator: 'op-21', type: 'sick', ...SICK }],
  ['2026-12-30T05:25', { action: 'cover', operator: 'op-40', at: 'desk-2', ...SICK }],
  [
    '2026-12-31T04:00',
    { action: 'mitigation', operator: 'op-22', type: 'nap', ...period('2026-12-31T03:30', '2026-12-31T04:00') },
  ],
  ['2026-12-31T17:30', { action: 'absence', operator: 'op-35', type: 'leave', ...LATE }],
  ['2026-12-31T17:30', { action: 'holdover', operator: 'op-23', ...LATE }],
  ['2026-12-31T20:00'],
  ['2026-12-31T20:04', { action: 'acknowledge' }],
  [
    '2026-12-31T20:10',
    {
      action: 'deviation',
      operator: 'op-23',
      ...LATE,
      reason: 'The relief is snowed in',
      approver: 'the operations manager',
      countermeasures: 'A second person, and a ride home',
    },
  ],
  ['2026-12-31T20:15'],
  ['2026-12-31T20:25'],
  ['2026-12-31T21:50', { action: 'mitigation', operator: 'op-23', type: 'ride-home' }],
];
const EVENTS_DESK = 'desk-3';

/** Gives a throwaway state the week before the demo's night: a supervisor's entries, an alarm, and estimates from the roster. */
export function simulatePastWeek({ parts, database }: AgentParts): void {
  playEvents(parts);
  const history = new History(database);
  database.transaction(() => {
    for (const { id } of parts.duty.config.consoles) addEstimates(parts, history, id);
    history.save();
  });
}

function playEvents({ desk, duty }: SharedParts): void {
  const own = desk(duty.config.consoles.find(({ id }) => id === EVENTS_DESK) as Config['consoles'][number]);
  const ticks$ = new Subject<Tick>();
  const links = { commands$: NEVER, encoder$: NEVER, embed: () => NEVER, deliveryCounts: () => NOTHING_TO_DELIVER };
  const running = consolePipeline({ audio$: NEVER, ticks$ }, own, links).subscribe();
  for (const [time, fields] of EVENTS) {
    const timeMs = timeOf(time);
    if (!fields) {
      ticks$.next({ timeMs });
      continue;
    }
    const command = { ...fields, time: formatUtc(timeMs), by: 'a simulated supervisor' };
    const { reply } = own.gate.submit({ console: EVENTS_DESK, via: 'page', command }, timeMs, timeMs);
    if (!reply?.accepted) throw new Error(`The demo's event at ${time} was refused: ${reply?.reason}`);
  }
  running.unsubscribe();
}

/** The whole pipeline would take half a minute over a week. This makes one prediction for each person. */
function addEstimates({ duty }: SharedParts, history: History, console: string): void {
  const shifts = duty.plan.roster.shiftsAt(console, WEEK);
  const predictions = new Map<string, SchedulePrediction>();
  for (const operator of new Set(shifts.map((shift) => shift.operator))) {
    const outlook = new PersonSchedule(operator, duty).outlook(WEEK.endMs, { atWork: false });
    predictions.set(operator, outlook.predictWith([], WEEK.startMs));
  }
  let reading = NOBODY;
  const readingAt = (timeMs: number): Reading => {
    const operator = shifts.find((shift) => contains(shift, timeMs))?.operator ?? '';
    const point = predictions.get(operator)?.at(timeMs);
    if (!point) return NOBODY;
    const fused = fuse({
      rosterKss: point.kss,
      rosterLapsesKss: point.lapsesKss,
      workedLapsesKss: point.lapsesKss,
      workedKss: point.kss,
      kssSd: point.kssSd,
      voiceAdjustment: 0,
      learnedAdjustment: 0,
      checkInAdjustment: 0,
    });
    const held = reading.operator === operator ? reading.level : undefined;
    const level = levelFrom(
      { ...fused, floor: undefined, hoursUnrested: point.hoursUnrested },
      duty.config.levels,
      held,
    );
    return {
      ...fused,
      operator,
      level,
      quality: 'good',
      reasons: ['simulated history', ...scheduleReasons(point)].join('; '),
    };
  };
  for (let timeMs = WEEK.startMs; timeMs <= WEEK.endMs; timeMs += MS_PER_MINUTE) {
    if (timeMs % READING_EVERY_MS === 0 && timeMs < WEEK.endMs) reading = readingAt(timeMs);
    history.add(console, timeMs, [reading]);
  }
}
