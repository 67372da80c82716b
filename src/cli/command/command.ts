import { Argument, type Command } from 'commander';
import { ABSENCE_TYPES, MITIGATION_TYPES } from '../../messages/entry-kinds.js';
import { ACTIONS } from '../../models/actions.js';

export function addSendCommand(program: Command): void {
  program
    .command('command')
    .description('have a running agent record a deviation, an absence or the like, sign someone in, or act on an alarm')
    .addArgument(new Argument('<action>', 'what to do').choices(ACTIONS))
    .requiredOption('-c, --config <file>', 'the YAML config of an agent or a board')
    .option('--console <id>', 'where; an absence, a swap, a deviation, a mitigation or an undo needs none')
    .option('--operator <id>', 'whom it is about')
    .option('--from <time>', "the start, in the site's time, such as 2027-01-05T06:00")
    .option('--to <time>', 'the end')
    .option('--by <name>', 'who records it; the default is your login')
    .option('--note <text>', 'kept with it; leave out health details')
    .option('--reason <text>', 'deviation: why it is needed')
    .option('--approver <name>', 'deviation: who approved it')
    .option('--countermeasures <text>', 'deviation: what is done to offset it')
    .option('--rules <id...>', 'deviation: the rules set aside; the default is all')
    .option('--type <type>', `absence: ${ABSENCE_TYPES.join(', ')}; mitigation: ${MITIGATION_TYPES.join(', ')}`)
    .option('--with <id>', 'swap: who takes the duty')
    .option('--return-from <time>', 'swap: the start of the duty given in return')
    .option('--return-to <time>', 'swap: its end')
    .option('--entry <id>', 'undo: the id that was printed, or is in "midwatch log"')
    .option('--alarm <name>', 'acknowledge, shelve, unshelve, note: such as hours/op-17')
    .option('--minutes <number>', 'shelve, upset: for how long', Number)
    .option('--join', 'sign-in: relieve nobody')
    .option('--if-free', 'sign-in: refuse if somebody else is there')
    .action(async (action, options) => (await import('./send.js')).sendCommand(action, options));
}
