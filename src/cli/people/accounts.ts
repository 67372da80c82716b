import { randomInt } from 'node:crypto';
import { type BoardConfig, loadBoardConfig } from '../../config/board-config.js';
import { namesIn } from '../../config/known-ids.js';
import { InputError } from '../../errors.js';
import { printable } from '../../files/text.js';
import { MS_PER_DAY } from '../../models/time.js';
import { readRoster } from '../../roster/read-roster.js';
import { openAccounts, SECRET_NAMES } from '../../store/accounts/accounts.js';
import type { Role } from '../../store/accounts/accounts-file.js';
import { warn } from '../planning/output.js';
import { knownId } from './known-id.js';
import { prompt } from './prompt.js';
import { withCopies } from './saved-state.js';

interface Options {
  readonly config: string;
  readonly supervisor?: boolean;
  readonly display?: boolean;
  readonly generate?: boolean;
}

/** The letters leave out those that look alike. */
const GENERATED = {
  pin: { characters: '0123456789', length: 6 },
  password: { characters: 'abcdefghjkmnpqrstuvwxyz23456789', length: 16 },
};

const roleIn = ({ supervisor, display }: Options): Role =>
  supervisor ? 'supervisor' : display ? 'display' : 'operator';

function randomSecret(role: Role): string {
  const { characters, length } = GENERATED[role === 'operator' ? 'pin' : 'password'];
  return Array.from({ length }, () => characters[randomInt(characters.length)]).join('');
}

/** Never from an argument, which other users of the machine can read. */
async function askForSecret(name: string): Promise<string> {
  const questions = process.stdin.isTTY ? [`New ${name}: `, 'Once more: '] : [''];
  const [secret, ...repeats] = await prompt(questions, { isSecret: true });
  if (secret === undefined || repeats.length < questions.length - 1)
    throw new InputError(`No ${name} was given. Type it, pipe it in, or use --generate.`);
  if (repeats.some((repeat) => repeat !== secret)) throw new InputError('The two differ, so nothing was changed.');
  return secret;
}

/** The file, as the agent may not have run yet. One that is broken is reported by the agent and by `check`. */
async function rosteredIds(config: BoardConfig): Promise<readonly string[]> {
  if (!config.roster) return [];
  const span = { startMs: Date.now(), endMs: Date.now() + MS_PER_DAY };
  try {
    return (await readRoster(config.roster, { timezone: config.site.timezone, span, names: namesIn(config) }))
      .operators;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** A board alone has no roster, so it takes any id. Its page tells a person whom no agent knows. */
async function rosterSpelling(config: BoardConfig, typed: string): Promise<string> {
  const rostered = await rosteredIds(config);
  const { id, isKnown, doubt } = await withCopies(config, (copies) => knownId(config, copies, typed, rostered));
  if (isKnown) return id;
  if (doubt) throw new InputError(doubt);
  if (config.consoles) {
    throw new InputError(
      `${printable(id)} is in neither the config nor the roster, so their check-ins would count for nobody. Correct the id, or list it under operators.`,
    );
  }
  warn(`${id} is not known on this machine yet. Check that the roster spells it so.`);
  return id;
}

export async function addAccount(typed: string, options: Options): Promise<void> {
  const config = await loadBoardConfig(options.config);
  const accounts = openAccounts(config);
  const role = roleIn(options);
  const name = SECRET_NAMES[role];
  const id = role === 'operator' ? await rosterSpelling(config, typed) : accounts.spelling(role, typed);
  const secret = options.generate ? randomSecret(role) : await askForSecret(name);
  await accounts.add(role, id, secret);
  console.error(
    `Saved in ${accounts.file}. The ${role} ${printable(id)} can sign in with this ${name}${options.generate ? ':' : '.'}`,
  );
  if (options.generate) console.log(secret);
}

export async function removeAccount(typed: string, options: Options): Promise<void> {
  const accounts = openAccounts(await loadBoardConfig(options.config));
  const role = roleIn(options);
  const id = accounts.spelling(role, typed);
  if (!accounts.remove(role, id))
    throw new InputError(
      `There is no ${role} ${printable(id)}. "midwatch account list" shows each account and its role.`,
    );
  console.error(`Removed the ${role} ${printable(id)}.`);
}

export async function listAccounts(options: Options): Promise<void> {
  const accounts = openAccounts(await loadBoardConfig(options.config)).list();
  for (const line of accounts.map(({ role, id }) => `${role}\t${printable(id)}`).sort()) console.log(line);
  if (accounts.length === 0) console.error('There are no accounts. Make one with "midwatch account add".');
}
