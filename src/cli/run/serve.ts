import { once } from 'node:events';
import { map } from 'rxjs';
import { Agent } from '../../agent.js';
import type { Config } from '../../config/schema.js';
import type { Logger } from '../../log.js';
import type { ConsoleMessage } from '../../messages/console.js';
import type { Interval } from '../../models/time.js';
import { startRetraining } from '../../site/learning/retraining.js';
import { Database } from '../../store/database.js';
import { gatherRows } from '../../store/records/gather-rows.js';
import { wallClock } from '../../streams/clocks.js';
import { fingerprint } from '../../streams/file-changes.js';
import { keepPlanFresh } from '../../streams/keep-plan-fresh.js';
import { liveInputs, recordingStartMs } from '../../streams/live-inputs.js';
import { inSlices } from '../../streams/operators/in-slices.js';
import { hearsRoom, keepHeapSmall, letYoungHeapGrow } from './small-heap.js';

/** The service: live audio in and MQTT out, until `signal` aborts. */
export async function serve(
  config: Config,
  log: Logger,
  signal: AbortSignal,
  onMessage?: (message: ConsoleMessage) => void,
  /** Left open, for a caller that reloads. */
  borrowed?: Database,
): Promise<void> {
  keepHeapSmall(config);
  const database = borrowed ?? Database.open(config.stateDir);
  const agent = new Agent(config, database, gatherRows(database, config), log);
  const { subscriptions } = agent;
  const { duty, faults } = agent.parts;
  try {
    const span = liveSpan(config);
    const now = (): number => span().endMs;
    const rosterFingerprint = config.roster && (await fingerprint(config.roster.file));
    await duty.plan.loadOrKeep(span());
    if (signal.aborted) return;
    const connected = await agent.connect(now);
    const { brokerUrl, boardUrl } = connected;
    if (boardUrl) log.info({ url: boardUrl }, 'Serving the board');
    subscriptions.add(agent.messages$.subscribe(onMessage));
    subscriptions.add(keepPlanFresh({ config, plan: duty.plan, faults }, span, rosterFingerprint).subscribe());
    await agent.awaitRecords(connected, signal);
    if (signal.aborted) return;
    agent.own(startRetraining(agent.retraining, now));
    void agent.startEncoder();
    const wallClock$ = wallClock();
    agent.keepHouse(wallClock$, () => span().startMs);
    agent.startNotifying(wallClock$.pipe(map(now)));
    const context = { config, database, wallClock$: wallClock$.pipe(inSlices()), settled: () => agent.settled() };
    for (const console of config.consoles) agent.watch(console, liveInputs(console, context));
    letYoungHeapGrow(hearsRoom(config));
    log.info({ consoles: config.consoles.length, url: brokerUrl }, 'Started');
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await agent.stop();
    if (!borrowed) database.close();
  }
}

/** From the earliest to the latest of the consoles' clocks. They differ only when recordings with a start are played. */
function liveSpan({ consoles, site }: Config): () => Interval {
  const beganMs = Date.now();
  const aheadMs = consoles.map(({ audio }) => (recordingStartMs(audio, site.timezone) ?? beganMs) - beganMs);
  return () => ({ startMs: Date.now() + Math.min(...aheadMs), endMs: Date.now() + Math.max(...aheadMs) });
}
