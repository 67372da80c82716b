import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get as httpGet, type IncomingMessage, STATUS_CODES } from 'node:http';
import { get as httpsGet } from 'node:https';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { SELF_CONTAINED_FORMATS } from '../../audio/formats/ffmpeg.js';
import type { AudioOfType } from '../../config/audio-schema.js';
import { InputError, messageOf } from '../../errors.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { readCredentials } from '../../mqtt/credentials.js';
import { Program } from './program.js';

export type UrlSettings = Omit<AudioOfType<'url'>, 'type' | 'speakers'> & { readonly answerWithinMs?: number };

const ANSWER_WITHIN_MS = 10 * MS_PER_SECOND;
/** After this much quiet, TCP asks whether the other machine is still there. */
const KEEP_ALIVE_MS = 10 * MS_PER_SECOND;
const CHECK_ADDRESS = 'Check url, the sender and the network.';
const CHECK_LOGIN = 'Check username and passwordFile.';

/** ffmpeg would hold seconds of speech back to study them, and on push-to-talk that may take an hour. */
const NO_STUDY = { probesize: '32', analyzeduration: '1', max_ts_probe: '0', max_probe_packets: '1' };
/** Every channel as it is, in a form that states its rate. */
const AS_WAV = '-map 0:a:0 -map_metadata -1 -bitexact -c:a pcm_f32le -flush_packets 1 -f wav pipe:1'.split(' ');

export interface Connection {
  /** Writes the stream's audio as WAV, starting whenever the first of it comes. */
  readonly ffmpeg: Program;
  /** Nothing shows whether a quiet line is still there, short of connecting again. */
  readonly lapses: boolean;
  /** Asked once the audio has ended. */
  outcome(): 'hung up' | 'failed' | 'was a recording';
}

const patienceMs = (settings: UrlSettings): number => settings.answerWithinMs ?? ANSWER_WITHIN_MS;
const noAnswer = (settings: UrlSettings): string => `did not answer within ${patienceMs(settings) / MS_PER_SECOND} s`;

/** Faults are published, and a query may hold a token. */
export function streamName(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `The stream ${protocol}//${host}${pathname}`;
}

