// For millions of short lines, copying pieces that were encoded once is several times as fast as joining strings.

const WORD_BYTES = 8;
const CHUNK_BYTES = 65_536;
const MOST_NUMBERS_KEPT = 250_000;

/** Printable text, held as doubles so that it is copied eight bytes at a time. Only U+007F could spell a NaN. */
export class Piece {
  readonly words: number[] = [];
  readonly bytes: number;

  constructor(text: string) {
    const padded = Buffer.from(text + ' '.repeat(WORD_BYTES));
    this.bytes = padded.length - WORD_BYTES;
    for (let at = 0; at < this.bytes; at += WORD_BYTES) this.words.push(padded.readDoubleLE(at));
  }
}

/** The pieces for a column that has only a few values. */
export class WordPieces<Value> {
  private readonly pieces = new Map<Value, Piece>();
  private latestValue: Value | undefined;
  private latest: Piece | undefined;

  constructor(private readonly text: (value: Value) => string) {}

  /** Most lines repeat the word above them. */
  of(value: Value): Piece {
    return (value === this.latestValue && this.latest) || this.change(value);
  }

  private change(value: Value): Piece {
    this.latestValue = value;
    this.latest = this.pieces.get(value) ?? new Piece(this.text(value));
    this.pieces.set(value, this.latest);
    return this.latest;
  }
}

/** The pieces for a column of numbers that are rounded to `decimals`. */
export class NumberPieces {
  /** Null comes first, and then the numbers by size, those below zero taking every other place. */
  private readonly known: (Piece | undefined)[] = [];
  private readonly scale: number;

  constructor(
    private readonly text: (value: number | null) => string,
    decimals = 1,
  ) {
    this.scale = 2 * 10 ** decimals;
  }

  of(value: number | null): Piece {
    const place = value === null ? 0 : Math.floor(Math.abs(value) * this.scale + (value < 0 ? 0.5 : 1.5));
    return this.known[place] ?? this.add(place, value);
  }

  private add(place: number, value: number | null): Piece {
    const piece = new Piece(this.text(value));
    if (place < MOST_NUMBERS_KEPT) {
      // With a long gap in it, an array becomes slow to read.
      while (this.known.length < place) this.known.push(undefined);
      this.known[place] = piece;
    }
    return piece;
  }
}

/** Gathers pieces into chunks. */
export class ByteChunks {
  private room = 2 * CHUNK_BYTES;
  private view = new DataView(new ArrayBuffer(this.room));
  private length = 0;

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  put({ words, bytes }: Piece): void {
    if (this.length + bytes + WORD_BYTES > this.room) this.grow(bytes);
    const { view, length } = this;
    for (let word = 0; word < words.length; word++)
      view.setFloat64(length + word * WORD_BYTES, words[word] as number, true);
    this.length += bytes;
  }

  /** A copy of all that was put since the last call. */
  take(): Buffer {
    const chunk = Buffer.from(new Uint8Array(this.view.buffer, 0, this.length));
    this.length = 0;
    return chunk;
  }

  private grow(bytes: number): void {
    this.room = 2 * (this.room + bytes);
    this.view = new DataView(Buffer.concat([new Uint8Array(this.view.buffer)], this.room).buffer);
  }
}
