import { readFile } from 'node:fs/promises';
import { packagePath } from '../files/package-path.js';
import { dot } from '../models/vectors.js';
import { WINDOW_SAMPLES } from '../models/voice/window.js';
import { type GraphShape, loadGraph } from './graph-runner.js';

/** Written by scripts/write-probe-windows.mjs. By way of dist/, so that it is also found when this file runs from source. */
export const PROBE_WINDOWS_FILE = packagePath('dist/inference/probe-windows.f32');
const LOWEST_COSINE = 0.99;
const LOWEST_CORRELATION = 0.98;

type Vector = readonly number[];

const cosine = (a: Vector, b: Vector): number => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

/** What differs between the windows, end to end. Their common part would flatter any comparison. */
const differences = (vectors: readonly Vector[]): Vector =>
  vectors.flatMap((vector) =>
    vector.map((value, index) => value - vectors.reduce((sum, other) => sum + other[index]!, 0) / vectors.length),
  );

async function probeWindows(): Promise<Float32Array[]> {
  const samples = new Float32Array(new Uint8Array(await readFile(PROBE_WINDOWS_FILE)).buffer);
  return Array.from({ length: samples.length / WINDOW_SAMPLES }, (_, index) =>
    samples.slice(index * WINDOW_SAMPLES, (index + 1) * WINDOW_SAMPLES),
  );
}

/** Throws unless the tuned graph agrees with the exact one on speech. For weights whose fidelity we could not measure. */
export async function checkFidelity(tuned: Uint8Array, exact: Uint8Array, shape: GraphShape): Promise<void> {
  const windows = await probeWindows();
  async function embedAll(graph: Uint8Array): Promise<Vector[]> {
    const embed = await loadGraph(graph, { ...shape, provider: 'cpu', threads: 1 });
    const vectors = [];
    for (const window of windows) vectors.push([...((await embed(window)) ?? [])]);
    return vectors;
  }
  const ours = await embedAll(tuned);
  const reference = await embedAll(exact);
  const lowest = Math.min(...ours.map((vector, index) => cosine(vector, reference[index]!)));
  const correlation = cosine(differences(ours), differences(reference));
  if (lowest >= LOWEST_COSINE && correlation >= LOWEST_CORRELATION) return;
  throw new Error(
    `against fp32, the int8 graph has a cosine of ${lowest.toFixed(3)} and a correlation of ${correlation.toFixed(3)}, ` +
      `and needs ${LOWEST_COSINE} and ${LOWEST_CORRELATION}`,
  );
}
