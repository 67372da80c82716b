import { type Command, Option } from 'commander';
import { InputError } from '../../errors.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { EXIT_INTERRUPTED, stopSignal } from '../stop-signal.js';
import type { FirstTry } from './first-try.js';

type ReplayFlags = FirstTry & { config?: string; format: 'table' | 'json' };

async function replay(audio: string | undefined, { config: file, format, ...firstTry }: ReplayFlags): Promise<void> {
  if ((audio === undefined) === (file === undefined)) throw new InputError('Give either a recording or -c FILE.');
  const signal = stopSignal();
  const nowMs = Math.floor(Date.now() / MS_PER_SECOND) * MS_PER_SECOND;
  const { printReplay } = await import('./print-replay.js');
  if (audio !== undefined) {
    const { firstTryConfig } = await import('./first-try.js');
    await printReplay(await firstTryConfig(audio, firstTry, nowMs), { format, nowMs, signal });
  } else if (file !== undefined) {
    const { loadConfig } = await import('../../config/load-config.js');
    const config = await loadConfig(file);
    await printReplay(config, { format, stateDir: config.stateDir, nowMs, signal });
  }
  if (signal.aborted) process.exitCode = EXIT_INTERRUPTED;
}

export function addReplayCommand(program: Command): void {
  const withoutConfig = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts('config');
  program
    .command('replay')
    .description('run recordings through the pipeline at full speed, with no broker and no change to the state')
    .argument('[audio]', 'a recording of one person who has agreed to this; needs no config')
    .option('-c, --config <file>', "replay this config's file sources instead")
    .addOption(withoutConfig('--roster <file>', "the speaker's roster"))
    .addOption(withoutConfig('--start <time>', 'when the recording began, such as 2027-01-05T02:00 (default: now)'))
    .addOption(withoutConfig('--timezone <zone>', "the zone of those times (default: this machine's)"))
    .addOption(withoutConfig('--operator <id>', 'who is speaking, when the roster leaves that open'))
    .addOption(withoutConfig('--channel <n>', "the speaker's channel, counted from 0 (default: 0)"))
    .addOption(new Option('--format <format>', 'json prints every message').choices(['table', 'json']).default('table'))
    .action(replay);
}
