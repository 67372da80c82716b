import { type Command, Option } from 'commander';

const CONFIG = ['-c, --config <file>', 'the YAML config of an agent or a board'] as const;
const OPERATOR = ['--operator <id>', 'the person, as the roster names them'] as const;
const SUPERVISOR = ['--supervisor', "a supervisor's password, in place of an operator's PIN"] as const;
const displayOption = (): Option =>
  new Option('--display', "a wall display's password: it sees the board, and can change nothing").conflicts(
    'supervisor',
  );

export function addPersonalDataCommands(program: Command): void {
  const account = program
    .command('account')
    .description("manage operators' PINs, and the passwords of supervisors and displays");
  account
    .command('add <id>')
    .description('add an account, or give it a new secret; asks for the secret, or reads it from stdin')
    .requiredOption(...CONFIG)
    .option(...SUPERVISOR)
    .addOption(displayOption())
    .option('--generate', 'make a random secret, and print it')
    .action(async (id, options) => (await import('./accounts.js')).addAccount(id, options));
  account
    .command('remove <id>')
    .description('remove an account, and end its sessions')
    .requiredOption(...CONFIG)
    .option(...SUPERVISOR)
    .addOption(displayOption())
    .action(async (id, options) => (await import('./accounts.js')).removeAccount(id, options));
  account
    .command('list')
    .description('print the role and id of each account')
    .requiredOption(...CONFIG)
    .action(async (options) => (await import('./accounts.js')).listAccounts(options));

  program
    .command('export')
    .description('print all that this machine holds about one person, as JSON')
    .requiredOption(...CONFIG)
    .requiredOption(...OPERATOR)
    .action(async (options) => (await import('./export.js')).exportPerson(options));
  program
    .command('erase')
    .description('erase one person from every agent and board of the site')
    .requiredOption(...CONFIG)
    .requiredOption(...OPERATOR)
    .option('--yes', 'do not ask first, as is the case anyway without a terminal')
    .action(async (options) => (await import('./erase.js')).erasePerson(options));
}
