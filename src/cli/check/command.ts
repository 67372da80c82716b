import type { Command } from 'commander';
import { formatProblem, ProblemsError } from '../../errors.js';

async function check(options: { config: string }): Promise<void> {
  const { checkSetup } = await import('./check-setup.js');
  const { problems, warnings } = await checkSetup(options.config, Date.now(), true, (file, lines) =>
    console.log([`${file}:`, ...lines].join('\n  ')),
  );
  for (const warning of warnings) console.error(formatProblem({ ...warning, message: `warning: ${warning.message}` }));
  if (problems.length > 0) throw new ProblemsError(problems);
  const caveat = warnings.length > 0 ? ', but read the warnings' : '';
  console.log(`${options.config}: no problems found${caveat}`);
}

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description(
      'show how the roster, sleep log and SDP files are read, and list every problem; exit 2 if there is one',
    )
    .requiredOption('-c, --config <file>', 'the YAML config')
    .action(check);
}
