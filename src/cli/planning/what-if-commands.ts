import type { Command } from 'commander';
import { addPlanningOptions, formatOption, rosterOption, rulesOptions } from './options.js';
import type { CoverOptions } from './run-cover.js';
import type { WhatIfOptions } from './run-what-if.js';

const load = (): Promise<typeof import('./run-what-if.js')> => import('./run-what-if.js');

const example = (line: string): string => `\nExample:\n  midwatch ${line} --timezone America/Chicago`;

export function addWhatIfCommands(program: Command): void {
  const compare = program
    .command('compare')
    .description('show what a change of roster does to sleepiness and hours limits')
    .argument('<before>', 'the roster as it is')
    .argument('<after>', 'the roster as it might be')
    .option('--from <time>', 'the start of the period')
    .option('--to <time>', 'its end')
    .option('--report <file.html>', 'also write a page that prints')
    .addOption(formatOption('json'));
  addPlanningOptions(rulesOptions(compare))
    .addHelpText('after', example('compare now.csv proposed.csv --from 2027-01-04 --to 2027-02-01'))
    .action(async (before: string, after: string, options: WhatIfOptions) =>
      (await load()).runCompare(before, after, options),
    );

  const cover = program
    .command('cover')
    .description('rank who can best take an open shift')
    .addOption(rosterOption())
    .option('--from <time>', 'the start of the shift')
    .option('--to <time>', 'its end')
    .option('--for <id>', 'whose shift it was; they are not ranked')
    .option('--console <id>', "rank only those qualified for it (default: that of --for's shift, or of the open shift)")
    .addOption(formatOption('json'));
  addPlanningOptions(rulesOptions(cover))
    .addHelpText('after', example('cover --roster roster.csv --from 2027-01-12T18:00 --to 2027-01-13T06:00'))
    .action(async (options: CoverOptions) => (await import('./run-cover.js')).runCover(options));

  const advise = program
    .command('advise')
    .description('find the best nap and time of caffeine for one duty; not medical advice')
    .addOption(rosterOption())
    .option('--from <time>', 'advise on the rostered duty in progress then, or else the next')
    .option('--to <time>', 'with --from, the times of a duty that need not be in a roster')
    .option('--dose <mg>', 'milligrams of caffeine (default: 100, about a cup of coffee)')
    .addOption(formatOption('json'));
  addPlanningOptions(advise)
    .addHelpText('after', example('advise --roster roster.csv --operator op-17 --from 2027-01-12'))
    .action(async (options: WhatIfOptions) => (await load()).runAdvise(options));
}
