import { spawn } from 'node:child_process';
import { createPcmDecoder } from '../pcm.js';
import { keepStderr } from '../stderr-tail.js';
import type { PayloadFormat } from './payload.js';

/** A decoder with a memory, to be given the packets in order. */
export interface Codec {
  /** Each channel's samples, or undefined for a damaged packet. An error's message completes "The line ...". */
  decode(payload: Buffer): Promise<Float32Array[] | undefined>;
  close(): void;
}

/** The decoder's input buffer holds this much. */
const MAX_OPUS_BYTES = 7680;
const G722_OUTPUT_BYTES_PER_BYTE = 4;
const G722_TIMEOUT_MS = 20_000;
/** It must answer each packet at once, so it may neither study the input nor gather the output. */
const G722_ARGUMENTS =
  '-loglevel error -probesize 32 -analyzeduration 1 -f g722 -i pipe:0 -flush_packets 1 -f s16le pipe:1'.split(' ');

function openOpus({ rateHz, channels }: PayloadFormat): Codec {
  const opened = import('opus-decoder').then(async ({ OpusDecoder }) => {
    const decoder = new OpusDecoder({ sampleRate: rateHz as 16_000, channels });
    await decoder.ready;
    return decoder;
  });
  return {
    async decode(payload) {
      const decoder = await opened;
      if (payload.length > MAX_OPUS_BYTES) return undefined;
      const { channelData, errors } = decoder.decodeFrame(payload);
      return errors.length > 0 ? undefined : channelData;
    },
    // A decoder that failed to open has said so through `decode`.
    close: () => void opened.then((decoder) => decoder.free()).catch(() => {}),
  };
}

interface Awaited {
  readonly bytes: number;
  readonly resolve: (tracks: Float32Array[]) => void;
  readonly reject: (error: Error) => void;
}

function openG722(): Codec {
  const ffmpeg = spawn('ffmpeg', G722_ARGUMENTS);
  const complaint = keepStderr(ffmpeg);
  const toSamples = createPcmDecoder({ encoding: 's16le', channels: 1, channel: 0 });
  const awaited: Awaited[] = [];
  let output = Buffer.alloc(0);
  let failure: Error | undefined;
  const fail = (cause: string): void => {
    failure ??= new Error(`is G.722, and ffmpeg, which decodes it, ${cause}`);
    clearTimeout(watchdog);
    ffmpeg.kill('SIGKILL');
    for (const { reject } of awaited.splice(0)) reject(failure);
  };
  const watchdog = setTimeout(() => awaited.length > 0 && fail('does not answer. Free some CPU.'), G722_TIMEOUT_MS);
  ffmpeg.on('error', ({ code }: NodeJS.ErrnoException) =>
    fail(
      `${code === 'ENOENT' ? 'is not installed' : `cannot start (${code})`}. Run apt install ffmpeg, or send G.711.`,
    ),
  );
  ffmpeg.on('close', () => fail(`has stopped. ${complaint() || 'It will be started again.'}`));
  // A broken pipe shows as one of those two.
  ffmpeg.stdin.on('error', () => {});
  ffmpeg.stdout.on('data', (bytes: Buffer) => {
    watchdog.refresh();
    output = Buffer.concat([output, bytes]);
    for (let next = awaited[0]; next && output.length >= next.bytes; next = awaited[0]) {
      next.resolve([toSamples(output.subarray(0, next.bytes))]);
      output = output.subarray(next.bytes);
      awaited.shift();
    }
  });
  return {
    decode: (payload) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        if (awaited.length === 0) watchdog.refresh();
        awaited.push({ bytes: G722_OUTPUT_BYTES_PER_BYTE * payload.length, resolve, reject });
        ffmpeg.stdin.write(payload);
      }),
    close: () => fail('was closed.'),
  };
}

export const openCodec = (format: PayloadFormat): Codec => (format.encoding === 'opus' ? openOpus(format) : openG722());
