import { existsSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { InputError } from '../errors.js';
import {
  DEFAULT_MODEL,
  ECAPA_MODEL,
  graphIdOf,
  isPublished,
  type Model,
  modelPaths,
  type PublishedModel,
  type SiteModel,
  WAV2VEC2_MODEL,
} from './catalogue.js';
import { readChunks, sha256Of, writeAtomically } from './files.js';

/** The options with which `midwatch models` works on that model. */
function optionsFor(model: PublishedModel): string {
  const named = [DEFAULT_MODEL, WAV2VEC2_MODEL, ECAPA_MODEL].find((each) => graphIdOf(each) === graphIdOf(model));
  if (named === DEFAULT_MODEL) return '';
  return named ? ` --encoder ${named.kind}` : ' -c CONFIG';
}

export function installRemedy(model: PublishedModel): string {
  const which = optionsFor(model);
  return `Run "midwatch models download${which}", or "midwatch models import DIR${which}" where there is no network.`;
}

export const missingMessage = (folder: string, model: PublishedModel): string =>
  `The voice model ${model.name} is not in ${folder}. ${installRemedy(model)}`;

const damaged = (path: string, model: PublishedModel): InputError =>
  new InputError(`${path} is damaged: its checksum does not match. ${installRemedy(model)}`);

/** Quick: files get their names only when whole. A prepared graph is enough, without the weights that it came from. */
export function isInstalled(folder: string, model: PublishedModel): boolean {
  const { weights, graph, graphChecksum } = modelPaths(folder, model);
  return existsSync(weights) || (existsSync(graph) && existsSync(graphChecksum));
}

/** By size alone, which catches a copy that somebody else's tool left half done. */
export function quickState(folder: string, model: PublishedModel): 'installed' | 'damaged' | 'not installed' {
  if (!isInstalled(folder, model)) return 'not installed';
  const size = statSync(modelPaths(folder, model).weights, { throwIfNoEntry: false })?.size;
  return size === undefined || size === (model.weights.bytes ?? size) ? 'installed' : 'damaged';
}

type FileState = 'sound' | 'damaged' | 'absent';

async function fileState(path: string, sha256: string): Promise<FileState> {
  if (!existsSync(path)) return 'absent';
  return (await sha256Of(readChunks(path))) === sha256 ? 'sound' : 'damaged';
}

export const weightsState = (folder: string, model: PublishedModel): Promise<FileState> =>
  fileState(modelPaths(folder, model).weights, model.weights.sha256);

export async function graphState(folder: string, model: PublishedModel): Promise<FileState> {
  const { graph, graphChecksum } = modelPaths(folder, model);
  return existsSync(graphChecksum) ? fileState(graph, (await text(readChunks(graphChecksum))).trim()) : 'absent';
}

/** Builds the graph from sound weights. The bytes are always the same, so two processes may do it at once. */
export async function prepareGraph(folder: string, model: PublishedModel): Promise<void> {
  const paths = modelPaths(folder, model);
  const { buildGraph } = await import('./prepare.js');
  const graph = await buildGraph(paths.weights, model);
  await writeAtomically(paths.graph, [graph]);
  await writeAtomically(paths.graphChecksum, [Buffer.from(`${await sha256Of([graph])}\n`)]);
}

/** The path of the publisher's file, which has just passed its checksum. */
export async function checkedWeights(folder: string, model: PublishedModel): Promise<string> {
  const { weights } = modelPaths(folder, model);
  const state = await weightsState(folder, model);
  if (state === 'absent') throw new InputError(missingMessage(folder, model));
  if (state === 'damaged') throw damaged(weights, model);
  return weights;
}

async function checkedSiteFile({ file, sha256 }: SiteModel): Promise<string> {
  const found = await sha256Of(readChunks(file));
  if (found === sha256) return file;
  throw new InputError(
    `${file} has the checksum ${found}, not that of encoder.sha256. Restore the file, or change the config if the model is meant to be new.`,
  );
}

/** The path of a graph that has just passed its checksum. After an upgrade it is first rebuilt from the weights. */
export async function checkedGraph(folder: string, model: PublishedModel | SiteModel): Promise<string> {
  if (model.kind === 'onnx') return checkedSiteFile(model);
  const { graph } = modelPaths(folder, model);
  const state = await graphState(folder, model);
  if (state === 'damaged') throw damaged(graph, model);
  if (state === 'absent') {
    await checkedWeights(folder, model);
    await prepareGraph(folder, model);
  }
  return graph;
}

/** Reads every byte, changes nothing, and throws an InputError that names what is wrong. */
export async function verifyModel(folder: string, model: Model): Promise<void> {
  if (model.kind === 'onnx') await checkedSiteFile(model);
  if (!isPublished(model)) return;
  const paths = modelPaths(folder, model);
  if (!isInstalled(folder, model)) throw new InputError(missingMessage(folder, model));
  if ((await weightsState(folder, model)) === 'damaged') throw damaged(paths.weights, model);
  if ((await graphState(folder, model)) === 'damaged') throw damaged(paths.graph, model);
}
