// What must level off in a soak.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { childrenOf } from '../rig.mjs';

const MB = 1e6;
/** How far the last quarter of the samples may lie above the quarter before. */
const ALLOWED_GROWTH = {
  heapMb: 1,
  buffersMb: 2,
  agentMb: 15,
  encoderMb: 15,
  files: 0,
  resources: 4,
  diskMb: 0.5,
  pageHeapMb: 0.5,
  pageNodes: 50,
  listeners: 5,
  rendererMb: 15,
};

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
/** The median of memory, and the least of a count, which also holds the requests and views of the moment. */
const levelOf = (rows, name) =>
  rows.map((row) => row[name]).sort((a, b) => a - b)[name.endsWith('Mb') ? rows.length >> 1 : 0];
const printLine = (cells) => console.log(cells.map((cell) => `${cell}`.padStart(11)).join(''));

/** Empty once the process has ended. */
function ofProcess(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** Without the pages of program files, which the kernel drops and reads again as it pleases. */
const ownMb = (pids) =>
  total(pids.map((pid) => 1024 * (/RssAnon:\s*(\d+)/.exec(ofProcess(pid, 'status'))?.[1] ?? 0))) / MB;

export function gaugesOf(agent, board, stateFolder) {
  const samples = [];
  return {
    async sample(at) {
      const page = await board.measure();
      agent.send({});
      const [{ heapUsed, external, resources }] = await once(agent, 'message');
      // The trainer comes and goes, with one socket.
      const children = childrenOf(agent.pid);
      const trainer = children.find((pid) => ofProcess(pid, 'cmdline').includes('trainer'));
      const row = {
        heapMb: heapUsed / MB,
        buffersMb: external / MB,
        agentMb: ownMb([agent.pid]),
        encoderMb: ownMb(children.filter((pid) => pid !== trainer)),
        files: readdirSync(`/proc/${agent.pid}/fd`).length - (trainer ? 1 : 0),
        resources,
        diskMb: total(readdirSync(stateFolder).map((name) => statSync(join(stateFolder, name)).size)) / MB,
        pageHeapMb: page.heapBytes / MB,
        pageNodes: page.nodes,
        listeners: page.listeners,
        // A browser under remote control keeps every answer, for its debugger.
        rendererMb: ownMb(page.renderers) - page.receivedBytes / MB,
      };
      if (samples.push(row) === 1) printLine(['at', ...Object.keys(row)]);
      printLine([at, ...Object.values(row).map((value) => Math.round(value * 10) / 10)]);
    },

    /** Prints the last two quarters, and gives a failure for each gauge that grew too much. */
    judge(except = []) {
      const quarter = Math.ceil(samples.length / 4);
      const quarters = [samples.slice(-2 * quarter, -quarter), samples.slice(-quarter)];
      return Object.entries(ALLOWED_GROWTH).flatMap(([name, allowed]) => {
        if (except.includes(name)) return [];
        const [before, after] = quarters.map((rows) => levelOf(rows, name));
        console.log(`${name}: ${before.toFixed(1)} in the third quarter, ${after.toFixed(1)} in the last`);
        return after > 0 && after - before <= allowed ? [] : `${name} is missing, or grew by more than ${allowed}`;
      });
    },
  };
}
