import { type Addresses, Agent, type AgentMessage, type PageOptions } from '../../agent.js';
import type { Recording } from '../../audio/recording.js';
import type { Config } from '../../config/schema.js';
import type { Logger } from '../../log.js';
import { MS_PER_DAY } from '../../models/time.js';
import { Database } from '../../store/database.js';
import { gatherRows } from '../../store/records/gather-rows.js';
import { copyOfState } from '../../store/records/state-copy.js';
import { rewind } from '../../store/rewind.js';
import { type PlayOptions, play } from '../../streams/replay/play.js';
import { Playhead } from '../../streams/replay/playhead.js';

export type AgentParts = Pick<Agent, 'parts' | 'database' | 'retraining' | 'embed'>;

export interface ReplayOptions extends Omit<PlayOptions, 'settled'> {
  /** The state to start from, which is left unchanged. */
  readonly stateDir?: string;
  /** For a demo: gives the state a past, while the encoder loads in its own process. */
  readonly prepare?: (agent: AgentParts) => void;
  readonly onMessage?: (message: AgentMessage) => void;
  /** For a demo: also publishes and serves the pages, on the recordings' clock. */
  readonly connected?: PageOptions & { readonly onStart: (addresses: Addresses, agent: AgentParts) => Promise<void> };
  readonly log: Logger;
}

/** The same pipeline on recordings, as fast as `afterStep` allows and with no window dropped. */
export async function replay(config: Config, recordings: readonly Recording[], options: ReplayOptions): Promise<void> {
  const unshed = { ...config, voice: { ...config.voice, queueLimit: Infinity } };
  const database = options.stateDir ? copyOfState({ ...config, stateDir: options.stateDir }) : Database.throwaway();
  let nowMs = Math.min(...recordings.map(({ startMs }) => startMs));
  rewind(database, nowMs);
  const agent = new Agent(unshed, database, gatherRows(database, config), options.log);
  try {
    await agent.parts.duty.plan.load({
      startMs: nowMs,
      endMs: Math.max(...recordings.map(({ startMs, expectedMs }) => startMs + (expectedMs ?? MS_PER_DAY))),
    });
    const encoderStarted = agent.startEncoder();
    options.prepare?.(agent);
    await encoderStarted;
    const { connected } = options;
    if (connected) await connected.onStart(await agent.connect(() => nowMs, connected), agent);
    agent.subscriptions.add(agent.messages$.subscribe(options.onMessage));
    const playheads = recordings.map((recording) => new Playhead(recording));
    for (const playhead of playheads) {
      const console = config.consoles.find(({ id }) => id === playhead.recording.console);
      if (console) agent.watch(console, playhead);
    }
    const afterStep = (timeMs: number): Promise<void> => {
      nowMs = timeMs;
      return options.afterStep(timeMs);
    };
    await play(playheads, { signal: options.signal, afterStep, settled: () => agent.settled() });
  } finally {
    await agent.stop();
    database.close();
  }
}
