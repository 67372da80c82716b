import { isCity } from '../../models/zones.js';
import type { Row } from './sheet.js';

const ABBREVIATION = '[ECMP][SD]?T|(?:A[KECW]?|NZ|[HN])[SD]T|[CEW]ES?T|[BIJK]ST|SGT|HKT|MSK|SAST|MES?Z';
const REGION = '(?:Eastern|Central|Mountain|Pacific|Atlantic|Alaska)(?: [A-Z][a-z]+)?(?: [Tt]ime)?';
const PLACE = String.raw`(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|US|Canada|Etc)/[\w/+-]+`;
const UNIVERSAL = String.raw`(?:UTC|utc|Utc|GMT|gmt|Zulu|ZULU|zulu|Z|z)(?: ?[+−-] ?\d[\d:]*)?`;
const ZONE = `(${PLACE}|${UNIVERSAL}|${REGION}|${ABBREVIATION})(?![A-Za-z])`;

export const TRAILING_ZONE = new RegExp(`[ _]${ZONE}$`);
const WHOLE_ZONE = new RegExp(`^(${PLACE}|(?=...)${UNIVERSAL})$`);
const IN_TITLE = new RegExp(`(?<![A-Za-z])${ZONE}`);
const FILLER = '(?: (?:are|is|shown|given|listed|in|ARE|IN))*:? ';
const NOTICES = [
  new RegExp(String.raw`\b(?:[Tt]imes?|TIMES?|[Hh]ours|Zeiten)${FILLER}\(?${ZONE}`),
  /\b(?:time ?zone|tz|zeitzone)(?:(?: is|:)? |=)(?!local|site)(.+)/i,
  new RegExp(`^(?:Zone:? )?(${PLACE}|(?=...)${UNIVERSAL})$`),
  new RegExp(String.raw`\b[Aa]ll [Tt]imes${FILLER}(?!Local|Site|Are|In\b)([A-Z][a-z].*|[A-Z]{1,4}T\b|UK)`),
  new RegExp(String.raw`(?=\S+ (?:Standard |Daylight )?[Tt]ime\b|\w+/)\b${ZONE}`),
  new RegExp(String.raw`\((?=\w{3})(${UNIVERSAL}|${ABBREVIATION})\)`),
];
/** The zone of a time stamp says nothing of the rows. */
const STAMP = /^(exported|printed|generated|created|updated)\b/i;
const MAX_NOTICE_CHARACTERS = 300;

/** Whether a cell can be nothing but a zone, whatever its column is called. An offset could also be a balance of hours. */
export const givesZone = (cell: string, title: string): boolean =>
  WHOLE_ZONE.test(cell) || (/offset|zone/i.test(title) && /^[+−-]\d\d?(:?\d\d)?$/.test(cell));

/** The zone in a column's title, as in "Start (ET)", or a remark that reads like one. */
export function zoneInTitle(whole: string): string | undefined {
  const title = whole.slice(0, MAX_NOTICE_CHARACTERS);
  const remark = /[([]([^()[\]]+)[)\]]/.exec(title)?.[1] ?? '';
  const isZone = /^([A-Z]{2,3}T|(?!Local|Site|Date|Clock)[A-Z]\D+ [Tt]ime)$/.test(remark) || (remark && isCity(remark));
  return IN_TITLE.exec(title)?.[1] ?? (isZone ? remark : undefined);
}

/** The zone that a line outside the table gives for all of it, as in "All times Eastern". */
export function zoneInNotices(rows: readonly Row[]): string | undefined {
  return rows
    .map(({ cells }) => [...new Set(cells)].filter((cell) => cell && !STAMP.test(cell)).join(' '))
    .flatMap((line) => NOTICES.flatMap((notice) => notice.exec(line.slice(0, MAX_NOTICE_CHARACTERS))?.[1] ?? []))
    .at(0);
}
