import { InputError } from '../errors.js';
import type { Finding } from '../files/describe-issue.js';
import { parseTimeMs } from '../files/time-text.js';
import { describeLookAlikes, lookAlikes } from '../models/look-alikes.js';
import { consoleKey, personKey } from '../models/names.js';
import { audioProblems } from './audio-checks.js';
import { namesIn, operatorsIn } from './known-ids.js';
import { radioProblems } from './radio-ids.js';
import type { Config } from './schema.js';

/** The sections that passed on their own. A list item that did not is left undefined. */
export type SoundSections = Partial<
  Omit<Config, 'consoles' | 'operators'> & {
    consoles: readonly Partial<Config['consoles'][number]>[];
    operators: readonly Partial<Config['operators'][number]>[];
  }
>;

/** Rules that span several keys. They run on whatever is sound, so that one check lists everything. */
export function* crossCheck(sections: SoundSections): Generator<Finding> {
  const { site, consoles = [], operators = [], levels, mqtt, encoder } = sections;
  yield* repeatedIds('consoles', consoles, consoleKey);
  yield* repeatedIds('operators', operators, personKey);
  yield* repeatedIds('notify', sections.notify ?? [], consoleKey);
  yield* unclearPeople({ operators, consoles });
  yield* radioProblems(sections);
  if (levels && !(levels.elevated < levels.high && levels.high < levels.severe)) {
    yield { path: ['levels'], message: 'must rise from elevated to high to severe.' };
  }
  if (mqtt?.passwordFile && !mqtt.username)
    yield { path: ['mqtt', 'passwordFile'], message: 'needs a username beside it.' };

  for (const [index, { id, audio }] of consoles.entries()) {
    const path = ['consoles', index];
    if (id === 'agents')
      yield { path: [...path, 'id'], message: '"agents" is taken by the status topics. Choose another id.' };
    for (const [key, message] of audio ? audioProblems(audio, consoles.slice(0, index)) : []) {
      yield { path: [...path, 'audio', key], message };
    }
    if (audio?.speakers === 'shared' && encoder?.model === 'acoustic')
      yield {
        path: [...path, 'audio', 'speakers'],
        message: 'shared needs an encoder that tells voices apart. Remove encoder: acoustic.',
      };
    if (site && audio?.type === 'file' && audio.start !== undefined) {
      try {
        parseTimeMs(audio.start, site.timezone);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        yield { path: [...path, 'audio', 'start'], message: error.message };
      }
    }
  }
}

function* unclearPeople({ operators = [], consoles = [] }: SoundSections): Generator<Finding> {
  const names = namesIn({ operators });
  for (const [index, { id, aliases = [] }] of operators.entries()) {
    for (const [place, alias] of aliases.entries()) {
      if (id === undefined || names.isSame(id, alias)) continue;
      const message = `"${alias}" already stands for "${names.spell(alias)}". Give each person one entry, and each alias to one person.`;
      yield { path: ['operators', index, 'aliases', place], message };
    }
  }
  const named = consoles.map(({ operator }) => operator);
  for (const pair of lookAlikes(operatorsIn({ consoles }), names))
    yield { path: ['consoles', named.indexOf(pair[0]), 'operator'], message: describeLookAlikes(pair) };
}

function* repeatedIds(
  section: string,
  items: readonly { id?: string }[],
  keyOf: (id: string) => string,
): Generator<Finding> {
  const seen = new Set<string>();
  for (const [index, { id }] of items.entries()) {
    if (id === undefined) continue;
    if (seen.has(keyOf(id)))
      yield { path: [section, index, 'id'], message: `"${id}" is listed twice. Give each its own id.` };
    seen.add(keyOf(id));
  }
}
