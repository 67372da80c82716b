import { on } from 'node:events';
import type { Command } from 'commander';
import { STOP_SIGNALS, stopSignal } from '../stop-signal.js';
import { letYoungHeapGrow } from './small-heap.js';

async function run(options: { config: string }): Promise<void> {
  // Both listen before the slow imports, since an unheard signal would end the process.
  const signal = stopSignal();
  const reloads = on(process, 'SIGHUP', { close: STOP_SIGNALS });
  letYoungHeapGrow(false);
  const { runService } = await import('./run-service.js');
  await runService(options.config, signal, reloads);
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run the service: live audio and the roster in, estimates out over MQTT')
    .requiredOption('-c, --config <file>', 'the YAML config, which SIGHUP reloads')
    .action(run);
}
