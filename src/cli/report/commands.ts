import { type Command, Option } from 'commander';

const CONFIG = ['-c, --config <file>', 'the YAML config of an agent or a board'] as const;
const OUT = ['--out <file>', 'write it there, in place of printing it'] as const;

export function addReportCommands(program: Command): void {
  program
    .command('report')
    .description('what happened at every agent in up to a year: hours, limits, levels, alarms and mitigations')
    .requiredOption(...CONFIG)
    .requiredOption('--from <time>', "the start, in the site's time, such as 2027-01-01")
    .requiredOption('--to <time>', 'the end, which is left out, such as 2027-02-01')
    .option(...OUT)
    .addOption(
      new Option('--format <format>', "the default goes by --out's ending, or is html").choices([
        'html',
        'csv',
        'json',
      ]),
    )
    .action(async (options) => (await import('./run-report.js')).runReport(options));
  program
    .command('incident')
    .description('one printable page on a person at a moment: the estimate, duty, sleep, limits, alarms and actions')
    .requiredOption(...CONFIG)
    .requiredOption('--operator <id>', 'the person, as the roster names them')
    .requiredOption('--at <time>', "the moment, in the site's time, such as 2027-01-05T04:30")
    .option(...OUT)
    .action(async (options) => (await import('./run-incident.js')).runIncident(options));
}
