const ENGLISH =
  /^(((on )?(days?|nights?|early|late|morning|afternoon|evening|swing|mid|graveyard|overtime|training|duty|work|call))( shift| duty| turn)?|long (day|night)|shift|[dn])$/i;
const OTHER_LANGUAGES =
  /^(\p{L}*[ -]?(dienst|schicht|vakt|vagt)|früh|spät|nacht|(turno|poste|service|quart|garde) .+|matin|après-midi|soir|nuit|mañana|tarde|noche)$/iu;

/** Whether these words name a kind of shift, and so no person. They do not say what its hours are. */
export const isShiftWord = (words: string): boolean => ENGLISH.test(words) || OTHER_LANGUAGES.test(words);
