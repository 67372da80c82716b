/** Control characters, line separators, and the marks that reorder the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Spells out, as JSON would, each character that a terminal might act on. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** JSON on one line. `JSON.stringify` alone lets the controls from U+007F up through. */
export const jsonText = (value: unknown): string => printable(JSON.stringify(value));

/** A CSV cell that a spreadsheet shows as text, even one that splits lines at semicolons. */
export function csvText(text: string): string {
  const inert = printable(text).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const fixed = (value: number | null | undefined, decimals = 1): string => value?.toFixed(decimals) ?? '-';

export const signed = (value: number | null, decimals = 1): string =>
  `${value !== null && value > 0 ? '+' : ''}${fixed(value, decimals)}`;

/** A whole number as 12,345. `toLocaleString` would load the locales, which a short command feels. */
const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${withCommas(count)} ${count === 1 ? one : many}`;

export function minutesText(minutes: number): string {
  if (minutes < 60) return `${minutes} min`;
  return `${withCommas(Math.floor(minutes / 60))} h${minutes % 60 ? ` ${`${minutes % 60}`.padStart(2, '0')}` : ''}`;
}

export interface Column<Row> {
  readonly title: string;
  readonly numeric?: boolean;
  cell(row: Row): string;
}

export function textTable<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const padded = columns.map(({ title, numeric, cell }) => {
    const cells = [title, ...rows.map((row) => printable(cell(row)))];
    const width = cells.reduce((widest, text) => Math.max(widest, text.length), 0);
    return cells.map((text) => (numeric ? text.padStart(width) : text.padEnd(width)));
  });
  const lineAt = (line: number): string => padded.map((cells) => cells[line]).join('  ');
  return Array.from({ length: rows.length + 1 }, (_, line) => `${lineAt(line).trimEnd()}\n`).join('');
}
