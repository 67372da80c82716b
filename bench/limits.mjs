// Usage: node bench/limits.mjs [WORD]
// Gives the command line files that are past a limit, or made to be slow. Each must be refused, with its cause, under
// caps on memory and CPU time. WORD picks the cases whose names hold it.
import { spawnSync } from 'node:child_process';
import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { CLI, conclude, scratchFolder } from './rig.mjs';

const CAPS = [`--data=${2 ** 30}`, '--cpu=15', '--core=0'];
const MIB = 2 ** 20;
/** The peak comes from /proc, because getrusage would count this process's too. */
const REPORT_USAGE = `data:text/javascript,import {readFileSync, writeSync} from 'node:fs';
  const peakKib = () => parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1]);
  process.on('exit', () => writeSync(3, JSON.stringify({...process.cpuUsage(), peakKib: peakKib()})))`;
const MOST_MESSAGE_LINES = 120;

const text = (content) => (file) => writeFileSync(file, content());
const ofSize = (bytes) => (file) => {
  writeFileSync(file, '');
  truncateSync(file, bytes);
};
const endless = (file) => symlinkSync('/dev/zero', file);
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

let bomb;

/** A sheet of 256 MiB in a workbook of under 1 MiB. A `claimed` size hides that from a reader that trusts it. */
function zipBomb(claimed) {
  const name = 'xl/worksheets/sheet1.xml';
  if (!bomb) {
    const parts = {
      'xl/workbook.xml': strToU8('<workbook><sheets><sheet name="Shifts" r:id="rId1"/></sheets></workbook>'),
      'xl/_rels/workbook.xml.rels': strToU8(
        `<Relationships><Relationship Id="rId1" Target="/${name}"/></Relationships>`,
      ),
    };
    const sheet = Buffer.alloc(256 * MIB, ' ');
    sheet.set(strToU8('<worksheet><sheetData>'));
    bomb = zipSync({ ...parts, [name]: sheet }, { level: 1 });
  }
  const bytes = Buffer.from(bomb);
  if (claimed) {
    bytes.writeUInt32LE(claimed, bytes.indexOf(`${name}`, bytes.indexOf('PK\x01\x02')) - 22);
  }
  return bytes;
}

const event = (uid, rule) =>
  `BEGIN:VEVENT\nUID:${uid}\nSUMMARY:op-${uid}\nDTSTART:20270104T060000Z\nDURATION:PT8H\nRRULE:${rule}\nEND:VEVENT`;
const calendar = (rule, events = 1) =>
  text(
    () => `BEGIN:VCALENDAR\nVERSION:2.0\n${lines(events, (n) => event(n, rule.replace('#', n + 1)))}\nEND:VCALENDAR\n`,
  );
