import { concatWith, defer, EMPTY, filter, NEVER, type Observable, of, switchMap, take, tap } from 'rxjs';
import type { AudioEvent } from '../audio/events.js';
import { legChannels } from '../audio/leg-gate.js';
import type { AudioOfType, AudioSettings } from '../config/audio-schema.js';
import { radiosAt } from '../config/radio-ids.js';
import type { Config, ConsoleSettings } from '../config/schema.js';
import { parseTimeMs } from '../files/time-text.js';
import type { Tick } from '../site/tick.js';
import { CallStore } from '../store/call-store.js';
import type { Database } from '../store/database.js';
import { recordingClock } from './clocks.js';
import type { ConsoleInputs } from './pipeline.js';
import { commandSource } from './sources/command.js';
import { deviceSource } from './sources/device.js';
import { fileSource } from './sources/file.js';
import { folderSource } from './sources/folder.js';
import type { RawFormat } from './sources/process-feed.js';
import { rtpSource } from './sources/rtp.js';
import { urlSource } from './sources/url.js';

/** A recording with a stated start runs on its own clock, as it would in a replay. */
export const recordingStartMs = (audio: AudioSettings | undefined, timezone: string): number | undefined =>
  audio?.type === 'file' && audio.start !== undefined ? parseTimeMs(audio.start, timezone) : undefined;

export interface LiveContext {
  readonly config: Config;
  readonly database: Database;
  readonly wallClock$: Observable<Tick>;
  /** Resolves when the pipeline has caught up with the audio given so far. */
  readonly settled: () => Promise<void>;
}

export const rawFormat = (audio: AudioOfType<'device' | 'command'>): RawFormat => ({
  channel: audio.channel,
  receiveChannel: audio.receiveChannel,
  channels: audio.channels ?? Math.max(...legChannels(audio)) + 1,
  sampleRateHz: audio.sampleRate,
  noDataAfterMs: audio.noDataAfter,
});

/** The audio and the time of one console in a live run. */
export function liveInputs(console: ConsoleSettings, context: LiveContext): ConsoleInputs {
  const startMs = recordingStartMs(console.audio, context.config.site.timezone);
  const ticks$ = startMs === undefined ? context.wallClock$ : recordingClock(startMs);
  return { audio$: audioOf(console, context, startMs), ticks$ };
}

function audioOf(
  { id, audio }: ConsoleSettings,
  context: LiveContext,
  startMs: number | undefined,
): Observable<AudioEvent> {
  const { config, database, wallClock$, settled } = context;
  switch (audio?.type) {
    case undefined:
      return NEVER;
    case 'file':
      return playOnce(audio, startMs);
    case 'device':
      return deviceSource({ ...audio, ...rawFormat(audio) });
    case 'command':
      return commandSource({ ...audio, ...rawFormat(audio), cwd: config.folder });
    case 'rtp':
      return rtpSource(audio);
    case 'url':
      return urlSource(audio);
    case 'folder': {
      const timezone = audio.timezone ?? config.site.timezone;
      const radios = radiosAt(audio, config.operators);
      // Against a clock that is not set, every call would be refused as lying in the future.
      return wallClock$.pipe(
        filter(({ clockUnset }) => !clockUnset),
        take(1),
        switchMap(() => folderSource({ ...audio, timezone, radios, store: new CallStore(database, id), settled })),
      );
    }
  }
}

/** Once a recording is over, the console has a dead feed. */
const playOnce = (file: AudioOfType<'file'>, startMs: number | undefined): Observable<AudioEvent> =>
  defer(() => {
    let failed = false;
    const ended: AudioEvent = {
      kind: 'fault',
      message: `The recording ${file.path} has ended. Use a device for live audio.`,
    };
    return fileSource({ ...file, startMs: startMs ?? Date.now() }).pipe(
      tap(({ kind }) => {
        failed = kind === 'fault';
      }),
      concatWith(defer(() => (failed ? EMPTY : of(ended)))),
    );
  });
