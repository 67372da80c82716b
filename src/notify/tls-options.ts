import type { ConnectionOptions } from 'node:tls';
import { readCertificates } from '../files/secrets.js';

/** Verification is asked for by name, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off. */
export const tlsOptions = async (caFile: string | undefined): Promise<ConnectionOptions> => ({
  rejectUnauthorized: true,
  ca: caFile && (await readCertificates(caFile)).join(''),
});
