// Times the planning commands on a year of irregular duty. Usage: node bench/planning.mjs [PEOPLE] [PATTERN OF NAMES]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { irregularRoster } from '../testkit/irregular-roster.mjs';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

const [people = 1000, wanted = ''] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
const write = (name, options) => writeFileSync(join(folder, name), irregularRoster({ people, ...options }));
write('year.csv');
write('other.csv', { changed: people });
write('swapped.csv', { changed: people / 10 });
write('quarter.csv', { days: 91 });

const YEAR = '--from 2027-01-01 --to 2028-01-01';
const NIGHT = '--from 2027-03-20T18:00 --to 2027-03-21T06:00';
const JOBS = {
  'forecast table': `forecast --roster year.csv ${YEAR}`,
  'forecast csv': `forecast --roster year.csv ${YEAR} --format csv`,
  'forecast json': `forecast --roster year.csv ${YEAR} --format json`,
  'forecast report': `forecast --roster year.csv ${YEAR} --rules us-pipeline --report report.html`,
  'compare, all changed': `compare year.csv other.csv ${YEAR} --rules us-pipeline`,
  'compare, a tenth changed': `compare year.csv swapped.csv ${YEAR} --rules us-pipeline`,
  'cover, quarter': `cover --roster quarter.csv ${NIGHT} --rules us-pipeline`,
  'cover, year': `cover --roster year.csv ${NIGHT} --rules us-pipeline`,
  advise: `advise --roster year.csv ${NIGHT} --operator op-1`,
};

for (const [name, job] of Object.entries(JOBS).filter(([name]) => name.match(wanted))) {
  const args = ['--import', PRINT_USAGE, CLI, ...job.split(' '), '--timezone', 'America/Chicago'];
  const child = spawn(process.execPath, args, { cwd: folder });
  let bytes = 0;
  child.stdout.on('data', (chunk) => {
    bytes += chunk.length;
  });
  const [log, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (code !== 0) throw new Error(log);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(log.trim().split('\n').at(-1));
  const cpuSeconds = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(
    `${name}: ${cpuSeconds} s of CPU, ${Math.round(maxRSS / 1024)} MB, ${Math.round(bytes / 1e6)} MB printed`,
  );
}
rmSync(folder, { recursive: true });
