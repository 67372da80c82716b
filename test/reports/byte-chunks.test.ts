import { expect, it } from 'vitest';
import { seededRandom } from '../../src/models/learning/random.js';
import { round } from '../../src/models/rounding.js';
import { ByteChunks, numberCells, wordCells } from '../../src/reports/byte-chunks.js';

const WORDS = ['', 'a', 'sixteen bytes ..', 'Zoë 夜勤 🌙', 'long '.repeat(40)];

it('gives the bytes that joining the text would, whatever the words and numbers', () => {
  const random = seededRandom(1);
  const out = new ByteChunks();
  const words = wordCells<string>(out, (word) => word);
  const numbers = numberCells(out, (value) => ` ${value}\n`, 3);
  for (const length of [1, 0, 500, 20_000, 3]) {
    const said = Array.from({ length }, () => WORDS[Math.floor(random() * WORDS.length)]);
    const values = said.map((_, line) =>
      line % 9 ? round((random() - 0.5) * 10 ** (16 * random() - 3), 3) : Number.NaN,
    );
    const expected = said.map((word, line) => `${word} ${values[line]}\n`).join('');
    words(said);
    numbers(values);
    expect(out.lines(length).equals(Buffer.from(expected))).toBe(true);
  }
});
