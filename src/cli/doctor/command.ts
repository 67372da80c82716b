import type { Command } from 'commander';
import { InputError } from '../../errors.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { EXIT_INTERRUPTED, stopSignal } from '../stop-signal.js';

interface DoctorOptions {
  readonly config?: string;
  readonly listen: string;
  readonly sendTrial?: boolean;
}

async function doctor({ config: file, listen, sendTrial }: DoctorOptions): Promise<void> {
  if (sendTrial && file === undefined) throw new InputError('--send-trial needs -c FILE.');
  const { parseDurationMs } = await import('../../files/time-text.js');
  const listenMs = parseDurationMs(listen);
  if (listenMs < MS_PER_SECOND || listenMs > 10 * MS_PER_MINUTE)
    throw new InputError('--listen must be from 1s to 10m.');
  const { examine } = await import('./examine.js');
  const { diagnosisText } = await import('./diagnosis.js');
  const signal = stopSignal();
  console.error(
    file === undefined
      ? 'Add -c FILE to check the roster, state, broker and audio too.'
      : `Live audio is sampled for ${listen}. Have the operator talk.`,
  );
  let failures = 0;
  try {
    for await (const diagnosis of examine({ file, listenMs, sendTrial, signal })) {
      signal.throwIfAborted();
      console.log(diagnosisText(diagnosis));
      if (diagnosis.status === 'fail') failures++;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (signal.aborted) process.exitCode = EXIT_INTERRUPTED;
  else if (failures > 0) throw new InputError(`${failures} of the checks failed.`);
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the devices, audio, broker, clock, model, roster and state; exit 2 if one fails')
    .option('-c, --config <file>', 'the YAML config; without it, only this machine is checked')
    .option('--listen <duration>', 'how long to sample live audio', '5s')
    .option('--send-trial', "send a trial message to each webhook and address in the config's notify")
    .action(doctor);
}
