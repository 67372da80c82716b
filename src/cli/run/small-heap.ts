import { setFlagsFromString } from 'node:v8';
import type { Config } from '../../config/schema.js';

const ROOM_CONSOLES = 10;

/** It starts at 2 MB and would reach 32 MB, which only a room's start and a room's audio repay in speed. */
export const letYoungHeapGrow = (mayGrow: boolean): void =>
  setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);

export const hearsRoom = ({ consoles }: Config): boolean =>
  consoles.filter(({ audio }) => audio).length >= ROOM_CONSOLES;

/** V8's defaults spend memory to save time, which suits a short job and not a service on a small box. */
export function keepHeapSmall(config: Config): void {
  letYoungHeapGrow(config.consoles.length >= ROOM_CONSOLES);
  // V8 would let garbage reach four times what is live before it collects. Audio makes garbage so fast that the
  // tighter limit would cost a third of a core at 300 channels.
  setFlagsFromString(`--heap-growing-percent=${config.consoles.some(({ audio }) => audio) ? 60 : 20}`);
  // What a start keeps would teach V8 to put every later list of that kind straight into the old heap.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // On two busy cores, the helper threads mostly wait for each other.
  setFlagsFromString('--no-parallel-scavenge');
  // A small buffer keeps its whole pool alive, and mqtt-packet keeps one for each length of packet up to 16,384.
  Buffer.poolSize = 256;
}
