import type { Command } from 'commander';

async function tags(options: { config: string; screen: boolean }): Promise<void> {
  const { loadConfig } = await import('../config/load-config.js');
  const { tagListCsv } = await import('../mqtt/tag-list.js');
  const { writeOut } = await import('./planning/output.js');
  await writeOut(tagListCsv(await loadConfig(options.config), options.screen));
}

export function addTagsCommand(program: Command): void {
  program
    .command('tags')
    .description('print every JSON key and Sparkplug metric as CSV, for setting up a SCADA')
    .requiredOption('-c, --config <file>', 'the YAML config')
    .option('--screen', 'print only the ten or so for each console that a screen needs', false)
    .action(tags);
}
