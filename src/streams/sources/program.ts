import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseWavStart, type WavStart } from '../../audio/formats/wav-start.js';
import { keepStderr } from '../../audio/stderr-tail.js';
import { fileErrorCause, InputError } from '../../errors.js';
import { adoptFamily } from './process-family.js';

/** How long after the end of its output a child's exit status may take. */
const EXIT_WAIT_MS = 500;

export interface ProgramSpec {
  /** The subject of its fault messages. */
  readonly name: string;
  readonly startRemedy: string;
  readonly runRemedy: string;
  start(): ChildProcess;
}

export type Silence = 'ended' | 'stalled';

/** A running program, and its stdout. */
export class Program {
  /** Sees each piece of output as it arrives. While it says false, a slow reader holds the writer back. */
  readsAhead: (bytes: Buffer) => boolean = () => false;
  readonly lastWords: () => string;
  private readonly queue: Buffer[] = [];
  private readonly closed: Promise<unknown>;
  private readonly end: () => void;
  private hasEnded = false;
  private wake = (): void => {};

  private constructor(
    private readonly spec: ProgramSpec,
    readonly child: ChildProcess,
    private readonly stdout: Readable,
    private readonly signal: AbortSignal,
  ) {
    this.end = adoptFamily(child);
    signal.addEventListener('abort', this.end);
    this.lastWords = keepStderr(child);
    this.closed = new Promise((resolve) => child.on('close', resolve));
    stdout.pause().on('data', (bytes: Buffer) => {
      this.queue.push(bytes);
      if (!this.readsAhead(bytes)) stdout.pause();
      this.wake();
    });
    stdout.on('close', () => {
      this.hasEnded = true;
      this.wake();
    });
  }

  /** The signal ends the program and all that it started. Throws an `InputError` if it cannot start. */
  static async start(spec: ProgramSpec, signal: AbortSignal): Promise<Program> {
    signal.throwIfAborted();
    try {
      const child = spec.start();
      // node-record-lpcm16 repeats every exit, a normal stop included, as an error here.
      child.stdout?.on('error', () => {});
      const failed = new Promise((resolve) => child.on('error', resolve));
      if (child.pid === undefined || !child.stdout) throw await failed;
      return new Program(spec, child, child.stdout, signal);
    } catch (error) {
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      const cause = isMissing ? 'the program was not found' : fileErrorCause(error);
      throw new InputError(`${spec.name} cannot start: ${cause}. ${spec.startRemedy}`);
    }
  }

  /** The next piece of output. Only time spent waiting here counts as a stall, and reading may go on after one. */
  async read(waitMs: number): Promise<Buffer | Silence> {
    if (this.queue.length === 0 && !this.hasEnded) {
      let watchdog: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        // Timers run before pipes are read, so after a busy spell the pipe gets one turn first.
        watchdog = setTimeout(() => setImmediate(resolve), waitMs);
        this.stdout.resume();
      });
      clearTimeout(watchdog);
    }
    return this.queue.shift() ?? (this.hasEnded ? 'ended' : 'stalled');
  }

  /** Reads up to the first sample. Undefined if the output is not WAV. */
  async readWavStart(waitMs: number): Promise<WavStart | Silence | undefined> {
    for (let head = Buffer.alloc(0); ; ) {
      const read = await this.read(waitMs);
      if (typeof read !== 'string') head = Buffer.concat([head, read]);
      const start = typeof read === 'string' ? read : parseWavStart(head);
      if (start === 'incomplete') continue;
      const rest = head.subarray(typeof start === 'object' ? start.headerBytes : 0);
      if (rest.length > 0) this.queue.unshift(rest);
      return start;
    }
  }

  /** How it ended, once its output has. */
  async ending(): Promise<string> {
    await Promise.race([this.closed, sleep(EXIT_WAIT_MS, undefined, { signal: this.signal })]);
    const { exitCode, signalCode } = this.child;
    if (signalCode) return `was killed by ${signalCode}`;
    return exitCode === null ? 'closed its output' : `exited with code ${exitCode}`;
  }

  /** `cause` completes a sentence that begins with its name. */
  failure(cause: string): InputError {
    const words = this.lastWords();
    return new InputError(`${this.spec.name} ${cause}${words && `, saying "${words}"`}. ${this.spec.runRemedy}`);
  }

  /** Resolves once it has let go of whatever it had open, or has had its time to. */
  async stop(): Promise<void> {
    this.signal.removeEventListener('abort', this.end);
    this.end();
    await Promise.race([this.closed, sleep(2 * EXIT_WAIT_MS, undefined, { ref: false })]);
  }
}
