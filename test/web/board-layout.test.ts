import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Directory } from '../../src/models/directory.js';
import { find } from '../../src/web/page/board/find.js';
import { labelsOf } from '../../src/web/page/board/labels.js';
import { layOut, TILE_SIZES } from '../../src/web/page/board/layout.js';
import { longNamedSite } from '../support/long-names.js';

const wall = { width: 93, height: 58, sizes: TILE_SIZES, measure: (text: string) => 0.55 * text.length };

it.each([true, false])('fits up to 200 long names on an HD wall, with the most detail (areas: %s)', (withAreas) => {
  const layouts = [1, 2, 3, 7, 12, 30, 40, 77, 120, 163, 200].map((count) => {
    const { consoles } = longNamedSite(count, { withAreas }).settings;
    const layout = layOut(consoles, consoles, wall);
    expect(layout.groups.flatMap(({ ids }) => ids)).toHaveLength(count);
    expect(Math.ceil(count / layout.columns) * layout.rowEm * layout.scale).toBeLessThanOrEqual(wall.height + 1e-9);
    expect(layout.scale).toBeGreaterThanOrEqual(0.85);
    return layout;
  });
  expect([2, 5, 10].map((index) => layouts[index].size)).toEqual(['large', 'medium', 'small']);
  expect(layouts[10].groups).toHaveLength(withAreas ? 10 : 1);
});

it('shortens a name only as far as it can still be told from the others', () => {
  const places = ['Diesel Hydrotreater Console 1', 'Diesel Hydrocracker Console 1', 'Tank Console'].map((name, id) => ({
    id: `${id}`,
    name,
    area: name.slice(0, 19),
  }));
  const labels = (style) => [...labelsOf(places, style).values()];
  expect(labels({ inAreas: false, letters: 3 })).toEqual(['Die. Hydrot. 1', 'Die. Hydroc. 1', 'Tank']);
  expect(labels({ inAreas: true })).toEqual(['Console 1', 'Console 1', 'Tank Console']);
});

it('never gives two consoles under one heading the same label', () => {
  const words = fc.array(fc.constantFrom('Coker', 'coker', 'Coke', 'Cokeries', 'North', '1', '-'), { minLength: 1 });
  const place = fc.record({
    name: words.map((all) => all.join(' ')),
    area: fc.constantFrom('Coker', 'North', undefined),
  });
  const style = fc.record({ inAreas: fc.boolean(), letters: fc.constantFrom(undefined, Infinity, 3) });
  fc.assert(
    fc.property(fc.array(place), style, (named, style) => {
      const places = named.map((each, index) => ({ ...each, id: `desk-${index}` }));
      const labels = labelsOf(places, style);
      const seen = places.map(({ id, area }) => `${style.inAreas && area} ${labels.get(id).toLowerCase()}`);
      expect(new Set(seen).size).toBe(places.length);
    }),
    { seed: 1 },
  );
});

it.each([
  ['jose', 'José Núñez'],
  ['JOSÉ', 'Jose Nunez'],
  ['nunez, jose', 'José Núñez'],
  ['obrien', 'O’Brien'],
  ['soren', 'Søren'],
  ['ilker', 'İlker'],
])('finds "%s" in %s', (typed, name) => {
  const directory = new Directory([{ operators: [{ id: 'op-1', name }, { id: 'op-2' }] }]);
  expect(find(typed, [], directory).people).toEqual(['op-1']);
});
