const WORD_BYTES = 8;
const PIECES_IN_CHUNK = 16_384;
const MOST_NUMBERS_KEPT = 250_000;

/** Stands for some text that has been encoded. */
export type Piece = number;

/** Output put together from pieces that are encoded once. For millions of lines it is far faster than joining strings. */
export class ByteChunks {
  private pool = Buffer.alloc(0);
  /** Where each piece starts in the pool, which is where the one before it ends. */
  private readonly starts = [0];
  private readonly queue: Piece[] = [];
  private queued = 0;

  get isFull(): boolean {
    return this.queued >= PIECES_IN_CHUNK;
  }

  piece(text: string): Piece {
    const start = this.starts.at(-1) ?? 0;
    const end = start + Buffer.byteLength(text);
    if (end + 2 * WORD_BYTES > this.pool.length) this.pool = Buffer.concat([this.pool], 2 * (end + WORD_BYTES));
    this.pool.write(text, start);
    return this.starts.push(end) - 2;
  }

  put(piece: Piece): void {
    this.queue[this.queued++] = piece;
  }

  /** All that was put since the last call. */
  take(): Buffer {
    const { starts, queue, queued } = this;
    const startOf = (piece: Piece): number => starts[piece] as number;
    let length = 0;
    for (let at = 0; at < queued; at++) length += startOf((queue[at] as Piece) + 1) - startOf(queue[at] as Piece);
    const chunk = Buffer.allocUnsafeSlow(length + 2 * WORD_BYTES);
    const source = new DataView(this.pool.buffer, this.pool.byteOffset);
    const target = new DataView(chunk.buffer);
    for (let at = 0, to = 0; at < queued; at++) {
      const piece = queue[at] as Piece;
      const end = startOf(piece + 1);
      let from = startOf(piece);
      // No UTF-8 spells a NaN, the one double whose bytes a copy might change.
      // What is copied past the end of one piece is overwritten by the next.
      for (; from < end; from += 2 * WORD_BYTES, to += 2 * WORD_BYTES) {
        target.setFloat64(to, source.getFloat64(from, true), true);
        target.setFloat64(to + WORD_BYTES, source.getFloat64(from + WORD_BYTES, true), true);
      }
      to -= from - end;
    }
    this.queued = 0;
    return chunk.subarray(0, length);
  }
}

/** Puts out the cells of a column that has only a few values. */
export class WordColumn<Value> {
  private readonly pieces = new Map<Value, Piece>();
  private latestValue: Value | undefined;
  private latest: Piece = 0;

  constructor(
    private readonly out: ByteChunks,
    private readonly text: (value: Value) => string,
  ) {}

  /** Most lines repeat the word above them. */
  put(value: Value): void {
    if (value !== this.latestValue) this.change(value);
    this.out.put(this.latest);
  }

  private change(value: Value): void {
    this.latestValue = value;
    this.latest = this.pieces.get(value) ?? this.out.piece(this.text(value));
    this.pieces.set(value, this.latest);
  }
}

/** The same for numbers that are rounded to `decimals`. */
export class NumberColumn {
  /** Null comes first, and then the numbers by size, those below zero taking every other place. */
  private readonly pieces: (Piece | undefined)[] = [];
  private readonly scale: number;

  constructor(
    private readonly out: ByteChunks,
    private readonly text: (value: number | null) => string,
    decimals = 1,
  ) {
    this.scale = 2 * 10 ** decimals;
  }

  put(value: number | null): void {
    const place = value === null ? 0 : Math.floor(Math.abs(value) * this.scale + (value < 0 ? 0.5 : 1.5));
    this.out.put(this.pieces[place] ?? this.add(place, value));
  }

  private add(place: number, value: number | null): Piece {
    const piece = this.out.piece(this.text(value));
    if (place < MOST_NUMBERS_KEPT) {
      // With a long gap in it, an array becomes slow to read.
      while (this.pieces.length < place) this.pieces.push(undefined);
      this.pieces[place] = piece;
    }
    return piece;
  }
}
