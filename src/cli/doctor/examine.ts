import { readConfig } from '../../config/load-config.js';
import type { Config } from '../../config/schema.js';
import { formatProblem } from '../../errors.js';
import { checkSetup } from '../check/check-setup.js';
import { checkBrokers } from './brokers.js';
import { type Diagnosis, diagnose, fail, ok, type Verdict, warn } from './diagnosis.js';
import { judgeAudio } from './judge-audio.js';
import { listen } from './listen.js';
import { checkClock, checkDevices, checkModel, checkState } from './machine.js';
import { checkNotifications } from './notifications.js';

export interface Examination {
  readonly file: string | undefined;
  readonly listenMs: number;
  readonly sendTrial?: boolean;
  readonly signal: AbortSignal;
}

/** Each diagnosis as it is made. The only connections are to the config's brokers and streams and, for a trial, its `notify`. */
export async function* examine({ file, listenMs, sendTrial = false, signal }: Examination): AsyncGenerator<Diagnosis> {
  const config = file === undefined ? undefined : (await readConfig(file)).config;
  if (file !== undefined) yield await diagnose('config and roster', () => checkFiles(file, config));
  yield await diagnose('clock', () => checkClock(config?.site.timezone ?? 'UTC'));
  const sources = config?.consoles.flatMap(({ id, audio }) => (audio ? { id, audio } : [])) ?? [];
  if (!config || sources.some(({ audio }) => audio.type === 'device')) yield await diagnose('devices', checkDevices);
  yield await diagnose('voice model', async () =>
    config && !(sources.length > 0 && config.operators.some(({ voice }) => voice))
      ? ok('not needed, as no voice is analysed')
      : checkModel(config?.encoder),
  );
  if (!config) return;
  yield await diagnose('state', () => checkState(config.stateDir));
  yield* await checkBrokers(config);
  yield* await checkNotifications(config, sendTrial, signal);
  yield* await Promise.all(
    sources.map(({ id, audio }) =>
      diagnose(`audio at ${id}`, async () => judgeAudio(await listen(audio, config, listenMs, signal), audio)),
    ),
  );
}

async function checkFiles(file: string, config: Config | undefined): Promise<Verdict> {
  const { problems, warnings } = await checkSetup(file, Date.now());
  const details = [...problems, ...warnings].map(formatProblem);
  if (problems.length > 0) return { ...fail('correct these, and run this again'), details };
  if (warnings.length > 0) return { ...warn('usable, but check these'), details };
  return config?.roster
    ? ok('no problems found')
    : warn('there is no roster, so no estimate will be "normal". Add roster: { file: roster.csv }.');
}
