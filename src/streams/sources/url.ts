import { concatWith, defer, NEVER, type Observable, takeWhile } from 'rxjs';
import type { AudioEvent, FeedFault, FeedIdle } from '../../audio/events.js';
import { legChannels, type Multitrack } from '../../audio/leg-gate.js';
import { sampleBytes } from '../../audio/pcm.js';
import { MAX_INPUT_RATE_HZ, MIN_INPUT_RATE_HZ } from '../../audio/resampler.js';
import { Liveness } from '../../audio/rtp/liveness.js';
import { spanText } from '../../audio/span-text.js';
import { InputError } from '../../errors.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { fromFeed } from './from-feed.js';
import { Opening } from './opening.js';
import { PcmPlayer } from './pcm-player.js';
import { operatorAudio } from './process-feed.js';
import { restartWithBackoff } from './restart-with-backoff.js';
import { type Connection, connect, streamName, type UrlSettings } from './url-connection.js';

/** With nothing to play for this long, the transmission is over. */
const GAP_MS = 500;
/** A server that hangs up sooner than this is failing, and not just ending a session. */
const SOUND_SESSION_MS = 3 * MS_PER_SECOND;
/** Longer than the announcement with which some servers greet each listener. */
const OPENING_SECONDS = 30;

type Piece = Multitrack | FeedIdle | FeedFault;

/** One stream, through as many connections as it takes. */
export class UrlLine {
  /** Once the address has proved to be a file, which would be scored again at each connection. */
  isOver = false;
  private readonly name: string;
  private readonly liveness: Liveness;
  private readonly opening = new Opening();
  /** From a connection that only repeated the last one, until new sound comes. */
  private repeatsItself = false;

  /** `choose` is given the number of channels, and picks those to play. */
  constructor(
    private readonly settings: UrlSettings,
    private readonly choose: (channels: number) => number[] = () => legChannels(settings),
  ) {
    this.name = streamName(settings.url);
    this.liveness = new Liveness(performance.now(), settings.noDataAfter);
    // Unlike with RTP, a wrong address is a fault of its own, so a line may be quiet from the start.
    this.liveness.hear('keep-alive', performance.now());
  }

  /** Audio, and between transmissions the state of the line. Ends only with an error that says why. */
  async *pieces(signal: AbortSignal): AsyncGenerator<Piece> {
    for (;;) {
      signal.throwIfAborted();
      const connection = new AbortController();
      const close = (): void => connection.abort();
      signal.addEventListener('abort', close);
      try {
        yield* this.listen(await connect(this.settings, connection.signal), connection.signal);
      } finally {
        signal.removeEventListener('abort', close);
        close();
      }
    }
  }

  /** Returns when it is time to connect again. */
  private async *listen({ ffmpeg, lapses, outcome }: Connection, signal: AbortSignal): AsyncGenerator<Piece> {
    const openedMs = performance.now();
    let heardMs = openedMs;
    let player: PcmPlayer | undefined;
    for (;;) {
      const read = await (player ? ffmpeg.read(GAP_MS) : ffmpeg.readWavStart(GAP_MS));
      if (read === undefined) throw ffmpeg.failure('did not write WAV');
      if (typeof read === 'string') {
        if (player) yield* player.breakOff();
        if (read === 'ended') break;
        if (!player && /decod/i.test(ffmpeg.lastWords())) throw ffmpeg.failure('cannot decode it');
        const status = this.status();
        yield status;
        const mayHaveLapsed = lapses || status.kind === 'fault';
        if (mayHaveLapsed && performance.now() - heardMs > this.settings.reconnectAfter) {
          if (player && this.opening.isRepeat) throw this.repeated();
          return;
        }
      } else if ('headerBytes' in read) {
        player = this.playerFor(read, signal);
        this.opening.begin(OPENING_SECONDS * read.sampleRateHz * read.channels * sampleBytes('f32le'));
      } else if (player) {
        yield* this.playIfNew(read, player);
        heardMs = performance.now();
      }
    }
    if (player && this.opening.isRepeat) throw this.repeated();
    const ending = await ffmpeg.ending();
    this.isOver = outcome() === 'was a recording';
    if (this.isOver) throw new InputError(`${this.name} was a recording, and has ended. Give a live stream as url.`);
    if (outcome() === 'failed') throw ffmpeg.failure(ending);
    if (performance.now() - openedMs < SOUND_SESSION_MS) {
      throw new InputError(`${this.name} ended as soon as it began. Check the sender.`);
    }
    yield this.status();
  }

  private async *playIfNew(bytes: Buffer, player: PcmPlayer): AsyncGenerator<Piece> {
    const kind = this.opening.add(bytes);
    if (this.opening.isWholeRepeat) throw this.repeated();
    if (kind === 'new') this.repeatsItself = false;
    if (kind === 'heard before' || this.repeatsItself) return player.skip(bytes);
    yield* player.play(bytes);
    this.liveness.hear('audio', performance.now());
  }

  private repeated(): InputError {
    this.repeatsItself = true;
    return new InputError(this.repeatMessage());
  }

  private repeatMessage(): string {
    return `${this.name} plays the same recording at each connection, which is heard only once. Give a live stream as url.`;
  }

  private playerFor(format: { channels: number; sampleRateHz: number }, signal: AbortSignal): PcmPlayer {
    const { channels, sampleRateHz } = format;
    const missing = legChannels(this.settings).find((channel) => channel >= channels);
    if (missing !== undefined) {
      throw new InputError(`${this.name} has no channel ${missing}. It has ${channels}, counted from 0.`);
    }
    if (sampleRateHz < MIN_INPUT_RATE_HZ || sampleRateHz > MAX_INPUT_RATE_HZ) {
      throw new InputError(`${this.name} has a sample rate of ${sampleRateHz} Hz. Have it sent at 16000 Hz.`);
    }
    return new PcmPlayer({ encoding: 'f32le', channels, sampleRateHz }, this.choose(channels), signal);
  }

  private status(): FeedIdle | FeedFault {
    if (this.repeatsItself) return { kind: 'fault', message: this.repeatMessage() };
    const limitMs = this.liveness.overdueMs(performance.now());
    if (limitMs === undefined) return { kind: 'idle' };
    const remedy = 'Check what feeds the sender. If the console is only quiet, raise noDataAfter.';
    return { kind: 'fault', message: `${this.name} has sent no audio for ${spanText(limitMs)}. ${remedy}` };
  }
}

/** One console's audio from RTSP or HTTP. Never errors or completes: a failure is a fault event, then another try. */
export const urlSource = (settings: UrlSettings): Observable<AudioEvent> =>
  defer(() => {
    const line = new UrlLine(settings);
    return fromFeed((signal) => operatorAudio(line.pieces(signal))).pipe(
      restartWithBackoff(),
      takeWhile(({ kind }) => !(line.isOver && kind === 'fault'), true),
      concatWith(NEVER),
    );
  });
