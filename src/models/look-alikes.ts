import { type Names, personKey } from './names.js';

const WORK_NOTE = 'days?|nights?|early|late|ot|overtime|call[- ]?out|cover|relief|swap|training|trainee|acting';
/** What a planner adds to an id. */
const MARK = new RegExp(String.raw`(?: ?[*?]{1,3}| ?\((?:${WORK_NOTE})\)| (?:- )?(?:${WORK_NOTE}))$`);
/** Other scripts' marks are vowels, which tell names apart. */
const ACCENTS_AND_APOSTROPHES = /[\u0300-\u036f]|['’ʼ`´]/gu;
const THOUSANDS_SEPARATOR = /(?<=\d)[^\p{L}\d](?=\d{3}(?!\d))/gu;
/** Letters that Unicode does not take apart. */
const PLAIN: Readonly<Record<string, string>> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i' };
const WRITTEN_OUT: Readonly<Record<string, string>> = { ä: 'ae', ö: 'oe', ü: 'ue', ø: 'oe', å: 'aa' };
/** Cyrillic and Greek letters that pass for Latin ones, as capitals or small. */
const LATIN_TWINS: typeof PLAIN = Object.fromEntries(
  ['аa вb еe кk мm нh оo рp сc тt уy хx іi јj ѕs', 'αa βb εe ζz ηh ιi κk μm νn οo ρp τt υy χx']
    .join(' ')
    .split(' ')
    .map((pair) => [...pair]),
);

const swapped = (text: string, letters: typeof PLAIN): string =>
  text.replace(/\P{ASCII}/gu, (letter) => letters[letter] ?? letter);

/** Lower-case text as it is typed in a hurry. */
export const plainText = (text: string): string =>
  swapped(text.normalize('NFKD'), PLAIN).replace(ACCENTS_AND_APOSTROPHES, '');

/** Unicode gives each script's digits in one run from 0 to 9. */
function digitValue(digit: string): number {
  const before = String.fromCodePoint(digit.codePointAt(0)! - 1);
  return /\p{Nd}/u.test(before) ? (digitValue(before) + 1) % 10 : 0;
}

const wordsOf = (text: string): string[] =>
  swapped(plainText(text), LATIN_TWINS)
    .replace(/(?!\d)\p{Nd}/gu, (digit) => String(digitValue(digit)))
    .replace(/(?<=\d)[ol](?!\p{L})/gu, (letter) => (letter === 'o' ? '0' : '1'))
    .replace(THOUSANDS_SEPARATOR, '')
    .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [text];

/** What is left of an id without punctuation, accents, leading zeros and the order of names. Look-alikes share one. */
function likenessesOf(id: string): string[] {
  const stem = personKey(id).replace(MARK, '');
  return [...new Set([stem, swapped(stem, WRITTEN_OUT)])].map(wordsOf).flatMap((words) => {
    // Numbers stay apart, as 1-11 is not 11-1. Nor are the initials J B and B J one person.
    const joined = words.map((word) => word.replace(/^0*(\d+)$/, '$1.')).join('');
    const isName = !/\d/.test(joined) && words.some((word) => word.length > 1);
    return isName ? [joined, words.toSorted().join('')] : [joined];
  });
}

/** A name of two to five words, and its forms with one of them cut to an initial or an initial left out. */
function nameForms(id: string): { whole: string[]; shortened: string[] } {
  const words = plainText(personKey(id).replace(MARK, ''))
    .split(/[ .,]+/)
    .filter(Boolean);
  const isName = words.length > 1 && words.length <= 5 && words.every((word) => /^\p{Ll}[\p{Ll}-]*$/u.test(word));
  if (!isName) return { whole: [], shortened: [] };
  const shortened = words
    .map((word, at) => (word.length > 1 ? words.with(at, word.charAt(0)) : words.toSpliced(at, 1)))
    .filter((form) => form.length > 1 && form.some((word) => word.length > 1));
  return { whole: [words.toSorted().join(' ')], shortened: shortened.map((form) => form.toSorted().join(' ')) };
}

export type LookAlikes = readonly [id: string, other: string];

/** Each of `ids` that may be the same person as a listed id or an earlier one, where the config does not say. */
export function lookAlikes(ids: Iterable<string>, names: Names): LookAlikes[] {
  const firsts = new Map<string, string>();
  return [...new Set([...names.all(), ...ids])].flatMap((id) => {
    const likenesses = likenessesOf(id);
    // A. Smith may be Ann Smith or Al Smith, but those two are not alike.
    const { whole, shortened } = nameForms(id);
    const sought = [...likenesses, ...whole.map((form) => `from ${form}`), ...shortened.map((form) => `is ${form}`)];
    const offered = [...likenesses, ...whole.map((form) => `is ${form}`), ...shortened.map((form) => `from ${form}`)];
    const other = sought.map((key) => firsts.get(key)).find((first) => first && !names.isSame(id, first));
    for (const key of offered) if (!firsts.has(key)) firsts.set(key, id);
    return other === undefined || names.isListed(id) ? [] : [[id, other] as const];
  });
}

export const describeLookAlikes = ([id, other]: LookAlikes): string =>
  `${JSON.stringify(id)} and ${JSON.stringify(other)} may be one person. If so, write the id in one way, or name one under the other's operators[].aliases in the config. If not, list both under operators.`;
