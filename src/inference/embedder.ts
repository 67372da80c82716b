import { type ChildProcess, fork } from 'node:child_process';
import { BehaviorSubject, distinctUntilChanged, type Observable } from 'rxjs';
import { messageOf } from '../errors.js';
import { packagePath } from '../files/package-path.js';
import { backOffMs } from '../models/back-off.js';
import { DEFAULT_MODEL, isPublished, type Model } from './catalogue.js';
import { describeModel } from './describe.js';
import { FairQueue } from './fair-queue.js';
import { isInstalled, missingMessage } from './installed.js';
import type { Reply, Request, Stream } from './messages.js';

export type EmbedderStatus =
  | { readonly state: 'starting' }
  | { readonly state: 'ready' }
  | { readonly state: 'missing' | 'failed'; readonly message: string };

export type EmbedResult = Float32Array | 'dropped' | 'unavailable';

export interface EmbedderOptions {
  readonly modelFolder: string;
  /** How many windows may wait, besides the one being worked on. With Infinity none is ever dropped. */
  readonly queueLimit: number;
  readonly model?: Model;
}

interface Job {
  readonly samples: Float32Array;
  readonly stream?: Stream;
  readonly queuedAtMs: number;
  readonly resolve: (result: EmbedResult) => void;
}

// By way of dist/, so that it is also found when this file runs from source.
const CHILD_PATH = packagePath('dist/inference/child.js');

/** Hundreds of times the usual, because a busy machine is not a hang. */
const ANSWER_LIMIT_MS = { load: 180_000, embed: 30_000 } as const;
/** On a slow machine a queue with room to spare could still be minutes behind. */
const LONGEST_WAIT_MS = 10_000;
const RETRY = { firstMs: 1000, longestMs: 30_000 };
/** A process that lasted this long was not part of a crash loop. */
const STABLE_MS = 60_000;
/** With no window for this long, the process ends and gives back its memory. The next window waits for a new one. */
const REST_AFTER_MS = 300_000;
const MODEL_POLL_MS = 2000;
/** A service manager signals every process at once. The agent gets this long to call `stop` before that is a fault. */
const SHUTDOWN_GRACE_MS = 500;

/** Turns windows into embeddings in a child process, which it restarts for as long as it is not stopped. */
export class Embedder {
  readonly graphId: string;
  readonly status$: Observable<EmbedderStatus>;

  private readonly model: Model;
  private readonly status = new BehaviorSubject<EmbedderStatus>({ state: 'starting' });
  private readonly waiting: FairQueue<Job>;
  /** Every process that has not ended yet, abandoned ones included. */
  private readonly exits = new Set<Promise<void>>();
  private phase: 'idle' | 'started' | 'resting' | 'stopped' = 'idle';
  private child: ChildProcess | undefined;
  private isLoaded = false;
  private current: Job | undefined;
  /** The one thing being waited for: an answer, or the time to rest or to try again. */
  private timer: NodeJS.Timeout | undefined;
  private failuresInARow = 0;
  private launchedAtMs = 0;

  constructor(private readonly options: EmbedderOptions) {
    this.model = options.model ?? DEFAULT_MODEL;
    this.graphId = describeModel(this.model).graphId;
    this.waiting = new FairQueue(options.queueLimit);
    this.status$ = this.status.pipe(distinctUntilChanged((a, b) => JSON.stringify(a) === JSON.stringify(b)));
  }

  start(): void {
    if (this.phase !== 'idle') return;
    this.launch();
  }

  /** Final. Answers every open window with 'unavailable', and resolves once no process is left. */
  async stop(): Promise<void> {
    this.phase = 'stopped';
    this.abandon();
    await Promise.all(this.exits);
  }

  /** Never rejects. Consoles take turns, and a full queue drops the oldest window of the one with most waiting. */
  embed(samples: Float32Array, stream?: Stream): Promise<EmbedResult> {
    const { state } = this.status.value;
    if (this.phase === 'stopped' || state === 'missing' || state === 'failed') return Promise.resolve('unavailable');
    return new Promise((resolve) => {
      this.waiting.add(stream?.console ?? '', { samples, stream, resolve, queuedAtMs: performance.now() });
      if (this.phase === 'resting') this.launch();
      this.sendNext();
      this.waiting.shed()?.resolve('dropped');
    });
  }

