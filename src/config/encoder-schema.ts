import { z } from 'zod';
import { DEFAULT_WHISPER_LAYER, WHISPER_LAYERS } from './whisper-layers.js';

/** The encoders that need no other setting. */
export const ENCODER_NAMES = ['whisper', 'wav2vec2', 'ecapa', 'acoustic'] as const;
export const WAV2VEC2_LAYERS = 12;
export const PROVIDERS = ['cpu', 'cuda', 'tensorrt', 'dml', 'coreml', 'webgpu'] as const;

const runtime = {
  provider: z.enum(PROVIDERS).default('cpu').describe("ONNX Runtime's execution provider."),
  threads: z.int().min(1).max(64).default(1).describe('Cores that one window may use.'),
};

const precision = z
  .enum(['int8', 'fp32'])
  .optional()
  .describe('The default is int8 on the cpu provider, and fp32 on any other.');

const sha256 = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[0-9a-f]{64}$/, 'must be the 64 hexadecimal digits that sha256sum prints for the file.');

const settingsSchema = z.discriminatedUnion('model', [
  z.strictObject({
    model: z.literal('whisper').default('whisper'),
    layer: z
      .int()
      .min(1)
      .max(WHISPER_LAYERS)
      .default(DEFAULT_WHISPER_LAYER)
      .describe('The transformer layer. Later ones never run.'),
    precision,
    ...runtime,
  }),
  z.strictObject({
    model: z.literal('wav2vec2'),
    layer: z
      .int()
      .min(1)
      .max(WAV2VEC2_LAYERS)
      .default(2)
      .describe('The transformer layer. Later ones never run. With `layer`, a missing `model` means wav2vec2.'),
    precision,
    ...runtime,
  }),
  z.strictObject({ model: z.literal('ecapa'), precision, ...runtime }),
  z.strictObject({
    model: z.literal('x-vector'),
    sha256: sha256.describe(
      "The checksum of embedding_model.ckpt, from the file's page at huggingface.co/speechbrain/spkrec-xvect-voxceleb.",
    ),
    precision,
    ...runtime,
  }),
  z.strictObject({
    model: z.literal('onnx'),
    file: z.string().min(1).describe("The site's own ONNX model, with one input."),
    sha256: sha256.describe('What sha256sum prints for the file.'),
    input: z
      .enum(['samples', 'standardised', 'filterbank'])
      .describe('samples or standardised for [1, 48000] at 16 kHz, or filterbank for [1, 298, 80].'),
    output: z.string().min(1).optional().describe("The output's name. The default is the first."),
    dimension: z.int().min(2).max(8192).describe("The output's last size. Several frames are averaged."),
    speaker: z.boolean().default(false).describe('True if it was trained to tell speakers apart.'),
    ...runtime,
  }),
  z.strictObject({ model: z.literal('acoustic') }),
]);

/** A name alone stands for a section with that `model`. A section without one is about the default, unless it picks a layer. */
function asSection(value: unknown): unknown {
  const section = typeof value === 'string' ? { model: value } : (value ?? {});
  if (typeof section !== 'object' || Array.isArray(section)) return section;
  const { model = 'layer' in section ? 'wav2vec2' : undefined } = section as { model?: unknown };
  return { ...section, model: String(model ?? 'whisper').toLowerCase() };
}

export const encoderSchema = z.preprocess(asSection, settingsSchema).meta({
  description: 'What turns speech into embeddings, such as ecapa or { model: wav2vec2, layer: 2 }.',
  // For editors, which would not know of the names alone.
  oneOf: [{ enum: ENCODER_NAMES }, ...(z.toJSONSchema(settingsSchema, { io: 'input' }).oneOf ?? [])],
});

export type EncoderSettings = z.output<typeof encoderSchema>;
