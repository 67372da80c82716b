import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BehaviorSubject, filter, NEVER } from 'rxjs';
import { onTestFinished, vi } from 'vitest';
import { serve } from '../../src/cli/run/serve.js';
import { loadConfig } from '../../src/config/load-config.js';
import { History } from '../../src/store/history.js';
import * as clocks from '../../src/streams/clocks.js';
import * as inputs from '../../src/streams/live-inputs.js';
import { silentLog } from './desk.js';
import { waitUntil } from './live-site.js';

const MINUTE = 60_000;
/** A step of 10 min would be a jump of the clock. */
const STEP_MS = 7.5 * MINUTE;

/**
 * Whole services in this process, on a clock that runs as fast as they can. Consoles look at it every `tickMs` of local
 * time, and wherever it is stopped.
 */
export function drivenSite(startMs: number, tickMs: number, offsetMsAt: (timeMs: number) => number) {
  const tick$ = new BehaviorSubject({ timeMs: startMs });
  let stopMs = startMs;
  const now = () => tick$.value.timeMs;
  // A spy would remember each of its calls.
  const realNow = Date.now;
  Date.now = now;
  vi.spyOn(clocks, 'wallClock').mockReturnValue(tick$);
  const ticks$ = tick$.pipe(filter(({ timeMs }) => (timeMs + offsetMsAt(timeMs)) % tickMs === 0 || timeMs === stopMs));
  vi.spyOn(inputs, 'liveInputs').mockReturnValue({ audio$: NEVER, ticks$ });
  // An agent saves its history every 30 s, on a timer that this clock does not move.
  const { add } = History.prototype;
  vi.spyOn(History.prototype, 'add').mockImplementation(function (this: History, ...estimate) {
    add.apply(this, estimate);
    this.save();
  });
  const agents = [];
  onTestFinished(async () => {
    for (const agent of agents) await agent.stop();
    vi.restoreAllMocks();
    Date.now = realNow;
  });
  return {
    now,
    async runTo(timeMs: number) {
      const stepMs = Math.min(STEP_MS, tickMs);
      for (stopMs = timeMs; now() < stopMs; ) {
        tick$.next({ timeMs: Math.min(now() - (now() % stepMs) + stepMs, stopMs) });
        await setImmediate();
      }
    },
    async addAgent(folder: string, settings: object, onMessage: (message) => void) {
      const file = join(folder, 'agent.yaml');
      writeFileSync(file, JSON.stringify(settings));
      let running: { served: Promise<void>; stopper: AbortController } | undefined;
      const agent = {
        file,
        async start() {
          let hasEstimate = false;
          const stopper = new AbortController();
          const served = serve(await loadConfig(file), silentLog, stopper.signal, (message) => {
            hasEstimate ||= message.kind === 'estimate';
            onMessage(message);
          });
          running = { served, stopper };
          await Promise.race([served, waitUntil('an estimate', () => hasEstimate)]);
        },
        async stop() {
          running?.stopper.abort();
          await running?.served;
        },
      };
      agents.push(agent);
      await agent.start();
      return agent;
    },
  };
}
