import { remembering } from '../remembering.js';
import { type ColumnTitles, FAMILY_NAME_TITLES, GIVEN_NAME_TITLES, NAME_TITLES } from './columns.js';
import { TRAILING_ZONE } from './stated-zone.js';

/** A title without its letter case, accents, spaces and punctuation. */
export const titleKey = (title: string): string =>
  title
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Without a remark such as "(local)" or "_utc". */
const bareKey = (title: string): string =>
  titleKey(title.replace(/\([^()]*\)|\[[^[\]]*\]|[ _](utc|gmt|zulu|z|local)$/gi, '').replace(TRAILING_ZONE, ''));

const keysOfTitles = new WeakMap<readonly string[], string[]>();

function keysOf(titles: readonly string[]): string[] {
  const keys = keysOfTitles.get(titles) ?? titles.map(titleKey);
  keysOfTitles.set(titles, keys);
  return keys;
}

/**
 * Where each column stands among the cells of a header row. A cell serves one column at most. Of several titles, the
 * one whose contents `fit` best wins, and then the better title. A negative fit rules a cell out.
 */
export function matchColumns<Name extends string>(
  cells: readonly string[],
  columns: ColumnTitles<Name>,
  fit: (name: Name, column: number) => number = () => 0,
): Partial<Record<Name, number>> {
  const keys = cells.map(remembering((cell) => [titleKey(cell), bareKey(cell)]));
  const present = new Set(keys.flat());
  const found: Partial<Record<Name, number>> = {};
  for (const name of Object.keys(columns) as Name[]) {
    const [best] = keysOf(columns[name])
      .filter((key) => present.has(key))
      .flatMap((key) => [0, 1].map((form) => keys.findIndex((forms) => forms[form] === key)))
      .filter((column) => column >= 0)
      .map((column) => ({ column, score: fit(name, column) }))
      .sort((a, b) => b.score - a.score);
    if (best === undefined || best.score < 0) continue;
    found[name] = best.column;
    keys[best.column] = [];
  }
  return found;
}

/** The columns that together name a person, if `column` holds only a part of the name. Namesakes would else be one. */
export function namePartColumns(cells: readonly string[], column: number): [given: number, family: number] | undefined {
  const { given, family, name } = matchColumns(cells, {
    given: GIVEN_NAME_TITLES,
    family: FAMILY_NAME_TITLES,
    name: NAME_TITLES,
  });
  const [first, last] = [given ?? name, family ?? name];
  const isSplit = first !== undefined && last !== undefined && first !== last;
  return isSplit && (column === first || column === last) ? [first, last] : undefined;
}

export const joinCells = (cells: readonly string[], columns: readonly number[]): string =>
  columns
    .map((column) => cells[column] ?? '')
    .join(' ')
    .trim();

/** Puts the titles that a user has mapped in place of the usual ones, and lets those columns choose first. */
export function withMappedTitles<Name extends string>(
  columns: ColumnTitles<Name>,
  mapped: Partial<Record<NoInfer<Name>, string>> = {},
): ColumnTitles<Name> {
  const own = Object.fromEntries(
    Object.entries(mapped).flatMap(([name, title]) => (title && name in columns ? [[name, [title]]] : [])),
  );
  return { ...own, ...columns, ...own };
}