function startFfmpeg(url: string, args: readonly string[], runRemedy: string, signal: AbortSignal): Promise<Program> {
  const start = () =>
    spawn('ffmpeg', ['-nostdin', '-loglevel', 'error', ...args], { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  const name = `${streamName(url)}: ffmpeg`;
  return Program.start({ name, startRemedy: 'Install it (apt install ffmpeg).', runRemedy, start }, signal);
}

const noStudyArguments = Object.entries(NO_STUDY).flatMap(([option, value]) => [`-${option}`, value]);

/** Any user can read a program's arguments, so the address goes to ffmpeg's stdin, as a playlist of one. */
async function connectRtsp(settings: UrlSettings, signal: AbortSignal): Promise<Connection> {
  const { username, password = '' } = await readCredentials(settings);
  const login = username === undefined ? '' : `${[username, `${password}`].map(encodeURIComponent).join(':')}@`;
  const address = settings.url.replace('//', () => `//${login}`).replaceAll("'", '%27');
  const options = Object.entries({ ...NO_STUDY, rtsp_flags: 'prefer_tcp', allowed_media_types: 'audio' });
  const input = '-protocol_whitelist pipe,rtsp,rtp,tcp,udp -f concat -safe 0 -i pipe:0'.split(' ');
  // This second output needs no audio, so it is written as soon as the server has agreed to play.
  const whenPlaying = '-flush_packets 1 -f ffmetadata pipe:3'.split(' ');
  const remedy = `${CHECK_ADDRESS} ${CHECK_LOGIN} RTSP needs ffmpeg 5 or later.`;
  const args = [...noStudyArguments, ...input, ...AS_WAV, ...whenPlaying];
  const ffmpeg = await startFfmpeg(settings.url, args, remedy, signal);
  const { stdin, stdio } = ffmpeg.child;
  stdin?.on('error', () => {});
  stdin?.end([`file '${address}'`, ...options.map((option) => `option ${option.join(' ')}`), ''].join('\n'));

  const playing = stdio[3] as Readable;
  const answer = await Promise.race([
    new Promise((resolve) => playing.on('data', resolve).on('error', resolve).on('close', resolve)),
    sleep(patienceMs(settings), 'no answer', { ref: false }),
  ]);
  if (answer === 'no answer')
    throw new InputError(`${streamName(settings.url)} ${noAnswer(settings)}. ${CHECK_ADDRESS}`);
  if (!Buffer.isBuffer(answer)) throw ffmpeg.failure(await ffmpeg.ending());
  return { ffmpeg, lapses: true, outcome: () => (ffmpeg.child.exitCode === 0 ? 'hung up' : 'failed') };
}

function refusalRemedy({ statusCode = 0, headers }: IncomingMessage): string {
  if (statusCode >= 300 && statusCode < 400) return 'Redirects are not followed: put the final address in url.';
  if (statusCode !== 401 && statusCode !== 403) return CHECK_ADDRESS;
  const wantsDigest = /^(?!.*\bbasic\b).*\bdigest\b/i.test(headers['www-authenticate'] ?? '');
  return wantsDigest ? 'It wants a Digest login, which works only over RTSP. Use that, or allow Basic.' : CHECK_LOGIN;
}

async function openResponse(settings: UrlSettings, signal: AbortSignal): Promise<IncomingMessage> {
  const { username, password = '', ca } = await readCredentials(settings);
  const auth = username === undefined ? undefined : `${username}:${password}`;
  const get = settings.url.startsWith('https:') ? httpsGet : httpGet;
  const request = get(settings.url, { auth, ca, signal, agent: false }).on('error', () => {});
  const timeout = setTimeout(() => request.destroy(new Error(`it ${noAnswer(settings)}`)), patienceMs(settings));
  try {
    const [response] = await once(request, 'response');
    return response;
  } catch (error) {
    // With several addresses to try, only the code says why.
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    const remedy = /certificate/i.test(`${cause}`) ? "Put its CA's certificate in caFile." : CHECK_ADDRESS;
    throw new InputError(`${streamName(settings.url)} cannot be opened: ${cause}. ${remedy}`);
  } finally {
    clearTimeout(timeout);
  }
}

/** ffmpeg only decodes. It would check no certificate, follow any redirect, and never see a quiet peer vanish. */
async function connectHttp(settings: UrlSettings, signal: AbortSignal): Promise<Connection> {
  const response = await openResponse(settings, signal);
  const { statusCode = 0, headers } = response;
  if (statusCode !== 200) {
    const answer = `${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim();
    throw new InputError(`${streamName(settings.url)} answered ${answer}. ${refusalRemedy(response)}`);
  }
  response.on('error', () => {}).socket.setKeepAlive(true, KEEP_ALIVE_MS);
  const input = `-formatprobesize 32768 -protocol_whitelist pipe -format_whitelist ${SELF_CONTAINED_FORMATS} -i pipe:0`;
  const remedy = 'Check that url is the audio itself, such as MP3, AAC, Ogg or WAV, and not a page or a playlist.';
  const ffmpeg = await startFfmpeg(settings.url, [...noStudyArguments, ...input.split(' '), ...AS_WAV], remedy, signal);
  const stdin = (ffmpeg.child.stdin as Writable).on('error', () => {});
  response.on('close', () => stdin.end()).pipe(stdin);
  return {
    ffmpeg,
    lapses: false,
    outcome() {
      if (ffmpeg.child.exitCode !== 0) return response.readableDidRead ? 'failed' : 'hung up';
      return response.complete && headers['content-length'] ? 'was a recording' : 'hung up';
    },
  };
}

/** Resolves once the server has agreed to send, whether or not anyone is talking. The signal ends the connection. */
export const connect = (settings: UrlSettings, signal: AbortSignal): Promise<Connection> =>
  settings.url.startsWith('rtsp:') ? connectRtsp(settings, signal) : connectHttp(settings, signal);
