import type { ConsoleDetails, Named } from '../../../models/directory.js';

export type Place = Named<ConsoleDetails>;

export interface LabelStyle {
  /** Under its area's heading, a name need not repeat it. */
  readonly inAreas: boolean;
  /** Leaves out the words that every name has, and cuts the others to about this many letters. */
  readonly letters?: number;
}

const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const EDGE_MARKS = /^[\s\p{Pd},:/·]+|[\s\p{Pd},:/·]+$/gu;

/** A label for each console's id. No two under one heading are alike, however short they are made. */
export function labelsOf(places: readonly Place[], { inAreas, letters }: LabelStyle): Map<string, string> {
  const names = places.map((place) => (inAreas ? withoutArea(place) : place.name));
  const labels = letters === undefined ? names : abbreviated(withoutCommonWords(names), letters);
  const keys = places.map(({ area }, index) => `${inAreas ? area : ''}\n${labels[index]?.toLowerCase()}`);
  const counts = new Map<string | undefined, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Map(
    places.map(({ id }, index) => [id, `${labels[index]}${counts.get(keys[index]) === 1 ? '' : ` (${id})`}`]),
  );
}

/** A bare number would be taken for a reading, so a word must be left. */
const ifWorded = (shorter: string, name: string): string => (shorter.match(WORD) ? shorter : name);

function withoutArea({ name, area = '' }: Place): string {
  const rest = name.slice(area.length);
  const repeatsArea = name.toLowerCase().startsWith(area.toLowerCase()) && !/^[\p{L}\p{N}]/u.test(rest);
  return repeatsArea ? ifWorded(rest.replace(EDGE_MARKS, ''), name) : name;
}

function withoutCommonWords(names: readonly string[]): string[] {
  const worded = names.map((name) => name.split(' '));
  const common = worded[0]?.filter((word) => worded.every((words) => words.includes(word))) ?? [];
  return worded.map((words) => ifWorded(words.filter((word) => !common.includes(word)).join(' '), words.join(' ')));
}

/** A word keeps as many letters as tell it from every other: "Hydroc." beside "Hydrot.". */
function abbreviated(names: readonly string[], letters: number): string[] {
  const words = [...new Set(names.flatMap((name) => name.match(WORD) ?? []))].sort();
  const short = new Map(
    words.map((word, index) => {
      const parts = word.match(/\p{L}\p{M}*/gu) ?? [];
      const neighbours = [words[index - 1], words[index + 1]];
      const start = (length: number): string => parts.slice(0, length).join('');
      let length = letters;
      while (length < parts.length && neighbours.some((other) => other?.startsWith(start(length)))) length++;
      return [word, length < parts.length - 1 ? `${start(length)}.` : word];
    }),
  );
  return names.map((name) => name.replace(WORD, (word) => short.get(word) ?? word));
}
