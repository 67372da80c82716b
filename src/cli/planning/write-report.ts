import { access, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileErrorCause, InputError } from '../../errors.js';

/** Checks the name first: a long report takes a while, and a slip must not overwrite the roster. */
export async function writeReport(file: string, draw: () => string): Promise<void> {
  if (!/\.html?$/i.test(file)) throw new InputError('--report: give a name that ends in .html.');
  const refuse = (error: unknown): never => {
    throw new InputError(`The report could not be written to ${file}: ${fileErrorCause(error)}.`);
  };
  await access(dirname(file), constants.W_OK).catch(refuse);
  await writeFile(file, draw()).catch(refuse);
  console.error(`Wrote ${file}`);
}
