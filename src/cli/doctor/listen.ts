import { fromEvent, lastValueFrom, merge, takeUntil, timer } from 'rxjs';
import { DropFolder } from '../../audio/calls/drop-folder.js';
import { inspectCall } from '../../audio/calls/inspect-call.js';
import { stretchesOf } from '../../audio/calls/side-file.js';
import { clip, type Stretch } from '../../audio/calls/stretches.js';
import type { AudioEvent } from '../../audio/events.js';
import { LegGate, type Legs, legChannels, type Multitrack } from '../../audio/leg-gate.js';
import { openOperatorFile } from '../../audio/operator-file.js';
import { RtpReceiver } from '../../audio/rtp/receiver.js';
import { resolveLine } from '../../audio/rtp/sdp.js';
import type { AudioOfType, AudioSettings } from '../../config/audio-schema.js';
import { radiosAt } from '../../config/radio-ids.js';
import type { Config } from '../../config/schema.js';
import { InputError } from '../../errors.js';
import { counted } from '../../files/text.js';
import { formatLocal } from '../../files/time-text.js';
import { MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import { rawFormat } from '../../streams/live-inputs.js';
import { commandFeed } from '../../streams/sources/command.js';
import { deviceFeed } from '../../streams/sources/device.js';
import { type ProcessFeed, runFeed } from '../../streams/sources/process-feed.js';
import { driveReceiver } from '../../streams/sources/rtp.js';
import { UrlLine } from '../../streams/sources/url.js';
import { streamName } from '../../streams/sources/url-connection.js';
import { ChannelMeter, type ChannelReading } from './channel-meter.js';
import { fail, type Verdict, warn } from './diagnosis.js';

/** A recording costs no waiting, so more of it is read. */
const FILE_SAMPLE_MS = MS_PER_MINUTE;
/** A call whose file was closed this far from its end may be in another time zone. */
const SUSPECT_DELAY_MS = MS_PER_HOUR / 2 - MS_PER_MINUTE;
const ALIVE_BUT_QUIET = 'the line is alive, but sent no audio. Run this again during a transmission.';
const TOO_FAST = 1.5;

export interface Hearing {
  readonly source: string;
  readonly channels: readonly ChannelReading[];
  /** The operator's channel, after the receive leg has had its say. */
  readonly scored?: ChannelReading;
  /** Something about the source that outweighs its levels. */
  readonly verdict?: Verdict | undefined;
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Samples every channel of a source, through the code that the agent uses. Throws an `InputError` if it cannot. */
export function listen(audio: AudioSettings, config: Config, forMs: number, signal: AbortSignal): Promise<Hearing> {
  switch (audio.type) {
    case 'device':
      return listenToProgram(deviceFeed({ ...audio, ...rawFormat(audio) }), `device ${audio.device}`, forMs, signal);
    case 'command': {
      const feed = commandFeed({ ...audio, ...rawFormat(audio), cwd: config.folder });
      return listenToProgram(feed, `command ${audio.command[0]}`, forMs, signal);
    }
    case 'rtp':
      return listenToRtp(audio, forMs, signal);
    case 'url':
      return listenToUrl(audio, forMs, signal);
    case 'file':
      return listenToFile(audio.path, audio);
    case 'folder':
      return listenToFolder(audio, config, signal);
  }
}

const listenToProgram = (feed: ProcessFeed, source: string, forMs: number, signal: AbortSignal): Promise<Hearing> =>
  measureLive((until) => runFeed(feed, upTo(feed.channels), until), feed, forMs, signal).then((levels) => ({
    source,
    ...levels,
  }));

async function listenToUrl(audio: AudioOfType<'url'>, forMs: number, signal: AbortSignal): Promise<Hearing> {
  const levels = await measureLive((until) => new UrlLine(audio, upTo).pieces(until), audio, forMs, signal);
  const verdict = levels.channels.length === 0 ? warn(ALIVE_BUT_QUIET) : undefined;
  return { source: streamName(audio.url), ...levels, verdict };
}

/** `play` gives every channel. The time runs from its first event. */
async function measureLive(
  play: (until: AbortSignal) => AsyncIterable<Multitrack | AudioEvent>,
  legs: Legs,
  forMs: number,
  signal: AbortSignal,
): Promise<Omit<Hearing, 'source'>> {
  const meters: ChannelMeter[] = [];
  const [gate, scored] = [new LegGate(), new ChannelMeter()];
  const done = new AbortController();
  let endMs: number | undefined;
  try {
    for await (const piece of play(AbortSignal.any([signal, done.signal]))) {
      if ('tracks' in piece) {
        const { tracks, ...time } = piece;
        for (const [channel, samples] of tracks.entries()) {
          meters[channel] ??= new ChannelMeter();
          meters[channel].add({ kind: 'audio', ...time, samples });
        }
        const own = legChannels(legs).flatMap((channel) => tracks[channel] ?? []);
        for (const chunk of gate.push({ ...time, tracks: own })) scored.add(chunk);
      }
      endMs ??= performance.now() + forMs;
      if (performance.now() >= endMs) break;
    }
  } finally {
    done.abort();
  }
  return { channels: meters.map((meter) => meter.finish()), scored: scored.finish() };
}

interface RtpTap {
  readonly meter: ChannelMeter;
  readonly receiver: RtpReceiver;
  readonly seen: { fault?: string; isAlive?: boolean };
}

async function listenToRtp(settings: AudioOfType<'rtp'>, forMs: number, signal: AbortSignal): Promise<Hearing> {
  const { line } = await resolveLine(settings);
  const tap = (legs: Legs): RtpTap => {
    const meter = new ChannelMeter();
    const seen: RtpTap['seen'] = {};
    const receiver = new RtpReceiver({ ...line, ...legs, noDataAfter: Infinity }, performance.now(), (event) => {
      if (event.kind === 'fault') seen.fault = event.message;
      else seen.isAlive = true;
      meter.add(event);
    });
    return { meter, receiver, seen };
  };
  const main = tap(line);
  // Without a declared format, payload type 10 is stereo.
  const each = upTo(line.channels ?? 2).map((channel) => tap({ channel, receiveChannel: undefined }));
  const taps = [main, ...each];
  const ends$ = merge(timer(forMs), fromEvent(signal, 'abort'));
  const running$ = merge(...taps.map(({ receiver }) => driveReceiver(line, receiver))).pipe(takeUntil(ends$));
  try {
    await lastValueFrom(running$, { defaultValue: undefined });
    await Promise.all(taps.map(({ receiver }) => receiver.finish()));
  } finally {
    for (const { receiver } of taps) receiver.close();
  }

  const { counts, contest, refused } = main.receiver;
  const scored = main.meter.finish();
  const heard = each.map(({ meter }) => meter.finish()).filter(({ seconds }) => seconds > 0);
  // Mono Opus fills both channels.
  const isMono = heard.length === 2 && heard[0]?.levelDb === heard[1]?.levelDb && Math.max(...legChannels(line)) === 0;
  const verdict = (): Verdict | undefined => {
    if (main.seen.fault) return fail(main.seen.fault);
    if (contest) return fail(`two streams are talking at once: ${contest}. Name the operator's with sender or ssrc.`);
    if (scored.seconds > TOO_FAST * (forMs / MS_PER_SECOND) + 1) {
      return fail("audio comes faster than real time. Set sampleRate as the sender's SDP gives it.");
    }
    if (scored.seconds > 0) return undefined;
    if (scored.sound) return warn(`there was sound but no speech: ${scored.sound.cause}`);
    if (counts.unkeyed > 0) {
      return warn(
        'the line is alive, but push-to-talk was never on. Key up, and check that this is the stream towards the radio.',
      );
    }
    if (main.seen.isAlive) return warn(ALIVE_BUT_QUIET);
    if (refused) return fail(`only ${refused} arrived. Check sender, ssrc and the port.`);
    return fail('nothing arrived. Transmit while this runs, and check the address, port, interface and firewall.');
  };
  return {
    source: `RTP at ${line.address}:${line.port}, ${counted(counts.packets, 'packet')}, ${counted(counts.losses, 'loss', 'losses')}`,
    channels: isMono ? heard.slice(0, 1) : heard,
    scored,
    verdict: verdict(),
  };
}

async function measureFile(path: string, legs: Legs, stretches?: readonly Stretch[]): Promise<ChannelReading> {
  const meter = new ChannelMeter();
  for await (const chunk of (await openOperatorFile(path, legs)).chunks(0)) {
    if (chunk.startMs >= FILE_SAMPLE_MS) break;
    for (const part of stretches?.map(({ fromMs, toMs }) => clip(chunk, fromMs, toMs)) ?? [chunk]) {
      if (part.samples.length > 0) meter.add(part);
    }
  }
  return meter.finish();
}

async function listenToFile(path: string, legs: Legs, stretches?: readonly Stretch[]): Promise<Hearing> {
  const file = await openOperatorFile(path, legs);
  const channels: ChannelReading[] = [];
  for (const channel of upTo(file.channels)) channels.push(await measureFile(path, { channel }));
  return { source: path, channels, scored: await measureFile(path, legs, stretches) };
}

async function listenToFolder(audio: AudioOfType<'folder'>, config: Config, signal: AbortSignal): Promise<Hearing> {
  const timezone = audio.timezone ?? config.site.timezone;
  const radios = radiosAt(audio, config.operators);
  const folder = new DropFolder({ ...audio, timezone, radios });
  const files = await folder.scan(performance.now(), signal);
  const { matching, others } = folder.watch.counts;
  const source = `${audio.path}, ${counted(matching, 'call')}`;
  const byAge = files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  // The very newest may still be being written.
  const latest = byAge.find(({ stats }) => Date.now() - stats.mtimeMs > audio.settleFor) ?? byAge[0];
  const none = "no call is newer than maxAge. Make one, and check the recorder's clock.";
  if (matching === 0 && others > 0) throw new InputError(`no recording in ${audio.path} fits match. Correct it.`);
  if (!latest) return { source, channels: [], verdict: warn(none) };

  const call = await inspectCall(folder.pathOf(latest), audio, signal);
  const transmissions = await folder.transmissionsIn(latest);
  const time = folder.timeOf(latest, call, transmissions);
  if (!time) return { source, channels: [], verdict: warn(none) };
  const isSuspect = Math.abs(latest.stats.mtimeMs - time.startMs - call.lengthMs) > SUSPECT_DELAY_MS;
  const stretches = transmissions && radios && stretchesOf(transmissions, radios);
  const speakers = [...new Set(transmissions?.map(({ radioId }) => radioId))].join(', ');
  const strangers = `only radio ${speakers} spoke in the latest call. If that was the operator, add it to radioIds.`;
  const written = formatLocal(latest.stats.mtimeMs, timezone);
  return {
    ...(await listenToFile(folder.pathOf(latest), audio, stretches)),
    source: `${source}; the latest began at ${formatLocal(time.startMs, timezone)} by its ${time.basis}`,
    verdict: isSuspect
      ? warn(`${latest.name} was written at ${written}. Unless it was copied late, set timezone to the recorder's.`)
      : stretches?.length === 0
        ? warn(strangers)
        : undefined,
  };
}
