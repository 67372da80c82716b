import { setTimeout as sleep } from 'node:timers/promises';
import { map, type Observable, startWith, switchMap, timer } from 'rxjs';
import { nameParts } from '../../audio/calls/call-name.js';
import { DropFolder, type DropFolderSettings, type PresentFile } from '../../audio/calls/drop-folder.js';
import { type CallAudio, inspectCall } from '../../audio/calls/inspect-call.js';
import { stretchesOf } from '../../audio/calls/side-file.js';
import { clip, latestStretch, type Stretch } from '../../audio/calls/stretches.js';
import type { AudioEvent } from '../../audio/events.js';
import { spanText } from '../../audio/span-text.js';
import { InputError, messageOf } from '../../errors.js';
import { MS_PER_MINUTE, MS_PER_SECOND } from '../../models/time.js';
import type { Call, CallProgress, CallStore } from '../../store/call-store.js';
import { fromFeed } from './from-feed.js';
import { endMsOf, inPieces } from './pacing.js';
import { restartWithBackoff } from './restart-with-backoff.js';

export interface FolderSourceOptions extends DropFolderSettings {
  readonly settleFor: number;
  readonly noDataAfter: number;
  readonly store: CallStore;
  /** Resolves when the pipeline has caught up. */
  readonly settled: () => Promise<void>;
}

const POLLS_PER_SETTLING = 2;
/** A file that looks cut short may be a stalled copy, so it gets this many times as long. */
const PATIENCE = 6;
/** How long a call waits for an earlier one that is still being written. */
const OVERTAKE_AFTER_MS = MS_PER_MINUTE;
const BAD_FILE_SHOWN_MS = MS_PER_MINUTE;
/** So many in a row are a broken feed, and the fault stands until a good call comes. */
const BAD_FILES_IN_A_ROW = 3;
const HUNG_AFTER_MS = 2 * MS_PER_MINUTE;

interface ReadyCall extends Call, CallAudio {
  readonly dropped: PresentFile;
  /** What its side file picks out. */
  readonly stretches: readonly Stretch[] | undefined;
}

class CallReader {
  private readonly folder: DropFolder;
  private lastCallAtMs = performance.now();
  private bad = { message: '', atMs: -Infinity, inARow: 0 };

  constructor(
    private readonly options: FolderSourceOptions,
    private readonly signal: AbortSignal,
  ) {
    this.folder = new DropFolder(options);
  }

  async *events(): AsyncGenerator<AudioEvent> {
    for (;;) {
      try {
        yield* this.poll();
        yield this.status();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        yield { kind: 'fault', message: error.message };
      }
      await sleep(this.options.settleFor / POLLS_PER_SETTLING, undefined, { signal: this.signal });
    }
  }

  private async *poll(): AsyncGenerator<AudioEvent> {
    const nowMs = performance.now();
    const { settleFor, store } = this.options;
    const files = await this.folder.scan(nowMs, this.signal);
    const stillFor = (file: PresentFile): number => nowMs - file.changedAtMs;
    const namedMs = (file: PresentFile): number => this.folder.timer.namedTimes(file.name)[0] ?? Infinity;
    const firstUnfinishedMs = files
      .filter((file) => stillFor(file) < settleFor)
      .reduce((firstMs, file) => Math.min(firstMs, namedMs(file)), Infinity);

    const calls: ReadyCall[] = [];
    for (const file of files) {
      if (stillFor(file) < settleFor * (file.state === 'unreadable' ? PATIENCE : 1)) continue;
      const wouldOvertake = namedMs(file) > firstUnfinishedMs && namedMs(file) < Infinity;
      if (wouldOvertake && stillFor(file) < OVERTAKE_AFTER_MS) continue;
      try {
        calls.push(...(await this.inspect(file)));
        // Reading a long backlog must not look like a share that hangs.
        if (calls.length > 1) yield this.status();
      } catch (error) {
        yield this.noteBad(error);
      }
    }
    if (calls.length > 0) store.forgetOld(Date.now());
    // Of one call's formats, the largest has lost the least.
    for (const call of calls.sort((a, b) => a.startMs - b.startMs || b.stats.size - a.stats.size)) {
      try {
        yield* this.play(call);
      } catch (error) {
        yield this.noteBad(error);
      }
    }
  }

  private async inspect(dropped: PresentFile): Promise<ReadyCall[]> {
    const isLastTry = dropped.state === 'unreadable';
    dropped.state = 'done';
    const { store, radios } = this.options;
    if (store.isFinished(dropped.stats)) return [];
    const read = async () => {
      const transmissions = await this.folder.transmissionsIn(dropped);
      const stretches = transmissions && radios && stretchesOf(transmissions, radios);
      // Other radios' calls are not even opened.
      const audio =
        stretches?.length === 0 ? undefined : await inspectCall(this.folder.pathOf(dropped), this.options, this.signal);
      return { transmissions, stretches, audio };
    };
    const found = await read().catch((error) => {
      if (isLastTry) throw error;
    });
    if (!found || (found.audio?.failure && !isLastTry)) {
      dropped.state = 'unreadable';
      return [];
    }
    const { transmissions, stretches, audio } = found;
    if (!audio) this.bad.inARow = 0;
    const time = audio && this.folder.timeOf(dropped, audio, transmissions);
    if (!time) return [];
    const timeIsStated = time.basis !== 'modification time';
    const { name, stats } = dropped;
    return [{ ...audio, ...nameParts(name), dropped, stats, stretches, startMs: time.startMs, timeIsStated }];
  }

