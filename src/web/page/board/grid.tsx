import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Tile } from '../../board/view.js';
import { ageText } from '../shared/clock.js';
import { useSize } from './hooks.js';
import { layOut, type Measure, type TileSize } from './layout.js';
import type { LiveRoom } from './live-room.js';
import { TileView } from './tile.js';
import { staleText } from './triage.js';

/** An agent promises an estimate this often. Only a large tile gives its age sooner. */
const LATE_MS = 30_000;
const MEASURED_AT_PIXELS = 100;
const ROUNDING_PIXELS = 2;
const PHONE_SHARE = 0.9;
/** As in tiles.css. */
export const phone = matchMedia('(max-width: 640px)');

export const ageOf = ({ heardAtMs }: Tile, { uptimeMs }: LiveRoom): string | undefined =>
  heardAtMs === null ? undefined : ageText(uptimeMs - heardAtMs);

function textMeasure(): Measure {
  const { fontFamily } = getComputedStyle(document.body);
  const [plain, bold] = [400, 600].map((weight) =>
    Object.assign(new OffscreenCanvas(1, 1).getContext('2d') ?? {}, {
      font: `${weight} ${MEASURED_AT_PIXELS}px ${fontFamily}`,
    }),
  ) as [OffscreenCanvasRenderingContext2D, OffscreenCanvasRenderingContext2D];
  return (text, isBold) => (isBold ? bold : plain).measureText(text).width / MEASURED_AT_PIXELS;
}

/** Left and right follow the reading order. Up and down go by what is seen, as areas differ in width. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step === undefined || event.altKey) return;
  event.preventDefault();
  const from = event.target as HTMLElement;
  const all = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('.tile')];
  const here = from.getBoundingClientRect();
  const distanceTo = (tile: HTMLElement): number => {
    const { x, y } = tile.getBoundingClientRect();
    return step * (y - here.y) > here.height / 2 ? Math.hypot(x - here.x, y - here.y) : Infinity;
  };
  const nearest = (): HTMLElement => all.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a), from);
  (/Left|Right/.test(event.key) ? all[all.indexOf(from) + step] : nearest())?.focus();
}

interface GridProps {
  readonly room: LiveRoom;
  readonly tiles: readonly Tile[];
  readonly sizes: readonly TileSize[];
}

/** Each console keeps its place, so that the eye learns where to look. */
export function Grid({ room, tiles, sizes }: GridProps): JSX.Element {
  const [ref, { width, height: boxHeight }] = useSize<HTMLDivElement>();
  // On a phone the box grows with its tiles, so they are fitted to the screen.
  const height = phone.matches ? screen.availHeight * PHONE_SHARE : boxHeight - ROUNDING_PIXELS;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const byId = new Map(tiles.map((tile) => [tile.console, tile]));
  const { size, columns, scale, rowEm, groups, labels } = useMemo(() => {
    const places = room.tiles.map(({ console }) => room.directory.console(console));
    const shown = places.filter(({ id }) => byId.has(id));
    return layOut(places, shown, { width: width / rem, height: height / rem, sizes, measure: textMeasure() });
  }, [room.directory, room.tiles.length, [...byId.keys()].join('\n'), sizes.join(), width, height, rem]);
  const show = (id: string): JSX.Element | undefined => {
    const tile = byId.get(id);
    if (!tile) return undefined;
    const stale = staleText(tile, room.lostSinceMs !== null);
    const isLate = room.uptimeMs - (tile.heardAtMs ?? 0) > LATE_MS;
    const age = size === 'large' || stale || isLate ? ageOf(tile, room) : undefined;
    return <TileView key={id} tile={tile} label={labels.get(id) ?? id} size={size} stale={stale} age={age} />;
  };
  const style = {
    fontSize: `${scale}rem`,
    gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
    '--row': `${rowEm}em`,
  };
  return (
    <div class="grid-area" ref={ref}>
      <nav class={`grid ${size}`} aria-label="Tiles" style={style} onKeyDown={moveFocus}>
        {width > 0 &&
          groups.map(({ heading, ids, columns: span }) => (
            <section
              key={heading}
              class="area"
              aria-label={heading}
              style={{ gridColumn: `span ${span}`, '--columns': span }}
            >
              {heading !== undefined && (
                <h2>
                  <bdi>{heading}</bdi>
                </h2>
              )}
              {ids.map(show)}
            </section>
          ))}
      </nav>
    </div>
  );
}
