import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { minutesText, signed } from '../../../files/text.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../../models/time.js';
import type { Estimate, Tile, TrendPoint } from '../../board/view.js';
import { ageText, type SiteClock } from '../shared/clock.js';
import { linkTo } from './hooks.js';
import type { TileSize } from './layout.js';
import { useBoard, useDirectory } from './live-room.js';
import { AlarmMark, capitalised, kssText, LevelMark, reasonsText } from './marks.js';
import {
  aboveRoster,
  byUrgency,
  comingHigh,
  directionOf,
  isAboutAbsent,
  isAnnounced,
  isAsRostered,
  isHigh,
  isMistimed,
  isUnstaffed,
  levelOf,
  peopleAt,
} from './triage.js';

const ARROWS = { rising: '↗', steady: '→', falling: '↘' };
const PAST_HOURS = 3;
const AHEAD_HOURS = 4;
/** The trend has a point in every ten minutes, and no line is drawn across time without one. */
const LONGEST_STEP_MS = 20 * MS_PER_MINUTE;

/** Where a KSS lies on its scale of 1 to 9. */
const percentOf = (kss: number): number => ((kss - 1) / 8) * 100;

export interface TileProps {
  readonly tile: Tile;
  /** The console's name, as short as this layout needs it. */
  readonly label: string;
  readonly size: TileSize;
  readonly stale: string | undefined;
  readonly age: string | undefined;
}

/** Drawn afresh only when something on it has changed, which is what lets a page hold thousands. */
export function TileView({ tile, label, size, stale, age }: TileProps): JSX.Element {
  const { clock } = useBoard();
  const directory = useDirectory();
  return useMemo(() => {
    const { console, estimate, others } = tile;
    const nameOf = (id: string | null | undefined): string => (id ? directory.person(id).name : '');
    const announced = tile.alarms.filter(isAnnounced).sort(byUrgency);
    const [alarm, ...moreAlarms] = announced.filter((each) => !isAboutAbsent(tile, each));
    const absent = announced.find((each) => isAboutAbsent(tile, each));
    const state = stale ? 'stale' : isUnstaffed(tile) ? 'unstaffed' : levelOf(tile);
    const worst = stale ? undefined : peopleAt(tile).find(aboveRoster);
    const excess = worst && signed(aboveRoster(worst) ?? 0);
    const who = `${nameOf(estimate?.operator)}${others.length > 0 ? ` +${others.length}` : ''}`;
    const summary = stale ?? `${levelOf(tile)} ${intervalText(estimate)}\n${estimate?.reasons}`;
    const isSmall = size === 'small';
    /** Names a person unless they are the one whom the tile names. */
    const whose = (id: string | null): string => (id === null || id === estimate?.operator ? '' : `${nameOf(id)}: `);
    const remarks = [
      worst && `${whose(worst.operator)}${excess} above roster`,
      alarm && whose(alarm.operator) && `Alarm for ${nameOf(alarm.operator)}`,
      absent && `Alarm for ${size === 'large' ? `${nameOf(absent.operator)}, who is` : 'someone'} not here`,
      ...remarksOn(tile),
    ].filter(Boolean);
    const isRead = !stale && estimate?.kss;
    return (
      <a
        class={`tile ${alarm ? `alarmed priority-${alarm.priority}` : ''} ${worst ? 'inverse' : ''}`}
        data-console={console}
        data-state={state}
        data-quality={estimate?.quality}
        href={linkTo({ console })}
        title={`${directory.console(console).name} ${who}\n${summary}`}
      >
        <header>
          <h3>
            <bdi>{label}</bdi>
          </h3>
          {alarm ? <AlarmMark alarm={alarm} /> : absent && <AlarmMark alarm={absent} isAbsent />}
          {size === 'large' && moreAlarms.length > 0 && <span>+{moreAlarms.length}</span>}
          {!isSmall && <bdi class="who">{who}</bdi>}
        </header>
        {stale || !estimate ? (
          <StaleFace tile={tile} size={size} stale={stale} age={age} />
        ) : estimate.kss === null ? (
          <div class="face">
            <p class="cause">{isSmall && state === 'unstaffed' ? 'Empty' : capitalised(estimate.reasons)}</p>
            {tile.next && !isSmall && (
              <p>
                Next: {nameOf(tile.next.operator)}, at {clock.near(tile.next.startMs, Date.parse(estimate.time))}
              </p>
            )}
          </div>
        ) : (
          <Reading tile={tile} estimate={estimate} size={size} note={isSmall ? (excess ?? age) : undefined} />
        )}
        {size === 'large' && (
          <p class="reasons">
            {remarks.length > 0 && <b>{remarks.join('. ')}. </b>}
            {isRead && reasonsText(estimate.reasons)}
          </p>
        )}
        {!isSmall && (
          <footer>
            {size === 'medium' && remarks.length > 0 ? (
              <b>{remarks.join('. ')}</b>
            ) : (
              <span>{isRead && outlookText(tile, clock)}</span>
            )}
            {age && !stale && <span class="age">{age} old</span>}
          </footer>
        )}
      </a>
    );
  }, [tile, label, size, stale, age, clock, directory]);
}

export const intervalText = (estimate: Pick<Estimate, 'kss' | 'kssLow' | 'kssHigh'> | null): string =>
  estimate?.kss ? `${kssText(estimate.kss)} (${kssText(estimate.kssLow)}–${kssText(estimate.kssHigh)})` : '';

