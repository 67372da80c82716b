import { quoted } from '../files/tables/problem-list.js';
import { describeLookAlikes, lookAlikes } from '../models/look-alikes.js';
import { type Names, personKey } from '../models/names.js';

const VACANCY = /^(open( shift)?|vacant|vacancy|unassigned|unfilled|uncovered|tb[acd])$/i;
/** Day and Early alone are surnames too. */
const KIND_OF_SHIFT = /^((day|night|early|late|morning|afternoon|evening|swing|mid) shift|nights?|days|overtime|ot)$/i;
/** Beside a name, it would make one more person, who works a shift that nobody does. */
const REMARK =
  /(?<![\p{L}\d_.-])(cancell?ed|declined|sick|on leave|vacation|pto|ooo|out of office|absent|cover(ing|ed|s)? (for|by)|swap(ped)?|traded)(?![\p{L}\d_.-])|\((leave|off)\)|\d:\d\d|[>→]/iu;
const BETWEEN_NAMES = / ?[&+/,;] ?| and /i;

/** Unlike a comma, a semicolon, a space or a bare slash, these stand within nobody's id. */
const JOINS_NAMES = /[\p{L}\d.]{2}( ?& ?| [+/] | and )[\p{L}\d][\p{L}\d.-]/iu;

/** op-17 and op-2 have one shape, and Ann Smith and Bo Li another. */
const shapeOf = (id: string): string => id.replace(/[\p{L}\p{M}]{2,}/gu, 'aa').replace(/\p{N}+/gu, '9');

/** Gives a test for a cell that lists several people, even if none of them stands alone anywhere. */
function listFinder(ids: readonly string[]): (id: string) => boolean {
  const single = ids.filter((id) => !BETWEEN_NAMES.test(id));
  // Where most ids have a comma or a slash, it is the site's way to write one.
  const shapes = new Set(single.length * 2 > ids.length ? single.map(shapeOf) : []);
  const areWhole = (parts: readonly string[]): boolean =>
    parts.length > 1 && parts.every((part) => shapes.has(shapeOf(part)));
  return (id) =>
    JOINS_NAMES.test(id) ||
    areWhole(id.split(BETWEEN_NAMES)) ||
    (/\d/.test(id) && areWhole(id.split(/(?<=\d) (?=\p{L})/u)));
}

/** What a planner writes in place of a name until a shift is filled. */
export const isVacancy = (id: string): boolean => VACANCY.test(id);

/** Ids that may not be one person each. Duty split between two ids makes both look rested and within their limits. */
export function doubtsAboutIds(ids: readonly string[], names: Names): [id: string, doubt: string][] {
  const known = new Set(ids.map(personKey));
  const usesInitials = ids.length > 1 && ids.every((id) => /^\p{L}{2,3}$/u.test(id) && id === id.toUpperCase());
  const alike = new Map(lookAlikes(ids, names));
  const isList = listFinder(ids);
  const doubtAbout = (id: string): string | undefined => {
    if (names.isListed(id)) return undefined;
    if (KIND_OF_SHIFT.test(id) && !usesInitials) {
      return `${quoted(id)} is a kind of shift, not a person. Name who works it, or set roster.columns.operator in the config.`;
    }
    const parts = id.split(BETWEEN_NAMES).map(personKey);
    // A comma also parts a surname from a given name.
    if (parts.length > 1 && parts.filter((name) => known.has(name)).length > (id.includes(',') ? 1 : 0)) {
      return `${quoted(id)} names several people. Give each their own entry.`;
    }
    const other = alike.get(id);
    if (other) return describeLookAlikes([id, other]);
    if (REMARK.test(id)) {
      return `${quoted(id)} is a name with a remark. Name only whoever works, and give an absence its own entry. If it is all a name, list it under operators in the config.`;
    }
    if (!isList(id)) return undefined;
    return `${quoted(id)} seems to name several people. Give each their own entry. If it is one person, list it under operators in the config.`;
  };
  return ids.flatMap((id) => {
    const doubt = doubtAbout(id);
    return doubt ? [[id, doubt]] : [];
  });
}
