#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../errors.js';
import { addBoardCommand } from './board.js';
import { addCheckCommand } from './check/command.js';
import { addSendCommand } from './command/command.js';
import { addDemoCommand } from './demo/command.js';
import { addDoctorCommand } from './doctor/command.js';
import { addEmbedCommand } from './embed/command.js';
import { addEnrolCommand } from './enrol/command.js';
import { addFaceCommand } from './face/command.js';
import { addLogCommand } from './log.js';
import { addModelsCommand } from './models.js';
import { addPersonalDataCommands } from './people/commands.js';
import { addForecastCommand } from './planning/forecast-command.js';
import { addWhatIfCommands } from './planning/what-if-commands.js';
import { addReplayCommand } from './replay/command.js';
import { addReportCommands } from './report/commands.js';
import { addRunCommand } from './run/command.js';
import { addEvaluateCommand } from './studies/evaluate-command.js';
import { addTrainCommand } from './studies/train-command.js';
import { addTagsCommand } from './tags.js';

const EXIT_BAD_INPUT = 2;

const program = new Command('midwatch')
  .description('Fatigue estimates for control rooms, from the roster and the voice. Advisory only.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .exitOverride();

addDemoCommand(program);
addRunCommand(program);
addCheckCommand(program);
addDoctorCommand(program);
addTagsCommand(program);
addReplayCommand(program);
addForecastCommand(program);
addWhatIfCommands(program);
addModelsCommand(program);
addReportCommands(program);
addSendCommand(program);
addLogCommand(program);
addBoardCommand(program);
addPersonalDataCommands(program);
addEnrolCommand(program);
addEmbedCommand(program);
addTrainCommand(program);
addEvaluateCommand(program);
addFaceCommand(program);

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
