import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { minutesText } from '../../../files/text.js';
import type { Cover, CoverCandidate } from '../../../messages/queries/answers.js';
import { round } from '../../../models/rounding.js';
import { MS_PER_HOUR } from '../../../models/time.js';
import type { ForPeriod } from '../../board/view.js';
import { EntryButton, useEntriesVersion } from './entries.js';
import { exact, periodValues } from './entry-forms.js';
import { EntryButtons, EntryList } from './entry-list.js';
import { linkTo, useFetched, useRoute } from './hooks.js';
import { type LiveRoom, liveAgents, useBoard } from './live-room.js';
import { type Column, capitalised, Gaps, kssText, LevelMark, OperatorLink, Table } from './marks.js';
import { OpenShifts } from './open-shifts.js';
import { TimeInput } from './time-input.js';
import { alarmsOf } from './triage.js';

const USUAL_HOURS = 8;
const LEAST_HOURS = 0.25;

const hoursText = (hours: number | null): string => {
  if (hours === null) return '–';
  return hours >= 72 ? `${Math.floor(hours / 24)} days` : minutesText(Math.round(hours * 60));
};

const When = ({ timeMs }: { timeMs: number }): JSX.Element => <time>{useBoard().clock.dayAndTime(timeMs)}</time>;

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
            <b>
              Hours limit, <When timeMs={atMs} />.
            </b>{' '}
            {message}
          </p>
        ))}
        {shortRest && <b>Under 8 h of rest. </b>}
        <span class="muted">{capitalised(shift.reasons.join('; '))}</span>
      </>
    ),
  },
];

/** The shift that is ranked. It is kept in the address, so that Back from a candidate returns to it. */
function useShift(nowMs: number): { readonly start: string; readonly hours: string; readonly at: string } {
  const route = useRoute();
  const shift = useMemo(() => {
    const asked = route.get('start') ?? exact(Math.ceil(nowMs / MS_PER_HOUR) * MS_PER_HOUR);
    const start = asked === 'now' ? exact(nowMs) : asked;
    const hoursToEnd = round((Date.parse(route.get('end') ?? '') - Date.parse(start)) / MS_PER_HOUR, 2);
    const hours = route.get('hours') ?? `${Number.isNaN(hoursToEnd) ? USUAL_HOURS : Math.max(LEAST_HOURS, hoursToEnd)}`;
    return { start, hours, at: route.get('at') ?? '' };
  }, [`${route}`]);
  useLayoutEffect(() => {
    if (route.get('view') === 'cover') history.replaceState(null, '', linkTo({ view: 'cover', ...shift }));
  }, [shift]);
  return shift;
}

function ShiftForm({
  shift,
  room,
  onRank,
}: {
  shift: ReturnType<typeof useShift>;
  room: LiveRoom;
  onRank: () => void;
}): JSX.Element {
  const [typed, setTyped] = useState(shift);
  useLayoutEffect(() => setTyped(shift), [shift.start, shift.hours, shift.at]);
  const field = (name: keyof typeof shift) => ({
    value: typed[name],
    onInput: (event: { currentTarget: { value: string } }) => setTyped({ ...typed, [name]: event.currentTarget.value }),
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    location.hash = linkTo({ view: 'cover', ...typed });
    onRank();
  };
  return (
    <form class="period" onSubmit={submit}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: TimeInput gives one */}
      <label>
        Start <TimeInput name="start" required value={typed.start} onTime={(start) => setTyped({ ...typed, start })} />
      </label>
      <label>
        Hours <input type="number" required min={LEAST_HOURS} max={48} step="any" {...field('hours')} />
      </label>
      <select aria-label="Console" {...field('at')}>
        <option value="">Any console</option>
        {[...new Set([...room.tiles.map(({ console }) => console), ...(shift.at ? [shift.at] : [])])].map((id) => (
          <option key={id} value={id}>
            {room.directory.console(id).name}
          </option>
        ))}
      </select>
      <button type="submit" class="primary">
        Rank
      </button>
    </form>
  );
}

export function CoverRanking({ room }: { room: LiveRoom }): JSX.Element {
  const { clock, isReadOnly } = useBoard();
  const shift = useShift(room.nowMs);
  const [attempt, setAttempt] = useState(0);
  const search = new URLSearchParams({ start: shift.start, hours: shift.hours, console: shift.at });
  const fetched = useFetched<ForPeriod<Cover>>(
    `/api/cover?${search}`,
    `${attempt} ${useEntriesVersion()} ${liveAgents(room)}`,
  );
  const { data, period, askedAtMs = 0 } = fetched.result ?? {};
  const alarmed = new Set(
    alarmsOf(room.tiles).flatMap(({ severity, operator }) => (severity === 'alarm' ? operator : [])),
  );
  const ranked = data?.ranked.map((candidate) => ({ ...candidate, hasAlarm: alarmed.has(candidate.operator) })) ?? [];
  const reasons = [...new Set(data?.unranked.map(({ reason }) => reason))];
  const assign: Column<CoverCandidate> = {
    title: 'Cover',
    cell: ({ operator }) => (
      <EntryButton
        action="cover"
        values={{ operator, ...(period && periodValues(period)), ...(room.tiles[1] && { at: shift.at }) }}
        label={`Assign ${room.directory.person(operator).name}`}
      >
        Assign
      </EntryButton>
    ),
  };
  return (
    <main class="sheet">
      <div class="heading">
        <h2>Cover</h2>
        <EntryButtons />
      </div>
      <OpenShifts room={room} />
      <div class="heading">
        <h2>Who could cover</h2>
        <ShiftForm shift={shift} room={room} onRank={() => setAttempt(attempt + 1)} />
      </div>
      <Gaps fetched={fetched} />
      {data && period && (
        <section class="panel" aria-label="Ranking">
          <h2>
            {clock.span(period)}
            {shift.at && `, ${room.directory.console(shift.at).name}`}{' '}
            <span class="muted">as ranked on {clock.dayAndTime(askedAtMs)}</span>
          </h2>
          {data.ranked.length > 0 && !data.limitsChecked && (
            <p class="problem">Hours limits were not checked: an agent has no hours rules in its config.</p>
          )}
          <Table
            columns={isReadOnly ? COLUMNS : [...COLUMNS, assign]}
            rows={ranked}
            keyOf={({ operator }) => operator}
            empty="Nobody could be ranked."
          />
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
            own next shifts. It rests on the roster, what supervisors have recorded, observed duty and the sleep log. It
            knows nothing of check-ins or willingness, and checks qualifications only for a chosen console.
          </p>
        </section>
      )}
      <EntryList />
    </main>
  );
}
