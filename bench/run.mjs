// The figures of docs/evidence/performance.md. Usage: npm run bench -- [PART...] [--speech FOLDER] [options]
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { downloadModel } from '../dist/inference/install.js';
import { modelFolder } from '../dist/inference/model-folder.js';
import { progressPrinter } from '../dist/inference/progress.js';

const USUAL_PARTS = ['encoder', 'console', 'room', 'replay'];

program
  .name('npm run bench --')
  .addArgument(
    new Argument('[parts...]').choices([...USUAL_PARTS, 'folder', 'history', 'fidelity']).default(USUAL_PARTS),
  )
  .option('--speech <folder>', "recordings of speech; the default is the demo's synthetic speech")
  .option('--windows <count>', 'encoder, fidelity: windows to measure', Number, 40)
  .option('--recordings <count>', 'fidelity: how many recordings share those windows', Number, 1)
  .option('--layer <layer>', 'encoder, fidelity: the last layer, if not the default', Number)
  .option('--channels <counts...>', 'room: RTP channels', [10, 300])
  .option('--enrolled', 'room: every operator has a baseline')
  .option(
    '--encoder <name>',
    'encoder, fidelity, room: whisper, wav2vec2, or with seeded weights ecapa or x-vector',
    'whisper',
  )
  .option('--seconds <seconds>', 'console, room, folder: how long to measure', Number, 60)
  .parse();

const options = program.opts();
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
if (!options.speech) console.log("The speech is the demo's, which is synthetic. Name real speech with --speech.");
await downloadModel(modelFolder(), progressPrinter());
for (const part of program.processedArgs[0]) {
  const scratch = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
  try {
    const { measure } = await import(`./speed/${part}.mjs`);
    await measure({ ...options, scratch });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
