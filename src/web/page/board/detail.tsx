import type { JSX } from 'preact';
import type { Timeline } from '../../../messages/queries/answers.js';
import type { ShiftSummary } from '../../../messages/queries/report.js';
import { MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../../models/time.js';
import type { Merged } from '../../../mqtt/queries/query-client.js';
import type { Estimate, Person, Tile } from '../../board/view.js';
import { AlarmList } from './alarms.js';
import { Chart } from './chart.js';
import { useEntriesVersion } from './entries.js';
import { EntryButtons, EntryList } from './entry-list.js';
import { ageOf } from './grid.js';
import { linkTo, useChoice, useFetched } from './hooks.js';
import { type LiveRoom, liveAgents, useBoard } from './live-room.js';
import { ConsoleName, capitalised, Gaps, kssText, LevelMark, OperatorLink, Table } from './marks.js';
import { Retire } from './retire.js';
import { episodeColumns, summaryColumns } from './summary-columns.js';
import { outlookText, remarksOn } from './tile.js';
import { alarmsOf, peopleAt, staleText } from './triage.js';

const REFRESH_MS = 5 * MS_PER_MINUTE;
const DAYS_BACK = ['1', '3', '14'] as const;
const UNKNOWN = 'Not known: an agent that gave no answer may have some.';
const LIMIT_TEXTS = {
  exceeded: 'Exceeded since',
  planned: 'The roster passes it',
  'if-staying': 'If staying on, from',
};
const VOICE_TEXTS: Readonly<Record<string, string>> = {
  off: 'not analysed',
  'no-data': 'no audio',
  insufficient: 'too little speech',
  learning: 'learning this voice',
  scoring: 'signs in speech',
  'path-changed': 'audio setup changed',
  failed: 'encoder failed',
};

/** One console and whoever is at it, or one person wherever they are. */
export function Detail({ room, route }: { room: LiveRoom; route: URLSearchParams }): JSX.Element {
  const named = route.get('operator');
  const places = room.tiles.filter((tile) =>
    named === null ? tile.console === route.get('console') : peopleAt(tile).some(({ operator }) => operator === named),
  );
  const tile = places.find(({ staleness }) => !staleness) ?? places[0];
  const operator = named ?? tile?.estimate?.operator ?? null;
  const details = operator === null ? undefined : room.directory.person(operator);
  const person = tile && peopleAt(tile).find((present) => present.operator === operator);
  const stale = tile && staleText(tile, room.lostSinceMs !== null);
  const alarms = alarmsOf(room.tiles).filter(
    (alarm) => alarm.console === tile?.console || (operator !== null && alarm.operator === operator),
  );
  const others = tile ? peopleAt(tile).filter((present) => present.operator !== operator) : [];
  return (
    <main class="sheet detail">
      <div class="heading">
        <a class="button" href={linkTo({})}>
          ← Overview
        </a>
        <h2>{details?.name ?? room.directory.console(route.get('console') ?? '').name}</h2>
        <span class="muted">
          {details && details.name !== operator && `${operator} · `}
          {details?.crew && `crew ${details.crew} · `}
          {operator === null
            ? ''
            : tile
              ? `${stale ? 'last heard ' : ''}at ${room.directory.console(tile.console).name}`
              : 'not at a console'}
          {operator === null && !tile && 'There is no such console.'}
          {tile?.agent && ` · agent ${tile.agent}`}
          {tile?.estimate && ` · data ${ageOf(tile, room)} old`}
          {others.map((other) => [' · with ', <OperatorLink key={other.operator} operator={other.operator} />])}
          {tile?.next && [' · next: ', <OperatorLink key="next" operator={tile.next.operator} />]}
        </span>
        {operator !== null && <EntryButtons operator={operator} />}
      </div>
      {stale && (
        <div class="problem stale-notice">
          <p>
            <strong>Stale: {stale.toLowerCase()}.</strong> What follows was last heard, and may no longer be true.
          </p>
          <Retire key={tile.console} tile={tile} room={room} />
        </div>
      )}
      {tile?.faults && <p class="problem">{tile.faults}</p>}
      {tile && person && (
        <div class={`pair ${stale ? 'outdated' : ''}`}>
          <Now tile={tile} person={person} isStale={stale !== undefined} />
          {person.kss !== null && <Contributions person={person} />}
        </div>
      )}
      {alarms.length > 0 && <AlarmList title="Alarms and notices" alarms={alarms} />}
      {operator !== null && (
        <Past
          operator={operator}
          version={`${Math.floor(room.nowMs / REFRESH_MS)} ${person?.kss} ${liveAgents(room)}`}
        />
      )}
    </main>
  );
}

function Now({ tile, person, isStale }: { tile: Tile; person: Person; isStale: boolean }): JSX.Element {
  const { clock } = useBoard();
  return (
    <section class="panel current" aria-label="Estimate">
      <div class="reading">
        <span class="kss">{kssText(person.kss)}</span>
        {person.kss !== null && (
          <span class="muted">
            80% interval
            <br />
            {kssText(person.kssLow)} to {kssText(person.kssHigh)}
          </span>
        )}
        <LevelMark level={person.level} />
      </div>
      {!isStale && person === tile.estimate && person.kss !== null && <b>{outlookText(tile, clock)}</b>}
      <p>{[...remarksOn(tile), capitalised(person.reasons)].join('. ')}</p>
    </section>
  );
}

/** The steps from the roster to the estimate. Of check-ins it has only their sum, never an answer. */
function Contributions({ person }: { person: Person & Partial<Estimate> }): JSX.Element {
  const { rosterKss, checkInAdjustment, sleepBasis, voiceState } = person;
  const kss = person.kss ?? 1;
  const scheduleKss = person.scheduleKss ?? kss;
  const unvoicedKss = scheduleKss + (checkInAdjustment ?? 0);
  const steps = [
    ...(rosterKss === null ? [] : [{ name: 'Schedule: roster', from: 1, to: rosterKss, hint: '' }]),
    {
      name: rosterKss === null ? 'Schedule: no roster' : 'Schedule: duty and sleep',
      from: rosterKss ?? 1,
      to: scheduleKss,
      hint: sleepBasis ? `sleep ${sleepBasis}` : '',
    },
    { name: 'Check-ins', from: scheduleKss, to: unvoicedKss, hint: 'answers are private' },
    {
      name: 'Voice',
      from: unvoicedKss,
      to: kss,
      hint: person.learnedAdjustment ? 'model learned here' : VOICE_TEXTS[voiceState ?? ''],
    },
  ];
  return (
    <section class="panel" aria-label="Contributions">
      <table class="steps">
        <tbody>
          {steps.map(({ name, from, to, hint }, index) => (
            <tr key={name}>
              <th>
                {name === 'Voice' ? <a href={linkTo({ view: 'voice' })}>{name}</a> : name}{' '}
                <span class="muted">{hint}</span>
              </th>
              <td class="numeric">
                {index === 0 ? kssText(to) : `${to < from - 0.05 ? '−' : '+'}${kssText(Math.abs(to - from))}`}
              </td>
              <td class="bar">
                <i
                  style={{ marginLeft: `${(Math.min(from, to) - 1) * 12.5}%`, width: `${Math.abs(to - from) * 12.5}%` }}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Past({ operator, version }: { operator: string; version: string }): JSX.Element {
  const { clock } = useBoard();
  const [days, choose] = useChoice('days', DAYS_BACK);
  const fetched = useFetched<Merged<Timeline>>(
    `/api/timeline?${new URLSearchParams({ operator })}`,
    `${version} ${useEntriesVersion()}`,
  );
  const timeline = fetched.result?.data;
  if (!timeline?.known) {
    return fetched.result?.complete ? <p class="problem">No agent knows this person.</p> : <Gaps fetched={fetched} />;
  }
  const isWhole = fetched.result?.complete;
  const hourMs = timeline.nowMs - (timeline.nowMs % MS_PER_HOUR);
  const alarmsDuring = ({ startMs, endMs }: ShiftSummary): number =>
    timeline.alarms.filter(
      ({ severity, raisedMs, endedMs }) => severity === 'alarm' && raisedMs <= endMs && (endedMs ?? Infinity) > startMs,
    ).length;
  return (
    <>
      <Gaps fetched={fetched} />
      <section class="panel">
        <div class="heading">
          <h2>Estimate, duty and sleep</h2>
          <select class="last" aria-label="Period" value={days} onChange={(event) => choose(event.currentTarget.value)}>
            {DAYS_BACK.map((choice) => (
              <option key={choice} value={choice}>
                {choice === '1' ? 'Last 24 h' : `Last ${choice} days`} and the next 24 h
              </option>
            ))}
          </select>
        </div>
        <Chart
          timeline={timeline}
          range={{ startMs: hourMs - Number(days) * MS_PER_DAY, endMs: hourMs + MS_PER_DAY }}
        />
      </section>
      <EntryList operator={operator} />
      <section class="panel" aria-label="Hours limits">
        <h2>Hours limits</h2>
        <Table
          rows={timeline.hoursLimits ?? []}
          empty={
            !isWhole
              ? UNKNOWN
              : timeline.hoursLimits
                ? 'None is passed in the next 24 h.'
                : 'Not checked: there are no hours rules, or no roster to count from.'
          }
          columns={[
            { title: 'When', cell: ({ status, timeMs }) => `${LIMIT_TEXTS[status]} ${clock.dayAndTime(timeMs)}` },
            {
              title: 'Limit',
              cell: ({ message, deviation }) => `${message}${deviation ? ' A deviation is recorded.' : ''}`,
            },
          ]}
        />
        {timeline.hoursRulesShortOfHistory.length > 0 && (
          <p class="muted">The roster is too short to check in full: {timeline.hoursRulesShortOfHistory.join(', ')}.</p>
        )}
      </section>
      <section class="panel" aria-label="Shifts">
        <h2>Shifts in the last 28 days</h2>
        <Table<ShiftSummary>
          rows={timeline.shifts.toReversed()}
          empty={isWhole ? 'None is recorded.' : UNKNOWN}
          columns={[
            { title: 'Shift', cell: (shift) => <time>{clock.span(shift)}</time> },
            { title: 'Console', cell: ({ console }) => <ConsoleName id={console} /> },
            ...summaryColumns(clock),
            { title: 'Alarms', numeric: true, cell: (shift) => alarmsDuring(shift) || (isWhole ? '–' : '?') },
          ]}
        />
      </section>
      {timeline.alarms.length > 0 && (
        <section class="panel">
          <h2>Alarms and notices in the last 28 days</h2>
          <Table rows={timeline.alarms.toReversed()} columns={episodeColumns(clock)} empty="" />
        </section>
      )}
    </>
  );
}
