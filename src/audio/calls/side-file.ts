// The layout is the one in Trunk Recorder's call_concluder.cc: one item of srcList for each transmission, in order.
import { z } from 'zod';
import { fileErrorCause, InputError } from '../../errors.js';
import { parseJson } from '../../files/parse-json.js';
import { readLimited } from '../../files/read-limited.js';
import { MS_PER_SECOND } from '../../models/time.js';
import { sideFileOf } from './call-name.js';
import type { Stretch } from './stretches.js';

const MAX_MIB = 1;
/** Positions are rounded, and a lossy copy shifts the audio a little, so this much is left out beside another radio. */
const MARGIN_MS = 100;

/** Some programs that pass these files on put the numbers in quotes. */
const number = z.union([z.number(), z.string().trim().min(1).transform(Number)]).pipe(z.number());
const sideFileSchema = z.object({
  srcList: z.array(
    z.object({ src: number, time: number.pipe(z.number().min(1e9)), pos: number.pipe(z.number().min(0)) }),
  ),
});

export interface Transmission extends Stretch {
  /** 0 or less where the recorder could not tell. */
  readonly radioId: number;
}

/** The radios that count. Each is that of one operator or, with none, of whoever is at the console. */
export type Radios = ReadonlyMap<number, { readonly operator?: string }>;

/** Which radio spoke when in a call. Throws an `InputError` if its side file is missing or damaged. */
export async function readTransmissions(callPath: string): Promise<Transmission[]> {
  const path = sideFileOf(callPath);
  const bytes = await readLimited(path, MAX_MIB).catch((error) => {
    const remedy =
      "Turn on Trunk Recorder's callLog, copy its JSON with the audio, and leave other files out with match.";
    throw new InputError(`Its side file ${path} cannot be read: ${fileErrorCause(error)}. ${remedy}`);
  });
  const sources = parseJson(sideFileSchema, bytes, Infinity)?.srcList ?? [];
  // The recorder leaves out the time between transmissions, and gives each one's start in whole seconds.
  let originMs = -Infinity;
  const transmissions = sources.map(({ src, time, pos }, index): Transmission => {
    const fromMs = pos * MS_PER_SECOND;
    originMs = Math.max(originMs, time * MS_PER_SECOND - fromMs);
    const toMs = (sources[index + 1]?.pos ?? Infinity) * MS_PER_SECOND;
    return { radioId: src, fromMs, toMs, originMs };
  });
  if (sources.length > 0 && transmissions.every(({ fromMs, toMs }) => fromMs <= toMs)) return transmissions;
  throw new InputError(
    `Its side file ${path} is damaged, or is not Trunk Recorder's JSON with a srcList in order. Copy it again.`,
  );
}

/** The transmissions of these radios. */
export const stretchesOf = (transmissions: readonly Transmission[], radios: Radios): Stretch[] =>
  transmissions.flatMap(({ radioId, fromMs, toMs, originMs }, index) => {
    const marginMs = (neighbour?: Transmission): number => (neighbour && neighbour.radioId !== radioId ? MARGIN_MS : 0);
    if (!radios.has(radioId)) return [];
    const span = {
      fromMs: fromMs + marginMs(transmissions[index - 1]),
      toMs: toMs - marginMs(transmissions[index + 1]),
    };
    return { ...span, originMs, ...radios.get(radioId) };
  });
