import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.js';
import { DEFAULT_MODEL, modelPaths, type PublishedModel, type Weights } from './catalogue.js';
import { type Chunks, readChunks, writeAtomically } from './files.js';
import { hubChunks, hubUrl } from './hub.js';
import { graphState, prepareGraph, weightsState } from './installed.js';
import type { OnProgress } from './progress.js';

export type InstallResult = 'installed' | 'already installed';

/** For a file whose size is not pinned. An x-vector has about 4 million weights. */
const LARGEST_UNSIZED_BYTES = 200e6;

/** Passes the chunks on, and throws `mismatch` in place of ending unless they were the pinned file. */
async function* pinned(
  chunks: Chunks,
  weights: Weights,
  mismatch: string,
  onBytes: (doneBytes: number) => void,
): AsyncGenerator<Uint8Array> {
  const hash = createHash('sha256');
  let doneBytes = 0;
  for await (const chunk of chunks) {
    doneBytes += chunk.length;
    if (doneBytes > (weights.bytes ?? LARGEST_UNSIZED_BYTES)) throw new InputError(mismatch);
    hash.update(chunk);
    onBytes(doneBytes);
    yield chunk;
  }
  if (hash.digest('hex') !== weights.sha256) throw new InputError(mismatch);
}

/** Mends whatever is missing or damaged. `chunks` is not read when the weights are already sound. */
async function install(folder: string, model: PublishedModel, chunks: Chunks): Promise<InstallResult> {
  const hadWeights = (await weightsState(folder, model)) === 'sound';
  if (!hadWeights) await writeAtomically(modelPaths(folder, model).weights, chunks);
  const hadGraph = (await graphState(folder, model)) === 'sound';
  if (!hadGraph) await prepareGraph(folder, model);
  return hadWeights && hadGraph ? 'already installed' : 'installed';
}

/** Installs a model from the hub. Opens no connection when the weights are already there and sound. */
export async function downloadModel(
  folder: string,
  onProgress: OnProgress,
  model: PublishedModel = DEFAULT_MODEL,
): Promise<InstallResult> {
  const { weights } = model;
  const mismatch =
    `${hubUrl(weights)} gave a file with the wrong checksum, which was not kept. ` +
    (weights.bytes ? 'Try again; if it repeats, a proxy or mirror is changing the file.' : 'Check encoder.sha256.');
  const label = `Downloading ${model.name}`;
  const report = (doneBytes: number): void => onProgress({ label, doneBytes, totalBytes: weights.bytes });
  const chunks = hubChunks(weights, (waitSeconds) => onProgress({ label, doneBytes: 0, waitSeconds }));
  return install(folder, model, pinned(chunks, weights, mismatch, report));
}

/** Installs a model from the publisher's file, a folder that holds it, or a copy of another model folder. */
export async function importModel(
  folder: string,
  source: string,
  onProgress: OnProgress,
  model: PublishedModel = DEFAULT_MODEL,
): Promise<InstallResult> {
  const { weights } = model;
  const remedy = `Fetch ${hubUrl(weights)} and name the folder that holds it.`;
  if (!existsSync(source)) throw new InputError(`${source}: no such file or folder. ${remedy}`);
  const path = statSync(source).isFile()
    ? source
    : [join(source, weights.file), modelPaths(source, model).weights].find((candidate) => existsSync(candidate));
  if (!path) throw new InputError(`${source} holds no ${weights.file}. ${remedy}`);
  const mismatch = `${path} has the wrong checksum: it is cut short, damaged or not ${model.name}. ${remedy}`;
  const report = (doneBytes: number): void =>
    onProgress({ label: `Importing ${model.name}`, doneBytes, totalBytes: weights.bytes });
  return install(folder, model, pinned(readChunks(path), weights, mismatch, report));
}
