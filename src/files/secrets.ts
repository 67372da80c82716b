import { X509Certificate } from 'node:crypto';
import { fileErrorCause, InputError } from '../errors.js';
import { readLimited } from './read-limited.js';

// No error here repeats any of a file's content. Each calls the file by `name`.

const MAX_FILE_MIB = 1;
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

export async function readSecretText(file: string, name = file): Promise<string> {
  try {
    return new TextDecoder().decode(await readLimited(file, MAX_FILE_MIB));
  } catch (error) {
    const cause = fileErrorCause(error).replaceAll(file, name);
    throw new InputError(`Cannot read ${name}: ${cause}. Check the path and its permissions.`);
  }
}

export async function readSecret(file: string | undefined, name = file): Promise<string | undefined> {
  if (file === undefined) return undefined;
  const [secret, ...rest] = (await readSecretText(file, name)).split(/[\r\n]/).filter((line) => line.trim());
  if (secret !== undefined && rest.length === 0 && !secret.includes('\0')) return secret;
  throw new InputError(`${name} must hold the secret alone, on one line of UTF-8 text. Save it again that way.`);
}

export async function readCertificates(file: string): Promise<X509Certificate[]> {
  const text = await readSecretText(file);
  try {
    return (text.match(PEM_CERTIFICATE) ?? [text]).map((pem) => new X509Certificate(pem));
  } catch {
    throw new InputError(`${file} is not a PEM certificate. Export it as PEM (Base-64), with BEGIN CERTIFICATE in it.`);
  }
}
