import { z } from 'zod';
import { InputError } from '../../errors.js';
import { remembering } from '../remembering.js';
import { quoted } from './problem-list.js';
import { type Hours, parseHours } from './shift-hours.js';

/** The duties that a code stands for: none for a day off, several for a split shift. */
export type Duties = readonly Hours[];

/** Only words that can mean nothing else. O may be overtime, X a day worked, and a holiday a shift. */
const OFF = /^([-–—]+|off( duty| day)?|day off|rest( day)?)$/i;
const ABSENCES = [
  {
    kind: 'sick',
    words: /^((off|out|called( in)?) sick|sick(ness| leave| day| call)?|ill(ness)?|krank)$/i,
    duties: [],
  },
  {
    kind: 'leave',
    words:
      /^((on |annual |parental |maternity |paternity |unpaid |paid |personal )?leave|vacation|pto|(paid )?time off|absent|absence|out of (the )?office|ooo|fmla|bereavement|jury duty|urlaub)$/i,
    duties: [],
  },
] as const;
export type AbsenceKind = (typeof ABSENCES)[number]['kind'];

/** An absence has no duties, like a day off. Each kind has an empty list of its own, by which it is told. */
export const absenceOf = (duties?: Duties): AbsenceKind | undefined =>
  ABSENCES.find((absence) => absence.duties === duties)?.kind;

export const absenceNamed = (text: string): AbsenceKind | undefined =>
  ABSENCES.find(({ words }) => words.test(text))?.kind;

const MAX_NOTED_CHARACTERS = 500;
/** A figure, or a word for more or fewer hours or for none. */
const OTHER_HOURS =
  /(?<![\p{L}\d]|\p{L}-)\d|\+|\b(ot|overtime|double|extra|extend\w*|late|early|stay\w*|held|hold\w*|half|cancel\w*|declined|no.show)\b/iu;
/** Switching, a switchyard and a trader are everyday words in a control room. */
const EXCHANGE = /\b(swap\w*|(trade|exchange)[ds]?|switch(e[ds]|ing(?= w(ith)?\b))?|(ge)?tausch\w*)\b/gi;
const EXCHANGE_REMARK = /\b(shift|day|night|desk|pending|requested|approved|agreed|confirmed|ok)\b/gi;

/** A swap with a name does not say which of the two works the shift. */
const mayNameWorker = (note: string): boolean =>
  /\b(cover(ed)?|worked|relieved|replaced|taken) by\b|\w cover(s|ing)\W*$/i.test(note) ||
  (note.match(EXCHANGE) !== null && /\p{L}/u.test(note.replace(EXCHANGE, '').replace(EXCHANGE_REMARK, '')));

function withoutNote(text: string): { code: string; note: string } {
  const parts = text.length > MAX_NOTED_CHARACTERS ? null : /^(.+?) ?(\*+|\([^()]*\)|\n.*)$/s.exec(text);
  return { code: parts?.[1] ?? '', note: parts?.[2] ?? '' };
}

/** Reads hours, several of them, or a word for a day off. */
export function parseDuties(text: string): Duties | undefined {
  if (OFF.test(text)) return [];
  const absence = ABSENCES.find(({ words }) => words.test(text));
  if (absence) return absence.duties;
  const whole = parseHours(text);
  if (whole) return [whole];
  const parts = text.split(/[/+,;&\n]/, 5).map((part) => parseHours(part.trim()));
  return parts.length < 5 && parts.every((hours) => hours !== undefined) ? parts : undefined;
}

const dutiesSchema = z
  .string()
  .refine((text) => parseDuties(text.trim()) !== undefined, 'must be hours such as 06:00-18:00, off, leave or sick.');

export const shiftCodesSchema = z
  .record(z.string().min(1), dutiesSchema)
  .describe('What each shift code means, such as { D: 06:00-18:00, N: 18:00-06:00, O: off, AL: leave }.');

/** A site's shift codes, in any letter case. */
export class ShiftCodes {
  readonly #defined: ReadonlyMap<string, Duties>;
  readonly find = remembering((text) => this.#plain(text) ?? this.#noted(text));

  /** `remedy` tells the user how to define a code for this kind of file. `configured` wins over `legend`. */
  constructor(
    private readonly remedy: (code: string) => string,
    configured: Readonly<Record<string, string>> = {},
    legend: ReadonlyMap<string, Duties> = new Map(),
  ) {
    const defined = new Map(legend);
    for (const [code, text] of Object.entries(configured)) {
      const duties = parseDuties(text.trim());
      if (duties === undefined)
        throw new InputError(`The code ${quoted(code)} must mean hours such as 06:00-18:00, or off.`);
      defined.set(code.toLowerCase(), duties);
    }
    this.#defined = defined;
  }

  get(text: string): Duties {
    const duties = this.find(text);
    if (duties) return duties;
    if (mayNameWorker(withoutNote(text).note)) {
      throw new InputError(
        `The note in ${quoted(text)} leaves it unclear who works the shift. Give the code alone, to whoever does.`,
      );
    }
    throw new InputError(`${quoted(text)} is not a known shift code. ${this.remedy(text)}`);
  }

  #plain(text: string): Duties | undefined {
    return this.#defined.get(text.toLowerCase()) ?? parseDuties(text);
  }

  /** "N (swap)" is still N. A note on a day off, or one with figures, may change the hours, so it is not passed over. */
  #noted(text: string): Duties | undefined {
    const { code, note } = withoutNote(text);
    const phrases = [note.replace(/[()\n]/g, ''), ...(note.match(/[\p{L}\d][\p{L}\d-]*/gu) ?? [])];
    const changesHours = OTHER_HOURS.test(note) || mayNameWorker(note) || phrases.some((phrase) => this.#plain(phrase));
    const duties = changesHours ? undefined : this.#plain(code);
    return duties?.length ? duties : undefined;
  }
}
