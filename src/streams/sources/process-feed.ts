import { defer, type Observable } from 'rxjs';
import type { AudioChunk, AudioEvent } from '../../audio/events.js';
import { LegGate, type Legs, legChannels, type Multitrack } from '../../audio/leg-gate.js';
import { type PcmEncoding, sampleBytes } from '../../audio/pcm.js';
import { InputError } from '../../errors.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { fromFeed } from './from-feed.js';
import { PcmPlayer } from './pcm-player.js';
import { Program, type ProgramSpec, type Silence } from './program.js';
import { restartWithBackoff } from './restart-with-backoff.js';
import { SpeedMeter } from './speed-meter.js';

export interface RawFormat extends Legs {
  readonly sampleRateHz: number;
  readonly channels: number;
  readonly noDataAfterMs: number;
}

/** A program that writes raw samples to its stdout. */
export interface ProcessFeed extends RawFormat, ProgramSpec {
  readonly encoding: PcmEncoding;
  /** The feed as it will really be, where only trying it tells. */
  readonly negotiate?: ((signal: AbortSignal) => Promise<ProcessFeed>) | undefined;
}

export const silenceFailure = async (program: Program, silence: Silence, waitedMs: number): Promise<InputError> =>
  program.failure(silence === 'ended' ? await program.ending() : `gave no audio for ${waitedMs / MS_PER_SECOND} s`);

function wrongRate({ name, sampleRateHz, channels }: ProcessFeed, speed: number): InputError {
  const measuredHz = Number((speed * sampleRateHz).toPrecision(2));
  return new InputError(
    `${name} delivers about ${measuredHz} samples a second, not ${sampleRateHz}, if it has ${channels} channel(s). ` +
      'Set sampleRate, channels and any encoding to what it really writes.',
  );
}

/**
 * One run of the program: these channels of its audio, then an error that says why there is no more. After a run at the
 * wrong rate, `history` keeps the next one's audio back until it has kept time.
 */
export async function* runFeed(
  asked: ProcessFeed,
  channels: readonly number[],
  signal: AbortSignal,
  history = { hadWrongRate: false },
): AsyncGenerator<Multitrack> {
  const missing = channels.find((channel) => channel >= asked.channels);
  if (missing !== undefined) {
    throw new InputError(`${asked.name} has no channel ${missing}. Use 0 to ${asked.channels - 1}, or raise channels.`);
  }
  const feed = (await asked.negotiate?.(signal)) ?? asked;
  const player = new PcmPlayer(feed, channels, signal);
  const bytesPerMs = (feed.sampleRateHz * feed.channels * sampleBytes(feed.encoding)) / MS_PER_SECOND;
  const meter = new SpeedMeter(bytesPerMs, performance.now());
  const program = await Program.start(feed, signal);
  program.readsAhead = ({ length }) => {
    meter.add(length, performance.now());
    return meter.isOnTrial;
  };
  for (;;) {
    const read = await program.read(feed.noDataAfterMs);
    if (typeof read === 'string') {
      if (read === 'ended') yield* player.breakOff();
      throw await silenceFailure(program, read, feed.noDataAfterMs);
    }
    history.hadWrongRate = meter.wrongSpeed !== undefined || (history.hadWrongRate && !meter.isTrusted);
    if (meter.wrongSpeed !== undefined) throw wrongRate(feed, meter.wrongSpeed);
    if (history.hadWrongRate) player.skip(read);
    else yield* player.play(read);
  }
}

/** The operator's leg of each piece. Other events pass, after all the audio that came before them. */
export async function* operatorAudio<Other extends AudioEvent>(
  pieces: AsyncIterable<Multitrack | Other>,
): AsyncGenerator<AudioChunk | Other> {
  const gate = new LegGate();
  try {
    for await (const piece of pieces) yield* 'tracks' in piece ? gate.push(piece) : [...gate.flush(), piece];
  } catch (error) {
    yield* gate.flush();
    throw error;
  }
}

/**
 * Audio from a program's stdout, no faster than real time. Never errors or completes: each failure is a fault event,
 * followed by a restart. Unsubscribing ends the program and all that it started.
 */
export const processFeed = (feed: ProcessFeed): Observable<AudioEvent> =>
  defer(() => {
    const history = { hadWrongRate: false };
    return fromFeed((signal) => operatorAudio(runFeed(feed, legChannels(feed), signal, history))).pipe(
      restartWithBackoff(),
    );
  });
