import { expect, test } from 'vitest';
import { Opening } from '../../../src/streams/sources/opening.js';

const samples = (...values: number[]) => Buffer.from(Float32Array.from(values).buffer);

function connect(opening: Opening, bytes: Buffer, pieceBytes: number) {
  opening.begin(24);
  const kinds = new Set();
  for (let at = 0; at < bytes.length; at += pieceBytes) kinds.add(opening.add(bytes.subarray(at, at + pieceBytes)));
  return [...kinds];
}

test.each([1, 3, 4])('a repeat is known in pieces of %i bytes, and silence is none', (pieceBytes) => {
  const opening = new Opening();
  const heard = (...values: number[]) => connect(opening, samples(...values), pieceBytes);
  expect(heard(0.1, 0.1, 0.2, 0.3, 0.4)).toEqual(['silence', 'new']);
  expect([heard(0.1, 0.1, 0.1), opening.isRepeat]).toEqual([['silence'], false]);
  expect([heard(0.1, 0.2, 0.3, 0.4), opening.isRepeat]).toEqual([['silence', 'heard before'], true]);
  expect([heard(0.1, 0.2, 0.3, 0.7), opening.isRepeat]).toEqual([['silence', 'heard before', 'new'], false]);
});

test('a long recording is known by its start', () => {
  const [opening, recording] = [new Opening(), samples(1, 2, 3, 4, 5, 6, 7, 8, 9)];
  expect([connect(opening, recording, 8), opening.isWholeRepeat]).toEqual([['new'], false]);
  expect([connect(opening, recording, 12), opening.isWholeRepeat]).toEqual([['heard before'], true]);
});
