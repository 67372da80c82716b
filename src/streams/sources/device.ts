import type { ChildProcess } from 'node:child_process';
import lpcm16 from 'node-record-lpcm16';
import type { Observable } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import { type ProcessFeed, processFeed, type RawFormat, silenceFailure } from './process-feed.js';
import { Program } from './program.js';

export interface DeviceSourceOptions extends RawFormat {
  readonly device: string;
  readonly recorder: 'arecord' | 'sox';
}

const DEBIAN_PACKAGES = { arecord: 'alsa-utils', sox: 'sox' };

function record(
  { device, recorder, sampleRateHz, channels }: DeviceSourceOptions,
  audioType: 'raw' | 'wav',
): ChildProcess {
  // The library gives sox only an output format, so sox would open the card as 48 kHz stereo, mix the channels to fit
  // and dither a dead feed into noise. The environment is the only way to pass it more.
  const { SOX_OPTS: userOptions } = process.env;
  process.env.SOX_OPTS = `--no-dither --rate ${sampleRateHz} --channels ${channels}`;
  try {
    return lpcm16.record({ recorder, device, sampleRate: sampleRateHz, channels, audioType }).process;
  } finally {
    if (userOptions === undefined) delete process.env.SOX_OPTS;
    else process.env.SOX_OPTS = userOptions;
  }
}

/**
 * A device that lacks the rate gives its nearest. sox converts that; arecord does not, and tells of it only in a WAV
 * header, since the library silences its warning. So it is opened once for that header.
 */
async function atGrantedRate(options: DeviceSourceOptions, signal: AbortSignal): Promise<ProcessFeed> {
  const trial = await Program.start({ ...deviceFeed(options), start: () => record(options, 'wav') }, signal);
  try {
    const header = await trial.readWavStart(options.noDataAfterMs);
    if (typeof header === 'string') throw await silenceFailure(trial, header, options.noDataAfterMs);
    return deviceFeed({ ...options, sampleRateHz: header?.sampleRateHz ?? options.sampleRateHz });
  } finally {
    await trial.stop();
  }
}

export const deviceFeed = (options: DeviceSourceOptions): ProcessFeed => ({
  ...options,
  encoding: 's16le',
  name: `The recorder ${options.recorder} on device ${options.device}`,
  startRemedy: `Install it (apt install ${DEBIAN_PACKAGES[options.recorder]}).`,
  runRemedy:
    'Check that the device is plugged in, is not held by another program, and offers ' +
    `${options.channels} channel(s) of 16 bits. "arecord -L" lists the devices.`,
  // As WAV, arecord would stop at 2 GiB.
  start: () => record(options, 'raw'),
  negotiate: options.recorder === 'arecord' ? (signal) => atGrantedRate(options, signal) : undefined,
});

/** One channel of a sound device. Never errors or completes: a failure is a fault event, then a restart. */
export const deviceSource = (options: DeviceSourceOptions): Observable<AudioEvent> => processFeed(deviceFeed(options));
