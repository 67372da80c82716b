import { byName } from '../../../models/names.js';
import { labelsOf, type Place } from './labels.js';

export const TILE_SIZES = ['large', 'medium', 'small'] as const;
export type TileSize = (typeof TILE_SIZES)[number];

/** The width of some text, in its own em. */
export type Measure = (text: string, isBold: boolean) => number;

/**
 * What each kind of tile needs, with its gap, in its own em: `height` without the label, whose type is `type` high and
 * has `beside` next to it. `letters` are the ways to shorten a label, from the best. These follow tiles.css.
 */
const ROOM_EM = {
  large: { width: 21, height: 16, type: 1.1, beside: 4.4, letters: [undefined] },
  medium: { width: 17.5, height: 6.5, type: 1, beside: 3.7, letters: [undefined] },
  small: { width: 6.4, height: 2.35, type: 0.85, beside: 2.3, letters: [undefined, Infinity, 6, 3] },
} as const;
const LINE_HEIGHT = 1.2;
const HEADING = { type: 0.9, height: 1.8, beside: 0.8 };
/** Between areas that stand side by side. */
const GUTTER_EM = 0.5;
const SMALLEST_SCALE = 0.85;
const LARGEST_SCALE = 1.5;
const MOST_STRETCH = 1.25;
/** A name that needs more than this wraps further, rather than widen every tile. */
const MOST_WIDENING = 1.8;
const DEEPEST_AREA_ROWS = 20;

export interface Group {
  /** Undefined where the consoles are not set out by area. */
  readonly heading: string | undefined;
  readonly ids: readonly string[];
  readonly columns: number;
}

export interface Layout {
  readonly size: TileSize;
  readonly columns: number;
  /** The tiles' em, in rem. */
  readonly scale: number;
  readonly rowEm: number;
  readonly groups: readonly Group[];
  readonly labels: ReadonlyMap<string, string>;
}

export interface Space {
  /** In rem. */
  readonly width: number;
  readonly height: number;
  readonly sizes: readonly TileSize[];
  readonly measure: Measure;
}

/** One way to draw the tiles, with what each needs in its own em. */
interface Shape extends Pick<Layout, 'size' | 'labels'> {
  readonly width: number;
  readonly height: number;
  readonly groups: readonly (Omit<Group, 'columns'> & { readonly leastColumns: number })[];
}

/**
 * The most detailed tiles that show every console in `shown` at once, by area if there is room for that too. If none do,
 * it scrolls. No label is ever cut, and each differs from all of the site's `places`.
 */
export function layOut(places: readonly Place[], shown: readonly Place[], space: Space): Layout {
  const { width, height, sizes, measure } = space;
  const areas = areasOf(shown);
  const helps = areas.length > 1 && shown.length >= 2 * areas.length;
  const shapes = (size: TileSize, inAreas: boolean, letters: number | undefined): [Shape, Shape] => {
    const room = ROOM_EM[size];
    const labels = labelsOf(places, { inAreas, letters });
    const groups = inAreas ? areas : [{ heading: undefined, ids: areas.flatMap(({ ids }) => ids) }];
    const shape = (lines: 1 | 2): Shape => {
      const widthOf = (text: string): number => room.type * measure(text, size !== 'small');
      const widest = Math.max(0, ...shown.map(({ id }) => narrowest(labels.get(id) ?? id, lines, widthOf)));
      const most = lines === 1 ? Infinity : room.width * MOST_WIDENING;
      const tileEm = Math.min(Math.max(room.width, widest + room.beside), most);
      return {
        size,
        labels,
        width: tileEm,
        height: room.height + lines * room.type * LINE_HEIGHT,
        groups: groups.map((group) => ({
          ...group,
          leastColumns: (HEADING.type * measure(group.heading ?? '', true) + HEADING.beside) / tileEm,
        })),
      };
    };
    return [shape(1), shape(2)];
  };
  for (const size of sizes) {
    const room = ROOM_EM[size];
    if (shown.length * room.width * room.height * SMALLEST_SCALE ** 2 > width * height) continue;
    for (const letters of room.letters) {
      for (const inAreas of helps ? [true, false] : [false]) {
        const [best] = shapes(size, inAreas, letters)
          .flatMap((shape) => fits(shape, space))
          .filter(({ scale }) => scale >= SMALLEST_SCALE)
          .sort((a, b) => meritOf(b) - meritOf(a) || b.columns - a.columns);
        if (best) return best;
      }
    }
  }
  const size = sizes.at(-1) ?? 'small';
  const columnsOf = (shape: Shape): number => Math.max(1, Math.floor(width / (shape.width + GUTTER_EM)));
  const [one, two] = shapes(size, helps, size === 'small' ? Infinity : undefined);
  const shape = one.width <= width && one.height / columnsOf(one) <= two.height / columnsOf(two) ? one : two;
  const columns = columnsOf(shape);
  return { ...shape, columns, scale: 1, rowEm: shape.height, groups: shelve(shape, columns, 1).groups };
}