  /** What is left to play of a call, and how far it has been heard. */
  private plan(call: ReadyCall): { stretches: readonly Stretch[]; progress: CallProgress } {
    const before = this.options.store.progress(call);
    const { startMs = call.startMs, heardMs = 0 } = before ?? {};
    const periodMs = call.timeIsStated ? this.folder.timer.periodMs(startMs) : 0;
    const modifiedMs = Math.min(call.stats.mtimeMs, Date.now());
    const latest = latestStretch({ startMs, lengthMs: call.lengthMs, modifiedMs, periodMs }, before);
    const writtenMs = call.failure && periodMs === 0 ? null : modifiedMs;
    const progress = { startMs, heardMs, lengthMs: call.lengthMs, originMs: latest.originMs, writtenMs };
    return { stretches: call.stretches ?? [latest], progress };
  }

  /** Each second is recorded as heard before it is handed on, so that no crash can have it scored twice. */
  private async *play(call: ReadyCall): AsyncGenerator<AudioEvent> {
    const { store, settled } = this.options;
    const { stretches, progress } = this.plan(call);
    const finish = (): void =>
      store.save(call, { ...progress, heardMs: Math.max(progress.heardMs, call.lengthMs) }, true);
    let playing: Stretch | undefined;
    try {
      for await (const chunk of call.file.chunks(0)) {
        for (const stretch of stretches) {
          const { fromMs, toMs, originMs, operator } = stretch;
          // What has been added since the file was inspected waits for its own turn, and its own time.
          const part = clip(chunk, Math.max(fromMs, progress.heardMs), Math.min(toMs, call.lengthMs));
          for (const piece of inPieces(part, MS_PER_SECOND)) {
            if (this.signal.aborted) return;
            store.save(call, { ...progress, heardMs: endMsOf(piece) }, false);
            yield {
              ...piece,
              startMs: originMs + piece.startMs,
              afterGap: piece.afterGap || stretch !== playing,
              operator,
            };
            playing = stretch;
            await settled();
          }
        }
      }
    } catch (error) {
      // A share that goes away in mid-call may come back.
      if (!call.failure) call.dropped.state = 'unreadable';
      else if (!this.signal.aborted) finish();
      throw error;
    }
    if (this.signal.aborted) return;
    finish();
    this.lastCallAtMs = performance.now();
    this.bad = { message: '', atMs: -Infinity, inARow: 0 };
    yield { kind: 'idle' };
  }

  /** Whatever a damaged file makes a decoder throw, the other calls go on. */
  private noteBad(error: unknown): AudioEvent {
    this.signal.throwIfAborted();
    const message = `A recorded call was not scored in full. ${messageOf(error)}`;
    this.bad = { message, atMs: performance.now(), inARow: this.bad.inARow + 1 };
    return { kind: 'fault', message };
  }

  private status(): AudioEvent {
    const { message, atMs, inARow } = this.bad;
    const { path, noDataAfter, radios } = this.options;
    if (inARow >= BAD_FILES_IN_A_ROW || performance.now() - atMs < BAD_FILE_SHOWN_MS) return { kind: 'fault', message };
    if (performance.now() - this.lastCallAtMs <= noDataAfter) return { kind: 'idle' };
    const [call, keys] = radios
      ? ['call from a listed radio', 'share, match and radioIds']
      : ['call', 'share and match'];
    const remedy = `Check the recorder and its clock, the ${keys}. If the console is only quiet, raise noDataAfter.`;
    return { kind: 'fault', message: `No ${call} has arrived in ${path} for ${spanText(noDataAfter)}. ${remedy}` };
  }
}

/**
 * The calls that a recorder drops in a folder, each once, at its own time, and as fast as the pipeline takes them.
 * Never errors or completes. A share that hangs, and so raises no error, is a fault too.
 */
export function folderSource(options: FolderSourceOptions): Observable<AudioEvent> {
  const hung: AudioEvent = {
    kind: 'fault',
    message: `The recorder's folder ${options.path} is not answering. Check the file server and the network.`,
  };
  return fromFeed((signal) => new CallReader(options, signal).events()).pipe(
    restartWithBackoff(),
    startWith(undefined),
    switchMap((event) =>
      timer(HUNG_AFTER_MS + options.settleFor).pipe(
        map(() => hung),
        startWith(...(event ? [event] : [])),
      ),
    ),
  );
}
