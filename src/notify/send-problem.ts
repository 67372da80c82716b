import { InputError, messageOf } from '../errors.js';

/** The first that matches the error's code and message wins. */
const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/^E(NO)?AUTH/, 'The login was refused. Check username and passwordFile.'],
  [/^EENVELOPE/, 'The server refused the sender or the recipient. Check from and to, and whether it needs a login.'],
  [/^EMESSAGE/, "The server refused the message. Check the server's log."],
  [/altname/i, 'Its certificate is for another name. Use the name on the certificate.'],
  [/expired|not yet valid/i, "Its certificate is not valid now. Renew it, or set this machine's clock."],
  [/certificate/i, 'Its certificate is not trusted. Set caFile to the CA that signed it.'],
  [/^ETLS|STARTTLS|SSL|secure TLS/, 'TLS did not start. Check the port, and which kind of TLS it serves.'],
  [/ENOTFOUND|EAI_AGAIN|^EDNS/, 'Its name was not found. Check the spelling and the DNS.'],
  [/ECONNREFUSED/, 'Nothing listens there. Check the address and the port.'],
  [/abort|timeout|ETIMEDOUT|E(HOST|NET)UNREACH/i, 'It does not answer. Check the port, the network and any firewall.'],
];

/** The cause, then the remedy. It repeats no words of the error's or the server's, as they may hold a secret. */
export function sendProblem(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { code, responseCode } = error as { code?: string; responseCode?: number };
  const known = PROBLEMS.find(([pattern]) => pattern.test(`${code} ${messageOf(error)}`))?.[1];
  const problem = known ?? `The connection failed${code ? ` (${code})` : ''}. Check the server's log.`;
  return responseCode ? `SMTP ${responseCode}. ${problem}` : problem;
}
