import { once } from 'node:events';
import type { Command } from 'commander';
import { parseTimeMs } from '../files/time-text.js';

async function printLog(options: { config: string; from?: string }): Promise<void> {
  const { loadBoardConfig } = await import('../config/board-config.js');
  const { ActionLog } = await import('../store/action-log.js');
  const { withCopies } = await import('./people/saved-state.js');
  const config = await loadBoardConfig(options.config);
  const fromMs = options.from === undefined ? 0 : parseTimeMs(options.from, config.site.timezone);
  await withCopies(config, async (copies) => {
    for (const database of copies) {
      for (const { kind, entry } of new ActionLog(database).since(fromMs)) {
        if (!process.stdout.write(`${JSON.stringify({ kind, ...entry })}\n`)) await once(process.stdout, 'drain');
      }
    }
  });
}

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description('print the action log, one alarm transition or command a line, as JSON')
    .requiredOption('-c, --config <file>', 'the YAML config of an agent or a board')
    .option('--from <time>', 'leave out what came before')
    .action(printLog);
}