  private launch(): void {
    this.phase = 'started';
    const { modelFolder } = this.options;
    if (isPublished(this.model) && !isInstalled(modelFolder, this.model)) {
      this.retryAfter(MODEL_POLL_MS, { state: 'missing', message: missingMessage(modelFolder, this.model) });
      return;
    }
    this.launchedAtMs = performance.now();
    try {
      // Its own process group keeps Ctrl-C from it. Its own execArgv, or it would inherit --inspect and its port.
      this.supervise(
        fork(CHILD_PATH, {
          serialization: 'advanced',
          detached: process.platform !== 'win32',
          execArgv: ['--expose-gc'],
          stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
        }),
      );
      this.send({ kind: 'load', folder: modelFolder, model: this.model });
    } catch (error) {
      this.crashed(`could not start (${messageOf(error)})`);
    }
  }

  private supervise(child: ChildProcess): void {
    this.child = child;
    const exit = new Promise<void>((resolve) => child.once('close', () => resolve()));
    this.exits.add(exit);
    void exit.then(() => this.exits.delete(exit));

    child.on('message', (reply: Reply) => {
      if (child === this.child) this.receive(reply);
    });
    child.on('error', (error) => {
      if (child === this.child) this.crashed(`could not start (${error.message})`);
    });
    child.on('exit', (code, signal) => {
      if (child !== this.child) return;
      const report = (): void => this.crashed(signal ? `was ended by ${signal}` : `exited with code ${code}`);
      this.child = undefined;
      if (signal === 'SIGTERM' || signal === 'SIGINT') this.after(SHUTDOWN_GRACE_MS, report);
      else report();
    });
  }

  private receive(reply: Reply): void {
    clearTimeout(this.timer);
    if (reply.kind === 'failed') {
      this.fail(reply.message);
      return;
    }
    if (reply.kind === 'ready') {
      this.isLoaded = true;
      this.status.next({ state: 'ready' });
    } else {
      this.current?.resolve(reply.embedding ?? 'unavailable');
      this.current = undefined;
    }
    this.sendNext();
  }

  private sendNext(): void {
    if (this.current || !this.child || !this.isLoaded) return;
    const oldestMs = this.options.queueLimit < Infinity ? performance.now() - LONGEST_WAIT_MS : -Infinity;
    for (const job of this.waiting.expire(({ queuedAtMs }) => queuedAtMs < oldestMs)) job.resolve('dropped');
    this.current = this.waiting.next();
    if (this.current) this.send({ kind: 'embed', samples: this.current.samples, stream: this.current.stream });
    // Only `acoustic` remembers earlier windows.
    else if (this.model.kind !== 'acoustic') this.after(REST_AFTER_MS, () => this.rest());
  }

  private rest(): void {
    this.phase = 'resting';
    this.abandon();
  }

  private send(request: Request): void {
    const limitMs = ANSWER_LIMIT_MS[request.kind];
    this.after(limitMs, () => this.crashed(`gave no answer for ${limitMs / 1000} s`));
    // A failed write means that the process has ended, and its exit says why.
    this.child?.send(request, () => {});
  }

  private crashed(cause: string): void {
    this.fail(
      `The inference process ${cause}. It restarts by itself; if this repeats, check free memory and run "midwatch models verify".`,
    );
  }

  private fail(message: string): void {
    if (performance.now() - this.launchedAtMs > STABLE_MS) this.failuresInARow = 0;
    this.retryAfter(backOffMs(RETRY, this.failuresInARow++), { state: 'failed', message });
  }

  private retryAfter(delayMs: number, status: EmbedderStatus): void {
    this.abandon();
    this.after(delayMs, () => this.launch());
    // Last, because a subscriber may call `stop`.
    this.status.next(status);
  }

  private abandon(): void {
    clearTimeout(this.timer);
    // It holds nothing to save, and a hung process would not act on a gentler signal.
    if (this.child?.pid) this.child.kill('SIGKILL');
    this.child = undefined;
    this.isLoaded = false;
    for (const job of [this.current, ...this.waiting.expire(() => true)]) job?.resolve('unavailable');
    this.current = undefined;
  }

  private after(delayMs: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delayMs);
  }
}
