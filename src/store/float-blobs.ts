export const blobOf = (values: Float32Array | null): Uint8Array | null =>
  values && new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** Copies, since a blob's bytes need not be aligned. */
export const floatsOf = (blob: Uint8Array | null): Float32Array | null =>
  blob && new Float32Array(new Uint8Array(blob).buffer);
