import { parseCsv } from './csv.js';
import { fileProblem, quoted } from './problem-list.js';
import { decodeText } from './read-file.js';
import type { Sheet } from './sheet.js';

const ZIP_SIGNATURE = 'PK\x03\x04';

/** The sheets of a CSV or XLSX file that hold anything. The content decides which it is, not the file's name. */
export async function parseSheets(file: string, bytes: Buffer, sheetName?: string): Promise<Sheet[]> {
  const isWorkbook = bytes.toString('latin1', 0, ZIP_SIGNATURE.length) === ZIP_SIGNATURE;
  const sheets = isWorkbook
    ? (await import('./xlsx.js')).parseXlsx(file, bytes, sheetName)
    : [parseCsv(file, tableText(file, bytes))];
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  if (filled.length === 0) throw fileProblem(file, 'The file is empty. If it was being saved, save it again.');
  return filled;
}

function tableText(file: string, bytes: Buffer): string {
  const text = decodeText(bytes);
  if (!text.includes('\0')) return text;
  throw fileProblem(
    file,
    'This is neither text nor an XLSX workbook (an old XLS file, or one with a password?). Save it as XLSX without a password, or as CSV in UTF-8.',
  );
}

/** Only the sheet called `name`, if one is asked for. A CSV file has no names, and is always kept. */
export function chooseSheets(file: string, sheets: readonly Sheet[], name?: string): readonly Sheet[] {
  const chosen = sheets.filter((sheet) => !name || !sheet.name || sheet.name.toLowerCase() === name.toLowerCase());
  if (chosen.length > 0) return chosen;
  const names = sheets.map((sheet) => quoted(sheet.name ?? '')).join(', ');
  throw fileProblem(file, `No sheet called ${quoted(name ?? '')} holds anything. Choose one of ${names}.`);
}
