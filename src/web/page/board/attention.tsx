import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted, minutesText, signed } from '../../../files/text.js';
import { MS_PER_MINUTE } from '../../../models/time.js';
import { AlarmCard } from './alarms.js';
import { phone } from './grid.js';
import { linkTo } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { ConsoleName, kssText, LevelMark, PersonName, reasonsText } from './marks.js';
import { GapsToday } from './open-shifts.js';
import { aboveRoster, comingHigh, isAsRostered, type Seat, staleText, triage } from './triage.js';

/** Beyond these a list is no longer read, and its count says more. A phone has its tiles below the list. */
const MOST_ROWS = { wide: 30, phone: 2 };
const MOST_LATER = 6;
const MOST_NAMED = 4;
/** With more alarms than this, each keeps its words for the Alarms view, so that all can be seen. */
const MOST_ALARMS_IN_FULL = 2;

interface FoldedProps<Item> {
  readonly items: readonly Item[];
  readonly most: number;
  /** What the button says of the rest, where they are all of a kind. */
  readonly label?: string;
  readonly children: (item: Item) => JSX.Element;
}

/** The first items of a list, and a button that opens the rest. */
export function Folded<Item>({ items, most, label, children: show }: FoldedProps<Item>): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const rest = items.slice(most);
  return (
    <>
      {items.slice(0, most).map(show)}
      {rest.length > 0 && (
        <li class="fold">
          <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {label ?? `and ${rest.length} more`}
          </button>
        </li>
      )}
      {isOpen && rest.map(show)}
    </>
  );
}

const counts = (parts: Record<string, number>, between = ' · '): string =>
  Object.entries(parts)
    .flatMap(([name, count]) => (count > 0 ? `${count} ${name}`.replaceAll(' ', '\u00a0') : []))
    .join(between);

const byLevel = (seats: readonly Seat[], levels: readonly string[]): Record<string, number> =>
  Object.fromEntries(levels.map((level) => [level, seats.filter(({ person }) => person.level === level).length]));

interface RowProps {
  readonly route: Record<string, string>;
  readonly operator: string | null;
  readonly console: string;
  readonly figure: ComponentChildren;
  readonly isStale?: boolean;
  readonly children?: ComponentChildren;
}

const Row = ({ route, operator, console, figure, isStale, children }: RowProps): JSX.Element => (
  <li>
    <a class={`row ${isStale ? 'outdated' : ''}`} href={linkTo(route)}>
      <b>
        <PersonName id={operator} />
      </b>
      <span class="figure">{figure}</span>
      <span class="why">
        <span class="where">
          <ConsoleName id={console} />
        </span>{' '}
        {isStale && <b>Stale. </b>}
        {children}
      </span>
    </a>
  </li>
);

/** Who needs attention now, why, and who will within this shift. */
export function Attention({ room }: { room: LiveRoom }): JSX.Element {
  const { clock, levels } = useBoard();
  const isLost = room.lostSinceMs !== null;
  const { alarms, unusual, usual, unseen, highLater, notices, shelved } = triage(room.tiles, {
    isLost,
    levels,
    nowMs: room.nowMs,
  });
  const unseenCount = [...unseen.values()].flat().length;
  const now = counts({
    [alarms.length === 1 ? 'alarm' : 'alarms']: alarms.length,
    'above roster': unusual.filter(({ person }) => aboveRoster(person)).length,
    ...byLevel([...unusual, ...usual], ['severe', 'high']),
    unknown: unseenCount,
  });
  const later = counts({ 'to high': highLater.length, [notices.length === 1 ? 'notice' : 'notices']: notices.length });
  const row = ({ tile, person }: Seat, figure: ComponentChildren, why?: ComponentChildren): JSX.Element => (
    <Row
      key={`${tile.console}/${person.operator}`}
      route={person === tile.estimate ? { console: tile.console } : { operator: person.operator ?? '' }}
      operator={person.operator}
      console={tile.console}
      figure={figure}
      isStale={staleText(tile, isLost) !== undefined}
    >
      {why}
    </Row>
  );
  const nowRow = (seat: Seat): JSX.Element => {
    const { person } = seat;
    const excess = aboveRoster(person);
    return row(
      seat,
      <>
        <b>{kssText(person.kss)}</b>
        <LevelMark level={person.level} isCalm={isAsRostered(person, levels)} />
      </>,
      <>
        {excess && <b class="inverse">{signed(excess)} above roster</b>} {reasonsText(person.reasons)}
      </>,
    );
  };
  const laterRow = (seat: Seat): JSX.Element => {
    const atMs = comingHigh(seat.tile, seat.person)?.atMs ?? 0;
    const minutes = Math.round((atMs - room.nowMs) / MS_PER_MINUTE);
    return row(seat, `high at ${clock.time(atMs)}`, minutes > 0 && `in ${minutesText(minutes)}`);
  };
  const urgent = [
    ...alarms.map((alarm) => <AlarmCard key={`${alarm.console}/${alarm.alarm}`} alarm={alarm} isBrief />),
    ...[...unseen].map(([cause, tiles]) => (
      <li key={cause} class="unseen">
        <b>{cause}</b>
        <ul>
          <Folded
            items={tiles}
            most={tiles.length > MOST_NAMED ? 0 : MOST_NAMED}
            label={tiles.length > MOST_NAMED ? counted(tiles.length, 'console') : undefined}
          >
            {({ console }) => (
              <li key={console}>
                <a href={linkTo({ console })}>
                  <ConsoleName id={console} />
                </a>
              </li>
            )}
          </Folded>
        </ul>
      </li>
    )),
    ...unusual.map(nowRow),
  ];
  return (
    <aside class="attention">
      <section aria-label="Needs attention now">
        <h2>
          Now <span>{[now, counts({ shelved: shelved.length })].filter(Boolean).join(' · ')}</span>
        </h2>
        <ul class={alarms.length > (phone.matches ? 1 : MOST_ALARMS_IN_FULL) ? 'dense' : undefined}>
          <Folded items={urgent} most={phone.matches ? MOST_ROWS.phone : MOST_ROWS.wide}>
            {(item) => item}
          </Folded>
          <Folded
            items={usual}
            most={0}
            label={`${counts(byLevel(usual, ['high', 'elevated']), ' and ')}, as the roster predicts`}
          >
            {nowRow}
          </Folded>
          {urgent.length + usual.length === 0 && (
            <li class="muted">No active alarm, and nobody is estimated above normal.</li>
          )}
        </ul>
      </section>
      <section aria-label="Later this shift">
        <h2>
          Later this shift <span>{later}</span>
        </h2>
        <ul>
          <Folded items={notices} most={MOST_LATER}>
            {({ console, alarm, operator, message, response }) => (
              <Row
                key={`${console}/${alarm}`}
                route={operator === null ? { console } : { operator }}
                operator={operator}
                console={console}
                figure={<span class="muted">notice</span>}
              >
                {message} {response}
              </Row>
            )}
          </Folded>
          <Folded items={highLater} most={MOST_LATER}>
            {laterRow}
          </Folded>
          <GapsToday room={room} />
          {!later && (
            <li class="muted">
              {unseenCount > 0 ? 'Nothing can be said of the unknown consoles.' : 'No rise to high is forecast.'}
            </li>
          )}
        </ul>
      </section>
    </aside>
  );
}
