import { distinctUntilChanged, filter, map, mergeMap, type OperatorFunction, pipe, skipWhile } from 'rxjs';
import { type ConsoleMessage, type DeliveryCounts, header } from '../../messages/console.js';
import type { Alarmed } from '../../site/alarms/console-alarms.js';
import type { ConsoleState } from '../../site/console/console-state.js';
import { buildCrew, buildEstimate } from '../../site/console/estimate.js';
import { FORECAST_EVERY_MS } from '../../site/console/forecast.js';
import type { Situation } from '../../site/console/moment.js';
import { periodOf, whenChanged } from './cadence.js';
import { contain } from './contain.js';
import type { Cue } from './cues.js';
import { fanOut } from './fan-out.js';

/** What check-ins and the voice add moves the whole forecast. Steps keep it from following every wobble. */
const FORECAST_STEP_KSS = 0.3;

type Report<From> = OperatorFunction<From, ConsoleMessage>;

/** Runs each report on every value, in the order given. One that fails does not stop the others. */
export const publishEach = <From>(state: ConsoleState, ...reports: Report<From>[]): Report<From> =>
  fanOut(...reports.map((report) => pipe(report, contain(state))));

export const estimates = (): Report<Alarmed & { heartbeat: number }> =>
  map((alarmed) => ({ kind: 'estimate', payload: buildEstimate(alarmed, alarmed.heartbeat, alarmed.tags) }));

const alarmMessages = ({
  console,
  timeMs,
  events,
  open,
}: Pick<Alarmed, 'console' | 'timeMs' | 'events' | 'open'>): ConsoleMessage[] => [
  ...events.map((payload) => ({ kind: 'alarm', payload }) as const),
  { kind: 'alarms', payload: { ...header(console, timeMs), alarms: open } },
];

/** Each change of an alarm, then the list. With no change, the list goes out every 20 s. */
export const alarmChanges = (): Report<Alarmed> =>
  pipe(
    distinctUntilChanged(
      (last, next) =>
        next.events.length === 0 &&
        periodOf(last.timeMs) === periodOf(next.timeMs) &&
        next.open.every(({ message }, index) => message === last.open[index]?.message),
    ),
    mergeMap(alarmMessages),
  );

const isCommand = (cue: Cue): cue is Extract<Cue, { kind: 'command' }> => cue.kind === 'command';

export const commandedAlarmChanges = (console: string): Report<Cue> =>
  pipe(
    filter(isCommand),
    mergeMap((cue) => (cue.events.length > 0 ? alarmMessages({ ...cue, console }) : [])),
  );

const isAlone = ({ people }: Situation): boolean => people.length <= 1;

/** While the console is shared, and once more when it no longer is. */
export const crews = (): Report<Situation> =>
  pipe(
    skipWhile(isAlone),
    distinctUntilChanged((last, next) => isAlone(last) && isAlone(next)),
    map((situation) => ({ kind: 'crew', payload: buildCrew(situation) })),
  );

/** Every 5 minutes, and when it would differ. */
export const forecasts = (state: ConsoleState): Report<Situation> =>
  pipe(
    whenChanged(({ timeMs, planBasis, people: [first] }: Situation) => [
      periodOf(timeMs, FORECAST_EVERY_MS),
      first?.person.id,
      first && Math.round((first.assessment.kss - first.assessment.scheduleKss) / FORECAST_STEP_KSS),
      first?.assessment.floor,
      Boolean(first?.doubts.length),
      ...planBasis,
    ]),
    map((situation) => ({ kind: 'forecast', payload: state.forecast(situation) })),
  );

/** Every 20 s, and at once when a fault begins or ends. */
export const health = (state: ConsoleState, deliveryCounts: () => DeliveryCounts): Report<Cue> =>
  pipe(
    map(({ kind }: Cue) => (kind === 'tick' || kind === 'fault' ? state.tick?.timeMs : undefined)),
    filter((timeMs) => timeMs !== undefined),
    whenChanged((timeMs) => [periodOf(timeMs), ...state.healthBasis()]),
    map((timeMs) => ({ kind: 'health', payload: { ...state.health(timeMs), ...deliveryCounts() } })),
  );

export const replies = (): Report<Cue> =>
  pipe(
    filter(isCommand),
    mergeMap(({ reply }) => (reply ? [{ kind: 'reply', payload: reply } as const] : [])),
  );
