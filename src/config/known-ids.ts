import { type ListedPerson, Names } from '../models/names.js';
import type { Config } from './schema.js';

/** The ids that a config names. */
export interface KnownIds {
  readonly operators?: readonly ListedPerson[];
  readonly consoles?: readonly { readonly id?: string; readonly name?: string; readonly operator?: string }[];
}

export const namesIn = ({ operators }: KnownIds): Names => new Names(operators);

export const isListedForVoice = ({ operators }: Pick<Config, 'operators'>, operator: string): boolean =>
  operators.some(({ id, voice }) => voice && id === operator);

export const operatorsIn = ({ operators = [], consoles = [] }: KnownIds): string[] =>
  [...operators.map(({ id }) => id), ...consoles.map(({ operator }) => operator)].filter((id) => id !== undefined);
