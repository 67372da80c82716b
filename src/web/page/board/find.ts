import type { Directory } from '../../../models/directory.js';
import { plainText } from '../../../models/look-alikes.js';
import { byName, personKey } from '../../../models/names.js';
import type { Tile } from '../../board/view.js';
import { peopleAt } from './triage.js';

export interface Found {
  readonly tiles: readonly Tile[];
  /** The ids of those who are at no console. */
  readonly people: readonly string[];
}

/** What has every word of `typed` in a name, an id or an area, in any order and whatever the accents. */
export function find(typed: string, tiles: readonly Tile[], directory: Directory): Found {
  const plain = (text: string): string => plainText(text.toLowerCase());
  const wanted = plain(typed).match(/[^\s,]+/g);
  if (!wanted) return { tiles, people: [] };
  const matches = (...texts: (string | undefined)[]): boolean => {
    const text = plain(texts.join('\n'));
    return wanted.every((word) => text.includes(word));
  };
  // Each is matched alone, or "coker 1" would find every coker whose operator has a 1 in their id.
  const isPerson = (id: string): boolean => matches(id, directory.person(id).name);
  const idsAt = (tile: Tile): string[] => peopleAt(tile).flatMap(({ operator }) => operator ?? []);
  const present = new Set(tiles.flatMap(idsAt).map(personKey));
  return {
    tiles: tiles.filter((tile) => {
      const { id, name, area } = directory.console(tile.console);
      return matches(id) || matches(name, area) || idsAt(tile).some(isPerson);
    }),
    people: directory.listing.operators
      .filter(({ id }) => !present.has(personKey(id)) && isPerson(id))
      .sort((a, b) => byName(a.name ?? a.id, b.name ?? b.id))
      .map(({ id }) => id),
  };
}
