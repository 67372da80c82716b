/** Pieces are copied a block at a time, as two doubles. */
const BLOCK_BYTES = 16;
const MOST_NUMBERS_KEPT = 250_000;

/** Stands for some text that has been encoded. */
type Piece = number;

/** Output put together from pieces that are encoded once. For millions of lines it is far faster than joining strings. */
export class ByteChunks {
  /** Each piece is its length in bytes, as a double, and then its text. A `Piece` is where it starts, and never 0. */
  private pool = new Float64Array(BLOCK_BYTES);
  private pooled = 1;
  private chunk = new DataView(new ArrayBuffer(0));
  /** The pieces of the next lines, column after column. */
  queue = new Int32Array(0);
  private queued = 0;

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

  /** Makes room in `queue` for a column, and gives where it starts. */
  reserve(count: number): number {
    this.queued += count;
    if (this.queued > this.queue.length) {
      const larger = new Int32Array(2 * this.queued);
      larger.set(this.queue);
      this.queue = larger;
    }
    return this.queued - count;
  }

  put(column: ArrayLike<Piece>): void {
    const start = this.reserve(column.length);
    this.queue.set(column, start);
  }

  /** The columns put since the last call, each of `count` pieces, as lines. The next call writes over them. */
  lines(count: number): Buffer {
    const { pool, chunk, queue, queued } = this;
    const room = chunk.byteLength - BLOCK_BYTES;
    let length = 0;
    for (let line = 0; line < count; line++) {
      for (let at = line; at < queued; at += count) {
        let from = queue[at]!;
        let to = length;
        length = (length + (pool[from]! | 0)) | 0;
        if (length > room) {
          this.chunk = new DataView(new ArrayBuffer(2 * (length + BLOCK_BYTES)));
          return this.lines(count);
        }
        // No UTF-8 spells a NaN, the one double whose bytes a copy might change.
        // What is copied past the end of one piece is overwritten by the next.
        do {
          chunk.setFloat64(to, pool[from + 1]!, true);
          chunk.setFloat64(to + 8, pool[from + 2]!, true);
          from += 2;
          to += BLOCK_BYTES;
        } while (to < length);
      }
    }
    this.queued = 0;
    return Buffer.from(chunk.buffer, 0, length);
  }
}

/** Puts out a column. */
export type Cells<Value> = (values: readonly Value[]) => void;

/** For a column that has only a few values. Most lines repeat the one above them. */
export function wordCells<Value>(out: ByteChunks, text: (value: Value) => string): Cells<Value> {
  const known = new Map<Value, Piece>();
  return (values) => {
    const start = out.reserve(values.length);
    const { queue } = out;
    for (let at = 0, piece = 0; at < values.length; at++) {
      const value = values[at] as Value;
      if (at === 0 || value !== values[at - 1]) {
        if (!known.has(value)) known.set(value, out.piece(text(value)));
        piece = known.get(value)!;
      }
      queue[start + at] = piece;
    }
  };
}

/** For numbers that are rounded to `decimals`, and NaN. */
export function numberCells(out: ByteChunks, text: (value: number) => string, decimals = 1): Cells<number> {
  /** NaN comes first, and then the numbers by size, those below zero taking every other place. */
  const known = new Int32Array(MOST_NUMBERS_KEPT + 1);
  const scale = 2 * 10 ** decimals;
  const add = (place: number, value: number): Piece => {
    const piece = out.piece(text(value));
    if (place < MOST_NUMBERS_KEPT) known[place] = piece;
    return piece;
  };
  return (values) => {
    const start = out.reserve(values.length);
    const { queue } = out;
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      const scaled = value < 0 ? 0.5 - value * scale : 1.5 + value * scale;
      const place = scaled > MOST_NUMBERS_KEPT ? MOST_NUMBERS_KEPT : scaled | 0;
      queue[start + at] = known[place] || add(place, value);
    }
  };
}
