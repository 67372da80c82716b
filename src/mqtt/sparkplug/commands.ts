import { packetRefusal } from '../publisher.js';
import { decodeWrites, type Value } from './codec.js';
import { AT_REST, COMMAND_METRICS, type CommandMetric, REBIRTH } from './command-metrics.js';

const JS_TYPES = { String: 'string', Boolean: 'boolean', Double: 'number' } as const;

export const asksForRebirth = (payload: Uint8Array, retained: boolean): boolean =>
  packetRefusal(payload, retained) === undefined &&
  (decodeWrites(payload)?.metrics.some(({ name, value }) => name === REBIRTH && value === true) ?? false);

/** The command in a DCMD, or undefined when it asks for nothing. */
export function readDeviceCommand(
  payload: Uint8Array,
  retained: boolean,
): { command: object } | { refusal: string } | undefined {
  const refusal = packetRefusal(payload, retained);
  if (refusal !== undefined) return { refusal };
  const writes = decodeWrites(payload);
  if (!writes) return { refusal: 'It is not a Sparkplug B payload.' };
  const time = new Date(writes.timeMs ?? Number.NaN).toJSON();
  if (time === null)
    return { refusal: 'It has no timestamp, so its age is unknown. Set the timestamp of the payload.' };

  const written: (CommandMetric & { value: Value })[] = [];
  for (const { name, value } of writes.metrics) {
    const known = COMMAND_METRICS.find(({ metric }) => metric === name);
    if (!known)
      return { refusal: 'It writes to a metric that is not a command. Write to one under Command/, by name.' };
    if (typeof value !== JS_TYPES[known.type]) return { refusal: `${known.metric} takes a ${known.type}.` };
    if (value !== AT_REST[known.type] || known.action === 'upset') written.push({ ...known, value });
  }
  if (written.length === 0) return undefined;
  const [asked, ...others] = written.filter(({ action }) => action);
  if (!asked || others.length > 0 || new Set(written.map(({ key }) => key)).size < written.length) {
    return { refusal: 'It must hold exactly one command. Write by, note, id and shelveMinutes together with it.' };
  }
  const values = Object.fromEntries(written.flatMap(({ key, value }) => (key ? [[key, value]] : [])));
  return { command: { action: asked.action, time, ...asked.fixed, ...values } };
}
