import type { JSX } from 'preact';
import type { Cover, CoverCandidate } from '../../../messages/queries/answers.js';
import { MS_PER_HOUR } from '../../../models/time.js';
import { minutesText } from './clock.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { type Column, capitalised, Gaps, kssText, LevelMark, OperatorLink, Table } from './marks.js';
import { usePeriod } from './period.js';
import { alarmsOf } from './triage.js';

const hoursText = (hours: number | null): string => {
  if (hours === null) return '–';
  return hours >= 72 ? `${Math.floor(hours / 24)} days` : minutesText(Math.round(hours * 60));
};

const COLUMNS: Column<CoverCandidate & { hasAlarm: boolean }>[] = [
  { title: 'Rank', numeric: true, cell: ({ rank }) => rank },
  { title: 'Operator', cell: ({ operator }) => <OperatorLink operator={operator} /> },
  { title: 'Peak', numeric: true, cell: ({ shift }) => <b>{kssText(shift.peakKss)}</b> },
  { title: 'Level', cell: ({ shift }) => <LevelMark level={shift.level} /> },
  { title: 'At high', numeric: true, cell: ({ shift }) => hoursText(shift.hoursHigh || null) },
  { title: 'Rest before', numeric: true, cell: ({ restBeforeHours }) => hoursText(restBeforeHours) },
  { title: 'Rest after', numeric: true, cell: ({ restAfterHours }) => hoursText(restAfterHours) },
  {
    title: 'Own next shifts',
    numeric: true,
    cell: ({ nextRiseKss, nextDaysKnown }) => `+${kssText(nextRiseKss)}${nextDaysKnown ? '' : ' or more'}`,
  },
  {
    title: 'Against',
    cell: ({ limits, shortRest, shift, hasAlarm }) => (
      <>
        {hasAlarm && (
          <p>
            <b>An alarm stands for this person.</b>
          </p>
        )}
        {limits.map(({ ruleId, atMs, message }) => (
          <p key={`${ruleId} ${atMs}`}>
            <b>Hours limit.</b> {message}
          </p>
        ))}
        {shortRest && <b>Under 8 h of rest. </b>}
        <span class="muted">{capitalised(shift.reasons.join('; '))}</span>
      </>
    ),
  },
];

export function CoverRanking({ room }: { room: LiveRoom }): JSX.Element {
  const { clock } = useBoard();
  const { form, fetched } = usePeriod<Cover>({
    path: '/api/cover',
    startMs: Math.ceil(room.nowMs / MS_PER_HOUR) * MS_PER_HOUR,
    hours: 8,
    longestHours: 48,
    button: 'Rank',
  });
  const { data, period, askedAtMs = 0 } = fetched.result ?? {};
  const alarmed = new Set(
    alarmsOf(room.tiles).flatMap(({ severity, operator }) => (severity === 'alarm' ? operator : [])),
  );
  const ranked = data?.ranked.map((candidate) => ({ ...candidate, hasAlarm: alarmed.has(candidate.operator) })) ?? [];
  const reasons = [...new Set(data?.unranked.map(({ reason }) => reason))];
  return (
    <main class="sheet">
      <div class="heading">
        <h2>Who could cover an open shift</h2>
        {form}
      </div>
      <Gaps fetched={fetched} />
      {data && period && (
        <section class="panel" aria-label="Ranking">
          <h2>
            {clock.span(period)} <span class="muted">as ranked on {clock.dayAndTime(askedAtMs)}</span>
          </h2>
          {data.ranked.length > 0 && !data.limitsChecked && (
            <p class="problem">Hours limits were not checked: an agent has no hours rules in its config.</p>
          )}
          <Table columns={COLUMNS} rows={ranked} empty="Nobody could be ranked." />
          {reasons.map((reason) => (
            <p key={reason}>
              <b>{reason === 'already on duty' ? 'On duty for some of that time' : capitalised(reason)}:</b>{' '}
              {data.unranked
                .flatMap((person) => (person.reason === reason ? room.directory.person(person.operator).name : []))
                .join(', ')}
            </p>
          ))}
          <p class="muted">
            Those within the hours limits and with enough rest come first, then the lowest peak with its cost to their
            own next shifts. It rests on the roster, observed duty and the sleep log, and knows nothing of check-ins,
            leave, skills or willingness.
          </p>
        </section>
      )}
    </main>
  );
}