/** In order of name, with the consoles that have no area last. */
function areasOf(places: readonly Place[]): Omit<Group, 'columns'>[] {
  const areas = new Map<string | undefined, string[]>();
  const inOrder = places.toSorted(
    (a, b) => Number(!a.area) - Number(!b.area) || byName(a.area ?? '', b.area ?? '') || byName(a.name, b.name),
  );
  for (const { id, area } of inOrder) if (!areas.get(area)?.push(id)) areas.set(area, [id]);
  return [...areas].map(([area, ids]) => ({ heading: area ?? 'No area', ids }));
}

/** The least width in which the text takes no more than that many lines. */
function narrowest(text: string, lines: 1 | 2, widthOf: (text: string) => number): number {
  const breaks = lines === 1 ? [] : [...text.matchAll(/[ -]/g)].map(({ index }) => index + 1);
  const split = (at: number): number => Math.max(widthOf(text.slice(0, at).trimEnd()), widthOf(text.slice(at)));
  return Math.min(widthOf(text), ...breaks.map(split));
}

/** Makes each area a block about `depth` tiles deep, and sets the blocks side by side as a grid will. */
function shelve(shape: Shape, columns: number, depth: number): { groups: Group[]; rows: number; headingsEm: number } {
  const shelves: { used: number; rows: number }[] = [];
  const groups = shape.groups.map(({ heading, ids, leastColumns }) => {
    const span = Math.min(columns, Math.ceil(Math.max(ids.length / depth, leastColumns)));
    const rows = Math.ceil(ids.length / span);
    const last = shelves.at(-1);
    if (!last || last.used + span > columns) shelves.push({ used: span, rows });
    else Object.assign(last, { used: last.used + span, rows: Math.max(last.rows, rows) });
    return { heading, ids, columns: span };
  });
  const rows = shelves.reduce((sum, shelf) => sum + shelf.rows, 0);
  return { groups, rows, headingsEm: groups.length > 1 ? shelves.length * HEADING.height : 0 };
}

type Fit = Layout & { readonly cells: number };

/** Large type is good, but not at the price of a ragged grid. */
const meritOf = ({ scale, cells }: Fit): number => scale / Math.sqrt(cells);

function fits(shape: Shape, { width, height }: Space): Fit[] {
  const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);
  return upTo(Math.floor(width / (shape.width * SMALLEST_SCALE))).flatMap((columns) =>
    upTo(shape.groups.length > 1 ? DEEPEST_AREA_ROWS : 1).map((depth) => {
      const { groups, rows, headingsEm } = shelve(shape, columns, depth);
      const gutterEm = headingsEm && GUTTER_EM / Math.min(...groups.map((group) => group.columns));
      const scale = Math.min(
        width / columns / (shape.width + gutterEm),
        height / (rows * shape.height + headingsEm),
        LARGEST_SCALE,
      );
      const rowEm = Math.min((height / scale - headingsEm) / rows, shape.height * MOST_STRETCH);
      return { ...shape, columns, scale, rowEm, groups, cells: rows * columns };
    }),
  );
}
