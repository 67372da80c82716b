import type { ComponentChildren, JSX } from 'preact';
import { AlarmCard } from './alarms.js';
import { minutesText } from './clock.js';
import { linkTo } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { ConsoleName, kssText, LevelMark, PersonName, reasonsText } from './marks.js';
import { GapsToday } from './open-shifts.js';
import { comingHigh, type Seat, staleText, triage } from './triage.js';

/** Beyond these a list is no longer read, and its count says more. */
const MOST_ROWS = 30;
const MOST_NAMED = 8;

function capped<Item>(items: readonly Item[], show: (item: Item) => ComponentChildren): ComponentChildren[] {
  const rest = items.length - MOST_ROWS;
  return [items.slice(0, MOST_ROWS).map(show), rest > 0 && <li class="muted">and {rest} more</li>];
}

const counts = (parts: Record<string, number>): string =>
  Object.entries(parts)
    .flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []))
    .join(' · ');

/** Who needs attention now, why, and who will within this shift. */
export function Attention({ room }: { room: LiveRoom }): JSX.Element {
  const { clock } = useBoard();
  const isLost = room.lostSinceMs !== null;
  const { alarms, high, unseen, highLater, notices, shelved } = triage(room.tiles, isLost);
  const unseenCount = [...unseen.values()].flat().length;
  const now = counts({
    [alarms.length === 1 ? 'alarm' : 'alarms']: alarms.length,
    severe: high.filter(({ person }) => person.level === 'severe').length,
    high: high.filter(({ person }) => person.level === 'high').length,
    unknown: unseenCount,
  });
  const later = counts({ 'to high': highLater.length, [notices.length === 1 ? 'notice' : 'notices']: notices.length });
  const row = ({ tile, person }: Seat, figure: ComponentChildren): JSX.Element => (
    <li key={`${tile.console}/${person.operator}`}>
      <a
        class={`row ${staleText(tile, isLost) ? 'outdated' : ''}`}
        href={linkTo(person === tile.estimate ? { console: tile.console } : { operator: person.operator ?? '' })}
      >
        <span>
          <b>
            <PersonName id={person.operator} />
          </b>{' '}
          <ConsoleName id={tile.console} />
        </span>
        <span class="figure">{figure}</span>
        <span class="why">
          {staleText(tile, isLost) && <b>Stale. </b>}
          {reasonsText(person.reasons)}
        </span>
      </a>
    </li>
  );
  return (
    <aside class="attention">
      <section aria-label="Needs attention now">
        <h2>
          Now <span>{[now, counts({ shelved: shelved.length })].filter(Boolean).join(' · ')}</span>
        </h2>
        <ul>
          {capped(alarms, (alarm) => (
            <AlarmCard key={`${alarm.console}/${alarm.alarm}`} alarm={alarm} isBrief />
          ))}
          {[...unseen].slice(0, MOST_ROWS).map(([cause, tiles]) => (
            <li key={cause} class="unseen">
              <b>{cause}</b>
              <span>
                {tiles.slice(0, MOST_NAMED).map(({ console }, index) => [
                  index > 0 && ', ',
                  <a key={console} href={linkTo({ console })}>
                    <ConsoleName id={console} />
                  </a>,
                ])}
                {tiles.length > MOST_NAMED && ` and ${tiles.length - MOST_NAMED} more`}
              </span>
            </li>
          ))}
          {capped(high, (seat) =>
            row(seat, [
              <b key="kss">{kssText(seat.person.kss)}</b>,
              <LevelMark key="level" level={seat.person.level} />,
            ]),
          )}
          {!now && <li class="muted">No active alarm, and nobody is estimated high.</li>}
        </ul>
      </section>
      <section aria-label="Later this shift">
        <h2>
          Later this shift <span>{later}</span>
        </h2>
        <ul>
          <GapsToday room={room} />
          {capped(highLater, (seat) => {
            const { atMs = 0, minutes = 0 } = comingHigh(seat.tile, seat.person) ?? {};
            return row(
              seat,
              `high at ${clock.time(atMs)}${staleText(seat.tile, isLost) ? '' : `, in ${minutesText(minutes)}`}`,
            );
          })}
          {capped(notices, ({ console, alarm, operator, message, response }) => (
            <li key={`${console}/${alarm}`}>
              <a class="row" href={linkTo(operator === null ? { console } : { operator })}>
                <span>
                  <b>
                    <PersonName id={operator} />
                  </b>{' '}
                  <ConsoleName id={console} />
                </span>
                <span class="figure muted">notice</span>
                <span class="why">
                  {message} {response}
                </span>
              </a>
            </li>
          ))}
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
