// An agent's first console, through its real pipeline, fed by hand with ticks and with speech that is already measured.
import { NEVER, of, Subject } from 'rxjs';
import { createLogger } from '../dist/log.js';
import { buildParts } from '../dist/site/parts.js';
import { gatherRows } from '../dist/store/records/gather-rows.js';
import { consolePipeline } from '../dist/streams/pipeline.js';

export async function driveConsole({ config, database, graphId = '', span }) {
  const names = gatherRows(database, config);
  const parts = buildParts({ config, database, names, graphId, log: createLogger('error') });
  await parts.duty.plan.loadOrKeep(span);
  const [ticks$, speech$] = [new Subject(), new Subject()];
  const messages = [];
  let embedding;
  const links = {
    commands$: NEVER,
    encoder$: NEVER,
    embed: () => of(embedding),
    deliveryCounts: () => ({}),
    findSpeech: () => speech$,
  };
  consolePipeline({ audio$: NEVER, ticks$ }, parts.desk(config.consoles[0]), links).subscribe((message) =>
    messages.push(message),
  );
  return {
    ...parts,
    /** Returns the messages since the last tick. */
    tick(timeMs) {
      ticks$.next({ timeMs });
      return messages.splice(0);
    },
    speak(window) {
      embedding = window.embedding ?? 'unavailable';
      speech$.next({ ...window, kind: 'speech' });
      speech$.next({ ...window, kind: 'window' });
    },
  };
}
