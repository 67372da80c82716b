export interface WavStart {
  readonly channels: number;
  readonly sampleRateHz: number;
  readonly headerBytes: number;
}

const FORMAT_END = 36;

/** The header that arecord or ffmpeg writes to a pipe, with its format chunk first. Undefined for anything else. */
export function parseWavStart(head: Buffer): WavStart | 'incomplete' | undefined {
  if (head.length < FORMAT_END) return 'incomplete';
  if (head.toString('latin1', 8, 16) !== 'WAVEfmt ') return undefined;
  const dataAt = head.indexOf('data', FORMAT_END);
  if (dataAt < 0 || head.length < dataAt + 8) return 'incomplete';
  return { channels: head.readUInt16LE(22), sampleRateHz: head.readUInt32LE(24), headerBytes: dataAt + 8 };
}
