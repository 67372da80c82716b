import { printable } from '../../files/text.js';

/** Asks for a chunk only once the last is written. The entry point deals with errors, such as a reader that stops early. */
export async function writeOut(chunks: Iterable<string | Uint8Array>): Promise<void> {
  for (const chunk of chunks) await new Promise((resolve) => process.stdout.write(chunk, resolve));
}

export const warn = (message: string): void => console.error(`Warning: ${printable(message)}`);
