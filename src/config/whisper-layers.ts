// Apart from the schema, so that the inference process need not load Zod.
export const WHISPER_LAYERS = 4;
export const DEFAULT_WHISPER_LAYER = 2;
