#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../errors.js';

const EXIT_BAD_INPUT = 2;

/** In the order of the help. */
const COMMANDS: readonly [names: string[], load: () => Promise<(program: Command) => void>][] = [
  [['demo'], async () => (await import('./demo/command.js')).addDemoCommand],
  [['run'], async () => (await import('./run/command.js')).addRunCommand],
  [['check'], async () => (await import('./check/command.js')).addCheckCommand],
  [['doctor'], async () => (await import('./doctor/command.js')).addDoctorCommand],
  [['tags'], async () => (await import('./tags.js')).addTagsCommand],
  [['replay'], async () => (await import('./replay/command.js')).addReplayCommand],
  [['forecast'], async () => (await import('./planning/forecast-command.js')).addForecastCommand],
  [['compare', 'cover', 'advise'], async () => (await import('./planning/what-if-commands.js')).addWhatIfCommands],
  [['models'], async () => (await import('./models.js')).addModelsCommand],
  [['report', 'incident'], async () => (await import('./report/commands.js')).addReportCommands],
  [['command'], async () => (await import('./command/command.js')).addSendCommand],
  [['log'], async () => (await import('./log.js')).addLogCommand],
  [['board'], async () => (await import('./board.js')).addBoardCommand],
  [['account', 'export', 'erase'], async () => (await import('./people/commands.js')).addPersonalDataCommands],
  [['enrol'], async () => (await import('./enrol/command.js')).addEnrolCommand],
  [['embed'], async () => (await import('./embed/command.js')).addEmbedCommand],
  [['train'], async () => (await import('./studies/train-command.js')).addTrainCommand],
  [['evaluate'], async () => (await import('./studies/evaluate-command.js')).addEvaluateCommand],
  [['face'], async () => (await import('./face/command.js')).addFaceCommand],
];

const program = new Command('midwatch')
  .description('Fatigue estimates for control rooms, from the roster and the voice. Advisory only.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .exitOverride();

// Only the one that is asked for is loaded. The help, and a suggestion for a mistyped name, need them all.
const asked = COMMANDS.filter(([names]) => names.includes(process.argv[2] ?? ''));
for (const [, load] of asked.length > 0 ? asked : COMMANDS) (await load())(program);

// A reader such as `head` may stop before the results do.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  else if (error instanceof InputError) {
    console.error(error.message);
    process.exitCode = EXIT_BAD_INPUT;
  } else throw error;
}
