import { isIP } from 'node:net';
import { z } from 'zod';
import { optionalFile } from '../files/fields.js';

export const isLoopback = (address: string): boolean =>
  address === 'localhost' || address === '::1' || (isIP(address) === 4 && address.startsWith('127.'));

export const webSchema = z
  .strictObject({
    address: z
      .string()
      .refine((text) => text === 'localhost' || isIP(text) > 0, 'must be an IP address, such as 127.0.0.1 or 0.0.0.0.')
      .default('127.0.0.1')
      .describe('Where to listen. Anything but loopback needs certFile, keyFile and a supervisor account.'),
    port: z.int().min(0).max(65_535).default(8480).describe('0 takes any free port.'),
    certFile: optionalFile('The TLS certificate, as PEM. The pages answer only to the names and addresses in it.'),
    keyFile: optionalFile('The private key of the certificate, as PEM.'),
    keyPassphraseFile: optionalFile("A file that holds only the key's passphrase, if it has one."),
    accountsFile: optionalFile(
      "Supervisors' passwords and operators' PINs, hashed. The default is accounts.json in stateDir.",
    ),
  })
  .superRefine(({ address, certFile, keyFile, keyPassphraseFile }, context) => {
    const problem = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (certFile && !keyFile) problem('certFile', 'needs a keyFile beside it.');
    if (keyFile && !certFile) problem('keyFile', 'needs a certFile beside it.');
    if (keyPassphraseFile && !keyFile) problem('keyPassphraseFile', 'needs a keyFile beside it.');
    if (isIP(address) > 0 && !isLoopback(address) && !certFile && !keyFile) {
      problem(
        'address',
        'can be reached from other machines, so it needs TLS. Add certFile and keyFile, or use 127.0.0.1.',
      );
    }
  })
  .describe("Serves the supervisor's board and the operator's page. For example { port: 8480 }.");

export type WebSettings = z.output<typeof webSchema>;
