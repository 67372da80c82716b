import { createPrivateKey, type KeyObject } from 'node:crypto';
import type { IClientOptions } from 'mqtt';
import type { MqttSettings } from '../config/mqtt-schema.js';
import { InputError } from '../errors.js';
import { readCertificates, readSecret, readSecretText } from '../files/secrets.js';

export type Credentials = Pick<IClientOptions, 'username' | 'password' | 'ca' | 'cert' | 'key'>;

/** Reads and checks the secrets that the config names. No error repeats any of their content. */
export async function readCredentials(settings: Partial<Omit<MqttSettings, 'url'>> = {}): Promise<Credentials> {
  const { username, passwordFile, caFile, certFile, keyFile, keyPassphraseFile } = settings;
  const credentials: Credentials = { username, password: await readSecret(passwordFile) };
  if (caFile) credentials.ca = (await readCertificates(caFile)).join('');
  if (certFile && keyFile) {
    const chain = await readCertificates(certFile);
    const key = await readKey(keyFile, await readSecret(keyPassphraseFile));
    if (!chain[0]?.checkPrivateKey(key)) {
      throw new InputError(`${keyFile} is not the key of ${certFile}. Give the pair that was issued together.`);
    }
    credentials.cert = chain.join('');
    credentials.key = key.export({ type: 'pkcs8', format: 'pem' }).toString();
  }
  return credentials;
}

async function readKey(file: string, passphrase: string | undefined): Promise<KeyObject> {
  const key = await readSecretText(file);
  try {
    return createPrivateKey({ key, passphrase });
  } catch {
    throw new InputError(
      key.includes('ENCRYPTED')
        ? `${file} is encrypted and could not be unlocked. Put its passphrase in the file named by keyPassphraseFile.`
        : `${file} is not a PEM private key. Export it as PEM, with BEGIN PRIVATE KEY in it.`,
    );
  }
}
