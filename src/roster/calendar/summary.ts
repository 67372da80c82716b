import { InputError } from '../../errors.js';
import { quoted } from '../../files/tables/problem-list.js';
import type { Duties, ShiftCodes } from '../../files/tables/shift-codes.js';
import { isShiftWord } from '../shift-words.js';

/** What an event's title says: "op-17", "Night shift: op-17", "op-17 (AL)" or only "Night shift". */
export interface Summary {
  /** The parts that are neither a code nor a word for a shift. */
  readonly names: readonly string[];
  readonly duties?: Duties;
  /** Whether it calls the event a shift, without giving its hours. */
  readonly saysWork: boolean;
}

const SEPARATOR = /: | [-–—/] |[|()[\]]/;
/** As on-call tools title their events. */
const USUAL_FORMS = ['{operator} (user) is on call*', '{operator} is on call*', 'On Call - {operator} - *'];
const MAX_SUMMARY_CHARACTERS = 300;

/** The name in a title of a form such as "{operator} covers *". */
function nameByForm(text: string, form: string): string | undefined {
  const source = form
    .replace(/[.+?^$()|[\]\\]|\{(?!operator\})/g, '\\$&')
    .replaceAll('*', '.*?')
    .replace('{operator}', '(.+?)');
  return new RegExp(`^${source}$`, 'is').exec(text.slice(0, MAX_SUMMARY_CHARACTERS))?.[1]?.trim();
}

export function parseSummary(text: string, codes: ShiftCodes, ownForm?: string): Summary {
  const [named] = [...(ownForm ? [ownForm] : []), ...USUAL_FORMS].flatMap((form) => nameByForm(text, form) ?? []);
  if (named) return { names: [named], saysWork: true };
  const isAboutShift = (words: string): boolean => isShiftWord(words) || codes.find(words) !== undefined;
  // Without a separator, only an id with a figure in it, or a phrase that ends in "shift" or "leave", marks the border: Day is a surname too.
  const divide = (part: string): string[] => {
    const words = isAboutShift(part) ? [] : part.split(' ');
    for (let at = 1; at < words.length; at++) {
      const [left, right] = [words.slice(0, at).join(' '), words.slice(at).join(' ')];
      const isBorder = (name: string, rest: string): boolean =>
        isAboutShift(rest) && (/\d/.test(name) || /(shift|leave|off)$/i.test(rest));
      if (isBorder(left, right)) return [left, right];
      const [lastLeft, lastRight] = [words.slice(0, -at).join(' '), words.slice(-at).join(' ')];
      if (isBorder(lastRight, lastLeft)) return [lastLeft, lastRight];
    }
    return [part];
  };
  const parts = text
    .slice(0, MAX_SUMMARY_CHARACTERS)
    .split(SEPARATOR)
    .map((part) => part.trim())
    .filter(Boolean)
    .flatMap(divide);
  const meanings = parts.flatMap((part) => (codes.find(part) ? [codes.get(part)] : []));
  const names = parts.filter((part) => !isAboutShift(part));
  // "Night shift (leave)" may be either, and must not pass for a day off.
  const saysWork = parts.some((part) => isShiftWord(part) && !codes.find(part));
  return { names, saysWork, duties: meanings.find(({ length }) => length > 0) ?? (saysWork ? undefined : meanings[0]) };
}

export function operatorIn({ names }: Summary, text: string): string {
  const [name, another] = names;
  if (name !== undefined && another === undefined) return name;
  throw new InputError(
    `It is not clear whom the event ${quoted(text)} is for. Title it like "op-17" or "op-17: Night shift", or in the config set roster.calendarTitle to its form, as in "{operator} covers *", define any code in it under roster.codes, or for one person's calendar set roster.calendarOperator.`,
  );
}