const aliases = text(() => `a0: &a0 [x]\n${lines(30, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`)}`);

function wav(channels, sampleRateHz, junkChunks = 0) {
  const header = Buffer.from('RIFF\xff\xff\xff\x7fWAVEfmt \x10\0\0\0\x01\0ccrrrr\0\0\0\0\x02\0\x10\0', 'latin1');
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(sampleRateHz, 24);
  return text(() => Buffer.concat([header, Buffer.from(`${'JUNK\0\0\0\0'.repeat(junkChunks)}data\x04\0\0\0abcd`)]));
}

const inConfig = (settings) => (file) => {
  const config = { site: { id: 'plant', timezone: 'UTC' }, consoles: [{ id: 'desk-1' }], ...settings(file) };
  writeFileSync(`${file}.config.yaml`, JSON.stringify(config));
  return ['check', '-c', `${file}.config.yaml`];
};
const USES = {
  config: (file) => ['check', '-c', file],
  roster: inConfig((file) => ({ roster: { file } })),
  'sleep log': inConfig((file) => ({ sleepLog: { file } })),
  'hours rules': inConfig((file) => ({ hours: { rules: file } })),
  password: inConfig((file) => ({ mqtt: { url: 'mqtt://127.0.0.1', username: 'desk-1', passwordFile: file } })),
  certificate: inConfig((file) => ({ mqtt: { url: 'mqtts://127.0.0.1', caFile: file } })),
  recording: inConfig((file) => ({ consoles: [{ id: 'desk-1', audio: { type: 'file', path: file } }] })),
};

const CASES = [
  ['config', 'over 1 MiB', 'yaml', ofSize(MIB + 1), /limit of 1 MiB/],
  ['config', 'without end', 'yaml', endless, /limit of 1 MiB/],
  ['config', 'aliases of aliases', 'yaml', aliases, /alias/],
  ['config', 'an alias of itself', 'yaml', text(() => 'consoles: &all [*all]'), /consoles/],
  ['config', '100,000 aliases', 'yaml', text(() => `a: &a 1\nb: [${'*a,'.repeat(100_000)}]`), /alias/],
  ['config', '40,000 anchors', 'yaml', text(() => lines(40_000, (n) => `- &a${n} 1\n- *a${n}`)), /alias/],
  ['config', '500,000 brackets deep', 'yaml', text(() => '['.repeat(500_000)), /YAML/],
  ['config', '90,000 keys', 'yaml', text(() => lines(90_000, (n) => `k${n}: 1`)), /keys/],
  ['config', '200,000 operators', 'yaml', text(() => `operators:\n${'- 1\n'.repeat(200_000)}`), /longer than 5000/],
  ['config', '100,000 bad lines', 'yaml', text(() => 'a: b: c\n'.repeat(100_000)), /YAML/],
  ['hours rules', 'aliases of aliases', 'yaml', aliases, /alias/],
  ['roster', 'aliases of aliases', 'yaml', aliases, /alias/],
  ['roster', '4 GiB', 'csv', ofSize(4096 * MIB), /limit of 64 MiB/],
  ['roster', 'without end', 'csv', endless, /limit of 64 MiB/],
  ['roster', '15,000,000 rows', 'csv', text(() => 'a,b\n'.repeat(15e6)), /1,000,000 rows/],
  ['roster', 'one row of 60 MiB', 'csv', text(() => ','.repeat(60 * MIB)), /limit|too long/],
  [
    'roster',
    'an open quote',
    'csv',
    text(() => `operator,start,end\n"${'x'.repeat(60 * MIB)}`),
    /quotation mark|limit/,
  ],
  ['roster', 'a zip bomb', 'xlsx', text(() => zipBomb()), /limit of 200 MiB/],
  ['roster', 'a zip bomb that hides its size', 'xlsx', text(() => zipBomb(1000)), /limit|not a whole XLSX/],
  ['roster', 'a repeat every second', 'ics', calendar('FREQ=SECONDLY'), /SECONDLY|repeat/],
  [
    'roster',
    '9,000 repeats that never come',
    'ics',
    calendar('FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=#', 9000),
    /limit/,
  ],
  ['roster', 'a billion repeats', 'ics', calendar('FREQ=DAILY;COUNT=1000000000'), /COUNT/],
  ['sleep log', '4 GiB', 'csv', ofSize(4096 * MIB), /limit of 64 MiB/],
  ['password', 'without end', 'txt', endless, /limit of 1 MiB/],
  ['certificate', '1 GiB', 'pem', ofSize(1024 * MIB), /limit of 1 MiB/],
  ['recording', 'a sample rate of 4 GHz', 'wav', wav(1, 4e9), /sample rate/],
  ['recording', 'a million empty chunks', 'wav', wav(1, 16_000, 1e6), /chunks|damaged/],
];

const folder = scratchFolder();
const failures = [];
for (const [index, [use, what, extension, write, cause]] of CASES.entries()) {
  const name = `${use}: ${what}`;
  if (!name.includes(process.argv[2] ?? '')) continue;
  const file = join(folder, `${index}.${extension}`);
  write(file);
  const { status, signal, stdout, stderr, output } = spawnSync(
    'prlimit',
    [...CAPS, process.execPath, '--import', REPORT_USAGE, CLI, ...USES[use](file)],
    { stdio: ['ignore', 'pipe', 'pipe', 'pipe'], encoding: 'utf8', maxBuffer: Infinity },
  );
  const message = (stdout + stderr).replaceAll(folder, '').trim().split('\n');
  const { user, system, peakKib } = JSON.parse(output[3] || '{}');
  const cost = `${((user + system) / 1e6).toFixed(1)} s ${(peakKib / 1024).toFixed(0).padStart(4)} MiB`;
  console.log(`${name.padEnd(40)} ${cost}  ${message[0].slice(0, 110)}`);
  if (status !== 2) failures.push(`${name} ended with ${signal ?? status}`);
  else if (!cause.test(message.join())) failures.push(`${name} did not name its cause`);
  else if (message.length > MOST_MESSAGE_LINES) failures.push(`${name} gave ${message.length} lines`);
}
conclude(failures);
