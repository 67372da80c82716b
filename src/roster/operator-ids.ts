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

/** What a planner writes in place of a name until a shift is filled. */
export const isVacancy = (id: string): boolean => VACANCY.test(id);

/** Ids that may not be one person each. Duty split between two ids makes both look rested and within their limits. */
export function doubtsAboutIds(ids: readonly string[], names: Names): [id: string, doubt: string][] {
  const known = new Set(ids.map(personKey));
  const usesInitials = ids.length > 1 && ids.every((id) => /^\p{L}{2,3}$/u.test(id) && id === id.toUpperCase());
  const alike = new Map(lookAlikes(ids, names));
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
    if (!REMARK.test(id)) return undefined;
    return `${quoted(id)} is a name with a remark. Name only whoever works, and give an absence its own entry. If it is all a name, list it under operators in the config.`;
  };
  return ids.flatMap((id) => {
    const doubt = doubtAbout(id);
    return doubt ? [[id, doubt]] : [];
  });
}
