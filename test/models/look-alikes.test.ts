import { expect, it } from 'vitest';
import { lookAlikes } from '../../src/models/look-alikes.js';
import { Names } from '../../src/models/names.js';

it.each([
  ...['op17', 'op 17', 'op–17', 'OP_17', 'op.17', 'op-017', 'op-17*'].map((id) => ['op-17', id]),
  ...['Smith, Ann', 'SMITH Ann', 'ann.smith', 'AnnSmith'].map((id) => ['Ann Smith', id]),
  ['José', 'Jose'],
  ['Müller', 'Mueller'],
  ['Müller', 'Muller'],
  ['Søren Łuk', 'Luk, Soren'],
  ["O'Brien, Mary-Ann", 'Mary Ann OBrien'],
  ['104243', '104,243'],
])('doubts %s and %s, until an alias or two entries settle it', (first, second) => {
  expect(lookAlikes([first, second], new Names())).toEqual([[second, first]]);
  expect(lookAlikes([second], new Names([{ id: first }]))).toEqual([[second, first]]);
  expect(lookAlikes([first, second], new Names([{ id: first, aliases: [second] }]))).toEqual([]);
  expect(lookAlikes([first, second], new Names([{ id: first }, { id: second }]))).toEqual([]);
});

it.each([
  ['op-17', 'OP-17'],
  ['Jos\u00e9', 'Jose\u0301'],
  ['op-17', 'op-71'],
  ['op-1', 'op-10'],
  ['1-11', '11-1'],
  ['J B', 'B J'],
  ['A1', '1A'],
  ['राम', 'रमा'],
  ['🦊', '🐻'],
])('has no doubt about %s and %s', (...ids) => {
  expect(lookAlikes(ids, new Names())).toEqual([]);
});
