import type { JSX } from 'preact';
import type { SiteStaffing } from '../../../messages/queries/staffing.js';
import { byStart, without } from '../../../models/bands.js';
import { type Interval, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from '../../../models/time.js';
import { type ForPeriod, STAFFING_DAYS_AHEAD } from '../../board/view.js';
import { useEntriesVersion } from './entries.js';
import { exact } from './entry-forms.js';
import { type Fetched, linkTo, useFetched } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { ConsoleName, Gaps, Table } from './marks.js';

const REFRESH_MS = MS_PER_MINUTE;
/** A longer gap is several shifts, so only its start is ranked. */
const LONGEST_SHIFT_MS = 16 * MS_PER_HOUR;
const FIRST_PART_HOURS = 12;
const MOST_ROWS = 100;
const MOST_IN_OVERVIEW = 3;

interface Gap extends Interval {
  readonly console: string | null;
  readonly state: string;
}

/** Open shifts, and whatever other time has nobody at a console, soonest first. */
function gapsIn({ consoles, openShifts }: SiteStaffing): Gap[] {
  const openAt = (console: string) => openShifts.filter((shift) => (shift.console ?? console) === console);
  const isEmpty = (shift: SiteStaffing['openShifts'][number]): boolean =>
    consoles.some(
      ({ console, unstaffed }) =>
        (shift.console ?? console) === console &&
        unstaffed.some(({ startMs, endMs }) => startMs < shift.endMs && endMs > shift.startMs),
    );
  return [
    ...openShifts.map((shift) => ({ ...shift, state: isEmpty(shift) ? 'Open shift, unstaffed' : 'Open shift' })),
    ...consoles.flatMap(({ console, unstaffed }) =>
      without(unstaffed, openAt(console)).map((span) => ({ ...span, console, state: 'Unstaffed' })),
    ),
  ].sort(byStart);
}

function useStaffing({ nowMs, tiles }: LiveRoom): Fetched<ForPeriod<SiteStaffing>> {
  const heard = tiles.filter(({ staleness }) => !staleness).length;
  return useFetched('/api/staffing', `${useEntriesVersion()} ${Math.floor(nowMs / REFRESH_MS)} ${heard}`);
}

/** A gap that has begun is ranked from the moment of the click, and its link stays the same as time passes. */
function rankingLink({ console, startMs, endMs }: Gap, nowMs: number): string {
  const isLong = endMs - Math.max(startMs, nowMs) > LONGEST_SHIFT_MS;
  const length: Record<string, string> = isLong ? { hours: `${FIRST_PART_HOURS}` } : { end: exact(endMs) };
  return linkTo({ view: 'cover', start: startMs > nowMs ? exact(startMs) : 'now', ...length, at: console ?? '' });
}

export function OpenShifts({ room }: { room: LiveRoom }): JSX.Element {
  const { clock } = useBoard();
  const fetched = useStaffing(room);
  const { data, period, complete } = fetched.result ?? {};
  const gaps = data ? gapsIn(data) : [];
  const unknown = data?.consoles.filter(({ known }) => !known || known.endMs < (period?.endMs ?? 0)) ?? [];
  const knownUntilMs = Math.min(...unknown.map(({ known }) => known?.endMs ?? room.nowMs));
  return (
    <section class="panel open-shifts" aria-label="Open shifts">
      <h2 tabIndex={-1}>
        Open shifts and unstaffed consoles{' '}
        <span class="muted">
          {gaps.length || ''} in the next {STAFFING_DAYS_AHEAD} days
        </span>
      </h2>
      <div>
        <Gaps fetched={fetched} />
        {period && (
          <Table<Gap>
            rows={gaps.slice(0, MOST_ROWS)}
            keyOf={({ console, state, endMs }) => `${console} ${state} ${endMs}`}
            empty={complete && unknown.length === 0 ? 'None.' : 'None that is known.'}
            columns={[
              { title: 'Console', cell: ({ console }) => (console === null ? '–' : <ConsoleName id={console} />) },
              { title: 'When', cell: (gap) => <time>{clock.span(gap)}</time> },
              { title: 'State', cell: ({ state }) => state },
              {
                title: 'Cover',
                cell: (gap) => (
                  <a class="button" href={rankingLink(gap, room.nowMs)}>
                    Rank cover
                  </a>
                ),
              },
            ]}
          />
        )}
        {gaps.length > MOST_ROWS && <p class="muted">and {gaps.length - MOST_ROWS} more, later</p>}
        {unknown.length > 0 && (
          <p class="muted">
            No roster speaks for{' '}
            {unknown.length === 1 ? <ConsoleName id={unknown[0]?.console ?? ''} /> : `${unknown.length} consoles`} for
            all of that time. The first is unknown from {clock.dayAndTime(knownUntilMs)}.
          </p>
        )}
      </div>
    </section>
  );
}

/** Rows for the overview's list: the gaps of the next day, each leading to its ranking. */
export function GapsToday({ room }: { room: LiveRoom }): JSX.Element {
  const { clock } = useBoard();
  const data = useStaffing(room).result?.data;
  const gaps = (data ? gapsIn(data) : []).filter(({ startMs }) => startMs < room.nowMs + MS_PER_DAY);
  return (
    <>
      {gaps.slice(0, MOST_IN_OVERVIEW).map((gap) => (
        <li key={`${gap.console} ${gap.endMs}`}>
          <a class="row" href={rankingLink(gap, room.nowMs)}>
            <span>
              <b>{gap.state}</b> {gap.console !== null && <ConsoleName id={gap.console} />}
            </span>
            <span class="figure">
              {gap.startMs <= room.nowMs ? 'now' : `from ${clock.near(gap.startMs, room.nowMs)}`}
            </span>
          </a>
        </li>
      ))}
      {gaps.length > MOST_IN_OVERVIEW && (
        <li>
          <a class="muted" href={linkTo({ view: 'cover' })}>
            and {gaps.length - MOST_IN_OVERVIEW} more open or unstaffed within 24 h
          </a>
        </li>
      )}
    </>
  );
}
