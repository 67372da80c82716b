import { fork } from 'node:child_process';
import { packagePath } from '../../files/package-path.js';
import type { Analysis, Recording } from './analyse-recording.js';

// By way of dist/, so that it is also found when this file runs from source.
const CHILD_PATH = packagePath('dist/inference/face/child.js');
/** Long enough for a large image model on a busy machine. */
const ANSWER_LIMIT_MS = 150_000;

/** A process for each recording: check-ins are hours apart, and between them nothing is loaded. Never rejects. */
export function analyseApart(recording: Recording, signal: AbortSignal): Promise<Analysis> {
  return new Promise((resolve) => {
    const child = fork(CHILD_PATH, {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      signal,
      timeout: ANSWER_LIMIT_MS,
      killSignal: 'SIGKILL',
    });
    let analysis: Analysis | undefined;
    child.on('message', (answer: Analysis) => {
      analysis = answer;
    });
    child.on('error', ({ message }) => resolve({ kind: 'failed', message }));
    child.on('close', (code, killedBy) => {
      const message = `The analysis ended without an answer (${killedBy ?? `exit code ${code}`}). Check free memory and load.`;
      resolve(analysis ?? { kind: 'failed', message });
    });
    // A failed write means that the process has ended, and its end says why.
    child.send(recording, () => {});
  });
}
