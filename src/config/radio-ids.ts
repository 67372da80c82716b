import type { Finding } from '../files/describe-issue.js';
import type { AudioSettings } from './audio-schema.js';

interface RadioHolders {
  readonly operators?: readonly { readonly id?: string; readonly radioIds?: readonly number[] | undefined }[];
  readonly consoles?: readonly { readonly audio?: AudioSettings | undefined }[];
}

type Operators = NonNullable<RadioHolders['operators']>;

/** The radios that a console listens for, each with its operator or, if it is the console's, none. Undefined for all. */
export function radiosAt(
  audio: AudioSettings | undefined,
  operators: Operators,
): Map<number, { operator?: string }> | undefined {
  if (audio?.type !== 'folder' || !audio.sideFiles) return undefined;
  return new Map([
    ...operators.flatMap(({ id, radioIds = [] }) => radioIds.map((radio) => [radio, { operator: id }] as const)),
    ...(audio.radioIds ?? []).map((radio) => [radio, {}] as const),
  ]);
}

/** Ids that nothing would use, that would leave a console deaf, or that stand for two people. */
export function* radioProblems({ operators = [], consoles = [] }: RadioHolders): Generator<Finding> {
  const owners = new Map<number, string | undefined>();
  function* taken(radioIds: readonly number[], path: Finding['path']): Generator<Finding> {
    for (const radio of radioIds.filter((id) => owners.has(id))) {
      yield {
        path,
        message: `${radio} is already the radio of "${owners.get(radio)}". List a shared radio only under its console's audio.`,
      };
    }
  }
  const isRead = consoles.some(({ audio }) => radiosAt(audio, []));
  for (const [index, { id, radioIds }] of operators.entries()) {
    const path = ['operators', index, 'radioIds'];
    if (radioIds && !isRead)
      yield { path, message: 'needs a console whose audio is a folder with sideFiles: trunk-recorder.' };
    yield* taken(radioIds ?? [], path);
    for (const radio of radioIds ?? []) owners.set(radio, id);
  }
  for (const [index, { audio }] of consoles.entries()) {
    if (audio?.type !== 'folder') continue;
    const path = ['consoles', index, 'audio'];
    yield* taken(audio.radioIds ?? [], [...path, 'radioIds']);
    if (audio.radioIds && !audio.sideFiles)
      yield { path: [...path, 'radioIds'], message: 'needs sideFiles: trunk-recorder beside it.' };
    if (radiosAt(audio, operators)?.size === 0)
      yield { path: [...path, 'sideFiles'], message: 'needs radioIds, beside it or for each operator.' };
  }
}

/** True where side files pick out radios, and none of them could be that of any of these people. */
export const haveNoRadio = (
  people: readonly string[],
  audio: AudioSettings | undefined,
  operators: Operators,
): boolean =>
  audio?.type === 'folder' &&
  audio.sideFiles !== undefined &&
  !audio.radioIds &&
  !operators.some(({ id = '', radioIds }) => radioIds && people.includes(id));
