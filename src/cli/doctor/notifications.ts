import { randomUUID } from 'node:crypto';
import type { Config } from '../../config/schema.js';
import { counted } from '../../files/text.js';
import { deliver, destinationsOf } from '../../notify/destinations.js';
import { type Diagnosis, fail, ok } from './diagnosis.js';

/** A trial reaches people, so it is sent only when asked for. */
export async function checkNotifications(
  config: Config,
  sendTrial: boolean,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const destinations = config.notify.flatMap(destinationsOf);
  const subject = 'notify';
  if (destinations.length === 0)
    return sendTrial ? [{ subject, ...fail('the config names no webhook or e-mail to send a trial to.') }] : [];
  if (!sendTrial)
    return [{ subject, ...ok(`${counted(destinations.length, 'destination')}, not tried. Add --send-trial to try.`) }];
  return Promise.all(
    destinations.map(async (destination) => {
      const problem = await deliver(config, destination, { id: randomUUID(), timeMs: Date.now(), alarm: null }, signal);
      const verdict = problem === undefined ? ok('it accepted a trial. Check that it arrived.') : fail(problem);
      return { subject: `${subject} ${destination.label}`, ...verdict };
    }),
  );
}
