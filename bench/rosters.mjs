// Reads a year for 1,000 people in each kind of roster file, each in a process of its own.
// Usage: node bench/rosters.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { strToU8, zipSync } from 'fflate';
import { readRoster } from '../dist/roster/read-roster.js';
import { irregularRoster } from '../testkit/irregular-roster.mjs';

const CYCLE = 'DDNN----';
const range = (length) => Array.from({ length }, (_, index) => index);
const [people, days] = [range(1000), range(365)];
const date = (day) => new Date(Date.UTC(2027, 0, 1 + day)).toISOString().slice(0, 10);
const code = (person, day) => CYCLE[(day + 2 * person) % CYCLE.length];
const times = (person, day) =>
  code(person, day) === 'D'
    ? [`${date(day)}T06:00`, `${date(day)}T18:00`]
    : [`${date(day)}T18:00`, `${date(day + 1)}T06:00`];
const shiftsIn = (someDays) =>
  people.flatMap((person) =>
    someDays.filter((day) => code(person, day) !== '-').map((day) => [`op-${person}`, ...times(person, day)]),
  );

const csv = (rows) => rows.map((row) => `${row.join()}\n`).join('');

function xlsx(rows) {
  const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  return zipSync({
    'xl/workbook.xml': strToU8('<workbook><sheets><sheet name="Roster" r:id="1"/></sheets></workbook>'),
    'xl/_rels/workbook.xml.rels': strToU8(
      '<Relationships><Relationship Id="1" Target="worksheets/1.xml"/></Relationships>',
    ),
    'xl/worksheets/1.xml': strToU8(
      `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('')}</sheetData></worksheet>`,
    ),
  });
}

function ics(shifts, rule) {
  const stamp = (time) => `;TZID=America/Chicago:${time.replace(/[-:]/g, '')}00`;
  const events = shifts.map(
    ([operator, start, end], uid) =>
      `BEGIN:VEVENT\nUID:${uid}\nSUMMARY:${operator}\nDTSTART${stamp(start)}\nDTEND${stamp(end)}\n${rule}END:VEVENT\n`,
  );
  return `BEGIN:VCALENDAR\n${events.join('')}END:VCALENDAR\n`;
}

const list = () => [['operator', 'start', 'end'], ...shiftsIn(days)];
const grid = () => [
  ['D = 06:00-18:00', 'N = 18:00-06:00'],
  ['operator', ...days.map(date)],
  ...people.map((person) => [`op-${person}`, ...days.map((day) => code(person, day))]),
];
const crew = (index) =>
  `  crew-${index}: { operators: [${people.filter((person) => person % 4 === index).map((person) => `op-${person}`)}] }\n`;

const FILES = {
  'list.csv': () => csv(list()),
  'irregular.csv': () => irregularRoster({ people: people.length }),
  'grid.csv': () => csv(grid()),
  'list.xlsx': () => xlsx(list()),
  'grid.xlsx': () => xlsx(grid()),
  'single-events.ics': () => ics(shiftsIn(days), ''),
  'series.ics': () => ics(shiftsIn(range(CYCLE.length)), 'RRULE:FREQ=DAILY;INTERVAL=8;UNTIL=20271231\n'),
  'pattern.yaml': () =>
    `pattern: 2-2-4\nstart: ${date(0)}\nuntil: ${date(364)}\ncodes: { D: 06:00-18:00, N: 18:00-06:00 }\ncrews:\n${range(4).map(crew).join('')}`,
};

const [step, folder, name] = process.argv.slice(2);
if (step === 'write') writeFileSync(join(folder, name), FILES[name]());
else if (step === 'read') {
  const file = join(folder, name);
  const before = process.cpuUsage();
  const span = { startMs: Date.UTC(2027, 0), endMs: Date.UTC(2028, 0) };
  const { shifts } = await readRoster({ file }, { timezone: 'America/Chicago', span });
  const { user, system } = process.cpuUsage(before);
  const inMillions = (value) => Number((value / 1e6).toFixed(1));
  const peakMB = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    JSON.stringify({
      name,
      fileMB: inMillions(statSync(file).size),
      shifts: shifts.length,
      cpuSeconds: inMillions(user + system),
      peakMB,
    }),
  );
} else {
  const scratch = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
  // Files are written in a child too, because a child's peak memory begins at its parent's.
  const run = (...args) => execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...args]);
  for (const each of Object.keys(FILES)) run('write', scratch, each);
  console.table(Object.keys(FILES).map((each) => JSON.parse(run('read', scratch, each))));
  rmSync(scratch, { recursive: true });
}
