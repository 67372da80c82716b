/** Pieces are copied a block at a time, as two doubles. */
const BLOCK_BYTES = 16;
const MOST_NUMBERS_KEPT = 250_000;

/** Stands for some text that has been encoded. */
type Piece = number;
/** One for each line. */
export type Pieces = Int32Array;

/** Output put together from pieces that are encoded once. For millions of lines it is far faster than joining strings. */
export class ByteChunks {
  /** Each piece is its length in bytes, as a double, and then its text. A `Piece` is where it starts. */
  private pool = new Float64Array(BLOCK_BYTES);
  private pooled = 0;
  private chunk = new DataView(new ArrayBuffer(0));

  piece(text: string): Piece {
    const piece = this.pooled;
    this.pooled += 1 + Math.ceil(Buffer.byteLength(text) / 8);
    if (this.pooled + BLOCK_BYTES > this.pool.length) {
      const larger = new Float64Array(2 * this.pooled + BLOCK_BYTES);
      larger.set(this.pool);
      this.pool = larger;
    }
    this.pool[piece] = Buffer.from(this.pool.buffer, 8 * (piece + 1)).write(text);
    return piece;
  }

  /** A line for each place in the columns. The next call writes over it. */
  lines(columns: readonly Pieces[]): Buffer {
    const { pool, chunk } = this;
    const count = columns[0]?.length ?? 0;
    const room = chunk.byteLength - BLOCK_BYTES;
    let length = 0;
    for (let line = 0; line < count; line++) {
      for (let column = 0; column < columns.length; column++) {
        let from = columns[column]![line]!;
        let to = length;
        length = (length + (pool[from]! | 0)) | 0;
        if (length > room) {
          this.chunk = new DataView(new ArrayBuffer(2 * (length + BLOCK_BYTES)));
          return this.lines(columns);
        }
        // No UTF-8 spells a NaN, the one double whose bytes a copy might change.
        // What is copied past the end of one piece is overwritten by the next.
        for (; to < length; from += 2, to += BLOCK_BYTES) {
          chunk.setFloat64(to, pool[from + 1]!, true);
          chunk.setFloat64(to + 8, pool[from + 2]!, true);
        }
      }
    }
    return Buffer.from(chunk.buffer, 0, length);
  }
}

export type Cells<Value> = (values: readonly Value[]) => Pieces;

/** For a column that has only a few values. Most lines repeat the one above them. */
export function wordCells<Value>(out: ByteChunks, text: (value: Value) => string): Cells<Value> {
  const known = new Map<Value, Piece>();
  return (values) => {
    const pieces = new Int32Array(values.length);
    for (let at = 0, piece = 0; at < values.length; at++) {
      const value = values[at] as Value;
      if (at === 0 || value !== values[at - 1]) {
        if (!known.has(value)) known.set(value, out.piece(text(value)));
        piece = known.get(value)!;
      }
      pieces[at] = piece;
    }
    return pieces;
  };
}

/** For numbers that are rounded to `decimals`, and NaN. */
export function numberCells(out: ByteChunks, text: (value: number) => string, decimals = 1): Cells<number> {
  /** NaN comes first, and then the numbers by size, those below zero taking every other place. */
  const known: Piece[] = [];
  const scale = 2 * 10 ** decimals;
  const add = (place: number, value: number): Piece => {
    const piece = out.piece(text(value));
    if (place < MOST_NUMBERS_KEPT) {
      while (known.length < place) known.push(-1);
      known[place] = piece;
    }
    return piece;
  };
  return (values) => {
    const pieces = new Int32Array(values.length);
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      const place = Math.min(MOST_NUMBERS_KEPT, value < 0 ? 0.5 - value * scale : 1.5 + value * scale) | 0;
      pieces[at] = place < known.length && known[place]! >= 0 ? known[place]! : add(place, value);
    }
    return pieces;
  };
}
