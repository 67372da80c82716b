// The frame layout is that of RFC 9639, section 9.
import { BitReader } from './bit-reader.js';
import { createCrc } from './crc.js';
import { damaged } from './track.js';

const SYNC_CODE = 0x7ffc;
const STEREO = { leftSide: 8, sideRight: 9, midSide: 10 };
const FIXED_PREDICTORS = [[], [1], [2, -1], [3, -3, 1], [4, -6, 4, -1]];
const crc16 = createCrc(16, 0x8005);

export interface FlacLayout {
  readonly channels: number;
  readonly bitDepth: number;
}

/** Whether the frame at the start of `next` is numbered as the one after that of `bytes`, of so many samples. */
export function follows(next: Uint8Array, bytes: Uint8Array, samples: number): boolean {
  const [later, earlier] = [next, bytes].map((frame) => readHeader(new BitReader(frame)));
  return later!.number - earlier!.number === (earlier!.countsSamples ? samples : 1);
}

interface FrameHeader {
  readonly blockSamples: number;
  readonly assignment: number;
  /** Of the frame or, with `countsSamples`, of its first sample. */
  readonly number: number;
  readonly countsSamples: boolean;
}

function readHeader(bits: BitReader): FrameHeader {
  if (bits.unsigned(15) !== SYNC_CODE) throw damaged('a frame is missing');
  const countsSamples = bits.unsigned(1) === 1;
  const sizeCode = bits.unsigned(4);
  const rateCode = bits.unsigned(4);
  const assignment = bits.unsigned(4);
  bits.unsigned(4);
  // The frame number is coded like UTF-8: its leading ones give its length.
  const lead = bits.unsigned(8);
  const numberBytes = Math.clz32(~(lead << 24));
  let number = lead & (0x7f >> numberBytes);
  for (let i = 1; i < numberBytes; i++) number = 64 * number + (bits.unsigned(8) & 0x3f);
  let blockSamples = 2 ** sizeCode;
  if (sizeCode <= 1) blockSamples = 192;
  else if (sizeCode <= 5) blockSamples *= 144;
  else if (sizeCode <= 7) blockSamples = bits.unsigned(8 * (sizeCode - 5)) + 1;
  if (rateCode >= 12) bits.unsigned(rateCode === 12 ? 8 : 16);
  bits.unsigned(8);
  return { blockSamples, assignment, number, countsSamples };
}

function readResiduals(bits: BitReader, samples: Float64Array, order: number): void {
  const parameterBits = 4 + bits.unsigned(2);
  const partitionSamples = samples.length / 2 ** bits.unsigned(4);
  if (parameterBits > 5 || !Number.isInteger(partitionSamples) || partitionSamples < order) {
    throw damaged('a frame is malformed');
  }
  for (let i = order, end = partitionSamples; end <= samples.length; end += partitionSamples) {
    const parameter = bits.unsigned(parameterBits);
    if (parameter === 2 ** parameterBits - 1) {
      for (const width = bits.unsigned(5); i < end; i++) samples[i] = bits.signed(width);
    }
    for (; i < end; i++) {
      const folded = (bits.unary() << parameter) | bits.unsigned(parameter);
      samples[i] = (folded >>> 1) ^ -(folded & 1);
    }
  }
}

/** Doubles hold every sum exactly: 33-bit samples, 15-bit coefficients and 32 terms stay within 53 bits. */
function addPrediction(samples: Float64Array, coefficients: Float64Array, shift: number): void {
  const scale = 2 ** -shift;
  for (let i = coefficients.length; i < samples.length; i++) {
    let sum = 0;
    for (let j = 0; j < coefficients.length; j++) sum += coefficients[j]! * samples[i - 1 - j]!;
    samples[i]! += Math.floor(sum * scale);
  }
}

function readSubframe(bits: BitReader, blockSamples: number, bitDepth: number): Float64Array {
  const type = bits.unsigned(7);
  const wastedBits = bits.unsigned(1) ? bits.unary() + 1 : 0;
  const width = bitDepth - wastedBits;
  const fixed = FIXED_PREDICTORS[type - 8];
  const isLinear = type >= 32 && type < 64;
  if (width < 1 || !(type <= 1 || fixed || isLinear)) throw damaged('a frame is malformed');

  const samples = new Float64Array(blockSamples);
  const order = fixed?.length ?? type - 31;
  if (type === 0) samples.fill(bits.signed(width));
  else for (let i = 0; i < (type === 1 ? blockSamples : order); i++) samples[i] = bits.signed(width);
  if (type > 1) {
    const precision = fixed ? 0 : bits.unsigned(4) + 1;
    const shift = fixed ? 0 : bits.signed(5);
    const coefficients = Float64Array.from(fixed ?? Array.from({ length: order }, () => bits.signed(precision)));
    readResiduals(bits, samples, order);
    addPrediction(samples, coefficients, shift);
  }
  return wastedBits === 0 ? samples : samples.map((sample) => sample * 2 ** wastedBits);
}

function restoreStereo(first: Float64Array, second: Float64Array, assignment: number): void {
  for (let i = 0; i < first.length; i++) {
    if (assignment === STEREO.leftSide) second[i] = first[i]! - second[i]!;
    else if (assignment === STEREO.sideRight) first[i]! += second[i]!;
    else {
      first[i]! += Math.ceil(second[i]! / 2);
      second[i] = first[i]! - second[i]!;
    }
  }
}

/** Decodes one channel of the frame at the start of `bytes`, and says how long the frame was. */
export function decodeFlacFrame(
  bytes: Uint8Array,
  { channels, bitDepth }: FlacLayout,
  channel: number,
): { samples: Float32Array; frameBytes: number } {
  const bits = new BitReader(bytes);
  const { blockSamples, assignment } = readHeader(bits);
  const isJoint = assignment >= STEREO.leftSide;
  if (assignment > STEREO.midSide || channels !== (isJoint ? 2 : assignment + 1)) {
    throw damaged('its number of channels changes');
  }
  const sideChannel = assignment === STEREO.sideRight ? 0 : 1;
  const subframes = Array.from({ length: channels }, (_, index) =>
    readSubframe(bits, blockSamples, bitDepth + (isJoint && index === sideChannel ? 1 : 0)),
  );
  bits.unsigned(16);
  const frameBytes = bits.bytesStarted;
  // A checksum taken over its own value as well comes to 0.
  if (crc16(bytes.subarray(0, frameBytes)) !== 0) throw damaged('a frame fails its checksum');
  if (isJoint) restoreStereo(subframes[0]!, subframes[1]!, assignment);

  const samples = new Float32Array(subframes[channel]!);
  const scale = 2 ** (1 - bitDepth);
  for (let i = 0; i < samples.length; i++) samples[i]! *= scale;
  return { samples, frameBytes };
}