export function outlookText(tile: Tile, clock: SiteClock): string {
  const coming = comingHigh(tile);
  const shiftEnd = tile.dutyEndMs === null ? '' : `, shift to ${clock.time(tile.dutyEndMs)}`;
  if (isHigh(levelOf(tile))) return `${capitalised(levelOf(tile))} now${shiftEnd}`;
  if (coming?.inShift) return `High in ${minutesText(coming.minutes)}, at ${clock.time(coming.atMs)}`;
  if (tile.estimate?.quality !== 'good') return 'Forecast uncertain';
  return `No high expected ${tile.dutyEndMs === null ? 'this shift' : `by ${clock.time(tile.dutyEndMs)}`}`;
}

/** Things that are true of the console and easy to miss. */
export function remarksOn(tile: Tile): string[] {
  const { estimate, clockAheadMs, alarms } = tile;
  const shelved = alarms.filter((alarm) => alarm.state === 'shelved' && !isAboutAbsent(tile, alarm)).length;
  const clockError = `Dated ${ageText(Math.abs(clockAheadMs))} ${clockAheadMs > 0 ? 'ahead' : 'ago'}`;
  return [
    ...(estimate?.quality === 'uncertain' ? ['Uncertain'] : []),
    ...(estimate?.upset ? ['Upset'] : []),
    ...(shelved > 0 ? [`${shelved} shelved`] : []),
    ...(isMistimed(tile) ? [clockError] : []),
  ];
}

/** The last value is never set where a current one would be. */
function StaleFace({ tile: { estimate }, size, stale, age }: Omit<TileProps, 'label'>): JSX.Element {
  const wasHigh = estimate && isHigh(estimate.level);
  return (
    <div class="face">
      <p class="cause">{size === 'small' ? `Stale ${wasHigh ? '' : (age ?? '')}` : `Stale: ${stale?.toLowerCase()}`}</p>
      {size === 'small' && wasHigh && <p>was {estimate.level}</p>}
      {size !== 'small' && estimate && (
        <p>
          {estimate.kss === null ? 'Last heard' : `Was ${estimate.level}, ${kssText(estimate.kss)},`} {age} ago
        </p>
      )}
    </div>
  );
}

interface ReadingProps extends Pick<TileProps, 'tile' | 'size'> {
  readonly estimate: Estimate;
  /** What matters more than the trend, where there is room for only one. */
  readonly note: string | undefined;
}

function Reading({ tile, estimate, size, note }: ReadingProps): JSX.Element {
  const { levels } = useBoard();
  const { kss, kssLow, kssHigh, level } = estimate;
  const direction = directionOf(tile);
  const [low, high] = [percentOf(kssLow ?? 1), percentOf(kssHigh ?? 9)];
  return (
    <>
      <div class="reading">
        <span class="kss">{kssText(kss)}</span>
        {size !== 'small' && (
          <span class="interval">
            ({kssText(kssLow)}–{kssText(kssHigh)})
          </span>
        )}
        {direction && !note && (
          <span class="direction" role="img" aria-label={direction}>
            {ARROWS[direction]}
          </span>
        )}
        {note && <span class="note">{note}</span>}
        <LevelMark level={level} isCalm={isAsRostered(estimate, levels)} />
      </div>
      {size === 'large' ? (
        <Sparkline tile={tile} estimate={estimate} />
      ) : (
        <div class="gauge">
          <i class="band" style={{ left: `${low}%`, width: `${high - low}%` }} />
          <i class="limit" style={{ left: `${percentOf(levels.high)}%` }} />
          <i class="value" style={{ left: `${percentOf(kss ?? 1)}%` }} />
        </div>
      )}
    </>
  );
}

/** The last hours and the next, against the line where `high` starts. The upright bar is the 80% interval now. */
function Sparkline({ tile, estimate }: { tile: Tile; estimate: Estimate }): JSX.Element {
  const { levels } = useBoard();
  const now: TrendPoint = [Date.parse(estimate.time), estimate.kss ?? 1];
  const x = (timeMs: number): number =>
    (100 * ((timeMs - now[0]) / MS_PER_HOUR + PAST_HOURS)) / (PAST_HOURS + AHEAD_HOURS);
  const y = (kss: number | null): number => 100 - percentOf(kss ?? 1);
  const line = (points: readonly TrendPoint[]): string => points.map(([at, kss]) => `${x(at)},${y(kss)}`).join(' ');
  const offDutyX = Math.min(100, x(tile.dutyEndMs ?? Infinity));
  const past = [...tile.past, now];
  const nowX = x(now[0]);
  return (
    <div class="sparkline">
      <div class="plot">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Trend and forecast">
          <rect class="on-duty" width={offDutyX} height={100} />
          <path class="limit" d={`M0,${y(levels.high)}H100`} />
          <path class="interval" d={`M${nowX},${y(estimate.kssLow)}V${y(estimate.kssHigh)}`} />
          <path
            class="past"
            d={past
              .map(
                ([at, kss], index) =>
                  `${at - (past[index - 1]?.[0] ?? 0) > LONGEST_STEP_MS ? 'M' : 'L'}${x(at)},${y(kss)}`,
              )
              .join('')}
          />
          <polyline class="ahead" points={line([now, ...tile.ahead])} />
          <path class="now" d={`M${nowX},${y(now[1])}h0`} />
        </svg>
        <span class="limit-label" style={{ bottom: `${percentOf(levels.high)}%` }}>
          high
        </span>
        {offDutyX < 82 && <span class="off-duty-label">off duty</span>}
      </div>
      <div class="axis">
        <span>−{PAST_HOURS} h</span>
        <span style={{ left: `${nowX}%` }}>now</span>
        <span>+{AHEAD_HOURS} h</span>
      </div>
    </div>
  );
}
