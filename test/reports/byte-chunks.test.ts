import { expect, it } from 'vitest';
import { seededRandom } from '../../src/models/learning/random.js';
import { round } from '../../src/models/rounding.js';
import { ByteChunks, NumberColumn, WordColumn } from '../../src/reports/byte-chunks.js';

const WORDS = ['', 'a', 'sixteen bytes ..', 'Zoë 夜勤 🌙', 'long '.repeat(40)];

it('gives the bytes that joining the text would, whatever the words and numbers', () => {
  const random = seededRandom(1);
  const out = new ByteChunks();
  const words = new WordColumn<string>(out, (word) => word);
  const numbers = new NumberColumn(out, (value) => ` ${value}\n`, 3);
  const chunks = [];
  let expected = '';
  for (let line = 0; line < 20_000; line++) {
    const word = WORDS[Math.floor(random() * WORDS.length)];
    const value = line % 9 === 0 ? null : round((random() - 0.5) * 10 ** (16 * random() - 3), 3);
    words.put(word);
    numbers.put(value);
    expected += `${word} ${value}\n`;
    if (out.isFull) chunks.push(out.take());
  }
  expect(chunks.length).toBeGreaterThan(1);
  expect(Buffer.concat([...chunks, out.take()]).equals(Buffer.from(expected))).toBe(true);
});
