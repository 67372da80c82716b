import { readFileSync } from 'node:fs';

/** Linux counts a process's time in hundredths of a second. */
const MS_PER_TICK = 10;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

export const rounded = (value, digits = 1) => Number(value?.toFixed(digits));

export async function withCpuMs(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, cpuMs: (user + system) / 1000 };
}

export function printTable(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}

const procFile = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');

/** The CPU time and memory of a process, then of each of its children. Needs Linux. */
export function familyUsage(pid) {
  const children = procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean);
  return [pid, ...children].map((member) => {
    const [userTicks, systemTicks] = procFile(member, 'stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
    const megabytes = (name) => (1024 * procFile(member, 'status').match(`${name}:\\s+(\\d+)`)[1]) / 1e6;
    return {
      cpuMs: MS_PER_TICK * (userTicks + systemTicks),
      megabytes: megabytes('VmRSS'),
      // The rest is files, mostly the code of Node and ONNX Runtime, which each process counts though they share it.
      ownMegabytes: megabytes('RssAnon'),
      peakMegabytes: megabytes('VmHWM'),
    };
  });
}

export const total = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0);
