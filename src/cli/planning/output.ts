import { pipeline } from 'node:stream/promises';
import { printable } from '../../files/text.js';

/** Writes no faster than the reader takes it. The entry point deals with a reader that stops early. */
export const writeOut = (chunks: Iterable<string | Uint8Array>): Promise<void> => pipeline(chunks, process.stdout);

export const warn = (message: string): void => console.error(`Warning: ${printable(message)}`);
