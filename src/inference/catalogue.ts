import { basename, join } from 'node:path';
import type { EncoderSettings, PROVIDERS } from '../config/encoder-schema.js';
import { DEFAULT_WHISPER_LAYER } from '../config/whisper-layers.js';
import type { InputKind } from './inputs.js';
import type { Precision } from './products.js';
import type { Wav2Vec2Architecture } from './wav2vec2/graph.js';

/** A publisher's weights file, pinned by its checksum. */
export interface Weights {
  readonly repository: string;
  readonly revision: string;
  readonly file: string;
  readonly bytes?: number;
  readonly sha256: string;
  readonly licence: string;
  readonly credit: string;
}

export interface RuntimeSettings {
  readonly provider: (typeof PROVIDERS)[number];
  readonly threads: number;
}

interface OnnxModel extends RuntimeSettings {
  readonly name: string;
  readonly input: InputKind;
  readonly dimension: number;
  readonly isSpeakerEncoder: boolean;
}

/** A model that is installed in the model folder, where its graph is prepared from the publisher's weights. */
export type PublishedModel = OnnxModel & { readonly weights: Weights; readonly precision: Precision } & (
    | { readonly kind: 'wav2vec2'; readonly architecture: Wav2Vec2Architecture; readonly layer: number }
    | { readonly kind: 'whisper'; readonly layer: number }
    | { readonly kind: 'ecapa' | 'x-vector' }
  );

export interface SiteModel extends OnnxModel {
  readonly kind: 'onnx';
  readonly file: string;
  readonly sha256: string;
  readonly output?: string;
}

/** Plain data, so that it can be sent to the inference process. */
export type Model = PublishedModel | SiteModel | { readonly kind: 'acoustic'; readonly name: string };

export const isPublished = (model: Model): model is PublishedModel => 'weights' in model;

const DEFAULTS = { precision: 'int8', provider: 'cpu', threads: 1 } as const;

const WHISPER_WIDTH = 384;

export const whisperModel = (layer: number): Extract<PublishedModel, { kind: 'whisper' }> => ({
  ...DEFAULTS,
  kind: 'whisper',
  name: 'whisper-tiny',
  input: 'samples',
  dimension: 2 * WHISPER_WIDTH,
  isSpeakerEncoder: false,
  weights: {
    repository: 'openai/whisper-tiny',
    revision: '169d4a4341b33bc18d8881c4b69c2e104e1cc0af',
    file: 'model.safetensors',
    bytes: 151_061_672,
    sha256: '7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395',
    licence: 'Apache-2.0',
    credit: 'The encoder of Whisper, by Alec Radford and others at OpenAI',
  },
  layer,
});

export const DEFAULT_MODEL = whisperModel(DEFAULT_WHISPER_LAYER);

export const WAV2VEC2_MODEL = {
  ...DEFAULTS,
  kind: 'wav2vec2',
  name: 'wav2vec2-base-960h',
  input: 'standardised',
  dimension: 768,
  isSpeakerEncoder: false,
  weights: {
    repository: 'facebook/wav2vec2-base-960h',
    revision: '22aad52d435eb6dbaf354bdad9b0da84ce7d6156',
    file: 'model.safetensors',
    bytes: 377_607_901,
    sha256: '8aa76ab2243c81747a1f832954586bc566090c83a0ac167df6f31f0fa917d74a',
    licence: 'Apache-2.0',
    credit: 'wav2vec 2.0, by Alexei Baevski, Henry Zhou, Abdelrahman Mohamed and Michael Auli',
  },
  architecture: { convolutionStrides: [5, 2, 2, 2, 2, 2, 2], attentionHeads: 12 },
  layer: 2,
} as const satisfies PublishedModel;

export const ECAPA_MODEL = {
  ...DEFAULTS,
  kind: 'ecapa',
  name: 'wespeaker-ecapa-tdnn512-LM',
  input: 'filterbank',
  dimension: 192,
  isSpeakerEncoder: true,
  weights: {
    repository: 'Wespeaker/wespeaker-ecapa-tdnn512-LM',
    // As other public projects pin this file. See docs/audio.md.
    revision: 'a2f3dcb1c8702caccc7a55ceb57f5e8d1842112b',
    file: 'voxceleb_ECAPA512_LM.onnx',
    bytes: 24_861_931,
    sha256: 'd71b85d9b48058ef68004f04f1b78acebefb9dfcf542e19b976a12a5ad1f10b0',
    licence: 'CC BY 4.0',
    credit: 'ECAPA-TDNN, trained on VoxCeleb by the WeSpeaker project',
  },
} as const satisfies PublishedModel;

/** No checksum of this file has been confirmed, so the site gives one. */
const xVectorModel = (sha256: string): PublishedModel => ({
  ...DEFAULTS,
  kind: 'x-vector',
  name: 'spkrec-xvect-voxceleb',
  input: 'samples',
  dimension: 512,
  isSpeakerEncoder: true,
  weights: {
    repository: 'speechbrain/spkrec-xvect-voxceleb',
    revision: 'main',
    file: 'embedding_model.ckpt',
    sha256,
    licence: 'Apache-2.0',
    credit: 'x-vector, trained on VoxCeleb by the SpeechBrain project',
  },
});

export function modelOf(settings: EncoderSettings): Model {
  if (settings.model === 'acoustic') return { kind: 'acoustic', name: 'acoustic' };
  if (settings.model === 'onnx') {
    const { model: kind, speaker: isSpeakerEncoder, ...described } = settings;
    return { ...described, kind, isSpeakerEncoder, name: basename(settings.file) };
  }
  const { provider, threads, precision = provider === 'cpu' ? 'int8' : 'fp32' } = settings;
  const chosen = { provider, threads, precision };
  if (settings.model === 'whisper') return { ...whisperModel(settings.layer), ...chosen };
  if (settings.model === 'wav2vec2') return { ...WAV2VEC2_MODEL, ...chosen, layer: settings.layer };
  return { ...(settings.model === 'ecapa' ? ECAPA_MODEL : xVectorModel(settings.sha256)), ...chosen };
}

/** Raise a number with any change to a graph or its input, so that old graphs and embeddings are not mixed with new. */
const GRAPH_VERSION = { whisper: 2, wav2vec2: 3, ecapa: 3, 'x-vector': 3, onnx: 3 } as const;

/** Names the weights and the graph together. Only embeddings with the same id can be compared. */
export function graphIdOf(model: PublishedModel | SiteModel): string {
  const parts =
    model.kind === 'onnx'
      ? ['onnx', model.sha256.slice(0, 8), model.input, model.output, model.dimension]
      : [model.name, model.weights.sha256.slice(0, 8), 'layer' in model && `layer${model.layer}`, model.precision];
  return [...parts.filter(Boolean), `v${GRAPH_VERSION[model.kind]}`].join('-');
}

export interface ModelPaths {
  readonly weights: string;
  readonly graph: string;
  readonly graphChecksum: string;
}

export function modelPaths(folder: string, model: PublishedModel): ModelPaths {
  const graph = join(folder, model.name, `${graphIdOf(model)}.onnx`);
  return { weights: join(folder, model.name, model.weights.file), graph, graphChecksum: `${graph}.sha256` };
}
