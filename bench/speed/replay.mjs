// `midwatch replay` on recordings of several lengths. The time is that of all its processes together, on one core.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from './console.mjs';
import { familyUsage, printTable, rounded, total } from './figures.mjs';
import { speechOf, wavOf } from './speech.mjs';

const LENGTHS_MINUTES = [2, 20, 60];
const POLL_MS = 50;

async function replay(path) {
  const child = spawn('taskset', ['-c', '0', process.execPath, CLI, 'replay', path], { stdio: 'ignore' });
  const latest = [];
  while (child.exitCode === null) {
    try {
      Object.assign(latest, familyUsage(child.pid));
    } catch {
      // A process ended between two reads, and its last reading stands.
    }
    await sleep(POLL_MS);
  }
  if (child.exitCode !== 0) throw new Error(`midwatch replay ${path} failed`);
  return latest;
}

/** Gives the rows of the table that it prints. */
export async function measure({ speech, scratch, lengthsMinutes = LENGTHS_MINUTES }) {
  const path = join(scratch, 'speech.wav');
  const rows = {};
  for (const minutes of lengthsMinutes) {
    writeFileSync(path, wavOf(await speechOf(speech, 60 * minutes)));
    const usage = await replay(path);
    rows[`${minutes} min`] = {
      'CPU, s': rounded(total(usage, 'cpuMs') / 1000),
      'times real time': rounded((60_000 * minutes) / total(usage, 'cpuMs')),
      'peak memory, MB': Math.round(total(usage, 'peakMegabytes')),
    };
  }
  printTable('Replay', rows);
  return rows;
}
