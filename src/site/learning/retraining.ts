import { fork } from 'node:child_process';
import { exhaustMap, timer } from 'rxjs';
import { messageOf } from '../../errors.js';
import { packagePath } from '../../files/package-path.js';
import type { Logger } from '../../log.js';
import type { FaultList } from '../../messages/faults.js';
import { LEARNED_OUTPUTS, type Reviews } from '../../models/learning/outputs.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../models/time.js';
import type { Stores } from '../../store/stores.js';
import { consentsToVoice } from '../duty/consent.js';
import { examplesOf, type HistoryParts, readHistory } from './history.js';
import { statusOf } from './status.js';
import type { TrainingRequest } from './trainer.js';

// By way of dist/, so that it is also found when this file runs from source.
const TRAINER_PATH = packagePath('dist/site/learning/trainer.js');
/** By then the roster is read, and the other agents have sent their check-ins. */
const FIRST_LOOK_MS = 2 * MS_PER_MINUTE;
const LOOK_EVERY_MS = MS_PER_HOUR;

export interface RetrainingParts extends HistoryParts, Pick<Stores, 'models'> {
  readonly faults: FaultList;
  readonly log: Logger;
}

function trainApart(request: TrainingRequest, signal?: AbortSignal): Promise<Reviews> {
  return new Promise((resolve, reject) => {
    // No execArgv, or it would inherit --inspect and its port.
    fork(TRAINER_PATH, {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      signal,
    })
      .once('message', (reviews) => resolve(reviews as Reviews))
      .on('error', reject)
      .once('close', (code, killedBy) => reject(new Error(`its process ended with ${killedBy ?? code}`)))
      .send(request);
  });
}

/** Changes when anyone withdraws or is erased. */
const permissions = (parts: HistoryParts): string =>
  JSON.stringify(
    parts.config.operators
      .filter(({ voice }) => voice)
      .map(({ id }) => [parts.records.of(id).erasedAtMs, consentsToVoice(parts, id)]),
  );

/** Learns from finished shifts. A control room is never empty, so the work is done in a process of its own. */
export class Retrainer {
  private learnedFrom = '';

  /** `synthetic` labels what is learned, wherever it is shown. */
  constructor(
    private readonly parts: RetrainingParts,
    private readonly synthetic = false,
  ) {}

  /** Does nothing unless a shift has ended, a check-in has come or gone, or a model was deleted. */
  async retrain(nowMs: number, signal?: AbortSignal): Promise<void> {
    const { parts, synthetic } = this;
    const { models } = parts;
    const permitted = permissions(parts);
    const history = await readHistory(parts, nowMs);
    const basis = (): string =>
      JSON.stringify([
        history.checkIns.map(({ timeMs }) => timeMs),
        history.talk.map(({ shift }) => shift),
        Object.keys(models.all()),
      ]);
    if (basis() === this.learnedFrom) return;

    const examples = await examplesOf(history, parts.config.learning.longTalk);
    const before = {
      sleepiness: models.progress('sleepiness'),
      reactionSpeed: models.progress('reactionSpeed'),
      vocalFatigue: models.progress('vocalFatigue'),
    };
    const reviews = await trainApart({ examples, before }, signal);
    if (permissions(parts) !== permitted) return;
    for (const output of LEARNED_OUTPUTS) {
      const { progress, model } = reviews[output];
      const contributors = [...new Set(examples[output].map(({ person }) => person))];
      models.save(output, { progress, model, contributors, timeMs: nowMs, synthetic });
      if (progress.state !== before[output].state || progress.tests !== before[output].tests) {
        parts.log.info({ output, state: progress.state }, statusOf(output, { ...progress, synthetic }).summary);
      }
    }
    this.learnedFrom = basis();
  }
}

/** Looks every hour for shifts that have ended. A failure is a fault until the next look, and changes no model. */
export function startRetraining(parts: RetrainingParts, now: () => number): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const retrainer = new Retrainer(parts);
  let latest = Promise.resolve();
  const look = async (): Promise<void> => {
    try {
      await retrainer.retrain(now(), stopping.signal);
      parts.faults.set('learning', undefined);
    } catch (error) {
      if (stopping.signal.aborted) return;
      parts.faults.set(
        'learning',
        `Retraining failed: ${messageOf(error)}. Check free memory; it is tried every hour.`,
      );
    }
  };
  const { learning, operators } = parts.config;
  const looks =
    learning.retrain && operators.some(({ voice }) => voice)
      ? timer(FIRST_LOOK_MS, LOOK_EVERY_MS)
          .pipe(
            exhaustMap(() => {
              latest = look();
              return latest;
            }),
          )
          .subscribe()
      : undefined;
  return {
    stop: () => {
      looks?.unsubscribe();
      stopping.abort();
      return latest;
    },
  };
}
