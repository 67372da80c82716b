import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Tile } from '../../board/view.js';
import { Attention } from './attention.js';
import { ageText } from './clock.js';
import { useChoice, useSize } from './hooks.js';
import { layOut, TILE_SIZES, type TileSize } from './layout.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { capitalised, LevelMark } from './marks.js';
import { TileView } from './tile.js';
import { staleText } from './triage.js';

/** An agent promises an estimate this often. A small tile gives its age only beyond it. */
const LATE_MS = 30_000;
const SIZE_CHOICES = ['fit', ...TILE_SIZES] as const;

export const ageOf = ({ heardAtMs }: Tile, { uptimeMs }: LiveRoom): string | undefined =>
  heardAtMs === null ? undefined : ageText(uptimeMs - heardAtMs);

export function Overview({ room }: { room: LiveRoom }): JSX.Element {
  const { site } = useBoard();
  const [filter, setFilter] = useState('');
  const [choice, choose] = useChoice('tiles', SIZE_CHOICES);
  if (room.tiles.length === 0) {
    return (
      <main class="empty">
        <h2>No consoles yet</h2>
        <p>
          No agent of the site “{site.id}” has been heard. Start one with <code>midwatch run</code>. If one is running,
          check that it has the same <code>site.id</code> and broker, and that the broker's ACL lets this board read{' '}
          <code>midwatch/{site.id}/#</code>.
        </p>
      </main>
    );
  }
  const wanted = filter.trim().toLowerCase();
  const namesOf = ({ console, estimate, others }: Tile): string =>
    [
      room.directory.console(console),
      ...[estimate, ...others].flatMap((at) => (at?.operator ? room.directory.person(at.operator) : [])),
    ]
      .map(({ id, name }) => `${id}\n${name}`)
      .join('\n')
      .toLowerCase();
  const tiles = wanted ? room.tiles.filter((tile) => namesOf(tile).includes(wanted)) : room.tiles;
  const oldestMs = Math.min(...room.tiles.map(({ heardAtMs }) => heardAtMs ?? Infinity));
  return (
    <main class="overview">
      <Attention room={room} />
      <section class="consoles" aria-label="Consoles">
        <div class="toolbar">
          <h2>
            {wanted && `${tiles.length} of `}
            {room.tiles.length} console{room.tiles.length === 1 ? '' : 's'}
          </h2>
          {oldestMs < Infinity && <span class="muted">oldest data {ageText(room.uptimeMs - oldestMs)}</span>}
          <input
            type="search"
            aria-label="Find a console or operator"
            placeholder="Find"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
          <select aria-label="Tile size" value={choice} onChange={(event) => choose(event.currentTarget.value)}>
            {SIZE_CHOICES.map((size) => (
              <option key={size} value={size}>
                {size === 'fit' ? 'Fit to screen' : `${capitalised(size)} tiles`}
              </option>
            ))}
          </select>
        </div>
        <Grid room={room} tiles={tiles} sizes={choice === 'fit' ? TILE_SIZES : [choice]} />
      </section>
    </main>
  );
}

/** Each console keeps its place, so that the eye learns where to look. */
function Grid({
  room,
  tiles,
  sizes,
}: {
  room: LiveRoom;
  tiles: readonly Tile[];
  sizes: readonly TileSize[];
}): JSX.Element {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const { size, columns, scale, rowEm } = layOut(tiles.length, width / rem, (height - 1) / rem, sizes);
  const moveFocus = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (step === undefined || event.altKey) return;
    const all = [...(ref.current?.querySelectorAll<HTMLElement>('.tile') ?? [])];
    all[all.indexOf(event.target as HTMLElement) + step]?.focus();
    event.preventDefault();
  };
  const style = { fontSize: `${scale}rem`, gridTemplateColumns: `repeat(${columns}, 1fr)`, gridAutoRows: `${rowEm}em` };
  return (
    <>
      <div class="grid-area" ref={ref}>
        <nav class={`grid ${size}`} aria-label="Tiles" style={style} onKeyDown={moveFocus}>
          {width > 0 &&
            tiles.map((tile) => {
              const stale = staleText(tile, room.lostSinceMs !== null);
              const isLate = room.uptimeMs - (tile.heardAtMs ?? 0) > LATE_MS;
              const age = size !== 'small' || stale || isLate ? ageOf(tile, room) : undefined;
              return <TileView key={tile.console} tile={tile} size={size} stale={stale} age={age} />;
            })}
        </nav>
      </div>
      <Legend />
    </>
  );
}

function Legend(): JSX.Element {
  const { levels } = useBoard();
  return (
    <p class="legend">
      <span>KSS 1–9 (80% interval)</span>
      <span>↗ next hour</span>
      <span class="for-small">45m: time to high</span>
      {(['elevated', 'high', 'severe'] as const).map((level) => (
        <span key={level}>
          <LevelMark level={level} /> from {levels[level]}
        </span>
      ))}
      <span class="last">Advisory. Normal does not mean fit for duty.</span>
    </p>
  );
}
