// The page layout is that of RFC 3533, section 6.
import { createCrc } from './crc.js';
import type { FileReader } from './file-reader.js';
import { skipTags } from './tags.js';
import { type BrokenAudio, damaged, truncated } from './track.js';

const HEADER_BYTES = 27;
const MAX_PAGE_BYTES = HEADER_BYTES + 255 + 255 * 255;
const crc32 = createCrc(32, 0x04c11db7);

export interface OggPage {
  readonly serial: number;
  readonly sequence: number;
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** The codec's sample count at the end of the page. */
  readonly granule: number;
  /** A length under 255 ends a packet. */
  readonly segmentLengths: Uint8Array;
  readonly body: Buffer;
  readonly end: number;
}

export const lacksLastPage = (): BrokenAudio => truncated('its last page is missing');

async function pageAt(file: FileReader, at: number): Promise<OggPage | BrokenAudio> {
  const bytes = await file.bytes(at, MAX_PAGE_BYTES);
  if (!'OggS'.startsWith(bytes.toString('latin1', 0, 4))) return damaged('a page is missing');
  const bodyStart = HEADER_BYTES + (bytes[HEADER_BYTES - 1] ?? 0);
  const segmentLengths = bytes.subarray(HEADER_BYTES, bodyStart);
  const length = segmentLengths.reduce((sum, segment) => sum + segment, bodyStart);
  if (bytes.length < length) return truncated('it ends in the middle of a page');
  // The checksum is taken with its own field as zeros.
  const checksum = crc32(bytes.subarray(26, length), crc32(new Uint8Array(4), crc32(bytes.subarray(0, 22))));
  if (checksum !== bytes.readUInt32LE(22)) return damaged('a page fails its checksum');
  return {
    serial: bytes.readUInt32LE(14),
    sequence: bytes.readUInt32LE(18),
    isFirst: (bytes[5]! & 2) !== 0,
    isLast: (bytes[5]! & 4) !== 0,
    granule: Number(bytes.readBigInt64LE(6)),
    segmentLengths,
    body: bytes.subarray(bodyStart, length),
    end: at + length,
  };
}

export async function readPage(file: FileReader, at: number): Promise<OggPage> {
  const page = await pageAt(file, at);
  if (page instanceof Error) throw page;
  return page;
}

/** Every page from `start`. Stray bytes are passed over, as the pages' numbers show whether any was lost. */
export async function* readPages(file: FileReader, start: number): AsyncGenerator<OggPage> {
  for (let at = start; at < file.size; ) {
    const page = await readPage(file, at);
    yield page;
    at = await skipTags(file, page.end);
    const next = await file.find('OggS', at);
    if (page.isLast && next === undefined) return;
    at = next ?? at;
  }
}

/** The last whole page, which gives the length without reading the rest. */
export async function findFinalPage(file: FileReader): Promise<OggPage | undefined> {
  const start = Math.max(0, file.size - 2 * MAX_PAGE_BYTES);
  const tail = await file.bytes(start, file.size - start);
  for (let at = tail.lastIndexOf('OggS'); at >= 0; at = tail.subarray(0, at).lastIndexOf('OggS')) {
    const page = await pageAt(file, start + at);
    if (!(page instanceof Error)) return page;
  }
  return undefined;
}

/** Gives the packets that each page of one stream completes, joining those that span pages. */
export function createPacketJoiner(): (page: OggPage) => Buffer[] {
  let segments: Buffer[] = [];
  let nextSequence: number | undefined;
  return ({ sequence, segmentLengths, body }) => {
    if (sequence !== (nextSequence ?? sequence)) throw damaged('a page is missing');
    nextSequence = sequence + 1;
    const packets: Buffer[] = [];
    let at = 0;
    for (const length of segmentLengths) {
      segments.push(body.subarray(at, at + length));
      at += length;
      if (length === 255) continue;
      packets.push(Buffer.concat(segments));
      segments = [];
    }
    return packets;
  };
}
