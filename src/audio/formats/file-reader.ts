import { type FileHandle, open } from 'node:fs/promises';

const READ_AHEAD_BYTES = 256 * 1024;
const SEARCH_BYTES = 64 * 1024;

/** Reads any part of a file through one read-ahead buffer, so that many small reads cost few system calls. */
export class FileReader {
  private buffer = Buffer.alloc(0);
  private bufferStart = 0;

  private constructor(
    readonly path: string,
    readonly size: number,
    private readonly handle: FileHandle,
  ) {}

  static async open(path: string): Promise<FileReader> {
    const handle = await open(path);
    return new FileReader(path, (await handle.stat()).size, handle);
  }

  /** Shorter than `length` only at the end of the file. Later reads leave the result intact. */
  async bytes(start: number, length: number): Promise<Buffer> {
    const end = Math.min(start + length, this.size);
    if (end <= start) return Buffer.alloc(0);
    if (start < this.bufferStart || end > this.bufferStart + this.buffer.length) {
      const buffer = Buffer.allocUnsafe(Math.min(length + READ_AHEAD_BYTES, this.size - start));
      const { bytesRead } = await this.handle.read(buffer, 0, buffer.length, start);
      this.buffer = buffer.subarray(0, bytesRead);
      this.bufferStart = start;
    }
    return this.buffer.subarray(start - this.bufferStart, end - this.bufferStart);
  }

  async text(start: number, length: number): Promise<string> {
    return (await this.bytes(start, length)).toString('latin1');
  }

  /** Where `marker` next stands, at `start` or within 64 KiB of it. */
  async find(marker: Uint8Array | string, start: number): Promise<number | undefined> {
    const found = (await this.bytes(start, SEARCH_BYTES)).indexOf(marker);
    return found < 0 ? undefined : start + found;
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}
