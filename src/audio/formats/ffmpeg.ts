import { execFile, spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../errors.js';
import { createPcmDecoder } from '../pcm.js';
import { keepStderr } from '../stderr-tail.js';
import { type BrokenAudio, createTrimmer, damaged, type Track } from './track.js';

const PROBE_TIMEOUT_MS = 30_000;

/** Formats that hold their own audio. Playlists are left out, as they would make ffmpeg open other files. */
export const SELF_CONTAINED_FORMATS =
  'aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,flac,flv,gsm,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,voc,w64,wav,wv';

/** Delay that ffmpeg leaves in: that of G.722's band-splitting filters. */
const DELAY_SAMPLES: Readonly<Record<string, number>> = { adpcm_g722: 22 };

interface Probe {
  readonly streams?: readonly { codec_name?: string; sample_rate?: string; channels?: number }[];
  readonly format?: { duration?: string };
}

const inputArguments = (path: string): string[] => [
  ...['-loglevel', 'error', '-protocol_whitelist', 'file', '-format_whitelist', SELF_CONTAINED_FORMATS],
  ...['-i', `file:${resolve(path)}`],
];

const needsFfmpeg = (path: string, description: string): InputError =>
  new InputError(
    `${path} is ${description}, and ffmpeg, which reads other formats, is not installed. ` +
      'Install it (apt install ffmpeg), or export the recording as PCM WAV.',
  );

async function probe(path: string, description: string): Promise<Probe> {
  const query = ['-select_streams', 'a:0', '-show_entries', 'stream=codec_name,sample_rate,channels:format=duration'];
  try {
    const options = { timeout: PROBE_TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const { stdout } = await promisify(execFile)(
      'ffprobe',
      [...inputArguments(path), ...query, '-of', 'json'],
      options,
    );
    return JSON.parse(stdout);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') throw needsFfmpeg(path, description);
    return {};
  }
}

/**
 * Decodes with ffmpeg, leaving channel selection and resampling to the same code as every other format.
 * `description` completes "the file is ...". `cut` is truncation already seen, which ffmpeg would pass over.
 */
export async function openWithFfmpeg(path: string, description: string, cut?: BrokenAudio): Promise<Track> {
  const { streams, format } = await probe(path, description);
  const { codec_name: codec, sample_rate: rate, channels } = streams?.[0] ?? {};
  const sampleRateHz = Number(rate);
  if (!codec || !channels || !sampleRateHz) {
    const remedy = 'Check that it is a complete recording, or export it as PCM WAV.';
    throw cut ?? new InputError(`${path} is ${description}, and ffmpeg finds no audio in it. ${remedy}`);
  }
  const output = ['-map', '0:a:0', '-ac', `${channels}`, '-ar', `${sampleRateHz}`, '-f', 'f32le', 'pipe:1'];
  return {
    channels,
    sampleRateHz,
    durationSeconds: Number(format?.duration) || null,
    async *decode(_, channel) {
      const ffmpeg = spawn('ffmpeg', ['-nostdin', ...inputArguments(path), ...output]);
      const complaint = keepStderr(ffmpeg);
      const closed = new Promise((done) => ffmpeg.on('close', done).on('error', done));
      const decode = createPcmDecoder({ encoding: 'f32le', channels, channel });
      const trim = createTrimmer(DELAY_SAMPLES[codec] ?? 0);
      try {
        for await (const bytes of ffmpeg.stdout) yield trim(decode(bytes));
        await closed;
      } finally {
        ffmpeg.kill('SIGKILL');
        await closed;
      }
      if (ffmpeg.pid === undefined) throw needsFfmpeg(path, description);
      if (cut) throw cut;
      if (complaint()) throw damaged(`ffmpeg could not read all of it ("${complaint()}"), so it may be truncated`);
      if (ffmpeg.exitCode !== 0) throw damaged(`ffmpeg stopped with ${ffmpeg.signalCode ?? ffmpeg.exitCode}`);
    },
  };
}
